"""Roman numerals and their keys, spelled as in RomanText. kb/numerals.pl has their meaning."""

import re
from functools import lru_cache

from discant.errors import InputError, blaming
from discant.music.keys import Key
from discant.music.pitch import parse_name

KeyedNumeral = tuple[Key | None, str]
"""A numeral, after the key that starts with it."""

_USUAL_SIGNS = {"♯": "#", "♭": "b", "-": "b", "/o": "ø", "%": "ø", "Ø": "ø", "°": "o", "º": "o", "M": "maj"}
_USUAL_FIGURES = {"2": "42", "642": "42", "643": "43", "653": "65", "63": "6", "53": "", "5": "", "753": "7",
                  "73": "7", "75": "7", "97": "9", "4": "54"}  # fmt: skip
_ROMAN = "VII|VI|V|IV|III|II|I|vii|vi|v|iv|iii|ii|i"
_CHORD = (
    rf"(?P<degree>(?:b{{0,2}}|##?)(?:{_ROMAN}))(?P<mark>o|ø|\+?(?:maj|d)?)(?P<figures>b?[0-9]*)"
    r"(?P<changes>(?:\[[^\[\]]*\])*)"
)
_SEVENTHS = ("7", "65", "43", "42")
_NAMED_CHORDS = {
    "Cad": {"": "64", "64": "64"},
    "N": {"": "6", "6": "6", "63": "6", "53": "53", "64": "64"},
    "It": {"": "6", "6": "6", "63": "6", "53": "53", "64": "64"},
    "Ger": {"": "65", "6": "65", "2": "42"} | {figures: figures for figures in _SEVENTHS},
    "Fr": {"": "43", "6": "43", "2": "42"} | {figures: figures for figures in _SEVENTHS},
}
"""With the usual form of each figure that they may have."""


@lru_cache(maxsize=1024)
def parse_numeral(text: str) -> str:
    """Its one usual spelling: `iiø65` for `ii/o6/5`."""
    plain = re.sub(r"(?<=[0-9])/(?=[0-9])", "", text)
    for sign, usual in _USUAL_SIGNS.items():
        plain = plain.replace(sign, usual)
    own, *targets = re.sub(r"(?<=[iv])m(?=[0-9])", "", plain).split("/")
    chords = [_usual_chord(own), *("N" if target == "N" else _usual_chord(target) for target in targets)]
    if not all(chords) or len(chords) > 4:
        raise InputError(
            f"cannot read the numeral {text[:40]!r}; write one like I, ii6, V65/V, viio7, N6 or Ger65"
        )
    return "/".join(chords)


def _usual_chord(text: str) -> str:
    """Empty if it is none."""
    if named := re.fullmatch(r"(Cad|N|It|Ger|Fr)\+?([0-9]*)", text):
        figures = _NAMED_CHORDS[named[1]].get(named[2])
        return named[1] + figures if figures else ""
    found = re.fullmatch(_CHORD, text)
    if not found:
        return ""
    degree, mark, figures, changes = found.groups()
    figures = _USUAL_FIGURES.get(figures, figures)
    if figures in ("7", "9") and changes in ("[b9]", "[addb9]"):
        figures, changes = "b9", ""
    if mark == "ø" and not figures:
        figures = "7"
    is_triad = figures in ("", "6", "64", "54")
    if is_triad and mark.endswith(("ø", "maj", "d")):
        return ""
    if not (is_triad or figures in (*_SEVENTHS, "b7", "9", "b9", "11", "13")):
        return ""
    is_plain = re.fullmatch(r"(\[(no[1357]|add[#b]?(1[13]|[24679]))+\])*", changes)
    return degree + mark + figures + changes if is_plain else ""


def parse_key(text: str) -> Key:
    """`G` is major and `g` minor. An analysis may pass through keys that have no signature, such as `Fb`."""
    if not re.fullmatch("[A-Ga-g](#{0,2}|[b-]{1,2}|[♯♭])", text):
        raise InputError(
            f"cannot read the key {text[:40] + ':'!r}; write G: for G major, and f#: for F# minor"
        )
    return Key(parse_name(text), "major" if text[0].isupper() else "minor")


def key_text(key: Key) -> str:
    return key.tonic.name if key.mode == "major" else key.tonic.name.lower()


def numeral_text(key: Key | None, numeral: str) -> str:
    return f"{key_text(key)}: {numeral}" if key else numeral


def keyed_words(text: str) -> list[KeyedNumeral]:
    """The words of `C: I G: V7`, each with the key before it. They are not yet read as numerals."""
    words: list[KeyedNumeral] = []
    key = None
    for word in re.findall(r"[^\s:]*:|[^\s:]+", re.sub(r"\s+:", ":", text)):
        if not word.endswith(":"):
            words.append((key, word))
            key = None
        elif key:
            break
        else:
            key = parse_key(word[:-1])
    if key:
        raise InputError(f"no numeral follows the key {key_text(key) + ':'!r}")
    return words


def parse_progression(text: str) -> list[list[KeyedNumeral]]:
    """The numerals in each bar of `C: I vi ii6 | V7 I`. Without bar lines, they are all in one list."""
    bars = re.split(
        r"\|+", re.sub(r",|(?<!\S)[-\u2013\u2014]|[-\u2013\u2014](?![-:])", " ", text).strip("| \t\n")
    )
    progression = []
    for number, bar in enumerate(bars, 1):
        with blaming(f"bar {number} of the chords" if bars[1:] else "the chords"):
            progression.append([(key, parse_numeral(word)) for key, word in keyed_words(bar)])
            if not progression[-1]:
                raise InputError("there is no numeral; write them like 'C: I vi ii6 | V7 I'")
    return progression
