"""Damaged MusicXML and MEI, made from the documents of our own tests."""

import copy
import random
from xml.etree import ElementTree

import mei_samples
import musicxml_samples
from reading import CASES
from xml_snippets import mei, partwise

ODD_VALUES = ["", " ", "0", "-1", "1", "2", "3", "7", "33", "999", "1.5", "1e9", "nan", "9" * 40, "²", "٣", "ß", "x", "#a", "#b", "#m",
              "1m+1", "9m+0", "3+", "long", "start", "stop", "yes", "true", "i", "mixed", "s", "none", "0.0000001"]  # fmt: skip
_SIGNS = (
    "<attributes><key><fifths>2</fifths><mode>minor</mode></key><clef><sign>F</sign><line>4</line></clef></attributes>"
    "<barline location='left'><repeat direction='forward'/><ending type='start' number='1'/></barline>"
    "<direction><direction-type><segno/><words>D.S.</words></direction-type><sound fine='yes'/></direction>"
    "<note><pitch><step>C</step><octave>4</octave></pitch><duration>1</duration><notations><slur type='start' number='1'/><fermata/></notations></note>"
    "<note><pitch><step>D</step><octave>4</octave></pitch><duration>1</duration><notations><slur type='stop'/></notations></note>"
    "<barline><bar-style>light-light</bar-style><repeat direction='backward' times='3'/></barline>"
)
_FIELDS = (
    '<identification><source>{"discant-key": "D dorian"}</source><miscellaneous>'
    "<miscellaneous-field name='discant-voice-1'>species=2</miscellaneous-field></miscellaneous></identification>"
)


def documents():
    """Those in MusicXML, and those in MEI."""
    staff = "<staffDef n='1' trans.semi='-2' trans.diat='-1' ppq='2' clef.shape='G' clef.line='2'><label>A</label></staffDef>"
    musicxml = [partwise(part) for part, _ in musicxml_samples.NOTES.values()]
    musicxml += [partwise(_SIGNS, _SIGNS, head=_FIELDS)] * 5
    meis = [
        mei(music, "keysig='1f' key.mode='minor' key.pname='d'", staff)
        for music, _ in (mei_samples.NOTES | mei_samples.PITCHES).values()
    ]
    meis.append(mei("{c4:2 slur='i1' xml:id='a'}{d4:2 slur='t1'}<barLine form='rptend'/> ! <slur tstamp='1' tstamp2='1m+1'/><fermata startid='#a'/><dir>Fine</dir> | <multiRest num='2'/> | {e4:1}"))  # fmt: skip
    return [
        [
            ElementTree.fromstring(text)
            for text in texts + [path.read_text() for path in sorted(CASES.glob(pattern))]
        ]
        for texts, pattern in ((musicxml, "*.musicxml"), (meis, "*.mei"))
    ]


def damaged(seed, count):
    chance, kinds = random.Random(seed), documents()
    for _ in range(count):
        roots = chance.choice(kinds)
        root = copy.deepcopy(chance.choice(roots))
        for _ in range(chance.randint(1, 4)):
            _damage(root, chance.choice(list(chance.choice(roots).iter())), chance)
        yield ElementTree.tostring(root)


def _damage(root, stranger, chance):
    element = chance.choice(list(root.iter()))
    way = chance.randrange(7)
    if way == 0 and len(element):
        del element[chance.randrange(len(element))]
    elif way == 1 and len(element):
        element.insert(chance.randrange(len(element)), copy.deepcopy(chance.choice(element)))
    elif way == 2:
        homes = [each for each in root.iter() if each.tag == stranger.tag] or [element]
        chance.choice(homes).extend(copy.deepcopy(list(stranger)))
    elif way == 3:
        element.attrib |= stranger.attrib
    elif way == 4 and element.attrib:
        del element.attrib[chance.choice(list(element.attrib))]
    elif element.attrib and (way == 5 or not element.text):
        element.set(chance.choice(list(element.attrib)), chance.choice(ODD_VALUES))
    else:
        element.text = chance.choice(ODD_VALUES)
