"""Turning ground rules into the parts of a Problem."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from math import prod

import numpy as np

from discant.clock import Clock
from discant.engines.problem import (
    Automaton,
    Guard,
    Ints,
    Judge,
    LazyRule,
    Part,
    Problem,
    Variable,
)
from discant.grounding.assembling import Assembly, Held, Workshop
from discant.grounding.formulas import FALSE
from discant.grounding.functions import TooLarge
from discant.grounding.glossary import Extreme, extremes_in
from discant.grounding.judging import PrologJudge
from discant.grounding.proofs import Grounding
from discant.grounding.rules import GroundRule
from discant.grounding.structure import structure_of
from discant.grounding.unrolling import Bars
from discant.grounding.view import View

MOST_CASES = 30_000

_Formulas = tuple[int, ...]
"""One for each proof of a rule, in order."""


class Compiler:
    def __init__(
        self, grounding: Grounding, clock: Clock, in_parts: bool = False, unfolds: bool = False
    ) -> None:
        """`in_parts` keeps a ban's alternatives apart, which suits CP-SAT better than a wide automaton.

        If it `unfolds`, the largest rules between florid voices are left for the sweep to unroll.
        """
        self._grounding, self._clock = grounding, clock
        self._workshop = Workshop(grounding.view, grounding.formulas, clock, in_parts, unfolds)
        self._layout = self._workshop.layout
        self.lazy: dict[str, LazyRule] = {}
        """The rules that it could not compile."""
        self._regrounded: dict[str, list[GroundRule]] = {}
        self._gauges: dict[Extreme, int] = {}
        self._known_cases: dict[object, list[tuple[dict[frozenset[int], list[Held]], Guard | None]]] = {}
        self._variables_of = {
            n: {v for v, slot in enumerate(self.view.slots) if slot.track == n} for n in self.view.voices
        }

    @property
    def view(self) -> View:
        return self._layout.view

    def narrow(self, domains: Sequence[Ints]) -> None:
        self._layout.narrow(domains, self._clock)

    def problem(self, parts: Sequence[Part], error_cost: int | None = None) -> Problem:
        """The problem with these parts, which this compiler has made, and with its lazy rules."""
        view, self._grounding.formulas.watch = self.view, None
        variables = [
            Variable(view.labels(slot), slot.bar, self._layout.test_table(variable), slot.track)
            for variable, slot in enumerate(self._clock.each(view.slots, "compiling the rules"))
        ]
        structure = [
            structure_of(view, v) for v in self._clock.each(view.voices.values(), "compiling the rules")
        ]
        judge = Judge(tuple(self.lazy.values()), PrologJudge(self._grounding, view, self._clock, error_cost))
        problem = Problem(variables, structure, gauges=list(map(self._ranks, self._gauges)), judge=judge)
        kept = [self._narrowed(part) for part in parts if part.hard or part.name not in self.lazy]
        return problem.with_rules(kept, self.lazy.values())

    def _narrowed(self, part: Part) -> Part:
        if not isinstance(part, Automaton) or not (domains := self._layout.domains):
            return part
        steps = {v: replace(step, column=step.column[domains[v]]) for v, step in part.steps.items()}
        return Automaton(part.name, steps)

    def parts(self, rule: GroundRule, joint: bool) -> list[Part]:
        """Those that relate several open voices, or else those that concern one at most."""
        if joint and len(self.view.voices) == 1:
            return []
        return [part for assembly in self._assemblies(rule, joint) for part in assembly.parts()]

    def all_parts(self, rules: Iterable[GroundRule]) -> list[Part]:
        return [part for rule in rules for joint in (False, True) for part in self.parts(rule, joint)]

    def bans_by_bars(self, rule: GroundRule) -> dict[Bars, list[Part]]:
        """The rule's hard part, divided by the bars in which its findings lie."""
        parts: dict[Bars, list[Part]] = {}
        for assembly in self._assemblies(rule, None):
            for bars, part in assembly.bans_by_bars():
                parts.setdefault(bars, []).append(part)
        return parts

    def _assemblies(self, rule: GroundRule, joint: bool | None) -> list[Assembly]:
        """None if it turns out to be lazy. With `joint` None, of all findings and with their bars."""
        if rule.level == "lazy":
            self.lazy[rule.name] = rule.lazily(*rule.cause)
        if rule.name in self.lazy:
            return []
        if rule.level != "values" and rule.name in self._regrounded:
            return [each for own in self._regrounded[rule.name] for each in self._assemblies(own, joint)]
        try:
            return list(self._assembled(rule, joint))
        except TooLarge as cause:
            if joint or not any(finding.chain for finding in rule.findings):
                self.lazy[rule.name] = rule.lazily(str(cause))
                return []
        self._regrounded[rule.name] = [
            own if rule.error_price is None else own.with_errors_at(rule.error_price)
            for own in self._grounding.on_values(rule.name)
        ]
        return self._assemblies(rule, joint)

    def _assembled(self, rule: GroundRule, joint: bool | None) -> Iterator[Assembly]:
        """One for each case and set of voices."""
        self._grounding.formulas.watch = self._watch(rule)
        by_bars = joint is None
        known_bars = self._grounding.known_bars if by_bars else None
        if (key := (rule.name, rule.level, rule.limit is not None or by_bars)) not in self._known_cases:
            self._known_cases[key] = [
                (self._by_voices(rule, formulas, key[-1]), guard) for formulas, guard in self._cases(rule)
            ]
        if not self._known_cases[key]:
            raise TooLarge("extremes")
        self._workshop.start_rule()
        for groups, guard in self._known_cases[key]:
            for voices, findings in groups.items():
                if by_bars or joint == (len(voices) > 1):
                    yield Assembly(self._workshop, rule, guard, findings, known_bars)

    def _watch(self, rule: GroundRule) -> Callable[[], None]:
        return partial(self._clock.tick, f"compiling the rule {rule.name}")

    def _by_voices(
        self, rule: GroundRule, case: _Formulas, together: bool
    ) -> dict[frozenset[int], list[Held]]:
        """The findings that can hold, by the open voices that decide them.

        Where a ban on one voice's notes also depends on others, what it bans whatever they do is added for
        that voice. It is redundant, but narrows the voice early.
        """
        formulas, slots, remaining = self._grounding.formulas, self.view.slots, iter(case)
        groups: dict[frozenset[int], list[Held]] = {}
        for finding, proofs in self._clock.each(rule.findings.items(), f"compiling the rule {rule.name}"):
            held = [(proof, formula) for proof in proofs if (formula := next(remaining)) != FALSE]
            voices = frozenset([finding.chain] if finding.chain else self._variables_of)
            if finding.chain is None and len(self._variables_of) > 1:
                voices = frozenset(
                    slots[v].track for v in formulas.positions(*(formula for _, formula in held))
                )
            groups.setdefault(voices, []).append((finding, held))
            own = {slots[v].track for v in finding.positions} if len(voices) > 1 else set()
            if len(own) == 1 and not together:
                seen = self._variables_of[min(own)]
                sure = ((p, formulas.surely(formula, seen)) for p, formula in held if p.kind == "forbid")
                possible = [(proof, formula) for proof, formula in sure if formula != FALSE]
                groups.setdefault(frozenset(own), []).append((finding, possible))
        if together:
            return {frozenset().union(*groups): [each for group in groups.values() for each in group]}
        return groups

    def _cases(self, rule: GroundRule) -> list[tuple[_Formulas, Guard | None]]:
        """A rule about a voice's highest or lowest pitch has a case for each pitch that it may be.

        There are none if that makes too many.
        """
        grounding = self._grounding
        grounding.formulas.watch = watch = self._watch(rule)
        proofs = [proof for proofs in rule.findings.values() for proof in proofs]
        extremes = sorted(extremes_in(literal for proof in proofs for literal in proof.condition))
        sizes = [len(self.view.voices[voice].pitches) for voice, _ in extremes]
        if prod(sizes) > MOST_CASES:
            return []
        cases: dict[_Formulas, list[tuple[int, ...]]] = {}
        for ranks in product(*map(range, sizes)):
            watch()
            case = {
                e: r if e[1] == "highest" else n - 1 - r
                for e, r, n in zip(extremes, ranks, sizes, strict=True)
            }
            if all(case.get((voice, "lowest"), 0) <= case[voice, which] for voice, which in extremes):
                formulas = tuple(
                    grounding.conditions.formula(proof.condition, proof.anchor, case) for proof in proofs
                )
                cases.setdefault(formulas, []).append(ranks)
        if len(cases) == 1:
            return [(formulas, None) for formulas in cases]
        gauges = tuple(self._gauges.setdefault(extreme, len(self._gauges)) for extreme in extremes)
        guarded: list[tuple[_Formulas, Guard | None]] = []
        for formulas, members in cases.items():
            holds = np.zeros(sizes, np.bool_)
            holds[tuple(np.array(members).T)] = True
            guarded.append((formulas, Guard(gauges, holds)))
        return guarded

    def _ranks(self, extreme: Extreme) -> dict[int, Ints]:
        voice = self.view.voices[extreme[0]]
        ranks = np.arange(voice.silence)
        table = np.append(ranks if extreme[1] == "highest" else ranks[::-1], 0)
        return {variable: table[slot.pitch] for variable, slot in self.view.slots_of(voice)}
