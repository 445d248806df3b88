"""Turning ground rules into the patterns of a Problem."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product
from math import prod

import numpy as np

from discant.clock import Clock
from discant.errors import LimitReached
from discant.parallel import shared
from discant.solving.grounding.formulas import FALSE
from discant.solving.grounding.proofs import Extreme, Finding, Grounding, GroundRule, Proof
from discant.solving.grounding.unrolling import Layout, PatternBuilder
from discant.solving.grounding.view import View
from discant.solving.problem import (
    MATCH,
    PER_BIT,
    SOURCE,
    TARGET,
    TEST,
    VARIABLE,
    WEIGHT,
    Bools,
    Guard,
    Ints,
    Pattern,
    Problem,
    Variable,
)

MOST_CASES = 30_000
_BAN = None
"""The level of a proof that forbids; other levels are costs."""

_Held = tuple[Finding, list[tuple[Proof, int]]]
"""A finding, and its proofs with their formulas."""
_Share = tuple[dict[int, list[Pattern]], list[list[tuple[int, int]]]]
"""The patterns of some rules, and each variable's tests."""
_Formulas = tuple[int, ...]
"""One for each proof of a rule, in order."""


def to_cost(bits: Fraction) -> int:
    return round(bits * PER_BIT)


class Compiler:
    def __init__(self, grounding: Grounding, clock: Clock) -> None:
        self._grounding, self._clock = grounding, clock
        self._layout = Layout(grounding.view, clock)
        self._gauges: dict[Extreme, int] = {}
        self.hurried = False
        """Whether some costs were left out for lack of time."""
        grounding.formulas.widen()
        self._known_cases: dict[str, list[tuple[_Formulas, Guard | None]]] = {}
        self._variables_of = {
            n: {v for v, _ in self.view.slots_of(voice)} for n, voice in self.view.voices.items()
        }

    @property
    def view(self) -> View:
        return self._layout.view

    def narrow(self, domains: Sequence[Ints]) -> None:
        self._layout.narrow(domains)
        for variable, slot in enumerate(self._clock.each(self.view.slots, "compiling the rules")):
            sounding = set(slot.pitch.tolist()) - {slot.voice.silence}
            self._grounding.formulas.pitches_at[variable] = sum(1 << pitch for pitch in sounding)

    def problem(self, patterns: Sequence[Pattern]) -> Problem:
        """The problem with these patterns, which this compiler has made."""
        view = self.view
        tables = self._clock.each(self._layout.test_tables(), "compiling the rules")
        variables = [
            Variable(view.labels(slot), slot.bar, tests, slot.voice.number)
            for slot, tests in zip(view.slots, tables, strict=True)
        ]
        structure = list(map(view.structure, self._clock.each(view.voices.values(), "compiling the rules")))
        return Problem(variables, structure, patterns, gauges=list(map(self._ranks, self._gauges)))

    def patterns(self, rule: GroundRule, joint: bool) -> list[Pattern]:
        """Those that relate several open voices, or else those that concern one at most."""
        return [pattern for pattern, _ in self._compile(rule, joint)]

    @contextmanager
    def joint_patterns_meanwhile(self, rules: Sequence[GroundRule]) -> Iterator[Callable[[], list[Pattern]]]:
        """As `patterns` with `joint`, on another core where there is enough to do."""
        rules = sorted(rules, key=lambda rule: (not rule.can_ban, -len(rule.findings)))
        work = partial(self._share, rules)
        if len(self.view.voices) == 1:
            yield list
        elif rules and (helper := self._grounding.helper()):
            for rule in rules:
                self._cases_of(rule)  # here, so that both processes number the gauges alike
            with shared(work, len(rules), helper, partial(self._clock.tick, "compiling the rules")) as shares:
                yield lambda: self._gathered(shares(), len(rules))
        else:
            yield lambda: self._gathered([work(range(len(rules)))], len(rules))

    def _share(self, rules: Sequence[GroundRule], numbers: Iterable[int]) -> _Share:
        in_time = (n for n in numbers if rules[n].can_ban or not self._clock.hurried)
        found = {n: self.patterns(rules[n], joint=True) for n in in_time}
        return found, [list(tests) for tests in self._layout.tests]

    def _gathered(self, shares: list[_Share], rules: int) -> list[Pattern]:
        """Each process numbers its tests for itself, so their patterns are given this one's numbers."""
        by_rule: dict[int, list[Pattern]] = {}
        for found, tests in shares:
            pairs = zip(self._layout.tests, tests, strict=True)
            rows = np.array([own.setdefault(t, len(own)) for own, theirs in pairs for t in theirs], np.int64)
            firsts = np.cumsum([0, *map(len, tests)])
            for edges in (pattern.edges for patterns in found.values() for pattern in patterns):
                edges[:, TEST] = rows[firsts[edges[:, VARIABLE]] + edges[:, TEST]]
            by_rule |= found
        self.hurried = len(by_rule) < rules
        return [pattern for number in sorted(by_rule) for pattern in by_rule[number]]

    def bans_by_bars(self, rule: GroundRule) -> dict[tuple[int, ...], list[Pattern]]:
        """The rule's hard part, divided by the bars in which its findings lie."""
        parts: dict[tuple[int, ...], list[Pattern]] = {}
        for pattern, bar_sets in self._compile(rule, None):
            edges = pattern.edges
            matches = edges[:, TARGET] == MATCH
            plain = edges.copy()
            plain[:, WEIGHT] = 1
            found = {bars: n for bars, n in bar_sets.items() if (edges[matches, WEIGHT] == n).any()}
            if pattern.limit:  # the findings only count together
                every = tuple(sorted({bar for bars in found for bar in bars}))
                parts.setdefault(every, []).append(replace(pattern, edges=plain))
                continue
            for bars, number in found.items():
                wanted = _leading_to(edges, matches & (edges[:, WEIGHT] == number), self._watch(rule))
                parts.setdefault(bars, []).append(replace(pattern, edges=plain[wanted]))
        return parts

    def _compile(
        self, rule: GroundRule, joint: bool | None
    ) -> Iterator[tuple[Pattern, dict[tuple[int, ...], int]]]:
        """A pattern for each set of voices. With `joint` None, those of all findings, with their bars."""
        self._grounding.formulas.watch = watch = self._watch(rule)
        first, by_bars = next(iter(rule.findings.values()))[0], joint is None
        limit = int(first.amount) if first.kind == "at_most" else None
        penalty = None if limit is None or rule.weight is None else to_cost(rule.weight)
        for formulas, guard in self._cases_of(rule):
            for voices, findings in self._by_voices(rule, formulas, limit is not None or by_bars).items():
                if not by_bars and joint != (len(voices) > 1):
                    continue
                builder = partial(
                    PatternBuilder, rule.name, self._layout, self._grounding.formulas, self._clock
                )
                bans, sums = builder(), builder()
                for tag, (finding, held) in enumerate(findings):
                    watch()
                    self._add(finding, tag, held, bans, None if by_bars and limit is None else sums, by_bars)
                for built, bound in ((bans, 0), (sums, limit)):
                    edges = built.edges()
                    edges = edges[_leading_to(edges, edges[:, TARGET] == MATCH, watch)]
                    self._layout.edges += len(edges)
                    if len(edges):
                        yield Pattern(rule.name, edges, bound, penalty, guard, built.gains()), built.bar_sets

    def _watch(self, rule: GroundRule) -> Callable[[], None]:
        return partial(self._clock.tick, f"compiling the rule {rule.name}")

    def _by_voices(
        self, rule: GroundRule, case: _Formulas, together: bool
    ) -> dict[frozenset[int], list[_Held]]:
        """The findings that can hold, by the open voices that decide them.

        Where a ban on one voice's notes also depends on others, what it bans whatever they do is added for
        that voice. It is redundant, but narrows the voice early.
        """
        formulas, slots, remaining = self._grounding.formulas, self.view.slots, iter(case)
        groups: dict[frozenset[int], list[_Held]] = {}
        for finding, proofs in rule.findings.items():
            formulas.watch()
            held = [(proof, formula) for proof in proofs if (formula := next(remaining)) != FALSE]
            voices = frozenset([finding.chain or 0])
            if finding.chain is None:
                voices = frozenset(
                    slots[v].voice.number for _, formula in held for v in formulas.positions(formula)
                )
            groups.setdefault(voices, []).append((finding, held))
            own = {slots[v].voice.number for v in finding.positions} if len(voices) > 1 else set()
            if len(own) == 1 and not together:
                seen = self._variables_of[min(own)]
                sure = ((p, formulas.surely(formula, seen)) for p, formula in held if p.kind == "forbid")
                possible = [(proof, formula) for proof, formula in sure if formula != FALSE]
                groups.setdefault(frozenset(own), []).append((finding, possible))
        if together:
            return {frozenset().union(*groups): [each for group in groups.values() for each in group]}
        return groups

    def _cases_of(self, rule: GroundRule) -> list[tuple[_Formulas, Guard | None]]:
        if rule.name not in self._known_cases:
            self._known_cases[rule.name] = self._cases(rule)
        return self._known_cases[rule.name]

    def _cases(self, rule: GroundRule) -> list[tuple[_Formulas, Guard | None]]:
        """A rule about a voice's highest or lowest pitch has a case for each pitch that it may be."""
        grounding = self._grounding
        grounding.formulas.watch = watch = self._watch(rule)
        proofs = [proof for proofs in rule.findings.values() for proof in proofs]
        extremes = sorted(frozenset().union(*(grounding.extremes(proof.condition) for proof in proofs)))
        sizes = [len(self.view.voices[voice].pitches) for voice, _ in extremes]
        if prod(sizes) > MOST_CASES:
            raise LimitReached(f"the rule {rule.name} relates too many voices' highest and lowest notes")
        cases: dict[_Formulas, list[tuple[int, ...]]] = {}
        for ranks in product(*map(range, sizes)):
            watch()
            case = {
                e: r if e[1] == "highest" else n - 1 - r
                for e, r, n in zip(extremes, ranks, sizes, strict=True)
            }
            if all(case.get((voice, "lowest"), 0) <= case[voice, which] for voice, which in extremes):
                formulas = tuple(grounding.formula(proof.condition, proof.anchor, case) for proof in proofs)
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

    def _add(self, finding: Finding, tag: int, proofs: list[tuple[Proof, int]], bans: PatternBuilder,
             sums: PatternBuilder | None, by_bars: bool) -> None:  # fmt: skip
        formulas, view = self._grounding.formulas, self.view
        bars = (
            tuple(sorted({self._grounding.known_bars[note] for note in finding.known})) if by_bars else None
        )
        if finding.chain is None:
            if bars is not None:
                bars = tuple(sorted({*bars, *(view.slots[variable].bar for variable in finding.positions)}))
            for level, formula in self._levels(proofs):
                if level is _BAN:
                    bans.add_slots(formula, None, 1, bars)
                elif sums:
                    sums.add_slots(formula, tag, level, bars)
            return
        earliest = min((formulas.first[formula] for _, formula in proofs), default=0)
        by_start: dict[int, list[int]] = {}
        for index, (proof, _) in enumerate(proofs):
            anchors = next(int(lit[1], 16) for lit in proof.condition if lit[0] == "shape" and lit[2][1] == 0)
            for start in self._layout.starts(view.voices[finding.chain], anchors, proof.anchor - earliest):
                by_start.setdefault(start, []).append(index)
        levels: dict[tuple[int, ...], list[tuple[int | None, int]]] = {}
        for start, indices in by_start.items():
            if (key := tuple(indices)) not in levels:
                levels[key] = self._levels([proofs[index] for index in indices])
            for level, formula in levels[key]:
                if level is _BAN:
                    bans.add_chain(formula, finding, start, earliest, None, 1, bars)
                elif sums:
                    sums.add_chain(formula, finding, start, earliest, tag, level, bars)

    def _levels(self, proofs: list[tuple[Proof, int]]) -> list[tuple[int | None, int]]:
        """When a finding is banned, and when it has each cost: the largest among its proofs."""
        formulas = self._grounding.formulas
        banned = [formula for proof, formula in proofs if proof.kind == "forbid"]
        levels: list[tuple[int | None, int]] = [(_BAN, formulas.any_of(banned))] if banned else []
        by_cost: dict[int, list[int]] = {}
        for proof, formula in proofs:
            costs = {"at_most": 1, "avoid": to_cost(proof.amount), "prefer": -to_cost(proof.amount)}
            if cost := costs.get(proof.kind):
                by_cost.setdefault(cost, []).append(formula)
        larger = FALSE
        for cost in sorted(by_cost, key=abs, reverse=True):
            holds = formulas.any_of(by_cost[cost])
            levels.append((cost, formulas.all_of([holds, formulas.negation(larger)])))
            larger = formulas.any_of([larger, holds])
        return levels


def _leading_to(edges: Ints, wanted: Bools, watch: Callable[[], None]) -> Bools:
    """Which edges lie on a path that ends with one of the wanted edges."""
    useful: set[int] = set()
    keep, sources, targets = wanted.tolist(), edges[:, SOURCE].tolist(), edges[:, TARGET].tolist()
    watch()
    for index in reversed(range(len(edges))):
        if keep[index] or (targets[index] != MATCH and targets[index] in useful):
            keep[index] = True
            useful.add(sources[index])
    watch()
    return np.array(keep, np.bool_)
