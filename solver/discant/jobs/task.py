"""Setting up what `solve` and `count` work on: the voices to write, and the Problem that they make."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

from discant.clock import Clock
from discant.engines.planning import supported_values
from discant.errors import InputError
from discant.grounding.compiler import Compiler
from discant.grounding.proofs import Grounding
from discant.grounding.rhythm_graph import Rhythm, rhythm_graph
from discant.grounding.scorers import style_scorers
from discant.grounding.view import OpenVoice, View
from discant.jobs.settings import Options, settle
from discant.jobs.sources import ScoreSource
from discant.music.exercises import with_blanks_open, with_voices, without_empty_staves
from discant.music.pitch import Pitch
from discant.music.score import FreeBar, Note, Score, Voice
from discant.music.setting import Setting
from discant.problem import Problem
from discant.prolog.rule_files import RuleSet, RuleSource, load_rules, parse_rhythm
from discant.prolog.worker import Worker, prolog
from discant.style.model import SHIPPED, StyleModel

MOST_BARS = 1000
MOST_OPEN_VOICES = 8
MOST_PITCHES = 64

ModelSource = str | os.PathLike[str] | StyleModel | None
"""`palestrina`, a model or its file, or `none`."""


class Compiled(NamedTuple):
    problem: Problem
    view: View
    """Reads its solutions."""
    has_all_costs: bool


@dataclass(frozen=True)
class Task:
    view: View
    setting: Setting
    grounding: Grounding
    rules: RuleSource | RuleSet
    """A set that is loaded must still be the worker's."""

    def describe(self, rule: str) -> str:
        if isinstance(self.rules, RuleSet):
            return self.rules.rules[rule].description
        with prolog() as worker:
            return load_rules(worker, self.rules).rules[rule].description

    @property
    def ranges(self) -> dict[int, tuple[Pitch, Pitch]]:
        return {number: (voice.pitches[0], voice.pitches[-1]) for number, voice in self.view.voices.items()}

    def bans(self, clock: Clock) -> Problem:
        """The problem of the hard rules alone."""
        return self._compiled(clock, with_costs=False).problem.without_costs()

    def _compiled(self, clock: Clock, with_costs: bool) -> Compiled:
        compiler, is_whole = Compiler(self.grounding, clock), True
        early = [rule for rule in self.grounding.rules if rule.can_ban or with_costs]
        patterns = [
            pattern for rule in early if rule.can_ban for pattern in compiler.patterns(rule, joint=False)
        ]
        if with_costs and (domains := supported_values(compiler.problem(patterns), clock)):
            compiler.narrow(domains)
        with compiler.joint_patterns_meanwhile(early) as joint_patterns:
            patterns += [
                p for rule in early if not rule.can_ban for p in compiler.patterns(rule, joint=False)
            ]
            for joint, rule in product((False, True), self.grounding.later_rules if with_costs else ()):
                if not (is_whole := not clock.hurried):
                    break
                patterns += compiler.patterns(rule, joint)
            patterns += joint_patterns()
        return Compiled(compiler.problem(patterns), compiler.view, is_whole and not compiler.hurried)

    def problem(self, clock: Clock, model: StyleModel | None) -> Compiled:
        """The whole problem, less values that no solution has.

        When time is short, some costs are left out.
        """
        problem, view, is_whole = self._compiled(clock, with_costs=True)
        if model and self.setting.diatonic:
            problem = replace(problem, scorers=style_scorers(model, view, self.setting))
        return Compiled(problem, view, is_whole)

    @property
    def free_bars(self) -> int:
        """How many bars have anything to choose."""
        score = self.view.score
        notes = (note.onset for voice in score.voices for note in voice.notes if not note.pitch)
        return len({*map(score.bar_at, (*notes, *(bar.onset for v in score.voices for bar in v.free_bars)))})


