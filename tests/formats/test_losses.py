"""What `losses` says of a format, against what comes back from a file in it."""

import json
from dataclasses import replace
from fractions import Fraction

import mido
import pytest

import discant
from discant import InputError, Note, Pitch
from discant.formats.losses import features, losses
from discant.formats.text.reader import parse_score
from discant.formats.writing import WRITERS
from discant.music.score import Metre
from reading import case, read

PLAIN = parse_score("C4/2 D4/2 | E4 | F4")
BAR = Fraction(4)


def labelled(**label):
    return replace(PLAIN, voices=(replace(PLAIN.voices[0], **label),))


SCORES = {
    "title": replace(PLAIN, title="Song"),
    "metre": replace(PLAIN, metre=Metre(2, 2)),
    "metre changes": replace(PLAIN, metre_changes=((BAR, Metre(2, 2)),)),
    "upbeat": replace(PLAIN, bar_starts=(Fraction(0), Fraction(2))),
    "stated key or scale": replace(PLAIN, key="F lydian"),
    "named key": replace(PLAIN, key_hint="A minor"),
    "key signature": replace(PLAIN, sharps=-1),
    "key signature changes": replace(PLAIN, signature_changes=((BAR, 2),)),
    "tempo": replace(PLAIN, tempo=77),
    "repeats": replace(PLAIN, route=((Fraction(0), BAR), (Fraction(0), 3 * BAR))),
    "double bars": replace(PLAIN, double_bars=(BAR,)),
    "slurs": replace(PLAIN, slurs=((1, Fraction(0), BAR),)),
    "fermatas": replace(PLAIN, fermatas=(BAR,)),
    "grace notes": labelled(graces=(Note(Pitch.parse("F4"), BAR, Fraction(0)),)),
    "unknown notes": parse_score("C4 | ?/1 | F4"),
    "figures": parse_score("C4{6} | E4 | F4"),
    "numerals": parse_score("C4{C: I} | E4 | F4"),
    "voice names": labelled(name="alto"),
    "clefs": labelled(clef="alto"),
    "ranges and species": labelled(species=2),
    "instruments": labelled(program=74),
    "rhythm": PLAIN,
    "neumes": read("%%\n(c4) (gh/g)", ".gabc"),
    "text": read("%%\n(c4) Glo(g)ri(h)", ".gabc"),
    "lacunae": case("gap.volpiano"),
}


def is_in_file(feature, score, path):
    """Read back, or where our readers pass it over, found in the file itself."""
    if path.suffix == ".json":
        (notes,) = json.loads(path.read_text())["voices"]
        onsets = [note["onset"] for note in notes]
        return {"rhythm": onsets == [0, 2, 4, 8], "grace notes": any("grace" in n for n in notes), "lacunae": 7 not in onsets}.get(feature, f'"{feature}"' in path.read_text())  # fmt: skip
    if (feature, path.suffix) == ("tempo", ".mid"):
        return [round(mido.tempo2bpm(m.tempo)) for m in mido.MidiFile(path) if m.type == "set_tempo"] == [77]
    marks = {"instruments": "<midi-program>74<", "text": "<text>Glo<", "neumes": "<slur"}
    if path.suffix == ".musicxml" and feature in marks:
        return marks[feature] in path.read_text()
    (again,) = discant.read_scores(path, whole=True)
    if feature == "lacunae":
        return len(again.voices[0].notes) == 10 and again.voices[0].notes[7].onset == 8
    return feature in features(again)


@pytest.mark.parametrize("extension", [".txt", ".musicxml", ".mid", ".json", ".gabc", ".volpiano"])
def test_just_what_does_not_come_back_is_reported(extension, tmp_path):
    wrong = []
    for feature, score in SCORES.items():
        assert feature in features(score)
        try:
            discant.write_score(score, path := tmp_path / f"x{extension}")
        except InputError:
            continue
        listed = "".join(losses(score, extension)).partition(" its ")[2]
        is_reported = f", {feature.replace(' and ', ', ')}, " in f", {listed.replace(' and ', ', ')}, "
        if is_in_file(feature, score, path) == is_reported:
            wrong.append(feature)
    assert wrong == []


def test_a_chant_loses_its_marks_in_any_other_format():
    kyrie = case("kyrie.gabc")
    assert losses(kyrie, ".gabc") == []
    assert losses(kyrie, ".XML") == ["MusicXML does not keep its dots, inner bars and text marks"]
    assert losses(replace(kyrie, title="Other"), ".gabc") == ["gabc does not keep its dots, inner bars and text marks"]  # fmt: skip


def test_every_format_is_known():
    assert all("repeats" in losses(SCORES["repeats"], extension)[0] for extension in WRITERS)
