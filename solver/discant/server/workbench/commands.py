"""What a page may ask to have changed, and who may ask it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from discant.errors import InputError
from discant.music.editing import with_bar_added, with_voice, without_bar
from discant.music.keys import parse_mode, signature_of
from discant.music.pitch import Pitch
from discant.music.score import Score
from discant.server.workbench.cursor import Cursor, quarters
from discant.server.workbench.drafts import MOST_RULE_LETTERS, Draft
from discant.server.workbench.entry import entered
from discant.server.workbench.rule_switches import with_base, with_switch


@dataclass
class Rights:
    owns_task: bool = True
    """May change the given notes, the setting and the rules, open files and run Prolog."""
    findings: bool = True
    hints: bool = True
    """The count, the pitches that lead on, and all that the solver writes."""


class Done(NamedTuple):
    draft: Draft
    cursor: Cursor
    sounds: tuple[Pitch, ...] = ()


def done(draft: Draft, cursor: Cursor, command: Mapping[str, Any], rights: Rights) -> Done:
    score = draft.score
    cursor = cursor.within(score)
    match command:
        case {"do": "select", "voice": int(voice), "time": time, "extends": bool(extends)}:
            cursor = cursor.selecting(score, voice, quarters(time), extends)
            return Done(draft, cursor, () if extends else cursor.slot(score).pitches)
        case {
            "do": "move",
            "by": "note" | "bar" | "voice" | "end" as by,
            "way": -1 | 1 as way,
            "extends": bool(extends),
        }:
            cursor = cursor.moved(score, by, int(way), extends)
            return Done(draft, cursor, () if extends else cursor.slot(score).pitches)
        case {"do": "deselect"}:
            return Done(draft, replace(cursor, caret=None, anchor=None))
        case {"do": "staves", "two": bool(two)}:
            return Done(replace(draft, on_two_staves=two), cursor)
    if result := entered(draft, cursor, command):
        changed = draft if result.score is score else with_notes(draft, result.score, rights)
        return Done(
            changed, result.cursor, result.cursor.slot(changed.score).pitches if result.sounds else ()
        )
    if not rights.owns_task:
        raise InputError("that is the teacher's to change")
    changed = _with_setting(draft, cursor, command)
    return Done(changed, cursor.within(changed.score))


def with_notes(draft: Draft, score: Score, rights: Rights) -> Draft:
    """Only whoever owns the task may change what it gives."""
    task = draft.task_score
    if task and not rights.owns_task:
        for number, voice in enumerate(score.voices, 1):
            notes = {(note.onset, note.pitch): note for note in voice.notes}
            for given in task.voices[number - 1].notes:
                own = notes.get((given.onset, given.pitch))
                if given.pitch and not (own and (own.duration == given.duration or given.runs_on)):
                    raise InputError("that note is given, and stays as it is")
        if not (
            set(task.figures) <= set(score.figures)
            and set(task.numerals) <= set(score.numerals)
            and task.fermatas == score.fermatas
        ):
            raise InputError("the figures, numerals and fermatas of the task stay as they are")
    return draft.with_score(score)


def _with_setting(draft: Draft, cursor: Cursor, command: Mapping[str, Any]) -> Draft:
    score = draft.score
    match command:
        case {"do": "add_bar"}:
            return _in_both(
                draft, with_bar_added(score), draft.task_score and with_bar_added(draft.task_score)
            )
        case {"do": "remove_bar"}:
            if score.bars == score.first_bar or not (bar := score.bar_at(cursor.time)):
                raise InputError("that bar cannot be removed")
            return _in_both(
                draft, without_bar(score, bar), draft.task_score and without_bar(draft.task_score, bar)
            )
        case {"do": "key", "text": str(text)}:
            final, mode = parse_mode(text[:40])
            if not (final and mode) or abs(sharps := signature_of(final, mode)) > 7:
                raise InputError(
                    "name a key like G minor, or a mode like D dorian, with up to seven sharps or flats"
                )
            return draft.with_score(replace(score, key=f"{final.name} {mode}", sharps=sharps))
        case {"do": "species", "voice": int(number), "species": 1 | 2 | 3 | 4 | 5 as species} if (
            0 < number <= len(score.voices)
        ):
            return draft.with_score(
                with_voice(score, number, replace(score.voices[number - 1], species=int(species)))
            )
        case {"do": "rules", "text": str(text)}:
            if len(text) > MOST_RULE_LETTERS:
                raise InputError(f"the rule file may have {MOST_RULE_LETTERS:,} letters")
            return replace(draft, rules=text)
        case {"do": "rule_set", "name": str(name)}:
            return replace(draft, rules=with_base(draft.rules, name))
        case {"do": "switch", "rule": str(rule), "state": str(state)}:
            return replace(draft, rules=with_switch(draft.rules, rule, state))
    raise InputError("the request is not one that the page makes")


def _in_both(draft: Draft, score: Score, task: Score | None) -> Draft:
    return replace(draft.with_score(score), task=draft.with_score(task).text if task else "")
