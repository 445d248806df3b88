"""A rule as Prolog has grounded it: its findings, and the conditions under which each holds."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from discant.engines.problem import PER_BIT, LazyRule
from discant.grounding.glossary import Literal

COUNTED = ("at_most", "at_least", "excuse")
_REASONS = {
    "effort": "it has too many cases, or loops on notes that no solution has",
    "error": "some notes that could be chosen lead to an error (line {}: {})",
    "sorting": "it sorts by a key that some of the items lack",
    "combinations": "one of its goals depends on too many unknown notes at once",
    "unbound_members": "it collects terms that still have variables",
    "nested_lists": "it collects lists whose members are unknown too",
    "constraint": "a constraint still has variables without values at the end of its clause",
    "aggregate": "its kind of aggregate has no compiled form",
    "subject": "it reads the answer to a subject that is still unknown",
    "choices": "it reads a choice, which is made when the whole piece is checked",
    "extremes": "it relates too many voices' highest and lowest notes",
    "memory": "it would have to remember too many distant notes at once",
}


def to_cost(bits: Fraction) -> int:
    return _thousandths(bits.numerator, bits.denominator)


@lru_cache(4096)
def _thousandths(numerator: int, denominator: int) -> int:
    return round(Fraction(numerator * PER_BIT, denominator))


class Finding(NamedTuple):
    """A set of notes. For a chain of notes it stands for one set at each place in the voice."""

    known: tuple[int, ...]
    """Ids of notes in voices that are not open."""
    positions: tuple[int, ...]
    """Slots' variables, or for a chain the distances from its first note."""
    chain: int | None
    """The voice of a chain."""
    share: int = 0
    """Which addend, where its cost is a sum."""


class Proof(NamedTuple):
    kind: str
    amount: Fraction
    condition: list[Literal]
    anchor: int
    """In a chain, the position of the note that Prolog counted from."""

    def anchor_shapes(self) -> list[int]:
        """In a chain, those that the note at the anchor may have."""
        own = next(each for each in self.condition if each.kind == "shape" and each.subjects[0][1] == 0)
        return [shape for shape, bit in enumerate(reversed(f"{own.mask:b}"), own.skipped) if bit == "1"]


@dataclass(frozen=True)
class GroundRule:
    name: str
    weight: Fraction | None
    """What `weight/2` made of it, when a number."""
    findings: dict[Finding, list[Proof]]
    kinds: frozenset[str]
    """Of its proofs, or of its heads if it has none."""
    least: int | None
    """The limit of an `at_least`."""
    level: str
    """`anywhere`, `bars`, `slots`, `values`, or `lazy` when it has not been grounded."""
    cause: tuple[str, ...]
    """Why it is lazy: a key of `_REASONS`, and the details that it takes."""
    seconds: float
    """That Prolog took."""
    error_price: Fraction | None = None
    """Set by `with_errors_at`."""

    @property
    def can_ban(self) -> bool:
        return "forbid" in self.kinds or (self.weight is None and not self.kinds.isdisjoint(COUNTED))

    @property
    def always_bans(self) -> bool:
        """It finds an error whatever is chosen."""
        proofs = (proof for own in self.findings.values() for proof in own)
        return any(proof.kind == "forbid" and not proof.condition for proof in proofs)

    @property
    def limit(self) -> int | None:
        if "at_most" in self.kinds:
            return int(next(iter(self.findings.values()))[0].amount)
        return self.least

    @property
    def most_cost(self) -> Fraction:
        """No score is charged or credited more."""
        if not self.kinds.isdisjoint(COUNTED):
            return self.weight or Fraction(0)
        return sum((max(proof.amount for proof in proofs) for proofs in self.findings.values()), Fraction(0))

    def lazily(self, cause: str, *details: str) -> LazyRule:
        costs = "avoid" in self.kinds or (self.weight is not None and not self.kinds.isdisjoint(COUNTED))
        return LazyRule(
            self.name, self.can_ban, costs, "prefer" in self.kinds, _REASONS[cause].format(*details)
        )

    def with_errors_at(self, bits: Fraction) -> "GroundRule":
        """Each of its errors costs so much, and bans nothing."""

        def priced(proof: Proof) -> Proof:
            return proof._replace(kind="avoid", amount=bits) if proof.kind == "forbid" else proof

        return replace(
            self,
            error_price=bits,
            weight=bits if self.weight is None else self.weight,
            findings={finding: list(map(priced, proofs)) for finding, proofs in self.findings.items()},
            kinds=frozenset("avoid" if kind == "forbid" else kind for kind in self.kinds),
        )
