"""Mending a whole fugue, where its parts were joined or its countersubjects changed their key."""

from collections import Counter
from fractions import Fraction

from discant.checking.report import Finding, Report
from discant.tasks.fugue.draft import FIXED, Draft
from discant.tasks.fugue.entries import Impossible, conflict_of
from discant.tasks.fugue.filling import OpenPassage

_MOST_WARNINGS = 4
_TRIES = 4
"""At one place, before a note is left out."""
_ROUNDS = 30


def repair(draft: Draft) -> Report:
    """The solver rewrites one voice around each fault. If an error stays, its least firm note is left out."""
    rules = draft.rules
    tries: Counter[tuple[str, int]] = Counter()
    mended, report = 0, _judge_whole(draft)
    for _ in range(_ROUNDS):
        warnings = sorted(
            (w for w in report.warnings if w.cost >= rules["worth_mending"]), key=lambda w: -w.cost
        )
        done: list[tuple[Fraction, Fraction]] = []
        for finding in (*report.errors, *warnings):
            loose = _loose_notes(draft, finding)
            if not loose or any(start <= onset < end for _, _, onset in loose for start, end in done):
                continue
            place = finding.rule, loose[0][2] // rules.metre.length
            if finding.severity != "error" and (tries[place] or mended >= _MOST_WARNINGS):
                continue
            mended += finding.severity != "error"
            _, voice, onset = loose[tries[place] % len(loose)]
            reach = rules.pulse * (1 + tries[place] // 2)
            done.append((onset - reach, onset + reach))
            tries[place] += 1
            if tries[place] > _TRIES:
                draft.remove(*loose[0][1:])
            else:
                OpenPassage(draft, voice, *done[-1]).fill()
        if not done:
            break
        report = _judge_whole(draft)
    if report.errors:
        raise Impossible("worked out", conflict_of(rules, report.errors))
    return report


def _judge_whole(draft: Draft) -> Report:
    assert draft.length
    draft.rules.worker.know_chords([])
    return draft.rules.judge(draft.rules.excerpt(draft.lines(Fraction(0), draft.length), draft.length))


def _loose_notes(draft: Draft, finding: Finding) -> list[tuple[float, int, Fraction]]:
    """The firmness, voice and onset of those of its notes that may change, the least firm first."""
    named = {(note.voice - 1, note.onset) for note in finding.notes}
    every = ((firm, v, n.onset) for v, tones in enumerate(draft.voices) for n, firm in tones)
    return sorted(each for each in every if each[1:] in named and each[0] < FIXED)
