"""gabc against gregorio, Volpiano against music21, and training on both."""

import json
from dataclasses import replace

import numpy as np
import pytest
from music21 import converter, volpiano

import discant
from discant.style.chant_model import SHIPPED
from discant.style.chant_network import Network
from discant.templates.contour.restoring import outline_of
from gregorio import gregorio, places
from thoroughness import sampled


def pitches(score):
    return [str(note.pitch) for note in score.voices[0].notes]


def test_the_reader_agrees_with_gregorio_and_gregorio_with_the_writer(corpora, tmp_path):
    paths = sorted(corpora.glob("chant/*/*.gabc"))
    assert len(paths) == 178
    for path in sampled(paths, 3):
        score = discant.read_score(path)
        assert places(score) == gregorio(path.read_text(encoding="utf-8"))[0], path.name
        anew = replace(score, underlay=replace(score.underlay, original=None))
        discant.write_score(anew, tmp_path / "x.gabc")
        assert gregorio((tmp_path / "x.gabc").read_text(encoding="utf-8")) == (places(score), ""), path.name
        again = discant.read_score(tmp_path / "x.gabc")
        assert (pitches(again), again.underlay) == (pitches(score), score.underlay), path.name


def test_gregorio_accepts_any_range_and_text(rule_file, tmp_path):
    path = rule_file(r'title("a;b\\input"). text("(a)-<b> {c}%-d|$"). contour("o(a3)-oh.oh o-o(a5)").')
    score = discant.chant(path).solutions[0].score
    discant.write_score(score, tmp_path / "x.gabc")
    text = (tmp_path / "x.gabc").read_text()
    assert gregorio(text) == (places(score), "") and "\\" not in text


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("(c4) a(j) (f3) b(h)", "C5 F4"),
        ("(cb3) a(ghg) b(gyg) c(g)", "Bb4 C5 Bb4 B4 Bb4"),
        ("(c4) a(ixi)b(i,i) c(ixi) d(i)", "Bb4 Bb4 B4 Bb4 B4"),
        ("(c4) a[b](gvv/hsss) % (f)\n<i>T. P.</i> c(G'_[hl:1]f~z g+)", "G4 G4 A4 A4 A4 G4 F4"),
    ],
)
def test_clefs_flats_and_signs(rule_file, body, expected):
    assert pitches(discant.read_score(rule_file(f"name: x;\r\n%%\r\n{body}", "x.gabc"))) == expected.split()


def test_volpiano_and_musicxml_agree_with_music21(tmp_path):
    solution = discant.chant("responsory").solutions[0]
    for name in ("x.volpiano", "x.musicxml", "x.mid"):
        discant.write_score(solution.score, tmp_path / name)
    part, music = (
        volpiano.toPart((tmp_path / "x.volpiano").read_text().strip()),
        converter.parse(tmp_path / "x.musicxml"),
    )
    for stream in (part, music, converter.parse(tmp_path / "x.mid"), solution.to_music21()):
        assert [note.nameWithOctave for note in stream.flatten().notes] == pitches(solution.score)
    assert {note.stemDirection for note in music.flatten().notes} == {"noStem"}
    assert [note.lyric for note in music.flatten().notes if note.lyric] == list(
        solution.score.underlay.syllables
    )
    assert discant.read_score(tmp_path / "x.volpiano").underlay.breaks == solution.score.underlay.breaks


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_cantus_csv_trains_as_its_volpiano_does(rule_file, separator):
    tunes = ["1---g--hk-ijh---h7--gF---4", "1---d-fe--d---3"]
    rows = [
        "My export",
        "id,Incipit,Volpiano",
        f"1,Ave,{tunes[0]}",
        "2,Lost,",
        "",
        f"3,Salve,{tunes[1]}",
        "4,Bad,1---g--!",
    ]
    table = discant.train(rule_file("\r\n".join(rows).replace(",", separator), "x.csv"))
    plain = discant.train(rule_file("\n1---g!\n".join(tunes), "x.volpiano"))
    assert table.model.ppm.counts == plain.model.ppm.counts and table.notes == 12
    assert len(table.skipped) == 1 and "line 7" in table.skipped[0] and "line 2" in plain.skipped[0]


def test_one_bad_file_does_not_stop_training(command, rule_file, tmp_path):
    for name, body in (("a", "(c4) a(fgf)"), ("b", "(c4) a(fg\n"), ("c", "(c1) a(jklm)")):
        rule_file(f"name: x;\n%%\n{body}", f"{name}.gabc")
    status, output, complaint = command(
        "train", tmp_path, "-o", tmp_path / "m.json", "--order", 1, "--backoff"
    )
    assert status == 2 and "2 pieces, 7 notes" in output and "b.gabc: line 3: a parenthesis" in complaint
    assert command("chant", "antiphon", "--model", tmp_path / "m.json")[0] == 0


def test_leave_one_out_equals_training_without_each(rule_file):
    paths = [
        rule_file(f"%%\n(c4) a({notes})", f"{notes[0]}.gabc") for notes in ("fg/hgf", "gf/ghg", "hg/fgf")
    ]
    each = [
        discant.check(
            path, template=rule_file('contour("oo.ooo").'), model=discant.train(*({*paths} - {path})).model
        ).bits_per_note
        for path in paths
    ]
    assert discant.train(*paths).bits_per_note["pitch"] == pytest.approx(sum(each) / 3, abs=0.001)


@pytest.mark.thorough
def test_the_shipped_counts_are_those_of_the_offertories(corpora, tmp_path):
    discant.train(corpora / "chant/offertories").model.save(tmp_path / "m.json")
    made, shipped = (json.loads(path.read_text()) for path in (tmp_path / "m.json", SHIPPED))
    outline = outline_of(discant.chant("responsory", sample=1).solutions[0].template)
    ours, theirs = (Network.from_json(own["restorer"].pop("network")) for own in (made, shipped))
    assert list(ours.inner) == list(theirs.inner)
    assert np.corrcoef(ours.scores(outline).ravel(), theirs.scores(outline).ravel())[0, 1] > 0.995
    assert abs(weights_taken_from(made) - weights_taken_from(shipped)).max() <= 1
    assert made == shipped


def weights_taken_from(model):
    """Another machine may round them otherwise."""
    clues = model["restorer"].pop("weights").values()
    rows = [model["restorer"].pop("votes"), *(row for cases in clues for row in cases.values())]
    return np.array(" ".join(rows).split(), int)
