"""The errors that Discant reports to users."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class DiscantError(Exception):
    """Something that the user can put right. The message names the place and the cause."""

    exit_status = 2


class InputError(DiscantError):
    """A score, an option or a model cannot be used."""


class RuleError(DiscantError):
    """A rule file or a query has a mistake."""


class PrologMissing(DiscantError):
    """SWI-Prolog is not installed, or will not start."""


class LimitReached(DiscantError):
    """A limit on time or size ended the work with no answer."""

    exit_status = 3


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Bad input that is found in here is reported with this place before its cause."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or nothing when none is near."""
    from difflib import get_close_matches

    near = get_close_matches(word, list(known), n=1)
    return f". Did you mean {near[0]}?" if near else ""