def prepare(
    source: ScoreSource,
    options: Options,
    voices: int | None,
    below: bool,
    clock: Clock,
    with_costs: bool = True,
) -> Task:
    with prolog() as worker:
        rules = load_rules(worker, options.rules)
        score = options.read(source, rules)
        check_solvable(score)
        score, options = _with_added_voices(score, options, voices, below)
        setting = settle(worker, score, options, rules)
        numbers = range(1, len(score.voices) + 1)
        unknown = [n for n in numbers if score.voices[n - 1].unknowns]
        chosen = unknown or [n for n in numbers if n != setting.cantus_voice]
        final_bar = score.bars
        if setting.cantus_voice and not (cantus := score.voices[setting.cantus_voice - 1]).free_bars:
            final_bar = score.bar_at(cantus.notes[-1].onset) if cantus.notes else final_bar
        opened = [open_voice(worker, score, number, rules, final_bar) for number in chosen]
        return task_of(worker, score, setting, opened, options, clock, with_costs)


def check_solvable(score: Score) -> None:
    if score.bars > MOST_BARS:
        raise InputError(f"{score.bars:,} bars is more than the {MOST_BARS:,} that can be solved at once")
    if score.metre_changes:
        raise InputError("the solver needs one metre throughout")


def task_of(worker: Worker, score: Score, setting: Setting, voices: Sequence[OpenVoice], options: Options,
            clock: Clock, with_costs: bool = True) -> Task:  # fmt: skip
    if len(voices) > MOST_OPEN_VOICES:
        raise InputError(f"the solver writes at most {MOST_OPEN_VOICES} voices")
    view = View(_labelled(score, setting), voices)
    return Task(view, setting, Grounding(worker, view, setting, clock, with_costs), options.rules)


def _with_added_voices(
    score: Score, options: Options, voices: int | None, below: bool
) -> tuple[Score, Options]:
    """A lone finished voice is a cantus, and gets free voices around it."""
    if below and options.cantus_voice not in (None, 1):
        raise InputError(f"below puts the cantus in voice 1, but the cantus voice is {options.cantus_voice}")
    options = replace(options, cantus_voice=1) if below else options
    written = [number for number, voice in enumerate(score.voices, 1) if not voice.is_empty]
    if len(written) == 1 and (
        options.cantus_voice not in (None, *written) or voices not in (None, len(score.voices))
    ):
        score = replace(without_empty_staves(score), remarks=score.remarks)
    score = _with_held_final(with_blanks_open(score))
    if score.bar_starts and any(voice.free_bars for voice in score.voices):
        raise InputError("empty bars can only be filled in a score without an upbeat or irregular bars")
    cantus = score.voices[0]
    if len(score.voices) > 1 or (cantus.unknowns and not voices and not below):
        if voices not in (None, len(score.voices)):
            raise InputError(
                f"the score has {len(score.voices)} voices, not {voices}; give a cantus alone to add some"
            )
        return score, options
    listed = len(re.findall(r"\d+", str(options.species)))
    total = max(2, listed + 1) if voices is None else voices
    if not 1 <= total <= MOST_OPEN_VOICES + 1:
        raise InputError(f"the number of voices must be from 1 to {MOST_OPEN_VOICES + 1}")
    if total == 1:
        return score, options
    place = options.cantus_voice if options.cantus_voice is not None else total
    if not 1 <= place <= total:
        raise InputError(
            f"there is no voice {place} to be the cantus; voices count from 1 at the top to {total}"
        )
    kinds = (options.species_list(total - 1) or []) + [1] * total
    added = [_free_voice(score, species) for species in kinds[: total - 1]]
    return with_voices(score, (*added[: place - 1], cantus, *added[place - 1 :])), replace(
        options, cantus_voice=place
    )


