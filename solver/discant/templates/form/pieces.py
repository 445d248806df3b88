"""What a form and a corpus read in a real piece: its hands, its key and its phrase ends."""

from fractions import Fraction
from itertools import accumulate, pairwise
from statistics import fmean

from discant.music.keys import Key
from discant.music.score import Score
from discant.prolog.worker import prolog

PLAIN, SLUR_END, FERMATA = range(3)
_CHORDAL = 0.8
"""A voice with fewer onsets than this for each note is a hand."""


def staff_numbers(score: Score) -> list[int]:
    """For each voice, from 1. Piano music has one for each hand, however its file parts the notes."""
    voices = score.voices
    own = list(accumulate(int(not voice.shares_staff or n == 0) for n, voice in enumerate(voices)))
    written = [voice.staff for voice in voices]
    if own[-1] <= 2 or (own == [1, 2, 3, 4] and written == [1, 1, 2, 2]):
        return own
    if set(written) == {1, 2}:
        return [staff or 1 for staff in written]
    if not any(len({note.onset for note in voice.notes}) < _CHORDAL * len(voice.notes) for voice in voices):
        return own
    heights = [fmean(note.pitch.midi for note in voice.notes if note.pitch) for voice in voices]
    return [1 if height > (min(heights) + max(heights)) / 2 else 2 for height in heights]


def key_of(score: Score) -> Key:
    """The key of what stands under its first signature, unless the score was given one."""
    if score.key and score.key.endswith(("major", "minor")) and " " in score.key:
        return Key.parse(score.key)
    signatures = [(Fraction(0), score.sharps), *score.signature_changes, (score.length, None)]
    home = [(a, b) for (a, sharps), (b, _) in pairwise(signatures) if sharps == score.sharps]
    passage = notes_within(score, home)
    with prolog() as worker:
        return worker.find_key(passage if any(voice.notes for voice in passage.voices) else score)


def notes_within(score: Score, spans: list[tuple[Fraction, Fraction]]) -> Score:
    return score.with_notes(lambda _, note: note if any(a <= note.onset < b for a, b in spans) else None)


def phrase_marks(score: Score) -> dict[Fraction, int]:
    """Fermatas, and the ends of the melody's slurs that are longer than a bar."""
    staves = staff_numbers(score)
    long = (b for voice, a, b in score.slurs if staves[voice - 1] == 1 and b - a > score.metre_at(a).length)
    return dict.fromkeys(long, SLUR_END) | dict.fromkeys(score.fermatas, FERMATA)
