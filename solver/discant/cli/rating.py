"""Rating in the terminal."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from discant.cli.terminal import complain, say, show
from discant.errors import InputError
from discant.formats.wording import bar_list
from discant.formats.writing import WRITERS, write_score
from discant.tasks.vary.history import BEST, WORST
from discant.tasks.vary.journal import numbered
from discant.tasks.vary.session import Session
from discant.views.common import heading
from discant.views.saving import output_of
from discant.views.vary import melody_line

HELP = """\
4 2 - 5 1    rate them in order, from 1 (poor) to 5 (good), and go on after the last; - skips one
2=5          rate melody 2, and stay
play 2       hear melody 2; 0 is your own, and no number plays all
keep 2       make it a favourite; drop 2 undoes that
next, back   the next generation, or the one before
export FILE  write each favourite to a file of that kind, or into DIR/
quit         stop here"""
_LONGEST_LINE = 4096


def rate_in_terminal(session: Session) -> None:
    """A mistake in piped input ends the run, for the lines after it would rate the wrong melodies."""
    typing = bool(sys.stdin) and sys.stdin.isatty()
    show(heading(session.summary, session.remarks))
    say(f"0. {melody_line(session.melody)}")
    if typing:
        say(f"\n{HELP}")
    _show_generation(session)
    due: list[int] = []
    for number, line in enumerate(_lines(typing), 1):
        before = session.round
        try:
            if not _obey(session, line, due):
                return
        except InputError as error:
            if not typing:
                raise InputError(f"standard input:{number}: {error}") from None
            complain(str(error))
        if session.round != before:
            due.clear()
            _show_generation(session)


def _lines(typing: bool) -> Iterator[str]:
    while sys.stdin:
        print("> " * typing, end="", flush=True)
        try:
            line = sys.stdin.readline(_LONGEST_LINE)
        except UnicodeDecodeError:
            raise InputError("standard input: not UTF-8 text") from None
        except OSError:
            return
        if not line:
            return
        yield from map(str.strip, line.removeprefix("\ufeff").splitlines())


def _show_generation(session: Session) -> None:
    say(f"\n% generation {session.generation}")
    for number, each in enumerate(session.candidates, 1):
        marks = [f"rated {each.rating}"] * bool(each.rating) + ["favourite"] * each.favourite
        say(f"{number}. {melody_line(each.score)}" + f"  % {', '.join(marks)}" * bool(marks))


def _obey(session: Session, line: str, due: list[int]) -> bool:
    """False to quit. `due` holds the melodies that a row of ratings has still to reach."""
    match re.sub(r"\s*=\s*", "=", re.sub("[,;]", " ", line.partition("%")[0].lower())).split():
        case []:
            pass
        case ["quit" | "q" | "exit"]:
            return False
        case ["next" | "n"]:
            session.advance()
        case ["back" | "b"]:
            session.back()
        case ["help" | "h" | "?"]:
            say(HELP)
        case ["keep" | "k" | "drop" as verb, *words] if words:
            for number in [_number(session, word) for word in words]:
                session.keep(number, verb != "drop")
        case ["play" | "p", *words]:
            _play(session, [_number(session, word, least=0) for word in words])
        case ["export", _, *_]:
            _export(session, line[len("export") :].strip())
        case words if all("=" in word for word in words):
            pairs = [word.partition("=") for word in words]
            for number, rating in [(_number(session, left), _rating(right)) for left, _, right in pairs]:
                session.rate(number, rating)
        case words if re.match(r"[-\d]", words[0]):
            _rate_in_order(session, words, due)
        case _:
            raise InputError(f"{line!r:.40} is neither ratings nor a command; help lists them")
    return True


def _rate_in_order(session: Session, words: list[str], due: list[int]) -> None:
    ratings = [None if word == "-" else _rating(word) for word in words]
    due[:] = due or range(1, len(session.candidates) + 1)
    if len(ratings) > len(due):
        raise InputError(f"{len(ratings)} ratings were given for {bar_list(due, 'variation')}")
    for rating in ratings:
        if rating:
            session.rate(due[0], rating)
        due.pop(0)
    if due:
        say(f"% still to rate: {bar_list(due, 'variation')}")
    else:
        session.advance()


def _rating(word: str) -> int:
    if word not in map(str, range(WORST, BEST + 1)):
        raise InputError(f"a rating is a whole number from {WORST} to {BEST}, not {word!r:.20}")
    return int(word)


def _number(session: Session, word: str, least: int = 1) -> int:
    if word not in map(str, range(least, (count := len(session.candidates)) + 1)):
        raise InputError(f"there is no melody {word!r:.20}; they count from 1 to {count}")
    return int(word)


def _play(session: Session, numbers: list[int]) -> None:
    from discant.cli.sound import play

    scores = [session.melody, *(each.score for each in session.candidates)]
    for number in numbers or range(1, len(scores)):
        say(f"% playing {number}")
        play(scores[number], session.melody)


def _export(session: Session, name: str) -> None:
    """Under names that are free, so that nothing is overwritten."""
    output = output_of(os.path.expanduser(name.strip("\"'")), [*WRITERS, "/"])  # noqa: PTH111 - keeps the slash
    assert output
    if not (favourites := session.favourites):
        raise InputError("there are no favourites yet; rate a melody, or keep one")
    first: Path = output.path / "favourite.musicxml" if output.kind == "/" else output.path
    free = (path for path in numbered(first, first.suffix) if not os.path.lexists(path))
    for favourite, path in zip(favourites, free, strict=False):
        write_score(favourite.score, path)
        say(f"% wrote {path}")
