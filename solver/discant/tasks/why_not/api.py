"""`why_not`: what becomes of each note that could stand in a bar."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from typing import Unpack

import numpy as np

from discant.checking.report import Finding, check_loaded
from discant.clock import Clock, Progress
from discant.engines.choice import is_solvable, marginals
from discant.engines.conflicts import minimal_conflict
from discant.engines.nogoods import only
from discant.errors import InputError
from discant.limits import TIME_LIMIT, check_numbers
from discant.music.exercises import with_blanks_open
from discant.music.pitch import Pitch
from discant.music.score import Note, Score
from discant.music.setting import Setting
from discant.prolog.rule_files import RuleSet, load_rules
from discant.prolog.worker import Worker, prolog
from discant.setting.options import Options, SettingOptions
from discant.setting.settling import settle
from discant.setting.sources import ScoreSource
from discant.solving import spellings
from discant.solving.task import Task, prepare


@dataclass(frozen=True)
class Candidate:
    voice: int
    onset: Fraction
    beat: Fraction
    pitch: Pitch
    completions: int
    """The solutions in which it starts here. In a finished score: 1 if it leaves no error, and else 0."""
    excluded_by: tuple[str, ...] = ()
    """Each of these rules excludes it, unless `jointly`."""
    jointly: bool = False
    """Only all of them together exclude it."""
    warnings: tuple[str, ...] = ()
    """In a finished score, the warnings in which it takes part."""
    written: bool = False


def why_not(
    score: ScoreSource,
    bar: int,
    *,
    voice: int | None = None,
    beat: float | None = None,
    voices: int | None = None,
    below: bool = False,
    time_limit: float | None = None,
    progress: Progress | None = None,
    **options: Unpack[SettingOptions],
) -> list[Candidate]:
    """Each pitch that a note of the counterpoint could have in this bar, from the top down.

    A written note is tried at other pitches, with the other written notes as they are.
    """
    check_numbers(time_limit=time_limit)
    clock, given = Clock(time_limit or TIME_LIMIT, progress), Options(**options)
    with prolog() as worker, clock.applied():
        rules = load_rules(worker, given.rules)
        music = with_blanks_open(given.read(score, rules))
        if bar not in music.bar_numbers:
            raise InputError(f"there is no bar {bar}; the score has bars {music.first_bar} to {music.bars}")
        if len(music.voices) > 1 and not any(each.unknowns for each in music.voices):
            setting = settle(worker, music, given, rules)
            found = [
                candidate
                for number, note in _written(music, setting, bar, voice, beat)
                for candidate in _tried(worker, music, number, note, given.fixing(setting), rules)
            ]
        else:
            task = prepare(music, given, voices, below, clock, with_costs=False)
            found = list(_counted(task, bar, voice, beat, clock))
            music, setting = task.view.score, task.setting
            for number, note in _written(music, setting, bar, voice, beat):
                without = _with_pitch(music, number, note, None)
                freed = prepare(without, given.fixing(setting), None, False, clock, with_costs=False)
                tried = _counted(freed, bar, number, float(music.offset(note.onset) + 1), clock)
                found += [replace(each, written=each.pitch == note.pitch) for each in tried]
    if not found and voice and voice == setting.cantus_voice:
        raise InputError(
            f"voice {voice} is the cantus, which stays as it is; --cantus-voice names another, or none"
        )
    if not found:
        where = f"voice {voice}" if voice else "the counterpoint"
        raise InputError(f"no note of {where} starts in bar {bar}{f' on beat {beat:g}' if beat else ''}")
    return sorted(found, key=lambda each: (each.voice, each.onset, -each.pitch.midi, -each.pitch.place))


def _asked(
    score: Score, number: int, time: Fraction, bar: int, voice: int | None, beat: float | None
) -> bool:
    on_beat = beat is None or abs(score.offset(time) + 1 - beat) < 0.01
    return voice in (None, number) and score.bar_at(time) == bar and on_beat


def _written(
    score: Score, setting: Setting, bar: int, voice: int | None, beat: float | None
) -> list[tuple[int, Note]]:
    return [
        (number, note)
        for number, note in score.in_order()
        if note.pitch
        and number != setting.cantus_voice
        and _asked(score, number, note.onset, bar, voice, beat)
    ]


def _with_pitch(score: Score, number: int, note: Note, pitch: Pitch | None) -> Score:
    return score.with_notes(
        lambda n, each: replace(each, pitch=pitch) if (n, each) == (number, note) else each
    )


def _tried(
    worker: Worker, score: Score, number: int, note: Note, options: Options, rules: RuleSet
) -> list[Candidate]:
    """Check the score with each pitch in turn.

    Findings that stand whatever the pitch, without it, are not its fault.
    """
    setting = settle(worker, score, options, rules)
    offered = spellings.offered(worker, worker.candidates(number)[0], score, setting)
    pitches = dict.fromkeys([*offered, note.pitch])
    findings: dict[Pitch, tuple[Finding, ...]] = {}
    for pitch in filter(None, pitches):
        changed = _with_pitch(score, number, note, pitch)
        findings[pitch] = check_loaded(
            worker, changed, settle(worker, changed, options, rules), rules
        ).findings
    anyway = set.intersection(*map(set, findings.values()))

    def blamed(pitch: Pitch, severity: str) -> tuple[str, ...]:
        return tuple(
            dict.fromkeys(f.rule for f in findings[pitch] if f.severity == severity and f not in anyway)
        )

    return [
        Candidate(
            number,
            note.onset,
            score.offset(note.onset) + 1,
            pitch,
            int(all(finding.severity != "error" for finding in own)),
            blamed(pitch, "error"),
            warnings=blamed(pitch, "warning"),
            written=pitch == note.pitch,
        )
        for pitch, own in findings.items()
    ]


def _counted(
    task: Task, bar: int, voice: int | None, beat: float | None, clock: Clock
) -> Iterator[Candidate]:
    """One sweep under some rules tells about every candidate, so the sweeps are shared."""
    problem, view = task.bans(clock), task.view
    given = {(number, note.onset) for number, note in view.score.in_order() if note.pitch}
    slots = {
        variable: slot
        for variable, slot in enumerate(view.slots)
        if _asked(view.score, slot.voice.number, slot.onset, bar, voice, beat)
        and not slot.choice
        and (slot.voice.number, slot.onset) not in given
    }
    names = problem.rule_names

    @cache
    def completions(rules: frozenset[str]) -> Counter[tuple[int, int]]:
        """By variable and pitch."""
        totals: Counter[tuple[int, int]] = Counter()
        for variable, counts in marginals(problem.keeping(rules), list(slots), clock).items():
            for value in np.flatnonzero(counts).tolist():
                totals[variable, int(slots[variable].pitch[value])] += int(counts[value])
        return totals

    def is_possible(key: tuple[int, int], rules: Sequence[str]) -> bool:
        """Under a lazy rule and few others, there are too many candidates to count."""
        if not (kept := problem.keeping(rules)).judge:
            return bool(completions(frozenset(rules))[key])
        return is_solvable(only(kept, key[0], slots[key[0]].pitch == key[1]), clock)

    def reasons(key: tuple[int, int]) -> tuple[tuple[str, ...], bool]:
        if alone := tuple(name for name in names if not is_possible(key, [name])):
            return alone, False
        return tuple(minimal_conflict(names, partial(is_possible, key))), True

    for variable, pitch in completions(frozenset()) if slots else ():
        slot, total = slots[variable], completions(frozenset(names))[variable, pitch]
        if pitch != slot.voice.silence:
            place = slot.voice.number, slot.onset, view.score.offset(slot.onset) + 1
            excluded_by, jointly = ((), False) if total else reasons((variable, pitch))
            yield Candidate(*place, slot.voice.pitches[pitch], total, excluded_by, jointly)
