"""A style model: PPM counts for each viewpoint, and the file that holds them."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from discant.errors import InputError
from discant.formats.files import read_text, write_whole
from discant.music.score import Score
from discant.style.ppm import Counts, Ppm, count_grams, grams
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
        try:
            data = json.loads(read_text(path, limit=50_000_000))
            if data["format"] != FORMAT:
                raise ValueError("it has another format")
            if data["version"] > VERSION:
                raise InputError(f"{path}: a model of format version {data['version']}, from a newer Discant")
            return StyleModel(
                {name: _ppm(data["viewpoints"][name]) for name in VIEWPOINTS}, str(data["source"])
            )
        except KeyError as error:
            raise InputError(f"{path}: not a style model: {error} is missing") from None
        except (ValueError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(f"{path}: not a style model: {error}") from None

    def save(self, path: Path) -> None:
        viewpoints = {
            name: {
                "order": ppm.order,
                "counts": {" ".join(gram): n for gram, n in sorted(ppm.counts.items())},
            }
            for name, ppm in self.viewpoints.items()
        }
        data = {"format": FORMAT, "version": VERSION, "source": self.source, "viewpoints": viewpoints}
        write_whole(path, (json.dumps(data, indent=0) + "\n").encode())


def _ppm(data: Mapping[str, object]) -> Ppm:
    order, counts = data["order"], data["counts"]
    if not (isinstance(order, int) and 0 <= order <= MOST_ORDER):
        raise ValueError(f"an order must be from 0 to {MOST_ORDER}")
    if not (isinstance(counts, dict) and all(isinstance(n, int) and 0 < n < 2**53 for n in counts.values())):
        raise ValueError("counts must be positive whole numbers")
    return Ppm({tuple(gram.split()): count for gram, count in counts.items()}, order)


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
