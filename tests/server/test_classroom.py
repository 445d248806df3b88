"""A class: what students may do, and what the teacher sees."""

import csv
import json

import pytest

import discant
from workbenches import Client, fetch, joined, workbench

TASK = "title: Week 1; counterpoint species=1: ? ? ? ? ?; cantus: D4 F4 G4 E4 D4"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("class")


@pytest.fixture(scope="module")
def server(folder):
    (folder / "Ben.txt").write_text(f"{TASK}\n% the teacher's own")
    with workbench(folder.parent, TASK, "--class", folder) as own:
        yield own


def allow(server, *what):
    assert fetch(f"{server.teacher_url}allow?{'&'.join(what)}", b"")[0] == 204


def test_students_hand_in_and_the_teacher_gets_their_marks(server, folder):
    for name, letters in (("Anna", "ADBCD"), ("=Ben/../x", "AC"), ("Ben", "A"), ("anna", "")):
        with Client(joined(server.url, name)) as student:
            student.type(letters)
            if name == "Anna":
                student.do("select", voice=1, time="12", extends=False)
                student.do("sign", alteration=1)
            if letters:
                student.do("hand_in")
                assert student.state["handed_in"]["is_current"]
    assert {"Anna.txt", "_Ben____x.txt", "Ben (2).txt"} <= {path.name for path in folder.iterdir()}
    assert (folder / "Ben.txt").read_text().endswith("the teacher's own")
    assert discant.check(folder / "Anna.txt", against=TASK).errors == []
    rows = {
        row["file"]: row
        for row in csv.DictReader(
            fetch(f"{server.teacher_url}gradebook.csv")[1].decode("utf-8-sig").splitlines()
        )
    }
    assert (rows["Anna"]["errors"], rows["'=Ben/../x"]["parallel_fifths"], rows["anna (2)"]["problem"]) == (
        "0",
        "1",
        "not handed in",
    )
    students = {each["name"]: each for each in json.loads(fetch(f"{server.teacher_url}class")[1])["students"]}
    assert students["=Ben/../x"]["handed_in"]["remark"] == "bars 3-5 unanswered; parallel fifths"
    assert b"Parallel fifths" in fetch(f"{server.teacher_url}marked/{students['=Ben/../x']['secret']}")[1]


def test_a_student_reaches_no_rules_no_files_and_no_other_desk(server):
    allow(server, "findings", "hints")
    desk = joined(server.url, "Cleo")
    with Client(desk) as student:
        for action, fields in [
            ("rules", {"text": ""}), ("rule_set", {"name": "none"}), ("switch", {"rule": "parallel_fifths", "state": "off"}),
            ("query", {"goal": "true"}), ("start", {"kind": "example", "name": "Harmonise a tune"}), ("key", {"text": "C major"}),
            ("species", {"voice": 1, "species": 5}), ("remove_bar", {}),
        ]:  # fmt: skip
            assert student.do(action, **fields) == "That is the teacher's to change."
        student.do("select", voice=2, time="0", extends=False)
        assert "given" in student.do("delete")
        assert "rule_file" not in student.state and student.kinds.isdisjoint({"rules", "query"})
    assert [fetch(desk + name)[0] for name in ("download.pl", "beginnings", "download.txt")] == [
        404,
        403,
        200,
    ]
    assert fetch(f"{desk}upload?name=a.txt", b"C4")[0] == 403
    for path in ("class", "gradebook.csv", "desk/1/", "desk/1/download.txt", "desk/Anna/download.txt"):
        assert fetch(server.url + path)[0] == 404
    assert fetch(f"{server.url}allow?hints", b"")[0] == 404
    assert fetch(f"{server.url}join", b" \n")[0] == 400


def test_the_server_withholds_what_the_teacher_has_switched_off(server):
    allow(server)
    with Client(joined(server.url, "Dora"), pitches=True) as student:
        student.type("AC")
        for action in ("hint", "fill", "others", "repair"):
            assert "switched hints off" in student.do(action)
        student.until(lambda: student.answer("picture")["svg"].count('data-note="n1') == 2)
        assert student.kinds == {"state", "picture"}
        allow(server, "findings")
        assert student.answer("findings")["errors"] == 1
        assert student.kinds == {"state", "picture", "findings"}
        allow(server, "findings", "hints")
        assert student.answer("count")["is_none"]


@pytest.mark.thorough
def test_a_class_goes_on_after_a_kill_and_only_with_its_own_task(tmp_path, command):
    with workbench(tmp_path, TASK, "--class", tmp_path / "class") as first:
        allow(first)
        with Client(desk := joined(first.url, "Emil")) as student:
            student.type("AD")
        assert "open in another workbench" in command("workbench", TASK, "--class", tmp_path / "class")[2]
        first.kill()
        first.wait()
    assert "another task" in command("workbench", "fux_dorian", "--class", tmp_path / "class")[2]
    with workbench(tmp_path, TASK, "--class", tmp_path / "class") as second, Client(desk) as student:
        assert (second.teacher_url, student.line(), student.state["rights"]["findings"]) == (
            first.teacher_url,
            "A4 D5 ? ? ?",
            False,
        )


@pytest.mark.thorough
def test_a_rule_that_loops_for_one_student_holds_up_no_other(tmp_path, rule_file):
    rules = rule_file(
        ":- extends(fux).\nloop :- loop.\nforbid(endless, [N]) :- counterpoint(N), pitch(N, g4), loop."
    )
    with (
        workbench(tmp_path, TASK, "--class", tmp_path / "class", "--rules", rules) as server,
        Client(joined(server.url, "Fay")) as unlucky,
        Client(joined(server.url, "Gus")) as other,
    ):
        unlucky.type("G")
        other.type("AC")
        assert other.answer("findings")["errors"] == 1
        assert "endless" in unlucky.answer("findings")["trouble"]
