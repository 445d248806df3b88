"""A report as people read it: errors first, each fault once, and no cost that only ranks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from discant.checking.report import Finding, Report, in_score_order
from discant.formats.wording import listed
from discant.music.score import PlacedNote

MOST_NAMED = 4
"""Of the places at which a fault comes again."""


def for_readers(report: Report) -> Report:
    quiet = [finding for finding in report.findings if only_ranks(finding, report)]
    faults = [finding for finding in report.findings if not only_ranks(finding, report)]
    merged = sorted(
        map(_merged, _overlapping(faults)), key=lambda each: (each.severity, in_score_order(each))
    )
    return replace(report, findings=tuple(merged), ranking_costs=(*report.ranking_costs, *quiet))


def only_ranks(finding: Finding, report: Report) -> bool:
    rule = report.rules.get(finding.rule)
    return finding.severity == "warning" and rule is not None and rule.is_quiet_at(finding.cost)


def _overlapping(findings: Sequence[Finding]) -> Iterator[list[Finding]]:
    """Runs of findings that say the same of the same voices, each sharing a note with one before it."""
    runs: list[list[Finding]] = []
    run_of: dict[tuple[object, PlacedNote], list[Finding]] = {}
    for finding in findings:
        voices = frozenset(note.voice for note in finding.notes)
        kind = finding.rule, finding.severity, finding.wording or finding.message, voices
        run = next((run_of[kind, note] for note in finding.notes if (kind, note) in run_of), None)
        if run is None:
            runs.append(run := [])
        run.append(finding)
        run_of.update(((kind, note), run) for note in finding.notes)
    return iter(runs)


def _merged(run: Sequence[Finding]) -> Finding:
    first, *later = run
    if not later:
        return first
    notes, again = dict.fromkeys(first.notes), []
    for finding in later:
        again += [note for note in finding.notes if note not in notes][:1]
        notes |= dict.fromkeys(finding.notes)
    if 0 < len(again) <= MOST_NAMED and not {note.pitch for note in again} & {
        note.pitch for note in first.notes
    }:
        sequel = f"It happens again at {listed(str(note.pitch) for note in again)}."
    else:
        sequel = f"It happens {len(run):,} times."
    cost = round(sum(finding.cost for finding in run), 3)
    return replace(first, message=f"{first.message} {sequel}", notes=tuple(notes), cost=cost)
