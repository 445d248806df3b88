"""Our MusicXML reader against music21's, and our MEI reader against verovio's. Every difference is listed."""

from xml.etree import ElementTree

import pytest

import discant
from second_readers import BACH, SUITE, by_music21, by_verovio, differing_bars, ours
from thoroughness import sampled

MICROTONES = {"01d-Pitches-Microtones.xml", "01f-Pitches-EditorialMicrotoneAccidentals.xml"}
"""Refused, since a pitch here is a whole number of semitones."""
UNLIKE_MUSIC21 = {
    "02e-Rests-NoType.xml": ([2], "music21 puts a note without a staff on both staves"),
    "21f-Chord-ElementInBetween.xml": ([1], "music21 ends a chord at a direction among its notes"),
}


def without_layers(is_at_fault):
    def mend(root):
        for staff in root.iterfind(".//{*}staff"):
            for layer in staff.findall("{*}layer"):
                if any(map(is_at_fault, layer.iter())):
                    layer.clear()

    return mend


def without_attributes(*names):
    def mend(root):
        for element in root.iter():
            element.attrib = {name: value for name, value in element.items() if name not in names}

    return mend


def _is_bare_space(element):
    return element.tag.endswith("}space") and "dur" not in element.attrib


def without_copies(root):
    """verovio leaves the copy of a chord, tuplet, staff or measure empty."""
    without_layers(lambda element: "copyof" in element.attrib)(root)
    for parent in root.iter():
        parent[:] = [child for child in parent if "copyof" not in child.attrib]


BARE_SPACES = without_layers(_is_bare_space)
"""verovio takes a <space> without @dur for a quarter. We take its @dur.ppq, or fill up the bar."""
UNLIKE_VEROVIO = {
    # verovio does not carry a flat through bar 4, nor a sharp over the tie into bar 10.
    "Brahms_WieMelodienZiehtEsMir.mei": ([BARE_SPACES], [4, 10]),
    "Debussy_Mandoline.mei": ([BARE_SPACES], []),
    # One note has no octave, and verovio gives it the pitch -1501.
    "Gluck_CheFaroSenzaEuridice.mei": ([without_copies], [4]),
    # verovio's pitches leave out the double bass's transposition,
    "Handel_Arie.mei": ([without_attributes("trans.semi", "trans.diat")], []),
    # and the key signature, where no @accid.ges restates it. Nor does it carry sharps through three bars.
    "Handel_Concerto_grosso.mei": ([without_attributes("keysig")], [2, 3, 5]),
    # Beside the copies: it misses the length of a chord whose notes bear it, and the last note has no octave.
    "Schubert_Erlkoenig.mei": ([without_copies, without_attributes("keysig")], [4, 22]),
    "Schumann_Song_Op48_No1.mei": ([BARE_SPACES], []),
}  # fmt: skip
"""What must be taken out of a file for the two to agree, and the bars that differ even then."""


@pytest.mark.parametrize(
    "path",
    sorted({*sampled(SUITE, 12), *sampled(BACH, 150), *(p for p in SUITE + BACH if p.name in {*UNLIKE_MUSIC21, *MICROTONES})}),
    ids=lambda path: path.name,
)  # fmt: skip
def test_musicxml_against_music21(path):
    if path.name in MICROTONES:
        with pytest.raises(discant.InputError, match="microtone"):
            ours(path)
    else:
        assert differing_bars(ours(path), by_music21(path)) == UNLIKE_MUSIC21.get(path.name, [[]])[0]


def test_mei_against_verovio(corpora, tmp_path):
    paths = sorted(corpora.glob("mei/*.mei"))
    assert {path.name for path in paths} > UNLIKE_VEROVIO.keys()
    for path in sampled(paths, 4):
        own = ours(path)
        assert own and (own != by_verovio(path.read_bytes())) == (path.name in UNLIKE_VEROVIO), path.name
        if path.name in UNLIKE_VEROVIO:
            mendings, bars = UNLIKE_VEROVIO[path.name]
            tree = ElementTree.parse(path)
            for mend in mendings:
                mend(tree.getroot())
            tree.write(mended := tmp_path / "x.mei")
            assert differing_bars(ours(mended), by_verovio(mended.read_bytes())) == bars, path.name
