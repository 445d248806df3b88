"""The one kind of problem that every engine solves. It knows no music.

A solution gives each variable a value. Automata and patterns read the values in the order of the
variables, and ban or price what they read; tables do so for a few variables anywhere, and a judge
for whole candidates. Costs are whole thousandths of a bit. Of two solutions with one cost, the one whose
values sort first is the better.
"""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from discant.engines.machines import run_machine
from discant.engines.matching import Matcher
from discant.engines.networks import Network, Tests
from discant.lazy import cached_property

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Values = tuple[int, ...]

PER_BIT = 1000
BANNED = -1
FORBIDDEN = 2**50
"""In a table, the cost of what is banned."""
MOST_LAZY_COST = 10**10
"""What the rules that are not compiled are taken to charge at most, where a price must outweigh them."""
USUAL_VARIABLES = 200
ALWAYS = MATCH = 0
"""In a pattern, node 0 is both the source that is always live and the target that is a match."""
VARIABLE, SOURCE, TEST, TARGET, WEIGHT = range(5)


@dataclass(frozen=True, eq=False)
class Variable:
    labels: Ints
    """One for each value. Two solutions differ in a group when a label in it differs."""
    group: int
    tests: Bools
    """The sets of values that patterns ask about, one a row."""
    track: int = 0
    """Variables of one track are related more closely than others."""

    @property
    def size(self) -> int:
        return len(self.labels)


@dataclass(frozen=True, eq=False)
class Step:
    """A state and a value's column give the next state, or BANNED, and a cost."""

    column: Ints
    target: NDArray[np.int32]
    cost: Ints | None = None


@dataclass(frozen=True, eq=False)
class Automaton:
    """Deterministic and weighted. It starts in state 0, and skips variables that it has no step for."""

    name: str
    steps: Mapping[int, Step]

    @property
    def hard(self) -> bool:
        """It bans, and charges nothing."""
        return all(step.cost is None for step in self.steps.values())


@dataclass(frozen=True, eq=False)
class Guard:
    """A condition on the final readings of some gauges."""

    gauges: tuple[int, ...]
    holds: Bools


@dataclass(frozen=True, eq=False)
class Pattern:
    """Partial matches that run side by side.

    An edge (VARIABLE, SOURCE, TEST, TARGET, WEIGHT) fires when its source is live and the variable's
    value passes the test; its target then becomes live, until the variable that its own edges read.
    Edges are sorted by variable. The weights of the edges that reach MATCH add up to a total.
    """

    name: str
    edges: Ints
    limit: int | None = None
    """Without a limit, the total is the cost."""
    penalty: int | None = None
    """The cost of a total above the limit; None bans it."""
    guard: Guard | None = None
    """Where it does not hold, the pattern has no effect."""
    gains: Mapping[int, int] | None = None
    """If known, a bound on its negative weights: from any variable on, they add up to no less than these."""
    is_least: bool = False
    """The limit is broken by a total below it, not above."""

    @property
    def hard(self) -> bool:
        return self.limit is not None and self.penalty is None

    @property
    def counts(self) -> bool:
        """Whether its total must be remembered, because a match cannot be settled at once."""
        return self.guard is not None or (self.limit is not None and (self.limit > 0 or not self.hard))

    def applies(self, readings: Sequence[int]) -> bool:
        return not self.guard or bool(self.guard.holds[tuple(readings[g] for g in self.guard.gauges)])

    def charge(self, total: int) -> int | None:
        if self.limit is None:
            return total
        return self.penalty if (total < self.limit if self.is_least else total > self.limit) else 0


@dataclass(frozen=True, eq=False)
class Unfolding:
    """A pattern without a limit that is too large to list. A node gets its edges when a search reaches it."""

    name: str
    network: Network
    tracks: frozenset[int]
    hard: bool
    gains: Mapping[int, int]
    """As a pattern's."""
    most_cost: int
    """No solution is charged or credited more."""


Part = Pattern | Automaton | Unfolding


class LazyRule(NamedTuple):
    """A rule that is only run on whole candidates."""

    name: str
    bans: bool
    costs: bool
    gains: bool
    reason: str
    """Why it was not compiled."""


class Nogood(NamedTuple):
    """The rule finds something in every candidate that gives all these variables one of these values."""

    rule: str
    values: tuple[tuple[int, bytes], ...]
    """In the variables' order, each with a byte of 0 or 1 for each value."""
    finding: tuple[int, ...] = ()
    """Of the nogoods of one finding, a candidate is charged for one at most."""
    weight: int = 1
    limit: int | None = 0
    penalty: int | None = None
    """These three are as in a Pattern, and by default ban."""


