"""Spelling: by the solver in a chromatic scale, and of files that have only key numbers."""

from dataclasses import replace
from itertools import product

import mido
import pytest
from music21 import interval, pitch

import discant
from discant.music.spelling import spell, spelled_in_key
from places import ROOT
from thoroughness import sampled

CASES = ROOT / "tests/cases"
CHROMATIC = {"scale": "chromatic", "range": "C4:B4"}


def top_lines(score, **options):
    result = discant.solve(score, all=True, model=None, **options)
    assert len(result.solutions) == discant.count(score, **options)
    return [" ".join(str(note.pitch) for note in each.score.voices[0].notes) for each in result.solutions]


def test_a_major_third_above_e_is_g_sharp():
    assert top_lines("?/1; E4", rules=CASES / "solving/major_third.pl") == ["G#4"]


INTERVALS = {"min2": "m2", "aug2": "A2", "min3": "m3", "maj3": "M3", "aug4": "A4", "dim5": "d5", "aug6": "A6", "dim7": "d7", "maj7": "M7"}  # fmt: skip


@pytest.mark.parametrize(
    ("lower", "name"), sampled(product(["C4", "Eb4", "F#4", "G#4", "Ab3", "B3"], INTERVALS), 4)
)
def test_each_interval_gets_the_spelling_that_music21_gives_it(lower, name, rule_file):
    upper = interval.Interval(INTERVALS[name]).transposePitch(
        pitch.Pitch(lower[0] + lower[1:].replace("b", "-"))
    )
    rules = rule_file(
        rf"forbid(other, [L, U]) :- together(L, U), \+ ( interval(L, U, {name}), direction(L, U, up) )."
    )
    assert top_lines(f"?/1; {lower}", rules=rules, scale="chromatic", range="A3:A5") == [
        upper.nameWithOctave.replace("-", "b")
    ]


@pytest.mark.parametrize(
    ("rules", "count"),
    [
        (":- scale(chromatic).", 12**2),
        ("forbid(same, [A, B]) :- next(A, B), semitones(A, B, 0).", 12 * 11),
        (r"forbid(start, [A]) :- first_note(A), \+ pitch(A, gs4).", 12),
        (r"forbid(start, [A]) :- first_note(A), \+ ( pitch(A, gs4) ; pitch(A, ab4) ).", 12),
        (r"forbid(start, [A]) :- first_note(A), maplist(pitch, [A], [P]), P \== ab4.", 12),
        (r"forbid(start, [A]) :- first_note(A), \+ pitch(A, es4).", 12),
        ("forbid(end, [A]) :- last_note(A), pitch(A, c4).", 12 * 11),
        (r"forbid(start, [A]) :- first_note(A), \+ pitch(A, c4). forbid(tritone, [A, B]) :- next(A, B), interval(A, B, aug4).", 12),
        ("prefer(flat, 1, [A]) :- first_note(A), pitch(A, gb4).", 13 * 12),
    ],
)  # fmt: skip
def test_a_key_counts_once_on_each_note_where_no_rule_tells_its_names_apart(rules, count, rule_file):
    assert len(top_lines("?/1 ?/1", rules=rule_file(rules), **CHROMATIC)) == count


def test_a_scale_that_names_a_key_twice(rule_file):
    options = {"scale": "C C# Db D", "range": "C4:D4"}
    assert top_lines("?/1", rules="none", **options) == ["C4", "C#4", "D4"]
    flat = rule_file(r"forbid(other, [N]) :- note(N), \+ pitch(N, db4).")
    assert top_lines("?/1", rules=flat, **options) == ["Db4"]


def test_the_chromatic_scale_is_spelled_for_the_key():
    assert {"D#4", "G#4"} <= set(top_lines("?/1", rules="none", key="E minor", **CHROMATIC))
    assert {"Db4", "Gb4"} <= set(top_lines("?/1", rules="none", key="Db major", **CHROMATIC))


