"""Telling the user what a file holds that its score does not."""

from collections.abc import Iterable


def listed(names: Iterable[str]) -> str:
    """`a, b and c`, each name once."""
    *others, last = dict.fromkeys(names)
    return f"{', '.join(others)} and {last}" if others else last


def passed_over(names: Iterable[str]) -> list[str]:
    """One remark, or none if there are no names. Each name is a plural, such as `chord symbols`."""
    ordered = sorted(names)
    return [f"its {listed(ordered)} were passed over"] if ordered else []
