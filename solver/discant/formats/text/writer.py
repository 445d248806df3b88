"""Writing text scores, with the bars of all voices aligned."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import accumulate, groupby, pairwise, repeat
from typing import TYPE_CHECKING, NamedTuple

from discant.errors import InputError
from discant.formats.stated import stated_fields
from discant.formats.text.bars import UPBEAT, quarters_text
from discant.formats.text.signatures import signature_text
from discant.formats.text.voice import FERMATA, FREE_BAR, REST_OF_BAR, SHORTEST, TIE
from discant.music.marks import with_marks_moved
from discant.music.score import Score, Voice

if TYPE_CHECKING:
    from discant.formats.text.braces import BraceWriter

_LENGTHS = {
    Fraction(quarters, value): (f"/{value}" if value > 1 else "") + dots
    for dots, quarters in (("..", 7), (".", 6), ("", 4))
    for value in range(1, SHORTEST + 1)
    if not dots or value.bit_count() == 1
}
_QUARTERS = {text: length for length, text in _LENGTHS.items()}
_REST = "r"


class _Event(NamedTuple):
    what: str | None
    """A note, a chord or a rest, without its length. None is a free bar."""
    start: Fraction
    end: Fraction
    runs_on: bool = False
    has_fermata: bool = False


def score_text(score: Score) -> str:
    """The whole score, as `parse_score` reads it back."""
    if graces := sum(len(voice.graces) for voice in score.voices):
        raise InputError(f"a text score cannot hold its {graces} grace notes; write MusicXML instead")
    score = replace(score, voices=tuple(layer for voice in score.voices for layer in _layers(voice)))
    title = " ".join(score.title.replace("%", " ").replace(";", ",").split())
    headers = {
        "title": title,
        "metre": score.metre,
        **stated_fields(score),
        "bars": None,
        "signature": signature_text(score),
    }
    lines = [f"{name}: {value}" for name, value in headers.items() if value]
    return "\n".join([*lines, *music_lines(score, [voice_label(voice) for voice in score.voices])]) + "\n"


def _layers(voice: Voice) -> list[Voice]:
    """A line cannot hold a note against others, so a pianist's hand may take several."""
    from discant.formats.engraving.symbols import layers_of

    first, *others = (tuple(note for chord in layer for note in chord.notes) for layer in layers_of(voice))
    return [replace(voice, notes=first), *(Voice(own, clef=voice.clef) for own in others)]


def music_lines(score: Score, labels: list[str]) -> list[str]:
    """All but the title and the setting: the upbeat and other odd bars, and a system for each metre."""
    lines = [
        f"{'upbeat' if bar == UPBEAT else f'bar {bar}'}: {quarters_text(length)}"
        for bar, length in _odd_lengths(score).items()
    ]
    events = _with_fermatas([list(_events(voice, score)) for voice in score.voices], score.fermatas)
    columns = zip(*(_bars(own, score, is_lowest=own is events[-1]) for own in events), strict=True)
    doubles = set(score.double_bars)
    bars = zip(pairwise(score.barlines), columns, strict=True)
    for index, (metre, system) in enumerate(groupby(bars, lambda bar: score.metre_at(bar[0][0]))):
        lines += [f"metre: {metre}"] if index else []
        lines += _aligned(labels, [(column, end in doubles) for (_, end), column in system])
    return lines


def _aligned(labels: list[str], bars: list[tuple[tuple[str, ...], bool]]) -> list[str]:
    """One system, from each bar's text in every voice and whether a double bar follows it."""
    margin = max(len(label) + 2 if label else 0 for label in labels)
    rows = [[(f"{label}:" if label else "").ljust(margin)] for label in labels]
    for count, (column, is_double) in enumerate(bars, 1):
        width, line = max(map(len, column)), " || " if is_double else " | " * (count < len(bars))
        for row, text in zip(rows, column, strict=True):
            row.append(text.ljust(width) + line)
    return ["".join(row).rstrip() for row in rows]


def _odd_lengths(score: Score) -> dict[int, Fraction]:
    """A short last bar speaks for itself, unless it is a `?` in every voice."""
    last = score.barlines[-2]
    ends_free = all(voice.free_bars and voice.free_bars[-1].onset >= last for voice in score.voices)
    if not (score.bar_starts or score.metre_changes or ends_free):
        return {}
    spans = {bar: score.music_span(bar) if ends_free else score.bar_span(bar) for bar in score.bar_numbers}
    return {
        bar: end - start for bar, (start, end) in spans.items() if end - start != score.metre_at(start).length
    }


def voice_lines(score: Score, labels: list[str]) -> list[str]:
    """Just one line for each voice, so an upbeat gets a rest before it."""
    rest = score.pickup
    if score.metre_changes or _odd_lengths(score).keys() - {UPBEAT}:
        raise InputError("one line cannot hold a change of metre or an irregular bar")
    later = replace(
        score.with_notes(lambda _, note: replace(note, onset=note.onset + rest)),
        length=score.length + rest,
        bar_starts=(),
        double_bars=tuple(time + rest for time in score.double_bars),
        fermatas=tuple(time + rest for time in score.fermatas),
    )
    return music_lines(with_marks_moved(later, lambda time: time + rest), labels)


