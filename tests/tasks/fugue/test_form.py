"""Two to four voices, and the devices of a longer fugue, measured from the notes."""

import json
from fractions import Fraction
from functools import cache
from itertools import pairwise

import mido
import pytest

import composed
import discant
from fugue_measures import crossed_share, of_kind, related_cadences, resting_share, within
from subjects import SUBJECTS, subject

OPENING = "entry(alto, subject, tonic). entry(soprano, answer, tonic). entry(bass, subject, tonic).\n"


@cache
def on_bachs(number, voices=3):
    return discant.fugue(subject(number), key=SUBJECTS[number][0], voices=voices).solutions[0]


def steps(notes):
    return [b.pitch.place - a.pitch.place for a, b in pairwise(notes)]


def gaps(notes):
    return [b.onset - a.onset for a, b in pairwise(notes)]


def assert_well_voiced(score, cadence):
    """The bass goes from dominant to tonic below the others, and neither chord has its third twice."""
    tonic = discant.Pitch.parse((cadence.detail.removeprefix("in ") or score.key).split()[0] + "4")
    arrival = cadence.start + 2 * score.metre.period
    for time, root, thirds in ((arrival - Fraction(1, 100), 7, (11,)), (arrival, 0, (3, 4))):
        keys = [n.pitch.midi for voice in score.voices for n in voice.notes if n.onset <= time < n.end]
        degrees = [(key - tonic.midi) % 12 for key in keys]
        assert (min(keys), degrees[-1]) == (keys[-1], root), (cadence, keys)
        assert sum(degree in thirds for degree in degrees) == 1, (cadence, keys)


def assert_sound(piece, voices, folder):
    discant.write_score(piece.score, folder / "fugue.txt")
    report, exposition = (
        discant.check(folder / "fugue.txt", rules="fugue"),
        of_kind(piece, "subject", "answer"),
    )
    assert report.errors == []
    assert composed.parallels(report.score)[0] == 0
    assert sorted(entry.voice for entry in exposition[:voices]) == list(
        range(1, len(report.score.voices) + 1)
    )
    assert crossed_share(report.score) < 0.25
    for cadence in of_kind(piece, "cadence") if voices == 4 else ():
        assert_well_voiced(piece.score, cadence)
    if voices == 3:
        assert 0.2 <= resting_share(report.score, exposition[2].end) <= 0.5
        assert related_cadences(report.score)


@pytest.mark.parametrize("voices", [3, 4, 2])
@pytest.mark.parametrize("number", SUBJECTS)
@pytest.mark.thorough
def test_fugues_on_bachs_subjects(number, voices, tmp_path):
    assert_sound(on_bachs(number, voices), voices, tmp_path)


@pytest.mark.parametrize(
    ("metre", "key", "voices"),
    [
        ("6/8", "C major", 3),
        ("4/4", "A minor", 2),
        ("4/4", "C major", 4),
        ("3/4", "F major", 3),
        ("9/8", "G minor", 2),
        ("12/8", "D minor", 4),
    ],
)
@pytest.mark.thorough
def test_fugues_on_evolved_subjects(metre, key, voices, tmp_path):
    (piece,) = discant.fugue(meter=metre, key=key, voices=voices).solutions
    assert str(piece.score.metre) == metre
    assert_sound(piece, voices, tmp_path)


@pytest.mark.thorough
def test_evolved_subjects_close_well_and_overlap_in_thirds_and_sixths(rule_file):
    """Chance would give two in seven."""
    plan, sweet = rule_file("entry(alto, subject, tonic). stretto(soprano, bass)."), []
    pieces = [discant.fugue(template=plan, seed=seed).solutions[0] for seed in range(10)]
    for notes in (piece.subject for piece in pieces):
        places = {t: n.pitch.place for n in notes for t in range(int(4 * n.onset), int(4 * n.end))}
        sweet += [(places[t] - places[t + 32]) % 7 in (2, 5) for t in places if t + 32 in places]
    assert sum(sweet) / len(sweet) > 0.5
    assert sum(bool(of_kind(piece, "stretto")) for piece in pieces) >= 8
    assert sum(piece.subject[-1].pitch.name in "CE" for piece in pieces) >= 8


def test_the_inversion_mirrors_the_subject_and_the_augmentation_halves_its_speed():
    piece = on_bachs(16)
    inverted, augmented = (within(piece, of_kind(piece, kind)[0]) for kind in ("inversion", "augmentation"))
    assert steps(inverted) == [-step for step in steps(piece.subject)]
    assert gaps(inverted) == gaps(piece.subject)
    assert steps(augmented) == steps(piece.subject)
    assert gaps(augmented) == [2 * gap for gap in gaps(piece.subject)]


