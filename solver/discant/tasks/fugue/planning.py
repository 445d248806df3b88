"""The chords under a fugue's entries and its cadence, as the model of harmony hears them."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import ceil

from discant.checking.judging import setting_in_key
from discant.harmony.hearing import hear
from discant.music.keys import Key
from discant.music.score import Note
from discant.prolog.requests.fugue import Chord
from discant.tasks.fugue.lines import Line
from discant.tasks.fugue.rules import FugueRules


def chords_under(rules: FugueRules, lines: Sequence[Line], key: Key) -> list[Chord]:
    """One for each pulse from their first note to their last, all in that key."""
    notes, pulse = [note for line in lines for note in line], rules.pulse
    first, after = min(note.onset for note in notes) // pulse, ceil(max(note.end for note in notes) / pulse)
    unknown = [Note(None, Fraction(number * pulse), pulse) for number in range(first, after)]
    score = replace(rules.excerpt([*lines, unknown]), sharps=key.sharps)
    setting = setting_in_key(rules.rule_set, key, score)
    rules.worker.load_score(score, setting)
    places = hear(rules.worker, score, setting, key_is_given=True).in_key(key).best()
    harmonies = rules.worker.notes_and_scales([place.readings[0] for place in places])
    return [Chord(place.onset, place.end, *own) for place, own in zip(places, harmonies, strict=True)]
