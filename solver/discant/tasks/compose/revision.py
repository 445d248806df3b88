"""Writing, checking and rewriting, until a piece keeps the rules."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from discant.checking.report import Finding, Report
from discant.music.score import Score
from discant.tasks.compose.chain import OUTLINE
from discant.tasks.compose.draft import Draft, NoBridge
from discant.tasks.compose.joins import Placed
from discant.tasks.compose.penalties import ERROR_BITS, Fault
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
    rank: tuple[int, float]
    """Its errors, and the cost of its warnings and of the joins that the corpus lacks."""


def revised(draft: Draft, transitions: Transitions, judge: Callable[[Score], Report]) -> Version:
    """The best version. It has errors if MOST_ROUNDS did not remove them."""
    best, restarts = None, 0
    size = max(1, draft.layout.end / draft.layout.bar / _USUAL_BARS) ** 0.5
    returns: Counter[tuple[str, int]] = Counter()
    for rounds in range(1, MOST_ROUNDS + 1):
        try:
            draft.complete()
        except NoBridge:
            if best and not best.report.errors:
                break
            if (restarts := restarts + 1) > _RESTARTS:
                raise
            draft.written.clear()
            continue
        slices = draft.slices()
        report, joins = judge(score_of(draft.layout, slices)), transitions.of(slices)
        unseen = draft.layout.model.preferences.unseen_join_cost * sum(not join.seen for join in joins)
        latest = Version(slices, report, joins, (len(report.errors), report.cost + unseen))
        best = latest if best is None or latest.rank < best.rank else best
        is_grave = any(warning.cost >= _GRAVE for warning in best.report.warnings)
        spent = max(rounds / _POLISHING_ROUNDS, draft.effort / _POLISHING_EFFORT)
        is_late = spent > size * (1.5 if is_grave else 1)
        if is_late and not best.report.errors:
            break
        for finding in (*latest.report.findings, *latest.report.gains):
            _penalise(draft, slices, finding)
        if not _erase_faults(draft, latest, returns, is_late):
            break
    assert best
    return best


def _erase_faults(
    draft: Draft, version: Version, returns: Counter[tuple[str, int]], errors_only: bool
) -> bool:
    """Whether anything was erased. A fault that returns is cleared more widely. Gains are sought anywhere."""
    layout, report = draft.layout, version.report
    faults = {}
    for finding in report.errors if errors_only else report.findings:
        times = [layout.tick(note.onset) for note in finding.notes]
        time = max(times) if times else int(draft.random.integers(layout.start, layout.end))
        time -= layout.copy_at(time)[1]
        faults[finding.rule, time // layout.bar] = time, finding.severity == "error" or finding.cost >= _GRAVE
    for onset in (t.onset for t in version.transitions if not t.seen and not errors_only):
        time = layout.tick(onset) - layout.copy_at(layout.tick(onset))[1]
        faults["", time // layout.bar] = time, False
    erased = False
    draft.backoffs.clear()
    for (rule, bar), (time, is_grave) in faults.items():
        returns[rule, bar] += 1
        segment, backoff = layout.copy_at(time)[0], min(OUTLINE, returns[rule, bar] // _BACKS_OFF_AFTER)
        if is_grave:
            draft.backoffs[segment] = max(draft.backoffs[segment], backoff)
        if is_grave or returns[rule, bar] <= _GIVES_UP_AFTER:
            reach = layout.bar * (1 + returns[rule, bar] % 4) // 2
            if is_grave and backoff:
                erased |= draft.erase_around_copies(segment, [time], reach)
            else:
                erased |= draft.erase(time - reach, time + reach)
    if report.gains and not report.errors:
        time = int(draft.random.integers(layout.start, layout.end))
        erased |= draft.erase(time - 2 * layout.bar, time + 2 * layout.bar)
    return erased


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
    fault = Fault(before, after, time in layout.closes, slices[index].length)
    if is_join and before:
        draft.penalties.add_here(segment, time - later, fault._replace(before=frozenset()), bits / 4)
    draft.penalties.add(finding.rule, segment, time - later, fault, bits, layout.bar)
