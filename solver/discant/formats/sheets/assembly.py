"""From a Sheet to a Score."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import groupby, pairwise
from typing import TypeVar

from discant.errors import InputError
from discant.formats.sheets.phrasing import fermatas_of, slurs_of
from discant.formats.sheets.repeats import route_of
from discant.formats.sheets.sheet import Head, Sheet, in_time
from discant.formats.sheets.sizes import refuse_oversize
from discant.formats.sheets.voices import holds_two_lines, voices_of
from discant.formats.stated import with_stated_fields
from discant.formats.wording import NO_METRE, passed_over
from discant.music.playing import NOT_PLAYED_OUT
from discant.music.score import COMMON_TIME, Metre, Score, Voice

Value = TypeVar("Value")
MOST_AT_ONCE = 500
_START = Fraction(0)


def no_notes_in(sheet: Sheet) -> InputError:
    return InputError("; ".join(["no notes found", *passed_over(sheet.passed_over)]))


def assemble(sheet: Sheet) -> Score:
    heads = sheet.heads
    refuse_oversize(notes=len(heads))
    if not any(head.duration for head in heads):
        raise no_notes_in(sheet)
    refuse_oversize(voices=len(sheet.staves))
    if max(Counter(head.onset.as_integer_ratio() for head in heads).values()) > MOST_AT_ONCE:
        raise InputError(f"more than {MOST_AT_ONCE} notes start at once")
    for pitch in {head.pitch for head in heads}:
        if abs(pitch.alteration) > 2 or not 0 <= pitch.octave <= 9 or pitch.midi > 127:
            raise InputError(f"cannot use the pitch {pitch}")

    voices: list[Voice] = []
    remarks = [*sheet.remarks, *passed_over(sheet.passed_over)]
    slurs: set[tuple[int, Fraction, Fraction]] = set()
    joined = [_joined(staff.heads) for staff in sheet.staves]
    is_short_score = len(joined) == 2 and all(map(holds_two_lines, joined))
    for number, (staff, own) in enumerate(zip(sheet.staves, joined, strict=True), 1):
        found, remark = voices_of(own, staff, is_short_score)
        slurs.update(slurs_of(staff, found, len(voices)))
        voices += [replace(voice, staff=number) for voice in found]
        remarks += [f"staff {number} {remark}"] if remark else []
    refuse_oversize(voices=len(voices))
    if graces := sum(len(voice.graces) for voice in voices):
        remarks.append(f"rules do not see grace notes ({graces} here)")
    length = max(sheet.length, *(note.end for voice in voices for note in voice.notes), key=in_time)
    if route := route_of(sheet.repeats, length, sheet.double_bars):
        remarks.append(NOT_PLAYED_OUT)
    if not sheet.metres:
        remarks.append(NO_METRE)

    metre, metre_changes = _changes(sheet.metres, COMMON_TIME, length)
    sharps, signature_changes = _changes(sheet.signatures, 0, length)
    key_hint, key_hint_changes = _changes(sheet.named_keys, "", length)
    score = Score(
        _plainly_named(voices),
        length,
        metre,
        metre_changes,
        title=" ".join(sheet.title.split()),
        sharps=sharps,
        signature_changes=signature_changes,
        route=route,
        fermatas=fermatas_of([head for own in joined for head in own]),
        slurs=tuple(sorted(slurs)),
        key_hint=key_hint or None,
        key_hint_changes=key_hint_changes,
        notated=True,
        spelled=sheet.spelled,
        remarks=tuple(remarks),
    )
    score = with_stated_fields(_barred(score, sheet), sheet.stated)
    if sheet.figures or sheet.numerals or sheet.odd_marks:
        from discant.formats.sheets.marking import with_marks

        score = with_marks(score, sheet)
    first = sheet.numbers.get(score.bar_span(1)[0], "1")
    return score if first == "1" else score.remarking(f"bars count from 1, which the file numbers {first:.9}")


def _joined(heads: list[Head]) -> list[Head]:
    """Tied heads become one. The later may be respelled, or stand in another layer."""
    if not any(head.tied for head in heads):
        return sorted(heads, key=lambda head: (*in_time(head.onset), not head.continues))
    joined: list[Head] = []
    waiting: dict[tuple[Fraction, int], list[int]] = {}
    open_ties = {(head.onset + head.duration, head.pitch, head.layer) for head in heads if head.tied}
    for head in sorted(
        heads,
        key=lambda h: (*in_time(h.onset), not h.continues, (h.onset, h.pitch, h.layer) not in open_ties),
    ):
        midi, index = head.pitch.midi, len(joined)
        if head.duration and (fitting := waiting.get((head.onset, midi))):
            index = min(fitting, key=lambda n: joined[n].layer != head.layer)
            fitting.remove(index)
            held = joined[index]
            joined[index] = held._replace(
                duration=held.duration + head.duration, fermata=held.fermata or head.fermata
            )
        else:
            joined.append(head)
        if head.tied and head.duration:
            waiting.setdefault((head.onset + head.duration, midi), []).append(index)
    return joined


def _changes(
    marks: dict[Fraction, Value], default: Value, length: Fraction
) -> tuple[Value, tuple[tuple[Fraction, Value], ...]]:
    timed = sorted(({_START: default} | marks).items(), key=lambda mark: mark[0])
    first, *later = (next(same) for _, same in groupby(timed, lambda mark: mark[1]))
    return first[1], tuple(change for change in later if change[0] < length)


def _barred(score: Score, sheet: Sheet) -> Score:
    """Use the file's bar lines. Two short bars that make one, around a repeat sign, are one."""
    lines = sorted({_START, *(line for line in sheet.barlines if line < score.length)})
    if not sheet.metres and len(lines) > 1:
        lengths = [b - a for a, b in pairwise(lines)]
        usual = max(lengths[::-1][:50], key=lengths.count) / 4
        if usual.denominator <= 32 and usual < 8:
            unit = max(4, usual.denominator)
            score = replace(score, metre=Metre(int(usual * unit), unit))
    starts = lines[:1]
    metre_changes = dict(score.metre_changes)
    for line, after in pairwise([*lines[1:], score.length]):
        divides = after - starts[-1] == score.metre_at(starts[-1]).length and after < score.length
        if not divides or line in metre_changes:
            starts.append(line)
    if tuple(starts) != score.barlines[: len(starts)]:
        score = replace(score, bar_starts=tuple(starts))
    return replace(score, double_bars=tuple(sorted(sheet.double_bars & {*score.barlines[1:-1]})))


def _plainly_named(voices: list[Voice]) -> tuple[Voice, ...]:
    """Beside an Altus or a Bassus, a Cantus is the top voice and no cantus firmus."""
    names = {voice.name.lower() for voice in voices}
    if not names & {"altus", "bassus"}:
        return tuple(voices)
    return tuple(replace(v, name="Superius") if v.name.lower() == "cantus" else v for v in voices)
