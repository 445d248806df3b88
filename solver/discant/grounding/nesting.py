"""Walking terms without recursion: a sum over a long voice is nested once for each note."""

from collections.abc import Callable, Iterable, Iterator


def innermost_first(
    root: int, inner: Callable[[int], Iterable[int]], is_done: Callable[[int], bool]
) -> Iterator[int]:
    """Each comes after all that it holds. The caller has it done before taking the next."""
    waiting = [root]
    while waiting:
        if is_done(waiting[-1]):
            waiting.pop()
        elif missing := {each for each in inner(waiting[-1]) if not is_done(each)}:
            waiting += sorted(missing, reverse=True)
        else:
            yield waiting.pop()
