"""Asking Prolog when each rule holds, and reading its conditions as formulas."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from discant.clock import Clock
from discant.lazy import cached_property
from discant.music.score import Note
from discant.music.setting import Setting
from discant.parallel import Helper, all_cores
from discant.prolog.scores import Timeline, patience_for
from discant.prolog.worker import Worker
from discant.solving.grounding.formulas import FALSE, TRUE, Formulas
from discant.solving.grounding.view import ABSENT, View

WORTH_A_CORE = 16
"""Slots."""

Literal = list[Any]
Extreme = tuple[int, str]
"""A voice, and `highest` or `lowest`."""


class Finding(NamedTuple):
    """A set of notes. For a chain of notes it stands for one set at each place in the voice."""

    known: tuple[int, ...]
    """Ids of notes in voices that are not open."""
    positions: tuple[int, ...]
    """Slots' variables, or for a chain the distances from its first note."""
    chain: int | None
    """The voice of a chain."""


class Proof(NamedTuple):
    kind: str
    amount: Fraction
    condition: list[Literal]
    anchor: int
    """In a chain, the position of the note that Prolog counted from."""


@dataclass(frozen=True)
class GroundRule:
    name: str
    weight: Fraction | None
    """What `weight/2` made of it, when a number."""
    findings: dict[Finding, list[Proof]]

    @property
    def can_ban(self) -> bool:
        kinds = {proof.kind for proofs in self.findings.values() for proof in proofs}
        return "forbid" in kinds or ("at_most" in kinds and self.weight is None)


