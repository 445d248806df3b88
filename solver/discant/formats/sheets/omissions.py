"""Telling the user what a file holds that its score does not."""

from collections.abc import Iterable

from discant.formats.wording import listed


def passed_over(names: Iterable[str]) -> list[str]:
    """One remark, or none if there are no names. Each name is a plural, such as `chord symbols`."""
    ordered = sorted(names)
    return [f"its {listed(ordered)} were passed over"] if ordered else []
