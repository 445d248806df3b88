"""Making patterns and automata of the findings of one rule.

A small formula is unrolled note by note. One that reads many notes, or computes with them, is first worked
out as a decision diagram: a narrow one joins the pattern, and a wide one is an automaton of its own.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from discant.clock import Clock
from discant.engines.problem import (
    MATCH,
    TARGET,
    WEIGHT,
    Guard,
    Part,
    Pattern,
    Unfolding,
)
from discant.grounding.automata import banning, charging
from discant.grounding.evaluating import Evaluator
from discant.grounding.formulas import ALL, ANY, COUNT, FALSE, Formulas
from discant.grounding.functions import Function, TooLarge, smallest
from discant.grounding.layout import Layout
from discant.grounding.rules import Finding, GroundRule, Proof, to_cost
from discant.grounding.unroller import Unfolder, leading_to
from discant.grounding.unrolling import Bars, Gains, PatternBuilder, is_florid
from discant.grounding.view import View
from discant.lazy import cached_property

WIDEST = 1_500_000
"""Cells in one layer of a diagram."""
WIDEST_OF_PARTS = 120_000
"""The same, where the formula could be taken apart instead."""
EFFORT = 60_000_000
"""Cells, for all the diagrams of one rule."""
ALWAYS_AFFORDED = 300_000
"""Cells, for each diagram after that."""
NARROW = 40
"""States in a layer. A diagram with more is not made a pattern, unless it must be."""
MOST_STATES = 100_000
"""In all layers of a diagram that must be made a pattern."""
FEW_NOTES = 4
LISTED_IN_FREE_RHYTHM = 30_000
"""Edges of the rules between florid voices. Further ones unfold during the search, if they may."""
FEW_BARS = 4
"""A finding that reaches further does not unfold, since a diagram may do far better with it."""
MOST_UNFOLDED = 5_000_000
"""Formulas."""
_BAN = None
"""The level of a proof that forbids; other levels are costs."""

Held = tuple[Finding, list[tuple[Proof, int]]]
"""A finding, and its proofs with their formulas."""


class Workshop:
    """What the assemblies of one problem share."""

    def __init__(self, view: View, formulas: Formulas, clock: Clock, in_parts: bool, unfolds: bool) -> None:
        self.layout, self.formulas, self.clock = Layout(view, formulas, clock), formulas, clock
        self._view, self.in_parts = view, in_parts
        self.has_overflowed = False
        """Some formula of this rule was too large to unroll, so its like are not tried."""
        self._effort = EFFORT
        self.florid_edges_left = LISTED_IN_FREE_RHYTHM if unfolds else math.inf

    def start_rule(self) -> None:
        self.has_overflowed, self._effort = False, EFFORT

    @cached_property
    def evaluator(self) -> Evaluator:
        return Evaluator(self.formulas, self._view, self.clock)

    def worked_out(self, weighted: Sequence[tuple[int, int]], widest: int = WIDEST) -> Function:
        """The sum of the weights of those formulas that hold."""
        algebra = self.evaluator.algebra
        algebra.widest, algebra.effort = widest, max(self._effort, ALWAYS_AFFORDED)
        try:
            return smallest(self.evaluator.total(weighted))
        finally:
            self._effort = min(self._effort, algebra.effort)


class Assembly:
    def __init__(self, workshop: Workshop, rule: GroundRule, guard: Guard | None, findings: Sequence[Held],
                 known_bars: Mapping[int, int] | None) -> None:  # fmt: skip
        """Given the bars of the known notes, it tracks the bars of each ban, and leaves out the costs."""
        self._workshop, self._rule, self._guard, self._known_bars = workshop, rule, guard, known_bars
        self._layout, self._formulas = workshop.layout, workshop.formulas
        self._builder = partial(PatternBuilder, rule.name, self._layout, self._formulas, workshop.clock)
        self._bans, self._sums = self._builder(), self._builder()
        self._others: list[tuple[Bars, Part]] = []
        self._unfolding: dict[bool, _Unfolding] = {}
        """By whether it bans."""
        self._watch = partial(workshop.clock.tick, f"compiling the rule {rule.name}")
        for tag, (finding, proofs) in enumerate(findings):
            self._watch()
            (self._add_chain if finding.chain else self._add_slots)(finding, tag, proofs)
        if rule.least:
            self._sums.add_always(0)
        limits = (self._bans, 0), (self._sums, rule.limit)
        made = [(built, self._pattern(built, limit)) for built, limit in limits if len(built)]
        self._patterns = [
            (built, pattern) for built, pattern in made if len(pattern.edges) and rule.least != 0
        ]

    def parts(self) -> list[Part]:
        unfoldings = (each.part(self._rule.name) for each in self._unfolding.values())
        return [*(pattern for _, pattern in self._patterns), *(part for _, part in self._others), *unfoldings]

    def bans_by_bars(self) -> Iterator[tuple[Bars, Part]]:
        yield from self._others
        for built, pattern in self._patterns:
            edges = pattern.edges
            matches, plain = edges[:, TARGET] == MATCH, edges.copy()
            worths = np.array([0, *(worth for _, worth in built.bar_sets)])
            plain[matches, WEIGHT] = worths[edges[matches, WEIGHT]]
            found = [
                (bars, n) for (bars, _), n in built.bar_sets.items() if (edges[matches, WEIGHT] == n).any()
            ]
            if pattern.limit:  # the findings only count together
                yield tuple(sorted({bar for bars, _ in found for bar in bars})), replace(pattern, edges=plain)
                continue
            for bars, number in found:
                self._watch()
                wanted = leading_to(edges, matches & (edges[:, WEIGHT] == number))
                yield bars, replace(pattern, edges=plain[wanted])

    def _pattern(self, built: PatternBuilder, limit: int | None) -> Pattern:
        rule, edges = self._rule, built.edges()
        self._layout.edges += len(edges)
        penalty = None if rule.limit is None or rule.weight is None else to_cost(rule.weight)
        return Pattern(
            rule.name, edges, limit, penalty, self._guard, built.gains(), bool(limit and rule.least)
        )

    def _bars(self, finding: Finding) -> Bars | None:
        if self._known_bars is None:
            return None
        own = (
            () if finding.chain else (self._layout.view.slots[variable].bar for variable in finding.positions)
        )
        return tuple(sorted({*(self._known_bars[note] for note in finding.known), *own}))

    def _levels(self, proofs: Sequence[tuple[Proof, int]]) -> list[tuple[int | None, int]]:
        """When a finding is banned, and when it has each cost: the largest among its proofs."""
        formulas = self._formulas
        banned = [formula for proof, formula in proofs if proof.kind == "forbid"]
        levels: list[tuple[int | None, int]] = [(_BAN, formulas.any_of(banned))] if banned else []
        if self._known_bars is not None and self._rule.limit is None:
            return levels
        by_cost: dict[int, list[int]] = {}
        for proof, formula in proofs:
            if cost := _worth(proof):
                by_cost.setdefault(cost, []).append(formula)
        larger = FALSE
        for cost in sorted(by_cost, key=abs, reverse=True):
            holds = formulas.any_of(by_cost[cost])
            levels.append((cost, formulas.all_of([holds, formulas.negation(larger)])))
            larger = formulas.any_of([larger, holds])
        return levels

    def _add_chain(self, finding: Finding, tag: int, proofs: list[tuple[Proof, int]]) -> None:
        assert finding.chain
        voice, bars = self._layout.view.voices[finding.chain], self._bars(finding)
        earliest = min((self._formulas.first(formula) for _, formula in proofs), default=0)
        by_start: dict[int, list[int]] = {}
        for index, (proof, _) in enumerate(proofs):
            for start in self._layout.starts(voice, proof.anchor_shapes(), proof.anchor - earliest):
                by_start.setdefault(start, []).append(index)
        alike: dict[tuple[int, ...], list[int]] = {}
        for start, indices in by_start.items():
            alike.setdefault(tuple(indices), []).append(start)
        for own, starts in alike.items():
            for level, formula in self._levels([proofs[index] for index in own]):
                if level is _BAN:
                    self._bans.add_chain(formula, finding, starts, earliest, None, 1, bars)
                else:
                    self._sums.add_chain(formula, finding, starts, earliest, tag, level, bars)

    def _add_slots(self, finding: Finding, tag: int, proofs: list[tuple[Proof, int]]) -> None:
        bars, large = self._bars(finding), []
        for level, formula in self._levels(proofs):
            positions, edges = self._may_unfold(formula), len(self._bans) + len(self._sums)
            if positions and self._workshop.florid_edges_left <= 0:
                if (bans := level is _BAN) not in self._unfolding:
                    self._unfolding[bans] = _Unfolding(self._layout, bans)
                self._unfolding[bans].add(formula, positions, tag, level or 0)
            elif level is _BAN:
                self._ban(formula, bars)
            elif not self._unrolled(self._sums, formula, tag, level, bars):
                large.append((level, formula))
            if positions:
                self._workshop.florid_edges_left -= len(self._bans) + len(self._sums) - edges
        if large and self._rule.limit is None and not self._guard:
            costs = self._workshop.worked_out(large)
            if _width(costs) * len(large) > NARROW and costs.graph.layers:
                self._others.append(
                    ((), charging(self._rule.name, costs, self._workshop.evaluator.alphabets))
                )
                return
        for level, formula in large:
            self._add_worked_out(self._sums, formula, tag, level, bars)

    def _may_unfold(self, formula: int) -> set[int] | None:
        """Its positions, if it is about a few neighbouring notes of several florid voices."""
        is_plain = self._rule.level == "slots" and self._rule.limit is None and not self._guard
        if not is_plain or self._workshop.florid_edges_left == math.inf:
            return None
        view, positions = self._layout.view, self._formulas.positions(formula)
        if not is_florid(view, positions):
            return None
        return (
            positions if view.slots[max(positions)].bar - view.slots[min(positions)].bar <= FEW_BARS else None
        )

    def _unrolled(
        self, builder: PatternBuilder, formula: int, tag: int | None, weight: int, bars: Bars | None
    ) -> bool:
        """Whether the formula was small enough to be added as it is."""
        formulas, workshop = self._formulas, self._workshop
        is_suspect = workshop.has_overflowed or self._rule.level == "values"
        if formulas.has_terms(formula) or (is_suspect and self._is_large(formula)):
            return False
        try:
            builder.add_slots(formula, tag, weight, bars)
        except TooLarge:
            workshop.has_overflowed = True
            return False
        return True

    def _add_worked_out(
        self, builder: PatternBuilder, formula: int, tag: int | None, weight: int, bars: Bars | None
    ) -> None:
        truth = self._workshop.worked_out([(1, formula)])
        if sum(len(layer.target) for layer in truth.graph.layers) > MOST_STATES:
            raise TooLarge("memory")
        builder.add_function(formula, truth, self._workshop.evaluator.alphabets, tag, weight, bars)

    def _is_large(self, formula: int) -> bool:
        return len(self._formulas.positions(formula)) > FEW_NOTES

    def _ban(self, formula: int, bars: Bars | None) -> None:
        """A ban that is too wide for one diagram is taken apart."""
        if self._unrolled(self._bans, formula, None, 1, bars):
            return
        kind, members, *_ = self._formulas[formula]
        if kind == ANY and (self._workshop.in_parts or not any(map(self._is_large, members))):
            self._ban_in_parts(formula, bars)
            return
        try:
            is_divisible = kind == ANY or (kind == COUNT and not any(map(self._is_large, members)))
            truth = self._workshop.worked_out([(1, formula)], WIDEST_OF_PARTS if is_divisible else WIDEST)
        except TooLarge:
            self._ban_in_parts(formula, bars)
            return
        is_local = len(truth.graph.layers) <= FEW_NOTES and _width(truth) <= NARROW**2
        if self._guard or is_local or _width(truth) <= NARROW:
            self._add_worked_out(self._bans, formula, None, 1, bars)
        else:
            self._others.append(
                (bars or (), banning(self._rule.name, truth, self._workshop.evaluator.alphabets))
            )

    def _ban_in_parts(self, formula: int, bars: Bars | None) -> None:
        formulas = self._formulas
        kind, members, *rest = formulas[formula]
        if kind == COUNT:
            self._keep_count(members, [n for n in range(len(members) + 1) if not rest[0] >> n & 1], bars)
        elif kind == ANY:
            totals: dict[tuple[int, ...], int] = {}
            for member in members:
                if (node := formulas[member])[0] == COUNT:
                    totals[node[1]] = totals.get(node[1], 0) | node[2]
                else:
                    self._ban(member, bars)
            for counted, banned in totals.items():
                self._ban(formulas.count(counted, banned), bars)
        elif kind == ALL:
            large = [member for member in members if self._is_large(member)]
            if len(large) == 1 and formulas[large[0]][0] == ANY:
                others = [member for member in members if member != large[0]]
                for case in formulas[large[0]][1]:
                    self._ban(formulas.all_of([*others, case]), bars)
            else:
                self._keep_count(list(map(formulas.negation, members)), range(1, len(members) + 1), bars)
        else:
            raise TooLarge("memory")

    def _keep_count(self, members: Sequence[int], allowed: Sequence[int], bars: Bars | None) -> None:
        """So many of the members must hold. The search counts them as it goes, on the lines that it tries."""
        if len(allowed) != allowed[-1] - allowed[0] + 1:
            raise TooLarge("memory")
        counter = self._builder()
        counter.add_always(0)
        for tag, member in enumerate(members):
            if not self._unrolled(counter, member, tag, 1, None):
                self._add_worked_out(counter, member, tag, 1, None)
        pattern = replace(self._pattern(counter, allowed[-1]), is_least=False)
        if allowed[-1] < len(members):
            self._others.append((bars or (), pattern))
        if allowed[0]:
            self._others.append(
                (bars or (), replace(pattern, edges=pattern.edges.copy(), limit=allowed[0], is_least=True))
            )


class _Unfolding:
    def __init__(self, layout: Layout, bans: bool) -> None:
        self._slots, self._bans, self._network = (
            layout.view.slots,
            bans,
            Unfolder(layout, bans, MOST_UNFOLDED),
        )
        self._positions, self._gains, self._most_cost = set[int](), Gains(), 0

    def add(self, formula: int, positions: set[int], tag: int, weight: int) -> None:
        self._network.add(formula, positions, weight)
        self._positions |= positions
        self._most_cost += abs(weight)
        if weight < 0:
            self._gains.add(tag, positions, weight)

    def part(self, name: str) -> Unfolding:
        tracks = frozenset(self._slots[variable].track for variable in self._positions)
        return Unfolding(name, self._network, tracks, self._bans, self._gains.by_variable(), self._most_cost)


def _worth(proof: Proof) -> int:
    """What it adds to its rule's total. An excuse makes up for all that an `at_least` may lack."""
    if proof.kind in ("avoid", "prefer"):
        return to_cost(proof.amount if proof.kind == "avoid" else -proof.amount)
    return int(proof.amount) if proof.kind == "excuse" else proof.kind != "forbid"


def _width(function: Function) -> int:
    return max((len(layer.target) for layer in function.graph.layers), default=1)
