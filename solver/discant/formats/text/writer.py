"""Writing text scores, with the bars of all voices aligned."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import groupby, pairwise

from discant.errors import InputError
from discant.formats.engraving.symbols import layers_of
from discant.formats.stated import stated_fields
from discant.formats.text.reader import SHORTEST
from discant.music.score import Score, Voice

_LENGTHS = {
    Fraction(4, value) * stretch: (f"/{value}" if value > 1 else "") + dots
    for dots, stretch in (("..", Fraction(7, 4)), (".", Fraction(3, 2)), ("", Fraction(1)))
    for value in range(1, SHORTEST + 1)
    if not dots or value.bit_count() == 1
}


def score_text(score: Score) -> str:
    """The whole score, as `parse_score` reads it back."""
    if graces := sum(len(voice.graces) for voice in score.voices):
        raise InputError(f"a text score cannot hold its {graces} grace notes; write MusicXML instead")
    score = replace(score, voices=tuple(layer for voice in score.voices for layer in _layers(voice)))
    title = " ".join(score.title.replace("%", " ").replace(";", ",").split())
    headers = {"title": title, "metre": score.metre, **stated_fields(score), "bars": None}
    lines = [f"{name}: {value}" for name, value in headers.items() if value]
    return "\n".join([*lines, *voice_lines(score, [voice_label(voice) for voice in score.voices])]) + "\n"


def _layers(voice: Voice) -> list[Voice]:
    """A line cannot hold a note against others, so a pianist's hand may take several."""
    first, *others = (tuple(note for chord in layer for note in chord.notes) for layer in layers_of(voice))
    return [replace(voice, notes=first), *(Voice(own, clef=voice.clef) for own in others)]


def voice_lines(score: Score, labels: list[str]) -> list[str]:
    if score.metre_changes:
        raise InputError("a text score cannot change its metre; write MusicXML instead")
    score = _without_upbeat(score)
    rows = [_bars(voice, score) for voice in score.voices]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    margin = max(len(label) + 2 if label else 0 for label in labels)
    lines = [" || " if line in score.double_bars else " | " for line in score.barlines[1:-1]] + [""]
    return [
        (f"{label}:" if label else "").ljust(margin)
        + "".join(
            bar.ljust(width) + line for bar, width, line in zip(row, widths, lines, strict=True)
        ).rstrip()
        for label, row in zip(labels, rows, strict=True)
    ]


def _without_upbeat(score: Score) -> Score:
    """Text has only full bars, so an upbeat gets a rest before it."""
    for bar in range(1, score.bars):
        start, end = score.bar_span(bar)
        if end - start != score.metre.length:
            raise InputError(f"bar {bar}: a text score cannot have irregular bars; write MusicXML instead")
    rest = score.pickup
    later = score.with_notes(lambda _, note: replace(note, onset=note.onset + rest))
    doubles = tuple(time + rest for time in score.double_bars)
    return replace(later, length=score.length + rest, bar_starts=(), double_bars=doubles)


def voice_label(voice: Voice) -> str:
    options = {
        "clef": voice.clef,
        "range": voice.range and "{}:{}".format(*voice.range),
        "species": voice.species,
    }
    name = "".join(letter for letter in voice.name if letter not in "%;:=")
    return " ".join([*name.split(), *(f"{option}={value}" for option, value in options.items() if value)])


def _bars(voice: Voice, score: Score) -> list[str]:
    bars: list[list[str]] = [[] for _ in range(score.bars)]
    for what, start, end, runs_on in _events(voice, score):
        if what is None:
            bars[score.bar_at(start) - 1].append("?~" if runs_on else "?")
            continue
        cuts = [start, *score.barlines[score.bar_at(start) : score.bar_before(end)], end]
        pieces = [(score.bar_at(a), length) for a, b in pairwise(cuts) for length in _lengths(b - a)]
        for index, (bar, length) in enumerate(pieces, 1):
            tied = what != "r" and (index < len(pieces) or runs_on)
            bars[bar - 1].append(what + (length or ("/1" if what == "?" else "")) + "~" * tied)
    return [" ".join(bar) for bar in bars]


def _events(voice: Voice, score: Score) -> Iterator[tuple[str | None, Fraction, Fraction, bool]]:
    """Notes, chords, rests and free bars (None), each with its start, end and tie."""
    events: list[tuple[str | None, Fraction, Fraction, bool]] = [
        (None, bar.onset, bar.onset + score.metre.length, bar.runs_on) for bar in voice.free_bars
    ]
    for (start, end), group in groupby(voice.notes, lambda note: (note.onset, note.end)):
        notes = list(group)
        names = " ".join(str(note.pitch or "?") for note in notes)
        events.append((f"[{names}]" if len(notes) > 1 else names, start, end, notes[0].runs_on))
    time = Fraction(0)
    for event in sorted(events, key=lambda event: event[1]):
        if event[1] < time:
            raise InputError(f"bar {score.bar_at(event[1])}: a text score cannot overlap notes in one voice")
        if event[1] > time:
            yield "r", time, event[1], False
        yield event
        time = event[2]
    if time < score.length:
        yield "r", time, score.length, False


@cache
def _lengths(duration: Fraction) -> tuple[str, ...]:
    """Written lengths that add up to the duration, longest first."""
    if duration in _LENGTHS:
        return (_LENGTHS[duration],)
    fitting = [n for n in _LENGTHS if n < duration and n <= 4 and duration.denominator % n.denominator == 0]
    if not fitting:
        raise InputError(f"a text score cannot write a length of {duration} quarters")
    return (_LENGTHS[max(fitting)], *_lengths(duration - max(fitting)))
