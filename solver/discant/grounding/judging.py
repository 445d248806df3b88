"""Running the rules that are not compiled on whole candidates, as `check` would."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

import numpy as np

from discant.clock import Clock
from discant.engines.problem import Judgement, Nogood, Values
from discant.grounding.proofs import Grounding
from discant.grounding.rules import to_cost
from discant.grounding.view import Slot, View
from discant.lazy import cached_property
from discant.prolog.requests.grounding import Reading, Ruling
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
        for rule, weight, verdicts, readings in rulings:
            for _, severity, bits, *_ in verdicts:
                if severity != "error":
                    costs[rule] += to_cost(Fraction(bits))
                elif self._error_cost is None:
                    accepted = False
                else:
                    costs[rule] += self._error_cost
            nogoods += [self._nogood(rule, weight, values, reading) for reading in readings]
        return Judgement(accepted, costs, nogoods)

    def _nogood(self, rule: str, weight: float | str, values: Values, reading: Reading) -> Nogood:
        kind, amount, notes, read = reading
        needs, error_cost = self._needs(values, read), self._error_cost
        if kind == "at_most":
            penalty = error_cost if weight in ("written", "hard") else to_cost(Fraction(weight))
            return Nogood(rule, needs, tuple(notes), 1, int(amount), penalty)
        if kind == "forbid" and error_cost is None:
            return Nogood(rule, needs)
        cost = to_cost(Fraction(amount)) * (-1 if kind == "prefer" else 1)
        if error_cost is not None:
            cost = error_cost if kind == "forbid" else min(cost, error_cost)
        return Nogood(rule, needs, tuple(notes), cost, None)

    def _needs(self, values: Values, read: list[tuple[str, int]]) -> tuple[tuple[int, bytes], ...]:
        """The values that are like the candidate's in all that a proof has read."""
        view, aspects = self._view, defaultdict[int, set[str]](set)
        for aspect, number in read:
            if aspect == "rhythm":
                for variable in self._variables.values():
                    aspects[variable].add("shape")
            elif aspect == "choice":
                aspects[view.variable_of_choice[number]].add("shape")
            else:
                aspects[self._variables[number]].add(aspect)
        needs = ((v, _alike(view.slots[v], values[v], aspects[v])) for v in sorted(aspects))
        return tuple((variable, alike) for variable, alike in needs if b"\0" in alike)


def _alike(slot: Slot, value: int, aspects: set[str]) -> bytes:
    marks = {"shape": slot.shape, "pitch": slot.pitch, "sound": slot.pitch == slot.voice.silence}
    return bytes(reduce(np.logical_and, (marks[aspect] == marks[aspect][value] for aspect in aspects)))
