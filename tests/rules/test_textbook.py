"""The set textbook, and what it shares with fux: the licences of today's schools, and the faults of all."""

import random
from dataclasses import replace
from itertools import pairwise, product
from pathlib import Path

import pytest

import discant
from thoroughness import sampled

CASES = Path(__file__).parents[1] / "cases/species"
SETS = ["fux", "palestrina", "textbook"]
TONICS = {
    "major": "C G D A E B F# C# F Bb Eb Ab Db Gb Cb",
    "minor": "A E B F# C# G# D# A# D G C F Bb Eb Ab",
}
SEMITONES = {"major": (0, 2, 4, 5, 7, 9, 11), "minor": (0, 2, 3, 5, 7, 8, 10)}
KEYS = [(tonic, mode) for mode, tonics in TONICS.items() for tonic in tonics.split()]
TUNE = (0, 2, 1, 0, 3, 2, 4, 3, 2, 1, 0)

LICENCES = {
    "neighbours in halves": "C5/2 D5/2 | C5/2 B4/2 | C5/2 A4/2 | B4 | C5; C4 A3 F4 D4 C4",
    "accented passing note": "r/2 G4/2 | C5/2 E5/2 | D5/2 C5/2 | A4/2 B4/2 | C5; C4 A3 E4 D4 C4",
    "two dissonances in a run": "E5/4 D5/4 C5/4 E5/4 | D5/4 E5/4 F5/4 G5/4 | A5/4 F5/4 D5/4 B4/4 | C5; C4 B3 D4 C4",
    "raised seventh early": "A4 G#4 A4 F4 E4 G#4 A4; A3 B3 C4 D4 C4 B3 A3",
    "dominant to tonic below": "cantus: C4 F4 E4 D4 C4; C3 D3 E3 G3 C3",
    "anticipation": "r/2 G4/2 | A4/2 D5/2 | C5/2 G4/2 | B4/2 C5/2 | C5; C4 F4 E4 D4 C4",
    "ornamented close": "r/2 G4/2 | A4/2 D5/2 | C5/2 G4/2 | B4/2 A4/2 | C5; C4 F4 E4 D4 C4",
    "thirds at both ends": "E4 A4 G4 F4 E4; C4 F4 E4 D4 C4",
    "close on the fifth": "C5 A4 G4 F4 G4; cantus: C4 F4 E4 D4 C4",
    "sixth after a rest": "r/2 A4/2 | F4/2 A4/2 | G4/2 C5/2 | A4/2 B4/2 | C5; C4 D4 E4 D4 C4",
    "major sixth": "G4 E5 D5 C5 B4 C5; C4 C4 F4 E4 D4 C4",
    "diminished fifth resolved": "E5 F5 B4 C5 B4 C5; C4 D4 G4 E4 D4 C4",
    "tie before the cadence": "species=2: r/2 G4/2 | A4/2 D5/2 | G4/2 C5/2~ | C5/2 B4/2 | C5; C4 F4 E4 D4 C4",
    "suspension closing first species": "G4 F4 A4 G4 B4 C5~ C5/2 B4/2 C5; C4 D4 F4 E4 G4 E4 D4 C4",
    "two halves closing first species": "C5 B4 A4 G4 B4 C5 A4/2 B4/2 C5; C4 D4 F4 E4 G4 E4 D4 C4",
    "long ties in 3/4": "metre: 3/4; r/4 C5/2~ | C5/4 B4/2~ | B4/4 D5/2~ | D5/4 C5/2~ | C5/4 B4/2 | C5/2.; "
    "C4/2. D4/2. G4/2. E4/2. D4/2. C4/2.",
    "four sixths": "G4 D5 C5 B4 A4 B4 C5; cantus: C4 F4 E4 D4 C4 D4 C4",
    "six in 6/8": "metre: 6/8; r/8 G4/8 A4/8 B4/8 C5/8 D5/8 | C5/8 B4/8 A4/8 G4/8 A4/8 G4/8 | "
    "F4/8 E4/8 F4/8 G4/8 A4/8 B4/8 | C5/2.; C4/2. E4/2. D4/2. C4/2.",
    "three in 6/4": "metre: 6/4; C5/2 B4/2 A4/2 | G4/2 E4/2 G4/2 | F4/2 A4/2 B4/2 | C5/1.; C4/1. E4/1. D4/1. C4/1.",
}
FAULTS = {
    "parallel_fifths": "G4 B4 C5 B4 C5; C4 E4 F4 D4 C4",
    "struck_dissonance": "G4 D5 A4 B4 C5; C4 E4 F4 D4 C4",
    "loose_dissonance": "G4/2 D5/2 | C5/2 G4/2 | A4/2 B4/2 | C5; C4 E4 D4 C4",
    "unresolved_suspension": "r/2 C5/2~ | C5/2 D5/2~ | D5/2 C5/2~ | C5/2 B4/2 | C5; C4 D4 E4 D4 C4",
    "wrong_close": "G4 F4 A4 G4 B4 C5 B4 A4; C4 D4 F4 E4 G4 E4 D4 C4",
    "wrong_rhythm": "species=2: C5/2 B4/4 A4/4 | G4/2 C5/2 | A4/2 B4/2 | C5; C4 E4 D4 C4",
}


