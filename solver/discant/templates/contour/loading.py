"""Template files: their facts as a Template, and the Template as facts that rules and queries can
ask about.
"""

import os
import re
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from discant.engines.consistency import consistent_domains
from discant.engines.problem import shared_variables
from discant.errors import InputError, RuleError, blaming
from discant.formats.files import exists
from discant.music.chant import ALPHABET
from discant.music.keys import NATURAL_FINALS
from discant.music.pitch import Pitch
from discant.music.setting import Setting
from discant.music.underlay import NEUME, SYLLABLE, WORD, Underlay
from discant.prolog.facts import TEMPLATES, find_template, use_alone
from discant.prolog.rule_files import RuleSet, RuleSource, load_rules
from discant.prolog.worker import Worker
from discant.templates.contour.notation import MOST_NOTES, Contour, Sign, alphabet_index, parse_contour
from discant.templates.contour.template import (
    DIRECTIONS,
    LOCAL_NAME,
    WHOLE_RANGE,
    Demand,
    Range,
    Suite,
    Template,
    equating,
    fixing,
    moving,
    within,
)

TemplateSource = str | os.PathLike[str]
"""A file, or the name of a shipped template."""
Term = list[Any]
"""A kind (var, number, text, list or term) and its content; a term has its name and its arguments."""
_FORMS = {
    "title": 'title("...")',
    "text": 'text("Do-mi-nus De-us")',
    "contour": 'contour("o-oh-ohl o-ol")',
    "range": "range(a3, a5), range(Name, f4, f5) or range(From-To, f4, f5)",
    "fixed": "fixed(2, e4)",
    "event": "event(4, [pitch:A, h, range(c4, g4)])",
}
_OF_FORM_OR_PLAN = ("bars", "entry")
_OF_CHANT = ("contour", "event", "text", ",")
"""The names of their facts. A comma joins events that share variables."""


def names_a_template(name: str) -> bool:
    return name.lower().endswith(".pl") or (
        not exists(name) and name in (p.stem for p in TEMPLATES.glob("*.pl"))
    )


def templates_in(worker: Worker, folder: Path) -> list[Path]:
    """With those of its subfolders, but without the forms and fugue plans that may lie among them."""
    paths = (path for path in folder.rglob("[!.]*") if path.suffix.lower() == ".pl")
    return sorted(path for path in paths if not _is_form_or_plan(worker, path))


def _is_form_or_plan(worker: Worker, path: Path) -> bool:
    """A file that cannot be read passes for chant, so that its mistake is reported."""
    try:
        use_alone(worker, path)
    except (InputError, RuleError):
        return False
    return bool(worker.facts_named(_OF_FORM_OR_PLAN).terms) and not worker.facts_named(_OF_CHANT).terms


def load_template(worker: Worker, source: TemplateSource, rules: RuleSource | None = None,
                  patterns: dict[str, Contour] | None = None) -> tuple[Template, RuleSet]:  # fmt: skip
    """Make the template, on top of `rules`, the worker's rule set.

    It may repeat `patterns` of other templates.
    """
    rule_set = load_rules(worker, find_template(source), as_template=True, under=rules)
    facts, computed, unused = worker.contour_facts()
    for line, name in computed:
        raise InputError(f"{os.fspath(source)}:{line}: {name} must be a plain fact, like {_FORMS[name]}")
    for line, name in unused:
        for meant in get_close_matches(name.lower(), _FORMS, cutoff=0.75):
            raise InputError(f"{os.fspath(source)}:{line}: nothing uses {name}; did you mean {meant}?")
    reader = _Reader(os.fspath(source), worker.contour_letters())
    return reader.read(facts, {} if patterns is None else patterns), rule_set


