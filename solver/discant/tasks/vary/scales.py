"""The alphabets in which a melody is varied."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from discant.music.keys import Key
from discant.music.pitch import Pitch, signature_alterations
from discant.tasks.vary.melody import Scale

_PARALLEL = {"major": "minor", "ionian": "minor", "minor": "major", "aeolian": "major"}


def scale_of(final: Pitch, mode: str, sharps: int, used: Sequence[Pitch] = ()) -> Scale:
    """The signature's notes, each in the form that is commonest among those used."""
    forms = Counter((pitch.letter, pitch.alteration) for pitch in used)
    names = (
        Pitch(letter, max((own, own + 1, own - 1), key=lambda form: forms[letter, form]), 4)
        for letter, own in signature_alterations(sharps).items()
    )
    return Scale(tuple(names), final, mode, sharps)


def plain_scale(final: Pitch, mode: str, sharps: int) -> Scale:
    """Minor is harmonic."""
    return scale_of(final, mode, sharps, [final.moved(-1, -1)] * (mode == "minor"))


def parallel(scale: Scale) -> Scale | None:
    """The major or minor on the same tonic, whose steps lie on the same lines of the staff."""
    if scale.mode not in _PARALLEL:
        return None
    key = Key(scale.final, _PARALLEL[scale.mode])
    if abs(key.sharps) > 6:
        return None
    return plain_scale(key.tonic, key.mode, key.sharps)


def contradicts(heard: Scale, plain: Scale) -> bool:
    """Whether a melody is in another mode than the one named, rather than having accidentals in it."""
    pairs = zip(heard.names, plain.names, strict=True)
    changes = {
        ((own.letter - plain.final.letter) % 7 + 1, own.midi - due.midi) for own, due in pairs if own != due
    }
    if plain.mode in _PARALLEL:
        return any(degree == 3 for degree, _ in changes)
    return bool(changes - ({(7, 1)} if plain.mode == "dorian" else set()))


def with_names(scale: Scale, names: Sequence[Pitch]) -> Scale:
    own = {replace(name, octave=4) for name in names}
    return replace(scale, names=tuple(sorted(own, key=lambda name: name.height)))