def found(source, rules, severity=None):
    findings = discant.check(source, rules=rules).findings
    return {finding.rule for finding in findings if severity in (None, finding.severity)}


def cantus_in(tonic, mode):
    home = discant.Pitch.parse(f"{tonic}{3 if tonic[0] in 'GAB' else 4}")
    return " ".join(str(home.moved(degree, SEMITONES[mode][degree])) for degree in TUNE)


def test_every_rule_is_described_and_borne_out_by_examples():
    for rule in discant.rules("textbook"):
        assert len(rule.description.split()) > 3
        assert {example.breaks for example in rule.examples} == {True, False}, rule.name
    assert [trial.example.place for trial in discant.try_examples("textbook") if not trial.passed] == []


@pytest.mark.parametrize("name", ["upper_neighbour", "double_neighbour", "sp1_tie"])
def test_what_fux_refuses_is_accepted_and_he_says_so_once(name):
    assert found(CASES / f"{name}.txt", "textbook", "error") == set()
    (report,) = (each.report for each in discant.check_all(CASES / f"{name}.txt"))
    assert report.errors
    assert sum("--rules textbook" in remark for remark in report.score.remarks) == 1


def test_a_class_is_told_of_textbook_once_and_only_where_it_would_help():
    files = [CASES / f"{name}.txt" for name in ("minor_no_leading", "upper_neighbour", "double_neighbour")]
    told = [
        any("textbook" in text for text in each.report.score.remarks) for each in discant.check_all(*files)
    ]
    assert told == [False, True, False]
    assert not next(discant.check_all(files[1], rules="palestrina")).report.score.remarks


@pytest.mark.parametrize("rules", SETS)
def test_the_cases_that_hold_in_every_set(rules):
    assert found(CASES / "minor_close.txt", rules, "error") == set()
    assert found(CASES / "melodic_minor.txt", rules) == set()
    for name in ("ornamented_cadence", "portamento"):
        assert found(CASES / f"{name}.txt", rules) <= {"repeated_climax"}
    assert found(CASES / "triple_sp4.txt", rules, "error") == set()
    assert discant.check(CASES / "triple_sp4.txt", rules=rules).setting.species == (4, 1)
    assert "overlap" in found(CASES / "overlap.txt", rules)
    assert "doubled_leading_note" in found(CASES / "doubled_leading_note.txt", rules)
    assert "near_parallels" in found(CASES / "beat3_octaves.txt", rules)
    (error,) = discant.check(CASES / "minor_no_leading.txt", rules=rules).errors
    assert error.message.startswith("Raise G4 to G#4")


def test_a_line_that_stands_still_is_one_error():
    (error,) = discant.check(CASES / "static.txt", rules="textbook").errors
    assert (error.rule, error.bars) == ("standing_still", [1, 2, 3, 4, 5, 6])


@pytest.mark.parametrize("licence", LICENCES)
@pytest.mark.one_in(2)
def test_licences_are_no_errors(licence):
    assert found(LICENCES[licence], "textbook", "error") == set()
    assert bool(found(LICENCES[licence], "fux", "error")) != (licence == "raised seventh early")


@pytest.mark.parametrize("rule", FAULTS)
def test_what_all_schools_forbid_is_an_error(rule):
    assert rule in found(FAULTS[rule], "textbook", "error")


@pytest.mark.parametrize(
    "score",
    [
        "C5/2 D5/2 | G4/2 C5/2 | A4/2 B4/2 | C5; C4 E4 D4 C4",
        "metre: 3/4; r/4 G4/4 A4/4~ | A4/4 F4/4 G4/4~ | G4/4 B4/2 | C5/2.; C4/2. C4/2. D4/2. C4/2.",
    ],
)
def test_no_figure_excuses_a_wide_leap_from_a_dissonance_nor_one_from_a_tie(score):
    assert "loose_dissonance" in found(score, "textbook", "error")


def test_a_missing_sharp_is_named_in_three_voices():
    errors = discant.check("key: A minor; G4 A4; E4 E4; cantus: B3 A3").errors
    assert any("G4 to G#4" in error.message for error in errors)


