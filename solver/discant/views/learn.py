"""What `learn` gives, as text and JSON."""

from collections.abc import Iterator

from discant.formats.json_forms import Json
from discant.formats.wording import plural
from discant.tasks.learn.covering import Coverage
from discant.tasks.learn.learned import Learned


def lines(learned: Learned, saved: bool) -> Iterator[str]:
    remarks = list(learned.remarks)
    yield learned.text.rstrip() if learned.rules else f"Nothing was learned: {remarks.pop(0)}"
    yield from (f"% note: {remark}" for remark in remarks)
    if learned.rules and saved:
        yield f"% Saved {plural(len(learned.rules), 'rule')}."


def json_form(learned: Learned) -> Json:
    return {
        "program": learned.text,
        "rules": [{"name": r.name, "text": r.text, "coverage": _json(r.coverage)} for r in learned.rules],
        "coverage": _json(learned.coverage),
        "held_out": _json(learned.held_out),
        "ranked_higher": learned.ranked_higher,
        "rejected": learned.rejected and learned.rejected._asdict(),
        "rejected_held_out": learned.rejected_held_out and learned.rejected_held_out._asdict(),
        "remarks": learned.remarks,
        "skipped": learned.skipped,
    }


def _json(coverage: Coverage | None) -> dict[str, float] | None:
    return {**coverage._asdict(), "accuracy": round(coverage.accuracy, 4)} if coverage else None
