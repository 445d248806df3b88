"""How a restorer's weights are stored: a row is a text of whole numbers, which is only read when needed."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

UNIT = 100
"""So many of the stored numbers make 1."""
_NUMBERS = re.compile(r"-?[0-9]{1,4}(?: -?[0-9]{1,4})*")

Floats = NDArray[np.float32]


def written_row(weights: Floats) -> str:
    return " ".join(map(str, np.rint(weights * UNIT).astype(int).ravel().tolist()))


def read_rows(rows: Sequence[str]) -> Floats:
    return np.loadtxt(rows, np.float32, ndmin=2) / np.float32(UNIT)


def check_rows(rows: Iterable[str], count: int, name: str) -> None:
    if not all(_NUMBERS.fullmatch(row) and row.count(" ") == count - 1 for row in rows):
        raise ValueError(f"the weights of {name} must be rows of {count} whole numbers of up to four digits")