class Grounding:
    """All the rules' conditions on one score. Prolog works on the costs while the bans are being compiled."""

    def __init__(self, worker: Worker, view: View, setting: Setting, clock: Clock, with_costs: bool) -> None:
        self.view, self._clock = view, clock
        self.formulas = Formulas()
        score = view.score
        known = [(note.onset, voice, note) for voice, note in score.in_order() if voice not in view.voices]
        slots = [(slot.onset, slot.voice.number, variable) for variable, slot in enumerate(view.slots)]
        roster: list[tuple[Fraction, int, Note | int]] = sorted([*known, *slots], key=lambda entry: entry[:2])
        self._variables = {n: what for n, (_, _, what) in enumerate(roster) if isinstance(what, int)}
        self.known_bars = {
            n: score.bar_at(at) for n, (at, _, _) in enumerate(roster) if n not in self._variables
        }

        timeline = Timeline(score, (slot.onset for slot in view.slots))
        notes = [(n, (voice, what)) for n, (_, voice, what) in enumerate(roster) if not isinstance(what, int)]
        self._definitions: list[Any] = []
        self.had_undefined_arithmetic = False
        patience = patience_for(score)
        worker.load_unknowns(timeline.score_json(notes), setting, self._unknowns(timeline), clock, patience)
        bans = worker.begin_grounding(True, clock, patience)
        self._helper: Helper | None = None
        self._helper = self.helper()  # it starts up while Prolog works
        self.rules = self._received(bans())
        """Those that may ban, judging by their heads."""
        self._others = worker.begin_grounding(False, clock, patience) if with_costs else None
        self._parsed: dict[tuple[object, ...], int] = {}
        self._extremes: dict[int, frozenset[Extreme]] = {}

    def __getstate__(self) -> dict[str, object]:
        """What a helper needs to compile conditions that have been read as formulas."""
        return {"formulas": self.formulas}

    def helper(self) -> Helper | None:
        """A process of the caller's own to compile in, if there is enough to do for two."""
        if len(self.view.voices) == 1 or len(self.view.slots) < WORTH_A_CORE or all_cores() == 1:
            return None
        waiting, self._helper = self._helper, None
        return waiting or Helper("discant.solving.grounding.compiler")

    @cached_property
    def later_rules(self) -> list[GroundRule]:
        """The others."""
        assert self._others
        return self._received(self._others())

    def _received(self, reply: list[Any]) -> list[GroundRule]:
        rules, definitions, swallowed = reply
        self._definitions += definitions
        self.had_undefined_arithmetic = swallowed == "true"
        return [self._rule(*rule) for rule in rules if rule[2]]

    def _unknowns(self, timeline: Timeline) -> list[dict[str, object]]:
        voices: list[dict[str, object]] = []
        for voice in self._clock.each(self.view.voices.values(), "laying out the notes"):
            slots = [
                [number, *(index for index in slot.shapes if not voice.shapes[index].rest)]
                for number, variable in self._variables.items()
                if (slot := self.view.slots[variable]).voice is voice
            ]
            spans = [
                [s.rest, *timeline.span(s.onset, s.end, s.opens, s.closes)] for s in voice.shapes.values()
            ]
            voices.append({
                "voice": voice.number,
                "pitches": [pitch.atom for pitch in voice.pitches],
                "shapes": spans,
                "slots": [slot for slot in slots if len(slot) > 1],
            })  # fmt: skip
        return voices

    def _rule(self, name: str, weight: Any, proofs: list[Any]) -> GroundRule:
        findings: dict[Finding, list[Proof]] = {}
        for kind, amount, notes, condition in self._clock.each(proofs, f"working on the rule {name}"):
            ids = sorted({note for note in notes if isinstance(note, int)})
            known = tuple(number for number in ids if number not in self._variables)
            chain = sorted({(note[0], note[1]) for note in notes if not isinstance(note, int)})
            start = chain[0][1] if chain else 0
            if chain:
                finding = Finding(known, tuple(offset - start for _, offset in chain), chain[0][0])
            else:
                finding = Finding(known, tuple(self._variables[n] for n in ids if n in self._variables), None)
            findings.setdefault(finding, []).append(Proof(kind, Fraction(amount), condition, -start))
        return GroundRule(name, None if weight in ("written", "hard") else Fraction(weight), findings)

    def extremes(self, condition: list[Literal]) -> frozenset[Extreme]:
        """The highest and lowest pitches that a condition depends on."""
        self._clock.check("compiling the rules")
        found: set[Extreme] = set()
        for literal in condition:
            if literal[0] in ("some", "count"):
                found |= self._extremes_of(literal[2])
            else:
                found.update((who[0], who[1]) for who in literal[2:] if _is_extreme(who))
        return frozenset(found)

    def _extremes_of(self, definition: int) -> frozenset[Extreme]:
        if definition not in self._extremes:
            self._extremes[definition] = frozenset().union(*map(self.extremes, self._definitions[definition]))
        return self._extremes[definition]

    def formula(self, condition: list[Literal], anchor: int, case: Mapping[Extreme, int]) -> int:
        """The condition, where each extreme has the pitch index that `case` gives it."""
        self._clock.check("compiling the rules")
        return self.formulas.all_of(self._literal(literal, anchor, case) for literal in condition)

    def _literal(self, literal: Literal, anchor: int, case: Mapping[Extreme, int]) -> int:
        kind, digits, *subjects = literal
        mask, formulas = int(digits, 16), self.formulas
        if kind in ("some", "count"):
            key = (kind, mask, subjects[0], anchor, *(case[e] for e in self._extremes_of(subjects[0])))
            if key not in self._parsed:
                parts = [self.formula(part, anchor, case) for part in self._definitions[subjects[0]]]
                if kind == "count":
                    self._parsed[key] = formulas.count(parts, mask)
                else:
                    some = formulas.any_of(parts)
                    self._parsed[key] = formulas.any_of(
                        [some if mask & 1 else FALSE, formulas.negation(some) if mask & 2 else FALSE]
                    )
            return self._parsed[key]
        if kind == "pitches":
            return self._pair(mask, subjects, anchor, case)
        if _is_extreme(subjects[0]):
            return TRUE if mask >> case[tuple(subjects[0])] & 1 else FALSE
        position, width = self._where(subjects[0], anchor)
        if kind == "shape" and isinstance(subjects[0], int):
            slot = self.view.slots[position]
            possible = sum(1 << shape for shape in slot.shapes) | slot.optional << ABSENT
            if mask & possible in (0, possible):
                return TRUE if mask & possible else FALSE
        return formulas.shape(position, mask) if kind == "shape" else formulas.pitch(position, mask, width)

    def _pair(self, mask: int, subjects: list[Any], anchor: int, case: Mapping[Extreme, int]) -> int:
        """Of two notes, Prolog puts the earlier first."""
        first, second = subjects
        (here, width), (there, later_width) = self._where(first, anchor), self._where(second, anchor)
        rows = _rows(mask, width - 1, later_width - 1)
        if _is_extreme(first):
            row = rows[case[tuple(first)]]
            if _is_extreme(second):
                return TRUE if row >> case[tuple(second)] & 1 else FALSE
            return self.formulas.pitch(there, row, later_width)
        if _is_extreme(second):
            column = case[tuple(second)]
            return self.formulas.pitch(
                here, sum((row >> column & 1) << p for p, row in enumerate(rows)), width
            )
        if isinstance(first, int):
            return self.formulas.pair(here, there, rows, later_width, by_previous=False)
        # In a chain the next note knows this pitch too, which saves remembering it for one step.
        if there == here + 1:
            return self.formulas.move(there, rows, width)
        return self.formulas.pair(here + 1, there, rows, later_width, by_previous=True)

    def _where(self, subject: Any, anchor: int) -> tuple[int, int]:
        """A note's position, and the width of its voice's grid."""
        if isinstance(subject, int):
            variable = self._variables[subject]
            return variable, self.view.slots[variable].voice.width
        return 0 if _is_extreme(subject) else subject[1] + anchor, self.view.voices[subject[0]].width


@lru_cache(1024)
def _rows(mask: int, count: int, length: int) -> tuple[int, ...]:
    return tuple(mask >> (row * length) & ((1 << length) - 1) for row in range(count))


def _is_extreme(subject: Any) -> bool:
    return isinstance(subject, list) and isinstance(subject[1], str)
