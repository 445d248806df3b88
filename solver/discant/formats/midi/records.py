"""What a score has and MIDI lacks, as sequencer-specific events, which players ignore.

A record is the byte 7D (no manufacturer), `Discant`, the version of this format, and then words in ASCII,
parted by spaces and escaped as in a URL. The first word is its kind. Times are in quarters.

    score TITLE SILENCE LAST_END LENGTH METRE_SIGNS KEY_SIGNS HAS_TEMPO    in the first track
    stated NAME VALUE, metre TIME BEATS UNIT, signature TIME SHARPS, key TIME NAME, bar TIME
    voice CHANNEL NAME LABEL HAS_CHORDS                                    in each voice's track
    note PITCH OFFSET LENGTH FERMATA                                       at the tick where the note starts

A sequencer may edit the notes and keep the records, so a reader believes each only where it fits.
"""

import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import quote, unquote

from discant.errors import InputError
from discant.formats.midi.events import Track
from discant.formats.sheets.sheet import Sheet, metre_of
from discant.formats.stated import stated_fields
from discant.formats.text.reader import parse_label
from discant.formats.text.writer import voice_label
from discant.music.keys import Key
from discant.music.pitch import Pitch
from discant.music.score import Metre, Note, Score, Voice

CHOIR = 53
"""The instrument of a voice that names none."""
GRACE = Fraction(1, 8)
"""How long before its place a grace note is played."""
_OPENING, _VERSION = b"\x7dDiscant ", "1"


class Signs(NamedTuple):
    """The time and key signatures among the standard's own events."""

    metres: dict[Fraction, Metre]
    keys: dict[Fraction, Key]

    def summary(self) -> tuple[str, ...]:
        """A checksum of each kind, which tells whether they have been edited."""
        texts = (" ".join(f"{round(t)} {sign}" for t, sign in sorted(signs.items())) for signs in self)
        return tuple(f"{zlib.crc32(text.encode()):x}" for text in texts)


class SavedScore(NamedTuple):
    sheet: Sheet
    """Without staves."""
    silence: Fraction
    """What stands before the score's time 0, so that an upbeat ends at a bar line."""
    last_end: Fraction
    signs: tuple[str, ...]
    has_tempo: bool


class SavedVoice(NamedTuple):
    channel: int
    label: Voice
    has_chords: bool


class SavedNote(NamedTuple):
    time: Fraction
    """Of the record."""
    pitch: Pitch
    onset: Fraction
    """The time without its rounding to ticks, or for a grace note, its place."""
    length: Fraction
    fermata: bool

    def ends_at(self, time: Fraction, tick: Fraction) -> bool:
        """Whether a key that is released then has been held as Discant wrote it."""
        start, end = played_span(self.onset, self.length)
        return (start, end) == (self.time, time) or (
            abs(start - self.time) <= tick and abs(end - time) <= tick
        )


def played_span(onset: Fraction, length: Fraction) -> tuple[Fraction, Fraction]:
    if length:
        return onset, onset + length
    start = max(Fraction(0), onset - GRACE)
    return start, max(onset, start + Fraction(1, 48))


def track_name(name: str) -> str:
    """MIDI's text has one byte to a letter."""
    return name.encode("latin-1", "replace").decode("latin-1").strip("\0 ")


def score_records(score: Score, signs: Signs) -> Iterator[bytes]:
    last_end = max((note.end for voice in score.voices for note in voice.notes if note.pitch), default=0)
    has_tempo = int(bool(score.tempo))
    yield _record("score", score.title, score.pickup, last_end, score.length, *signs.summary(), has_tempo)
    yield from (_record("stated", *stated) for stated in stated_fields(score).items())
    yield from (_record("metre", time, *metre) for time, metre in ((0, score.metre), *score.metre_changes))
    for kind, first, changes in (
        ("signature", score.sharps, score.signature_changes),
        ("key", score.key_hint, score.key_hint_changes),
    ):
        yield from (_record(kind, time, value) for time, value in ((0, first), *changes) if value is not None)
    yield from (_record("bar", time) for time in score.bar_starts)


def voice_record(voice: Voice, channel: int) -> bytes:
    has_chords = any(a.end > b.onset for a, b in pairwise(sorted(voice.notes, key=lambda note: note.onset)))
    return _record("voice", channel, voice.name, voice_label(replace(voice, name="")), int(has_chords))


def note_record(note: Note, onset: Fraction, fermata: bool) -> bytes:
    """It holds only the onset's place within a quarter, so that it stays true when whole bars are moved."""
    return _note_record(note.pitch, onset % 1, note.duration, fermata)


@lru_cache(maxsize=4096)
def _note_record(pitch: Pitch, place: Fraction, length: Fraction, fermata: bool) -> bytes:
    return _record("note", pitch, place, length, int(fermata))


def _record(*words: object) -> bytes:
    escaped = (quote(str(word), safe="#/:=", errors="replace") for word in (_VERSION, *words))
    return _OPENING + " ".join(escaped).encode()


def saved_in(tracks: list[Track]) -> tuple[SavedScore | None, list[tuple[list[SavedVoice], list[SavedNote]]]]:
    """The score's records, and each track's voices and notes."""
    saved, own = None, [(list[SavedVoice](), list[SavedNote]()) for _ in tracks]
    for track, (voices, notes) in zip(tracks, own, strict=True):
        for time, content in track.records:
            if not content.startswith(_OPENING):
                continue
            version, *words = map(unquote, content.removeprefix(_OPENING).decode("latin-1").split(" "))
            if version != _VERSION:
                raise InputError("it comes from another version")
            try:
                match words:
                    case ["note", pitch, offset, length, held]:
                        onset = round(time - _time(offset)) + _time(offset)
                        notes.append(SavedNote(time, Pitch.parse(pitch), onset, _time(length), held == "1"))
                    case ["voice", channel, name, label, has_chords]:
                        voice = replace(parse_label(label), name=name)
                        voices.append(SavedVoice(int(channel), voice, has_chords == "1"))
                    case _:
                        saved = _with_record(saved, words)
            except (ValueError, InputError):
                raise InputError("it is damaged") from None
    return saved, own


def _with_record(saved: SavedScore | None, words: list[str]) -> SavedScore:
    match words:
        case ["score", title, silence, last_end, length, metres, keys, has_tempo]:
            sheet = Sheet(title=title, length=_time(length))
            return SavedScore(sheet, _time(silence), _time(last_end), (metres, keys), has_tempo == "1")
        case ["stated", name, value] if saved:
            saved.sheet.stated[name] = value
        case ["metre", time, beats, unit] if saved:
            saved.sheet.metres[_time(time)] = metre_of(int(beats), int(unit))
        case ["signature", time, sharps] if saved and abs(int(sharps)) <= 21:
            saved.sheet.signatures[_time(time)] = int(sharps)
        case ["key", time, name] if saved:
            saved.sheet.named_keys[_time(time)] = name
        case ["bar", time] if saved:
            saved.sheet.barlines.add(_time(time))
        case _:
            raise ValueError(words)
    return saved


@lru_cache(maxsize=1024)
def _time(text: str) -> Fraction:
    if not re.fullmatch("[0-9]{1,18}(/[1-9][0-9]{0,12})?", text):
        raise ValueError(text)
    return Fraction(text)
