"""The shipped rule sets against Fux's own solutions, planted faults and music21's voice leading."""

import random
from dataclasses import replace
from statistics import median

import pytest
from music21 import voiceLeading

import discant
from corpora import MODES
from line_measures import FUX_RANGES, measures
from melodies import FUX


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
    for entry, score in fux:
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
    assert tried > 150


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
        for n, cantus in enumerate(FUX)
    ]
    for name, ranges in FUX_RANGES.items():
        least, most = ranges.get(species, (0, 100))
        assert 0.9 * least <= median(line[name] for line in lines) <= 1.1 * most + (name == "eighths"), name


@pytest.mark.parametrize(
    ("score", "options", "rule", "found"),
    [
        ("D5 B4; D4 E4", {}, "direct_fifths", False),
        ("F4 G5; D4 E4", {}, "parallel_octaves", False),
        ("F4 G4; B3 C4", {}, "direct_fifths", True),
        ("A4 F#4 G#4 A4; A3 D4 B3 A3", {"key": "A minor"}, "foreign_note", False),
        ("A4 F4 G4 A4; A3 D4 B3 A3", {"key": "A minor"}, "wrong_cadence", True),
        ("cantus: D4 F4 E4 D4; D4 A4 C#4 D4", {}, "voice_crossing", True),
        ("r/4 A4/2. | A4/2 D5/2 | C5; D4 F4 E4", {"species": 4}, "opening_rest", True),
    ],
)
def test_cases_that_other_checkers_get_wrong(score, options, rule, found):
    assert (rule in {finding.rule for finding in discant.check(score, **options).findings}) == found
