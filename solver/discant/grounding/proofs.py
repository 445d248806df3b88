"""Asking Prolog when each rule holds."""

from fractions import Fraction
from typing import Any

from discant.clock import Clock
from discant.grounding.conditions import Conditions, Definitions
from discant.grounding.formulas import Formulas
from discant.grounding.placing import placed_choices
from discant.grounding.rules import Finding, GroundRule, Proof
from discant.grounding.view import ABSENT, OpenVoice, Slot, View
from discant.lazy import cached_property
from discant.music.score import Note
from discant.music.setting import Setting
from discant.prolog.requests.grounding import Unknowns
from discant.prolog.rule_files import RuleSet
from discant.prolog.scores import Timeline, patience_for
from discant.prolog.worker import Worker, prolog

_MORE_PATIENCE = 3
"""A rule is grounded at several levels in turn before it is left to be lazy."""


class Grounding:
    """All the rules' conditions on one score. Prolog works on the costs while the bans are being compiled."""

    def __init__(self, worker: Worker, rules: RuleSet, view: View, setting: Setting, clock: Clock,
                 with_costs: bool, with_choices: bool = True) -> None:  # fmt: skip
        """The worker holds the `rules`. Without choices, the rules that read one are lazy."""
        self.view, self.rule_set, self._clock = view, rules, clock
        self.formulas = Formulas()
        score = view.score
        known = [(note.onset, voice, note) for voice, note in score.in_order() if voice not in view.voices]
        slots = [(slot.onset, slot.voice.number, slot) for slot in view.slots]
        roster: list[tuple[Fraction, int, Note | Slot]] = sorted(
            [*known, *slots], key=lambda entry: entry[:2]
        )
        self._slots = {n: what for n, (_, _, what) in enumerate(roster) if isinstance(what, Slot)}
        self.known_bars = {n: score.bar_at(at) for n, (at, _, _) in enumerate(roster) if n not in self._slots}

        timeline = Timeline(score, (slot.onset for slot in view.slots))
        notes = [(n, (voice, what)) for n, (_, voice, what) in enumerate(roster) if isinstance(what, Note)]
        self._definitions: Definitions = {}
        self.had_undefined_arithmetic = False
        patience = _MORE_PATIENCE * patience_for(score)
        self.unknowns = Unknowns(
            timeline.score_json(notes), setting, self._open_voices(timeline), with_choices, patience
        )
        offers = worker.load_unknowns(self.unknowns, clock)
        bans = worker.begin_grounding(True, clock, patience)
        strict = self._received(bans())
        self._others = worker.begin_grounding(False, clock, patience) if with_costs else None
        if offers:
            rows = [*strict, *(self._later_rows if with_costs else ())]
            proofs = (proof[-2:] for row in rows for proof in row[-1])
            choices = placed_choices(offers, proofs, self._definitions, [entry[:2] for entry in roster], view)
            self.view = view.with_choices(choices)
        self.variables = {n: self.view.variable_at[s.voice.number, s.seat] for n, s in self._slots.items()}
        """That of each slot, by the id that Prolog knows it by."""
        self.conditions = Conditions(self.view, self.variables, self._definitions, self.formulas, clock)
        self.rules = [self._rule(*row) for row in strict]
        """Those that may ban, judging by their heads."""

    @cached_property
    def later_rules(self) -> list[GroundRule]:
        """The others."""
        return [self._rule(*row) for row in self._later_rows]

    @cached_property
    def _later_rows(self) -> list[Any]:
        assert self._others
        return self._received(self._others())

    def on_values(self, name: str) -> list[GroundRule]:
        """The rule once more, at the last level. The list is empty if the rule can find nothing."""
        if self._others:
            _ = self._later_rows  # their definitions are numbered first
        with prolog() as worker:
            self.rule_set.load_again(worker)
            worker.load_unknowns(self.unknowns, self._clock, max(self._definitions, default=0) + 1)
            reply = worker.ground_on_values(name, self._clock, self.unknowns.patience)
        return [self._rule(*row) for row in self._received(reply)]

    def _received(self, reply: list[Any]) -> list[Any]:
        rows, definitions, swallowed = reply
        self._definitions |= {number: definition for number, *definition in definitions}
        self.had_undefined_arithmetic |= swallowed == "true"
        return list(rows)

    def _open_voices(self, timeline: Timeline) -> list[dict[str, object]]:
        voices: list[dict[str, object]] = []
        for voice in self._clock.each(self.view.voices.values(), "laying out the notes"):
            slots = [
                [
                    number,
                    [index for index in slot.shapes if voice.shapes[index].rest] + [ABSENT] * slot.optional,
                    *(index for index in slot.shapes if not voice.shapes[index].rest),
                ]
                for number, slot in self._slots.items()
                if slot.voice is voice
            ]
            spans = [
                [s.rest, *timeline.span(s.onset, s.release, s.opens, s.closes)] for s in voice.shapes.values()
            ]
            voices.append({
                "voice": voice.number,
                "pitches": [pitch.atom for pitch in voice.pitches],
                "has_chords": voice.has_chords,
                "rising": self._rising(voice) if voice.has_chords else [],
                "shapes": spans,
                "slots": [slot for slot in slots if len(slot) > 2],
            })  # fmt: skip
        return voices

    def _rising(self, voice: OpenVoice) -> list[int]:
        """The slots whose note is higher than that of the slot before, in the same chord."""
        return [
            number
            for number, slot in self._slots.items()
            if slot.voice is voice and slot.rank
            if all(voice.rises(voice.shapes[index]) for index in self._slots[number - 1].shapes)
        ]

    def _rule(self, name: str, weight: Any, least: list[int], heads: list[str], reached: list[str],
              seconds: float, proofs: list[Any]) -> GroundRule:  # fmt: skip
        findings: dict[Finding, list[Proof]] = {}
        for kind, amount, share, notes, condition in self._clock.each(proofs, f"working on the rule {name}"):
            ids = sorted({note for note in notes if isinstance(note, int)})
            known = tuple(number for number in ids if number not in self.variables)
            chain = sorted({(note[0], note[1]) for note in notes if not isinstance(note, int)})
            start = chain[0][1] if chain else 0
            if chain:
                finding = Finding(known, tuple(offset - start for _, offset in chain), chain[0][0])
            else:
                finding = Finding(
                    known, tuple(self.variables[n] for n in ids if n in self.variables), None, share
                )
            findings.setdefault(finding, []).append(Proof(kind, Fraction(amount), condition, -start))
        level, *cause = reached
        return GroundRule(
            name,
            None if weight in ("written", "hard") else Fraction(weight),
            findings,
            frozenset(heads if cause or least else (proof[0] for proof in proofs)),
            next(iter(least), None),
            level,
            tuple(cause),
            seconds,
        )
