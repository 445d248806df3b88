"""Scores as the learner sees them, and alternatives to them from the solver."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from discant.checking.report import check_loaded, require_finished
from discant.clock import Clock, Progress
from discant.errors import InputError, LimitReached
from discant.formats.pieces import all_readable
from discant.music.exercises import without_empty_staves
from discant.music.score import Score
from discant.music.setting import Setting
from discant.parallel import each_of
from discant.prolog.rule_files import RuleSource, load_rules
from discant.prolog.scores import patience_for
from discant.prolog.worker import prolog
from discant.setting.options import Options
from discant.setting.settling import settle
from discant.setting.sources import ScoreSource, expand, name_of
from discant.solving.search import Search
from discant.solving.task import blank_of
from discant.tasks.learn.situations import Observation

MOST_SCORES, MOST_NOTES = 5_000, 300_000
_SECONDS_A_SAMPLE = 60


@dataclass(frozen=True)
class Observed:
    score: Score
    setting: Setting
    observation: Observation
    name: str = ""
    """An alternative has none."""
    is_rejected: bool = False
    """By the rules that are there already."""

    @property
    def blank(self) -> Score:
        """With the pitches of one counterpoint unknown: the first that has the most notes."""
        sizes = [(n != self.setting.cantus_voice, len(v.notes)) for n, v in enumerate(self.score.voices, 1)]
        own = sizes.index(max(sizes)) + 1
        blank = self.score.with_notes(lambda number, n: replace(n, pitch=None) if number == own else n)
        return replace(blank, title="")


def observe(
    sources: Sequence[ScoreSource], options: Options, processes: int, progress: Progress | None
) -> tuple[list[Observed], list[str]]:
    """The scores, and what was wrong with each that could not be read."""
    files = [each for source in sources for each in expand(source)]
    if len(files) > MOST_SCORES:
        raise InputError(f"rules are learned from at most {MOST_SCORES:,} scores of each kind")
    scores, skipped, notes = list[Observed](), list[str](), 0
    for outcomes in each_of(partial(_observe_file, options), files, processes, progress, worth_a_process=60):
        scores += [each for each in outcomes if isinstance(each, Observed)]
        skipped += [each for each in outcomes if isinstance(each, str)]
        notes += sum(
            len(voice.notes) for each in outcomes if isinstance(each, Observed) for voice in each.score.voices
        )
        if notes > MOST_NOTES:
            raise InputError(f"rules are learned from at most {MOST_NOTES:,} notes of each kind")
    return scores, skipped


def _observe_file(options: Options, source: ScoreSource) -> list[Observed | str]:
    outcomes: list[Observed | str] = []
    with prolog() as worker:
        rules = load_rules(worker, options.rules)
        try:
            scores = all_readable(options.read_pieces(source, rules))
        except InputError as error:
            return [str(error)]
        for whole in scores:
            try:
                require_finished(whole)
                setting = settle(worker, score := without_empty_staves(whole), options, rules)
                is_rejected = bool(check_loaded(worker, score, setting, rules).errors)
                outcomes.append(
                    Observed(
                        score,
                        setting,
                        worker.observe(["near", "far"], patience_for(score)),
                        name_of(source),
                        is_rejected,
                    )
                )
            except InputError as error:
                outcomes.append(f"{name_of(source)}: {error}")
    return outcomes


def alternatives(rules: RuleSource, count: int, seed: int, given: tuple[Score, Setting]) -> list[Observed]:
    """Samples for a blank score under some rules; none if the solver cannot write it."""
    blank, setting = given
    options = Options(rules).fixing(setting)
    try:
        clock = Clock(_SECONDS_A_SAMPLE)
        opened = partial(blank_of, blank, options, None, False, clock)
        result = Search(sample=count, seed=seed).run(opened, options, None, clock)
    except (InputError, LimitReached):
        return []
    with prolog() as worker:
        rule_set = load_rules(worker, rules)
        return [
            Observed(
                each.score,
                settle(worker, each.score, options, rule_set),
                worker.observe(["near"], patience_for(blank)),
            )
            for each in result.solutions
        ]