def test_the_bass_holds_the_dominant_through_the_pedal():
    piece = on_bachs(16)
    (pedal,) = of_kind(piece, "pedal")
    held = [n for n in piece.score.voices[-1].notes if n.onset < pedal.end and n.end > pedal.start + 1]
    assert [note.pitch.name for note in held] == ["D"]
    assert min(len(within(piece, pedal, voice)) for voice in (1, 2)) >= 6


def test_a_voice_rests_before_it_enters_after_an_episode():
    piece = on_bachs(16)
    entries = of_kind(piece, "subject", "inversion", "augmentation")
    later = [e for e in entries[2:] if any(0 <= e.start - own.end < 2 for own in of_kind(piece, "episode"))]
    assert len(later) == 3
    for entry in later:
        before = [note for note in piece.score.voices[entry.voice - 1].notes if note.onset < entry.start]
        assert entry.start - before[-1].end >= 2


@pytest.mark.parametrize(("rules", "kinds"), [("", 2), ("countersubject_variation(0).", 1)])
def test_the_second_countersubject_comes_again_in_another_rhythm(rules, kinds, rule_file):
    plan = rule_file(f"{OPENING}episode(4, head, [alto, bass]). entry(soprano, subject, tonic). {rules}")
    (piece,) = discant.fugue(subject(16), template=plan).solutions
    rhythms = {tuple(gaps(within(piece, own))[1:-1]) for own in of_kind(piece, "countersubject 2")}
    assert len(rhythms) == kinds


@pytest.mark.parametrize(("key", "tonic"), [("relative", "Bb"), ("dominant", "D"), ("subdominant", "C")])
@pytest.mark.thorough
def test_an_inner_cadence_is_heard_in_its_key(key, tonic, rule_file):
    plan = f"{OPENING}episode(4, head, [alto, bass]). cadence({key}). entry(soprano, subject, {key})."
    (piece,) = discant.fugue(subject(16), template=rule_file(plan)).solutions
    assert tonic in [cadence.key.tonic.name for cadence in related_cadences(piece.score)]


def test_the_tempo_reaches_the_midi_file(command, rule_file, tmp_path):
    command("fugue", "--subject", subject(1), "--template", rule_file(OPENING), "--tempo", 60, "-o", tmp_path / "f.mid")  # fmt: skip
    assert [m.tempo for m in mido.MidiFile(tmp_path / "f.mid") if m.type == "set_tempo"] == [1_000_000]


def test_the_page_plots_fitness_against_generations(command, rule_file, tmp_path):
    line = "fugue", "--meter", "6/8", "--generations", 12, "--template", rule_file(OPENING), "--json"
    result = json.loads(command(*line, "-o", tmp_path / "f.html")[1])
    assert len(result["fitness"]) == 13
    assert all(Fraction(note["onset"]) * 4 % 1 == 0 for note in result["solutions"][0]["subject"])
    assert "generation" in (tmp_path / "f.html").read_text()


def test_a_plan_without_a_voice_count_takes_the_option(rule_file):
    plan = rule_file("entry(first, subject, tonic). entry(second, answer, tonic).")
    pieces = [discant.fugue(subject(1), template=plan, voices=n).solutions[0] for n in (2, None, 4)]
    assert [len(piece.score.voices) for piece in pieces] == [2, 3, 4]


@pytest.mark.parametrize(
    ("options", "plan", "message"),
    [
        ({"voices": 5}, OPENING, "2, 3 or 4 voices, not 5"),
        ({"tempo": 0}, OPENING, "the tempo must be 10 to 400"),
        ({"tempo": float("nan")}, OPENING, "the tempo must be 10 to 400"),
        ({"voices": 2}, OPENING, ":1: alto is no voice of a fugue in 2"),
        ({"voices": 3}, "voice_count(4).\n" + OPENING, ":1: this plan is for 4 voices, not 3"),
        ({}, "voice_count(six).\n" + OPENING, ":1: write this as voice_count(2)"),
        ({}, OPENING + "pedal(4, head, [bass]).", ":2: the bass holds the pedal"),
        ({}, OPENING + "cadence(mediant).", ":2: mediant is no key"),
        ({}, OPENING + "entry(bass, retrograde, tonic).", ":2: retrograde is no form"),
    ],
)
def test_bad_input_names_its_cause(options, plan, message, rule_file):
    with pytest.raises(discant.InputError) as error:
        discant.fugue(subject(1), template=rule_file(plan), **options)
    assert message in str(error.value)
