"""Answers as plain rows, data frames and CSV."""

import csv
import io
import pickle
import sys

import pandas
import pytest

import discant

SCORE = "r/4 A4/2 C#5/4; D4"


def test_a_note_becomes_plain_columns():
    answers = discant.query("voice(N, 1), duration(N, _D), Bars is _D rdiv 4, member(L, [[a, 1r2]])", SCORE)
    assert answers.rows()[0] == {"N_voice": 1, "N_bar": 1, "N_onset": 1.0, "N_pitch": "A4", "N_midi": 69, "Bars": 0.5, "L": "[a, 1r2]"}  # fmt: skip
    assert answers.to_pandas().equals(pandas.DataFrame(answers.rows()))
    assert isinstance(answers, list) and isinstance(answers[0]["N"], discant.PlacedNote)
    assert pickle.loads(pickle.dumps(answers)).rows() == answers.rows()


@pytest.mark.parametrize(
    "goal",
    [
        "note(N), onset(N, T), pitch(N, P), midi(N, N_midi)",
        "note(X) ; X = 3 ; X = rest",
        "member(X, [1, 1r2, 2.5])",
        "X is 2 ** 200 ; X = 1",
        "findall(_N, note(_N), Notes) ; Notes = []",
        "note(_N), X = f(_N, Y)",
    ],
)
def test_each_column_has_one_plain_type(goal):
    answers = discant.query(goal, SCORE)
    rows, frame = answers.rows(), answers.to_pandas()
    assert len(frame) == len(answers) > 1 and all(list(row) == list(frame.columns) for row in rows)
    for name in frame.columns:
        assert {type(row[name]) for row in rows} in ({str}, {int}, {float})
        assert frame[name].dtype.kind in "if" or pandas.api.types.is_string_dtype(frame[name])


def test_a_variable_keeps_its_name():
    (row,) = discant.query("pitch(N, d4), N_bar = mine", SCORE).rows()
    assert (row["N_bar"], row["N_bar_"]) == ("mine", 1)


def test_a_corpus_has_a_file_column_and_csv_has_the_same_columns(tmp_path, command):
    (tmp_path / "one.txt").write_text(SCORE)
    (tmp_path / "two.txt").write_text("A4 A4 G4 A4 || D5 C5 C5 B4\nD4 F4 E4 D4 || D4 F4 E4 D4")
    (tmp_path / "bad.txt").write_text("H4")
    goal = "voice(N, 1), duration(N, D)"
    result = discant.query_all(goal, tmp_path)
    with pytest.warns(UserWarning, match="leaves out .*bad.txt"):
        frame = result.to_pandas()
    assert [name.rsplit("/")[-1] for name in frame["file"].unique()] == ["one.txt", "two.txt#1", "two.txt#2"]
    assert [len(each.rows()) for each in result] == [0, 2, 4, 4]
    text = command("query", goal, "--score", tmp_path, "--csv")[1]
    assert next(csv.reader(io.StringIO(text)))[:4] == ["file", "bar", "N", "D"]
    assert pandas.read_csv(io.StringIO(text))[frame.columns].equals(frame)


def test_rows_need_no_pandas(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    answers = discant.query("X = 1")
    assert answers.rows() == [{"X": 1}] and discant.query("fail").rows() == []
    with pytest.raises(ImportError, match="pip install pandas"):
        answers.to_pandas()
