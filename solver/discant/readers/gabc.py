"""Gregorio's gabc. Do is C5."""

import re

from discant.errors import InputError
from discant.music.chant import chant_score
from discant.music.pitch import Pitch
from discant.music.score import Score
from discant.music.underlay import NEUME, NONE, SYLLABLE, WORD, Underlay

STAFF = "abcdefghijklmnp"
"""From the bottom. The lowest line is d."""
CLEF_PLACES = {"c": Pitch(0, 0, 5).place, "f": Pitch(3, 0, 4).place}
_LIGATURES = {"ae": "æ", "oe": "œ", "'ae": "ǽ", "'æ": "ǽ", "'oe": "œ\u0301", "'œ": "œ\u0301"}
_SYLLABLE = re.compile(
    r"((?:<v>.*?</v>|<alt>.*?</alt>|\[[^\]]*\]|\$.|[^()])*+)\(((?:\[[^\]]*\]|[^()])*+)\)", re.DOTALL
)
_SIGN = re.compile(
    r"(?P<clef>[cf])(?P<flat>b?)(?P<line>[1-5])"
    r"|(?P<place>[a-np])(?P<accidental>[xyXY]|##?)\??"
    r"|[a-np]\+"
    r"|(?P<note>[a-npA-NP])(?P<marks>[^a-npA-NP/ \n,;:`]*)"
    r"|(?P<bar>[,;:`])|(?P<space>[/\s])"
)
_MARKUP = re.compile(
    r"<(v|alt)>.*?</\1>|<sp>[^<]*/</sp>\.?|<i>[^<]*\.\s*</i>|</?\w+>|\[[^\]]*\]|[*†{}$~]|(?<!\S)\d+\.(?!\S)",
    re.DOTALL,
)


def read_gabc(text: str) -> list[Score]:
    parts = re.split(r"^%%[ \t]*$", text, maxsplit=1, flags=re.MULTILINE)
    header, body = parts if len(parts) == 2 else ("", text)
    name = re.search(r"^name\s*:(.*?);*[ \t]*$", header, re.MULTILINE | re.IGNORECASE)
    extra_lines = re.search(r"^nabc-lines\s*:\s*(\d)", header, re.MULTILINE)
    body = re.sub(r"(?<!\$)%.*", "", body)
    reader, position = _Reader(), 0
    while found := _SYLLABLE.match(body, position):
        notes = re.sub(r"\[[^\]]*\]", "", found[2]).split("|")[
            :: int(extra_lines[1]) + 1 if extra_lines else 1
        ]
        try:
            reader.read(found[1], "".join(notes))
        except InputError as error:
            raise InputError(f"line {_line(header, body, found.start(2))}: {error}") from None
        position = found.end()
    if rest := re.search(r"[()]", body[position:]):
        raise InputError(f"line {_line(header, body, position + rest.start())}: a parenthesis has no partner")
    underlay = Underlay(tuple(reader.breaks), tuple(reader.syllables) * any(reader.syllables))
    return [chant_score(reader.pitches, underlay, name[1].strip() if name else "")]


def _sung(lyric: str) -> str:
    spelt = re.sub(r"<sp>(.*?)</sp>", lambda found: _LIGATURES.get(found[1], found[0]), lyric)
    return "".join(_MARKUP.sub("", spelt).replace("-", "").split())


def _line(header: str, body: str, position: int) -> int:
    return header.count("\n") + body.count("\n", 0, position) + 1


class _Reader:
    def __init__(self) -> None:
        self.pitches: list[Pitch] = []
        self.breaks: list[int] = []
        self.syllables: list[str] = []
        self._bottom: int | None = None
        self._clef_flat = False
        self._altered: dict[int, int] = {}
        """By place. An accidental lasts to the end of the word, or to a bar line."""
        self._pending = WORD

    def read(self, lyric: str, notes: str) -> None:
        if re.match(r"\s", lyric) or self._pending == WORD:
            self._pending, self._altered = WORD, {}
        self._pending = max(self._pending, SYLLABLE)
        for sign in _SIGN.finditer(notes):
            if sign["clef"]:
                self._bottom = CLEF_PLACES[sign["clef"]] - 2 * int(sign["line"]) - 1
                self._clef_flat, self._altered = bool(sign["flat"]), {}
            elif sign["place"]:
                self._altered[self._place(sign["place"])] = {"x": -1, "y": 0, "#": 1}[
                    sign["accidental"][0].lower()
                ]
            elif sign["note"]:
                if self._pending >= SYLLABLE:
                    self.syllables.append(_sung(lyric))
                for _ in range(max(1, sign["marks"].count("v"), sign["marks"].count("s"))):
                    self._sound(self._place(sign["note"].lower()))
            elif sign["bar"] or sign["space"]:
                self._pending = max(self._pending, NEUME)
                self._altered = {} if sign["bar"] else self._altered

    def _place(self, letter: str) -> int:
        if self._bottom is None:
            raise InputError("a note stands before any clef, such as (c4)")
        return self._bottom + STAFF.index(letter)

    def _sound(self, place: int) -> None:
        octave, letter = divmod(place, 7)
        self.pitches.append(
            Pitch(letter, self._altered.get(place, -(self._clef_flat and letter == 6)), octave)
        )
        self.breaks.append(self._pending)
        self._pending = NONE
