"""Reading the rules of one request as Prolog finishes them."""

from collections import deque
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import count
from typing import Any

from discant.clock import Clock
from discant.grounding.glossary import Glossary, Literal, Notes
from discant.grounding.rules import Finding, GroundRule, Proof


class Arrivals:
    def __init__(self, rows: Iterator[list[Any]], clock: Clock) -> None:
        """An empty row comes between the rules that may ban and the others."""
        self._rows, self._clock = rows, clock
        self._glossary = Glossary()
        self._unread = deque[list[Any]]()
        self._groups: list[list[GroundRule]] = [[]]
        self._findings: dict[Notes, tuple[Finding, int]] = {}
        self.had_undefined_arithmetic = False
        """In the rules that have come so far."""

    def all_proofs(self) -> Iterator[tuple[Notes, list[Literal]]]:
        """It waits for every rule, and comes before any is taken."""
        while self._receive():
            pass
        return (self._glossary.proof(proof)[1:] for row in self._unread if row for proof in row[-1])

    def rules(self, variables: Mapping[int, int], later: bool = False) -> Iterator[GroundRule]:
        """Those before the empty row, or the `later` ones. `variables` has that of each slot, by its id."""
        for index in count():
            while len(self._groups) <= later or (
                len(self._groups) == later + 1 and len(self._groups[-1]) <= index
            ):
                if not self._read(variables):
                    return
            if index == len(self._groups[later]):
                return
            yield self._groups[later][index]

    def _receive(self) -> bool:
        if (row := next(self._rows, None)) is None:
            return False
        if row:
            self._glossary.extend(row[0])
            self.had_undefined_arithmetic |= bool(row[1])
        self._unread.append(row[2:])
        return True

    def _read(self, variables: Mapping[int, int]) -> bool:
        if not (self._unread or self._receive()):
            return False
        if row := self._unread[0]:
            self._groups[-1].append(self._rule(variables, *row))
        else:
            self._groups.append([])
        self._unread.popleft()
        return True

    def _rule(self, variables: Mapping[int, int], name: str, weight: Any, least: list[int], heads: list[str],
              reached: list[str], seconds: float, proofs: list[list[int]]) -> GroundRule:  # fmt: skip
        self._clock.check(f"working on the rule {name}")
        findings: dict[Finding, list[Proof]] = {}
        kinds = set()
        for (kind, amount, share), notes, condition in map(self._glossary.proof, proofs):
            if notes not in self._findings:
                self._findings[notes] = _finding(notes, variables)
            finding, anchor = self._findings[notes]
            if share:
                finding = finding._replace(share=share)
            findings.setdefault(finding, []).append(Proof(kind, amount, condition, anchor))
            kinds.add(kind)
        level, *cause = reached
        return GroundRule(
            name,
            None if weight in ("written", "hard") else Fraction(weight),
            findings,
            frozenset(heads if cause or least else kinds),
            next(iter(least), None),
            level,
            tuple(cause),
            seconds,
        )


def _finding(notes: Notes, variables: Mapping[int, int]) -> tuple[Finding, int]:
    """With the position of the note that Prolog counted from, if it is a chain."""
    known = tuple([number for number in notes.ids if number not in variables])
    if not notes.chain:
        return Finding(known, tuple([variables[n] for n in notes.ids if n in variables]), None), 0
    voice, start = notes.chain[0]
    return Finding(known, tuple([offset - start for _, offset in notes.chain]), voice), -start
