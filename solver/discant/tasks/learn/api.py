"""`learn`: rules from examples."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias, Unpack

from discant.clock import Clock, Progress
from discant.errors import InputError
from discant.formats.files import plan_to_write, write_whole
from discant.formats.inputs import one_job
from discant.limits import check_numbers
from discant.setting.options import Options, SettingOptions
from discant.setting.sources import ScoreSource
from discant.tasks.learn.from_relations import induce
from discant.tasks.learn.learned import Learned

TIME_LIMIT = 900
Scores: TypeAlias = "ScoreSource | list[ScoreSource] | tuple[ScoreSource, ...]"


def learn(
    folder: str | os.PathLike[str] | None = None,
    *,
    good: Scores = (),
    bad: Scores = (),
    output: str | os.PathLike[str] | None = None,
    seed: int = 0,
    time_limit: float | None = None,
    processes: int = 1,
    progress: Progress | None = None,
    **options: Unpack[SettingOptions],
) -> Learned:
    """A program from the task in a folder, or a rule file from good scores and perhaps bad ones.

    Rules from scores add to `rules`, by default none. If anything is learned, it is saved as `output`.
    """
    check_numbers(seed=seed, time_limit=time_limit)
    accepted, rejected = (list(each) if isinstance(each, list | tuple) else [each] for each in (good, bad))
    clock, path = Clock(time_limit or TIME_LIMIT, progress), None if output is None else Path(output)
    if path and path.suffix.lower() != ".pl":
        raise InputError(f"cannot write {path}: what is learned goes into a .pl file")
    if (folder is None) == (not accepted) or (rejected and not accepted):
        raise InputError(
            "give either a folder with bk.pl, exs.pl and bias.pl, or --good scores with or without --bad ones"
        )
    if folder is not None and options:
        raise InputError(f"{' and '.join(options)}: a folder's task has its own background and bias")
    with one_job(), clock.applied():
        if path:
            plan_to_write(path)
        if folder is not None:
            learned = induce(Path(folder), seed, clock)
        else:
            from discant.tasks.learn.from_scores import learn_from_scores
            from discant.tasks.learn.learner import Learner

            setting = replace(Options(**options), rules=options.get("rules", "none"))
            learner = Learner(setting, path, seed, processes, clock, progress)
            learned = learn_from_scores(learner, accepted, rejected)
        if path and learned.text:
            write_whole(path, learned.text.encode())
    return learned
