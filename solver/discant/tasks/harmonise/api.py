"""`harmonise`: four parts from a tune, a bass, a progression or a partly written score."""

from dataclasses import replace

from discant.clock import Clock, Progress
from discant.errors import InputError, blaming
from discant.harmony.model import ModelSource
from discant.limits import TIME_LIMIT, check_numbers
from discant.music.four_parts import Given, in_four_parts
from discant.music.score import Metre, Score
from discant.music.short_score import on_staves
from discant.prolog.rule_files import RuleSource, load_rules
from discant.prolog.worker import prolog
from discant.setting.options import Options, UsualRules
from discant.setting.sources import ScoreSource, name_of
from discant.solving.results import Result
from discant.solving.search import Search
from discant.solving.task import blank_without_chords
from discant.tasks.harmonise.progressions import progression_score
from discant.tasks.harmonise.voicing import Harmoniser

_HARMONY = UsualRules("harmony")


def harmonise(
    score: "ScoreSource | None" = None,
    *,
    chords: str | None = None,
    given: Given | None = None,
    rules: RuleSource = _HARMONY,
    key: str | None = None,
    meter: str | None = None,
    top: int = 3,
    min_distance: int | None = None,
    sample: int | None = None,
    seed: int = 0,
    staves: int = 4,
    model: ModelSource = None,
    time_limit: float | None = None,
    progress: Progress | None = None,
) -> Result:
    """Write four parts for a score, or for `chords` such as `C: I vi ii6 V7 I`.

    A lone voice is the soprano, or the bass if it has figures. With `given`, only that outer voice of the
    score is kept. Gives the `top` best that differ in `min_distance` bars, or `sample` random ones. They are
    engraved on 4 `staves` or on 2. `model` is a model of harmony in place of the shipped one.
    """
    check_numbers(time_limit=time_limit)
    search, clock = Search(top, min_distance, sample, seed=seed), Clock(time_limit or TIME_LIMIT, progress)
    if (score is None) == (chords is None):
        raise InputError('give a score to harmonise, or --chords such as "C: I IV V7 I", but not both')
    settings = Options(rules, cantus_voice="none", key=key, meter=meter)
    with prolog() as worker, clock.applied():
        rule_set = load_rules(worker, settings.rules)
        if score is None:
            frame = progression_score(chords or "", Metre.parse(meter) if meter else None, key)
        else:
            frame = _frame(settings.read(score, rule_set), name_of(score), given)
        settings = settings.suited_to(frame)
        blank = blank_without_chords(
            on_staves(frame, staves), replace(settings, meter=None), None, False, clock
        )
        return Harmoniser(worker, blank, settings, model, search, clock).result()


def _frame(score: Score, name: str, given: Given | None) -> Score:
    with blaming(name):
        parts = in_four_parts(score, given)
        if not any(voice.unknowns for voice in parts.voices):
            raise InputError("all four voices are written; --given soprano or --given bass keeps one of them")
        return parts
