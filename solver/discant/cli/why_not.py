"""`discant why-not`."""

from argparse import Namespace
from dataclasses import asdict
from itertools import groupby

from discant.cli.arguments import setting_options
from discant.cli.terminal import progress_line, say, say_json
from discant.formats.wording import plural
from discant.tasks.why_not.api import Candidate, why_not


def run_why_not(options: Namespace) -> int:
    with progress_line() as progress:
        candidates = why_not(
            options.score,
            options.bar,
            voice=options.voice,
            beat=options.beat,
            voices=options.voices,
            below=options.below,
            time_limit=options.time_limit,
            progress=progress,
            **setting_options(options),
        )
    if options.json:
        plain = [{"onset": float(c.onset), "beat": float(c.beat), "pitch": str(c.pitch)} for c in candidates]
        say_json({"candidates": [asdict(each) | own for each, own in zip(candidates, plain, strict=True)]})
        return 0
    for (voice, beat), group in groupby(candidates, lambda each: (each.voice, each.beat)):
        say(f"Voice {voice}, bar {options.bar}, beat {float(beat):g}")
        for each in group:
            say(f"  {each.pitch!s:4} {_verdict(each)}{' (as written)' * each.written}")
    return 0


def _verdict(candidate: Candidate) -> str:
    if candidate.jointly:
        return f"no: together, {' + '.join(candidate.excluded_by)}"
    if candidate.excluded_by:
        return f"no: {', '.join(candidate.excluded_by)}"
    verdict = (
        plural(candidate.completions, "completion")
        if candidate.completions
        else "allowed, with errors elsewhere"
    )
    return verdict + (f"; warns of {', '.join(candidate.warnings)}" if candidate.warnings else "")
