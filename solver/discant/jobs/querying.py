"""`query`: asking the knowledge base, a rule set's helpers and scores."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack

from discant.clock import Progress
from discant.errors import InputError
from discant.jobs.batches import each_of
from discant.jobs.checking import require_finished
from discant.jobs.settings import Options, SettingOptions, settle, settle_alone
from discant.jobs.sources import ScoreSource, expand, name_of, read_score
from discant.music.exercises import without_empty_staves
from discant.music.score import PlacedNote, Score
from discant.prolog.rule_files import RuleSet, RuleSource, load_rules
from discant.prolog.scores import patience_for
from discant.prolog.worker import PATIENCE, Worker, prolog

if TYPE_CHECKING:
    from discant.plainsong.loading import TemplateSource

Value: TypeAlias = "str | int | float | Fraction | PlacedNote | list[Value]"
Answer = dict[str, Value]


@dataclass(frozen=True)
class Answered:
    """The answers for one score of many, or why it could not be read."""

    file: str
    answers: list[Answer]
    exercise: int | None = None
    """Its number, when the file holds several."""
    error: str = ""


def query(
    goal: str,
    score: "ScoreSource | None" = None,
    *,
    template: "TemplateSource | None" = None,
    **options: Unpack[SettingOptions],
) -> list[Answer]:
    """Each distinct answer to a Prolog goal, as its variables' values. A true goal with none gives `[{}]`."""
    given = Options(**options)
    with prolog() as worker:
        if template is not None:
            return _on_template(worker, goal, template, score, options.get("rules"))
        rules = load_rules(worker, given.rules)
        if score is None:
            settle_alone(worker, given)
            return _answers(worker, goal, [], PATIENCE)
        return _on_score(worker, goal, given.read(score, rules), name_of(score), given, rules)


def _on_template(
    worker: Worker, goal: str, source: "TemplateSource", score: "ScoreSource | None", under: RuleSource | None
) -> list[Answer]:
    from discant.jobs.fitting import settled_chant
    from discant.plainsong.loading import load_template, tell_template

    template, _ = load_template(worker, source, under)
    tell_template(worker, template)
    if score is None:
        settle_alone(worker, Options())
        return _answers(worker, goal, [], PATIENCE)
    chant, _ = settled_chant(worker, read_score(score), template)
    return _answers(worker, goal, chant.placed_notes(), patience_for(chant))


def query_all(
    goal: str,
    *scores: ScoreSource,
    processes: int = 1,
    progress: Progress | None = None,
    **options: Unpack[SettingOptions],
) -> Iterator[Answered]:
    """Ask about each score of some files, folders or `music21:` composers.

    Of several, parsed ones are cached.
    """
    sources = [source for score in scores for source in expand(score)]
    job = partial(_on_file, goal, Options(**options), len(sources) > 1)
    return (each for outcomes in each_of(job, sources, processes, progress) for each in outcomes)


def _on_file(goal: str, options: Options, cached: bool, source: ScoreSource) -> list[Answered]:
    name = name_of(source)
    with prolog() as worker:
        rules = load_rules(worker, options.rules)
        try:
            pieces = options.read_pieces(source, rules, cached)
            numbers = range(1, len(pieces) + 1) if pieces[1:] else [None]
            return [
                Answered(name, [], number, piece)
                if isinstance(piece, str)
                else Answered(name, _on_score(worker, goal, piece, name, options, rules), number)
                for number, piece in zip(numbers, pieces, strict=True)
            ]
        except InputError as error:
            return [Answered(name, [], error=str(error))]


def _on_score(
    worker: Worker, goal: str, score: Score, name: str, options: Options, rules: RuleSet
) -> list[Answer]:
    try:
        require_finished(score)
        score = without_empty_staves(score)
        settle(worker, score, options, rules)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return _answers(worker, goal, score.placed_notes(), patience_for(score))


def _answers(worker: Worker, goal: str, notes: list[PlacedNote], patience: float) -> list[Answer]:
    rows = worker.ask("query", patience=patience, goal=goal)
    return [{name: _value(shown, notes) for name, shown in row} for row in rows]


def _value(shown: list[Any], notes: list[PlacedNote]) -> Value:
    kind, content = shown
    if kind == "note":
        return notes[int(content)]
    if kind == "list":
        return [_value(item, notes) for item in content]
    plain: Value = Fraction(content) if kind == "number" and isinstance(content, str) else content
    return plain
