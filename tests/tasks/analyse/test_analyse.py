import json

import pytest

import discant
from discant.harmony.model import HarmonyModel, harmony_model

CADENCE = "key: C major\nE5/2 D5/2 | C5/2 B4/2 | C5\nG4/2 A4/2 | G4/2 G4/2 | G4\nC4/2 D4/2 | E4/2 D4/2 | E4\nC3/2 F3/2 | G3/2 G2/2 | C3"
EXERCISES = {
    "I ii6 I64 V I": CADENCE,
    "I V65/V V": "key: C major\nE5/2 D5/2 | D5\nG4/2 A4/2 | G4\nC4/2 C4/2 | B3\nC3/2 F#3/2 | G3",
    "i V i": "key: A minor\nC5 B4 A4\nE4 E4 E4\nA3 G#3 A3\nA2 E3 A2",
    "i N6 V7 VI": "key: A minor\nC5/2 Bb4/2 | G#4/2 A4/2\nE4/2 F4/2 | D4/2 C4/2\nA3/2 D4/2 | B3/2 A3/2\nA2/2 D3/2 | E3/2 F3/2",
    "i Ger65 i64 V i": "key: C minor\nC5/2 C5/2 | C5/2 B4/2 | C5\nG4/2 F#4/2 | G4/2 G4/2 | G4\nEb4/2 Eb4/2 | Eb4/2 D4/2 | Eb4\nC3/2 Ab2/2 | G2/2 G2/2 | C3",
    "I V7 I": "key: C major\nE5 F5 G5\nG4 B4 C5\nC4 B3 E4\nC3 G2 C3",
}


@pytest.mark.parametrize(("expected", "score"), EXERCISES.items(), ids=list(EXERCISES))
def test_it_names_what_a_teacher_would(expected, score):
    analysis = discant.analyse(score)
    assert " ".join(chord.numeral for chord in analysis.chords) == expected
    assert {str(chord.key) for chord in analysis.chords} == {analysis.key}


def test_json(command):
    shown = json.loads(command("analyze", CADENCE.replace("E5/2", "E5/4. F5/8"), "--json")[1])
    assert shown["chords"][0] == {
        "onset": 0.0,
        "duration": 2.0,
        "key": "C major",
        "numeral": "I",
        "root": "C",
    }
    assert shown["cadences"] == [{"onset": 8.0, "bar": 3, "kind": "authentic", "key": "C major"}]
    assert shown["non_chord_tones"] == [{"voice": 1, "bar": 1, "onset": 1.5, "pitch": "F5", "kind": "escape"}]


def test_a_chorale_has_a_cadence_at_each_fermata():
    analysis = discant.analyse("music21:bach/bwv66.6")
    assert [cadence.onset for cadence in analysis.cadences] == list(analysis.score.fermatas)
    assert {"passing", "suspension"} <= {kind for _, kind in analysis.non_chord_tones}


@pytest.mark.parametrize("name", ["saved.txt", "saved.rntxt"])
def test_the_numerals_are_saved(command, tmp_path, name):
    assert command("analyse", CADENCE, "-o", tmp_path / name)[0] == 0
    assert " ".join(each.text for each in discant.read_score(tmp_path / name).numerals) == "I ii6 I64 V I"


def test_a_folder_with_a_bad_file(command, tmp_path):
    (folder := tmp_path / "class").mkdir()
    (folder / "good.txt").write_text(CADENCE)
    (folder / "open.txt").write_text(CADENCE.replace("B4", "?"))
    status, output, complaints = command("analyse", folder, "-o", f"{tmp_path}/analyses/")
    assert (status, "good.txt: C major" in output, "bar 2 has a ?" in complaints) == (2, True, True)
    assert [path.name for path in (tmp_path / "analyses").glob("*.rntxt")] == ["good.rntxt"]


def test_a_query_hears_chords_only_if_it_needs_them(monkeypatch, rule_file):
    assert discant.query("cadence_at(Time, Kind)", CADENCE) == [{"Time": 8, "Kind": "authentic"}]
    rules = rule_file("six_four(Time) :- chord_at(Time, Chord), inversion(Chord, 2).")
    assert discant.query("six_four(Time)", CADENCE, rules=rules) == [{"Time": 4}]
    monkeypatch.setattr("discant.harmony.hearing.hear", None)
    assert discant.query("climax(N), voice(N, 1)", CADENCE)


def test_a_trained_model_is_saved_and_used(command, tmp_path):
    (tmp_path / "one.txt").write_text(CADENCE)
    (tmp_path / "one.rntxt").write_text("Time Signature: 4/4\nm1 C: I b3 ii6\nm2 I6/4 b3 V\nm3 I\n")
    (tmp_path / "index.csv").write_text("analysis,score\n" + "one.rntxt,one.txt\n" * 3)
    path = tmp_path / "model.json"
    assert command("train", tmp_path, "--credit", "Ours", "-o", path)[0] == 0
    assert discant.analyse(CADENCE, model=path).chords == discant.analyse(CADENCE).chords
    HarmonyModel.load(path).save(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_bytes() == path.read_bytes()
    assert HarmonyModel.load(path).credit == "Ours"


@pytest.mark.parametrize(
    "damage", [{"names": {}}, {"tables": {"role": "1"}}, {"tables": {"role": "9999999 1"}}, {"format": "x"}]
)
def test_a_damaged_model_is_refused(tmp_path, damage):
    harmony_model(None).save(path := tmp_path / "model.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | damage))
    with pytest.raises(discant.InputError, match="not a harmony model"):
        discant.analyse(CADENCE, model=path)
