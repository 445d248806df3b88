"""A style model: PPM counts for each viewpoint, and the file that holds them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from discant.music.score import Score
from discant.style.ppm import Counts, Ppm, count_grams, grams
from discant.style.storage import checked_counts, load_model_file, save_model_file
from discant.style.viewpoints import VIEWPOINTS, phrases

FORMAT, VERSION = "discant-style-model", 1
SHIPPED = Path(__file__).with_name("palestrina.json")
MOST_ORDER = 4

Sequences = dict[str, list[list[str]]]
"""One piece: for each viewpoint, the symbols of each phrase."""


@dataclass(frozen=True)
class StyleModel:
    viewpoints: Mapping[str, Ppm]
    source: str

    @staticmethod
    def load(path: Path) -> "StyleModel":
        def build(data: Any) -> StyleModel:
            return StyleModel(
                {name: _ppm(data["viewpoints"][name]) for name in VIEWPOINTS}, str(data["source"])
            )

        return load_model_file(path, FORMAT, VERSION, "style", build)

    def save(self, path: Path) -> None:
        viewpoints = {
            name: {
                "order": ppm.order,
                "counts": {" ".join(gram): n for gram, n in sorted(ppm.counts.items())},
            }
            for name, ppm in self.viewpoints.items()
        }
        save_model_file(path, FORMAT, VERSION, {"source": self.source, "viewpoints": viewpoints})


def _ppm(data: Mapping[str, object]) -> Ppm:
    order, counts = data["order"], data["counts"]
    if not (isinstance(order, int) and 0 <= order <= MOST_ORDER):
        raise ValueError(f"an order must be from 0 to {MOST_ORDER}")
    return Ppm(checked_counts(counts), order)


def sequences_of(score: Score) -> Sequences:
    lines = list(phrases(score))
    return {
        name: [
            [symbol for event in line if (symbol := viewpoint.symbol(event)) is not None] for line in lines
        ]
        for name, viewpoint in VIEWPOINTS.items()
    }


def _counts(pieces: Sequence[Sequences], name: str) -> Counts:
    return count_grams((line for piece in pieces for line in piece[name]), VIEWPOINTS[name].order)


def fit(pieces: Sequence[Sequences], source: str) -> StyleModel:
    return StyleModel(
        {name: Ppm(_counts(pieces, name), view.order) for name, view in VIEWPOINTS.items()}, source
    )


def cross_validate(pieces: Sequence[Sequences], folds: int) -> dict[str, float]:
    """Bits per note under each viewpoint, when each run of pieces is predicted from all the others."""
    cuts = [len(pieces) * fold // folds for fold in range(folds + 1)]
    figures = {}
    for name, viewpoint in VIEWPOINTS.items():
        everything, bits, notes = _counts(pieces, name), 0.0, 0
        for fold in range(folds):
            held = pieces[cuts[fold] : cuts[fold + 1]]
            model = Ppm(everything - _counts(held, name), viewpoint.order)
            tests = Counter(
                gram for piece in held for line in piece[name] for gram in grams(line, viewpoint.order)
            )
            bits += sum(count * model.bits(gram[:-1], gram[-1]) for gram, count in tests.items())
            notes += tests.total()
        if notes:
            figures[name] = bits / notes
    return figures
