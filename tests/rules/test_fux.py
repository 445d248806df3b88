"""The shipped rule sets against Fux's own solutions, planted faults and music21's voice leading."""

import random
from dataclasses import replace
from statistics import median

import pytest
from music21 import voiceLeading

import discant
from corpora import MODES, fux_solutions
from line_measures import FUX_RANGES, measures
from melodies import FUX
from thoroughness import THOROUGH, sampled


@pytest.mark.parametrize("name", ["fux", "palestrina"])
def test_every_rule_is_described_and_borne_out_by_examples(name):
    for rule in discant.rules(name):
        assert len(rule.description.split()) > 3
        assert {example.breaks for example in rule.examples} == {True, False}
    assert [trial.example.place for trial in discant.try_examples(name) if not trial.passed] == []


def test_fux_makes_no_error_and_his_settings_are_recognised(fux):
    assert len(fux) == 34
    for entry, score in fux:
        report = discant.check(score)
        assert report.errors == [], entry["figure"]
        assert report.setting.cantus_voice == entry["cantus_index"] + 1
        assert report.setting.species[1 - entry["cantus_index"]] == entry["species"][0]
        assert report.setting.mode == MODES[entry["final"]]


def at_place(place):
    return discant.Pitch(place % 7, 0, place // 7)


def planted(score, voice, changes):
    notes = tuple(replace(note, pitch=changes.get(note, note.pitch)) for note in score.voices[voice].notes)
    return replace(
        score, voices=tuple(replace(v, notes=notes) if n == voice else v for n, v in enumerate(score.voices))
    )


def test_planted_faults_are_found_at_their_bar(fux):
    chance, tried = random.Random(0), 0
    for entry, score in (solutions := sampled(fux, 2)):
        voice, side = 1 - entry["cantus_index"], 1 if entry["cantus_index"] else -1
        notes, cantus = score.voices[voice].notes, score.voices[entry["cantus_index"]].notes
        options = {"species": entry["species"][0], "cantus_voice": entry["cantus_index"] + 1}
        downbeats = [n for n in range(2, len(notes) - 2) if notes[n].onset % 4 == 0]
        for index in chance.sample(downbeats, min(2, len(downbeats))):
            bar = score.bar_at(notes[index].onset)
            before, here = cantus[bar - 2].pitch.place, cantus[bar - 1].pitch.place
            faults = {
                "struck_dissonance": {notes[index]: at_place(here + 6 * side)},
                "parallel_octaves": {
                    notes[index - 1]: at_place(before + 7 * side),
                    notes[index]: at_place(here + 7 * side),
                },
                "large_leap": {notes[index]: at_place(notes[index - 1].pitch.place + 8 * side)},
            }
            for rule, changes in faults.items():
                errors = discant.check(planted(score, voice, changes), **options).errors
                assert any(error.rule == rule and bar in error.bars for error in errors), (
                    entry["figure"],
                    rule,
                )
                tried += 1
    assert tried > 4.4 * len(solutions)


def test_parallels_agree_with_music21():
    chance, found = random.Random(1), set()
    for _ in range(12):
        lower = [chance.choice(["C3", "D3", "E3", "F3", "G3", "B2"]) for _ in range(25)]
        upper = [chance.choice(["G4", "A4", "B4", "C5", "D5", "F4"]) for _ in range(25)]
        errors = discant.check(f"{' '.join(upper)}; cantus: {' '.join(lower)}").errors
        for bar in range(1, 25):
            ours = {error.rule for error in errors if error.bars == [bar, bar + 1]}
            quartet = voiceLeading.VoiceLeadingQuartet(*upper[bar - 1 : bar + 1], *lower[bar - 1 : bar + 1])
            assert ("parallel_fifths" in ours) == quartet.parallelFifth()
            assert ("parallel_octaves" in ours) == quartet.parallelUnisonOrOctave()
            found |= ours
    assert {"parallel_fifths", "parallel_octaves"} <= found


@pytest.mark.parametrize("species", range(1, 6))
def test_the_best_lines_resemble_fuxs(species):
    lines = [
        measures(discant.solve(cantus, species=species, below=bool(n % 2), top=1).solutions[0].score, n % 2)
        for n, cantus in enumerate(FUX if THOROUGH else FUX[:3])
    ]
    for name, ranges in FUX_RANGES.items():
        least, most = ranges.get(species, (0, 100))
        assert 0.9 * least <= median(line[name] for line in lines) <= 1.1 * most + (name == "eighths"), name


def test_fux_in_three_and_four_voices(fux):
    solutions = fux_solutions(3) + fux_solutions(4)
    reports = {entry["figure"]: discant.check(score) for entry, score in solutions}
    assert len(reports) == 58
    assert {figure: report.errors[0].rule for figure, report in reports.items() if report.errors} == {
        "156": "restruck_note"
    }
    for entry, _ in solutions:
        setting = reports[entry["figure"]].setting
        assert (setting.cantus_voice, setting.mode) == (entry["cantus_index"] + 1, MODES[entry["final"]])
        assert (sorted(set(setting.species) - {1}) or [1]) == entry["species"]


def test_planted_faults_between_any_two_voices(fux):
    chance, tried = random.Random(3), 0
    for entry, score in (solutions := sampled(fux_solutions(3) + fux_solutions(4), 4)):
        plain = [n for n, voice in enumerate(score.voices) if {note.duration for note in voice.notes} == {4}]
        if len(plain) < 2:
            continue
        voice = chance.choice([n for n in plain if n != entry["cantus_index"]])
        other = chance.choice([n for n in plain if n != voice])
        own, theirs, side = score.voices[voice].notes, score.voices[other].notes, 1 if voice < other else -1
        bar = chance.choice([n for n in range(2, score.bars - 1) if theirs[n - 1].pitch != theirs[n].pitch])
        for rule, steps, semitones, bars in (
            ("parallel_fifths", 4, 7, 2),
            ("parallel_octaves", 7, 12, 2),
            ("struck_dissonance", 6, 10, 1),
        ):
            changes = {
                own[n]: theirs[n].pitch.moved(side * steps, side * semitones)
                for n in range(bar + 1 - bars, bar + 1)
            }
            errors = discant.check(planted(score, voice, changes)).errors
            assert any(
                e.rule == rule and bar + 1 in e.bars and {n.voice for n in e.notes} == {voice + 1, other + 1}
                for e in errors
            ), entry["figure"]
            tried += 1
    assert tried > 2.5 * len(solutions)


@pytest.mark.parametrize(
    ("score", "rules"),
    [
        ("D5; A4; cantus: D4", set()),
        ("D5 B4; A4 F4; cantus: D4 D4", set()),
        ("D5 B4 D5; A4 G4 A4; cantus: D4 D4 D4", {"struck_dissonance"}),
        ("D5 B4 D5; cantus: D4 D4 D4; D3 G4 D3", {"struck_dissonance", "large_leap"}),
    ],
    ids=["fourth above", "tritone above", "six-four", "the lowest sounding voice is not the bass"],
)
def test_consonance_is_judged_from_the_lowest_sounding_voice(score, rules):
    found = {error.rule for error in discant.check(score, mode="D dorian").errors}
    assert found & {"struck_dissonance", "large_leap"} == rules


def test_a_composition_is_spared_the_rules_of_exercises():
    report = discant.check("music21:palestrina/Agnus_01", rules="palestrina")
    assert (report.setting.cantus_voice, report.setting.key) == (None, "G mixolydian")
    assert len(report.errors) < 0.01 * sum(len(voice.notes) for voice in report.score.voices)
