"""The numerals that are written in a score, each in its key."""

from discant.errors import InputError
from discant.music.chords import Reading
from discant.music.keys import Key
from discant.music.score import Score
from discant.prolog.worker import Worker


def readings_in_keys(score: Score, home: Key) -> list[Reading]:
    readings = []
    for numeral in score.numerals:
        home = numeral.key or home
        readings.append(Reading(home, numeral.text))
    return readings


def written_readings(worker: Worker, score: Score, home: Key) -> list[Reading]:
    """One for each of its numerals, all of which must be understood."""
    readings = readings_in_keys(score, home)
    understood = worker.meanings([(key.mode, text) for key, text in readings]) if readings else {}
    for numeral, (key, text) in zip(score.numerals, readings, strict=True):
        if (key.mode, text) not in understood:
            raise InputError(
                f"bar {score.bar_at(numeral.onset)}: {text} is not a numeral that Discant knows in {key}; "
                "write one like V7, ii65, viio6, V/V, N6 or Ger65"
            )
    return readings
