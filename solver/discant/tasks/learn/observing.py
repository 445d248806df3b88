"""Scores as the learner sees them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from discant.checking.report import check_loaded, require_finished
from discant.clock import Progress
from discant.errors import InputError
from discant.formats.pieces import all_readable
from discant.lazy import cached_property
from discant.music.exercises import without_empty_staves
from discant.music.score import Score
from discant.music.setting import Setting
from discant.parallel import each_of
from discant.prolog.rule_files import load_rules
from discant.prolog.scores import patience_for
from discant.prolog.worker import prolog
from discant.setting.options import Options
from discant.setting.settling import settle
from discant.setting.sources import ScoreSource, expand, name_of
from discant.tasks.learn.licences import Conduct, conduct_of
from discant.tasks.learn.situations import Observation

MOST_SCORES, MOST_NOTES = 5_000, 300_000


@dataclass(frozen=True)
class Observed:
    score: Score
    setting: Setting
    observation: Observation
    name: str = ""
    """An alternative has none."""
    conduct: Conduct = field(default_factory=Conduct)
    """Under the rules that are there already."""

    @property
    def is_rejected(self) -> bool:
        return bool(self.conduct.errors)

    @property
    def label(self) -> str:
        """Short, for a comment or a remark."""
        return self.score.title or "a score" if self.name == "score" else Path(self.name).name

    @cached_property
    def line(self) -> int:
        """The counterpoint that is imitated: the first that has the most notes."""
        sizes = [(n != self.setting.cantus_voice, len(v.notes)) for n, v in enumerate(self.score.voices, 1)]
        return sizes.index(max(sizes)) + 1

    @property
    def species(self) -> int:
        return self.setting.species[self.line - 1]

    @property
    def blank(self) -> Score:
        """With the pitches of its line unknown."""
        blank = self.score.with_notes(lambda number, n: replace(n, pitch=None) if number == self.line else n)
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
                errors = check_loaded(worker, score, setting, rules).errors
                conduct = conduct_of(worker, score, errors) if rules.has_rules else Conduct()
                outcomes.append(
                    Observed(
                        score,
                        setting,
                        worker.observe(["near", "far"], patience_for(score)),
                        name_of(source),
                        conduct,
                    )
                )
            except InputError as error:
                outcomes.append(f"{name_of(source)}: {error}")
    return outcomes
