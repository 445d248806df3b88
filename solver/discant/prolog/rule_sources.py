"""What a user may give as rules: the name of a shipped set, a file, Prolog text, or a list of those."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from discant.errors import InputError, RuleError, suggestion
from discant.formats.files import exists
from discant.prolog.folders import SHIPPED as SHIPPED

_LIKE_PROLOG = re.compile(r":-|-->|\n|^\s*(%|/\*|[a-z]\w*\()")

OneSource = str | os.PathLike[str]
RuleSource = OneSource | Sequence[OneSource]


class RuleText(str):
    """Rules given as text. It remembers the folder in which to look for the files that it extends."""

    folder: Path

    @staticmethod
    def written_in(folder: Path, text: str) -> "RuleText":
        rules = RuleText(text)
        rules.folder = folder
        return rules


Location = Path | RuleText


def shipped_sets() -> list[str]:
    return sorted(
        entry.name.removesuffix(".pl") for entry in os.scandir(SHIPPED) if entry.name.endswith(".pl")
    )


def is_shipped_name(source: OneSource) -> bool:
    return isinstance(source, str) and source.lower() in ("none", *shipped_sets())


def shipped_names(text: str) -> list[str]:
    """The sets of `canon` or `canon + palestrina`; nothing unless all are shipped."""
    names = re.split(r"\s*[,+]\s*", text)
    return names if all(map(is_shipped_name, names)) else []


def is_text(source: OneSource) -> bool:
    if isinstance(source, RuleText):
        return True
    if not isinstance(source, str) or not _LIKE_PROLOG.search(source):
        return False
    is_file_name = exists(source) or (source.lower().endswith(".pl") and not re.search(r":-|\n", source))
    return not is_file_name


def names_a_set(name: str) -> bool:
    return (
        name in ("none", *shipped_sets()) or name.lower().endswith(".pl") or is_text(name) or _is_file(name)
    )


def _is_file(name: str) -> bool:
    return exists(name) and Path(name).is_file()


def each_source(source: RuleSource) -> tuple[OneSource, ...]:
    """In order, with text marked as `RuleText`."""
    given = tuple(source) if isinstance(source, list | tuple) else (source,)
    if not given:
        raise InputError("the list of rules is empty; to use no rules, name the set none")
    sources: list[OneSource] = []
    for each in given:
        if not isinstance(each, str | os.PathLike):
            raise InputError(f"rules are a name, a file, Prolog text or a list of those, not {each!r:.60}")
        is_new_text = isinstance(each, str) and not isinstance(each, RuleText) and is_text(each)
        sources.append(RuleText.written_in(Path.cwd(), str(each)) if is_new_text else each)
    return tuple(sources)


def kept_source(source: RuleSource) -> RuleSource:
    """For a result to keep: the caller may change the list afterwards, or leave the folder of a text."""
    sources = each_source(source)
    return sources if sources[1:] else sources[0]


def name_of_rules(source: RuleSource, with_folders: bool = True) -> str:
    """One line, for summaries and messages."""
    names = ("typed rules" if isinstance(each, RuleText) else os.fspath(each) for each in each_source(source))
    return " + ".join(name if with_folders else Path(name).name for name in names)


def locate(source: OneSource) -> Location | None:
    """None stands for the set `none`."""
    if isinstance(source, RuleText):
        return source
    name = os.fspath(source)
    if is_shipped_name(source):
        return None if name.lower() == "none" else SHIPPED / f"{name.lower()}.pl"
    if not exists(name):
        sets = [*shipped_sets(), "none"]
        raise InputError(f"{name}: no such rule file or rule set ({', '.join(sets)}){suggestion(name, sets)}")
    return Path(name).resolve()


def extended_path(name: str, folder: Path, place: str) -> Path:
    """A name is a shipped file if there is one; a path, and any other name, lies in the folder."""
    is_path = name.endswith(".pl")
    for candidate in [folder / name] if is_path else [SHIPPED / f"{name}.pl", folder / f"{name}.pl"]:
        if _is_file(str(candidate)) and candidate.resolve().suffix == ".pl":
            return candidate.resolve()
    raise RuleError(f"{place}: there is no rule set or .pl file {name!r}{suggestion(name, shipped_sets())}")
