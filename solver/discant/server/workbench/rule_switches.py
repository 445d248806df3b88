"""Choosing a set, and switching its rules, by rewriting lines of the rule file."""

import re

from discant.errors import InputError
from discant.prolog.rule_sources import is_shipped_name

SOFT_COST = 4
"""In bits, of a rule that is softened to a warning."""
_BASE = re.compile(r"^:- extends\((\w+)\)\.[ \t]*$", re.MULTILINE)
_SWITCH = re.compile(r"^:- (?:drop\((\w+)\)|weight\((\w+), (hard|[0-9.]+)\))\.[ \t]*\n?", re.MULTILINE)
_LINES = {
    "usual": "",
    "off": ":- drop({}).\n",
    "error": ":- weight({}, hard).\n",
    "warning": f":- weight({{}}, {SOFT_COST}).\n",
}


def base_of(text: str) -> str | None:
    """The shipped set that it extends first."""
    return next((found[1] for found in _BASE.finditer(text) if is_shipped_name(found[1])), None)


def with_base(text: str, name: str) -> str:
    """Switches belong to the set that they were made for, and go with it. Rules of one's own stay."""
    if not is_shipped_name(name):
        raise InputError(f"there is no rule set {name[:40]!r}")
    line, old = "" if name == "none" else f":- extends({name.lower()}).", base_of(text)
    text = _SWITCH.sub("", text)
    return (
        text.replace(f":- extends({old}).", line, 1).lstrip("\n") if old else f"{line}\n{text}".lstrip("\n")
    )


def switches_in(text: str) -> dict[str, str]:
    found = _SWITCH.findall(text)
    return {
        dropped or name: "off" if dropped else "error" if weight == "hard" else "warning"
        for dropped, name, weight in found
    }


def with_switch(text: str, rule: str, state: str) -> str:
    """The line goes under the last `extends`, or under the other switches."""
    if state not in _LINES or not re.fullmatch(r"[a-z]\w{0,80}", rule, re.ASCII):
        raise InputError("that rule can only be changed in the rule file")
    text = _SWITCH.sub(lambda found: "" if rule in found.groups()[:2] else found[0], text.rstrip("\n") + "\n")
    place = max(
        [
            *(found.end() + 1 for found in _BASE.finditer(text)),
            *(found.end() for found in _SWITCH.finditer(text)),
        ],
        default=0,
    )
    return text[:place] + _LINES[state].format(rule) + text[place:]
