import io
import json

import discant

FIFTHS = "A4 C5 B4 C#5 D5; D4 F4 G4 E4 D4"


def test_solve_prints_scores_that_read_back(command):
    status, output, _ = command("solve", "fux_dorian", "--species", 4, "--top", 2)
    assert status == 0
    _, first, second = output.split("\n\n")
    assert "proved best" in first
    assert "style:interval +" in second
    assert discant.check(first).errors == discant.check(second).errors == []


def test_solve_json(command):
    status, output, _ = command("solve", "? C#5 D5; D4 E4 D4", "--json", "--all")
    data = json.loads(output)
    assert (status, data["status"]) == (0, "optimal")
    assert data["solutions"][0]["voices"][0][1] == {"pitch": "C#5", "midi": 73, "onset": 4.0, "duration": 4.0}
    assert json.loads(command("count", "? C#5 D5; D4 E4 D4", "--json")[1]) == {
        "count": len(data["solutions"])
    }


def test_no_solution_exits_1_with_the_conflict(command):
    status, output, _ = command("solve", FIFTHS.replace("B4", "?"), "--json")
    data = json.loads(output)
    assert (status, data["status"], data["solutions"]) == (1, "unsatisfiable", [])
    assert data["conflict"] == [{"rule": "parallel_fifths", "bars": [1, 2]}]
    assert "parallel_fifths, bars 1-2: The voices never" in command("solve", FIFTHS.replace("B4", "?"))[1]


def test_a_limit_without_an_answer_exits_3(command):
    status, output, complaint = command("solve", "fux_dorian", "--time-limit", 1e-6, "--json")
    assert (status, json.loads(output)["status"]) == (3, "unknown")
    assert "time limit" in complaint
    assert command("count", "fux_dorian", "--time-limit", 1e-6)[:2] == (3, "")


def test_check_lists_bar_voices_notes_and_a_sentence(command):
    status, output, _ = command("check", FIFTHS)
    assert status == 1
    assert "bars 1-2: error: Parallel fifths between the counterpoint and the cantus: A4 against D4" in output
    assert "parallel_fifths (voice 1: A4 C5; voice 2: D4 F4)" in output


def test_one_bad_file_does_not_stop_the_rest(command, tmp_path):
    (tmp_path / "a.txt").write_text("A4 H4")
    (tmp_path / "b.txt").write_text(FIFTHS)
    status, output, _ = command("check", tmp_path, "missing.txt", "--json")
    bad, good, missing = json.loads(output)["files"]
    assert status == 2
    assert "'H4' is not a pitch" in bad["error"]
    assert "No such file" in missing["error"]
    error = next(finding for finding in good["findings"] if finding["severity"] == "error")
    assert error["notes"][0] == {"voice": 1, "bar": 1, "onset": 0.0, "pitch": "A4"}


def test_standard_input(command, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"A4 C#5 D5\nD4 E4 D4\n")))
    assert command("check", "-")[0] == 0


def test_query(command):
    assert command("query", "interval(d4, X, p5)")[:2] == (0, "X = g3\nX = a4\n")
    assert command("query", "interval(d4, e4, p5)")[:2] == (1, "false\n")
    assert command("query", "note(N)", "--score", "fux_dorian", "fux_phrygian", "--count")[:2] == (0, "21\n")
    answers = json.loads(command("query", "climax(N)", "--score", "fux_dorian", "--json")[1])["answers"]
    assert answers == [{"N": {"voice": 1, "bar": 7, "onset": 24.0, "pitch": "A4"}, "file": "fux_dorian"}]


def test_the_prompt_survives_a_mistake(command, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("nope(X).\n\nmidi(c4, M).\nhalt.\nmidi(d4, M)\n"))
    status, output, complaint = command("query")
    assert (status, output) == (0, "M = 60\n")
    assert "unknown predicate nope/1" in complaint


def test_rules(command, rule_file):
    assert "parallel_fifths " in command("rules")[1]
    assert "leap_runs_on " in command("rules", "palestrina")[1]
    shown = command("rules", "parallel_fifths")[1]
    assert "forbid(parallel_fifths" in shown
    assert 'breaks: "A4 C5; D4 F4"' in shown
    assert "Did you mean parallel_fifths" in command("rules", "paralel_fifths")[2]
    status, output, _ = command("rules", "--test", "--rules", rule_file('forbid(x, []).\nkeeps(x, "A4").'))
    assert status == 1
    assert "mine.pl:2: x finds something in" in output


def test_output_files(command, tmp_path):
    for name in ("best.txt", "best.musicxml", "all.json", "each/"):
        assert command("solve", "fux_dorian", "--species", 2, "--top", 2, "-o", f"{tmp_path}/{name}")[0] == 0
    paths = [
        tmp_path / name
        for name in ("best.txt", "best.musicxml", "each/solution-1.musicxml", "each/solution-2.musicxml")
    ]
    lines = [discant.read_score(path).voices[0].notes for path in paths]
    assert lines[0] == lines[1] == lines[2] != lines[3]
    assert len(json.loads((tmp_path / "all.json").read_text())["solutions"]) == 2


def test_an_input_is_never_overwritten(command, tmp_path):
    path = tmp_path / "cantus.txt"
    path.write_text("D4 E4 D4")
    status, _, complaint = command("solve", path, "-o", tmp_path / "." / "cantus.txt")
    assert (status, "is an input" in complaint, path.read_text()) == (2, True, "D4 E4 D4")


def test_a_message_cannot_steer_the_terminal(command, rule_file):
    rules = rule_file(r'forbid(x, []). message(x, "\e[2Jboo").')
    assert "?[2Jboo" in command("check", "A4", "--rules", rules)[1]
