"""Dividing a problem among decision diagrams that stay narrow.

Each track gets a lane: a diagram of all that concerns it alone. What relates several goes into one more
joint diagram, with their bans but none of their own costs. Whatever fits nowhere is deferred to the search.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from math import prod
from typing import NamedTuple

import numpy as np

from discant.clock import Clock, OutOfTime
from discant.engines.balancing import balanced
from discant.engines.constraints import Constraint, constraints_of, following_paths, following_steps
from discant.engines.diagram import Diagram
from discant.engines.problem import WEIGHT, Automaton, Ints, Part, Pattern, Problem
from discant.engines.product import Budget, TooWide, product
from discant.engines.tabulate import tabulate

QUICK = Budget(layer_arcs=200_000)
THOROUGH = Budget(layer_arcs=5_000_000)
BASE = Budget(layer_arcs=400_000, arcs=40_000_000)
JOINT_ARCS = 3_500_000
"""The most, by estimate, that a joint diagram may have."""
USUAL_LAYERS, MOST_GROWTH = 100, 5
"""With more layers it may have more in proportion, up to so many times."""
WIDEST_JOINT_LAYER = 1_600_000
BALANCING_EFFORT = 25_000_000


class Plan(NamedTuple):
    """A solution is a path in every lane that the constraints accept. It costs what they all charge."""

    lanes: Sequence[Diagram]
    constraints: Sequence[Constraint]
    deferred: Sequence[str]
    """The names of what no diagram holds."""
    is_tangled: bool = False
    """Some of that relates several tracks, so the lanes' costs to go are a poor guide."""

    def including(self, automaton: Automaton, clock: Clock) -> "Plan | None":
        """A plan of one lane, with a narrow automaton multiplied in. None if that leaves no solution."""
        (lane,) = self.lanes
        steps = following_steps(automaton, len(lane.scope))
        narrowed = product([lane], [steps], clock, "applying the rules", Budget()).diagram
        return self._replace(lanes=[narrowed]) if narrowed else None


Planner = Callable[[Clock], Plan | None]
"""Gives what `plan_for` would, from work that has been done before."""


class _Unsolvable(Exception):
    pass


def plan_for(
    problem: Problem, clock: Clock, lanes: Sequence[Diagram] = (), joins: bool = True
) -> Plan | None:
    """None when that alone shows that there is no solution.

    It may start from a lane for each track. Unless it `joins` them, all that relates several is deferred.
    """
    try:
        return _Planner(problem, clock, joins).plan(lanes)
    except _Unsolvable:
        return None


def supported_values(problem: Problem, clock: Clock, budget: Budget = QUICK) -> list[Ints] | None:
    """The values that each track's own plain bans leave; None if there are none, or no quick answer."""
    domains = [np.arange(variable.size) for variable in problem.variables]
    for track, scope in problem.tracks.items():
        diagram: Diagram | None = Diagram.free({variable: domains[variable] for variable in scope})
        bans = [pattern for pattern in problem.patterns if pattern.hard and not pattern.counts]
        try:
            for parts in (problem.structure, bans):
                if diagram and (own := [part for part in parts if problem.tracks_of(part) == {track}]):
                    constraints = constraints_of(problem, own, scope)
                    diagram = product([diagram], constraints, clock, "applying the rules", budget).diagram
        except TooWide:
            continue
        if not diagram:
            return None
        for variable, layer in zip(scope, diagram.layers, strict=True):
            domains[variable] = np.flatnonzero(np.bincount(layer.values)).astype(np.int64)
    return domains


