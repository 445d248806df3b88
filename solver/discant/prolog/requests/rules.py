"""Loading rule files, and asking what they say."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from discant.prolog.connection import Connection, with_fractions


class Declarations(NamedTuple):
    directives: dict[tuple[str, int], Any]
    """By name and voice, which is 0 for all."""
    rules: int


class Origin(NamedTuple):
    file: int
    line: int


class Outline(NamedTuple):
    """What a file says by itself."""

    clauses: int
    rules: dict[str, Origin]
    dropped: list[str]


class Unused(NamedTuple):
    """A helper that nothing calls."""

    file: int
    line: int
    certainty: Literal["slip", "likely", "unused", "doubtful"]
    message: str
    shadowed: int | None
    """The file that has a helper of the same name. The message has `{set}` for it."""


def _declarations(directives: list[Any], rules: int) -> Declarations:
    return Declarations({(name, voice): value for name, voice, value in directives}, rules)


class RuleRequests(Connection):
    def forget_rules(self) -> None:
        self._ask("forget")

    def read_rule_file(self, file: int, text: str) -> list[tuple[list[str], int]]:
        """The sets that each `extends` names, and its line."""
        found = self._ask("read", file=file, text=text)
        return [(names if isinstance(names, list) else [names], line) for names, line in found]

    def rule_file_outline(self, file: int) -> Outline:
        clauses, rules, dropped = self._ask("outline", file=file)
        return Outline(clauses, {name: Origin(*origin) for name, *origin in rules}, dropped)

    def rule_origins(self, file: int) -> dict[str, Origin]:
        """Where each rule of a linked file is defined."""
        return {name: Origin(*origin) for name, *origin in self._ask("origins", file=file)}

    def restore_vocabulary(self, file: int) -> None:
        """The file forgets the helpers that hide a word of the vocabulary."""
        self._ask("restore_vocabulary", file=file)

    def link_rule_file(self, file: int, parents: Sequence[Sequence[int]], is_template: bool) -> None:
        """`parents` has the number of each extended file, and the line that names it."""
        self._ask("link", file=file, parents=parents, template=is_template)

    def use_rule_file(self, file: int) -> Declarations:
        return _declarations(*self._ask("use", file=file))

    def keep_rules(self, path: Path, texts: dict[str, str]) -> None:
        """Write the set in use to a file, with the text of each file that went into it."""
        self._ask("keep", path=str(path), names=self.file_names, texts=list(texts.items()))

    def recall_rules(self, name: str) -> tuple[dict[str, str], Declarations] | None:
        """Use the set of this name, if Prolog has started from a saved state that keeps it."""
        if not (found := self._ask("recall", name=name)):
            return None
        self.file_names, texts, declared = found
        return dict(texts), _declarations(*declared)

    def save_state(self, path: Path) -> None:
        self._ask("save_state", path=str(path))

    def fingerprint(self) -> str:
        """Of all the predicates of the knowledge base that are loaded."""
        return str(self._ask("fingerprint"))

    def unused_helpers(self, files: Sequence[int], template: int | None) -> list[Unused]:
        rows = self._ask("unused", files=files, template=template)
        return [Unused(*row)._replace(shadowed=None) if row[-1] == [] else Unused(*row) for row in rows]

    def standalone_text(self, title: str, voice_names: Sequence[str], with_rules: bool) -> str:
        """The vocabulary and the loaded score, as a program for plain SWI-Prolog."""
        return str(self._ask("standalone", title=title, names=voice_names, rules=with_rules))

    def defined(self, name: str, *given: object) -> list[list[Any]]:
        """The arguments after those `given`, in each answer to a weight or table of kb/definitions.pl."""
        return list(with_fractions(self._ask("defined", name=name, given=list(map(str, given)))))

    def defined_number(self, name: str, *given: object) -> float:
        return float(self.defined(name, *given)[0][0])

    def described_rules(self) -> list[list[Any]]:
        return list(self._ask("describe"))

    def words(self) -> list[tuple[str, int, str]]:
        """What a rule file may say: each name and arity, with head, directive, word or helper."""
        return [(name, arity, kind) for name, arity, kind in self._ask("words")]

    def rules_read(self, aspect: Literal["key", "species", "intervals", "spelling"]) -> bool:
        return bool(self._ask("rules_read", aspect=aspect))

    def named_in_rules(self) -> tuple[int, list[int]]:
        """On the line of fifths: the widest interval that the rules name, and the pitches."""
        widest, pitches = self._ask("named_in_rules")
        return widest, pitches
