"""Asking Prolog when each rule holds."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction

from discant.clock import Clock
from discant.grounding.arrivals import Arrivals
from discant.grounding.conditions import Conditions
from discant.grounding.formulas import Formulas
from discant.grounding.placing import placed_choices
from discant.grounding.rules import GroundRule
from discant.grounding.view import OpenVoice, Slot, View
from discant.lazy import cached_property
from discant.music.choices import places_among
from discant.music.score import Note
from discant.music.setting import Setting
from discant.prolog.requests.grounding import Unknowns
from discant.prolog.rule_files import RuleSet
from discant.prolog.scores import Timeline, patience_for
from discant.prolog.worker import Worker, prolog

_MORE_PATIENCE = 3
"""A rule is grounded at several levels in turn before it is left to be lazy."""


class Grounding:
    """All the rules' conditions on one score. Prolog works on while the first are being compiled."""

    def __init__(self, worker: Worker, rules: RuleSet, view: View, setting: Setting, clock: Clock,
                 with_costs: bool, with_choices: bool = True,
                 forgiven: Iterable[str] = ()) -> None:  # fmt: skip
        """The worker holds the `rules`. Without choices, the rules that read one are lazy."""
        self.forgiven: dict[str, set[int]] = {name: set() for name in forgiven}
        """Rules that the given voices may break by themselves, with the bars in which they are found to."""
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
        patience = _MORE_PATIENCE * patience_for(score)
        self.unknowns = Unknowns(
            timeline.score_json(notes), setting, self._open_voices(timeline), with_choices, patience
        )
        offers = worker.load_unknowns(self.unknowns, clock)
        if setting.choices and with_choices:
            declared = {offer.key: offer.values for offer in offers if not offer.is_chord}
            self.unknowns = self.unknowns._replace(fixed=places_among(setting.choices, declared))
            offers = worker.load_unknowns(self.unknowns, clock)
        self._requests = [Arrivals(worker.ground(with_costs, clock, patience), clock)]
        if offers:
            places = [entry[:2] for entry in roster]
            self.view = view.with_choices(
                placed_choices(offers, self._requests[0].all_proofs(), places, view)
            )
        self.variables = {n: self.view.variable_at[s.voice.number, s.seat] for n, s in self._slots.items()}
        """That of each slot, by the id that Prolog knows it by."""
        self.conditions = Conditions(self.view, self.variables, self.formulas)

    def arriving(self, later: bool = False) -> Iterator[GroundRule]:
        """The `rules` or the `later_rules`, each as soon as Prolog has grounded it."""
        return map(self._forgiving, self._requests[0].rules(self.variables, later))

    def _forgiving(self, rule: GroundRule) -> GroundRule:
        if rule.name not in self.forgiven:
            return rule
        given = {finding for finding in rule.findings if not finding.positions}
        self.forgiven[rule.name].update(self.known_bars[note] for finding in given for note in finding.known)
        return replace(rule, findings={key: own for key, own in rule.findings.items() if key not in given})

    @cached_property
    def rules(self) -> list[GroundRule]:
        """Those that may ban, judging by their heads."""
        return list(self.arriving())

    @cached_property
    def later_rules(self) -> list[GroundRule]:
        """The others."""
        return list(self.arriving(later=True))

    @property
    def had_undefined_arithmetic(self) -> bool:
        return any(request.had_undefined_arithmetic for request in self._requests)

    def on_values(self, name: str) -> list[GroundRule]:
        """The rule once more, at the last level. The list is empty if the rule can find nothing."""
        with prolog() as worker:
            self.rule_set.load_again(worker)
            worker.load_unknowns(self.unknowns, self._clock)
            rows = worker.ground_on_values(name, self._clock, self.unknowns.patience)
        self._requests.append(Arrivals(rows, self._clock))
        return list(self._requests[-1].rules(self.variables))

    def _open_voices(self, timeline: Timeline) -> list[dict[str, object]]:
        voices: list[dict[str, object]] = []
        for voice in self._clock.each(self.view.voices.values(), "laying out the notes"):
            slots = [
                [number, slot.skipped, notes, slot.possible, slot.fewer_pitches, slot.is_given]
                for number, slot in self._slots.items()
                if slot.voice is voice
                if (notes := slot.mask(index for index in slot.shapes if not voice.shapes[index].rest))
            ]
            spans = [
                [s.rest, *timeline.span(s.onset, s.release, s.opens, s.closes)] for s in voice.shapes.values()
            ]
            voices.append({
                "voice": voice.number,
                "pitches": [pitch.atom for pitch in voice.pitches],
                "has_chords": voice.has_chords,
                "rising": self._rising(voice) if voice.has_chords else [],
                "shapes": json.dumps(spans),
                "slots": json.dumps(slots),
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