def tell_template(worker: Worker, template: Template) -> None:
    """Give the worker the words of docs/chant.md."""
    underlay, demands = template.underlay, Suite([template]).demands
    domains = consistent_domains((demand.table for demand in demands), [len(ALPHABET)] * len(template))
    variables = shared_variables(
        len(template), (d.table.variables for d in demands if d.table.name == "pattern")
    )
    letters, ranges = template.with_features()
    firsts: dict[int, int] = {}
    fixed = {
        d.table.variables[0]: int(d.table.costs.argmin()) for d in demands if d.table.name == "fixed_pitch"
    }
    numbers = zip(
        *(underlay.numbers(level) for level in (NEUME, SYLLABLE, WORD)), underlay.texts, strict=True
    )
    rows = [
        [
            note + 1,
            letters[note],
            *(ALPHABET[index].atom for index in ranges[note]),
            [ALPHABET[fixed[note]].atom] if note in fixed else [],
            firsts.setdefault(variables[note], note) + 1,
            [ALPHABET[index].atom for index in domains[note]] if domains else [],
            *groups,
        ]
        for note, groups in enumerate(numbers)
    ]
    worker.know_template(rows, [[name, a + 1, b] for name, a, b in underlay.stretches])


class _Reader:
    def __init__(self, name: str, moves: dict[str, frozenset[str]]) -> None:
        self._name, self._moves = name, moves
        self._texts: dict[str, list[tuple[str, str]]] = {"title": [], "text": [], "contour": []}
        self._ranges: list[tuple[str, Term | None, Range]] = []
        self._features: list[tuple[str, Demand]] = []
        self._last = 0

    def read(self, clauses: list[Any], patterns: dict[str, Contour]) -> Template:
        for line, facts in clauses:
            place, variables = f"{self._name}:{line}", dict[int, int]()
            for _, name, arguments in facts:
                with blaming(place):
                    self._fact(place, name, arguments, variables)
        contour = parse_contour(self._texts["contour"], list(self._moves), patterns)
        for name in [name for name in patterns if LOCAL_NAME.fullmatch(name)]:
            del patterns[name]
        if not contour.signs:
            if not self._last:
                raise InputError(f"{self._name}: no notes; write {_FORMS['contour']}")
            contour.signs += [Sign("o", NEUME if note else WORD) for note in range(self._last)]
        for place, demand in self._features:
            if (position := max(demand.table.variables) + 1) > len(contour.signs):
                raise InputError(
                    f"{place}: there is no position {position}; the contour has {len(contour.signs)} notes"
                )
        title = " ".join(text for _, text in self._texts["title"]) or Path(self._name).stem
        features = tuple(demand for _, demand in self._features)
        return Template(
            self._name,
            title,
            contour,
            self._syllables(contour),
            self._note_ranges(contour),
            self._moves,
            features,
        )

    def _fact(self, place: str, name: str, arguments: list[Term], variables: dict[int, int]) -> None:
        match name, arguments:
            case "title" | "text" | "contour", [["text", text]]:
                self._texts[name].append((place, text))
            case "range", [low, high]:
                self._ranges.append((place, None, _range(low, high)))
            case "range", [where, low, high]:
                self._ranges.append((place, where, _range(low, high)))
            case "fixed", [position, pitch]:
                self._features.append((place, fixing(self._note(position), alphabet_index(_pitch(pitch)))))
            case "event", [position, ["list", features]]:
                note = self._note(position)
                self._features.append((place, within(note, *WHOLE_RANGE)))
                self._features += [
                    (place, demand) for f in features if (demand := self._feature(note, f, variables))
                ]
            case _:
                raise InputError(f"write this as {_FORMS[name]}")

    def _note(self, position: Term) -> int:
        if position[0] != "number" or position[1] not in range(1, MOST_NOTES + 1):
            raise InputError(f"a position is a whole number from 1 to {MOST_NOTES:,}")
        self._last = max(self._last, int(position[1]))
        return int(position[1]) - 1

    def _feature(self, note: int, feature: Term, variables: dict[int, int]) -> Demand | None:
        match feature:
            case ["term", ":", [["text", "pitch"], ["var", number]]]:
                first = variables.setdefault(number, note)
                return equating(first, note, "a shared variable") if first != note else None
            case ["term", ":", [["text", "pitch"], pitch]]:
                return fixing(note, alphabet_index(_pitch(pitch)))
            case ["term", ":", [["text", "position"], ["number", position]]] if position == note + 1:
                return None
            case ["term", ":", [["text", "contour"], inner] | [inner, ["text", "t" | "true"]]]:
                return self._feature(note, inner, variables)
            case ["term", ":", [["text", letter], ["text", "f" | "false"]]] if letter in self._moves:
                return (
                    moving(note, frozenset(DIRECTIONS) - self._moves[letter], f"{letter}:f") if note else None
                )
            case ["text", letter] if letter in self._moves:
                return moving(note, self._moves[letter], letter) if note else None
            case ["term", "range", [low, high]]:
                return within(note, *_range(low, high))
        raise InputError(
            f"position {note + 1} has an unknown feature; write pitch:e4, pitch:A, range(c4, g4), h or h:f"
        )

    def _note_ranges(self, contour: Contour) -> tuple[Range, ...]:
        """A range on some notes replaces the general one, and that of a shorter stretch replaces a
        longer one's.
        """
        count, spans = len(contour.signs), []
        for place, where, limits in self._ranges:
            match where:
                case None:
                    spans.append((0, count, False, limits))
                case ["term", "-", [["number", int(first)], ["number", int(last)]]] if (
                    1 <= first <= last <= count
                ):
                    spans.append((first - 1, last, True, limits))
                case ["text" | "number", name] if own := [
                    s for s in contour.stretches if s.name == str(name).lower()
                ]:
                    spans += [(stretch.start, stretch.end, True, limits) for stretch in own]
                case _:
                    names = ", ".join(sorted({stretch.name for stretch in contour.stretches})) or "none"
                    raise InputError(
                        f"{place}: a range is for a named stretch ({names}), or positions within 1-{count}"
                    )
        given: dict[str, Range] = {}
        for place, where, limits in self._ranges:
            if given.setdefault(str(where).lower(), limits) != limits:
                raise InputError(
                    f"{place}: a second range for the same notes; name the stretch that it is for"
                )
        ranges = [WHOLE_RANGE] * count
        for start, end, _, limits in sorted(spans, key=lambda span: (span[2], span[0] - span[1])):
            ranges[start:end] = [limits] * (end - start)
        return tuple(ranges)

    def _syllables(self, contour: Contour) -> tuple[str, ...]:
        words = [re.findall(r"[^-]+", word) for _, text in self._texts["text"] for word in text.split()]
        underlay = Underlay(tuple(sign.starts for sign in contour.signs))
        wanted = [sum(underlay.breaks[note] >= SYLLABLE for note in word) for word in underlay.groups(WORD)]
        if words and sum(map(len, words)) != sum(wanted):
            number = next(
                (n for n, (w, k) in enumerate(zip(words, wanted, strict=False)) if len(w) != k),
                min(len(words), len(wanted)),
            )
            word = f'"{"-".join(words[number]):.60}"' if number < len(words) else "the end of the text"
            raise InputError(
                f"{self._texts['text'][0][0]}: the text has {sum(map(len, words))} syllables and the contour "
                f"{sum(wanted)}; they part at word {number + 1}, {word}"
            )
        return tuple("" if syllable == "_" else syllable for word in words for syllable in word)


