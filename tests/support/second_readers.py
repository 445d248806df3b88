"""The noteheads of MusicXML and MEI files, as we, music21 and verovio read them.

Each is a bar's index, quarters into that bar, a MIDI pitch and a length, so that one difference stays in its bar.
"""

import warnings
import zipfile
from bisect import bisect_right
from collections import Counter
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

import verovio

from discant.formats.reading import READERS

MUSIC21 = Path(find_spec("music21").origin).parent
SUITE = sorted(
    path for path in (MUSIC21 / "musicxml/lilypondTestSuite").iterdir() if path.suffix in (".xml", ".mxl")
)
BACH = sorted((MUSIC21 / "corpus/bach").glob("*.mxl"))


def _fraction(number):
    return Fraction(number).limit_denominator(5000)


def ours(path):
    """Without grace notes, which the others give lengths."""
    (sheet,) = READERS[path.suffix][0](path.read_bytes())
    lines = sorted(sheet.barlines)
    return Counter(
        (bar := bisect_right(lines, head.onset) - 1, head.onset - lines[bar], head.pitch.midi, head.duration)
        for staff in sheet.staves
        for head in staff.heads
        if head.duration
    )


def by_music21(path):
    from music21 import converter, harmony, note

    with warnings.catch_warnings(action="ignore"):
        music = converter.parse(path, forceSource=True, storePickle=False).toSoundingPitch(inPlace=False)
    return Counter(
        (bar, _fraction(event.offset), member.pitch.ps, _fraction(event.quarterLength))
        for part in music.parts
        for bar, measure in enumerate(part.getElementsByClass("Measure"))
        for event in measure.flatten().notes
        if event.quarterLength and not isinstance(event, harmony.Harmony)
        for member in getattr(event, "notes", [event])
        if isinstance(member, note.Note)
    )


def plain_xml(path):
    if path.suffix != ".mxl":
        return path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        listed = ElementTree.fromstring(archive.read("META-INF/container.xml")).find(".//rootfile")
        return archive.read(listed.get("full-path"))


def by_verovio(text):
    """Grace notes and arpeggios are taken out first, since it moves other notes to play them."""
    root = ElementTree.fromstring(text)
    for parent in root.iter():
        parent[:] = [
            child
            for child in parent
            if "grace" not in child.attrib
            and child.find("grace") is None
            and not child.tag.endswith(("arpeg", "arpeggiate"))
        ]
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    verovio.enableLog(verovio.LOG_OFF)
    toolkit = verovio.toolkit()
    toolkit.setOptions(
        {"breaks": "none", "expandNever": True, "inputFrom": "mei" if root.tag == "mei" else "musicxml"}
    )
    toolkit.loadData(ElementTree.tostring(root, "unicode"))
    heads, sounding, bar, start = Counter(), {}, -1, 0
    for moment in toolkit.renderToTimemap({"includeMeasures": True}):
        time = _fraction(moment["qstamp"])
        if "measureOn" in moment:
            bar, start = bar + 1, time
        sounding |= dict.fromkeys(moment.get("on", ()), (bar, time - start, time))
        for name in moment.get("off", ()):
            if name in sounding:
                its_bar, offset, onset = sounding.pop(name)
                heads[its_bar, offset, toolkit.getMIDIValuesForElement(name).get("pitch"), time - onset] += 1
    return heads


def differing_bars(own, theirs):
    """Counted from 1."""
    return sorted({head[0] + 1 for head in (own - theirs) + (theirs - own)})
