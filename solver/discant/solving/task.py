"""Setting up what `solve` and `count` work on: the voices to write, and the Problem that they make."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from discant.clock import Clock
from discant.engines.choice import is_solvable
from discant.engines.planning import THOROUGH, supported_values
from discant.engines.problem import Problem
from discant.errors import InputError
from discant.grounding.compiler import Compiler
from discant.grounding.proofs import Grounding
from discant.grounding.rules import to_cost
from discant.grounding.scorers import style_scorers
from discant.grounding.view import OpenVoice, View
from discant.music.choices import positive_number
from discant.music.four_parts import in_four_parts
from discant.music.score import Score
from discant.music.setting import Setting
from discant.music.spelling import EVERY_NAME
from discant.prolog.rule_files import RuleSet
from discant.prolog.worker import Worker, prolog
from discant.setting.options import Options
from discant.setting.settling import settle
from discant.setting.sources import ScoreSource
from discant.setting.stating import with_setting
from discant.solving import spellings
from discant.solving.added_voices import MOST_OPEN_VOICES, with_added_voices
from discant.solving.open_voices import check_solvable, open_voice
from discant.style.model import SHIPPED, StyleModel

if TYPE_CHECKING:
    from discant.harmony.hearing import Hearing
    from discant.solving.chords import Breadth, ChordBits

_NO_CANTUS = (
    "there is no cantus, so the rules about one do not apply; --cantus-voice makes a voice the cantus"
)
_ERROR_PRICE = Fraction(1000)
_ON_OFFER = "choice"
"""The name of the ban that no rule file writes."""
_ONLY_ON_OFFER = "A choice has one of the values that are on offer for the notes."

ModelSource = str | os.PathLike[str] | StyleModel | None
"""`palestrina`, a model or its file, or `none`."""


class Compiled(NamedTuple):
    problem: Problem
    view: View
    """Reads its solutions."""
    has_all_costs: bool
    may_be_undefined: bool = False
    """Some arithmetic had no result for some notes, so solutions must be checked."""


@dataclass(frozen=True)
class Blank:
    """A settled score, and what may be written in it."""

    score: Score
    setting: Setting
    voices: Sequence[OpenVoice]
    rules: RuleSet
    final_bar: int
    chord_bits: "ChordBits | None" = None
    forgiven: frozenset[str] = frozenset()
    """Rules that the given voices may break by themselves."""

    @property
    def is_plain(self) -> bool:
        """Only its notes are to be chosen, and not their spellings, and they depend on no chords."""
        return not (
            self.rules.has_choices
            or self.rules.reads_chords
            or spellings.has_spellings_to_choose(self.setting)
        )


@dataclass(frozen=True)
class Task:
    setting: Setting
    grounding: Grounding
    chord_bits: "ChordBits | None" = None

    @property
    def view(self) -> View:
        return self.grounding.view

    def describe(self, rule: str) -> str:
        with prolog() as worker:
            known = self.grounding.rule_set.load_again(worker).rules
        return known[rule].description if rule in known else _ONLY_ON_OFFER

    def bans(self, clock: Clock, engine: str = "auto") -> Problem:
        """The problem of the hard rules alone."""
        return self._compiled(clock, engine, with_costs=False).problem.without_costs()

    def lenient(self, clock: Clock) -> Compiled:
        """Its best solution has the fewest errors. No other cost counts."""
        compiler = Compiler(self.grounding, clock)
        bans = (rule for rule in self.grounding.rules if rule.can_ban)
        parts = compiler.all_parts(
            rule if rule.name == _ON_OFFER else rule.with_errors_at(_ERROR_PRICE) for rule in bans
        )
        return Compiled(compiler.problem(parts, to_cost(_ERROR_PRICE)), compiler.view, False)

    def _compiled(self, clock: Clock, engine: str, with_costs: bool) -> Compiled:
        unfolds = with_costs and engine in ("auto", "sweep")
        compiler, is_whole = Compiler(self.grounding, clock, engine == "cpsat", unfolds), True
        arriving = (rule for rule in self.grounding.arriving() if rule.can_ban)
        parts = [part for rule in arriving for part in compiler.parts(rule, joint=False)]
        bans = [rule for rule in self.grounding.rules if rule.can_ban]
        if with_costs and (domains := supported_values(compiler.problem(parts), clock)):
            compiler.narrow(domains)
        parts += [part for rule in bans for part in compiler.parts(rule, joint=True)]
        others = (rule for rule in self.grounding.rules if not rule.can_ban)
        for rule in chain(others, self.grounding.arriving(later=True)) if with_costs else ():
            if clock.hurried:
                is_whole = False
                break
            parts += compiler.all_parts([rule])
        return Compiled(
            compiler.problem(parts), compiler.view, is_whole, self.grounding.had_undefined_arithmetic
        )

    def problem(self, clock: Clock, model: StyleModel | None, engine: str = "auto") -> Compiled:
        """The whole problem, less values that no solution has.

        When time is short, some costs are left out.
        """
        compiled = self._compiled(clock, engine, with_costs=True)
        scorers = style_scorers(model, compiled.view, self.setting) if model and self.setting.diatonic else []
        if self.chord_bits and compiled.view.chord_variables:
            from discant.solving.chords import chord_scorer

            scorers.append(chord_scorer(compiled.view, self.chord_bits))
        return compiled._replace(problem=replace(compiled.problem, scorers=scorers))


def prepare(
    source: ScoreSource,
    options: Options,
    voices: int | None,
    below: bool,
    clock: Clock,
    with_costs: bool = True,
) -> Task:
    with prolog() as worker, clock.applied():
        return task_of(worker, blank_of(source, options, voices, below, clock), clock, with_costs)


def blank_of(source: ScoreSource, options: Options, voices: int | None, below: bool, clock: Clock) -> Blank:
    """It leaves the worker holding the score."""
    with prolog() as worker, clock.applied():
        blank = blank_without_chords(source, options, voices, below, clock)
        if not blank.rules.reads_chords:
            return blank
        from discant.harmony.hearing import hear
        from discant.solving.chords import usual_breadth

        hearing = hear(worker, blank.score, blank.setting, key_is_given=blank.setting.is_key_named)
        return with_chords(worker, blank, hearing, usual_breadth(hearing))


def with_chords(worker: Worker, blank: Blank, hearing: "Hearing", breadth: "Breadth") -> Blank:
    from discant.harmony.figured import joined_over_the_bass
    from discant.solving import chords

    offered = joined_over_the_bass(blank.score, chords.offered_chords(hearing, breadth))
    score = chords.with_labelled_chords(blank.score, offered)
    worker.load_score(score, blank.setting)
    voices = [chords.within_chords(worker, score, voice) for voice in blank.voices]
    bits = chords.ChordBits(*hearing.bits(offered)) if any(place.readings[1:] for place in offered) else None
    return replace(blank, score=score, voices=voices, chord_bits=bits)


def blank_without_chords(
    source: ScoreSource, options: Options, voices: int | None, below: bool, clock: Clock
) -> Blank:
    with prolog() as worker, clock.applied():
        score, options, rules = options.read_suited(worker, source)
        check_solvable(score)
        if rules.reads_chords and len(score.voices) == 1 and voices in (None, 4) and not below:
            score = in_four_parts(score)
        score, options = with_added_voices(worker, score, options, voices, below, rules.has_equal_voices)
        score = options.rebarred(score, rules)
        if rules.reads_chords and not (
            rules.is_species or options.species or ("rhythms", 0) in rules.declared
        ):
            from discant.solving.chord_rhythm import with_rhythm

            score = with_rhythm(worker, score)
        setting = settle(worker, score, options, rules)
        is_meant = options.cantus_voice or score.without_cantus or rules.has_equal_voices
        if rules.is_species and score.voices[1:] and not (setting.cantus_voice or is_meant):
            score = score.remarking(_NO_CANTUS)
        numbers = range(1, len(score.voices) + 1)
        unknown = [n for n in numbers if score.voices[n - 1].unknowns]
        chosen = unknown or [n for n in numbers if n != setting.cantus_voice]
        final_bar = score.bars
        if setting.cantus_voice and not (cantus := score.voices[setting.cantus_voice - 1]).free_bars:
            final_bar = score.bar_at(cantus.notes[-1].onset) if cantus.notes else final_bar
        delay = positive_number(setting.choices.get("delay", ""))
        opened = [open_voice(worker, score, number, rules, final_bar, delay=delay) for number in chosen]
        return Blank(with_setting(worker, score, setting, rules), setting, opened, rules, final_bar)


def task_of(worker: Worker, blank: Blank, clock: Clock, with_costs: bool = True) -> Task:
    score, setting, voices, rules = blank.score, blank.setting, blank.voices, blank.rules.load_again(worker)
    if len(voices) > MOST_OPEN_VOICES:
        raise InputError(f"the solver writes at most {MOST_OPEN_VOICES} voices")

    def grounded(voices: Sequence[OpenVoice], with_costs: bool) -> Task:
        grounding = Grounding(
            worker, rules, View(score, voices), setting, clock, with_costs, forgiven=blank.forgiven
        )
        return Task(setting, grounding, blank.chord_bits)

    if score.chords or not spellings.has_spellings_to_choose(setting):
        return grounded(voices, with_costs)
    likely = [v.choosing(spellings.offered(worker, v.candidates, score, setting)) for v in voices]
    if not worker.rules_read("spelling"):
        return grounded(likely, with_costs)
    if setting.scale == "chromatic" and not setting.is_species and worker.rules_read("intervals"):
        remote = grounded(_with_every_name(voices), False)
        if domains := supported_values(remote.bans(clock), clock, THOROUGH):
            likely = [v.choosing(spellings.demanded(v, remote.view.narrowed(domains))) for v in likely]
    return _with_spellings(grounded, likely, setting, clock)


def _with_every_name(voices: Sequence[OpenVoice]) -> list[OpenVoice]:
    return [voice.choosing(spellings.renamed(voice.candidates, EVERY_NAME)) for voice in voices]


def _with_spellings(grounded: Callable[[Sequence[OpenVoice], bool], Task], voices: Sequence[OpenVoice],
                    setting: Setting, clock: Clock) -> Task:  # fmt: skip
    """A chromatic scale offers remote names only if the likely ones leave no solution."""
    task = grounded(voices, True)
    problem, view, *_ = task.problem(clock, None, "backtrack")
    if setting.scale == "chromatic" and not is_solvable(problem.without_costs(), clock):
        remote = grounded(_with_every_name(voices), True)
        compiled = remote.problem(clock, None, "backtrack")
        if not is_solvable(compiled.problem.without_costs(), clock):
            return task
        task, problem, view = remote, compiled.problem, compiled.view
    needless = spellings.needless_spellings(problem, view, setting)
    if not any(pitches for by_onset in needless.values() for pitches in by_onset.values()):
        return task
    return grounded([v.choosing(v.candidates, needless[n]) for n, v in task.view.voices.items()], True)


def load_model(model: ModelSource) -> StyleModel | None:
    if model is None or isinstance(model, StyleModel):
        return model
    if model == "none":
        return None
    return StyleModel.load(SHIPPED if model == "palestrina" else Path(model))