def voice_label(voice: Voice) -> str:
    options = {
        "clef": voice.clef,
        "range": voice.range and "{}:{}".format(*voice.range),
        "species": voice.species,
    }
    name = "".join(letter for letter in voice.name if letter not in "%;:=")
    return " ".join([*name.split(), *(f"{option}={value}" for option, value in options.items() if value)])


def _bars(events: list[_Event], score: Score, is_lowest: bool) -> list[str]:
    braces = None
    if is_lowest and (score.figures or score.numerals):
        from discant.formats.text.braces import BraceWriter

        braces = BraceWriter(score)
    bars: list[list[str]] = [[] for _ in score.bar_numbers]
    for what, start, end, runs_on, has_fermata in events:
        first = score.bar_at(start) - score.first_bar
        if what is None:
            bars[first].append(
                (FREE_BAR if start == score.bar_span(score.bar_at(start))[0] else REST_OF_BAR)
                + (braces.text(start, end) if braces else "")
                + FERMATA * has_fermata
                + TIE * runs_on
            )
            continue
        cuts = [start, *score.barlines[first + 1 : score.bar_before(end) - score.first_bar + 1], end]
        pieces = [
            (bar, length, marks)
            for bar, (a, b) in enumerate(pairwise(cuts), first)
            for length, marks in (
                _marked_lengths(a, b, braces) if braces else zip(_lengths(b - a), repeat(""))
            )
        ]
        marked = 1 if what == _REST else len(pieces)
        for count, (bar, length, marks) in enumerate(pieces, 1):
            tied = what != _REST and (count < len(pieces) or runs_on)
            signs = FERMATA * (has_fermata and count == marked) + TIE * tied
            bars[bar].append(what + (length or ("/1" if what == "?" else "")) + marks + signs)
    return [" ".join(bar) for bar in bars]


def _marked_lengths(start: Fraction, end: Fraction, braces: "BraceWriter") -> Iterator[tuple[str, str]]:
    """The written lengths of a note within one bar, each with its braces."""
    for time, stop in pairwise([start, *braces.cuts(start, end), end]):
        lengths = _lengths(stop - time)
        times = accumulate((_QUARTERS[length] for length in lengths), initial=time)
        yield from zip(lengths, (braces.text(a, b) for a, b in pairwise(times)), strict=True)


def _events(voice: Voice, score: Score) -> Iterator[_Event]:
    events = [_Event(None, *score.free_span(bar), bar.runs_on) for bar in voice.free_bars]
    for (start, end), group in groupby(voice.notes, lambda note: (note.onset, note.end)):
        notes = list(group)
        names = " ".join(str(note.pitch or "?") for note in notes)
        events.append(_Event(f"[{names}]" if len(notes) > 1 else names, start, end, notes[0].runs_on))
    time = Fraction(0)
    for event in sorted(events, key=lambda event: event.start):
        if event.start < time:
            raise InputError(
                f"bar {score.bar_at(event.start)}: a text score cannot overlap notes in one voice"
            )
        if event.start > time:
            yield _Event(_REST, time, event.start)
        yield event
        time = event.end
    if time < score.length:
        yield _Event(_REST, time, score.length)


def _with_fermatas(voices: list[list[_Event]], times: tuple[Fraction, ...]) -> list[list[_Event]]:
    """From the last to the first, so that each can end before the signs of the following one begin."""
    following = voices[0][-1].end
    for before, time in reversed(list(pairwise([Fraction(-1), *times]))):
        places = [bisect_right(own, time, key=lambda event: event.start) - 1 for own in voices]
        sounding = [own[at] for own, at in zip(voices, places, strict=True)]
        bearers = _bearers(sounding, time, following)
        for own, at, event in zip(voices, places, sounding, strict=True):
            if event in bearers and event.what == _REST:
                cuts = pairwise([event.start, time, min(following, event.end), event.end])
                own[at : at + 1] = [_Event(_REST, a, b, has_fermata=a == time) for a, b in cuts if a < b]
            elif event in bearers:
                own[at] = event._replace(has_fermata=True)
        following = min([time, *(e.start for e in bearers if e.what != _REST and e.start > before)])
    return voices


def _bearers(sounding: list[_Event], time: Fraction, following: Fraction) -> list[_Event]:
    """What shows a fermata: the notes that start with it and end by the time `following`, or else rests.

    Failing both, the note that began last does. A shorter one joins it, to part the two fermatas.
    """
    notes = sorted((event for event in sounding if event.what != _REST), key=lambda event: -event.start)
    short = [note for note in notes if note.end <= following]
    rests = [event for event in sounding if event.what == _REST]
    return [note for note in short if note.start == time] or rests or [*notes[:1], *short[:1]]


@cache
def _lengths(duration: Fraction) -> tuple[str, ...]:
    """Written lengths that add up to the duration, longest first."""
    if duration in _LENGTHS:
        return (_LENGTHS[duration],)
    fitting = [n for n in _LENGTHS if n < duration and n <= 4 and duration.denominator % n.denominator == 0]
    if not fitting:
        raise InputError(f"a text score cannot write a length of {duration} quarters")
    return (_LENGTHS[max(fitting)], *_lengths(duration - max(fitting)))
