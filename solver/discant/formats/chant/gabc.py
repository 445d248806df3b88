"""Gregorio's gabc. Do is C5."""

import re

from discant.errors import InputError
from discant.formats.sheets.sizes import refuse_oversize
from discant.music.chant import chant_score, numbered_mode
from discant.music.pitch import LETTERS, Pitch
from discant.music.score import Score
from discant.music.underlay import NEUME, NONE, SYLLABLE, WORD, Original, Underlay

STAFF = "abcdefghijklmnp"
"""From the bottom. The lowest line is d."""
CLEF_PLACES = {"c": Pitch(0, 0, 5).place, "f": Pitch(3, 0, 4).place}
_ACCIDENTALS = {"x": -1, "y": 0, "#": 1}
_LIGATURES = {"ae": "æ", "oe": "œ", "'ae": "ǽ", "'æ": "ǽ", "'oe": "œ\u0301", "'œ": "œ\u0301"}
_BRACKETED = r"\[[^][]*\]"
_VERBATIM = r"<v>(?:(?!<v>).)*?</v>|<alt>(?:(?!<alt>).)*?</alt>"
_SYLLABLE = re.compile(
    rf"((?:{_VERBATIM}|<sp>[^<]*</sp>|{_BRACKETED}|\$.|[^()])*+)\(((?:{_VERBATIM}|{_BRACKETED}|[^()])*+)\)",
    re.DOTALL,
)
_NO_NOTES = re.compile(rf"{_VERBATIM}|{_BRACKETED}|</?nlba>", re.DOTALL)
_SHAPES = "-vVsoOwWqrR~<>=._'0-9!@{}+zZ?"
_SIGN = re.compile(
    r"(?P<clef>[cf])(?P<flat>b?)(?P<line>[1-5])(?:@[cf](?P<second_flat>b?)[1-5])?"
    r"|(?P<place>[a-np])(?P<accidental>[xyXY]|##?)\??"
    r"|[a-np]\+"
    rf"|(?P<note>[a-npA-NP])(?P<marks>[{_SHAPES}]*)"
    rf"|(?P<bar>[,;:`^])|(?P<space>[/\s])|[{_SHAPES}]|(?P<unknown>.)"
)
"""Of a double clef, the first counts."""
_MARKUP = re.compile(
    rf"{_VERBATIM}|<sp>[^<]*/</sp>\.?|<i>[^<]*\.\s*</i>|</?\w+(?::[0-9.]+)?/?>|{_BRACKETED}"
    r"|[*†{}$~]|(?<!\S)\d+\.(?!\S)",
    re.DOTALL,
)
_COMMENT = re.compile(rf"({_VERBATIM}|\$.)|%[^\n]*", re.DOTALL)
_NOTE_MARKS = {"dots": r"\.", "episemas": "[_']", "note shapes": "[A-NPvVsoOwWqrR~<>=]"}


def read_gabc(text: str) -> list[Score]:
    parts = re.split(r"^[ \t]*%%+[ \t]*$", text, maxsplit=1, flags=re.MULTILINE)
    header, body = parts if len(parts) == 2 else ("", text)
    if re.match(r"\s*name\s*:", body, re.IGNORECASE):
        raise InputError("a line with %% must stand between the header and the notes")
    fields = _header_fields(header)
    nabc_lines = re.match("[0-9]", fields.get("nabc-lines", ""))
    body = _COMMENT.sub(lambda found: found[1] or "", body)
    reader, position = _Reader(int(nabc_lines[0]) if nabc_lines else 0), 0
    while found := _SYLLABLE.match(body, position):
        try:
            reader.read(found[1], found[2])
        except InputError as error:
            raise InputError(f"line {_line(header, body, found.start(2))}: {error}") from None
        position = found.end()
    if rest := re.search(r"[()]", body[position:]):
        raise InputError(f"line {_line(header, body, position + rest.start())}: a parenthesis has no partner")
    if body[position:].strip():
        reader.marks.add("text marks")
    if fields.keys() - {"name", "staff-lines"}:
        reader.marks.add("header lines")
    underlay = Underlay(
        tuple(reader.breaks),
        tuple(reader.syllables) if any(reader.syllables) else (),
        original=Original(".gabc", text, frozenset(reader.marks)),
    )
    mode = numbered_mode(fields.get("mode", ""))
    return [chant_score(reader.pitches, underlay, fields.get("name", ""), mode)]


