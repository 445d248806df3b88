"""Four parts on two staves."""

from xml.etree import ElementTree

import pytest

import discant
from discant.errors import InputError
from discant.formats.text.reader import parse_score
from reading import pitches, read
from xml_snippets import note, partwise

HYMN = """\
soprano: E4/4 F4/4 G4/2      | C4/2 D4/2^
alto:    C4/4 D4/4 E4/4 r/4  | E4/2 D4/2
tenor:   G3/4 A3/4 C4/4 E4/4 | G4/2 F4/2
bass:    C3/4{C: I} D3/4 C3/2 | C4/2 B3/2{6}
"""


def test_stems_and_clefs_tell_the_voices_even_where_they_cross(tmp_path):
    discant.convert(HYMN, path := tmp_path / "x.musicxml", staves=2)
    parts = ElementTree.parse(path).findall("part")
    assert [[sign.text for sign in part.iterfind(".//clef/sign")] for part in parts] == [["G"], ["F"]]
    notes = [each for part in parts for each in part.iterfind(".//note[pitch]")]
    assert {(each.findtext("voice"), each.findtext("stem")) for each in notes} == {("1", "up"), ("2", "down")}
    score, again = parse_score(HYMN), discant.read_score(path)
    assert [(v.name, v.notes) for v in again.voices] == [(v.name, v.notes) for v in score.voices]
    assert (again.figures, again.numerals, again.fermatas) == (score.figures, score.numerals, score.fermatas)


@pytest.mark.parametrize(
    "music", ["E4 F4; ? ?; ? ?; ? ?", "? ?; ? ?; ? ?; C3 D3{6}", "E4 F4; ? ?; ? ?; C3 D3"]
)
def test_an_assignment_keeps_its_blank_voices(music, tmp_path):
    score = discant.convert(music, path := tmp_path / "x.musicxml", staves=2)
    assert [v.notes for v in discant.read_score(path).voices] == [v.notes for v in score.voices]


def test_chords_are_parted_and_a_lone_note_is_a_unison():
    def staff(chords):
        heads = (enumerate(chord.split("+")) for chord in chords.split())
        return "".join(note(pitch, 1, before="<chord/>" * bool(n)) for chord in heads for n, pitch in chord)

    score = read(partwise(staff("C4+E4 D4+F4 D4 C4+E4"), staff("C3+G3 F3+A3 G3+B3 C3+G3")), ".xml")
    assert pitches(score) == "E4 F4 D4 E4; C4 D4 D4 C4; G3 A3 B3 G3; C3 F3 G3 C3"


def test_two_staves_need_four_voices(tmp_path):
    with pytest.raises(InputError, match="two staves take four voices, and it has 3"):
        discant.convert("E4; C4; C3", tmp_path / "x.svg", staves=2)


def test_textbook_examples_come_back(corpora, tmp_path):
    for source in corpora.glob("harmony/textbooks/*.mxl"):
        score = discant.convert(source, path := tmp_path / "x.musicxml", staves=2)
        assert [v.notes for v in discant.read_score(path).voices] == [v.notes for v in score.voices], (
            source.name
        )
