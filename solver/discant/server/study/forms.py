"""What the page sends, checked and turned into cells of the answers file."""

import re

from discant.server.study.stimuli import Stimulus
from discant.tasks.study.answers import HIGHEST, LOWEST, MOST_YEARS, SOURCES

MOST_CHARACTERS = 2000
"""Of a comment."""
HOW_OFTEN = ("never", "yearly", "monthly", "weekly", "daily")
Cells = dict[str, object]


def background_cells(sent: object) -> Cells | None:
    match sent:
        case {"consent": True, "training": years, "playing": playing, "concerts": concerts} if (
            _is_within(years, 0, MOST_YEARS) and playing in HOW_OFTEN and concerts in HOW_OFTEN
        ):
            return {"training": years, "playing": playing, "concerts": concerts}
    return None


def answer_cells(sent: dict[str, object], stimulus: Stimulus) -> Cells | None:
    """The page counts bars from 1, and the file as the score does."""
    match sent:
        case {"success": success, "pleasure": pleasure, "guess": guess, "recognised": bool(recognised),
              "bars": list(bars), "success_comment": str(on_success), "comment": str(comment)} if (
            all(_is_within(rating, LOWEST, HIGHEST) for rating in (success, pleasure))
            and guess in SOURCES
            and all(_is_within(bar, 1, len(stimulus.bar_starts)) for bar in bars)
            and max(len(on_success), len(comment)) <= MOST_CHARACTERS
        ):  # fmt: skip
            return {
                "guess": guess,
                "success": success,
                "pleasure": pleasure,
                "recognised": "yes" if recognised else "no",
                "faulty_bars": " ".join(str(stimulus.first_bar + bar - 1) for bar in sorted(set(bars))),
                "success_comment": _one_line(on_success),
                "comment": _one_line(comment),
            }
    return None


def _is_within(value: object, least: int, most: int) -> bool:
    return type(value) is int and least <= value <= most


def _one_line(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text).strip()
