"""Volpiano as the Cantus database writes it, alone and in its CSV."""

from dataclasses import replace

import pytest

from discant import InputError
from discant.formats.chant.writers import to_volpiano
from discant.formats.engraving.appearance import PLAIN
from discant.music.chant import unbroken_runs
from reading import case, pitches, read, read_all, survives_damage

RICH = "Ave\n1---g--hk-ijH---3---Ij7--6------677---{g}F)---4\n2---d-fe--yb---4\n"
TABLE = 'id,incipit,mode,volpiano\n1,"Ave, Maria",3,1---g--hk-ijh---4\n2,Salve,?,1---d-fe--d---3\n'


def test_a_lacuna_is_a_break():
    score = case("gap.volpiano")
    assert [note.onset for note in score.voices[0].notes] == [0, 1, 2, 3, 4, 5, 6, 8, 9, 10]
    assert score.remarks == ("notes are missing (a lacuna) after note 7, so the melody breaks off there",)
    assert unbroken_runs(score.underlay) == [slice(0, 7), slice(7, 10)]
    anew = replace(score, underlay=replace(score.underlay, original=None))
    assert read(to_volpiano(anew, PLAIN), ".volpiano") == score


def test_a_lacuna_at_either_end_or_over_a_line_break():
    score = read("1---6------6---ij6---7---6j---6------6---4", ".volpiano")
    assert (pitches(score), score.underlay.gaps, len(score.remarks)) == ("Bb4 B4", (1,), 3)


def test_volpiano_to_volpiano_keeps_its_marks():
    assert to_volpiano(read_all(RICH, ".volpiano")[0], PLAIN).decode().strip() == RICH.split("\n")[1]


def test_a_line_that_is_neither_chant_nor_title_is_reported():
    score = read("Ave\n1---g--h\nfgh-g\n", ".volpiano")
    assert score.title == "Ave" and score.remarks[0].startswith("line 3 was left out")


def test_a_table_names_modes():
    assert [(s.title, s.key_hint) for s in read_all(TABLE, ".csv")] == [("Ave, Maria", "E phrygian"), ("Salve", None)]  # fmt: skip


def test_too_many_notes_are_refused_before_they_are_read():
    with pytest.raises(InputError, match="50,000 notes"):
        read("1---!" + "g" * 50_001, ".volpiano")


def test_damage():
    assert survives_damage(".volpiano", RICH)
    assert survives_damage(".csv", TABLE)
