"""The alphabets in which a melody is varied."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from discant.music.keys import signature_of
from discant.music.pitch import Pitch, signature_alterations
from discant.prolog.worker import Worker
from discant.tasks.vary.melody import Scale

_MOST_SHARPS = 6


def scale_of(final: Pitch, mode: str, sharps: int, used: Sequence[Pitch]) -> Scale:
    """The signature's notes, each in the form that is commonest among those used."""
    forms = Counter((pitch.letter, pitch.alteration) for pitch in used)
    names = (
        Pitch(letter, max((own, own + 1, own - 1), key=lambda form: forms[letter, form]), 4)
        for letter, own in signature_alterations(sharps).items()
    )
    return Scale(tuple(names), final, mode, sharps)


def plain_scale(worker: Worker, final: Pitch, mode: str) -> Scale:
    """The scale in which a melody is recast."""
    signed = scale_of(final, mode, signature_of(final, mode), ())
    altered = dict(worker.defined("scale_alteration", mode))
    names = (name.moved(0, altered.get(_degree(name, final), 0)) for name in signed.names)
    return replace(signed, names=tuple(names))


def parallel_scales(worker: Worker, scale: Scale) -> list[Scale]:
    """They have the same tonic, so their steps lie on the same lines of the staff."""
    modes = worker.defined("parallel_mode", scale.mode)
    scales = (plain_scale(worker, scale.final, mode) for [mode] in modes)
    return [each for each in scales if abs(each.sharps) <= _MOST_SHARPS]


def contradicts(worker: Worker, heard: Scale, plain: Scale) -> bool:
    """Whether a melody is in another mode than the one named, rather than having accidentals in it."""
    return any(
        worker.defined("contradicts_mode", plain.mode, _degree(own, plain.final), own.midi - due.midi)
        for own, due in zip(heard.names, plain.names, strict=True)
        if own != due
    )


def _degree(name: Pitch, final: Pitch) -> int:
    return (name.letter - final.letter) % 7 + 1


def with_names(scale: Scale, names: Sequence[Pitch]) -> Scale:
    own = {replace(name, octave=4) for name in names}
    return replace(scale, names=tuple(sorted(own, key=lambda name: name.height)))
