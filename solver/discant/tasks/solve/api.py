"""`solve` and `count`."""

from collections.abc import Callable
from functools import partial
from typing import Unpack

from discant.clock import Clock, Progress
from discant.engines.choice import check_engine_name, engine_for
from discant.limits import TIME_LIMIT, check_numbers
from discant.prolog.worker import prolog
from discant.setting.options import Options, SettingOptions
from discant.setting.sources import ScoreSource
from discant.solving import reuse
from discant.solving.results import Result, Solution
from discant.solving.search import Search
from discant.solving.task import ModelSource, blank_of, load_model, task_of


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
    on_answer: Callable[[Solution], None] | None = None,
    **options: Unpack[SettingOptions],
) -> Result:
    """Write counterpoint to a cantus, or fill the `?` of a score.

    Gives the `top` best that differ in `min_distance` bars (by default half of the free ones, or
    failing that a third), or `sample` random ones, or `all`. With several voices to write, a long
    proof that the first is best is only attempted with `prove`, and `on_answer` is given each better
    solution as it is found.
    """
    check_numbers(time_limit=time_limit)
    search = Search(top, min_distance, sample, uniform, all, seed, prove, engine, on_answer)
    clock = Clock(time_limit or (None if all else TIME_LIMIT), progress)
    given, style = Options(**options), load_model(model)
    return search.run(partial(blank_of, score, given, voices, below, clock), given, style, clock)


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
    with prolog() as worker, clock.applied():
        blank = blank_of(score, Options(**options), voices, below, clock)
        if engine in ("auto", "sweep") and (kept := reuse.narrowed(blank, clock, with_costs=False)):
            return engine_for(engine, kept.compiled.problem, clock, planner=kept.plan).count()
        task = task_of(worker, blank, clock, with_costs=False)
    return engine_for(engine, task.bans(clock, engine), clock).count()