class Judgement(NamedTuple):
    accepted: bool
    costs: dict[str, int]
    nogoods: list[Nogood]


@dataclass(frozen=True, eq=False)
class Judge:
    rules: tuple[LazyRule, ...]
    ask: Callable[[Sequence[str], Sequence[Values], bool], list[Judgement]]
    """Runs the named rules on some candidates. The flag asks for nogoods."""

    def __call__(self, candidates: Sequence[Values], with_nogoods: bool = False) -> list[Judgement]:
        judgements = self.ask([rule.name for rule in self.rules], candidates, with_nogoods)
        is_free = not any(rule.costs or rule.gains for rule in self.rules)
        return [each._replace(costs={}) for each in judgements] if is_free else judgements

    def with_rules(self, rules: Iterable[LazyRule]) -> "Judge | None":
        return replace(self, rules=kept) if (kept := tuple(rules)) else None


@dataclass(frozen=True, eq=False, slots=True)
class Table:
    """A cost for each combination of some distinct variables' values, with an axis for each."""

    name: str
    variables: tuple[int, ...]
    costs: Ints

    @property
    def has_ban(self) -> bool:
        return bool(self.costs.max() == FORBIDDEN)

    def moved(self, distance: int) -> "Table":
        return Table(self.name, tuple(variable + distance for variable in self.variables), self.costs)

    def renamed(self, names: Sequence[int] | Mapping[int, int]) -> "Table":
        """Where two variables get one name, only their equal values remain."""
        variables = [names[variable] for variable in self.variables]
        distinct = list(dict.fromkeys(variables))
        if len(distinct) == len(variables):
            return Table(self.name, tuple(variables), self.costs)
        axes = [distinct.index(variable) for variable in variables]
        return Table(self.name, tuple(distinct), np.einsum(self.costs, axes, list(range(len(distinct)))))


def shared_variables(count: int, pairs: Iterable[Sequence[int]]) -> list[int]:
    """Number so many things in order, with one number for both of each pair."""
    leaders = list(range(count))

    def leader(thing: int) -> int:
        while leaders[thing] != thing:
            leaders[thing] = leaders[leaders[thing]]
            thing = leaders[thing]
        return thing

    for pair in pairs:
        first, second = sorted(map(leader, pair))
        leaders[second] = first
    numbers: dict[int, int] = {}
    return [numbers.setdefault(leader(thing), len(numbers)) for thing in range(count)]


