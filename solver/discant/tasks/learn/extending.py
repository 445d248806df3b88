"""The directive by which a learned file builds on the rules that it was learned with."""

import json
import os
import re
import textwrap
from pathlib import Path

from discant.errors import RuleError
from discant.prolog.rule_sources import (
    SHIPPED,
    OneSource,
    RuleSource,
    RuleText,
    each_source,
    extended_path,
    is_shipped_name,
)

_EXTENDS = re.compile(r"""(?<=\bextends\()(?:"[^"\n]*"|'[^'\n]*'|[^"'()])*(?=\))""")
_NAME = re.compile(r""""([^"\n]*)"|'([^'\n]*)'|(\w+)""")


def extending(rules: RuleSource, folder: Path | None) -> str:
    """For a file in that folder, or with None for one that may lie anywhere."""
    sources = each_source(rules)
    names = [name for name in (_written(each, folder) for each in sources) if name != "none"]
    if len(names) > 1 or any(isinstance(each, RuleText) for each in sources):
        return f":- extends([{', '.join(names)}])."
    return f":- extends({names[0]})." if names else ""


def _written(source: OneSource, folder: Path | None) -> str:
    if isinstance(source, RuleText):
        lines = textwrap.dedent(_moved(source, folder)).strip().split("\n")
        return '"' + "\\n\\c\n    ".join(_string(line)[1:-1] for line in lines) + '"'
    if is_shipped_name(source):
        return os.fspath(source).lower()
    whole = Path(source).resolve()
    return _string(os.path.relpath(whole, folder) if folder else str(whole))


def _moved(text: RuleText, folder: Path | None) -> str:
    """The text, with the files that it extends as they are found from the folder."""

    def found_from_there(name: re.Match[str]) -> str:
        try:
            path = extended_path(name[name.lastindex or 0], text.folder, "rules")
        except RuleError:  # the text has been loaded, so this stands in a comment
            return name[0]
        return name[0] if path.is_relative_to(SHIPPED) else _written(path, folder)

    return _EXTENDS.sub(lambda names: _NAME.sub(found_from_there, names[0]), text)


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
