"""Mending a whole fugue, where its parts were joined or its countersubjects changed their key."""

from collections import Counter
from fractions import Fraction
from random import Random

from discant.checking.report import Finding, Report
from discant.tasks.fugue.entries import Impossible, conflict_of
from discant.tasks.fugue.filling import Opening
from discant.tasks.fugue.lore import Lore
from discant.tasks.fugue.texture import FIXED, Texture

_GRAVE = 5
"""Warnings of so many bits are worth a repair."""
_MOST_WARNINGS = 4
_TRIES = 4
"""At one place, before a note is left out."""
_ROUNDS = 30


def repair(lore: Lore, texture: Texture, random: Random) -> Report:
    """The solver rewrites one voice around each fault.

    An error that stays costs the least firm of its notes.
    """
    tries: Counter[tuple[str, int]] = Counter()
    mended, report = 0, _judge_whole(lore, texture)
    for _ in range(_ROUNDS):
        warnings = sorted((w for w in report.warnings if w.cost >= _GRAVE), key=lambda w: -w.cost)
        done: list[tuple[Fraction, Fraction]] = []
        for finding in (*report.errors, *warnings):
            loose = _loose_notes(texture, finding)
            if not loose or any(start <= onset < end for _, _, onset in loose for start, end in done):
                continue
            place = finding.rule, loose[0][2] // lore.metre.length
            if finding.severity != "error" and (tries[place] or mended >= _MOST_WARNINGS):
                continue
            mended += finding.severity != "error"
            _, voice, onset = loose[tries[place] % len(loose)]
            reach = lore.pulse * (1 + tries[place] // 2)
            done.append((onset - reach, onset + reach))
            tries[place] += 1
            if tries[place] > _TRIES:
                texture.remove(*loose[0][1:])
            else:
                Opening(lore, texture, voice, *done[-1], random).fill()
        if not done:
            break
        report = _judge_whole(lore, texture)
    if report.errors:
        raise Impossible("worked out", conflict_of(lore, report.errors))
    return report


def _judge_whole(lore: Lore, texture: Texture) -> Report:
    assert texture.length
    lore.plan([])
    return lore.judge(lore.excerpt(texture.lines(Fraction(0), texture.length), texture.length))


def _loose_notes(texture: Texture, finding: Finding) -> list[tuple[float, int, Fraction]]:
    """The firmness, voice and onset of those of its notes that may change, the least firm first."""
    named = {(note.voice - 1, note.onset) for note in finding.notes}
    every = ((firm, v, n.onset) for v, tones in enumerate(texture.voices) for n, firm in tones)
    return sorted(each for each in every if each[1:] in named and each[0] < FIXED)
