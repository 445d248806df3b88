"""The one way from a prepared task to its ranked solutions."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from discant.checking.gaps import open_bars
from discant.clock import Clock
from discant.engines.base import Engine, Found
from discant.engines.choice import check_engine_name, engine_for
from discant.engines.planning import Planner
from discant.engines.problem import PER_BIT, Automaton, Problem
from discant.engines.sweep import total_costs
from discant.errors import InputError
from discant.limits import check_numbers
from discant.music.rule import Conflict
from discant.prolog.worker import prolog
from discant.setting.options import Options
from discant.solving import reuse
from discant.solving.conflicts import explain
from discant.solving.results import Explanation, Result, Solution, solution_maker, solutions_of
from discant.solving.task import Blank, Compiled, Task, task_of
from discant.style.model import StyleModel


@dataclass(frozen=True)
class Search:
    """Which solutions are wanted, as `solve` describes it."""

    top: int = 5
    min_distance: int | None = None
    sample: int | None = None
    uniform: bool = False
    all: bool = False
    seed: int = 0
    prove: bool = False
    engine: str = "auto"
    on_answer: Callable[[Solution], None] | None = None

    def __post_init__(self) -> None:
        check_numbers(top=self.top, sample=self.sample, min_distance=self.min_distance, seed=self.seed)
        check_engine_name(self.engine)
        if self.all and self.sample is not None:
            raise InputError("ask for a sample or for all solutions, not both")
        if self.uniform and self.sample is None:
            raise InputError("uniform only applies to a sample; say how many to draw")

    def run(
        self, blank: Callable[[], Blank], options: Options, model: StyleModel | None, clock: Clock
    ) -> Result:
        with prolog() as worker, clock.applied():
            opened = blank() if model else replace(blank(), chord_bits=None)
            options = replace(options, rules=opened.rules.source)
            is_swept = self.engine in ("auto", "sweep") and not self.uniform
            source = (is_swept and reuse.narrowed(opened, clock, True, model)) or task_of(
                worker, opened, clock
            )

        def conflict() -> tuple[Conflict, ...]:
            with prolog() as worker:
                task = (
                    source if isinstance(source, Task) else task_of(worker, opened, clock, with_costs=False)
                )
            return explain(task, clock)

        if isinstance(source, Task):
            compiled, planner = source.problem(clock, model, self.engine), None
        else:
            compiled, planner = source.compiled, source.plan
        result = Result(
            opened.setting, compiled.view.ranges, options, opened.score.remarks, bool(self.sample)
        )
        self.fill(result, compiled, conflict, clock, planner=planner)
        return result

    def fill(self, result: Result, compiled: Compiled, conflict: Explanation, clock: Clock,
             priorities: Sequence[Automaton] = (), planner: Planner | None = None) -> None:  # fmt: skip
        """What the `priorities` charge decides the order too, but is no part of a solution's cost."""
        problem = compiled.problem
        searched = problem.without_costs() if self.uniform else problem
        if priorities:
            searched = replace(searched, scorers=[*searched.scorers, *priorities])
        engine = engine_for(self.engine, searched, clock, self.prove or self.all, planner)
        if (tell := self.on_answer) and compiled.has_all_costs and len(problem.tracks) > 1:
            made = solution_maker(result, compiled)
            engine.found = lambda found: tell(made(found))
        if self.sample:
            found = _drawn(problem, engine, self.sample, self.seed)
        elif self.all:
            found = engine.ranked()
        else:
            score = compiled.view.score
            free_bars = len({bar for voice in score.voices for bar in open_bars(score, voice)})
            usual = {math.ceil(free_bars / 2), math.ceil(free_bars / 3)}
            distances = sorted(usual, reverse=True) if self.min_distance is None else [self.min_distance]
            result.min_distance, found = distances[-1], engine.best(self.top, distances)
        if priorities:
            found = (each._replace(cost=sum(problem.costs(each.values).values())) for each in found)
        result.start(solutions_of(found, result, compiled, conflict, clock), streaming=self.all)
        result.approximate = not (engine.samples_exactly and compiled.has_all_costs) and result.sampled
        bounds_the_cost = compiled.has_all_costs and not priorities and math.isfinite(engine.bound)
        if result.status == "feasible" and bounds_the_cost:
            result.bound = engine.bound / PER_BIT


def _drawn(problem: Problem, engine: Engine, count: int, seed: int) -> Iterator[Found]:
    draws = engine.sample(count, np.random.default_rng(seed))
    for cost, values in zip(total_costs(problem, draws), draws, strict=True):
        yield Found(cost, values, proved=False)
