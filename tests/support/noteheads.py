"""The noteheads of a **kern file, as we read them and as verovio does."""

from collections import defaultdict
from xml.etree import ElementTree

import verovio

import discant
from discant.formats.kern import read_kern

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"


def own_noteheads(path):
    return read_kern(path.read_text())[0].heads


def verovio_noteheads(path):
    """The file as MEI, and the onsets of each MIDI pitch."""
    verovio.enableLog(verovio.LOG_OFF)
    toolkit = verovio.toolkit()
    toolkit.setOptions({"breaks": "none", "expandNever": True})
    toolkit.loadData(path.read_text().replace("yy", ""))  # it leaves out hidden notes
    mei, theirs = toolkit.getMEI(), defaultdict(list)
    onsets = {name: event["qstamp"] for event in toolkit.renderToTimemap() for name in event.get("on", ())}
    for note in ElementTree.fromstring(mei).iterfind(".//{*}note"):
        said = {name: value for part in note.iter() for name, value in part.items()} | note.attrib
        sign = said.get("accid.ges") or said.get("accid", "")
        natural = discant.Pitch.parse(said["pname"] + said.get("oct.ges", said["oct"])).midi
        theirs[natural + sign.count("s") + 2 * sign.count("x") - sign.count("f")].append(onsets[said[XML_ID]])
    return mei, theirs


def on_time(heads, theirs):
    """How many start within half a quarter of verovio's, which gives grace notes time.

    Each pitch must be as frequent in both.
    """
    ours = defaultdict(list)
    for head in heads:
        ours[head.pitch.midi].append(float(head.onset))
    counts = [{midi: len(times) for midi, times in each.items()} for each in (ours, theirs)]
    assert counts[0] == counts[1], counts
    pairs = (pair for midi in ours for pair in zip(sorted(ours[midi]), sorted(theirs[midi]), strict=True))
    return sum(abs(a - b) <= 0.5 for a, b in pairs)
