"""Writing a score's numerals as RomanText."""

import re
from itertools import groupby

from discant.errors import InputError
from discant.formats.numerals import numeral_text
from discant.formats.romantext import beat_length
from discant.music.chords import Numeral
from discant.music.keys import Key
from discant.music.marks import each_with_key
from discant.music.score import Score


def to_romantext(score: Score) -> str:
    if not score.numerals:
        raise InputError("the score has no Roman numerals; `discant analyse` finds them")
    first, *later = score.numerals
    numerals = each_with_key([first._replace(key=first.key or _stated_key(score)), *later])
    by_bar = {bar: list(own) for bar, own in groupby(numerals, lambda numeral: score.bar_at(numeral.onset))}
    lines = [f"Title: {' '.join(score.title.split())}"] if score.title else []
    metre = key = None
    for bar in score.bar_numbers:
        if (own := score.metre_at(score.bar_span(bar)[0])) != metre:
            metre = own
            lines.append(f"Time Signature: {metre}")
        words = [f"m{bar}"]
        for numeral in by_bar.get(bar, ()):
            if offset := score.offset(numeral.onset):
                words.append(f"b{round(float(1 + offset / beat_length(own)), 5):.7g}")
            words.append(numeral_text(None if numeral.key == key else numeral.key, _portable(numeral)))
            key = numeral.key
        lines.append(" ".join(words))
    return "\n".join(lines) + "\n"


def _stated_key(score: Score) -> Key:
    named = score.key or score.key_hint or ""
    if not named.endswith((" major", " minor")):
        raise InputError("RomanText needs the key; put it before the first numeral, as in {C: I}")
    return Key.parse(named)


def _portable(numeral: Numeral) -> str:
    """Other programs take the flat of b7 and b9 from the key's own note, which may be flat already."""
    own, slash, targets = numeral.text.partition("/")
    target = targets.partition("/")[0].lstrip("b#")
    in_minor = target[0].islower() if target else numeral.key and numeral.key.mode == "minor"
    return ("V9" if own == "Vb9" and in_minor else re.sub(r"(?<=[IV])b7", "d7", own)) + slash + targets
