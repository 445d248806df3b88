"""The tables that the benchmark prints."""

from collections import defaultdict
from itertools import combinations
from statistics import geometric_mean
from typing import NamedTuple

from answers import UNPROVED
from calls import Case
from checkouts import Measure

WORST = 12


class Row(NamedTuple):
    group: str
    case: Case
    way: str
    old: Measure
    new: Measure

    @property
    def ratio(self):
        """How many times as fast. None if that is not known, or if a time limit decides it."""
        ends_by_itself = all(not each.failure and not _gave_up(each) for each in (self.old, self.new))
        if not ends_by_itself or self.case.time_needed or (self.old.capped and self.new.capped):
            return None
        return self.old.seconds / self.new.seconds

    @property
    def ratio_text(self):
        return f"{'>' * self.old.capped}{'<' * self.new.capped}{self.ratio:.1f}" if self.ratio else ""

    @property
    def differs(self):
        runs = zip(self.old.answers, self.new.answers, strict=False)
        pairs = (pair for run in runs for pair in zip(*run, strict=True))
        return any(a != b for a, b in pairs if a and b and not (a + b).count(UNPROVED))

    @property
    def is_wrong(self):
        return self.differs or bool(self.new.failure)


def _gave_up(measure):
    return any(None in run for run in measure.answers)


def _cells(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def _table(title, *columns):
    print(f"\n{title}\n")
    _cells(*columns)
    print("|---" * len(columns) + "|")


def _time(measure):
    if measure.failure:
        return "failed"
    if measure.capped:
        return f"capped at {measure.seconds:g} s"
    return f"{measure.seconds:.2f} s" if measure.seconds >= 1 else f"{measure.seconds * 1000:.3g} ms"


def _answer(measure):
    first = measure.answers[0] if measure.answers else []
    return measure.failure or "; ".join("limit reached" if each is None else each for each in first)


def heading(group, description):
    columns = (
        "Case",
        "Way",
        "Baseline",
        "Now",
        "Ratio",
        "Baseline MB",
        "MB",
        f"Answer ({UNPROVED} unproved)",
    )
    _table(f"{group}: {description}", *columns)


def show(row):
    old, new = _answer(row.old), _answer(row.new)
    answer = f"both {new}" if old == new else f"{new or 'none'} (baseline: {old or 'none'})"
    _cells(
        row.case.name,
        row.way,
        _time(row.old),
        _time(row.new),
        row.ratio_text,
        *(f"{each.megabytes:.0f}" for each in (row.old, row.new)),
        "DIFFERENT: " * row.differs + (answer if old or new else ""),
    )


def summary(rows):
    rated = [row for row in rows if row.ratio]
    _means(rated)
    _growth(rows)
    _table("The worst ratios", "Group", "Case", "Way", "Ratio")
    for row in sorted(rated, key=lambda row: row.ratio)[:WORST]:
        _cells(row.group, row.case.name, row.way, row.ratio_text)
    wrong = [f"{row.case.name} ({row.way})" for row in rows if row.is_wrong]
    print(f"\nFailed or different: {'; '.join(wrong)}" if wrong else "\nAll proved costs and counts agree.")


def _means(rated):
    ratios = defaultdict(list)
    for row in rated:
        ratios[row.group, row.way].append(row.ratio)
    _table("Geometric means, counting a capped run as its cap", "Group", "Way", "Cases", "Ratio")
    for (group, way), own in ratios.items():
        _cells(group, way, str(len(own)), f"{geometric_mean(own):.2f}")


def _growth(rows):
    pairs = [
        (short, long)
        for short, long in combinations(rows, 2)
        if short.case.series
        and (short.case.series, short.way, 10 * short.case.bars)
        == (long.case.series, long.way, long.case.bars)
    ]
    if pairs:
        _table(
            "What ten times the bars cost",
            "Case",
            "Way",
            "Time",
            "Memory",
            "Baseline time",
            "Baseline memory",
        )
    for short, long in pairs:
        _cells(long.case.name, long.way, *_factors(short.new, long.new), *_factors(short.old, long.old))


def _factors(short, long):
    if short.capped or short.failure or long.failure or _gave_up(short) or _gave_up(long):
        return "", ""
    at_least = ">" * long.capped
    return (
        f"{at_least}{long.seconds / short.seconds:.1f}",
        f"{at_least}{long.megabytes / short.megabytes:.1f}",
    )
