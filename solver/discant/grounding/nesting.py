"""Walking terms without recursion: a sum over a long voice is nested once for each note."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Nested = TypeVar("Nested")


def innermost_first(
    root: Nested, inner: Callable[[Nested], Iterable[Nested]], is_done: Callable[[Nested], bool]
) -> Iterator[Nested]:
    """Each comes after all that it holds. The caller has it done before taking the next."""
    waiting = [root]
    while waiting:
        if is_done(waiting[-1]):
            waiting.pop()
        elif missing := [each for each in inner(waiting[-1]) if not is_done(each)]:
            waiting += reversed(missing)
        else:
            yield waiting.pop()
