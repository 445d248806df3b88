"""Running the rules that are not compiled on whole candidates, as `check` would."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from discant.clock import Clock
from discant.engines.problem import Judgement, Nogood, Values
from discant.grounding.proofs import Grounding
from discant.grounding.rules import to_cost
from discant.grounding.view import View
from discant.lazy import cached_property
from discant.prolog.requests.grounding import Ruling
from discant.prolog.worker import prolog

_BATCH = 2000


class PrologJudge:
    def __init__(self, grounding: Grounding, view: View, clock: Clock, error_cost: int | None = None) -> None:
        """The `view` reads the candidates. With an `error_cost`, errors cost that and reject nothing."""
        self._rules, self._unknowns = grounding.rule_set, grounding.unknowns
        self._variables, self._view, self._clock, self._error_cost = (
            grounding.variables,
            view,
            clock,
            error_cost,
        )

    def __call__(
        self, rules: Sequence[str], candidates: Sequence[Values], with_nogoods: bool
    ) -> list[Judgement]:
        """What has been found can still be priced after the time limit."""
        judgements, clock = [], self._clock if len(candidates) > 1 and self._clock.remaining > 0 else Clock()
        for start in range(0, len(candidates), _BATCH):
            batch = candidates[start : start + _BATCH]
            with prolog() as worker:
                self._rules.load_again(worker)
                worker.load_unknowns(self._unknowns, clock)
                found = worker.rulings(
                    rules, map(self._term, batch), with_nogoods, clock, self._unknowns.patience
                )
            judgements += [self._judgement(*pair) for pair in zip(batch, found, strict=True)]
        return judgements

    @cached_property
    def _note_terms(self) -> dict[int, list[str]]:
        """By variable and value; empty where nothing sounds."""
        terms = {}
        for number, variable in self._variables.items():
            slot = self._view.slots[variable]
            pairs = zip(slot.shape.tolist(), slot.pitch.tolist(), strict=True)
            terms[variable] = [f"n({number},{s},{p})" if p != slot.voice.silence else "" for s, p in pairs]
        return terms

    def _term(self, values: Values) -> str:
        notes = filter(None, (terms[values[variable]] for variable, terms in self._note_terms.items()))
        return f"candidate([{','.join(notes)}],{list(self._view.chosen(values).values())})"

    def _judgement(self, values: Values, rulings: list[Ruling]) -> Judgement:
        accepted, costs, nogoods = True, Counter[str](), []
        for verdicts, readings in rulings:
            for rule, severity, bits, *_ in verdicts:
                if severity != "error":
                    costs[rule] += to_cost(Fraction(bits))
                elif self._error_cost is None:
                    accepted = False
                else:
                    costs[rule] += self._error_cost
            if self._error_cost is None:
                nogoods += [self._nogood(verdicts[0].rule, values, reading) for reading in readings]
        return Judgement(accepted, costs, nogoods)

    def _nogood(self, rule: str, values: Values, reading: list[tuple[str, int]]) -> Nogood:
        """A proof may depend on any part of the rhythm, and on the pitches and choices that it read."""
        view = self._view
        pitched = {self._variables.get(number) for kind, number in reading if kind == "note"}
        chosen = {view.variable_of_choice[number] for kind, number in reading if kind == "choice"}
        needs = []
        for variable, (slot, value) in enumerate(zip(view.slots, values, strict=True)):
            is_free = not slot.choice and len(slot.shapes) + slot.optional > 1
            if is_free or variable in pitched or variable in chosen:
                alike = slot.shape == slot.shape[value]
                alike &= slot.pitch == slot.pitch[value] if variable in pitched else np.True_
                needs.append((variable, alike.tobytes()))
        return Nogood(rule, tuple(needs))
