"""Finding rule files and those they extend, and loading them into the worker."""

import os
import re
from collections.abc import Sequence
from fractions import Fraction
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from discant.errors import InputError, RuleError, suggestion
from discant.formats.files import exists, read_text
from discant.lazy import cached_property
from discant.music.pitch import parse_name
from discant.music.rule import Example, Rule
from discant.music.score import COMMON_TIME, Metre
from discant.prolog.requests.rules import Declarations
from discant.prolog.worker import Worker

SHIPPED = Path(str(files("discant._rules")))
MOST_FILES = 100

RuleSource = str | os.PathLike[str]
"""A shipped set's name, `none`, or a file."""


class Cell(NamedTuple):
    """One length of a bar's rhythm: a `note`, a `rest`, or a `tie` (a note tied to the next)."""

    kind: str
    length: Fraction


class RuleSet:
    """A loaded rule file. It can be asked for its rules while the worker still holds it."""

    def __init__(
        self, source: RuleSource, texts: dict[Path, str], declared: Declarations, worker: Worker
    ) -> None:
        self.name = os.fspath(source)
        self.has_rules = bool(declared.rules)
        self.texts = texts
        self.declared = declared.directives
        self.metre = Metre(*self.declared.get(("metre", 0), COMMON_TIME))
        self.is_species = ("species_counterpoint", 0) in self.declared
        scale = self.declared.get(("scale", 0))
        self.scale: str | None = (
            " ".join(parse_name(n).name for n in scale) if isinstance(scale, list) else scale
        )
        self._worker = worker

    def __getstate__(self) -> dict[str, object]:
        """A solution keeps its rule set, and can be pickled or copied. A process cannot."""
        return {name: value for name, value in vars(self).items() if name != "_worker"}

    @cached_property
    def rules(self) -> dict[str, Rule]:
        return {row[0]: _rule(row, self._worker.file_names) for row in self._worker.described_rules()}


def parse_rhythm(cells: list[Any]) -> tuple[Cell, ...]:
    return tuple(Cell(kind, Fraction(length)) for kind, length in cells)


def shipped_sets() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.pl"))


def names_a_set(name: str) -> bool:
    return name in ("none", *shipped_sets()) or name.lower().endswith(".pl") or Path(name).is_file()


def load_rules(
    worker: Worker, source: RuleSource, as_template: bool = False, under: RuleSource | None = None
) -> RuleSet:
    """Make `source` the worker's rule set, as if it extended `under`. After a mistake it holds none."""
    name = os.fspath(source)
    path = _root_path(name, by_name=isinstance(source, str))
    held: RuleSet | None = worker.loaded
    if (
        held
        and not as_template
        and next(iter(held.texts), None) == path
        and held.name == name
        and _unchanged(held.texts)
    ):
        return held
    worker.loaded, worker.file_names = None, []
    worker.forget_rules()
    texts: dict[Path, str] = {}
    numbers: dict[Path, int] = {}
    base = None if under is None else _root_path(os.fspath(under), by_name=isinstance(under, str))
    if base and under:
        numbers[base] = _load(worker, base, os.fspath(under), texts, numbers, ())
    root = _load(worker, path, name, texts, numbers, (), [[numbers[base], 1]] if base else [], as_template)
    declared = worker.use_rule_file(root)
    if path and not declared.clauses and not as_template:
        raise RuleError(
            f"{name}: the file holds no rules, nor anything else; to use no rules, name the set none"
        )
    rule_set = RuleSet(source, texts, declared, worker)
    worker.loaded = None if as_template else rule_set
    return rule_set


def _unchanged(texts: dict[Path, str]) -> bool:
    return all(path.is_file() and read_text(path) == text for path, text in texts.items())


def _root_path(name: str, by_name: bool) -> Path | None:
    if by_name and name.lower() == "none":
        return None
    if by_name and name.lower() in shipped_sets():
        return SHIPPED / f"{name.lower()}.pl"
    if not exists(name):
        sets = [*shipped_sets(), "none"]
        raise InputError(f"{name}: no such rule file or rule set ({', '.join(sets)}){suggestion(name, sets)}")
    return Path(name).resolve()


def _load(
    worker: Worker,
    path: Path | None,
    shown: str,
    texts: dict[Path, str],
    numbers: dict[Path, int],
    chain: tuple[Path | None, ...],
    inherited: Sequence[list[int]] = (),
    as_template: bool = False,
) -> int:
    number = len(worker.file_names)
    if path and path.is_relative_to(SHIPPED):
        shown = f"rules/{path.relative_to(SHIPPED).as_posix()}"
    worker.file_names.append(shown)
    text = texts.setdefault(path, read_text(path)) if path else ""
    parents = list(inherited)
    for name, line in worker.read_rule_file(number, text):
        assert path
        parent = _parent_path(name, path, f"{shown}:{line}")
        if parent in (*chain, path):
            raise RuleError(f"{shown}:{line}: {name} extends this file in turn")
        if len(worker.file_names) >= MOST_FILES:
            raise RuleError(f"{shown}:{line}: more than {MOST_FILES} files are extended")
        if parent not in numbers:
            nearby = os.path.normpath(Path(shown).parent / os.path.relpath(parent, path.parent))
            numbers[parent] = _load(worker, parent, nearby, texts, numbers, (*chain, path))
        parents.append([numbers[parent], line])
    worker.link_rule_file(number, parents, as_template)
    return number


def _parent_path(name: str, child: Path, place: str) -> Path:
    """A name is a shipped file if there is one; a path, and any other name, lies beside the child."""
    is_path = name.endswith(".pl")
    for candidate in (
        [child.parent / name] if is_path else [SHIPPED / f"{name}.pl", child.parent / f"{name}.pl"]
    ):
        if exists(str(candidate)) and candidate.is_file() and candidate.resolve().suffix == ".pl":
            return candidate.resolve()
    raise RuleError(f"{place}: there is no rule set or .pl file {name!r}{suggestion(name, shipped_sets())}")


def _rule(row: list[Any], names: list[str]) -> Rule:
    name, file, line, _, weight, heads, clauses, comments, messages, examples = row
    description = _description(name, comments)
    return Rule(
        name,
        " or ".join(dict.fromkeys(_effect(kind, amount, weight) for kind, amount in heads)),
        description,
        messages[0] if messages else description,
        f"{names[file]}:{line}",
        "\n".join(clauses),
        tuple(
            Example(kind == "breaks", score, dict(options), f"{names[origin]}:{at}")
            for kind, score, options, origin, at in examples
        ),
    )


def _effect(kind: str, amount: object, weight: object) -> str:
    if kind == "at_most":
        outcome = "error" if weight in ("written", "hard") else f"costs {weight}"
        return outcome if amount == 0 else f"{outcome} past {'a limit' if amount == 'varies' else amount}"
    if weight == "hard" or (kind, weight) == ("forbid", "written"):
        return "error"
    size = amount if weight == "written" else weight
    return f"{'gains' if kind == 'prefer' else 'costs'} {'a varying amount' if size == 'varies' else size}"


def _description(name: str, comments: list[str]) -> str:
    """The text under `%! name`, or else the comment just above the rule, or else its name."""
    heading = re.compile(rf"^%[!%]\s*{re.escape(name)}\b[ \t:]*(.*(?:\n%(?![!%]).*)*)", re.MULTILINE)
    found = next((match[1] for comment in comments if (match := heading.search(comment))), comments[0])
    words = re.sub(r"^\s*(%+!?|/\*+|\*+(?!/))|\*+/$", "", found, flags=re.MULTILINE).split()
    return " ".join(words) or name.replace("_", " ").capitalize() + "."
