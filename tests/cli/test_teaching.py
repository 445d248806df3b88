"""A teacher's round, and queries over many files."""

import csv
import json
from collections import Counter
from xml.etree import ElementTree

import pytest
from music21 import converter

import discant
from notating import FIRST, FOURTH, lines_of, moved, on_own_staves

ASSIGNMENT = "key: D dorian\nalto clef=alto range=G3:C5 species=1: A4 ? ? ? ?\ncantus: D4 F4 G4 E4 D4\n"
GOOD = "A4 D4 B3 C#4 D4; D4 F4 G4 E4 D4"


@pytest.fixture(params=["txt", "musicxml"])
def assignment(request, tmp_path):
    (tmp_path / "task.txt").write_text(ASSIGNMENT)
    discant.convert(tmp_path / "task.txt", tmp_path / "task.musicxml")
    return tmp_path / f"task.{request.param}"


def test_an_assignment_has_its_clefs_and_empty_bars(assignment, tmp_path):
    upper, cantus = converter.parse(tmp_path / "task.musicxml", forceSource=True, storePickle=False).parts
    assert (upper.flatten().clef.name, len(upper.flatten().notes), len(upper["Measure"])) == ("alto", 1, 5)
    assert len(cantus.flatten().notes) == 5
    assert discant.count(assignment) == discant.count(ASSIGNMENT) > 0


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (GOOD, []),
        ("A4 A4 B4 C#5 D5; D4 F4 G4 E4 D4", [("out_of_range", [4]), ("out_of_range", [5])]),
        ("A4 D4 B3 C#4 D4; D4 F4 D4 E4 D4", [("altered_note", [3])]),
        ("D4 D4 B3 C#4 D4; D4 F4 G4 E4 D4", [("altered_note", [1])]),
        ("r r r r r; D4 F4 G4 E4 D4", [("unanswered", [])]),
    ],
)
def test_answers_are_held_against_it(answer, expected, assignment):
    assert [
        (error.rule, error.bars) for error in discant.check(answer, against=assignment).errors
    ] == expected


def test_its_species_holds_and_its_length(assignment):
    assert "wrong_rhythm" in {
        e.rule
        for e in discant.check(
            "A4 D4/2 C4/2 B3/2 A3/2 B3/2 C#4/2 D4; D4 F4 G4 E4 D4", against=assignment
        ).errors
    }
    assert "altered_note" in {
        e.rule for e in discant.check("A4 D4 C#4 D4; D4 F4 E4 D4", against=assignment).errors
    }
    with pytest.raises(discant.InputError, match="1 voice, but the assignment has 2"):
        discant.check("D4 F4 G4 E4 D4", against=assignment)


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "class").mkdir()
    (folder / "anna.txt").write_text(GOOD)
    (folder / "anna.musicxml").write_text(on_own_staves(*lines_of(FIRST)))
    (folder / "=cmd().txt").write_text(FOURTH)
    (folder / "index.mxl").write_bytes(b"PK broken")
    (folder / "carl.sib").write_bytes(b"PK")
    (folder / "._anna.txt").write_bytes(b"\0\5")
    return folder


def test_a_folder_gets_pages_and_a_gradebook(folder, tmp_path, command, monkeypatch):
    monkeypatch.chdir(folder)
    status, output, complaints = command("check", ".", "-o", f"{tmp_path}/marked/")
    assert status == 2
    assert "5 scores: 1 without errors, 2 with, 2 unreadable" in output
    assert "export the score as MusicXML" in complaints
    with (tmp_path / "marked/gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["file"]: row for row in csv.DictReader(file)}
    assert set(rows) == {"'=cmd().txt", "anna.musicxml", "anna.txt", "carl.sib", "index.mxl"}
    report, row = discant.check(FIRST), rows["anna.musicxml"]
    assert (int(row.pop("errors")), int(row.pop("warnings"))) == (len(report.errors), len(report.warnings))
    assert {name: int(n) for name, n in row.items() if n.isdigit() and int(n)} == Counter(
        f.rule for f in report.findings
    )
    assert (rows["index.mxl"]["errors"], bool(rows["index.mxl"]["problem"])) == ("", True)
    assert len(list((tmp_path / "marked").glob("*.html"))) == 6
    assert "anna.musicxml" in (tmp_path / "marked/index.html").read_text()


@pytest.mark.parametrize("arguments", [["check", "{}", "-o", "{}"], ["repair", "{}", "-o", "{}"], ["convert", "{}", "{}"],
                                       ["check", FIRST, "--against", "{}", "-o", "{}"], ["repair", "{}#1", "-o", "{}"]])  # fmt: skip
def test_no_output_replaces_an_input(arguments, folder, command):
    path = folder / "anna.musicxml"
    before = path.read_bytes()
    status, _, complaint = command(*(each.replace("{}", str(path)) for each in arguments))
    assert (status, path.read_bytes()) == (2, before)
    assert "is an input" in complaint


def test_many_files_on_all_cores_give_what_one_by_one_gives(tmp_path, command):
    for number in range(26):
        lines = [
            moved(line, 4 * (number % 2), 7 * (number % 2))
            for line in lines_of([FIRST, FOURTH][number % 3 == 0])
        ]
        (tmp_path / f"{number:02}.musicxml").write_text(on_own_staves(*lines))
    goal, paths = "suspension(_, Held, _, 2-3)", sorted(tmp_path.glob("*.musicxml"))
    expected = [[str(path), str(row["Held"].bar)] for path in paths for row in discant.query(goal, path)]
    assert len(expected) == 9
    assert [
        row[:2] for row in csv.reader(command("query", goal, "--score", tmp_path, "--csv")[1].splitlines())
    ] == [["file", "bar"], *expected]
    assert command("query", "--score", tmp_path, goal, "--count")[1] == "9\n"
    files = json.loads(command("check", tmp_path, "--json")[1])["files"]
    assert [len(each["findings"]) for each in files] == [len(discant.check(path).findings) for path in paths]


def test_titles_and_names_stay_text_in_svg(tmp_path):
    title = '<script>alert("x")</script> & co'
    discant.convert(f"title: {title}\n<i>&lt</i>: A4 A4\nD4 F4", tmp_path / "x.svg")
    root = ElementTree.parse(tmp_path / "x.svg").getroot()
    assert {title, "<i>&lt</i>"} <= set(root.itertext())
    assert root.find(".//{*}script") is None


@pytest.mark.parametrize("extension", ["musicxml", "mxl", "mid", "svg", "png", "html"])
def test_files_are_the_same_each_time(extension, tmp_path):
    for name in "ab":
        discant.convert(FOURTH, tmp_path / f"{name}.{extension}")
    assert (tmp_path / f"a.{extension}").read_bytes() == (tmp_path / f"b.{extension}").read_bytes()
