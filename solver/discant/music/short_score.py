"""Four parts on two staves, as hymn books and harmony exercises have them."""

from dataclasses import replace
from itertools import pairwise

from discant.errors import InputError
from discant.music.score import Score

_CLEFS = ("treble", "treble", "bass", "bass")
_SHARES_STAFF = [False, True, False, True]


def on_two_staves(score: Score) -> Score:
    """Soprano and alto share the upper staff, and tenor and bass the lower."""
    if len(score.voices) != len(_CLEFS):
        raise InputError(f"two staves take four voices, and it has {len(score.voices)}")
    layout = zip(score.voices, _CLEFS, _SHARES_STAFF, strict=True)
    return replace(
        score, voices=tuple(replace(v, clef=clef, shares_staff=shares) for v, clef, shares in layout)
    )


def on_own_staves(score: Score) -> Score:
    """A voice that had to share a staff gets the clef that fits it."""
    shared = {n - above for n, voice in enumerate(score.voices) if voice.shares_staff for above in (0, 1)}
    voices = (
        replace(v, clef=None, shares_staff=False) if n in shared else v for n, v in enumerate(score.voices)
    )
    return replace(score, voices=tuple(voices))


def on_staves(score: Score, staves: int) -> Score:
    if staves == len(score.voices):
        return on_own_staves(score)
    if staves != 2:
        raise InputError(f"staves is {staves}; give each voice its own, or put four voices on 2")
    return on_two_staves(score)


def is_short_score(score: Score) -> bool:
    """As opposed to piano music, whose layers may hold chords and change clefs."""
    return (
        [voice.shares_staff for voice in score.voices] == _SHARES_STAFF
        and tuple(voice.clef for voice in score.voices) == _CLEFS
        and all(a.end <= b.onset for voice in score.voices for a, b in pairwise(voice.notes))
    )
