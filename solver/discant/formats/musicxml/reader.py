"""MusicXML, partwise or timewise: its parts are read side by side, a bar at a time."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise, zip_longest
from xml.etree.ElementTree import Element

from discant.errors import InputError, blaming
from discant.formats.musicxml import marks
from discant.formats.musicxml.part import Bar, Part
from discant.formats.sheets.sheet import Sheet
from discant.formats.sheets.sizes import exact_time, refuse_oversize
from discant.formats.sheets.transposition import set_keys
from discant.formats.xml_tree import integer, words_of
from discant.music.score import COMMON_TIME, MOST_BARS, Metre

_MOST_MEASURES = 4 * MOST_BARS
"""In all parts together."""
_PLAIN_NUMBER = re.compile("[0-9]{1,9}")


def read_musicxml(root: Element) -> Sheet:
    refuse_oversize(notes_and_rests=sum(1 for _ in root.iter("note")))
    fields = marks.own_fields(root)
    title = words_of(root.find("work/work-title")) or words_of(root.find("movement-title"))
    sheet = Sheet(title=title, stated=marks.stated_of(fields), passed_over=marks.kinds_passed_over(root))
    programs = [words_of(each) for each in root.iterfind("identification/encoding/software")]
    by_sibelius = any(name.startswith("Sibelius") for name in programs)
    by_sibelius &= not any(name.startswith("Dolet") for name in programs)

    names, rows = _parts(root)
    parts = [Part(name, sheet, by_sibelius) for name in names]
    time, metre = Fraction(0), COMMON_TIME
    for count, measures in enumerate(zip_longest(*rows), 1):
        number = next(each.get("number", str(count)) for each in measures if each is not None)
        bars = []
        for index, (part, measure) in enumerate(zip(parts, measures, strict=True), 1):
            with blaming(f"part {index}, bar {number:.9}"):
                bars += [] if measure is None else [part.read(measure, time)]
        metre = sheet.metres.get(time, metre)
        start, time = time, exact_time(time + _length(bars, metre))
        sheet.barlines.add(start)
        sheet.numbers[start] = found[0] if (found := re.search("[1-9][0-9]*", number)) else "1"
        for bar in bars:
            for place, sign in bar.signs:
                if sign.tag == "barline":
                    marks.read_barline(sign, start, start + place, time, sheet)
                else:
                    marks.read_direction(sign, start, time, sheet)
    for part in parts:
        sheet.staves += part.staves(len(sheet.staves))
    set_keys(sheet, [key for part in parts for key in part.keys])
    marks.label_staves(sheet, fields)
    return sheet


def _parts(root: Element) -> tuple[list[str], list[list[Element]]]:
    """Each part's name and measures, in the order of the list of parts. Unlisted ones come last."""
    if root.tag == "score-timewise":
        by_id: dict[str, list[Element]] = {}
        for index, measure in enumerate(root.findall("measure")):
            for part in measure.findall("part"):
                row = by_id.setdefault(part.get("id", ""), [])
                _check_size(len(by_id), index)
                row += [Element("measure") for _ in range(index - len(row))]
                row.append(part)
                part.attrib = measure.attrib
        found = list(by_id.items())
    else:
        found = [(part.get("id", ""), part.findall("measure")) for part in root.findall("part")]
    _check_size(len(found), max((len(row) for _, row in found), default=0))
    names = {each.get("id"): _name(each) for each in root.iterfind("part-list/score-part")}
    order = {name: index for index, name in enumerate(names)}
    found.sort(key=lambda part: order.get(part[0], len(order)))
    rows = [list(_with_rests_written_out(row, len(found))) for _, row in found]
    return [names.get(name, "") for name, _ in found], rows


def _name(listed: Element) -> str:
    return " ".join((listed.findtext("part-name") or listed.findtext("*/instrument-name") or "").split())


def _check_size(parts: int, bars: int) -> None:
    refuse_oversize(voices=parts)
    if bars > MOST_BARS or parts * bars > _MOST_MEASURES:
        raise InputError(f"more than {min(MOST_BARS, _MOST_MEASURES // parts):,} bars")


def _with_rests_written_out(measures: list[Element], parts: int) -> Iterator[Element]:
    """Each bar of a long rest should have its <measure>. Where the numbers show them left out, add them."""
    count = len(measures)
    for measure, following in pairwise([*measures, Element("measure")]):
        yield measure
        here, after = measure.get("number", ""), following.get("number", "")
        if measure.find("attributes") is None or not all(map(_PLAIN_NUMBER.fullmatch, (here, after))):
            continue
        rest = measure.findtext("attributes/measure-style/multiple-rest")
        if rest and integer(rest, "<multiple-rest>", 1, MOST_BARS) == (bars := int(after) - int(here)):
            _check_size(parts, count := count + bars - 1)
            measure[:] = [each for each in measure if each.tag not in ("note", "forward", "backup")]
            yield from (Element("measure", number=str(int(here) + more)) for more in range(1, bars))


def _length(bars: list[Bar], metre: Metre) -> Fraction:
    """Notes decide before rests, since a rest that fills a bar is often written too long."""
    if all(bar.has_notes and bar.written == metre.length for bar in bars):
        return metre.length
    filled = [bar for bar in bars if bar.has_notes] or bars
    length = max(max(bar.written, min(bar.skipped, metre.length)) for bar in filled)
    if length < metre.length and any(bar.written == metre.length and not bar.is_one_rest for bar in bars):
        return metre.length
    if all(bar.is_one_rest or not bar.written for bar in bars) and length == 4:
        return metre.length
    return length or metre.length