def _header_fields(header: str) -> dict[str, str]:
    """A value ends with its line and a semicolon, or if it takes several lines, with two."""
    _, *parts = re.split(r"^[ \t]*([\w-]+)[ \t]*:", re.sub(r"(?m)^%.*", "", header), flags=re.MULTILINE)
    fields: dict[str, str] = {}
    for name, value in zip(parts[::2], parts[1::2], strict=True):
        written = value.partition(";;")[0] if ";;" in value else value.partition("\n")[0]
        fields.setdefault(name.lower(), " ".join(re.sub(r";[ \t]*%.*", "", written).split()).rstrip(";"))
    return fields


def _sung(lyric: str) -> str:
    spelt = re.sub(r"<sp>([^<]*)</sp>", lambda found: _LIGATURES.get(found[1], found[0]), lyric)
    return "".join(_MARKUP.sub("", spelt).replace("-", "").split())


def _line(header: str, body: str, position: int) -> int:
    return header.count("\n") + body.count("\n", 0, position) + 1


class _Reader:
    def __init__(self, nabc_lines: int) -> None:
        self.marks: set[str] = set()
        self._nabc_lines = nabc_lines
        self._after_bar = False
        self.pitches: list[Pitch] = []
        self.breaks: list[int] = []
        self.syllables: list[str] = []
        self._bottom: int | None = None
        self._clef_flat = False
        self._altered: dict[int, int] = {}
        """By place. An accidental lasts to the end of the word, or to a bar line."""
        self._pending = WORD

    def read(self, lyric: str, notes: str) -> None:
        if re.match(r"\s", lyric) and self._pending != WORD:
            self._pending, self._altered = WORD, {}
        self._pending, before = max(self._pending, SYLLABLE), len(self.pitches)
        for sign in _SIGN.finditer(self._square_notes(notes)):
            if sign["clef"]:
                self._bottom = CLEF_PLACES[sign["clef"]] - 2 * int(sign["line"]) - 1
                self._clef_flat, self._altered = bool(sign["flat"] or sign["second_flat"]), {}
            elif sign["place"]:
                self._altered[self._place(sign["place"])] = _ACCIDENTALS[sign["accidental"][0].lower()]
            elif sign["note"]:
                if self._pending >= SYLLABLE:
                    self.syllables.append(_sung(lyric))
                self.marks.update(name for name, marks in _NOTE_MARKS.items() if re.search(marks, sign[0]))
                repeated = re.findall("v{2,3}|s{2,3}", sign["marks"])
                for _ in range(1 + sum(len(run) - 1 for run in repeated)):
                    self._sound(self._place(sign["note"].lower()))
            elif sign["bar"] or sign["space"]:
                self._pending = max(self._pending, NEUME)
                if sign["bar"]:
                    self._altered, self._after_bar = {}, True
            elif sign["unknown"]:
                hint = "; name the lines of neumes in the header, as in nabc-lines: 1;" * (sign[0] == "|")
                raise InputError(f"{sign[0]!r} is not gabc{hint}")
        if _MARKUP.search(lyric) or (lyric.strip() and len(self.pitches) == before):
            self.marks.add("text marks")

    def _square_notes(self, notes: str) -> str:
        """Where the header announces them, lines of adiastematic neumes follow each |."""
        bare = _NO_NOTES.sub("", notes)
        if bare != notes:
            self.marks.add("layout marks")
        if not self._nabc_lines or "|" not in bare:
            return bare
        self.marks.add("nabc neumes")
        return "".join(bare.split("|")[:: self._nabc_lines + 1])

    def _place(self, letter: str) -> int:
        if self._bottom is None:
            raise InputError("a note stands before any clef, such as (c4)")
        return self._bottom + STAFF.index(letter)

    def _sound(self, place: int) -> None:
        octave, letter = divmod(place, 7)
        by_clef = -1 if self._clef_flat and LETTERS[letter] == "B" else 0
        self.pitches.append(Pitch(letter, self._altered.get(place, by_clef), octave))
        self.breaks.append(self._pending)
        if self._after_bar:
            self.marks.add("inner bars")
        self._pending, self._after_bar = NONE, False
        refuse_oversize(notes=len(self.pitches))