class _Planner:
    def __init__(self, problem: Problem, clock: Clock, joins: bool) -> None:
        self._problem, self._clock, self._joins = problem, clock, joins
        self._deferred: list[Part] = []
        self._budget = BASE
        self._parts: dict[frozenset[int], list[Part]] = {}
        parts: list[Part] = [*problem.structure, *problem.rule_parts, *problem.scorers]
        for part in parts:
            self._parts.setdefault(problem.tracks_of(part), []).append(part)

    def plan(self, starts: Sequence[Diagram]) -> Plan:
        problem = self._problem
        bare, lanes, penalties = {}, [], {}
        for number, (track, scope) in enumerate(problem.tracks.items()):
            bans, costs, penalties[track] = self._stages(self._parts.pop(frozenset([track]), []), scope)
            start = (
                starts[number] if starts else Diagram.free({v: np.arange(problem.sizes[v]) for v in scope})
            )
            bare[track] = lane = self._staged(start, bans)
            lanes.append(self._staged(lane, costs))
        guides = [
            guide
            for tracks in _connected(self._parts)
            for guide in self._joint_diagram({track: bare[track] for track in sorted(tracks)})
        ]
        is_tangled = any(len(problem.tracks_of(part)) > 1 for part in self._deferred)
        is_worth_balancing = bool(guides) or not is_tangled
        for track, own in penalties.items():
            if len(problem.tracks) == 1:
                self._deferred += own
            else:
                guides += [
                    guide for part in own if (guide := self._narrowed(bare[track], [part])) is not bare[track]
                ]
        if guides and is_worth_balancing and problem.has_costs:
            diagrams = balanced(
                [*lanes, *guides], problem.sizes, self._clock, BALANCING_EFFORT * problem.length
            )
            lanes, guides = diagrams[: len(lanes)], diagrams[len(lanes) :]
        lanes[0] = replace(lanes[0], least=lanes[0].least + sum(guide.least for guide in guides))
        constraints = [following_paths(guide, len(problem.variables)) for guide in guides]
        names = list(dict.fromkeys(part.name for part in self._deferred))
        return Plan(lanes, [*constraints, *constraints_of(problem, self._deferred)], names, is_tangled)

    def _stages(
        self, parts: list[Part], scope: Sequence[int]
    ) -> tuple[list[list[Part]], list[list[Part]], list[Part]]:
        """Stages of plain bans; stages of the rest; and whole-line penalties, which would multiply
        the width.
        """
        problem = self._problem
        others = {*problem.structure, *problem.scorers}
        local = [p for p in parts if (not p.counts if isinstance(p, Pattern) else p not in others)]
        bans: list[list[Part]] = [[part] for part in parts if part in problem.structure]
        bans.append([part for part in local if part.hard])
        costs: list[list[Part]] = [
            [p for p in local if not p.hard],
            [p for p in parts if p in problem.scorers],
        ]
        counting: dict[str, list[Pattern]] = {}
        for part in parts:
            if isinstance(part, Pattern) and part.counts:
                counting.setdefault(part.name, []).append(part)
        penalties: list[Part] = []
        for patterns in counting.values():
            table = tabulate(problem, patterns, scope)
            if any(pattern.hard or pattern.edges[:, WEIGHT].min() < 0 for pattern in patterns):
                costs.append([table] if table else [*patterns])
            else:
                penalties += [table] if table else patterns
        return bans, costs, penalties

    def _joint_diagram(self, bare: dict[int, Diagram]) -> list[Diagram]:
        """Of all that relates these tracks, if it promises to fit."""
        parts = [part for tracks, own in self._parts.items() if tracks <= bare.keys() for part in own]
        lanes = list(bare.values())
        scope = sorted(variable for lane in lanes for variable in lane.scope)
        most = JOINT_ARCS * np.clip(len(scope) / USUAL_LAYERS, 1, MOST_GROWTH)
        if not self._joins or (estimate := _estimate(lanes)) > most:
            self._deferred += parts
            return []
        # One that is large anyway may have a wide layer or two, since a search without it proves little.
        self._budget = BASE._replace(layer_arcs=np.clip(estimate, BASE.layer_arcs, WIDEST_JOINT_LAYER))
        (bans,), costs, penalties = self._stages(parts, scope)
        joint = self._multiplied(lanes, bans)
        if joint is None:
            self._deferred += parts
            return []
        self._deferred += penalties
        return [self._staged(joint, costs)]

    def _staged(self, diagram: Diagram, stages: Sequence[Sequence[Part]]) -> Diagram:
        for stage in stages:
            diagram = self._narrowed(diagram, stage)
        return diagram

    def _narrowed(self, diagram: Diagram, parts: Sequence[Part]) -> Diagram:
        """Multiply in as many of the parts as fit, and defer the others."""
        if not parts:
            return diagram
        if whole := self._multiplied([diagram], parts):
            return whole
        if len(parts) == 1 or self._clock.hurried:
            self._deferred += parts
            return diagram
        return self._staged(diagram, [parts[: len(parts) // 2], parts[len(parts) // 2 :]])

    def _multiplied(self, lanes: Sequence[Diagram], parts: Sequence[Part]) -> Diagram | None:
        """None when it is too wide, or would take the time that a beam needs to give some answer."""
        is_structure = any(part in self._problem.structure for part in parts)
        if self._clock.hurried and not is_structure:
            return None
        scope = sorted(variable for lane in lanes for variable in lane.scope)
        clock = self._clock if is_structure else self._clock.share(0.5)
        try:
            diagram = product(
                lanes, constraints_of(self._problem, parts, scope), clock, "applying the rules", self._budget
            ).diagram
        except (OutOfTime, TooWide):
            return None
        if diagram is None:
            raise _Unsolvable
        return diagram


def _connected(related: Iterable[frozenset[int]]) -> list[frozenset[int]]:
    groups: list[frozenset[int]] = []
    for tracks in related:
        touched = [group for group in groups if group & tracks]
        groups = [*(group for group in groups if group not in touched), tracks.union(*touched)]
    return groups


def _estimate(lanes: Sequence[Diagram]) -> float:
    """The arcs of their product, if nothing related them."""
    widths, total = [1] * len(lanes), 0
    for _, index, depth in sorted(
        (v, n, d) for n, lane in enumerate(lanes) for d, v in enumerate(lane.scope)
    ):
        total += prod(widths) // widths[index] * len(lanes[index].layers[depth].values)
        widths[index] = (*lanes[index].widths, 1)[depth + 1]
    return total
