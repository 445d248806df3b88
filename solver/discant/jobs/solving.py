"""`solve` and `count`."""

import math
import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Literal, Unpack

import numpy as np

from discant.clock import Clock, Progress
from discant.engines.base import Engine, Found
from discant.engines.choice import check_engine_name, engine_for
from discant.engines.sweep import total_costs
from discant.errors import InputError, LimitReached
from discant.jobs.checking import Report, check
from discant.jobs.reasons import Conflict, explain
from discant.jobs.settings import Options, SettingOptions
from discant.jobs.sources import ScoreSource
from discant.jobs.stating import text_writer
from discant.jobs.task import Compiled, ModelSource, Task, load_model, prepare
from discant.music.pitch import Pitch
from discant.music.score import Score
from discant.music.setting import Setting
from discant.problem import PER_BIT, Problem, Values
from discant.prolog.rule_files import RuleSource, load_rules
from discant.prolog.worker import prolog

if TYPE_CHECKING:
    from music21 import stream

TIME_LIMIT = 120.0
MOST_RESULTS = 1_000_000
_GRACE = 0.5
"""Seconds past the limit, in which what was found is still turned into scores."""

Status = Literal["optimal", "feasible", "unsatisfiable", "unknown"]


@dataclass(frozen=True)
class Solution:
    score: Score
    cost: float
    """In bits: the soft rules' costs, less their gains, plus the style model's."""
    _costs: Callable[[], dict[str, int]] = field(repr=False, compare=False)
    _values: Values = field(repr=False, compare=False)
    _text_of: Callable[[Score], str] = field(repr=False, compare=False)

    @cached_property
    def costs(self) -> dict[str, float]:
        """What each rule and each viewpoint (`style:interval`, ...) adds to the cost."""
        return {name: cost / PER_BIT for name, cost in self._costs().items()}

    def to_music21(self) -> "stream.Score":
        from discant.formats.streams import to_stream

        return to_stream(self.score)

    def _repr_html_(self) -> str:
        from discant.pages.page import Page, Panel, snippet

        return snippet(Page("", [Panel(f"Cost {self.cost:.2f} bits", self.score)]))

    def __str__(self) -> str:
        return self._text_of(self.score)


@dataclass
class Result:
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

    def check(self, solution: Solution) -> Report:
        """The warnings and gains behind a solution's cost."""
        return check(solution.score, **asdict(self.options.fixing(self.setting)))

    @property
    def rules(self) -> RuleSource:
        return self.options.rules

    @property
    def summary(self) -> str:
        ranges = ", ".join(
            f"voice {voice} from {low} to {high}" for voice, (low, high) in self.ranges.items()
        )
        return f"{self.setting}; {ranges}; rules: {os.fspath(self.rules)}"

    @property
    def verdict(self) -> str:
        """What to say after the first solution's cost."""
        if self.sampled:
            return ", drawn from the most promising lines only" * self.approximate
        if self.status == "optimal":
            return ", proved best"
        return ", not proved best" + (
            "" if self.bound is None else f" (none costs less than {self.bound:.2f})"
        )

    def _rank(self, solution: Solution) -> tuple[object, ...]:
        return solution.cost, solution._values

    def _repr_html_(self) -> str:
        from discant.pages import page, results

        return page.snippet(results.page_of(self, most=5))