def test_fuxs_own_solutions_pass(fux):
    assert [entry["figure"] for entry, score in fux if discant.check(score, rules="textbook").errors] == []


@pytest.mark.parametrize(("metre", "species"), list(product(["4/4", "3/4", "6/8"], range(1, 6))))
@pytest.mark.thorough
def test_every_species_solves_in_every_key_and_a_planted_parallel_is_found(metre, species):
    chance = random.Random(f"{metre}{species}")
    every = [(key, below) for key in KEYS for below in (False, True)]
    chance.shuffle(every)
    for (tonic, mode), below in sampled(every if metre != "6/8" else every[:6], 60):
        cantus = cantus_in(tonic, mode).split()
        result = discant.solve(
            " ".join(cantus[:4] + cantus[8:]),
            rules="textbook",
            species=species,
            below=below,
            meter=metre,
            top=1,
        )
        assert result.setting.key == f"{tonic} {mode}"
        score = result.solutions[0].score
        assert discant.check(score, rules="textbook").errors == []
        line, firm = score.voices[below], score.voices[not below].notes
        assert line.notes[-1].pitch.name == tonic
        assert line.notes[-2].pitch.fifths - firm[-1].pitch.fifths in (5, 1)
        crossings = [
            (a, b) for a, b in pairwise(line.notes) if a.pitch and b.onset in {n.onset for n in firm}
        ]
        before, after = chance.choice(crossings)
        interval = chance.choice([(4, 7), (7, 12)])
        moved = {
            note: next(n for n in firm if n.onset <= time < n.end).pitch.moved(
                *(-k if below else k for k in interval)
            )
            for note, time in ((before, before.end - before.duration / 8), (after, after.onset))
        }
        notes = tuple(replace(note, pitch=moved.get(note, note.pitch)) for note in line.notes)
        voices = tuple(replace(voice, notes=notes) if voice is line else voice for voice in score.voices)
        assert found(replace(score, voices=voices), "textbook", "error") & {
            "parallel_fifths",
            "parallel_octaves",
        }


@pytest.mark.parametrize("species", [1, 2, 3])
def test_a_minor_line_has_its_leading_note_before_the_cadence(species):
    notes = (
        discant.solve(cantus_in("G", "minor"), rules="textbook", species=species, top=1)
        .solutions[0]
        .score.voices[0]
        .notes
    )
    names = [note.pitch.name for note in notes if note.pitch and note.onset < 36]
    assert "F#" in names
    assert ("F", "G") not in pairwise(names)


@pytest.mark.parametrize(("voices", "species"), sampled(list(product([3, 4], range(1, 6))), 5))
def test_choirs_solve_in_a_minor_key(voices, species):
    result = discant.solve("G3 Bb3 C4 D4 Bb3 A3 G3", rules="textbook", voices=voices, species=species, top=1)
    assert result.check(result.solutions[0]).errors == []
    assert "F#" in {
        note.pitch.name for voice in result.solutions[0].score.voices for note in voice.notes[-3:]
    }


def test_a_plainly_modal_cantus_keeps_its_mode():
    assert discant.check("B4 D5 E5; E4 F4 E4", rules="textbook").setting.key == "E phrygian"
    assert discant.check("A4 A4 C#5 D5; D4 F4 E4 D4", rules="textbook").setting.key == "D minor"


def test_fourth_species_in_triple_time_has_the_usual_cadence():
    *_, held, leading, last = (
        discant.solve("fux_dorian", meter="3/4", species=4, top=1).solutions[0].score.voices[0].notes
    )
    assert [note.pitch.place - last.pitch.place for note in (held, leading)] == [0, -1]
    assert (held.duration, leading.duration) == (2, 2)


@pytest.mark.parametrize("species", [1, 2, 3, 4, 5])
def test_the_phrygian_line_neither_ends_on_its_climax_nor_crosses_to_close(species):
    line, cantus = discant.solve("fux_phrygian", species=species, top=1).solutions[0].score.voices
    assert line.notes[-1].pitch.midi < max(note.pitch.midi for note in line.notes if note.pitch)
    assert line.notes[-2].pitch.midi > cantus.notes[-2].pitch.midi


def test_the_aeolian_soprano_stays_clear_of_the_alto():
    soprano, alto, *_ = discant.solve("fux_aeolian", voices=4, top=1).solutions[0].score.voices
    assert all(high.pitch.midi > low.pitch.midi for high, low in zip(soprano.notes, alto.notes, strict=True))
    assert all(abs(a.pitch.place - b.pitch.place) < 7 for a, b in pairwise(soprano.notes))
