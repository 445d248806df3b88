"""`discant patterns`."""

import json
from argparse import Namespace

from discant.cli.outputs import output_of
from discant.cli.terminal import say, say_json
from discant.formats.files import write_whole
from discant.formats.html.page import render
from discant.formats.wording import sentence
from discant.tasks.patterns.api import Patterns, patterns
from discant.views.pages.patterns import description, outline, patterns_page, place, remarks, summary

_OPTIONS = ("compactness", "min_points", "min_bars", "top", "plain", "as_written", "meter")


def run_patterns(options: Namespace) -> int:
    output = output_of(options.output, (".html", ".json"))
    found = patterns(options.score, **{name: getattr(options, name) for name in _OPTIONS})
    if output:
        text = render(patterns_page(found)) if output.kind == ".html" else json.dumps(_json(found)) + "\n"
        write_whole(output.path, text.encode(errors="replace"))
    if options.json:
        say_json(_json(found))
        return 0
    say(sentence(summary(found)))
    for depth, pattern in outline(found.patterns):
        say(f"{'  ' * depth}{pattern.label}: {description(pattern)}")
        for occurrence in pattern.occurrences:
            say(f"{'  ' * depth}    {place(found, pattern, occurrence)}")
    for remark in remarks(found):
        say(f"note: {remark}")
    return 0


def _json(found: Patterns) -> dict[str, object]:
    listed = [
        {
            "label": pattern.label,
            "kind": pattern.kind,
            "parent": pattern.parent,
            "rating": pattern.rating,
            "occurrences": [found.points(each) for each in pattern.occurrences],
            "bars": [each.bars for each in pattern.occurrences] if found.has_bars else None,
            "transpositions": [each.transposition for each in pattern.occurrences],
            "exact": [each.exact for each in pattern.occurrences],
        }
        for pattern in found.patterns
    ]
    return {"patterns": listed, "assumed": remarks(found)}
