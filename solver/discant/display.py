"""Showing scores and results as notation in a notebook."""

from collections.abc import Callable
from typing import ClassVar


class ShownInNotebook:
    draw: ClassVar[Callable[[object], str]]
    """The package sets it, since drawing lies in a higher layer than what is drawn."""

    def _repr_html_(self) -> str:
        return ShownInNotebook.draw(self)
