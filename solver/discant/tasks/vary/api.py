"""`vary`: develop a melody, by a listener's ratings or toward a goal."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any, TypedDict, Unpack

from discant.clock import Clock, Progress
from discant.errors import InputError
from discant.formats.engraving.appearance import fitting_clef
from discant.formats.files import exists
from discant.formats.wording import plural
from discant.limits import TIME_LIMIT, check_numbers
from discant.music.score import Score
from discant.prolog.rule_sources import (
    OneSource,
    RuleSource,
    each_source,
    is_shipped_name,
    is_text,
    kept_source,
    name_of_rules,
)
from discant.setting.options import Options
from discant.setting.sources import ScoreSource, file_of, name_of
from discant.tasks.vary.approach import POPULATION, Approach, Step, thinned
from discant.tasks.vary.history import History
from discant.tasks.vary.journal import SUFFIX, Journal, headers_beside, is_session, numbered
from discant.tasks.vary.judging import judge_of
from discant.tasks.vary.population import Settings
from discant.tasks.vary.reading import pitches_of, read_tune
from discant.tasks.vary.records import (
    header_entry,
    reading,
    same_melody,
    same_settings,
    settings_from,
    tune_from,
)
from discant.tasks.vary.results import Variation, Variations
from discant.tasks.vary.scales import with_names
from discant.tasks.vary.session import Session
from discant.tasks.vary.similarity import Weights
from discant.tasks.vary.tune import Tune, ticks_for

GENERATIONS = 10
_NEAREST = 5
_OF_THE_MELODY = ("voice", "bars", "key", "mode", "scale", "meter")

Rater = Callable[[Score], int | None]
"""Gives a candidate from 1 to 5, or None to leave it unrated."""
SessionFile = str | os.PathLike[str] | bool | None
"""A file to save in or to resume; True for one that is named after the score, as the command has it."""


class VaryOptions(TypedDict, total=False):
    """Named as on the command line. What is None has its default, or what a resumed session had."""

    voice: int | None
    bars: int | None
    key: str | None
    mode: str | None
    scale: str | None
    meter: str | None
    rules: RuleSource | None
    seed: int | None
    population: int | None
    clusters: int | None
    mutation: float | None
    weights: str | Sequence[float] | None


def vary(
    score: ScoreSource,
    *,
    toward: "ScoreSource | None" = None,
    rater: Rater | None = None,
    generations: int | None = None,
    session: SessionFile = None,
    time_limit: float | None = None,
    progress: Progress | None = None,
    **options: Unpack[VaryOptions],
) -> Variations:
    """Evolve a melody into a goal, or have `rater` hear so many generations (10 by default).

    With neither, the solutions are the representatives of the first generation.
    """
    check_numbers(generations=generations, time_limit=time_limit)
    if toward is not None:
        if rater or session:
            raise InputError("a search toward a goal has no listener, and so no ratings to save")
        return _toward(score, toward, generations, Clock(time_limit or TIME_LIMIT, progress), options)
    with vary_stepwise(score, session=session, **options) as own:
        for left in reversed(range(generations or GENERATIONS)) if rater else ():
            for number, candidate in enumerate(own.candidates, 1):
                if rater and candidate.rating is None and (rating := rater(candidate.score)) is not None:
                    own.rate(number, rating)
            if left:
                own.advance()
        return own.result()


def vary_stepwise(
    score: ScoreSource, *, session: SessionFile = None, **options: Unpack[VaryOptions]
) -> Session:
    """A session at its first generation, or where it was left. `score` may be the file of one."""
    if (path := file_of(score)) and is_session(path):
        if session not in (None, True):
            raise InputError(f"{path} is a session, and its ratings are saved in it; leave out --session")
        if given := [name for name in _OF_THE_MELODY if options.get(name) is not None]:
            raise InputError(f"{path}: a session keeps its melody, so --{given[0]} cannot change")
        return _resumed(path, None, options)
    if not isinstance(session, bool | None) and exists(os.fspath(session)):
        return _resumed(Path(session), score, options)

    settings = _settings(Settings(), options)
    tune = _tune(score, settings, options)
    if len(tune.melody.steps) < 2:
        raise InputError(f"{name_of(score)}: one note is too little to vary; give at least two")
    journal, remarks = None, list(tune.score.remarks)
    if session is True:
        usual = Path(f"{path.stem[:100] if path else 'melody'}{SUFFIX}")
        header = header_entry(tune, settings)
        saved = {file: own for file, own in headers_beside(usual).items() if same_melody(own, header)}
        if same := [file for file, own in saved.items() if same_settings(own, header)]:
            return _continued(same[0], options)
        journal = Journal(
            next(p for p in numbered(usual, SUFFIX) if not os.path.lexists(p)), or_numbered=True
        )
        remarks += [
            f"{file} holds ratings of this melody under other options; give it as the score to resume it"
            for file in list(saved)[:1]
        ]
    elif session:
        journal = Journal(Path(session))
    return Session(History(tune, settings), settings, judge_of(settings.rules, tune), journal, remarks)


def _continued(path: Path, options: VaryOptions) -> Session:
    """The session that the same command saved before."""
    anew = "to start anew, name another file with --session"
    try:
        session = _resumed(path, None, options)
    except InputError as error:
        raise InputError(f"{error}; {anew}") from None
    session.remarks.append(f"resumed {path}, with {plural(len(session.result().rated), 'rating')}; {anew}")
    return session


def _resumed(path: Path, score: "ScoreSource | None", options: VaryOptions) -> Session:
    journal = Journal(path)
    try:
        (number, header), *entries = journal.read()
        with reading(f"{path}:{number}"):
            history = History(tune_from(header), settings_from(header))
        for number, entry in entries:
            with reading(f"{path}:{number}"):
                history.apply(entry)
        settings = _settings(history.settings, options)
        given = header if score is None else header_entry(_tune(score, settings, options), settings)
        if not same_melody(header, given):
            raise InputError(
                f"{path} holds ratings of another melody, key or metre; name a new file, "
                "or give this one as the score to resume it"
            )
        for rules in each_source(settings.rules):
            if not (is_shipped_name(rules) or is_text(rules) or exists(os.fspath(rules))):
                raise InputError(f"{path}: the rule file {rules} is not there; name one with --rules")
        return Session(history, settings, judge_of(settings.rules, history.tune), journal, journal.remarks)
    except BaseException:
        journal.close()
        raise


def _settings(defaults: Settings, options: VaryOptions) -> Settings:
    if unknown := options.keys() - VaryOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    given: dict[str, Any] = {n: v for n, v in options.items() if v is not None and n not in _OF_THE_MELODY}
    if "weights" in given:
        given["weights"] = Weights.parse(given["weights"])
    if "rules" in given:
        given["rules"] = kept_source(list(map(_found_from_anywhere, each_source(given["rules"]))))
    if "population" in given:
        given.setdefault("clusters", min(defaults.clusters, given["population"]))
    return replace(defaults, **given)


def _found_from_anywhere(rules: OneSource) -> str:
    name = os.fspath(rules)
    return name if is_shipped_name(rules) or not exists(name) else str(Path(name).absolute())


def _tune(score: ScoreSource, settings: Settings, options: VaryOptions) -> Tune:
    key, mode, scale = options.get("key"), options.get("mode"), options.get("scale")
    given = Options(settings.rules, key=key, mode=mode, scale=scale, meter=options.get("meter"))
    return read_tune(score, given, options.get("voice"), options.get("bars"))


def _toward(
    score: ScoreSource, toward: ScoreSource, generations: int | None, clock: Clock, options: VaryOptions
) -> Variations:
    settings = _settings(Settings(population=POPULATION, mutation=1), options)
    start = _tune(score, settings, options)
    try:
        aim = _tune(toward, settings, options)
    except InputError as error:
        raise InputError(f"the goal: {str(error).removeprefix('score: ')}") from None
    scale = aim.scales[0]
    if aim.strict:
        scale = with_names(scale, [*scale.names, *pitches_of(start.score), *pitches_of(aim.score)])
    clef = start.score.voices[0].clef or fitting_clef([*start.score.voices, *aim.score.voices])
    start = replace(start, score=_in_clef(start.score, clef))
    goal = Tune(_in_clef(aim.score, clef), (scale,), ticks_for(start.score, aim.score))
    judge = judge_of(settings.rules, goal)
    with clock.applied():
        search = Approach(goal.melody_of(start.score.voices[0].notes), goal, judge, settings.mutation)
        search.run(settings.population, generations, clock, Random(settings.seed))

    def variation(step: Step) -> Variation:
        shown = start.score if step is search.path[0] else goal.score_of(step.melody)
        return Variation(
            shown, step.distance, step.generation + (step is not search.path[0]), broken=step.broken
        )

    path = tuple(map(variation, thinned(search.path)))
    outcome = "reached the goal" if search.arrived else f"came within {path[-1].cost:.3f} of the goal"
    remarks = [r for r in start.score.remarks if "--key" not in r]
    remarks += [f"the goal: {r}" for r in aim.score.remarks if "--key" not in r]
    return Variations(
        "optimal" if search.arrived else "feasible",
        path[::-1][:_NEAREST],
        start.score,
        f"{outcome} in {plural(len(path) - 1, 'step')} and {plural(path[-1].generation, 'generation')}; "
        f"rules: {name_of_rules(settings.rules, with_folders=False)}",
        (*remarks, *[search.stopped] * bool(search.stopped)),
        path,
    )


def _in_clef(line: Score, clef: str) -> Score:
    return replace(line, voices=(replace(line.voices[0], clef=clef),))
