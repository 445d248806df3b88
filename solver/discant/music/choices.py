"""The values that a user gives to a rule set's choices, as in `delay=4, interval=fifth`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

from discant.errors import InputError, suggestion
from discant.music.rule import Chosen

ChoiceSource: TypeAlias = "str | Sequence[str] | Mapping[str, Chosen] | None"
_MOST_LISTED = 20


def parse_choices(source: ChoiceSource) -> dict[str, str]:
    """Each key with the text of its value. Of two values for one key, the later holds."""
    if isinstance(source, Mapping):
        return {_tidy(str(key)): _tidy(value_text(value)) for key, value in source.items()}
    texts = [source] if isinstance(source, str) else source or []
    if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in texts):
        raise InputError(f"choices are text such as 'delay=4', or a dictionary; not {source!r:.60}")
    choices = {}
    for item in (item for text in texts for item in _items(text)):
        key, _, value = item.partition("=")
        if not (key and value):
            raise InputError(f"write a choice as KEY=VALUE, such as delay=4; not {item!r:.60}")
        choices[key] = value
    return choices


def choices_line(choices: Mapping[str, str]) -> str | None:
    return ", ".join(f"{key}={value}" for key, value in choices.items()) or None


def value_text(value: Chosen) -> str:
    return (
        f"[{', '.join(map(value_text, value))}]" if isinstance(value, list) else " ".join(str(value).split())
    )


def as_fact(key: str, value: str) -> list[object]:
    """For Prolog: a number as its numerator and denominator, and anything else as a word."""
    meaning = _meaning(value)
    return ["asked", key, list(meaning.as_integer_ratio()) if isinstance(meaning, Fraction) else meaning]


def positive_number(value: str) -> Fraction | None:
    return meaning if isinstance(meaning := _meaning(value), Fraction) and meaning > 0 else None


def places_among(given: Mapping[str, str], offered: Mapping[str, Sequence[Chosen]]) -> list[tuple[int, int]]:
    """For each given choice, the place of its key among those offered, and that of its value."""
    keys, places = [_tidy(key) for key in offered], []
    values_by_place = list(offered.values())
    for key, value in given.items():
        if key not in keys:
            known = f"the rules let you choose {_listed(keys)}" if keys else "this score leaves none"
            raise InputError(f"there is no choice {key!r:.60}; {known}{suggestion(key, keys)}")
        values = [_tidy(value_text(each)) for each in values_by_place[keys.index(key)]]
        meanings = list(map(_meaning, values))
        if _meaning(value) not in meanings:
            hint = "" if isinstance(_meaning(value), Fraction) else suggestion(value, values)
            raise InputError(f"{key} cannot be {value!r:.60}; it may be {_listed(values)}{hint}")
        place = values.index(value) if value in values else meanings.index(_meaning(value))
        places.append((keys.index(key), place))
    return places


def _items(text: str) -> Iterator[str]:
    """Commas and spaces part them, except inside brackets."""
    item, depth = "", 0
    for sign in _tidy(text) + ",":
        depth += (sign in "([") - (sign in ")]")
        if sign in ", " and depth <= 0:
            yield from filter(None, [item])
            item = ""
        else:
            item += sign
    if item:
        raise InputError(f"a bracket is not closed in the choice {item[:-1]!r:.60}")


def _tidy(text: str) -> str:
    return re.sub(r" ?([=,]) ?", r"\1", " ".join(text.split()))


def _meaning(value: str) -> Fraction | str:
    """A half may be written 1/2, 1r2 or 0.5, and a word in capitals."""
    is_number = re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]{1,20}|[/r][1-9][0-9]{0,14})?", value)
    return Fraction(value.replace("r", "/")) if is_number else value.lower()


def _listed(words: Sequence[str]) -> str:
    if len(words) > _MOST_LISTED:
        return f"{', '.join(words[: _MOST_LISTED - 1])} and so on, to {words[-1]}"
    return f"{', '.join(words[:-1])} or {words[-1]}" if words[1:] else words[0]
