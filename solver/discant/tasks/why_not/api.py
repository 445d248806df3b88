"""`why_not`: what becomes of each note that could stand in a bar."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import groupby, pairwise
from typing import NamedTuple, Unpack

import numpy as np

from discant.checking.presenting import only_ranks
from discant.checking.report import Finding, check_loaded
from discant.clock import Clock, Progress
from discant.engines.choice import is_solvable, marginals
from discant.engines.conflicts import minimal_conflict
from discant.engines.nogoods import only
from discant.engines.problem import Problem
from discant.engines.support import Kind, Support
from discant.errors import InputError
from discant.grounding.view import View, seat_of
from discant.limits import TIME_LIMIT, check_numbers
from discant.music.exercises import with_blanks_open
from discant.music.pitch import Pitch
from discant.music.score import Note, Score, pitch_of
from discant.music.setting import Setting
from discant.prolog.rule_files import RuleSet
from discant.prolog.worker import Worker, prolog
from discant.setting.options import Options, SettingOptions
from discant.setting.settling import settle
from discant.setting.sources import ScoreSource
from discant.solving import reuse, spellings
from discant.solving.task import Blank, blank_of, task_of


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
    chord_note: int | None = None
    """Which note of a chord it would be, from 1 for the lowest."""


class _Written(NamedTuple):
    voice: int
    place: int
    """Among the notes of its voice."""
    note: Note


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

    A written note is tried at other pitches, with the other written notes as they are. A note of a chord
    stays between its neighbours.
    """
    check_numbers(time_limit=time_limit)
    clock, given = Clock(time_limit or TIME_LIMIT, progress), Options(**options)
    with prolog() as worker, clock.applied():
        music, given, rules = given.read_suited(worker, score)
        music = with_blanks_open(music)
        if bar not in music.bar_numbers:
            raise InputError(f"there is no bar {bar}; the score has bars {music.first_bar} to {music.bars}")
        is_whole = len(music.voices) > 1 or (
            not voices and (given.cantus_voice == "none" or music.without_cantus)
        )
        if is_whole and not any(each.unknowns for each in music.voices):
            setting = settle(worker, music, given, rules)
            found = [
                candidate
                for written in _written(music, setting, bar, voice, beat)
                for candidate in _tried(worker, music, written, given.fixing(setting), rules)
            ]
        else:
            blank = blank_of(music, given, voices, below, clock)
            bans = _bans(blank, clock)
            found = list(_counted(bans, _unknown(bans.view, bar, voice, beat), clock))
            music, setting = replace(blank.score, chords=(), numerals=music.numerals), blank.setting
            for written in _written(music, setting, bar, voice, beat):
                found += _counted_instead(music, written, given.fixing(setting), clock)
    if not found and voice and voice == setting.cantus_voice:
        raise InputError(
            f"voice {voice} is the cantus, which stays as it is; --cantus-voice names another, or none"
        )
    if not found:
        where = f"voice {voice}" if voice else "the counterpoint"
        raise InputError(f"no note of {where} starts in bar {bar}{f' on beat {beat:g}' if beat else ''}")
    return sorted(
        found, key=lambda c: (c.voice, c.onset, -(c.chord_note or 0), -c.pitch.midi, -c.pitch.place)
    )


def _asked(
    score: Score, number: int, time: Fraction, bar: int, voice: int | None, beat: float | None
) -> bool:
    on_beat = beat is None or abs(score.offset(time) + 1 - beat) < 0.01
    return voice in (None, number) and score.bar_at(time) == bar and on_beat


def _written(
    score: Score, setting: Setting, bar: int, voice: int | None, beat: float | None
) -> list[_Written]:
    return [
        _Written(number, place, note)
        for number, own in enumerate(score.voices, 1)
        for place, note in enumerate(own.notes)
        if note.pitch
        and number != setting.cantus_voice
        and _asked(score, number, note.onset, bar, voice, beat)
    ]


def _with_pitch(score: Score, written: _Written, pitch: Pitch | None) -> Score:
    voices = list(score.voices)
    notes = list(voices[written.voice - 1].notes)
    notes[written.place] = replace(written.note, pitch=pitch)
    voices[written.voice - 1] = replace(voices[written.voice - 1], notes=tuple(notes))
    return replace(score, voices=tuple(voices))


def _chord_note(score: Score, written: _Written) -> int | None:
    notes = score.voices[written.voice - 1].notes
    places = [place for place, note in enumerate(notes) if note.onset == written.note.onset]
    return places.index(written.place) + 1 if places[1:] else None


