"""Naming the keys of the piano: G sharp or A flat.

A name is a place on the line of fifths, on which C is 0, G is 1 and F is -1.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, pairwise

from discant.music.pitch import Pitch
from discant.music.score import Note, Score, pitch_of

EVERY_NAME = range(-15, 20)
"""From F double flat to B double sharp."""
_NEIGHBOURHOOD = 12
"""The notes before and after one that show the key of the moment."""
_TRITONE = 6
"""In fifths. Wider intervals are augmented or diminished ones that are seldom written."""
_ODD_STEP, _ODD_CHORD = 6, 3
"""An odd interval to the next note, or to one that is met, weighs as so many fifths of distance."""


def twelve_names(sharps: int, tonic: Pitch | None = None) -> range:
    """The signature's seven, with two flatter and three sharper, moved so as to hold the leading note."""
    flattest = sharps - 3 if tonic is None else max(sharps - 4, tonic.fifths - 6)
    flattest = max(EVERY_NAME[0], min(flattest, EVERY_NAME[-12]))
    return range(flattest, flattest + 12)


def spellings(midi: int, names: Iterable[int]) -> list[Pitch]:
    """That key of the piano under each of the names that it can have."""
    letters = ((4 * name % 7, (name + 1) // 7) for name in names if (7 * name - midi) % 12 == 0)
    return [Pitch(letter, sign, (midi - sign) // 12 - 1) for letter, sign in letters]


def spell(midi: int, sharps: int = 0, tonic: Pitch | None = None) -> Pitch:
    return spellings(midi, twelve_names(sharps, tonic))[0]


def fitting_signature(pitches: Iterable[Pitch], written: int | None = None) -> int:
    """The signature that leaves the fewest keys of the piano outside its scale.

    The written one stands unless it is far worse, as is a sequencer's C major over music in E.
    """
    classes = Counter(pitch.midi % 12 for pitch in pitches)

    def outside(sharps: int) -> int:
        return classes.total() - sum(classes[7 * name % 12] for name in range(sharps - 1, sharps + 6))

    best = min(range(-7, 8), key=lambda sharps: (outside(sharps), abs(sharps - (written or 0))))
    tolerance = classes.total() / (4 if written else 10)
    return written if written is not None and outside(written) - outside(best) <= tolerance else best


def spelled_in_key(score: Score, sharps: int | None = None) -> Score:
    """A score that came as key numbers, spelled for each of its signatures, or else for the one given."""
    if score.spelled:
        return score
    signatures = [(Fraction(0), score.sharps), *score.signature_changes, (score.length, None)]
    notes = [(voice, note) for voice, note in score.in_order() if note.pitch]
    onsets = [note.onset for _, note in notes]
    spelled: dict[tuple[int, Note], Pitch] = {}
    for (start, written), (end, _) in pairwise(signatures):
        if passage := notes[bisect_left(onsets, start) : bisect_left(onsets, end)]:
            is_given = sharps is not None and written == score.sharps
            signature = sharps if is_given else fitting_signature((pitch_of(n) for _, n in passage), written)
            spelled |= zip(passage, _spelled_passage(passage, signature or 0), strict=True)
    return score.with_notes(lambda number, note: replace(note, pitch=spelled.get((number, note))))


def _spelled_passage(passage: Sequence[tuple[int, Note]], sharps: int) -> list[Pitch]:
    """First by the signature alone. Then each note outside it takes the name that suits those around it."""
    midis = [pitch_of(note).midi for _, note in passage]
    last_onset = passage[-1][1].onset
    final = spell(min(pitch_of(note).midi for _, note in passage if note.end > last_onset), sharps)
    flattest = max(twelve_names(sharps)[0], twelve_names(sharps, final)[0])
    pitches = [spellings(midi, range(flattest, flattest + 12))[0] for midi in midis]

    following, beside = _neighbours(passage)
    sums = [0, *accumulate(pitch.fifths for pitch in pitches)]

    def strain(index: int, pitch: Pitch) -> float:
        """How far the name lies from the key and from the notes around, and its odd intervals."""
        first, after = max(0, index - _NEIGHBOURHOOD), min(len(pitches), index + _NEIGHBOURHOOD + 1)
        local_centre = (sums[after] - sums[first]) / (after - first)
        odd = [other for other in beside[index] if abs(pitch.fifths - pitches[other].fifths) > _TRITONE]
        return (
            abs(pitch.fifths - flattest - 5.5)
            + abs(pitch.fifths - local_centre - 0.5)
            + sum(_ODD_STEP if other == following.get(index) else _ODD_CHORD for other in odd)
        )

    for index in reversed(range(len(pitches))):
        if not -1 <= pitches[index].fifths - sharps <= 5:
            choices = [pitch for pitch in spellings(midis[index], EVERY_NAME) if pitch.octave >= 0]
            pitches[index] = min(choices or [pitches[index]], key=lambda pitch: strain(index, pitch))
    return pitches


def _neighbours(passage: Sequence[tuple[int, Note]]) -> tuple[dict[int, int], list[list[int]]]:
    """For each note, the next of its voice; and that one with those that it meets."""
    following: dict[int, int] = {}
    latest: dict[int, int] = {}
    beside: list[list[int]] = [[] for _ in passage]
    sounding: list[int] = []
    for index, (voice, note) in enumerate(passage):
        sounding = [other for other in sounding[-_NEIGHBOURHOOD:] if passage[other][1].end > note.onset]
        for other in sounding:
            beside[index].append(other)
            beside[other].append(index)
        if voice in latest and latest[voice] not in sounding:
            following[latest[voice]] = index
            beside[latest[voice]].append(index)
        latest[voice] = index
        sounding.append(index)
    return following, beside
