"""Each listener's answers, and who is set aside."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from discant.tasks.study.answers import HUMAN, Answer
from discant.tasks.study.significance import LEVEL, chance_of

UNFINISHED, RECOGNISED, UNIFORM = "unfinished", "recognised", "uniform"


@dataclass(frozen=True)
class Listener:
    name: str
    answers: tuple[Answer, ...]
    excluded: str | None
    """`unfinished`, `recognised` or `uniform`, or None for one who counts."""

    @property
    def right(self) -> int:
        return sum(answer.is_right for answer in self.answers)

    @property
    def p(self) -> float:
        return chance_of(self.right, len(self.answers))

    @property
    def is_above_chance(self) -> bool:
        return self.p < LEVEL

    @property
    def training(self) -> float | None:
        """It is enough that one of the listener's rows has it."""
        return next((answer.training for answer in self.answers if answer.training is not None), None)

    @property
    def playing(self) -> str:
        return next((answer.playing for answer in self.answers if answer.playing), "")


def listeners_of(answers: Sequence[Answer], exclusions: bool) -> list[Listener]:
    """Without `exclusions`, only those who did not finish are set aside."""
    pieces = len({answer.stimulus for answer in answers})
    by_name: dict[str, list[Answer]] = defaultdict(list)
    for answer in answers:
        by_name[answer.listener].append(answer)
    return [
        Listener(name, tuple(own), UNFINISHED if len(own) < pieces else _doubt(own) if exclusions else None)
        for name, own in by_name.items()
    ]


def _doubt(answers: Sequence[Answer]) -> str | None:
    """Nobody can know a generated piece, so to think so gives no advantage."""
    if any(answer.recognised and answer.source == HUMAN for answer in answers):
        return RECOGNISED
    ratings = {rating for answer in answers for rating in (answer.success, answer.pleasure)}
    return UNIFORM if len(ratings) == 1 and len(answers) > 1 else None
