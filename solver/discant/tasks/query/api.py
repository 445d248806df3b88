"""`query`: asking the knowledge base, a rule set's helpers and scores."""

from functools import partial
from typing import TYPE_CHECKING, Unpack

from discant.checking.report import require_finished, settle_choices, with_heard_chords
from discant.clock import Progress
from discant.errors import InputError, blaming
from discant.music.exercises import without_empty_staves
from discant.music.score import Score
from discant.parallel import each_of
from discant.prolog.requests.scores import Answer
from discant.prolog.rule_files import RuleSet, RuleSource, load_rules
from discant.prolog.rule_warnings import keeping_helpers
from discant.prolog.scores import patience_for
from discant.prolog.worker import Worker, prolog
from discant.setting.options import Options, SettingOptions
from discant.setting.settling import settle, settle_alone
from discant.setting.sources import ScoreSource, expand, name_of, read_score
from discant.tasks.query.answers import Answered as Answered
from discant.tasks.query.answers import Answers, CorpusAnswers

if TYPE_CHECKING:
    from discant.templates.contour.loading import TemplateSource


def query(
    goal: str,
    score: "ScoreSource | None" = None,
    *,
    template: "TemplateSource | None" = None,
    **options: Unpack[SettingOptions],
) -> Answers:
    """Each distinct answer to a Prolog goal, as its variables' values. A true goal with none gives `[{}]`."""
    given = Options(**options)
    with prolog() as worker, keeping_helpers():
        if template is not None:
            return Answers(_on_template(worker, goal, template, score, options.get("rules")))
        rules = load_rules(worker, given.rules)
        if score is None:
            settle_alone(worker, given)
            return Answers(worker.query(goal))
        return Answers(_on_score(worker, goal, given.read(score, rules), name_of(score), given, rules))


def _on_template(
    worker: Worker, goal: str, source: "TemplateSource", score: "ScoreSource | None", under: RuleSource | None
) -> list[Answer]:
    from discant.templates.contour.fitting import settled_chant
    from discant.templates.contour.loading import load_template, tell_template

    template, _ = load_template(worker, source, under)
    tell_template(worker, template)
    if score is None:
        settle_alone(worker, Options())
        return worker.query(goal)
    chant, _ = settled_chant(worker, read_score(score), template)
    return worker.query(goal, chant.placed_notes(), patience_for(chant))


def query_all(
    goal: str,
    *scores: ScoreSource,
    processes: int = 1,
    progress: Progress | None = None,
    **options: Unpack[SettingOptions],
) -> CorpusAnswers:
    """Ask about each score of some files, folders or `music21:` composers.

    Of several, parsed ones are cached.
    """
    sources = [source for score in scores for source in expand(score)]
    given = Options(**options)
    if processes > 1 and "rules" in options:
        with prolog() as worker, keeping_helpers():
            load_rules(worker, given.rules)  # other processes give no warnings
    outcomes = each_of(partial(_on_file, goal, given, len(sources) > 1), sources, processes, progress)
    return CorpusAnswers(each for of_file in outcomes for each in of_file)


def _on_file(goal: str, options: Options, cached: bool, source: ScoreSource) -> list[Answered]:
    name = name_of(source)
    with prolog() as worker, keeping_helpers():
        rules = load_rules(worker, options.rules)
        try:
            pieces = options.read_pieces(source, rules, cached)
            numbers = range(1, len(pieces) + 1) if pieces[1:] else [None]
            return [
                Answered(name, Answers(), number, piece)
                if isinstance(piece, str)
                else Answered(name, Answers(_on_score(worker, goal, piece, name, options, rules)), number)
                for number, piece in zip(numbers, pieces, strict=True)
            ]
        except InputError as error:
            return [Answered(name, Answers(), error=str(error))]


def _on_score(
    worker: Worker, goal: str, score: Score, name: str, options: Options, rules: RuleSet
) -> list[Answer]:
    needs_chords = worker.needs_chords(goal)
    with blaming(name):
        require_finished(score)
        score = without_empty_staves(score)
        setting = settle(worker, score, options, rules)
        if needs_chords:
            score = with_heard_chords(worker, score, setting)
        settle_choices(worker, score, setting, rules)
    return worker.query(goal, score.placed_notes(), patience_for(score))
