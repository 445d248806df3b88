"""Files that users keep must go on opening whole.

The first version of each format wrote those in stored/, but for the fugue plan, which no command writes.
Never write them anew.
"""

import shutil

import pytest

import discant
from discant.style.chant_model import ChantModel
from discant.style.model import StyleModel
from few_chorales import few_chorales
from places import ROOT
from studies import ScriptedListener, folders, serving
from workbenches import Client, workbench

STORED = ROOT / "tests/stored"
CANTUS = [("D4", 0, 4), ("F4", 4, 4), ("E4", 8, 4), ("D4", 12, 4)]
COUNTERPOINT = [("D5", 2, 2), ("C5", 4, 2), ("D5", 6, 2), ("E5", 8, 2), ("C#5", 10, 2), ("D5", 12, 4)]


def notes(voice):
    return [(str(note.pitch), note.onset, note.duration) for note in voice.notes if note.pitch]


def pitches(score):
    return " ".join(pitch for pitch, _, _ in notes(score.voices[0]))


@pytest.mark.parametrize("name", ["score.txt", "score.mid"])
def test_a_score(name):
    assert [notes(voice) for voice in discant.read_score(STORED / name).voices] == [COUNTERPOINT, CANTUS]
    report = discant.check(STORED / name)
    assert (report.setting.key, report.setting.species[0], report.errors) == ("D dorian", 2, [])


def test_an_assignment():
    score = discant.read_score(STORED / "assignment.musicxml")
    blank, cantus = score.voices
    assert (score.key, blank.species, [str(pitch) for pitch in blank.range]) == ("D dorian", 2, ["A3", "D5"])
    assert (notes(blank), notes(cantus)) == ([], CANTUS)
    assert discant.solve(STORED / "assignment.musicxml", top=1).status == "optimal"


@pytest.mark.parametrize(
    ("name", "kind"),
    [("style_model.json", StyleModel), ("chant_model.json", ChantModel), ("chant_restorer.json", ChantModel)],
)
def test_a_model_loses_nothing(name, kind, tmp_path):
    kind.load(STORED / name).save(tmp_path / name)
    assert (tmp_path / name).read_bytes() == (STORED / name).read_bytes()


def test_a_rating_session(tmp_path):
    with discant.vary_stepwise(shutil.copy(STORED / "ratings.jsonl", tmp_path)) as session:
        assert pitches(session.melody) == "C4 D4 E4 G4 A4 G4 E4 D4 C4"
        assert (session.generation, session.remarks) == (2, [])
        assert [each.rating for each in session.candidates] == [None, None, 2, None, None]
        assert [each.rating for each in session.result().rated] == [4, 2, 5, 1, 2]
        assert [pitches(each.score) for each in session.favourites] == ["C4 D4 E4 G4 E4 A3 B3 C4 C4"]


def test_a_rule_file():
    (trial,) = discant.try_examples(STORED / "rules.pl")
    assert (trial.rule.name, trial.rule.effect, trial.passed) == ("perfect_sonorities", "error", True)
    assert "three sonorities in a row" in trial.rule.description


def test_a_chant_template():
    (melody,) = discant.chant(
        STORED / "chant_template.pl", sample=1, model=STORED / "chant_model.json"
    ).solutions
    sung = pitches(melody.score).split()
    assert (melody.score.title, melody.score.underlay.text) == ("Small", "Al-le-lú-ia a-men")
    assert (len(sung), sung[0], sung[-2:], set(sung)) == (13, "F4", ["G4", "F4"], {"F4", "G4", "A4"})
    assert (sung[3:6], sung[8:11]) == (["A4", "G4", "F4"], ["F4", "G4", "A4"])


def test_a_form(tmp_path):
    form = discant.compose(template=STORED / "form.pl", corpus=few_chorales(tmp_path / "chorales")).form
    assert (form.title, str(form.metre), str(form.key)) == ("In the form of score", "4/4", "C major")
    assert (form.length, form.density, form.phrase_ends) == (16, 6, {12: 4})
    assert [(span.name, span.start, span.end) for span in form.spans] == [("a", 0, 8), ("a", 8, 16)]


def test_a_fugue_plan():
    (piece,) = discant.fugue("C4/4 D4/4 E4/4 F4/4 G4/2 E4/2", template=STORED / "fugue_plan.pl").solutions
    assert (piece.score.title, [voice.name for voice in piece.score.voices]) == (
        "Fughetta",
        ["Flute", "Viola", "Cello"],
    )
    plan = [(each.kind, each.voice) for each in piece.passages if not each.kind.startswith("countersubject")]
    assert plan == [("subject", 3), ("answer", 2), ("subject", 1), ("episode", None), ("cadence", None)]


@pytest.mark.parametrize("base", ["fux", "palestrina", "chorale"])
def test_a_rule_keeps_its_name_when_a_shipped_set_takes_it_too(base, rule_file, tmp_path):
    own = "forbid(overlap, [N]) :- first_note(N), voice(N, 1)."
    (tmp_path / "own.pl").write_text(own)
    for text in (own, ':- extends("own.pl").'):
        report = discant.check("F4 C5; D4 A4", rules=rule_file(f":- extends({base}).\n{text}"))
        assert [len(finding.notes) for finding in report.findings if finding.rule == "overlap"] == [1]


def test_a_class_at_the_workbench(tmp_path):
    shutil.copytree(STORED / "class", tmp_path / "class/.workbench")
    with (
        workbench(tmp_path, "D4 F4 E4 D4", "--class", tmp_path / "class") as server,
        Client(f"{server.url}desk/stored-desk/") as client,
    ):
        assert (client.line(), client.state["student"]) == ("A4 D5 ? ?", "Student")
        assert client.state["handed_in"]["is_current"] and client.state["rights"]["hints"]
        client.do("redo")
        assert client.line() == "A4 D5 C5 ?"


def test_a_listening_test(tmp_path):
    shutil.copytree(STORED / "study", tmp_path / ".answers.csv.study")
    answers = shutil.copy(STORED / "study/answers.csv", tmp_path)
    found = discant.study(answers)
    assert ([each.name for each in found.listeners], found.mean_training) == (["scripted-1", "scripted-2"], 4)
    assert (found.answers[0].faulty_bars, found.answers[0].comment) == ((1, 2), "=scripted, é")
    with serving(*folders(tmp_path), answers) as server:
        assert server.url.endswith("/stored-address/")
        assert [state["number"] for state in ScriptedListener(server.url, "stored-3").finish()] == [
            3,
            4,
            5,
            6,
        ]
