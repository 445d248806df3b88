"""What `patterns` gives, as text and JSON."""

from collections.abc import Iterator

from discant.formats.json_forms import Json
from discant.formats.wording import bar_list, plural, sentence
from discant.tasks.patterns.api import Occurrence, Pattern, Patterns


def lines(found: Patterns) -> Iterator[str]:
    yield sentence(summary(found))
    for depth, pattern in outline(found.patterns):
        yield f"{'  ' * depth}{pattern.label}: {description(pattern)}"
        for occurrence in pattern.occurrences:
            yield f"{'  ' * depth}    {place(found, pattern, occurrence)}"
    for remark in remarks(found):
        yield f"note: {remark}"


def json_form(found: Patterns) -> Json:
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


def summary(found: Patterns) -> str:
    notes = plural(len(found.score.placed_notes()), "note")
    size = f"{plural(found.score.bars, 'bar')}, {notes}" if found.has_bars else notes
    return f"{plural(len(found.patterns), 'pattern') if found.patterns else 'no patterns'} in {size}"


def remarks(found: Patterns) -> list[str]:
    hint = [] if found.has_bars else ["places are the file's ontimes; --meter gives bars"]
    return [remark for remark in found.score.remarks if not remark.startswith("staff ")] + hint


def outline(patterns: tuple[Pattern, ...], within: str | None = None) -> Iterator[tuple[int, Pattern]]:
    """In the order of the piece, each followed by those that it holds, with their depth."""
    labels = {pattern.label for pattern in patterns}
    level = [each for each in patterns if (each.parent if each.parent in labels else None) == within]
    if level and level[0].kind != "pattern":
        level.sort(key=lambda pattern: pattern.occurrences[0].notes[0].onset)
    parents = {pattern.parent for pattern in patterns}
    for pattern in level:
        yield 0, pattern
        if pattern.label in parents:
            yield from ((depth + 1, inner) for depth, inner in outline(patterns, pattern.label))


def description(pattern: Pattern) -> str:
    within = f" within {pattern.parent}" if pattern.parent else ""
    size = plural(len(pattern.occurrences[0].notes), "note")
    return f"{pattern.kind}{within}, {size}, {len(pattern.occurrences)} times, rating {pattern.rating:.1f}"


def place(found: Patterns, pattern: Pattern, occurrence: Occurrence) -> str:
    """`bars 9-10, voice 2 (down 5, varied)`."""
    if found.has_bars:
        text = bar_list(range(occurrence.bars[0], occurrence.bars[1] + 1))
    else:
        points = found.points(occurrence)
        text = f"{round(points[0][0], 2):g} to {round(points[-1][0], 2):g}"
    if pattern.kind == "subject" and len(found.score.voices) > 1:
        text += f", voice {occurrence.notes[0].voice}"
    rise = occurrence.transposition
    changes = [f"{'up' if rise > 0 else 'down'} {plural(abs(rise), 'semitone')}"] * bool(rise)
    changes += ["varied"] * (not occurrence.exact)
    return f"{text} ({', '.join(changes)})" if changes else text