def _pitch(term: Term) -> Pitch:
    """A name, or as in the paper a MIDI number."""
    if term[0] == "number" and (found := [pitch for pitch in ALPHABET if pitch.midi == term[1]]):
        return found[0]
    if term[0] != "text":
        raise InputError("a pitch is a white note such as e4, in lower case, or its MIDI number")
    return Pitch.parse(term[1])


def _range(low: Term, high: Term) -> Range:
    lowest, highest = _pitch(low), _pitch(high)
    inside = [index for index, pitch in enumerate(ALPHABET) if lowest.midi <= pitch.midi <= highest.midi]
    if not inside:
        raise InputError(
            f"no white note from {ALPHABET[0]} to {ALPHABET[-1]} lies between {lowest} and {highest}"
        )
    return inside[0], inside[-1]


def chant_setting(template: Template) -> Setting:
    """Rules hear a chant in the untransposed mode of its last note, or if that is not fixed, of D."""
    fixed = [
        d.table
        for d in template.own_demands()
        if d.table.name == "fixed_pitch" and d.table.variables == (len(template) - 1,)
    ]
    final = ALPHABET[int(fixed[0].costs.argmin()) if fixed else 3]
    mode = next(mode for mode, natural in NATURAL_FINALS.items() if natural == final.name[0])
    return Setting(None, (1,), final, mode, 0, None, True, {})
