"""The alphabets in which a melody is varied."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from discant.music.keys import Key
from discant.music.pitch import Pitch, signature_alterations
from discant.variation.melody import Scale

_PARALLEL = {"major": "minor", "ionian": "minor", "minor": "major", "aeolian": "major"}


def scale_of(final: Pitch, mode: str, sharps: int, used: Sequence[Pitch] = ()) -> Scale:
    """The signature's notes, each in the form that is commonest among those used."""
    forms = Counter((pitch.letter, pitch.alteration) for pitch in used)
    names = (
        Pitch(letter, max((own, own + 1, own - 1), key=lambda form: forms[letter, form]), 4)
        for letter, own in signature_alterations(sharps).items()
    )
    return Scale(tuple(names), final, mode, sharps)


def parallel(scale: Scale) -> Scale | None:
    """The major or harmonic minor on the same tonic, whose steps lie on the same lines of the staff."""
    if scale.mode not in _PARALLEL:
        return None
    key = Key(scale.final, _PARALLEL[scale.mode])
    if abs(key.sharps) > 6:
        return None
    return scale_of(key.tonic, key.mode, key.sharps, [key.tonic.moved(-1, -1)])


def with_names(scale: Scale, names: Sequence[Pitch]) -> Scale:
    return replace(scale, names=tuple(dict.fromkeys(replace(name, octave=4) for name in names)))


def chromatic_names(sharps: int) -> list[Pitch]:
    """The twelve that lie nearest to a signature on the line of fifths."""
    return [Key.of_signature(fifths, "major").tonic for fifths in range(sharps - 3, sharps + 9)]
