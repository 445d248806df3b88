"""Entering and changing notes, as the keys of MuseScore do."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from discant.errors import InputError
from discant.formats.engraving.appearance import lowest_line
from discant.formats.engraving.staves import signature_of
from discant.formats.figures import parse_figures
from discant.formats.numerals import keyed_words, parse_numeral
from discant.music.chords import Numeral
from discant.music.editing import overwritten, reopened, slot_at, slots_of, with_voice
from discant.music.keys import parse_mode
from discant.music.pitch import LETTERS, Pitch, signature_alterations
from discant.music.score import Note, Score
from discant.music.spelling import EVERY_NAME, spell, spellings
from discant.server.workbench.cursor import Cursor, note_length, quarters
from discant.server.workbench.drafts import Draft

_KEYS = range(21, 109)
"""Of the piano."""
_MIDDLE_LINE = 4


class Entered(NamedTuple):
    score: Score
    cursor: Cursor
    sounds: bool = True


def entered(draft: Draft, cursor: Cursor, command: Mapping[str, Any]) -> Entered | None:
    """None if it is no command about notes."""
    score = draft.score
    match command:
        case {"do": "letter", "name": str(name)} if len(name) == 1 and name in LETTERS:
            return _written(score, cursor, _nearest(draft, cursor, LETTERS.index(name)))
        case {"do": "place", "voice": int(voice), "time": time, "line": int(line)} if abs(line) < 40:
            return _placed(draft, cursor.selecting(score, voice, quarters(time)), line)
        case {"do": "midi", "key": int(key)} if key in _KEYS:
            return _written(score, cursor, _spelled(score, key))
        case {"do": "pitch", "pitch": str(name)}:
            return _with_pitch(score, cursor, Pitch.parse(name[:8]))
        case {"do": "rest"}:
            return _written(score, cursor, None)
        case {"do": "length", "quarters": length}:
            return _with_length(score, cursor, note_length(length))
        case {"do": "dot"}:
            length = cursor.length or cursor.slot(score).end - cursor.slot(score).start
            return _with_length(
                score,
                cursor,
                note_length(str(length * (Fraction(2, 3) if length.numerator % 3 == 0 else Fraction(3, 2)))),
            )
        case {"do": "tie"}:
            return _tied(score, cursor)
        case {"do": "shift", "by": "semitone" | "step" | "octave" as by, "way": -1 | 1 as way}:
            return _changed(score, cursor, lambda pitch: _shifted(score, cursor.time, pitch, by, int(way)))
        case {"do": "sign", "alteration": -2 | -1 | 0 | 1 | 2 as sign}:
            return _changed(score, cursor, lambda pitch: replace(pitch, alteration=int(sign)))
        case {"do": "respell"}:
            return _changed(score, cursor, _respelled)
        case {"do": "delete"}:
            return _deleted(draft, cursor)
        case {"do": "fermata"} if not cursor.slot(score).is_open:
            fermatas = set(score.fermatas) ^ {cursor.slot(score).start}
            return Entered(replace(score, fermatas=tuple(sorted(fermatas))), cursor, False)
        case {"do": "fermata"}:
            raise InputError("a fermata needs a note to stand on")
        case {"do": "figures" | "numerals" as kind, "text": str(text)} if len(text) <= 80:
            return Entered(_with_marks(score, cursor, kind, text), replace(cursor, caret=None), False)
    return None


def _target(score: Score, cursor: Cursor) -> Fraction:
    if cursor.caret == score.length:
        raise InputError("that is the end of the score; add a bar, or select a note to change")
    return cursor.slot(score).start if cursor.caret is None else cursor.caret


def _written(score: Score, cursor: Cursor, pitch: Pitch | None) -> Entered:
    """The caret moves on, and takes the length of an unknown note that it comes to."""
    start = _target(score, cursor)
    slot = slot_at(score, cursor.voice, start)
    is_close = (
        slot.kind == "free"
        and start == score.barlines[-2]
        and any(v.notes and v.notes[-1].onset <= start < v.notes[-1].end for v in score.voices)
    )
    end = slot.end if is_close or not cursor.length else min(start + cursor.length, score.length)
    score = overwritten(score, cursor.voice, (start, end), [Note(pitch, start, end - start)] if pitch else [])
    following = slot_at(score, cursor.voice, end)
    is_set = following.kind == "unknown" and following.start == end == slot.end
    length = following.end - end if is_set else cursor.length
    return Entered(score, Cursor(cursor.voice, start, end, length))


def _placed(draft: Draft, cursor: Cursor, line: int) -> Entered:
    place = lowest_line(draft.shown, cursor.voice).place + line
    return _with_pitch(draft.score, cursor, _in_force(draft.score, cursor.voice, cursor.time, place))


def _with_pitch(score: Score, cursor: Cursor, pitch: Pitch) -> Entered:
    """A note that is there keeps its length."""
    if cursor.slot(score).kind == "note":
        return _changed(score, cursor, lambda _: pitch)
    return _written(score, replace(cursor, caret=None), _playable(pitch))


def _changed(score: Score, cursor: Cursor, change: Callable[[Pitch], Pitch]) -> Entered:
    """Of a chord, the top note."""
    slot, voice = cursor.slot(score), score.voices[cursor.voice - 1]
    if not slot.pitches:
        raise InputError("select a note first")
    old, new = slot.pitches[-1], _playable(change(slot.pitches[-1]))
    notes = (
        replace(note, pitch=new) if (note.onset, note.pitch) == (slot.start, old) else note
        for note in voice.notes
    )
    return Entered(with_voice(score, cursor.voice, replace(voice, notes=tuple(notes))), cursor)


def _playable(pitch: Pitch) -> Pitch:
    if pitch.midi not in _KEYS or abs(pitch.alteration) > 2:
        raise InputError("that note lies beyond the piano")
    return pitch


def _with_length(score: Score, cursor: Cursor, length: Fraction) -> Entered:
    """While notes are being entered it is for the next; otherwise for the selected one too."""
    slot, cursor = cursor.slot(score), replace(cursor, length=length)
    if cursor.caret is None and slot.kind == "note":
        end = min(slot.start + length, score.length)
        notes = [Note(pitch, slot.start, end - slot.start) for pitch in slot.pitches]
        score = overwritten(score, cursor.voice, (slot.start, end), notes)
    return Entered(score, cursor, False)


def _tied(score: Score, cursor: Cursor) -> Entered:
    """To the next note if that is the same, and else to a new one. On a note that is tied over, it unties."""
    slot = cursor.slot(score)
    if not slot.pitches:
        raise InputError("select a note to tie")
    line = score.bar_span(score.bar_at(slot.start))[1]
    if cursor.caret is None and slot.end > line:
        spans = [(slot.start, line), (line, slot.end)]
    elif slot.end == score.length:
        raise InputError("the last note has nothing to be tied to")
    else:
        following = slot_at(score, cursor.voice, slot.end)
        is_same = following.pitches == slot.pitches or not cursor.length
        spans = [
            (slot.start, following.end if is_same else min(slot.end + (cursor.length or 0), score.length))
        ]
    notes = [Note(pitch, start, end - start) for start, end in spans for pitch in slot.pitches]
    caret = spans[0][1] if not spans[1:] else None
    return Entered(
        overwritten(score, cursor.voice, (slot.start, spans[-1][1]), notes),
        replace(cursor, caret=caret),
        False,
    )


def _deleted(draft: Draft, cursor: Cursor) -> Entered:
    """Where the task gave the rhythm, that stays."""
    score, slot = draft.score, cursor.slot(draft.score)
    bars = cursor.bars(score)
    span = (
        (slot.start, slot.end)
        if cursor.anchor is None
        else (score.bar_span(bars[0])[0], score.music_span(bars[-1])[1])
    )
    return Entered(
        emptied(draft, score, cursor.voice, span),
        replace(cursor, time=span[0], caret=None, anchor=None),
        False,
    )


def emptied(draft: Draft, score: Score, number: int, span: tuple[Fraction, Fraction]) -> Score:
    """The span is open again, with the unknown notes that the task had there."""
    score, task = reopened(score, number, span), draft.task_score
    for slot in (
        slots_of(task, number) if task and number <= len(task.voices) and task.length == score.length else ()
    ):
        own = (
            slot_at(score, number, slot.start)
            if slot.kind == "unknown"
            and score.bar_at(slot.start) in range(score.bar_at(span[0]), score.bar_before(span[1]) + 1)
            else None
        )
        if own and own.is_open and slot.end <= own.end:
            score = overwritten(
                score, number, (slot.start, slot.end), [Note(None, slot.start, slot.end - slot.start)]
            )
    return score


def _nearest(draft: Draft, cursor: Cursor, letter: int) -> Pitch:
    """To the note that it replaces, or the one before, or else to the middle of the staff."""
    score = draft.score
    start = _target(score, cursor)
    until = start if cursor.caret is None else start - Fraction(1, 1024)
    earlier = [
        note.pitch for note in score.voices[cursor.voice - 1].notes if note.pitch and note.onset <= until
    ]
    limits = score.voices[cursor.voice - 1].range
    middle = sum(each.place for each in limits) // 2 if limits else _middle(draft, cursor.voice)
    near = earlier[-1].place if earlier else middle
    return _playable(_in_force(score, cursor.voice, start, near - 3 + (letter - near + 3) % 7))


def _middle(draft: Draft, number: int) -> int:
    """A second voice in one clef starts lower."""
    clefs = [voice.clef for voice in draft.shown.voices]
    is_second = number > 1 and clefs[number - 2] == clefs[number - 1]
    is_tenor = number < len(clefs) and clefs[number] == clefs[number - 1] == "bass"
    return (
        lowest_line(draft.shown, number).place
        + _MIDDLE_LINE
        + (4 if is_tenor else -3 if is_second and clefs[number - 1] != "bass" else 0)
    )


def _in_force(score: Score, number: int, time: Fraction, place: int) -> Pitch:
    """As a reader would take it: with an accidental from earlier in the bar, or else with the signature."""
    bar = score.bar_at(time)
    notes = (note for note in score.voices[number - 1].notes if score.bar_span(bar)[0] <= note.onset < time)
    earlier = [note.pitch for note in notes if note.pitch and note.pitch.place == place]
    return earlier[-1] if earlier else _in_signature(score, time, place)


def _in_signature(score: Score, time: Fraction, place: int) -> Pitch:
    return Pitch(
        place % 7, signature_alterations(signature_of(score, score.bar_at(time)))[place % 7], place // 7
    )


def _spelled(score: Score, key: int) -> Pitch:
    return spell(key, score.sharps or 0, parse_mode(score.key)[0] if score.key else None)


def _shifted(score: Score, time: Fraction, pitch: Pitch, by: str, way: int) -> Pitch:
    if by == "semitone":
        return _spelled(score, pitch.midi + way)
    return pitch.moved(7 * way, 12 * way) if by == "octave" else _in_signature(score, time, pitch.place + way)


def _respelled(pitch: Pitch) -> Pitch:
    """Each press gives the next of its names."""
    names = sorted(spellings(pitch.midi, EVERY_NAME), key=lambda each: abs(each.fifths - 2))
    return names[(names.index(pitch) + 1) % len(names)]


def _with_marks(score: Score, cursor: Cursor, kind: str, text: str) -> Score:
    """Several share the time of the selected note."""
    start, end, *_ = cursor.slot(score)
    words = keyed_words(text)
    timed = [
        (start + (end - start) * index / len(words), key, word)
        for index, (key, word) in enumerate(words)
        if word != "."
    ]
    if kind == "figures":
        figures = [mark for mark in score.figures if not start <= mark.onset < end]
        figures += [parse_figures(word, time) for time, _, word in timed]
        return replace(score, figures=tuple(sorted(figures, key=lambda mark: mark.onset)))
    numerals = [mark for mark in score.numerals if not start <= mark.onset < end]
    numerals += [Numeral(time, parse_numeral(word), key) for time, key, word in timed]
    return replace(score, numerals=tuple(sorted(numerals, key=lambda mark: mark.onset)))
