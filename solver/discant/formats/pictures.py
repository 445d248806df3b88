"""Scores as SVG and PNG, through verovio and resvg."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from html import escape
from importlib.resources import files
from typing import Any
from xml.etree import ElementTree

import verovio

from discant.errors import InputError
from discant.formats.engraving.appearance import Appearance, printable
from discant.formats.musicxml.writer import musicxml_tree, to_musicxml
from discant.music.score import Score

WIDE, NARROW = 2100, 950
"""Widths of a system, in verovio's tenths of a millimetre."""
_ONE_LINE = 3100
"""An exercise that is no wider than this reads best on one line, a little smaller."""
_SQUEEZE = 1.22
"""So much smaller, a bar or two need no system of their own."""
_SCALE = 45
_MOST_PIXELS = 30_000
_FONTS = "Times, Liberation Serif, DejaVu Serif, serif"


def engrave(score: Score, appearance: Appearance, width: int = WIDE, seed: int = 1) -> list[str]:
    """SVG pages, each as tall as its systems. Pictures in one document need different seeds."""
    return engraver(score, appearance)(width, seed)


def engraver(score: Score, appearance: Appearance) -> Callable[[int, int], list[str]]:
    """As `engrave`, for several widths and seeds."""
    return partial(_pages, to_musicxml(score, replace(appearance, for_verovio=True)), score, appearance)


def _pages(musicxml: bytes, score: Score, appearance: Appearance, width: int, seed: int) -> list[str]:
    roomy = any(voice.unknowns for voice in score.voices)
    toolkit = _new_toolkit()
    toolkit.setOptions({
        "inputFrom": "musicxml", "xmlIdSeed": seed, "expandNever": True, "header": "none", "footer": "none",
        "pageWidth": width, "pageHeight": 2900, "adjustPageHeight": True, "scale": _SCALE, "lyricSize": 4.0,
        "pageMarginTop": 20, "pageMarginBottom": 20, "pageMarginLeft": 70, "pageMarginRight": 20,
        "spacingLinear": 0.45 if roomy else 0.25, "spacingNonLinear": 0.55,
        "spacingStaff": 14 if roomy else 12, "breaksNoWidow": True,
        "minLastJustification": 0.3 if roomy else 0.7, "svgViewBox": True, "svgFormatRaw": True,
    })  # fmt: skip
    if score.underlay:
        toolkit.setOptions(
            {"spacingLinear": 0.12, "lyricSize": 4.2, "measureMinWidth": 2, "lyricTopMinMargin": 3.5}
        )
    elif appearance.intervals:
        toolkit.setOptions({"lyricSize": 4.6, "lyricWordSpace": 3.0})
    elif appearance.labels:
        toolkit.setOptions({"lyricSize": 5.2})
    if not toolkit.loadData(musicxml.decode()):
        raise InputError("the score could not be engraved")
    if width == WIDE and toolkit.getPageCount() == 1 and toolkit.renderToSVG(1).count('class="system"') == 2:
        toolkit.setOptions({"breaks": "none"})
        toolkit.redoLayout()
        if _size(toolkit.renderToSVG(1))[0] > _ONE_LINE * _SCALE / 100:
            toolkit.setOptions({"breaks": "auto"})
            toolkit.redoLayout()
    return _rendered(toolkit, score)


def engrave_for_editing(score: Score, appearance: Appearance, width: int) -> list[str]:
    """With room for what is still to be written. It keeps its engraver, so only one thread may call it."""
    toolkit = _kept_toolkit()
    toolkit.setOptions({
        "inputFrom": "musicxml", "expandNever": True, "header": "none", "footer": "none", "scale": _SCALE,
        "pageWidth": width, "pageHeight": 60000, "adjustPageHeight": True, "lyricSize": 4.6,
        "pageMarginTop": 40, "pageMarginBottom": 40, "pageMarginLeft": 40, "pageMarginRight": 20,
        "spacingLinear": 0.3, "spacingNonLinear": 0.5, "spacingStaff": 14, "spacingSystem": 6,
        "measureMinWidth": 14, "minLastJustification": 0.5, "svgViewBox": True, "svgFormatRaw": True,
    })  # fmt: skip
    musicxml = musicxml_tree(score, replace(appearance, for_verovio=True))
    if not toolkit.loadData(ElementTree.tostring(musicxml, "unicode")):
        raise InputError("the score could not be engraved")
    pages = _rendered(toolkit, score)
    *full, last = pages[-1].split('class="system"')[1:]
    if len(full) == 1 and full[0].count('class="measure"') > 4 * last.count('class="measure"'):
        toolkit.setOptions({"pageWidth": round(width * _SQUEEZE)})
        toolkit.redoLayout()
        return _rendered(toolkit, score)
    return pages


def _new_toolkit() -> Any:
    verovio.enableLog(verovio.LOG_OFF)
    toolkit = verovio.toolkit(False)
    toolkit.setResourcePath(str(files("verovio") / "data"))
    return toolkit


_kept_toolkit = cache(_new_toolkit)


def _rendered(toolkit: Any, score: Score) -> list[str]:
    pages = (toolkit.renderToSVG(page) for page in range(1, toolkit.getPageCount() + 1))
    loosened = [_loosened(page).replace("Times, serif", _FONTS) for page in pages]
    if score.figures or score.numerals:
        from discant.formats.engraving.lettering import lettered

        return list(map(lettered, loosened))
    return loosened


def _loosened(page: str) -> str:
    """Verovio sets words edge to edge, and measures them in Times, which is narrower than most fonts.

    Smaller type keeps them apart in any font, and lets the decimals under a chant recede.
    """

    def smaller(found: re.Match[str]) -> str:
        return f'{found[1]}{int(found[2]) * (0.6 if found[3] else 0.8):.0f}px">{found[3] or ""}'

    return re.sub(r'(class="text"><tspan font-size=")(\d+)px">(\d*\.\d+<)?', smaller, page)


def _size(page: str) -> tuple[int, int]:
    size = re.search(r'viewBox="0 0 (\d+) (\d+)"', page)
    assert size
    return int(size[1]), int(size[2])


def to_svg(score: Score, appearance: Appearance) -> bytes:
    """One picture: the title, and the pages one below the other."""
    width, top = WIDE * _SCALE // 100, 44 if score.title else 0
    title = printable(score.title)
    font = f'font-size="22" text-anchor="middle" font-family="{_FONTS}"'
    parts = [f'<text x="{width // 2}" y="30" {font}>{escape(title)}</text>']
    for page in engrave(score, appearance):
        own_width, own_height = _size(page)
        height = round(own_height * width / own_width)
        parts.append(page.replace("<svg ", f'<svg y="{top}" width="{width}" height="{height}" ', 1))
        top += height
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{top}" viewBox="0 0 {width} {top}">'
        f'<rect width="100%" height="100%" fill="white"/>{"".join(parts)}</svg>\n'
    ).encode()


def to_png(score: Score, appearance: Appearance) -> bytes:
    from resvg_py import svg_to_bytes

    svg = to_svg(score, appearance)
    height = int(ElementTree.fromstring(svg).attrib["height"])
    if height > _MOST_PIXELS:
        raise InputError("the score is too long for one PNG; write SVG or HTML instead")
    return bytes(svg_to_bytes(svg_string=svg.decode(), zoom=min(2, _MOST_PIXELS / height)))
