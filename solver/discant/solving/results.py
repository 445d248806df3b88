"""What a search gives, and turning an engine's answers into it."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Literal

from discant.clock import Clock
from discant.display import ShownInNotebook
from discant.engines.base import Found
from discant.engines.problem import PER_BIT, Values
from discant.errors import LimitReached
from discant.lazy import cached_property
from discant.music.chords import Chord
from discant.music.pitch import Pitch
from discant.music.rule import Chosen, Conflict
from discant.music.score import Score
from discant.music.setting import Setting
from discant.prolog.rule_files import RuleSource, load_rules, name_of_rules
from discant.prolog.worker import prolog
from discant.setting.options import Options
from discant.setting.stating import text_writer
from discant.solving.task import Compiled

if TYPE_CHECKING:
    from music21 import stream

    from discant.checking.report import Report

_GRACE = 0.5
"""Seconds past the limit, in which what was found is still turned into scores."""
Explanation = Callable[[], tuple[Conflict, ...]]
"""Works out why there is no solution."""
Status = Literal["optimal", "feasible", "unsatisfiable", "unknown"]


@dataclass(frozen=True)
class Solution(ShownInNotebook):
    score: Score
    cost: float
    """In bits: the soft rules' costs, less their gains, plus the style model's."""
    _costs: Callable[[], dict[str, int]] = field(repr=False, compare=False)
    _values: Values = field(repr=False, compare=False)
    _text_of: Callable[[Score], str] = field(repr=False, compare=False)
    choices: Mapping[str, Chosen] = field(default_factory=dict, hash=False)
    """The value of each key of the rules' `choice/2`."""

    @cached_property
    def costs(self) -> dict[str, float]:
        """What each rule and each viewpoint (`style:interval`, ...) adds to the cost."""
        return {name: cost / PER_BIT for name, cost in self._costs().items()}

    @cached_property
    def chords(self) -> tuple[Chord, ...]:
        """Under rules that read chords."""
        if not self.score.chords:
            return ()
        from discant.harmony.hearing import chords_of

        with prolog() as worker:
            return chords_of(worker, self.score)

    def __getstate__(self) -> dict[str, object]:
        """A copy gets the costs, not the problem that they are worked out from."""
        return {**vars(self), "_costs": self._costs().copy}

    def to_music21(self) -> "stream.Score":
        from discant.formats.musicxml.stream_writer import to_stream

        return to_stream(self.score)

    def __str__(self) -> str:
        return self._text_of(self.score)


@dataclass
class Result(ShownInNotebook):
    """How a search ended. With `all=True` it is complete only once `stream()` has been read to its end."""

    setting: Setting
    ranges: dict[int, tuple[Pitch, Pitch]]
    """The lowest and highest pitch that each written voice could choose."""
    options: Options = field(repr=False)
    remarks: tuple[str, ...]
    """What was assumed in reading the score."""
    sampled: bool = False
    min_distance: int = 0
    status: Status = "unknown"
    conflict: tuple[Conflict, ...] = ()
    stopped: str | None = None
    """The limit that ended the search early, if one did."""
    bound: float | None = None
    """When the first solution is not proved best: a cost that none is below, if one is known."""
    approximate: bool = False
    """A sample was drawn from the most promising solutions only."""
    _kept: list[Solution] = field(default_factory=list, repr=False)
    _pending: Iterator[Solution] = field(default=iter(()), repr=False)

    @property
    def solutions(self) -> list[Solution]:
        """All of them, best first."""
        return self.first(None)

    def first(self, count: int | None) -> list[Solution]:
        """The best few, without working out the rest of a stream."""
        if more := list(islice(self._pending, count and max(0, count - len(self._kept)))):
            self._kept = sorted([*self._kept, *more], key=self._rank)
        return self._kept[:count]

    def stream(self) -> Iterator[Solution]:
        """The solutions one at a time, without keeping them."""
        return chain(self._kept, self._pending)

    def start(self, solutions: Iterator[Solution], streaming: bool = False) -> None:
        self._pending = solutions
        self.first(1 if streaming else None)

    def with_scores(self, written: Callable[[Score], Score]) -> "Result":
        """The same solutions, written otherwise."""
        return replace(self, _kept=[replace(each, score=written(each.score)) for each in self.solutions])

    def with_solutions(self, solutions: Sequence[Solution]) -> "Result":
        """They have been altered since the search, so none is proved best."""
        return replace(self, status="feasible", bound=None, _kept=sorted(solutions, key=self._rank))

    def check(self, solution: Solution) -> "Report":
        """The warnings and gains behind a solution's cost."""
        from discant.checking.marking import mark_solution

        return mark_solution(solution.score, self.options.fixing(self.setting), solution.choices)

    @property
    def rules(self) -> RuleSource:
        return self.options.rules

    @property
    def summary(self) -> str:
        ranges = ", ".join(
            f"voice {voice} from {low} to {high}" for voice, (low, high) in self.ranges.items()
        )
        return f"{self.setting}; {ranges}; rules: {name_of_rules(self.rules)}"

    @property
    def verdict(self) -> str:
        """What to say after the first solution's cost."""
        if self.sampled:
            return ", drawn from the most promising lines only" if self.approximate else ""
        if self.status == "optimal":
            return ", proved best"
        bound = "" if self.bound is None else f" (none costs less than {self.bound:.2f})"
        return f", not proved best{bound}"

    def _rank(self, solution: Solution) -> tuple[object, ...]:
        return solution.cost, solution._values


def solution_maker(result: Result, compiled: Compiled) -> Callable[[Found], Solution]:
    with prolog() as worker:
        text_of = text_writer(worker, result.setting, load_rules(worker, result.rules))

    def made(found: Found) -> Solution:
        view, values = compiled.view, found.values
        costs = partial(compiled.problem.costs, values)
        return Solution(
            view.finished(values), found.cost / PER_BIT, costs, values, text_of, view.choices(values)
        )

    return made


def solutions_of(
    found: Iterator[Found], result: Result, compiled: Compiled, conflict: Explanation, clock: Clock
) -> Iterator[Solution]:
    """The engine's solutions as scores. It records in `result` how the search goes."""
    (problem, _, has_all_costs, may_be_undefined), made = compiled, solution_maker(result, compiled)
    try:
        for each in found:
            if clock.remaining <= 0:
                result.stopped = clock.expiry
                if clock.remaining < -_GRACE and result.status != "unknown":
                    break
            if result.status == "unknown":
                result.status = "optimal" if each.proved and has_all_costs else "feasible"
            solution = made(each)
            if not has_all_costs:
                result.stopped = result.stopped or "the time limit left no time to weigh every rule"
                solution = priced_by_check(
                    solution, problem.with_rules(()).costs(each.values), result.check(solution)
                )
            elif may_be_undefined:
                result.check(solution)  # raises if it is undefined for this score too
            yield solution
    except LimitReached as limit:
        result.stopped = str(limit)
    if result.status == "unknown" and not result.stopped:
        result.status = "unsatisfiable"
        result.conflict = conflict()


def priced_by_check(solution: Solution, others: Mapping[str, int], report: "Report") -> Solution:
    """With the costs of the report beside the `others`."""
    costs = Counter(others)
    for finding in report.priced:
        costs[finding.rule] += round(finding.cost * PER_BIT)
    return replace(solution, cost=costs.total() / PER_BIT, _costs=costs.copy)
