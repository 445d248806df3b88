"""Writing, checking and rewriting, until a piece keeps the rules."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from discant.checking.blaming import Blaming, is_local
from discant.checking.report import Finding, Report
from discant.engines.mending import Fault, Judged, Mender
from discant.music.score import Score
from discant.tasks.compose.chain import OUTLINE
from discant.tasks.compose.draft import Draft, NoBridge
from discant.tasks.compose.joins import Placed
from discant.tasks.compose.penalties import ERROR_BITS, Blamed
from discant.tasks.compose.realising import Transition, Transitions, notes_of, score_of
from discant.tasks.compose.slices import code_of

MOST_ROUNDS = 60
_POLISHING_ROUNDS = 7
_POLISHING_EFFORT = 4_000_000
"""After either, a draft without an error will do."""
_USUAL_BARS = 24
"""A longer piece gets more."""
_RESTARTS = 3
_GRAVE = 8
"""A warning of so many bits gets half as many rounds again."""
_GIVES_UP_AFTER = 3
"""A warning that comes back so often at one place is left alone."""
_BACKS_OFF_AFTER = 4
"""An error that comes back so often makes its segment back off by a level."""


class Version(NamedTuple):
    slices: list[Placed]
    report: Report
    transitions: list[Transition]


class Spot(NamedTuple):
    time: int
    """In the first copy of its segment."""
    is_grave: bool


class Revision(Mender[Version, Spot]):
    """A version's cost is that of its warnings, and of the joins that the corpus lacks."""

    def __init__(self, draft: Draft, transitions: Transitions, judge: Callable[[Score], Report],
                 blaming: Blaming) -> None:  # fmt: skip
        super().__init__(draft.clock, "revising a draft", MOST_ROUNDS)
        self._draft, self._transitions, self._judge, self._blaming = draft, transitions, judge, blaming
        self._restarts, self._seeks_gains = 0, False

    def attempt(self, is_mended: bool) -> list[Judged[Version]]:
        draft, layout = self._draft, self._draft.layout
        if self._seeks_gains:
            time = self._anywhere()
            is_mended |= draft.erase(time - 2 * layout.bar, time + 2 * layout.bar)
        if not (is_mended and self._completes()):
            return []
        slices = draft.slices()
        report, joins = self._judge(score_of(layout, slices)), self._transitions.of(slices)
        unseen = layout.model.preferences.unseen_join_cost * sum(not join.seen for join in joins)
        self._seeks_gains = bool(report.gains and not report.errors)
        return [Judged(len(report.errors), report.cost + unseen, Version(slices, report, joins))]

    def _completes(self) -> bool:
        while True:
            try:
                self._draft.complete()
            except NoBridge:
                if self.best and not self.best.errors:
                    return False
                self._restarts += 1
                if self._restarts > _RESTARTS:
                    raise
                self._draft.written.clear()
            else:
                return True

    def is_late(self) -> bool:
        assert self.best
        layout, warnings = self._draft.layout, self.best.candidate.report.warnings
        size: float = max(1, layout.end / layout.bar / _USUAL_BARS) ** 0.5
        spent = max(self.round / _POLISHING_ROUNDS, self._draft.effort / _POLISHING_EFFORT)
        return spent > size * (1.5 if any(warning.cost >= _GRAVE for warning in warnings) else 1)

    def faults(self, latest: Sequence[Judged[Version]]) -> Iterator[Fault[Spot]]:
        draft, layout, (slices, report, joins) = self._draft, self._draft.layout, latest[0].candidate
        findings = list(map(self._narrowed, self._blaming.faults(report, lambda _: draft.random.random())))
        wanted = [replace(place, severity="gain", cost=-_GRAVE) for place in self._blaming.wanted(report)]
        for finding in (*findings, *report.gains, *wanted):
            _penalise(draft, slices, finding)
        draft.backoffs.clear()

        def fault(rule: str, time: int, is_error: bool = False, cost: float = 0) -> Fault[Spot]:
            spot = Spot(time - layout.copy_at(time)[1], is_error or cost >= _GRAVE)
            tries = MOST_ROUNDS if spot.is_grave else _GIVES_UP_AFTER
            return Fault((rule, spot.time // layout.bar), spot, is_error, tries)

        faults = [fault(f.rule, self._time_of(f), f.severity == "error", f.cost) for f in findings]
        faults += [fault("", layout.tick(join.onset)) for join in joins if not join.seen]
        return iter({each.place: each for each in faults}.values())

    def mend(self, blame: Spot, times: int) -> bool:
        draft, (time, is_grave) = self._draft, blame
        segment, reach = draft.layout.copy_at(time)[0], draft.layout.bar * (1 + times % 4) // 2
        if not is_grave or not (backoff := min(OUTLINE, times // _BACKS_OFF_AFTER)):
            return draft.erase(time - reach, time + reach)
        draft.backoffs[segment] = max(draft.backoffs[segment], backoff)
        return draft.erase_around_copies(segment, [time], reach)

    def _narrowed(self, finding: Finding) -> Finding:
        """Of notes all over the piece, those of one bar are blamed."""
        if is_local(finding) or not finding.notes:
            return finding
        bar = self._draft.random.choice(finding.bars)
        return replace(finding, notes=tuple(note for note in finding.notes if note.bar == bar))

    def _time_of(self, finding: Finding) -> int:
        onsets = [note.onset for note in finding.notes]
        return self._draft.layout.tick(max(onsets)) if onsets else self._anywhere()

    def _anywhere(self) -> int:
        return int(self._draft.random.integers(self._draft.layout.start, self._draft.layout.end))


def _penalise(draft: Draft, slices: Sequence[Placed], finding: Finding) -> None:
    """The blame falls on the slice where the last of its notes starts, and the slice before."""
    layout = draft.layout
    if not finding.notes:
        return
    time = layout.tick(max(note.onset for note in finding.notes))
    index = bisect_right(slices, time, key=lambda each: each.time) - 1
    bits = ERROR_BITS if finding.severity == "error" else 2 * finding.cost

    def named(index: int, is_last: bool) -> frozenset[tuple[int, int]]:
        """Those of its notes that are in that slice, as they are in the first copy."""
        up = layout.copy_at(slices[index].time)[2]
        there = {(voice, code) for voice, code, _ in notes_of(layout, slices[index])}
        own = [n for n in finding.notes if is_last or layout.tick(n.onset) < time]
        notes = {(note.voice, code_of(note.pitch)) for note in own}
        return frozenset((voice, code - up) for voice, code in notes & there)

    after, before = named(index, True), named(index - 1, False) if index else frozenset()
    starts_here = {(n.voice, code_of(n.pitch)) for n in finding.notes if layout.tick(n.onset) == time}
    before = frozenset() if before <= after and not before & starts_here else before
    segment, later, _ = layout.copy_at(time)
    is_join = time - later == layout.spans[segment][0]
    fault = Blamed(before, after, time in layout.closes, slices[index].length)
    if is_join and before:
        draft.penalties.add_here(segment, time - later, fault._replace(before=frozenset()), bits / 4)
    draft.penalties.add(finding.rule, segment, time - later, fault, bits, layout.bar)
