"""Rule sets as they are loaded into the worker."""

import os
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from discant.errors import RuleError
from discant.formats.files import read_text
from discant.lazy import cached_property
from discant.music.pitch import parse_name
from discant.music.rule import Example, Rule
from discant.music.score import COMMON_TIME, Metre
from discant.prolog.requests.rules import Declarations
from discant.prolog.rule_linking import Linker, Named
from discant.prolog.rule_sources import SHIPPED, Location, RuleText, each_source, kept_source, locate
from discant.prolog.rule_sources import RuleSource as RuleSource
from discant.prolog.rule_sources import name_of_rules as name_of_rules
from discant.prolog.rule_sources import names_a_set as names_a_set
from discant.prolog.rule_sources import shipped_sets as shipped_sets
from discant.prolog.rule_warnings import Doubt, warn_of
from discant.prolog.worker import Worker

MOST_COST = 1_000_000
_HEADING = re.compile(r"^%[!%]\s*", re.MULTILINE)
_UNDER_IT = re.compile(r"\b[ \t:]*(.*(?:\n%(?![!%]).*)*)")


class Cell(NamedTuple):
    """One length of a bar's rhythm: a `note`, a `rest`, or a `tie` (a note tied to the next)."""

    kind: str
    length: Fraction


class RuleSet:
    """A loaded rule file. It can be asked for its rules while the worker still holds it."""

    def __init__(
        self, source: RuleSource, texts: dict[Location, str], declared: Declarations, worker: Worker
    ) -> None:
        self.source, self.name = kept_source(source), name_of_rules(source)
        self._identity = _identity(source)
        self.has_rules = bool(declared.rules)
        self.texts = texts
        self.doubts: Sequence[Doubt] = ()
        self.declared = declared.directives
        self.metre = Metre(*self.declared.get(("metre", 0), COMMON_TIME))
        self.is_species = ("species_counterpoint", 0) in self.declared
        self.is_imitative = ("imitation", 0) in self.declared
        self.has_equal_voices = self.is_imitative or ("equal_voices", 0) in self.declared
        self.reload: Callable[[Worker], RuleSet] | None = None
        """How to load it again, where its source is not enough."""
        self.has_choices = ("choices", 0) in self.declared
        self.reads_chords = ("chords", 0) in self.declared
        scale = self.declared.get(("scale", 0))
        self.scale: str | None = (
            " ".join(parse_name(n).name for n in scale) if isinstance(scale, list) else scale
        )
        self._worker = worker

    def __getstate__(self) -> dict[str, object]:
        """A solution keeps its rule set, and can be pickled or copied. A process cannot."""
        return {name: value for name, value in vars(self).items() if name != "_worker"}

    def load_again(self, worker: Worker) -> "RuleSet":
        """In case the worker has held other rules since."""
        return self.reload(worker) if self.reload else load_rules(worker, self.source)

    def is_still(self, source: RuleSource) -> bool:
        """Whether loading `source` now would give the same."""
        files = ((path, text) for path, text in self.texts.items() if isinstance(path, Path))
        return self._identity == _identity(source) and all(
            path.is_file() and read_text(path) == text for path, text in files
        )

    @cached_property
    def rules(self) -> dict[str, Rule]:
        return {row[0]: _rule(row, self._worker.file_names) for row in self._worker.described_rules()}


def parse_rhythm(cells: list[Any]) -> tuple[Cell, ...]:
    return tuple(Cell(kind, Fraction(length)) for kind, length in cells)


def load_rules(
    worker: Worker, source: RuleSource, as_template: bool = False, under: RuleSource | None = None
) -> RuleSet:
    """Make `source` the worker's rule set. A template may lie over other rules, which are `under` it.

    After a mistake the worker holds no rules.
    """
    held: RuleSet | None = worker.loaded
    if held and not as_template and held.is_still(source):
        warn_of(held.doubts)
        return held
    sets, base = _named(source), [] if under is None else _named(under)
    if not as_template and (recalled := _recalled(worker, source, sets)):
        worker.loaded = recalled
        return recalled
    linker = Linker(worker)
    if as_template:
        root = linker.template(sets[0], linker.layers(base) if base else None)
    else:
        root = linker.layers(sets)
        _require_content(worker, sets, linker.named)
    rule_set = RuleSet(source, linker.texts, worker.use_rule_file(root), worker)
    rule_set.doubts = linker.doubts(as_template)
    worker.loaded = None if as_template else rule_set
    warn_of(rule_set.doubts)
    return rule_set


