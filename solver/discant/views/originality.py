"""What `originality` gives, as text and JSON."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from discant.formats.json_forms import Json
from discant.formats.wording import bar_list, plural
from discant.repetition.likeness import Likeness
from discant.tasks.originality.api import Originality


def summary(result: Originality) -> str:
    return f"likeness to the nearest passage in {plural(result.pieces, 'piece')}; 1 is a copy"


def table(result: Originality) -> list[tuple[str, ...]]:
    rows = [("window", "mean", "highest", "where")]
    for length, windows in result.windows.items():
        bars, nearest = result.nearest(length)
        where = f"{bar_list(bars)}, like {nearest.source} from bar {nearest.bar}" if nearest.score else ""
        mean = fmean(each.score for each in windows)
        rows.append((plural(length, "bar"), f"{mean:.2f}", f"{nearest.score:.2f}", where))
    return [*rows]


def lines(result: Originality) -> Iterator[str]:
    yield summary(result)
    yield from (f"  note: {remark}" for remark in result.remarks)
    for window, mean, highest, where in table(result):
        yield f"{window:9} {mean:5} {highest:8} {where}".rstrip()


def json_form(result: Originality) -> Json:
    return {
        "windows": scores_json(result.windows),
        "sources": {
            str(length): [{"file": each.source, "bar": each.bar} if each.source else None for each in own]
            for length, own in result.windows.items()
        },
        "first_bar": result.score.first_bar,
        "pieces": result.pieces,
        "assumed": result.remarks,
    }


def scores_json(windows: Mapping[int, Sequence[Likeness]]) -> Json:
    return {str(length): [each.score for each in own] for length, own in windows.items()}
