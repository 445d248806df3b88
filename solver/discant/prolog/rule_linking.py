"""Sending rule files to the worker, with those that they extend, and laying one set over another."""

import os
import textwrap
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from discant.errors import RuleError
from discant.formats.files import decode, read_text
from discant.prolog.requests.rules import Origin, Outline, Unused
from discant.prolog.rule_sources import SHIPPED, Location, RuleText, extended_path, is_text
from discant.prolog.rule_warnings import Doubt
from discant.prolog.worker import Worker

MOST_FILES = 100


class Named(NamedTuple):
    location: Location
    shown: str
    """What messages call it."""

    @property
    def is_shipped(self) -> bool:
        return isinstance(self.location, Path) and self.location.is_relative_to(SHIPPED)


class Linker:
    """Files are known by number. It makes some of its own, which only extend others and drop rules."""

    def __init__(self, worker: Worker) -> None:
        worker.loaded, worker.file_names = None, []
        worker.forget_rules()
        self._worker = worker
        self.texts: dict[Location, str] = {}
        self.named: list[int] = []
        """The files that the user named, as against those that they extend."""
        self._numbers: dict[Path, int] = {}
        self._lineages: dict[int, set[int]] = {}
        self._open: list[Location] = []
        self._files = 0

    def layers(self, sets: Sequence[Named], are_named: bool = True) -> int:
        """One file that holds all these sets. Each may change the rules of those before it."""
        whole = None
        for each in sets:
            if whole is None:
                whole = number = self._linked(each)
            elif each.is_shipped or each.location in self._numbers:
                number = self._linked(each)
                whole = self._over(whole, self._blank(each.shown), [(number, 0)])
            else:
                number, parents = self._read(each)
                whole = self._over(whole, number, parents)
            if are_named:
                self.named.append(number)
        return self._joined([]) if whole is None else whole

    def template(self, file: Named, under: int | None) -> int:
        number, parents = self._read(file)
        self.named.append(number)
        return self._link(number, [*([] if under is None else [(under, 1)]), *parents], is_template=True)

    def doubts(self, is_template: bool) -> list[Doubt]:
        """About the user's own files among those named, once the last is in use.

        One without rules that comes before another is a library, whose helpers need not all be called.
        """
        shipped = {number for path, number in self._numbers.items() if path.is_relative_to(SHIPPED)}
        own = [number for number in dict.fromkeys(self.named) if number not in shipped]
        found = self._worker.unused_helpers(own, self.named[-1] if is_template else None) if own else []
        libraries = {n for n in own[:-1] if found and not self._worker.rule_file_outline(n).rules}
        return [
            Doubt(self._worded(each), each.certainty == "slip")
            for each in found
            if each.certainty in ("slip", "likely")
            or (each.certainty == "unused" and each.file not in libraries)
        ]

    def _worded(self, unused: Unused) -> str:
        text = f"{self._worker.file_names[unused.file]}:{unused.line}: {unused.message}"
        if unused.shadowed is None:
            return text
        holders = {
            number: path.stem if path.is_relative_to(SHIPPED) else self._worker.file_names[number]
            for path, number in self._numbers.items()
            if unused.shadowed in self._lineages[number] and unused.file not in self._lineages[number]
        }
        widest = max(holders, key=lambda number: len(self._lineages[number]), default=unused.shadowed)
        return text.replace("{set}", holders.get(widest, self._worker.file_names[widest]))

    def _linked(self, file: Named) -> int:
        if isinstance(file.location, Path) and file.location in self._numbers:
            return self._numbers[file.location]
        return self._link(*self._read(file))

    def _read(self, file: Named) -> tuple[int, list[tuple[int, int]]]:
        """Its number, and each file that it extends with the line that says so. Those are linked."""
        location, shown = file
        if isinstance(location, Path):
            text = read_text(location)
            shown = f"rules/{location.relative_to(SHIPPED).as_posix()}" if file.is_shipped else shown
        else:
            text = textwrap.dedent(decode(location.encode(errors="replace"), shown))
        self.texts[location] = text
        self._files += 1
        if self._files > MOST_FILES:
            raise RuleError(f"{shown}: more than {MOST_FILES} files are extended or named")
        number = self._numbered(shown)
        self._open.append(location)
        parents = []
        for names, line in self._worker.read_rule_file(number, text):
            sets = [self._extended(name, Named(location, shown), line) for name in names]
            parents.append((self.layers(sets, are_named=False), line))
        self._open.pop()
        if isinstance(location, Path):
            self._numbers[location] = number
        return number, parents

    def _extended(self, name: str, child: Named, line: int) -> Named:
        place = f"{child.shown}:{line}"
        folder = child.location.parent if isinstance(child.location, Path) else child.location.folder
        if is_text(name):
            return Named(RuleText.written_in(folder, name), f"{place}, in the text")
        path = extended_path(name, folder, place)
        if path in self._open:
            raise RuleError(f"{place}: {name} extends this file in turn")
        return Named(path, os.path.normpath(Path(child.shown).parent / os.path.relpath(path, folder)))

    def _over(self, earlier: int, file: int, parents: Sequence[tuple[int, int]]) -> int:
        """Link the file as if it extended `earlier` too.

        Where both sides build on the same file, a rule of it that either has dropped stays dropped.
        """
        rules_of = self._worker.rule_origins
        old = rules_of(earlier)
        new = {name: origin for parent, _ in parents for name, origin in rules_of(parent).items()}
        later_files = set[int]().union(*(self._lineages[parent] for parent, _ in parents))
        dropped_later = _dropped(old, new, later_files)
        dropped_earlier = _dropped(new, old, self._lineages[earlier]) - dropped_later
        outline = self._worker.rule_file_outline(file)
        self._require_no_clash(
            {name: origin for name, origin in old.items() if name not in dropped_later},
            {name: origin for name, origin in new.items() if name not in dropped_earlier},
            outline,
            self._worker.file_names[file],
        )
        seen = self._joined([earlier], dropped_later)
        self._worker.restore_vocabulary(seen)
        replaced = dropped_earlier & old.keys()  # the others stay for now, since the file may name them
        self._link(file, [(seen, 0), *((self._without(parent, replaced), line) for parent, line in parents)])
        own = rules_of(file)
        gone = {name for name in dropped_earlier if own.get(name) == new[name]}
        superseded = {name for name, origin in old.items() if own.get(name) != origin}
        return self._joined([self._without(earlier, superseded), self._without(file, gone)])

    def _require_no_clash(
        self, earlier: dict[str, Origin], inherited: dict[str, Origin], file: Outline, shown: str
    ) -> None:
        later = inherited | file.rules
        clashes = [n for n in later if earlier.get(n, later[n]) != later[n] and n not in file.dropped]
        if not clashes:
            return
        first, *others = clashes
        places = (f"{self._worker.file_names[file]}:{line}" for file, line in (earlier[first], later[first]))
        drops = ", ".join(f"drop({_atom(name)})" for name in clashes)
        where = "to that file" if file.rules.keys() >= set(clashes) else "as a rule file between the two sets"
        raise RuleError(
            f"{shown} and an earlier set each define a rule {first} ({' and '.join(places)})"
            f"{f', and {len(others)} more' if others else ''}. Rename one to keep both, "
            f"or keep the later one by adding this {where}: :- {drops}."
        )

    def _without(self, file: int, names: Collection[str]) -> int:
        held = self._worker.rule_origins(file).keys() & names if names else ()
        return self._joined([file], held) if held else file

    def _joined(self, parents: Sequence[int], dropped: Collection[str] = ()) -> int:
        text = "".join(f":- drop({_atom(name)}).\n" for name in sorted(dropped))
        return self._link(self._blank("the rule sets", text), [(parent, 0) for parent in parents])

    def _blank(self, shown: str, text: str = "") -> int:
        number = self._numbered(shown)
        self._worker.read_rule_file(number, text)
        return number

    def _numbered(self, shown: str) -> int:
        self._worker.file_names.append(shown)
        return len(self._worker.file_names) - 1

    def _link(self, file: int, parents: Sequence[tuple[int, int]], is_template: bool = False) -> int:
        self._worker.link_rule_file(file, parents, is_template)
        self._lineages[file] = {file}.union(*(self._lineages[parent] for parent, _ in parents))
        return file


def _dropped(rules: dict[str, Origin], others: dict[str, Origin], their_files: set[int]) -> set[str]:
    """Those that the other side lacks, although it has the files that define them."""
    return {
        name for name, origin in rules.items() if origin.file in their_files and others.get(name) != origin
    }


def _atom(name: str) -> str:
    if name.isascii() and name.isidentifier() and name[0].islower():
        return name
    return "'" + "".join(c if c.isalnum() or c in " _-" else f"\\x{ord(c):x}\\" for c in name) + "'"