def keep_shipped_set(worker: Worker, name: str, path: Path) -> None:
    """Link it, and write it to a file for a saved state."""
    worker.keep_rules(path, {str(file): text for file, text in load_rules(worker, name).texts.items()})


def _recalled(worker: Worker, source: RuleSource, sets: Sequence[Named]) -> RuleSet | None:
    """One shipped set, as it was linked when the knowledge base was compiled."""
    file = sets[0].location if len(sets) == 1 else None
    if not isinstance(file, Path) or file.parent != SHIPPED:
        return None
    worker.loaded = None
    if not (found := worker.recall_rules(file.stem)):
        return None
    texts, declared = found
    rule_set = RuleSet(source, {Path(path): text for path, text in texts.items()}, declared, worker)
    return rule_set if file in rule_set.texts and rule_set.is_still(source) else None


def _named(source: RuleSource) -> list[Named]:
    sources = each_source(source)
    texts = sum(isinstance(each, RuleText) for each in sources)
    names = (
        os.fspath(each) if not isinstance(each, RuleText) else "rules" if texts == 1 else f"rules[{index}]"
        for index, each in enumerate(sources)
    )
    return [Named(found, name) for found, name in zip(map(locate, sources), names, strict=True) if found]


def _identity(source: RuleSource) -> list[object]:
    folders = [each.folder for each in each_source(source) if isinstance(each, RuleText)]
    return [name_of_rules(source), *_named(source), *folders]


def _require_content(worker: Worker, sets: Sequence[Named], numbers: Sequence[int]) -> None:
    for each, number in zip(sets, numbers, strict=True):
        if not each.is_shipped and not worker.rule_file_outline(number).clauses:
            kind = "file" if isinstance(each.location, Path) else "text"
            raise RuleError(
                f"{each.shown}: the {kind} holds no rules, nor anything else; "
                "to use no rules, name the set none"
            )


def _rule(row: list[Any], names: list[str]) -> Rule:
    name, file, line, _, weight, heads, clauses, comments, messages, examples, quiet = row
    description = _description(name, comments)
    return Rule(
        name,
        " or ".join(
            dict.fromkeys(_effect(kind, amount, weight, max(quiet, default=-1)) for kind, amount in heads)
        ),
        description,
        messages[0] if messages else description,
        f"{names[file]}:{line}",
        "\n".join(clauses),
        tuple(
            Example(kind == "breaks", score, dict(options), f"{names[origin]}:{at}")
            for kind, score, options, origin, at in examples
        ),
        quiet[0] if quiet else None,
    )


def _effect(kind: str, amount: object, weight: object, quiet_up_to: float) -> str:
    if kind == "choice":
        return "choice"
    outcome = "error" if weight in ("written", "hard") else f"costs {weight}"
    if kind == "at_least":
        return f"{outcome} below {amount}"
    if kind == "at_most":
        return outcome if amount == 0 else f"{outcome} past {'a limit' if amount == 'varies' else amount}"
    if weight == "hard" or (kind, weight) == ("forbid", "written"):
        return "error"
    size = amount if weight == "written" else weight
    is_quiet = kind != "prefer" and (MOST_COST if size == "varies" else Fraction(str(size))) <= quiet_up_to
    verb = "gains" if kind == "prefer" else "quietly costs" if is_quiet else "costs"
    return f"{verb} {'a varying amount' if size == 'varies' else size}"


def _description(name: str, comments: list[str]) -> str:
    """The text under `%! name`, or else the comment just above the rule, or else its name."""
    headed = (
        match[1]
        for comment in comments
        for sign in _HEADING.finditer(comment)
        if comment.startswith(name, sign.end())
        and (match := _UNDER_IT.match(comment, sign.end() + len(name)))
    )
    found = next(headed, comments[0])
    words = re.sub(r"^\s*(%+!?|/\*+|\*+(?!/))|\*+/$", "", found, flags=re.MULTILINE).split()
    return " ".join(words) or name.replace("_", " ").capitalize() + "."
