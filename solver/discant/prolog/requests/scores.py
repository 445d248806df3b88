"""Loading a score with its setting, and checking it or asking about it."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypeAlias

from discant.clock import applied_clock
from discant.music.keys import Key
from discant.music.pitch import Pitch, parse_name
from discant.music.score import PlacedNote, Score, Voice
from discant.music.setting import Setting
from discant.prolog.connection import PATIENCE, Connection
from discant.prolog.scores import Fact, ScoreJson, first_word, score_json, setting_facts, written_key_facts

Severity = Literal["error", "warning", "gain"]
Value: TypeAlias = "str | int | float | Fraction | PlacedNote | list[Value]"
Answer = dict[str, Value]


class Settled(NamedTuple):
    cantus_voice: int | None
    species: list[int]
    final: Pitch
    mode: str
    sharps: int | None
    diatonic: bool


class Verdict(NamedTuple):
    """A finding, without its message."""

    rule: str
    severity: Severity
    cost: float
    notes: list[int]
    """By their places in the score's order."""
    remark: str = ""
    """To follow a rule's description, where it has no message of its own."""
    message: str = ""
    """What the rule's `message/3` says of these notes."""


class Ornament(NamedTuple):
    """Between two notes of a voice, given by their places in the score's order."""

    kind: str
    first: int
    second: int
    length: Fraction
    """A suspension takes it from the start of the second note, and any other from the end of the first."""
    pitch: Pitch


class ScoreRequests(Connection):
    def settle_score(self, score: Score, given: Sequence[Fact], open_voices: Sequence[int]) -> Settled:
        """Load the score, and read from its notes what is not `given`."""
        cantus, species, final, mode, sharps, diatonic = self._ask(
            "settle", score=score_json(score), given=given, open=open_voices
        )
        return Settled(
            cantus or None, species, parse_name(final), mode, next(iter(sharps), None), bool(diatonic)
        )

    def load_setting(self, setting: Setting, open_voices: Sequence[int]) -> None:
        """For the score that is loaded."""
        self._ask("settle", given=setting_facts(setting), open=open_voices)

    def load_score(self, score: Score | ScoreJson, setting: Setting) -> None:
        notes = score_json(score) if isinstance(score, Score) else score
        self._ask("settle", score=notes, given=setting_facts(setting), open=[])

    def clear_score(self, given: Sequence[Fact]) -> None:
        self._ask("clear", given=given)

    def find_key(
        self, score: Score, kind: Literal["tonal", "subject"] = "tonal", mode: str | None = None
    ) -> Key:
        """Major or minor. The opening counts most in a fugue's `subject`. This replaces the loaded score."""
        given = [["mode", None, mode], *written_key_facts(score)]
        tonic, found = self._ask("key", score=score_json(score), kind=kind, given=given)
        return Key(parse_name(tonic), found)

    def verdicts(
        self, patience: float, gaps: Sequence[tuple[int, Fraction, Fraction]] = ()
    ) -> Iterator[Verdict]:
        """What the rules find, whatever may be written in the `gaps` of some voices.

        It returns at once, and Prolog works until the first verdict is taken.
        """
        spans = [[voice, start.as_integer_ratio(), end.as_integer_ratio()] for voice, start, end in gaps]
        parts = self._parts("check", applied_clock(), patience, gaps=spans)
        return (verdict for found in parts for rule in found for verdict in verdicts_of(*rule))

    def query(self, goal: str, notes: Sequence[PlacedNote] = (), patience: float = PATIENCE) -> list[Answer]:
        """The goal may use the rule file's helpers. `notes` are those of the loaded score, in order."""
        rows = self._ask("query", patience=patience, goal=goal)
        return [{name: _value(shown, notes) for name, shown in row} for row in rows]

    def candidates(self, voice: int) -> tuple[list[Pitch], list[tuple[str, list[Any]]]]:
        """The pitches that the solver may give a voice, and its species' rhythms by kind of bar."""
        pitches, rhythms = self._ask("candidates", voice=voice)
        return list(map(Pitch.parse, pitches)), rhythms

    def voicings(
        self, voice: int, spans: Sequence[tuple[Fraction, Fraction]]
    ) -> tuple[list[Pitch], list[list[int]]]:
        """Under the loaded chords: the voice's pitches, and the names, in fifths, that each note may have."""
        times = [[onset.as_integer_ratio(), end.as_integer_ratio()] for onset, end in spans]
        pitches, names = self._ask("voicings", voice=voice, spans=times)
        return list(map(Pitch.parse, pitches)), names

    def chord_times(self, score: Score) -> list[tuple[Fraction, Fraction]]:
        """When added voices strike a chord, and until when. This replaces the loaded score."""
        return [
            (Fraction(start), Fraction(end))
            for start, end in self._ask("chord_times", score=score_json(score))
        ]

    def chord_factors(self) -> list[tuple[int, str]]:
        """Of each note that belongs to the chord in which it starts, by its place in the score's order."""
        return [(place, factor) for place, factor in self._ask("chord_factors")]

    def ornaments(self) -> list[Ornament]:
        rows = self._ask("ornaments")
        return [
            Ornament(kind, a, b, Fraction(length), Pitch.parse(pitch)) for kind, a, b, length, pitch in rows
        ]

    def choir_parts(self) -> list[str]:
        return list(self._ask("parts"))

    def place_in_choir(self, cantus: Voice, voices: int) -> int:
        pitches = [note.pitch.atom for note in cantus.notes if note.pitch]
        return int(self._ask("place_in_choir", pitches=pitches, name=first_word(cantus), voices=voices))

    def singers_ranges(self) -> dict[str, tuple[Pitch, Pitch]]:
        return {name: (Pitch.parse(low), Pitch.parse(high)) for name, low, high in self._ask("voice_ranges")}

    def cantus_firmi(self) -> dict[str, tuple[str, list[Pitch]]]:
        """By name, the key and the notes of each."""
        return {
            name: (f"{final.upper()} {mode}", list(map(Pitch.parse, pitches)))
            for name, final, mode, pitches in self._ask("cantus_firmi")
        }


def verdicts_of(
    rule: str, weight: str | float, proofs: list[tuple[str, Any, list[int]]], messages: Sequence[str] = ()
) -> Iterator[Verdict]:
    def bits(amount: str | float) -> float:
        return float(Fraction(amount) if isinstance(amount, str) else amount)

    messages = messages or [""] * len(proofs)
    for (kind, amount, notes), message in zip(proofs, messages, strict=True):
        if kind == "forbid":
            yield Verdict(rule, "error", 0.0, notes, message=message)
        elif kind == "avoid":
            yield Verdict(rule, "warning", bits(amount), notes, message=message)
        elif kind == "prefer":
            yield Verdict(rule, "gain", 0 - bits(amount), notes)
    kind, limit, _ = proofs[0]
    if kind == "too_few" or (kind == "at_most" and len(proofs) > int(limit)):
        every = list(dict.fromkeys(note for _, _, notes in proofs for note in notes))
        remark = " Found {}, needed {}.".format(*limit) if kind == "too_few" else ""
        if weight in ("written", "hard"):
            yield Verdict(rule, "error", 0.0, every, remark, messages[0])
        else:
            yield Verdict(rule, "warning", bits(weight), every, remark, messages[0])


def _value(shown: list[Any], notes: Sequence[PlacedNote]) -> Value:
    kind, content = shown
    if kind == "note":
        return notes[int(content)]
    if kind == "list":
        return [_value(item, notes) for item in content]
    plain: Value = Fraction(content) if kind == "number" and isinstance(content, str) else content
    return plain
