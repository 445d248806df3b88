"""Who is at a desk, and what they have and may do."""

from collections.abc import Callable
from dataclasses import dataclass

from discant.server.workbench.commands import Rights
from discant.server.workbench.lanes import Lanes
from discant.server.workbench.work import Work


@dataclass(frozen=True)
class Seat:
    work: Work
    rights: Rights
    """The teacher may change them at any time."""
    lanes: Lanes
    name: str = ""
    """A student's."""
    hand_in: Callable[[], None] | None = None
