"""The learned numbers of harmony: tables of costs in bits, whose rows and columns have names."""

from collections.abc import Iterable, Mapping
from functools import cache
from math import prod
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from discant.style.storage import load_model_file, save_model_file

FORMAT, VERSION = "discant-harmony-model", 1
REACH = 10
"""Distances on the line of fifths are told apart up to this."""
FIFTHS = 2 * REACH + 1
FACTORS = 6
"""None, and those from the root to the ninth."""
MOVES = 4
"""The chord stays, its root stays, its key stays, or none does."""
TABLES: dict[str, tuple[str | int, ...]] = {
    "role": ("note", FACTORS, 2, 2),
    "presence": ("presence", "quality", FACTORS),
    "degree": ("anchor", 2, FIFTHS),
    "numeral": ("place", "numeral"),
    "stem": ("place", "stem"),
    "shape": ("place", "shape"),
    "line_stem": ("line", "stem", FIFTHS),
    "line_numeral": ("side", "numeral", FIFTHS),
    "numerals": ("numeral", "numeral"),
    "shapes": ("shape", "shape", FIFTHS),
    "approach": ("quality", FIFTHS, "stem"),
    "keys": (2, 2, FIFTHS),
    "leaving": ("stem",),
    "entering": ("stem",),
    "move": ("step", MOVES),
    "roots": ("passage", FIFTHS, FIFTHS),
    "outer_voices": ("motion", FIFTHS, FIFTHS),
}
"""For each axis, the kind of its names, or its size."""
_MOST_WEIGHTS = 20_000_000
Numbers = NDArray[np.intp]


class HarmonyModel:
    """All tables lie in one array. An unknown name has the number 0, whose costs stay 0."""

    def __init__(self, names: Mapping[str, Iterable[str]], source: str = "", credit: str = "") -> None:
        self.source, self.credit = source, credit
        self.names = {kind: {name: n for n, name in enumerate(own, 1)} for kind, own in names.items()}
        self.shapes = {
            table: tuple(axis if isinstance(axis, int) else len(self.names[axis]) + 1 for axis in axes)
            for table, axes in TABLES.items()
        }
        self.starts, size = {}, 0
        for table, shape in self.shapes.items():
            self.starts[table], size = size, size + prod(shape)
        if size > _MOST_WEIGHTS:
            raise ValueError("it has too many names")
        self.weights = np.zeros(size)

    def numbers(self, kind: str, names: Iterable[str]) -> Numbers:
        known = self.names[kind]
        return np.array([known.get(name, 0) for name in names], np.intp)

    def cells(self, table: str, *indices: Numbers | int) -> Numbers:
        """Places in `weights`. The indices are broadcast, so the smallest should come first."""
        shape = self.shapes[table]
        parts = [np.asarray(index) * prod(shape[axis + 1 :]) for axis, index in enumerate(indices)]
        return np.asarray(sum(sorted(parts, key=np.size), self.starts[table]))

    def table(self, name: str) -> NDArray[np.float64]:
        shape = self.shapes[name]
        return self.weights[self.starts[name] :][: prod(shape)].reshape(shape)

    def save(self, path: str | Path) -> None:
        """A table is written as text: the gap before each cell that is not 0, and its tenths of a bit."""
        tables = {}
        for name in TABLES:
            tenths = np.rint(10 * self.table(name).ravel()).astype(int)
            cells = np.flatnonzero(tenths)
            pairs = np.column_stack([np.diff(cells, prepend=0), tenths[cells]])
            tables[name] = " ".join(map(str, pairs.ravel()))
        names = {kind: list(own) for kind, own in self.names.items()}
        content = {"source": self.source, "credit": self.credit, "names": names, "tables": tables}
        save_model_file(Path(path), FORMAT, VERSION, dict(content))

    @staticmethod
    def load(path: str | Path) -> "HarmonyModel":
        return load_model_file(Path(path), FORMAT, VERSION, "harmony", _built)


ModelSource: TypeAlias = HarmonyModel | str | Path | None


def harmony_model(source: ModelSource) -> HarmonyModel:
    """None is the shipped one."""
    if source is None:
        return _shipped()
    return source if isinstance(source, HarmonyModel) else HarmonyModel.load(source)


@cache
def _shipped() -> HarmonyModel:
    return HarmonyModel.load(Path(__file__).with_name("chorales.json"))


def _built(data: Any) -> HarmonyModel:
    model = HarmonyModel(data["names"], str(data["source"]), str(data["credit"]))
    for name in TABLES:
        gaps, tenths = np.array(data["tables"][name].split(), float).reshape(-1, 2).T
        if not ((abs(tenths) <= 500).all() and ((gaps >= 0) & (gaps <= _MOST_WEIGHTS)).all()):
            raise ValueError(f"the table {name} has a number that is out of range")
        model.table(name).ravel()[gaps.astype(int).cumsum()] = tenths / 10
    return model
