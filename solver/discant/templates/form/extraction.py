"""The form of a real piece."""

from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from string import ascii_lowercase

from discant.checking.report import require_finished
from discant.errors import InputError, blaming
from discant.music.exercises import in_metre, without_empty_staves
from discant.music.marks import with_marks_moved
from discant.music.playing import played_out
from discant.music.score import Metre, Score
from discant.repetition.forms import repeated_spans
from discant.templates.form.form import MOST_BARS, Form, Span
from discant.templates.form.pieces import FERMATA, key_of, phrase_marks, staff_numbers

_SHORTEST_PHRASE = 2
"""In bars, where slurs mark them."""
_LONGEST_PHRASE = 7
_MOST_SPANS = 12
_MOST_SHORT_SEGMENTS = 3


def opening_of(score: Score, bars: int) -> Score:
    """Its first bars. The upbeat to the next is left out."""
    if not 1 <= bars <= score.bars:
        raise InputError(f"it has {score.bars} bars, so the bars to take are from 1 to that")
    end = score.bar_span(bars)[1] - (score.bar_span(0)[1] if score.pickup and bars < score.bars else 0)
    cut = score.with_notes(
        lambda _, n: replace(n, duration=min(n.end, end) - n.onset) if n.onset < end else None
    )
    if not any(voice.notes for voice in cut.voices):
        raise InputError(f"its first {bars} bars are silent")
    return replace(
        with_marks_moved(cut, lambda time: time if time < end else None),
        length=min(end, score.length),
        metre_changes=tuple(change for change in score.metre_changes if change[0] < end),
        signature_changes=tuple(change for change in score.signature_changes if change[0] < end),
        bar_starts=tuple(start for start in score.bar_starts if start < end),
        fermatas=tuple(time for time in score.fermatas if time < end),
        slurs=tuple(slur for slur in score.slurs if slur[2] < end),
    )


def form_of(score: Score) -> Form:
    """Of a score whose repeats are played out."""
    if score.metre_changes:
        time, metre = score.metre_changes[0]
        raise InputError(
            f"it has mixed metres: {score.metre}, and {metre} from bar {score.bar_at(time)}. A form has one; "
            f"take the part before with --bars {score.bar_at(time) - 1}, or give one metre with --meter"
        )
    if score.bars > MOST_BARS:
        raise InputError(f"a form has at most {MOST_BARS:,} bars; take fewer with --bars")
    onsets = sorted({note.onset for voice in score.voices for note in voice.notes})
    struck = len({(voice, note.onset, note.pitch) for voice, note in score.in_order()})
    upbeat = score.bar_span(0)[1] if score.pickup else Fraction(0)
    density = round(float(struck * score.metre.length / score.length), 1)
    form = Form(score.metre, score.length, upbeat, key=key_of(score), density=density)
    form = replace(form, phrase_ends=_phrase_ends(score, onsets, form))
    names = iter(ascii_lowercase)
    name = next(names)
    for found in sorted(
        repeated_spans(score, chorale=max(staff_numbers(score)) == 4), key=lambda s: -s.length
    )[:_MOST_SPANS]:
        spans = _fitted(
            [Span(name, t, min(t + found.length, form.length), up) for t, up in found.occurrences], form
        )
        if spans and _is_roomy(wider := replace(form, spans=(*form.spans, *spans))):
            form, name = wider, next(names)
    return form


def _phrase_ends(score: Score, onsets: list[Fraction], form: Form) -> dict[Fraction, Fraction | None]:
    """A fermata's chord keeps its length. Slurs count where they end on a beat, some bars apart.

    Where nothing is marked for long, the longest chord within four bars ends a phrase.
    """
    lengths = {time: after - time for time, after in pairwise([*onsets, score.length])}
    bar, beat = score.metre.length, Fraction(4, score.metre.unit)
    marks = {time: kind for time, kind in phrase_marks(score).items() if time in lengths}
    for time in [time for time, kind in marks.items() if kind == FERMATA and (time - form.upbeat) % beat]:
        if bass := [note for note in score.voices[-1].notes if note.onset < time < note.end]:
            marks[bass[0].onset], lengths[bass[0].onset] = FERMATA, bass[0].duration
    last_bar = [time for time in onsets if time >= score.barlines[-2] and (time - form.upbeat) % beat == 0]
    last = max([time for time in last_bar if marks.get(time) == FERMATA] or last_bar[:1] or onsets[-1:])
    if not last_bar[1:] or onsets[-1] in marks:
        last = onsets[-1] if (onsets[-1] - form.upbeat) % beat == 0 else last
    ends: dict[Fraction, Fraction | None] = {last: score.length - last}
    for time, kind in sorted(marks.items(), reverse=True):
        if (time - form.upbeat) % beat or time >= last:
            continue
        if kind == FERMATA:
            ends[time] = min(lengths[time], bar)
        elif min(min(ends) - time, time) >= _SHORTEST_PHRASE * bar - beat:
            ends[time] = None
    for start, end in pairwise([Fraction(0), *sorted(ends)]):
        while end - start > _LONGEST_PHRASE * bar:
            near = [
                t
                for t in onsets
                if _SHORTEST_PHRASE * bar <= t - start <= 4 * bar and (t - form.upbeat) % beat == 0
            ]
            if not near:
                break
            start = max(near, key=lambda t: (lengths[t], (t - form.upbeat) % bar == 0, t))
            ends[start] = None
    return dict(sorted(ends.items()))


def _fitted(spans: list[Span], form: Form) -> list[Span]:
    """The spans from beat to beat, ending before a held chord unless they all hold it equally long."""
    beat, start = Fraction(4, form.metre.unit), spans[0].start
    skip, length = (form.upbeat - start) % beat, min(span.end - span.start for span in spans)
    length += (form.upbeat - start - length) % beat
    last = max(form.phrase_ends)
    offsets = {
        time - s.start for s in spans for time in form.phrase_ends if s.start <= time < s.start + length
    }
    for offset in sorted(offsets):
        holds = {form.phrase_ends.get(s.start + offset) for s in spans if s.start + offset != last}
        moves_the_end = any(s.start + offset == last and s.semitones for s in spans)
        if moves_the_end or (len(holds) > 1 and any(holds)):
            length = offset
            break
        if held := holds.pop():
            length = max(length, offset + held)
    length = min(
        length, *(b.start + skip - a.start for a, b in pairwise(spans)), form.length - spans[-1].start
    )
    if length - skip < form.metre.length:
        return []
    return [span._replace(start=span.start + skip, end=span.start + length) for span in spans]


def _is_roomy(form: Form) -> bool:
    """Each segment shorter than a bar leaves few paths, so a form may have few."""
    try:
        short = sum(segment.length < form.metre.length for segment in form.body.segments)
        return bool(form.body.closes) and short <= _MOST_SHORT_SEGMENTS
    except InputError:
        return False


def played_piece(score: Score, name: str, metre: Metre | None) -> Score:
    """A finished piece, with its repeats played out."""
    with blaming(name):
        require_finished(score)
        if not any(voice.notes for voice in score.voices):
            raise InputError("it has no notes")
        score = played_out(without_empty_staves(score))
        return in_metre(score, metre) if metre and (metre != score.metre or score.metre_changes) else score


def piece_form(score: Score, name: str, bars: int | None) -> Form:
    with blaming(name):
        form = form_of(score if bars is None else opening_of(score, bars))
    return replace(form, title=f"In the form of {(score.title or Path(name).name).removesuffix('.mxl')}")
