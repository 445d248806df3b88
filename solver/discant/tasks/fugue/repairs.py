"""Mending a whole fugue: where its parts were joined, and what only the whole can show."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from discant.checking.blaming import is_local
from discant.checking.report import Finding, Report
from discant.engines.mending import Fault, Judged, Mender
from discant.tasks.fugue.draft import FIXED, Draft
from discant.tasks.fugue.filling import Mending, OpenPassage

_MOST_WARNINGS = 4
_TRIES = 4
"""At one place, before a note is left out."""
_TRIES_OF_THE_WHOLE = 6
_ROUNDS = 30


class Repair(Mender[Report, Finding]):
    """The solver rewrites one voice around each fault. If an error stays, its least firm note is left out."""

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft.rules.clock, "mending the fugue", _ROUNDS)
        assert draft.length
        self._draft, self._rules, self._whole = draft, draft.rules, (Fraction(0), draft.length)
        self._warnings = 0
        self._rewritten: list[tuple[Fraction, Fraction]] = []
        """In this round."""

    def attempt(self, is_mended: bool) -> list[Judged[Report]]:
        if not is_mended:
            return []
        self._rules.worker.know_chords([])
        self._rewritten.clear()
        self._report = self._rules.judge(self._rules.excerpt(self._draft.lines(*self._whole), self._whole[1]))
        return [Judged(len(self._report.errors), self._report.cost, self._report)]

    def is_late(self) -> bool:
        return self._warnings >= _MOST_WARNINGS

    def faults(self, latest: Sequence[Judged[Report]]) -> Iterator[Fault[Finding]]:
        """A fault of the whole comes last and alone, since any other change may bring it back."""
        findings = self._rules.blaming.faults(self._report, lambda f: min(self._loose(f), default=[FIXED])[0])
        worthy = (f for f in findings if f.severity == "error" or f.cost >= self._rules["worth_mending"])
        for finding in sorted(worthy, key=lambda f: (not is_local(f), f.severity, -f.cost)):
            loose, is_error = self._loose(finding), finding.severity == "error"
            if not is_local(finding):
                if not self._rewritten:
                    yield Fault(finding.rule, finding, is_error, _TRIES_OF_THE_WHOLE if is_error else 1)
            elif loose and not any(a <= onset < b for _, _, onset in loose for a, b in self._rewritten):
                place = finding.rule, loose[0][2] // self._rules.metre.length
                yield Fault(place, finding, is_error, _ROUNDS if is_error else 1)

    def mend(self, blame: Finding, times: int) -> bool:
        draft, rules, loose = self._draft, self._rules, self._loose(blame)
        self._warnings += blame.severity != "error"
        if is_local(blame):
            _, voice, onset = loose[(times - 1) % len(loose)]
            reach = rules.pulse * ((times + 1) // 2)
            start, end = onset - reach, onset + reach
            context = self._context(blame, times)
        else:
            voices = sorted({voice for _, voice, _ in loose} or range(len(draft.voices)))
            voice, (start, end), context = voices[(times - 1) % len(voices)], self._whole, self._whole
        self._rewritten.append((start, end))
        if is_local(blame) and times > _TRIES:
            draft.remove(*loose[0][1:])
        else:
            OpenPassage(
                draft, voice, start, end, mending=Mending(blame.rule, context, self._report.choices)
            ).fill()
        return True

    def _context(self, finding: Finding, times: int) -> tuple[Fraction, Fraction]:
        """What the solver must see to find the fault. Most rules need little more than its notes."""
        first, last = (extreme(note.onset for note in finding.notes) for extreme in (min, max))
        if not self._rules.is_of_the_whole(finding.rule):
            return first, last + self._rules.pulse * (times - 1)
        bar = self._rules.metre.length
        return (first // bar * bar, (last // bar + 1) * bar) if times < _TRIES else self._whole

    def _loose(self, finding: Finding) -> list[tuple[float, int, Fraction]]:
        """The firmness, voice and onset of those of its notes that may change, the least firm first."""
        named = {(note.voice - 1, note.onset) for note in finding.notes}
        firm = ((self._draft.firmness_at(voice, onset), voice, onset) for voice, onset in named)
        return sorted(each for each in firm if each[0] < FIXED)
