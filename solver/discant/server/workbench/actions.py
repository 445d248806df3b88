"""What the solver writes into a draft when it is asked to. These run in helper processes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from discant.checking.report import UNANSWERED
from discant.errors import InputError, LimitReached
from discant.formats.wording import bar_list, listed, plural
from discant.music.editing import copied, slots_of
from discant.music.score import Score
from discant.prolog.rule_files import load_rules
from discant.prolog.worker import prolog
from discant.server.workbench.answers import report_of
from discant.server.workbench.cursor import Cursor
from discant.server.workbench.drafts import Draft
from discant.server.workbench.entry import emptied
from discant.tasks.harmonise.api import harmonise
from discant.tasks.repair.api import repair as repair_score
from discant.tasks.solve.api import solve

PATIENCE = 30.0
"""Seconds."""
ALTERNATIVES = 4


class Proposal(NamedTuple):
    score: Score
    remark: str
    cursor: Cursor | None = None


def hint(draft: Draft, cursor: Cursor) -> list[Proposal]:
    """The next note of the best completion, from the cursor on."""
    score = draft.score
    blanks = [
        (number, slot) for number in _numbers(score) for slot in slots_of(score, number) if slot.is_open
    ]
    if not blanks:
        raise InputError("every note is written; delete one to get a hint for it")
    since = cursor.slot(score).start if cursor.caret is None else cursor.caret
    number, blank = min(
        blanks, key=lambda each: (each[0] != cursor.voice, each[1].end <= since, each[1].start)
    )
    solved = _solutions(draft, score, 1)[0]
    note = next(slot for slot in slots_of(solved, number) if slot.end > blank.start and slot.pitches)
    hinted = copied(score, solved, number, (min(blank.start, note.start), note.end))
    remark = f"Hint: {note.pitches[-1]} in bar {score.bar_at(note.start)} leads to the best completion."
    return [Proposal(hinted, remark, Cursor(number, note.start, note.end, cursor.length))]


def fill(draft: Draft, cursor: Cursor) -> list[Proposal]:
    """The selected bars, or else all that is open."""
    bars = draft.score.bar_numbers if cursor.anchor is None else cursor.bars(draft.score)
    opened = draft.score if cursor.anchor is None else _opened(draft, [cursor.voice], bars)
    if not any(
        slot.is_open and opened.bar_at(slot.start) in bars
        for n in _numbers(opened)
        for slot in slots_of(opened, n)
    ):
        raise InputError("nothing is left to fill; select some bars to have them written anew")
    filled = _within(opened, _solutions(draft, opened, 1)[0], bars)
    return [
        Proposal(filled, "Filled what was open." if cursor.anchor is None else f"Filled {bar_list(bars)}.")
    ]


def others(draft: Draft, cursor: Cursor) -> list[Proposal]:
    """For the selected bars; or for what is open; or, in a finished score, for all that was not given."""
    score = draft.score
    bars = score.bar_numbers if cursor.anchor is None else cursor.bars(score)
    if cursor.anchor is not None or not any(voice.unknowns for voice in score.voices):
        score = _opened(draft, _numbers(score) if cursor.anchor is None else [cursor.voice], bars)
    found = dict.fromkeys(_within(score, each, bars) for each in _solutions(draft, score, ALTERNATIVES + 1))
    new = [each for each in found if draft.with_score(each).text != draft.text][:ALTERNATIVES]
    if not new:
        raise InputError("there is no other solution")
    return [Proposal(each, f"Took solution {number}.") for number, each in enumerate(new, 1)]


def repair(draft: Draft, _: Cursor) -> list[Proposal]:
    """In a finished score the fewest notes change. In another, the bars with errors are written anew."""
    score = draft.score
    errors = [error for error in report_of(draft).errors if error.rule != UNANSWERED]
    if not errors:
        raise InputError("there is no error to repair")
    if not any(voice.unknowns for voice in score.voices):
        result = repair_score(
            score,
            against=draft.task_score if _keeps_its_task(draft) else None,
            rules=draft.rule_source,
            time_limit=PATIENCE,
        )
        if not result.solutions:
            raise InputError("no change of the notes that may be changed mends it")
        changes = result.changes(result.solutions[0])
        each = (f"in bar {change.bar} of voice {change.voice}, {change}" for change in changes[:3])
        named = "; ".join([*each, *["and more"] * bool(changes[3:])])
        remark = f"Repaired with {plural(len(changes), 'change')}: {named}."
        return [Proposal(_with_notes_of(score, result.solutions[0].score), remark)]
    voices = {note.voice for error in errors for note in error.notes} or set(_numbers(score))
    bars = sorted({error.bars[-1] for error in errors if error.bars})
    for reach in (0, 1, 2):
        wider = sorted(
            {
                near
                for bar in bars
                for near in range(bar - reach, bar + reach + 1)
                if near in score.bar_numbers
            }
        )
        written = [
            bar
            for bar in wider
            if any(
                s.pitches and score.bar_at(s.start) == bar
                for n in voices
                if not _is_given(draft, n)
                for s in slots_of(score, n)
            )
        ]
        opened = _opened(draft, voices, written)
        try:
            return [
                Proposal(
                    _within(opened, _solutions(draft, opened, 1)[0], written),
                    f"Wrote {bar_list(written)} anew.",
                )
            ]
        except _NoSolution as error:
            reason = error
    raise reason


class _NoSolution(InputError):
    pass


def _numbers(score: Score) -> range:
    return range(1, len(score.voices) + 1)


def _keeps_its_task(draft: Draft) -> bool:
    return all(
        draft.given_notes(number) <= set(draft.score.voices[number - 1].notes)
        for number in _numbers(draft.score)
    )


def _is_given(draft: Draft, number: int) -> bool:
    """Without a task or a cantus: a figured bass, or else the top voice."""
    score, task = draft.score, draft.task_score
    if task and number <= len(task.voices):
        return not task.voices[number - 1].unknowns
    if any(voice.is_cantus for voice in score.voices):
        return score.voices[number - 1].is_cantus
    return len(score.voices) > 1 and number == (len(score.voices) if score.figures else 1)


def _opened(draft: Draft, voices: Iterable[int], bars: Sequence[int]) -> Score:
    """What the task gives stays."""
    score = draft.score
    for number in (number for number in voices if not _is_given(draft, number)):
        given = {note.onset for note in draft.given_notes(number)}
        for slot in slots_of(draft.score, number):
            if score.bar_at(slot.start) in bars and slot.start not in given and not slot.is_open:
                score = emptied(draft, score, number, (slot.start, slot.end))
    return score


def _solutions(draft: Draft, score: Score, top: int) -> list[Score]:
    if not any(voice.unknowns for voice in score.voices):
        raise InputError("those notes are given; select bars of another voice")
    with prolog() as worker:
        rules = load_rules(worker, draft.rule_source)
    if rules.reads_chords and not rules.is_species and len(score.voices) == 4:
        result = harmonise(score, rules=draft.rule_source, top=top, time_limit=PATIENCE)
    else:
        result = solve(score, rules=draft.rule_source, top=top, voices=len(score.voices), time_limit=PATIENCE)
    if not result.solutions and result.stopped:
        raise LimitReached(result.stopped)
    if not result.solutions:
        blamed = (
            listed(f"{each.rule.replace('_', ' ')} in {bar_list(each.bars)}" for each in result.conflict)
            if result.conflict
            else "the rules"
        )
        advice = "; repair the errors first" * any(error.notes for error in report_of(draft).errors)
        raise _NoSolution(f"it cannot be completed as it stands, because of {blamed}{advice}")
    return [_with_notes_of(score, each.score) for each in result.solutions]


def _with_notes_of(score: Score, solved: Score) -> Score:
    """The solver's numerals and labels would count as given from then on."""
    voices = (
        replace(own, notes=new.notes, free_bars=())
        for own, new in zip(score.voices, solved.voices, strict=True)
    )
    return replace(score, voices=tuple(voices))


def _within(score: Score, solved: Score, bars: Sequence[int]) -> Score:
    """Only these bars are taken from the solution, with any note that is tied into them."""
    for number in _numbers(score):
        for slot in slots_of(solved, number):
            if any(bar in bars for bar in range(score.bar_at(slot.start), score.bar_before(slot.end) + 1)):
                score = copied(score, solved, number, (slot.start, slot.end), Fraction(0))
    return score
