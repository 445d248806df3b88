"""Where each choice stands among the notes.

The search must remember a choice from where it stands, and the notes before it until it is made. So it goes
just before the first notes at which a rule that reads it can be decided. A chord goes before its notes.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from discant.grounding.glossary import Definition, Literal, Notes
from discant.grounding.view import Choice, View
from discant.prolog.requests.grounding import Offer

_NEAR = 3
"""Notes or chords in each voice. A rule that reads more has the choice made before them all."""
_Subjects = tuple[frozenset[int], frozenset[int]]
"""Notes' ids, and choices' numbers."""


def placed_choices(offers: Sequence[Offer], proofs: Iterable[tuple[Notes, list[Literal]]],
                   roster: Sequence[tuple[Fraction, int]], view: View) -> list[Choice]:  # fmt: skip
    """A proof is its notes and its condition. The `roster` has each note's onset and voice."""
    defined: dict[Definition, _Subjects] = {}

    def subjects(conditions: Iterable[list[Literal]]) -> _Subjects:
        notes, choices = set[int](), set[int]()
        for literal in (literal for condition in conditions for literal in condition):
            if definition := literal.definition:
                if definition not in defined:
                    defined[definition] = subjects(definition.conditions)
                notes |= defined[definition][0]
                choices |= defined[definition][1]
            else:
                numbers = (n for n in literal.subjects if isinstance(n, int))
                (choices if literal.kind == "choice" else notes).update(numbers)
        return frozenset(notes), frozenset(choices)

    places: dict[int, tuple[Fraction, int]] = {}
    among_choices: set[frozenset[int]] = set()
    for listed, condition in proofs:
        read, choices = subjects([condition])
        notes = read or set(listed.ids)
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
    chords = (place.onset for place in view.score.chords if place.readings[1:])
    places |= {number: (next(chords), 0) for number, offer in enumerate(offers) if offer.is_chord}
    return [
        Choice(offer, number, onset, voice if voice in view.voices else min(view.voices, default=0))
        for number, offer in enumerate(offers)
        for onset, voice in [places.get(number, first)]
    ]
