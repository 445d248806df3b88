"""Where each choice stands among the notes.

The search must remember a choice from where it stands, and the notes before it until it is made. So it goes
just before the first notes at which a rule that reads it can be decided.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from discant.grounding.conditions import DEFINED, Definitions, Literal, parts_of
from discant.grounding.view import Choice, View
from discant.prolog.requests.grounding import Offer

_NEAR = 3
"""Notes or chords in each voice. A rule that reads more has the choice made before them all."""
_Subjects = tuple[frozenset[int], frozenset[int]]
"""Notes' ids, and choices' numbers."""


def placed_choices(offers: Sequence[Offer], proofs: Iterable[list[Any]], definitions: Definitions,
                   roster: Sequence[tuple[Fraction, int]], view: View) -> list[Choice]:  # fmt: skip
    """A proof is its notes and its condition. The `roster` has each note's onset and voice."""
    defined: dict[int, _Subjects] = {}

    def subjects(conditions: Iterable[list[Literal]]) -> _Subjects:
        notes, choices = set[int](), set[int]()
        for kind, _, *own in (literal for condition in conditions for literal in condition):
            if kind in DEFINED:
                if own[0] not in defined:
                    defined[own[0]] = subjects(parts_of(definitions[own[0]]))
                notes |= defined[own[0]][0]
                choices |= defined[own[0]][1]
            else:
                (choices if kind == "choice" else notes).update(n for n in own if isinstance(n, int))
        return frozenset(notes), frozenset(choices)

    places: dict[int, tuple[Fraction, int]] = {}
    among_choices: set[frozenset[int]] = set()
    for listed, condition in proofs:
        read, choices = subjects([condition])
        notes = read or {note for note in listed if isinstance(note, int)}
        if choices and not notes:
            among_choices.add(choices)
        elif choices:
            own = {roster[note] for note in notes}
            place = max(own) if len(own) <= _NEAR * len(view.score.voices) else min(own)
            places |= {number: min(place, places.get(number, place)) for number in choices}
    for choices in sorted(among_choices, key=sorted):
        if near := [places[number] for number in choices if number in places]:
            places |= {number: min(near) for number in choices if number not in places}
    first = Fraction(0), 0
    return [
        Choice(offer, number, onset, voice if voice in view.voices else min(view.voices, default=0))
        for number, offer in enumerate(offers)
        for onset, voice in [places.get(number, first)]
    ]
