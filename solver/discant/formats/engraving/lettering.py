"""The type of figures and numerals in a picture.

Verovio is given plain letters, for which it makes room. They are then set with stacked figures, and with the
accidentals of the text font, since a PNG cannot use verovio's own.
"""

import re
from html import escape, unescape

_SIGNS = str.maketrans({"#": "♯", "b": "♭", "n": "♮", "_": "\N{EM DASH}"})
_TEXT = r'(class="(?:harm|f)"[^>]*>(?:<text[^>]*>)?<tspan[^>]*><tspan font-size=")(\d+)px">([^<]*)'
_SMALL, _DIGIT = 0.62, 0.58
"""The size of a numeral's figures, and the width of a digit, as shares of the height of their type."""
_RAISED, _LOWERED = -0.36, 0.14


def lettered(page: str) -> str:
    def reset(found: re.Match[str]) -> str:
        size, text = int(found[2]), unescape(found[3])
        letters = _numeral(text, size) if re.search("[A-Ziv]", text) else escape(text.translate(_SIGNS))
        return f'{found[1]}{size}px">{letters}'

    return re.sub(_TEXT, reset, page)


def _numeral(text: str, size: int) -> str:
    key, colon, numeral = text.rpartition(":")
    spans = [escape(key[:1] + key[1:].translate(_SIGNS) + colon)]
    height = 0.0
    for found in re.finditer(r"(?P<stack>6[45]|4[23]|5[34])|(?P<raised>[oø]|b?[0-9]+|\[.*?\])|.", numeral):
        if found["stack"]:
            pieces = [(found[0][0], _RAISED, 0.0), (found[0][1], _LOWERED, -_DIGIT * _SMALL)]
        else:
            pieces = [(found[0], _RAISED if found["raised"] else 0, 0.0)]
        for letters, own_height, back in pieces:
            own_size = size * _SMALL if own_height else size
            place = f'dx="{back * size:.0f}" dy="{(own_height - height) * size:.0f}"'
            shown = escape(letters.replace("b", "♭").replace("#", "♯").replace(" ", "\N{NO-BREAK SPACE}"))
            spans.append(f'<tspan font-size="{own_size:.0f}px" {place}>{shown}</tspan>')
            height = own_height
    return "".join(spans)
