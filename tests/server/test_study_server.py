"""Serving a listening test. Every listener is scripted."""

import json
import re

import pytest

import discant
from discant.server.study.stimuli import read_stimuli
from studies import BACKGROUND, MADE, REAL, ScriptedListener, folders, rows, serving, study_command
from workbenches import fetch


@pytest.fixture
def places(tmp_path):
    return *folders(tmp_path), tmp_path / "answers.csv"


def test_each_listener_has_an_order_and_names_of_their_own_and_no_clue(places):
    with serving(*places) as server:
        heard = [ScriptedListener(server.url).finish() for _ in range(6)]
        about = fetch(f"{server.url}about")[1].decode()
    assert len({str([state["sounds"] for state in own]) for own in heard}) > 1
    assert len({state["piece"] for own in heard for state in own}) == 36
    assert {tuple(state) for own in heard for state in own} == {
        ("piece", "number", "sounds", "bars", "seconds")
    }
    assert not re.search("|".join([*REAL, *MADE, "real", "made", "human", "computer"]), f"{heard}{about}")
    found = rows(places[2])
    assert [row["position"] for row in found] == list("123456") * 6
    assert {row["stimulus"] for row in found if row["source"] == "human"} == {f"human/{n}.txt" for n in REAL}
    assert len(discant.study(places[2]).listeners) == 6


def test_a_piece_sounds_the_same_from_any_file(places):
    real, made, _ = places
    (real / "same.txt").write_text("tempo: 200\nC4/2 E4/2 | G4\nC4/2 C3/2 | C3\n")
    discant.convert("r | C4/2 C3/2 | C3; r | r/2 E4/2 | G4", made / "same.mid")
    stimuli, remarks = read_stimuli(real, made, 120, None)
    one, other = (each for each in stimuli if "same" in each.name)
    assert one.sounds == other.sounds == ((0, 1, 60), (1, 2, 48), (1, 2, 64), (2, 4, 48), (2, 4, 67))
    assert (one.bar_starts, other.bar_starts, other.first_bar) == ((0, 2), (0, 2), 2)
    assert remarks == ["computer/same.mid sounds the same as human/same.txt"]


def test_an_upbeat_belongs_to_the_first_bar_and_bars_cuts(places):
    real, made, _ = places
    (real / "alpha.txt").write_text("upbeat: 1\nG3/4 | C4 | D4~ | D4 | E4\n")
    stimulus = read_stimuli(real, made, 60, 2)[0][0]
    assert (stimulus.sounds, stimulus.bar_starts) == (((0, 1, 55), (1, 5, 60), (5, 9, 62)), (0, 5))


def test_what_may_give_the_source_away_is_remarked(places):
    real, made, _ = places
    for name, notes in MADE.items():
        (made / f"{name}.txt").write_text(f"{notes} | C4 | C4")
    (made / "zz.txt").write_text((made / "zeta.txt").read_text())
    (real / "alpha.txt").unlink()
    repeated, uneven, short, alike = read_stimuli(real, made, 90, None)[1]
    assert "zz.txt is left out" in repeated and "2 pieces by people and 3" in uneven and "shorter" in short
    assert alike == "every piece by computer has 4 bars, and most of the others do not"


def test_a_killed_server_loses_nothing(places):
    real, made, answers = places
    with study_command(real, made, "-o", answers) as url:
        listener = ScriptedListener(url)
        listener.answer()
        listener.answer(bars=[2, 1])
        state = listener.state
    before = answers.read_bytes()
    with serving(*places) as server:
        assert server.url.split("/")[3] == url.split("/")[3]
        listener = ScriptedListener(server.url, listener.token)
        assert listener.finish()[0] == state
    assert answers.read_bytes().startswith(before)
    assert [row["faulty_bars"] for row in rows(answers)] == ["", "1 2", "", "", "", ""]


