"""Which errors of accepted exercises to excuse, and how: by a licence, or by making their rule a warning.

A licence counts only for errors that it has to do with. It must look at all the notes of the error, and some
licence of its kind must predict the error: where the exercises take that one, the rule mostly objects.
So a parallel fifth that happens to end on a neighbour note says nothing about neighbour notes.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from discant.tasks.learn.licences import Conduct, Error, Key, Need, Use

MOST_CIRCUMSTANCES = 2
BEYOND_CHANCE = 0.03
FEWEST_FOR_A_WARNING, WIDELY, WIDELY_IF_GRAVE = 4, 1 / 8, 1 / 2
"""An error becomes a warning if so many exercises still have it, and such a share of all."""
TELLING = 2
"""What a rejected exercise does so many times as often as an accepted one is no licence."""


class Place(NamedTuple):
    """An error in one of the exercises."""

    exercise: int
    error: Error


Match = tuple[Place, Use]


class Allowance(NamedTuple):
    rule: str
    licence: Key
    circumstances: tuple[Key, ...]
    support: Sequence[Match]


class Demotion(NamedTuple):
    """An error that becomes a warning."""

    rule: str
    support: Sequence[Place]


class Revision(NamedTuple):
    allowances: Sequence[Allowance]
    demotions: Sequence[Demotion]


def exercises_of(places: Iterable[Place]) -> int:
    return len({place.exercise for place in places})


def revise(good: Sequence[Conduct], bad: Sequence[Conduct], needs: Sequence[Need]) -> Revision:
    """Rejected exercises have a say only if they would otherwise be left without an error."""
    unopposed = _Reviser(good, [], 0, needs).revision()
    at_stake = [each for each in bad if each.errors and _is_freed(each, unopposed)]
    return _Reviser(good, at_stake, len(bad), needs).revision() if at_stake else unopposed


def _is_freed(conduct: Conduct, revision: Revision) -> bool:
    demoted = {demotion.rule for demotion in revision.demotions}
    return all(
        error.rule in demoted
        or any(
            (each.rule, each.licence) == (error.rule, use.licence)
            and use.listed <= error.notes
            and use.circumstances.issuperset(each.circumstances)
            for each in revision.allowances
            for use in conduct.uses
        )
        for error in conduct.errors
    )


def _matches(exercises: Sequence[Conduct]) -> dict[tuple[Key, str], list[Match]]:
    """By licence and rule: the errors that an `allow` would drop."""
    found: dict[tuple[Key, str], list[Match]] = defaultdict(list)
    for number, conduct in enumerate(exercises):
        by_note: dict[int, list[Use]] = defaultdict(list)
        for use in conduct.uses if conduct.errors else ():
            by_note[min(use.listed)].append(use)
        for error in conduct.errors:
            for use in (use for note in sorted(error.notes) for use in by_note[note]):
                if use.listed <= error.notes:
                    found[use.licence, error.rule].append((Place(number, error), use))
    return found


def _under(matches: Iterable[Match], circumstances: Collection[Key]) -> list[Match]:
    return [(place, use) for place, use in matches if use.circumstances.issuperset(circumstances)]


def _places(matches: Iterable[Match]) -> set[Place]:
    return {place for place, _ in matches}


class _Reviser:
    def __init__(
        self, good: Sequence[Conduct], at_stake: Sequence[Conduct], bad_count: int, needs: Sequence[Need]
    ) -> None:
        self._good, self._at_stake, self._bad_count, self._needs = good, at_stake, bad_count, needs
        self._against = _matches(at_stake)
        self._excused: set[Place] = set()

    def revision(self) -> Revision:
        granted = [each for key, matches in self._evidence() for each in self._granted(*key, matches)]
        for allowance in list(granted):
            own = _places(allowance.support)
            if any(each is not allowance and own <= _places(each.support) for each in granted):
                granted.remove(allowance)
        return Revision(sorted(granted, key=lambda each: each.rule), list(self._demotions()))

    def _evidence(self) -> list[tuple[tuple[Key, str], list[Match]]]:
        """In the order of the licences: the errors that each has to do with."""
        fitting = {
            key: [(p, use) for p, use in matches if p.error.notes <= use.seen and not p.error.is_grave]
            for key, matches in _matches(self._good).items()
        }
        taken: dict[Key, set[tuple[int, Use]]] = defaultdict(set)
        for number, conduct in enumerate(self._good):
            for use in conduct.uses:
                taken[use.licence].add((number, use))
        predicted = {
            (self._needs[licence[0]].kind, place)
            for (licence, _), matches in fitting.items()
            for place in _predicted(matches, taken[licence])
        }
        return [
            (key, [match for match in fitting[key] if (self._needs[key[0][0]].kind, match[0]) in predicted])
            for key in sorted(fitting)
        ]

    def _granted(self, licence: Key, rule: str, matches: Sequence[Match]) -> Iterator[Allowance]:
        """Usually once at most. It takes several clauses to go round what the rejected exercises do."""
        need, against = self._needs[licence[0]], self._against.get((licence, rule), [])
        while wanting := [match for match in matches if match[0] not in self._excused]:
            offers = []
            for circumstances in _narrowings(wanting) if against else [()]:
                helped = exercises_of(_places(_under(wanting, circumstances)))
                freed = exercises_of(_places(_under(against, circumstances)))
                usual = exercises_of(_places(_under(matches, circumstances)))
                if helped >= need.exercises and not self._tells_apart(usual, freed):
                    offers.append((freed - helped, len(circumstances), circumstances))
            if not offers:
                return
            support = _under(matches, chosen := min(offers)[-1])
            self._excused |= _places(support)
            yield Allowance(rule, licence, tuple(sorted({*chosen, *_limits(need, support)})), support)

    def _demotions(self) -> Iterator[Demotion]:
        left: dict[str, list[Place]] = defaultdict(list)
        for number, conduct in enumerate(self._good):
            for place in (Place(number, error) for error in conduct.errors):
                if place not in self._excused:
                    left[place.error.rule].append(place)
        for rule, places in sorted(left.items()):
            share = WIDELY_IF_GRAVE if any(place.error.is_grave for place in places) else WIDELY
            freed = sum(any(error.rule == rule for error in each.errors) for each in self._at_stake)
            count = exercises_of(places)
            if count >= max(FEWEST_FOR_A_WARNING, share * len(self._good)) and not self._tells_apart(
                count, freed
            ):
                yield Demotion(rule, places)

    def _tells_apart(self, good: int, bad: int) -> bool:
        return bad > 0 and bad / self._bad_count >= TELLING * good / len(self._good)


def _predicted(matches: Sequence[Match], taken: Collection[tuple[int, Use]]) -> set[Place]:
    """The errors of a rule that objects to most uses of a licence, or to most in one circumstance."""
    flagged = {(place.exercise, use.listed): use.circumstances for place, use in matches}
    every = {(number, use.listed): use.circumstances for number, use in taken}
    if 2 * len(flagged) > len(every):
        return _places(matches)
    hits, uses = (Counter(key for own in each.values() for key in own) for each in (flagged, every))
    telling = {key for key, count in hits.items() if count > 1 and 2 * count > uses[key]}
    return {place for place, use in matches if use.circumstances & telling}


def _narrowings(matches: Sequence[Match]) -> set[tuple[Key, ...]]:
    met = {use.circumstances for _, use in matches}
    return {
        some for own in met for n in range(MOST_CIRCUMSTANCES + 1) for some in combinations(sorted(own), n)
    }


def _limits(need: Need, support: Sequence[Match]) -> Iterator[Key]:
    """The circumstances that all the exercises keep to, where that is unlikely to be chance."""
    count = exercises_of(_places(support))
    for key in frozenset.intersection(*(use.circumstances for _, use in support)):
        if need.limits.get(key[0], 1) ** count <= BEYOND_CHANCE:
            yield key
