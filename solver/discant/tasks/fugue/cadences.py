"""Cadences: four chords in two periods, and the last on a downbeat."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from math import ceil

from discant.music.keys import Key
from discant.music.score import Note
from discant.tasks.fugue.draft import Draft
from discant.tasks.fugue.lines import height, in_key, nearest_octave
from discant.tasks.fugue.rhythms import FreeRhythm
from discant.tasks.fugue.rules import USUAL_VOICES, FugueRules

Stretch = tuple[int, Fraction, Fraction]
"""The voice, start and end of a rhythm that has no pitches yet."""


def write_cadence(draft: Draft, table: str, key: Key, start: Fraction, end: Fraction) -> list[Stretch]:
    """After a formula of that table. Two voices take its outer lines, and four add a tenor."""
    rules, times = draft.rules, _chord_times(draft.rules, start, end)
    voices, formula = range(len(rules.voices)), draft.random.choice(rules.tables[table])
    top, middle, bottom = (_line(each, times, key) for each in formula)
    below_middle, upper_gap, lower_gap = rules["cadence_spacing"]
    top = nearest_octave(top, rules.middle(voices[0]) - below_middle)
    middle = nearest_octave(middle, height(top) - upper_gap)
    bottom = nearest_octave(bottom, min(rules.middle(voices[-1]), height(middle) - lower_gap))
    draft.harmonise([top, middle, bottom], key)
    parts = dict(zip(USUAL_VOICES, (voices[0], voices[1], voices[-1]), strict=True))
    lines = {voices[1]: middle, voices[0]: top, voices[-1]: bottom}
    tenors = [tenor for *outer, tenor in rules.tables["cadence_tenor"] if outer == formula[::2]]
    free: list[Stretch] = []
    for voice in voices[2:-1]:
        if tenors:
            lines[voice] = nearest_octave(_line(tenors[0], times, key), height(middle) - lower_gap / 2)
        else:
            draft.put(voice, [Note(None, a, b - a) for a, b in pairwise(times)])
            free.append((voice, start, end))
    for voice, line in lines.items():
        draft.put(voice, line, rules["cadence_firmness"])
    if (name := rules["cadence_free_voice"]) in parts and (len(voices) > 2 or name != "alto"):
        draft.clear(parts[name], start, times[2])
        draft.put(parts[name], FreeRhythm(draft, "running").against(set(times), start, times[2]))
        free.append((parts[name], start, times[2]))
    return free


def _chord_times(rules: FugueRules, start: Fraction, end: Fraction) -> list[Fraction]:
    period = rules.metre.period
    if period > rules.pulse:
        split = ceil(period / rules.pulse / 2) * rules.pulse
    else:
        split = period - period / rules.division
    return [*(start + time for time in (0, split, period, period + split, 2 * period)), end]


def _line(degrees: Sequence[int | str], times: Sequence[Fraction], key: Key) -> list[Note]:
    altered = {"leading_note": key.tonic.moved(-1, -1), "major_third": key.tonic.moved(2, 4)}
    notes, end = list[Note](), times[-1]
    for degree, start in zip(reversed(degrees), reversed(times[:-1]), strict=True):
        if degree != "tie":
            pitch = altered[degree] if isinstance(degree, str) else in_key(key.tonic.place + degree - 1, key)
            notes.insert(0, Note(pitch, start, end - start))
            end = start
    return notes