def _keeps_its_place(score: Score, written: _Written, pitch: Pitch) -> bool:
    """Between its neighbours in a chord."""
    notes, place = score.voices[written.voice - 1].notes, written.place
    below, above = (
        [pitch_of(note).midi for note in side if replace(note, pitch=written.note.pitch) == written.note]
        for side in (notes[:place][-1:], notes[place + 1 : place + 2])
    )
    return all(low < high for low, high in pairwise([*below, pitch.midi, *above]))


def _tried(
    worker: Worker, score: Score, written: _Written, options: Options, rules: RuleSet
) -> list[Candidate]:
    """Check the score with each pitch in turn.

    Findings that stand whatever the pitch, without it, are not its fault.
    """
    setting, (number, _, note) = settle(worker, score, options, rules), written
    offered = spellings.offered(worker, worker.candidates(number)[0], score, setting)
    pitches = dict.fromkeys(
        [*(pitch for pitch in offered if _keeps_its_place(score, written, pitch)), note.pitch]
    )
    findings: dict[Pitch, tuple[Finding, ...]] = {}
    for pitch in filter(None, pitches):
        changed = _with_pitch(score, written, pitch)
        report = check_loaded(worker, changed, settle(worker, changed, options, rules), rules)
        findings[pitch] = tuple(each for each in report.findings if not only_ranks(each, report))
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
            chord_note=_chord_note(score, written),
        )
        for pitch, own in findings.items()
    ]


def _counted_instead(score: Score, written: _Written, options: Options, clock: Clock) -> Iterator[Candidate]:
    bans = _bans(blank_of(_with_pitch(score, written, None), options, None, False, clock), clock)
    seat = seat_of(written.note.onset, (_chord_note(score, written) or 1) - 1)
    for each in _counted(bans, [bans.view.variable_at[written.voice, seat]], clock):
        yield replace(each, written=each.pitch == written.note.pitch)


def _unknown(view: View, bar: int, voice: int | None, beat: float | None) -> list[int]:
    """The variables that are asked about, but for those of written notes."""
    given = {
        (number, seat_of(onset, rank))
        for number, own in enumerate(view.score.voices, 1)
        for onset, notes in groupby(own.notes, lambda note: note.onset)
        for rank, note in enumerate(notes)
        if note.pitch
    }
    return [
        variable
        for (number, seat), variable in view.variable_at.items()
        if _asked(view.score, number, view.slots[variable].onset, bar, voice, beat)
        and (number, seat) not in given
    ]


class _Bans(NamedTuple):
    problem: Problem
    view: View
    kept: reuse.Narrowed | None


def _bans(blank: Blank, clock: Clock) -> _Bans:
    if kept := reuse.narrowed(blank, clock, with_costs=False):
        return _Bans(kept.compiled.problem, kept.compiled.view, kept)
    with prolog() as worker:
        task = task_of(worker, blank, clock, with_costs=False)
    return _Bans(task.bans(clock), task.view, None)


def _counted(bans: _Bans, variables: Sequence[int], clock: Clock) -> Iterator[Candidate]:
    """One sweep under some rules tells about every candidate, so the sweeps are shared."""
    problem, view, reused = bans
    if not (slots := {variable: view.slots[variable] for variable in variables}):
        return
    names, completions = problem.rule_names, Counter[Kind]()
    for variable, counts in marginals(problem, list(slots), clock, reused.plan if reused else None).items():
        for value in np.flatnonzero(counts).tolist():
            completions[variable, int(slots[variable].pitch[value])] += int(counts[value])
    support = Support(replace(problem, judge=None), {v: slot.pitch for v, slot in slots.items()}, clock)
    excluded = [
        key for key in support.every if not completions[key] and key[1] != slots[key[0]].voice.silence
    ]

    def is_possible(key: Kind, rules: Sequence[str]) -> bool:
        """Under a lazy rule and few others, there are too many candidates to count."""
        if not (problem.judge and (kept := problem.keeping(rules)).judge):
            return support.leaves(frozenset(rules), key, excluded)
        return is_solvable(only(kept, {key[0]: slots[key[0]].pitch == key[1]}), clock)

    def reasons(key: Kind) -> tuple[tuple[str, ...], bool]:
        if alone := tuple(name for name in names if not is_possible(key, [name])):
            return alone, False
        return tuple(minimal_conflict(names, partial(is_possible, key))), True

    for variable, pitch in support.every:
        slot, total = slots[variable], completions[variable, pitch]
        if pitch != slot.voice.silence:
            place = slot.voice.number, slot.onset, view.score.offset(slot.onset) + 1
            excluded_by, jointly = ((), False) if total else reasons((variable, pitch))
            in_chord = (slot.voice.number, seat_of(slot.onset, 1)) in view.variable_at
            chord_note = slot.rank + 1 if in_chord else None
            yield Candidate(
                *place, slot.voice.pitches[pitch], total, excluded_by, jointly, chord_note=chord_note
            )