def test_an_answer_counts_once_and_must_be_well_formed(places):
    with serving(*places) as server:
        listener = ScriptedListener(server.url)
        wrong = [{"success": 8}, {"pleasure": True}, {"guess": []}, {"bars": [3]}, {"bars": [[1]]}, {"comment": "x" * 2001}, {"piece": 1}]  # fmt: skip
        assert {listener.answer(**each)[0] for each in wrong} == {400}
        assert {fetch(listener.url, body)[0] for body in (b"[]", b"\xff", b"[" * 5000)} == {400}
        assert fetch(listener.url, b"", **{"Content-Length": "70000"})[0] == 413
        assert fetch(f"{server.url}listeners", json.dumps(BACKGROUND | {"consent": False}))[0] == 400
        assert fetch(f"{server.url}listeners/unknown")[0] == 410
        assert fetch(f"http://{server.host}/about")[0] == fetch(f"{server.url}answers.csv")[0] == 404
        assert not places[2].exists()
        first = listener.state["piece"]
        assert listener.answer() == listener.answer(piece=first, success=1)
    assert [row["success"] for row in rows(places[2])] == ["5"]


def test_a_comment_is_no_formula(places):
    with serving(*places) as server:
        ScriptedListener(server.url).answer(success_comment=' =1+1;=2,"é"', comment="@a\r\nb\x00\ud800")
    (row,), (answer,) = rows(places[2]), discant.study(places[2]).answers
    assert (row["success_comment"], row["comment"]) == ("'=1+1;'=2,\"é\"", "'@a b ?")
    assert (answer.success_comment, answer.comment) == ('=1+1;=2,"é"', "@a b ?")


def test_a_file_that_a_spreadsheet_saved_is_added_to_in_its_own_way(places):
    answers = places[2]
    with serving(*places) as server:
        (listener := ScriptedListener(server.url)).answer()
        (row,) = rows(answers)
        answers.write_text(saved := "\n".join(";".join(reversed(cells)) for cells in (row, row.values())))
        listener.finish()
    assert answers.read_text().startswith(saved)
    assert [row["position"] for row in rows(answers, ";")] == list("123456")


def test_a_failure_to_save_is_told_to_both_and_can_be_mended(places):
    answers, troubles = places[2], []
    with serving(*places, on_trouble=troubles.append) as server:
        listener = ScriptedListener(server.url)
        answers.write_text("something else")
        status, text = listener.answer()
        assert (status, b"answers.csv" in text, listener.state["number"]) == (503, False, 1)
        assert "answers.csv:1: the heading lacks" in troubles[0] and answers.read_text() == "something else"
        answers.unlink()
        assert listener.answer()[0] == 200


def test_one_file_holds_one_test(places):
    with serving(*places) as server:
        ScriptedListener(server.url).answer()
        with pytest.raises(discant.InputError, match="another study is writing"):
            discant.serve_study(*places)
    with pytest.raises(discant.InputError, match="another --tempo"):
        discant.serve_study(*places, tempo=60)
    (places[1] / "new.txt").write_text("C4 D4")
    with pytest.raises(discant.InputError, match=r"computer/new\.txt differs"):
        discant.serve_study(*places)


@pytest.mark.parametrize(
    ("file", "text", "arguments", "complaint"),
    [
        ("made/open.txt", "C4 ? D4", [], "open.txt: it has notes that are still to be chosen"),
        ("made/notes.txt", "These are my pieces", [], "notes.txt: no notes found"),
        ("answers.csv", "listener,stimulus,source,guess,success,pleasure\n", [], "would not fit"),
        ("answers.csv", "", ["--tempo", "nan"], "tempo must be from 20 to 400"),
        ("answers.csv", "", ["--bars", "0"], "bars must be above 0"),
        ("answers.txt", "mine", ["-o", "answers.txt"], "into a .csv file"),
    ],
)
def test_what_cannot_be_served(file, text, arguments, complaint, places, command, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / file).write_text(text)
    output = () if "-o" in arguments else ("-o", "answers.csv")
    status, _, said = command("study", "real", "made", *output, *arguments)
    assert (status, complaint in said, (tmp_path / file).read_text()) == (2, True, text)