@dataclass(frozen=True, eq=False)
class Problem:
    variables: Sequence[Variable]
    structure: Sequence[Automaton]
    """Which sequences of values make sense at all."""
    patterns: Sequence[Pattern] = ()
    scorers: Sequence[Automaton] = ()
    """Automata that only add costs."""
    gauges: Sequence[Mapping[int, Ints]] = ()
    """Each gives values a rank, by variable, and reads the highest rank in the solution."""
    tables: Sequence[Table] = ()
    automata: Sequence[Automaton] = ()
    """Of rules that remember too much for a pattern. Each either bans or charges."""
    judge: Judge | None = None
    unfoldings: Sequence[Unfolding] = ()

    @property
    def parts(self) -> set[str]:
        """The fields that hold anything. An engine must use them all, or refuse the problem."""
        return {field.name for field in fields(self) if getattr(self, field.name)}

    @cached_property
    def sizes(self) -> list[int]:
        return [variable.size for variable in self.variables]

    @property
    def length(self) -> float:
        """1, or for a long problem how many times more effort it deserves."""
        return max(1, len(self.variables) / USUAL_VARIABLES)

    @property
    def rule_names(self) -> list[str]:
        names = (part.name for part in (*self.rule_parts, *self.lazy_rules))
        return list(dict.fromkeys(names))

    @property
    def rule_parts(self) -> list[Part]:
        return [*self.patterns, *self.automata, *self.unfoldings]

    @property
    def lazy_rules(self) -> Sequence[LazyRule]:
        return self.judge.rules if self.judge else ()

    def with_rules(self, parts: Sequence[Part], lazy: Iterable[LazyRule] = ()) -> "Problem":
        """With these in place of its own. The lazy ones must be among its own."""
        patterns = [part for part in parts if isinstance(part, Pattern)]
        automata = [part for part in parts if isinstance(part, Automaton)]
        unfoldings = [part for part in parts if isinstance(part, Unfolding)]
        judge = self.judge and self.judge.with_rules(lazy)
        return replace(self, patterns=patterns, automata=automata, unfoldings=unfoldings, judge=judge)

    def keeping(self, rule_names: Container[str]) -> "Problem":
        parts = [part for part in self.rule_parts if part.name in rule_names]
        return self.with_rules(parts, (rule for rule in self.lazy_rules if rule.name in rule_names))

    def without_costs(self) -> "Problem":
        lazy = (rule._replace(costs=False, gains=False) for rule in self.lazy_rules if rule.bans)
        return replace(self.with_rules([part for part in self.rule_parts if part.hard], lazy), scorers=())

    @property
    def has_costs(self) -> bool:
        is_lazy = any(rule.costs or rule.gains for rule in self.lazy_rules)
        return bool(self.scorers) or is_lazy or not all(part.hard for part in self.rule_parts)

    @cached_property
    def tracks(self) -> dict[int, list[int]]:
        """The variables of each."""
        tracks: dict[int, list[int]] = {}
        for index, variable in enumerate(self.variables):
            tracks.setdefault(variable.track, []).append(index)
        return tracks

    def tracks_of(self, part: Part) -> frozenset[int]:
        if isinstance(part, Unfolding):
            return part.tracks
        if len(self.tracks) == 1:
            return frozenset(self.tracks)
        if isinstance(part, Automaton):
            return frozenset(self.variables[variable].track for variable in part.steps)
        read = np.bincount(self._track_numbers.take(part.edges[:, VARIABLE])).nonzero()[0].tolist()
        gauged = (
            variable for gauge in (part.guard.gauges if part.guard else ()) for variable in self.gauges[gauge]
        )
        return frozenset([*read, *(self.variables[variable].track for variable in gauged)])

    @cached_property
    def _track_numbers(self) -> Ints:
        return np.array([variable.track for variable in self.variables])

    @cached_property
    def tests(self) -> Tests:
        return Tests(self.variables)

    @cached_property
    def _first_tests(self) -> Ints:
        return np.cumsum([0, *(len(variable.tests) for variable in self.variables)])

    def table_costs(self, solutions: Ints) -> dict[str, Ints]:
        """What the tables of each name charge some solutions, one a row."""
        totals: dict[str, Ints] = {}
        columns = np.ascontiguousarray(solutions.T)
        for table in self.tables:
            totals[table.name] = (
                totals.get(table.name, 0) + table.costs[tuple(columns[v] for v in table.variables)]
            )
        return totals

    def readings(self, values: Values) -> list[int]:
        return [max(ranks.item(values[v]) for v, ranks in gauge.items()) for gauge in self.gauges]

    def costs(self, values: Values) -> dict[str, int]:
        """What each part charges a solution, by name."""
        costs = Counter({name: own.item() for name, own in self.table_costs(np.array([values])).items()})
        if self.judge:
            costs.update(self.judge([values])[0].costs)
        for automaton in (*self.scorers, *(each for each in self.automata if not each.hard)):
            state = 0
            for variable, step in sorted(automaton.steps.items()):
                column = step.column[values[variable]]
                costs[automaton.name] += 0 if step.cost is None else int(step.cost[state, column])
                state = step.target[state, column]
        for part in (part for part in self.unfoldings if not part.hard):
            machine, charged = Matcher(part.network, self.sizes), np.zeros(1, np.int64)
            run_machine(machine, np.array([values]), np.ones(1, np.bool_), charged, lambda: None)
            costs[part.name] += charged.item()
        readings = self.readings(values)
        passed = np.concatenate([v.tests[:, value] for v, value in zip(self.variables, values, strict=True)])
        for pattern in self.patterns:
            if not pattern.applies(readings):
                continue
            edges, live, total = pattern.edges, {ALWAYS}, 0
            for _, source, _, target, weight in edges[
                passed[self._first_tests[edges[:, VARIABLE]] + edges[:, TEST]]
            ].tolist():
                if source in live:
                    live.add(target)
                    total += weight if target == MATCH else 0
            costs[pattern.name] += pattern.charge(total) or 0
        return {name: cost for name, cost in costs.items() if cost}


def differing_groups(problem: Problem, one: Values, other: Values) -> int:
    triples = zip(problem.variables, one, other, strict=True)
    return len({variable.group for variable, a, b in triples if variable.labels[a] != variable.labels[b]})
