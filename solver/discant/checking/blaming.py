"""A report's faults, in a form in which a piece can be mended one place at a time."""

from collections.abc import Callable
from dataclasses import replace
from typing import cast

from discant.checking.report import Finding, Report
from discant.music.score import PlacedNote
from discant.prolog.scores import patience_for
from discant.prolog.worker import Worker

_MOST_BARS = 4


def is_local(finding: Finding) -> bool:
    """If not, it does not show where the piece should change."""
    return 0 < len(finding.bars) <= _MOST_BARS


class Blaming:
    def __init__(self, worker: Worker) -> None:
        """For the rules that the worker holds."""
        self._worker = worker
        self.families: dict[str, str] = {name: family for name, _, _, family, *_ in worker.described_rules()}

    def faults(self, report: Report, order: Callable[[Finding], float]) -> list[Finding]:
        """The errors and warnings of the score that the worker holds.

        An `at_most` blames as many of its places as are too many, the first in this `order`. An `at_least`
        blames no notes, since those that it names are what it wants more of.
        """
        faults = []
        for finding in report.findings:
            if (family := self.families[finding.rule]) == "at_most":
                limit, places = self._places(report, finding)
                faults += sorted(places, key=order)[: len(places) - limit]
            else:
                faults.append(replace(finding, notes=()) if family == "at_least" else finding)
        return faults

    def wanted(self, report: Report) -> list[Finding]:
        """The places of each `at_least` that has some, but too few."""
        lacking = (f for f in report.findings if f.notes and self.families[f.rule] == "at_least")
        return [place for finding in lacking for place in self._places(report, finding)[1]]

    def _places(self, report: Report, finding: Finding) -> tuple[int, list[Finding]]:
        goal, notes = f"{self.families[finding.rule]}(Rule, Limit, Notes)", report.score.placed_notes()
        answers = self._worker.query(goal, notes, patience_for(report.score))
        own = [each for each in answers if each["Rule"] == finding.rule]
        places = [replace(finding, notes=tuple(cast(list[PlacedNote], each["Notes"]))) for each in own]
        return cast(int, own[0]["Limit"]), places