def test_a_repair_may_respell(rule_file):
    result = discant.repair("Ab4; E4", rules=CASES / "solving/major_third.pl")
    assert [str(change.new.pitch) for change in result.changes(result.solutions[0])] == ["G#4"]
    allowed = discant.why_not("Ab4; E4", 1, rules=CASES / "solving/major_third.pl")
    assert [str(each.pitch) for each in allowed if each.completions] == ["G#4"]


def midi_file(path, lines, key=None):
    file = mido.MidiFile()
    for line in lines:
        track = file.add_track()
        track.extend([mido.MetaMessage("key_signature", key=key)] if key else [])
        for name in line.split():
            track.append(mido.Message("note_on", note=discant.Pitch.parse(name).midi))
            track.append(
                mido.Message("note_off", note=discant.Pitch.parse(name).midi, time=4 * file.ticks_per_beat)
            )
    file.save(path)
    return path


@pytest.mark.parametrize(
    ("lines", "key"),
    [
        (["C#5 B4 D#5 E#5 F#5", "F#4 G#4 B4 G#4 F#4"], "F#"),
        (["Db5 Cb5 Eb5 F5 Gb5", "Gb4 Ab4 Cb5 Ab4 Gb4"], "Gb"),
        (["D#5 C#5 E#5 F##5 G#5", "G#4 A#4 C#5 A#4 G#4"], "G#m"),
        (["B4 A4 C#5 D#5 E5", "E4 F#4 A4 F#4 E4"], "C"),
        (["D5 Eb5 E5 F#5 G5", "G4 Bb4 C5 A4 G4"], None),
        (["C5 C#5 D5 Db5 C5", "C4 A3 B3 F3 C4"], "C"),
    ],
)
def test_midi_is_spelled_by_its_signature_and_its_intervals(lines, key, tmp_path):
    score = discant.read_score(midi_file(tmp_path / "x.mid", lines, key))
    assert [" ".join(str(note.pitch) for note in voice.notes) for voice in score.voices] == lines


def test_each_exercise_of_a_midi_file_is_spelled_by_itself():
    exercises = discant.read_scores(CASES / "reading/two_keys.mid")
    accidentals = [{n.pitch.name for n in each.placed_notes() if n.pitch.alteration} for each in exercises]
    assert accidentals[0] == {"Bb"}
    assert all(name.endswith("#") for names in accidentals[1:] for name in names)


@pytest.mark.parametrize("work", ["bwv66.6", "bwv40.8", "bwv60.5", "bwv245.37"])
def test_chorales_are_spelled_as_bach_spells_them(work):
    score = discant.read_scores(f"music21:bach/{work}", whole=True)[0]
    voices = tuple(
        replace(v, notes=tuple(replace(n, pitch=spell(n.pitch.midi)) for n in v.notes)) for v in score.voices
    )
    spelled = spelled_in_key(replace(score, voices=voices, spelled=False))
    assert len(set(spelled.placed_notes()) - set(score.placed_notes())) <= 1


def test_remote_names_come_where_intervals_need_them(rule_file):
    tritones = rule_file(r"avoid(other, 5, [L, U]) :- together(L, U), \+ interval(L, U, aug4).")
    best = discant.solve("?/1 ?/1; C4 B3", rules=tritones, scale="chromatic", range="D4:C5", top=1).solutions[
        0
    ]
    assert ([str(note.pitch) for note in best.score.voices[0].notes], best.cost) == (["F#4", "E#4"], 0)
    thirds = rule_file(r"forbid(other, [A, B]) :- next(A, B), \+ interval(A, B, maj3).")
    lines = top_lines("C4 ?/1 ?/1 ?/1", rules=thirds, scale="chromatic", range="C4:C6")
    assert set(lines) == {"C4 E4 C4 E4", "C4 E4 G#4 E4", "C4 E4 G#4 B#4"}