def solve(
    score: ScoreSource,
    *,
    voices: int | None = None,
    below: bool = False,
    top: int = 5,
    min_distance: int | None = None,
    sample: int | None = None,
    uniform: bool = False,
    all: bool = False,
    seed: int = 0,
    engine: str = "auto",
    model: ModelSource = "palestrina",
    prove: bool = False,
    time_limit: float | None = None,
    progress: Progress | None = None,
    **options: Unpack[SettingOptions],
) -> Result:
    """Write counterpoint to a cantus, or fill the `?` of a score.

    Gives the `top` best that differ in `min_distance` bars (by default half of the free ones, or
    failing that a third), or `sample` random ones, or `all`. With several voices to write, a long
    proof that the first is best is only attempted with `prove`.
    """
    check_numbers(top=top, sample=sample, min_distance=min_distance, seed=seed, time_limit=time_limit)
    check_engine_name(engine)
    if all and sample is not None:
        raise InputError("ask for a sample or for all solutions, not both")
    if uniform and sample is None:
        raise InputError("uniform only applies to a sample; say how many to draw")
    clock = Clock(time_limit or (None if all else TIME_LIMIT), progress)
    given = Options(**options)
    style = load_model(model)
    task = prepare(score, given, voices, below, clock)
    compiled = task.problem(clock, style)
    problem = compiled.problem
    result = Result(task.setting, task.ranges, given, task.view.score.remarks, sampled=sample is not None)
    searcher = engine_for(
        engine, problem.without_costs() if uniform else problem, clock, patient=prove or all
    )
    if sample is not None:
        found = _drawn(problem, searcher, sample, seed)
    elif all:
        found = searcher.ranked()
    else:
        result.min_distance = math.ceil(task.free_bars / 3) if min_distance is None else min_distance
        wished = math.ceil(task.free_bars / 2) if min_distance is None else min_distance
        found = searcher.best(top, sorted({wished, result.min_distance}, reverse=True))
    result.start(solutions_of(found, result, task, compiled, clock), streaming=all)
    result.approximate = not (searcher.samples_exactly and compiled.has_all_costs) and result.sampled
    if result.status == "feasible" and compiled.has_all_costs and math.isfinite(searcher.bound):
        result.bound = searcher.bound / PER_BIT
    return result


def count(
    score: ScoreSource,
    *,
    voices: int | None = None,
    below: bool = False,
    engine: str = "auto",
    time_limit: float | None = None,
    progress: Progress | None = None,
    **options: Unpack[SettingOptions],
) -> int:
    """The exact number of solutions. Raises LimitReached rather than estimate."""
    check_numbers(time_limit=time_limit)
    check_engine_name(engine)
    clock = Clock(time_limit or TIME_LIMIT, progress)
    task = prepare(score, Options(**options), voices, below, clock, with_costs=False)
    return engine_for(engine, task.bans(clock), clock).count()


def _drawn(problem: Problem, engine: Engine, count: int, seed: int) -> Iterator[Found]:
    draws = engine.sample(count, np.random.default_rng(seed))
    for cost, values in zip(total_costs(problem, draws), draws, strict=True):
        yield Found(cost, values, proved=False)


def solutions_of(
    found: Iterator[Found], result: Result, task: Task, compiled: Compiled, clock: Clock
) -> Iterator[Solution]:
    """The engine's solutions as scores. It records in `result` how the search goes."""
    problem, view, has_all_costs = compiled
    with prolog() as worker:
        text_of = text_writer(worker, task.setting, load_rules(worker, result.rules))
    try:
        for cost, values, proved in found:
            if clock.remaining <= 0:
                result.stopped = clock.expiry
                if clock.remaining < -_GRACE and result.status != "unknown":
                    break
            if result.status == "unknown":
                result.status = "optimal" if proved and has_all_costs else "feasible"
            costs = partial(problem.costs, values)
            solution = Solution(view.finished(values), cost / PER_BIT, costs, values, text_of)
            if not has_all_costs:
                result.stopped = result.stopped or "the time limit left no time to weigh every rule"
                solution = _priced_by_check(solution, problem, result.check(solution))
            elif task.grounding.had_undefined_arithmetic:
                result.check(solution)  # raises if it is undefined for this score too
            yield solution
    except LimitReached as limit:
        result.stopped = str(limit)
    if result.status == "unknown" and not result.stopped:
        result.status = "unsatisfiable"
        result.conflict = explain(task, clock)


def _priced_by_check(solution: Solution, problem: Problem, report: Report) -> Solution:
    costs = Counter(replace(problem, patterns=()).costs(solution._values))
    for finding in (*report.findings, *report.gains):
        costs[finding.rule] += round(finding.cost * PER_BIT)
    return replace(solution, cost=costs.total() / PER_BIT, _costs=costs.copy)


def check_numbers(**numbers: float | None) -> None:
    for name, number in numbers.items():
        least = 0 if name in ("min_distance", "seed") else 1e-9
        most = MOST_RESULTS if name in ("top", "sample") else math.inf
        if number is not None and not least <= number <= most:
            bounds = ("above 0" if least else "0 or more") + (
                f" and at most {most:,}" if most < math.inf else ""
            )
            raise InputError(f"{name.replace('_', ' ')} must be {bounds}, not {number}")