def _with_held_final(score: Score) -> Score:
    """Free bars against a last note that is longer or shorter than a bar become one note as long."""
    finals = [voice.notes[-1] for voice in score.voices if voice.notes and not voice.unknowns]
    final = min(finals, key=lambda note: note.onset, default=None)
    if (
        not final
        or final.end != score.length
        or final.duration == score.metre.length
        or score.offset(final.onset)
    ):
        return score
    voices = []
    for voice in score.voices:
        earlier = tuple(bar for bar in voice.free_bars if bar.onset < final.onset)
        if (
            voice.free_bars
            and all(note.end <= final.onset for note in voice.notes)
            and earlier != voice.free_bars
        ):
            voice = replace(voice, notes=(*voice.notes, replace(final, pitch=None)), free_bars=earlier)
        voices.append(voice)
    return replace(score, voices=tuple(voices))


def _free_voice(score: Score, species: int) -> Voice:
    notes, length = score.voices[0].notes, score.metre.length
    odd = [n for n in notes if n.onset % length or (n.duration != length and n is not notes[-1])]
    if odd and species > 1:
        raise InputError(
            f"bar {score.bar_at(odd[0].onset)}: species {species} needs a cantus "
            f"with one note to each bar of {score.metre}"
        )
    copied = notes if odd else [note for note in notes[-1:] if note.duration != length]
    spans = dict.fromkeys((note.onset, note.duration) for note in copied)
    free = [
        FreeBar(line) for line in score.barlines[:-1] if not copied or (not odd and line < copied[0].onset)
    ]
    return Voice(tuple(Note(None, *span) for span in spans), tuple(free), species=species)


def _labelled(score: Score, setting: Setting) -> Score:
    """The score with its setting written in, so that a saved solution is checked as it was solved."""
    voices = [
        replace(
            voice,
            name=voice.name if voice.is_cantus else f"{voice.name} (cantus)" if voice.name else "cantus",
        )
        if number == setting.cantus_voice
        else replace(voice, name="" if voice.is_cantus else voice.name, species=setting.species[number - 1])
        for number, voice in enumerate(score.voices, 1)
    ]
    unnamed = "counterpoint" if len(voices) > 1 else "melody"
    voices = [replace(voice, name=voice.name or unnamed) for voice in voices]
    sharps = score.sharps if score.sharps or setting.scale else setting.sharps
    return replace(score, voices=tuple(voices), key=setting.key, sharps=sharps, notated=False)


def open_voice(worker: Worker, score: Score, number: int, rules: RuleSet, final_bar: int,
               vary: Callable[[int, list[Rhythm]], list[Rhythm]] = lambda _, usual: usual,
               written: Sequence[Note] = ()) -> OpenVoice:  # fmt: skip
    """The choices of a voice of the settled score. `vary` may change the rhythms that a bar is offered."""
    names, figures = worker.ask("candidates", voice=number)
    if not 0 < len(names) <= MOST_PITCHES:
        raise InputError(
            f"voice {number}: its range holds {len(names)} notes of the scale, not 1 to {MOST_PITCHES}"
        )
    declared = [parse_rhythm(cells) for cells in rules.declared.get(("rhythms", 0), [])]
    for rhythm in declared:
        if (total := sum(cell.length for cell in rhythm)) != score.metre.length:
            raise InputError(
                f"{rules.name}: a rhythm of {total} quarters does not fill a bar of {score.metre}"
            )
    by_place: dict[str, list[Rhythm]] = {}
    for place, cells in figures:
        by_place.setdefault(place, []).append(parse_rhythm(cells))
    places = {final_bar - 1: "penultimate", 1: "first", final_bar: "last"}
    try:
        graph = rhythm_graph(
            score.voices[number - 1],
            score,
            lambda bar: vary(bar, declared or by_place[places.get(bar, "inner")]),
        )
    except InputError as error:
        raise InputError(f"voice {number}: {error}") from None
    return OpenVoice(number, [Pitch.parse(name) for name in names], graph, written)


def load_model(model: ModelSource) -> StyleModel | None:
    if model is None or isinstance(model, StyleModel):
        return model
    if model == "none":
        return None
    return StyleModel.load(SHIPPED if model == "palestrina" else Path(model))
