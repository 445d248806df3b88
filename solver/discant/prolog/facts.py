"""The plain facts of a template file, as Python values."""

import os
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from discant.errors import InputError, suggestion
from discant.formats.files import exists, read_text
from discant.prolog.folders import package_folder
from discant.prolog.rule_files import RuleSet, RuleSource, load_rules
from discant.prolog.worker import Worker

TEMPLATES = package_folder("discant._templates")


class Fact(NamedTuple):
    place: str
    name: str
    arguments: list[Any]
    """Numbers, words and lists. A compound term is a tuple that starts with its name, and a variable None."""


def find_template(source: str | os.PathLike[str], folder: str = "") -> Path:
    """A file, or a shipped template of that folder by name."""
    name, shipped = os.fspath(source), sorted(path.stem for path in (TEMPLATES / folder).glob("*.pl"))
    if exists(name) and not (name in shipped and Path(name).is_dir()):
        return Path(name)
    if name in shipped:
        return TEMPLATES / folder / f"{name}.pl"
    raise InputError(f"{name}: no such file or template ({', '.join(shipped)}){suggestion(name, shipped)}")


def read_facts(
    worker: Worker, path: Path, usages: Mapping[str, str], under: RuleSource
) -> tuple[list[Fact], RuleSet]:
    """The facts that `usages` names. The file's rules, on top of `under`, become the worker's."""
    rule_set = load_rules(worker, path, as_template=True, under=under)
    return _facts(worker, path, usages), rule_set


def use_alone(worker: Worker, path: Path) -> None:
    """Read the file for its facts. Its rules are left aside, and the worker holds none afterwards."""
    worker.loaded, worker.file_names = None, [os.fspath(path)]
    worker.forget_rules()
    worker.read_rule_file(0, read_text(path))
    worker.use_rule_file(0)


def facts_alone(worker: Worker, path: Path, usages: Mapping[str, str]) -> list[Fact]:
    use_alone(worker, path)
    return _facts(worker, path, usages)


def _facts(worker: Worker, path: Path, usages: Mapping[str, str]) -> list[Fact]:
    facts, computed, unused = worker.facts_named(usages)
    for line, name in computed:
        raise InputError(f"{path}:{line}: {name} must be a plain fact, like {usages[name]}")
    for line, name in unused:
        known = f"; the facts here are {', '.join(usages)}"
        raise InputError(f"{path}:{line}: nothing uses {name}{suggestion(name.lower(), usages) or known}")
    found = [(line, _value(term)) for line, term in facts]
    terms = [(line, term if isinstance(term, tuple) else (term,)) for line, term in found]
    return [Fact(f"{path}:{line}", name, arguments) for line, (name, *arguments) in terms]


def _value(term: list[Any]) -> Any:
    match term:
        case ["term", "+", [["number", number]]]:
            return number
        case ["term", name, parts]:
            return name, *map(_value, parts)
        case ["list", items]:
            return list(map(_value, items))
        case ["ratio", number]:
            return Fraction(number)
        case ["var", _]:
            return None
    return term[1]


def quoted(text: str) -> str:
    """As a Prolog string."""
    plain = "".join(letter for letter in " ".join(text.split()) if letter.isprintable())
    return '"' + plain.replace("\\", "\\\\").replace('"', '\\"') + '"'
