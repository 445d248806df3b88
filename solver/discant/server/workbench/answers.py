"""What the rules say about a draft. These run in helper processes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from discant.checking.gaps import written_part
from discant.checking.marking import mark_so_far
from discant.checking.report import UNANSWERED, Report, rules_of
from discant.errors import InputError, RuleError
from discant.formats.engraving.appearance import note_id
from discant.formats.json_forms import Json
from discant.formats.wording import bar_list
from discant.music.editing import slot_at
from discant.music.score import PlacedNote
from discant.prolog.requests.scores import Value
from discant.prolog.rule_files import load_rules
from discant.prolog.worker import prolog
from discant.server.workbench.drafts import Draft
from discant.server.workbench.rule_switches import base_of, switches_in
from discant.setting.options import Options
from discant.tasks.query.answers import value_text
from discant.tasks.query.api import query
from discant.tasks.solve.api import count, solve
from discant.tasks.why_not.api import why_not
from discant.views.common import choices_text

PATIENCE = 15.0
"""Seconds for a count, a reason, or the pitches of a note."""
MOST_SHOWN = 300
"""Findings, or answers to a query."""


def report_of(draft: Draft) -> Report:
    return mark_so_far(draft.score, Options(draft.rule_source))


def findings(draft: Draft) -> Json:
    report = report_of(draft)
    shown = [finding for finding in report.findings if finding.rule != UNANSWERED]
    cantus = report.setting.cantus_voice
    return {
        "findings": [
            {
                "severity": finding.severity,
                "place": bar_list(finding.bars),
                "message": finding.message,
                "rule": finding.rule,
                "description": report.rules[finding.rule].description,
                "notes": _ids(finding.notes),
                "blamed": _ids([note for note in finding.notes if note.voice != cantus] or finding.notes),
            }
            for finding in shown[:MOST_SHOWN]
        ],
        "errors": sum(finding.severity == "error" for finding in shown),
        "warnings": sum(finding.severity == "warning" for finding in shown),
        "is_finished": not report.unanswered_bars,
        "choices": list(choices_text(report.choices)),
    }


def completions(draft: Draft) -> Json:
    """A finished score has one if it has no error."""
    if any(voice.unknowns for voice in draft.score.voices):
        total = count(
            draft.score, rules=draft.rule_source, time_limit=PATIENCE, voices=len(draft.score.voices)
        )
        return {"count": count_text(total), "is_none": not total, "guesses_chords": _guesses_chords(draft)}
    return {"count": None, "is_none": False}


def _guesses_chords(draft: Draft) -> bool:
    """Only the likeliest chords are then counted, and those change with each note."""
    with prolog() as worker:
        return load_rules(worker, draft.rule_source).reads_chords and not draft.score.figures


def count_text(total: int) -> str:
    if total < 10**12:
        return f"{total:,}"
    digits, power = f"{Decimal(total):.1e}".split("e+")
    return f"{digits} \N{MULTIPLICATION SIGN} 10{power.translate(str.maketrans('0123456789', '⁰¹²³⁴⁵⁶⁷⁸⁹'))}"


def reasons(draft: Draft) -> Json:
    """Why there is no completion."""
    result = solve(
        draft.score,
        rules=draft.rule_source,
        top=1,
        model=None,
        time_limit=PATIENCE,
        voices=len(draft.score.voices),
    )
    return {
        "reasons": [
            {"rule": each.rule, "place": bar_list(each.bars), "description": each.description}
            for each in result.conflict
        ]
    }


def pitches(draft: Draft, voice: int, time: Fraction) -> Json:
    score, slot = draft.score, slot_at(draft.score, voice, time)
    if score.voices[voice - 1].is_cantus or slot.kind == "rest":
        return {"pitches": []}
    try:
        candidates = why_not(
            score,
            score.bar_at(slot.start),
            voice=voice,
            beat=float(score.offset(slot.start) + 1),
            rules=draft.rule_source,
            time_limit=PATIENCE,
            voices=len(score.voices),
        )
    except InputError as error:
        if "starts in bar" not in str(error):
            raise
        return {"pitches": []}
    rules = rules_of(draft.rule_source)
    anyway = set(rules).intersection(*(each.excluded_by for each in candidates))
    return {
        "anyway": sorted(anyway),
        "guesses_chords": _guesses_chords(draft),
        "pitches": [
            {
                "pitch": str(each.pitch),
                "is_written": each.written,
                "count": count_text(each.completions) if each.completions else None,
                "rules": [
                    [name, rules[name].description if name in rules else ""]
                    for name in each.excluded_by
                    if name not in anyway
                ],
                "jointly": each.jointly,
                "warnings": each.warnings,
            }
            for each in candidates
            if each.chord_note in (None, len(slot.pitches))
        ],
        "is_finished": not any(each.unknowns for each in score.voices),
    }


def rule_list(draft: Draft) -> Json:
    """The rules with their switches, the words to complete, and the mistakes of the rule file."""
    switches, base = switches_in(draft.rules), base_of(draft.rules)
    inherited = rules_of(base) if base else {}
    with prolog() as worker:
        try:
            loaded = load_rules(worker, draft.rule_source)
        except RuleError as error:
            return {"problems": [problem_of(str(error), "error")]}
        rules, words = inherited | loaded.rules, worker.words()
    return {
        "problems": [problem_of(doubt.text, "warning") for doubt in loaded.doubts],
        "words": [{"name": name, "arity": arity, "kind": kind} for name, arity, kind in words],
        "rules": [
            {
                "name": name,
                "description": rule.description,
                "usual": inherited.get(name, rule).effect,
                "state": switches.get(name, "usual"),
                "is_own": rule.place.startswith("rules:"),
            }
            for name, rule in rules.items()
            if rule.effect != "choice"
        ],
    }


def problem_of(text: str, severity: str) -> Json:
    place = re.match(r"rules:(\d+): ", text)
    return {
        "line": int(place[1]) if place else 1,
        "severity": severity,
        "message": text[place.end() :] if place else text,
    }


def answers(draft: Draft, goal: str) -> Json:
    """About the notes that are written."""
    found = query(goal, replace(written_part(draft.score), rests_stand=True), rules=draft.rule_source)
    return {
        "total": len(found),
        "answers": [
            {
                "text": ", ".join(f"{name} = {value_text(value)}" for name, value in answer.items())
                or "true",
                "notes": _ids(_notes_in(list(answer.values()))),
            }
            for answer in found[:MOST_SHOWN]
        ],
    }


def _notes_in(value: Value) -> Iterator[PlacedNote]:
    if isinstance(value, PlacedNote):
        yield value
    elif isinstance(value, list):
        yield from (note for item in value for note in _notes_in(item))


def _ids(notes: Iterable[PlacedNote]) -> list[str]:
    return [note_id(note.voice, note.onset, note.pitch) for note in notes]
