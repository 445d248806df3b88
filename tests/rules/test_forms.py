"""Canon, imitation, invertible counterpoint and free two-part writing, against voices that are moved in Python."""

import random
from dataclasses import replace
from itertools import pairwise

import pytest

import discant
from places import ROOT
from thoroughness import THOROUGH, sampled

CASES = ROOT / "tests/cases/forms"
STEPS = {"unison": 0, "third": 2, "fourth": 3, "fifth": 4, "octave": 7, "tenth": 9, "twelfth": 11}
OWN_FILES = ("canon.pl", "imitation.pl", "invertible.pl", "two_part.pl", "entries.pl", "equal_voices.pl")
CANON = """key: D dorian
r/2 A4/2 | B4       | C5/2 G4/2 | A4/2. E4/4 | F4/2 A4/2  | G4/2 F4/2  | E4         | D4
r        | r/2 D4/2 | E4        | F4/2 C4/2  | D4/2. A3/4 | B3/2 D4/2~ | D4/2 C#4/2 | D4"""
MIRROR = """key: A minor
r        | r/2 B4/2  | D5/2 C5/2  | A4/2. B4/4 | A4/2 D5/2 | C5              | B4         | A4
r/2 E4/2 | C4/2 D4/2 | F4/2. E4/4 | F4/2 C4/2  | D4        | F4/4 E4/4 A4/2~ | A4/2 G#4/2 | A4"""
ONE = {"top": 1} if THOROUGH else {"sample": 1, "model": None}
thorough = pytest.mark.skipif(not THOROUGH, reason="slow; set DISCANT_THOROUGH")


def blank(bars):
    return " | ".join("?" * bars)


def on_white_keys(pitch, steps):
    """Only a move by octaves keeps an accidental."""
    return white_key(pitch.place + steps) if steps % 7 else pitch.moved(steps, 12 * steps // 7)


def white_key(place):
    return discant.Pitch.parse(f"{'CDEFGAB'[place % 7]}{place // 7}")


def with_notes(score, voice, notes):
    voices = list(score.voices)
    voices[voice] = replace(voices[voice], notes=tuple(notes))
    return replace(score, voices=tuple(voices))


def rules_broken(score, **options):
    return {error.rule for error in discant.check(score, **options).errors}


def assert_imitates(score, choices, until):
    """Moves the leader as the choices say, and compares it with the follower up to that time."""
    is_upper = choices["leader"] == "upper"
    leader, follower = (voice.notes for voice in score.voices[:: 1 if is_upper else -1])
    start = leader[0].pitch.place + STEPS[choices["interval"]] * (-1 if is_upper else 1)
    way = {"direct": 1, "inverted": -1}[choices["motion"]]
    moved = [
        (n.onset + choices["delay"], start + way * (n.pitch.place - leader[0].pitch.place)) for n in leader
    ]
    sung = [(note.onset, note.pitch.place) for note in follower if note.onset < until]
    assert len(sung) >= 2
    assert sung == [note for note in moved if note[0] < until]


@pytest.mark.parametrize("name", ["canon", "imitation", "invertible", "two_part"])
@pytest.mark.thorough
def test_every_rule_is_described_and_borne_out_by_examples(name):
    own = [rule for rule in discant.rules(name) if rule.place.split(":")[0].endswith(OWN_FILES)]
    assert len(own) > 5
    for rule in own:
        assert len(rule.description.split()) > 3
        is_shared = "topics/" in rule.place and name != "canon"
        if rule.effect != "choice" and not is_shared:
            assert {example.breaks for example in rule.examples} == {True, False}, rule.name
    tried = [rule for rule in own if THOROUGH or "topics/" not in rule.place or name == "canon"]
    trials = (trial for rule in sampled(tried, 16) for trial in discant.try_examples(rule.name, rules=name))
    assert [trial.example.place for trial in trials if not trial.passed] == []


@pytest.mark.parametrize(
    ("score", "choices"),
    [
        (CANON, {"leader": "upper", "delay": 4, "interval": "fifth", "motion": "direct", "axis": "none"}),
        (MIRROR, {"leader": "lower", "delay": 4, "interval": "fifth", "motion": "inverted", "axis": "g4"}),
    ],
    ids=["direct", "inverted"],
)
def test_a_canon_is_recognised_and_a_wrong_note_is_put_right(score, choices):
    report = discant.check(score, rules="canon")
    assert (report.errors, report.choices) == ([], choices)
    assert_imitates(report.score, choices, until=24)
    voice, chance = int(choices["leader"] == "upper"), random.Random(0)
    notes = report.score.voices[voice].notes
    for index in sampled([n for n in range(1, len(notes)) if notes[n].onset < 24], 10):
        wrong = replace(
            notes[index], pitch=white_key(notes[index].pitch.place + chance.choice([-2, -1, 1, 2]))
        )
        spoilt = with_notes(report.score, voice, [*notes[:index], wrong, *notes[index + 1 :]])
        (error,) = (e for e in discant.check(spoilt, rules="canon").errors if e.rule.startswith("canon_"))
        assert error.notes[0].onset == wrong.onset
        assert error.message.endswith(f"should be {notes[index].pitch}.")


def test_a_canon_keeps_the_rhythm_and_what_was_asked_for():
    assert "canon_rhythm" in rules_broken(CANON.replace("D4/2. A3/4", "D4/2 A3/2"), rules="canon")
    assert rules_broken(CANON, rules="canon", choose="leader=lower") >= {"wrong_leader"}
    assert rules_broken(CANON, rules="canon", choose="delay=8") >= {"wrong_delay"}
    errors = discant.check(CANON, rules="canon", choose="interval=octave").errors
    assert [e.message[-20:] for e in errors if e.rule == "wrong_interval"] == ["it must enter on A3."]


def test_count_and_why_not_leave_the_follower_one_letter():
    gap, options = CANON.replace("F4/2 C4/2", "?/2 ?/2"), {"rules": "canon", "choose": "motion=direct"}
    assert discant.count(gap, **options) == discant.count(CANON.replace("F4/2 C4/2", "F4/2 ?/2"), **options)
    candidates = discant.why_not(gap, 4, voice=2, beat=1, **options)
    assert [str(each.pitch) for each in candidates if each.completions] == ["F4"]


ASKED = [
    ("D dorian", 5, {"leader": "upper", "delay": 4, "interval": "fifth", "motion": "direct"}),
    ("A minor", 8, {"leader": "lower", "delay": 4, "interval": "fifth", "motion": "inverted"}),
    ("G major", 8, {"leader": "lower", "delay": 8, "interval": "octave", "motion": "direct"}),
    ("G mixolydian", 8, {"leader": "upper", "delay": 2, "interval": "fourth", "motion": "direct"}),
    ("E phrygian", 8, {"leader": "upper", "delay": 4, "interval": "twelfth", "motion": "direct"}),
    ("C major", 8, {"leader": "upper", "delay": 4, "interval": "unison", "motion": "direct"}),
]


@pytest.mark.parametrize(("key", "bars", "choices"), sampled(ASKED, len(ASKED)))
def test_the_solver_writes_the_canon_that_is_asked_for(key, bars, choices):
    score = f"key: {key}; {blank(bars)}; {blank(bars)}"
    (solution,) = discant.solve(score, rules="canon", choose=choices, **ONE).solutions
    assert_imitates(solution.score, choices, until=4 * (bars - 2))
    assert discant.check(str(solution)).errors == []


def test_the_follower_takes_a_rhythm_that_only_the_leader_has():
    leader = "key: C major; C5/4. D5/8 E5/4 C5/4 | G5/2 E5/2 | E5/4 F5/4 G5/2 | D5 | C5"
    choices = {"delay": 4, "motion": "direct"}
    (solution,) = discant.solve(
        leader, rules=["canon", "two_part"], below=True, choose=choices, top=1
    ).solutions
    assert_imitates(solution.score, solution.choices, until=12)


def test_the_canon_of_a_given_leader_is_found():
    leader = CANON.rpartition("\n")[0]
    (solution,) = discant.solve(leader, rules="canon", below=True, top=1, time_limit=30).solutions
    assert (solution.choices["delay"], solution.choices["interval"]) == (4, "fifth")
    assert_imitates(solution.score, solution.choices, until=24)


@thorough
def test_the_solver_chooses_a_canon_and_says_which():
    (solution,) = discant.solve(f"key: D dorian; {blank(8)}; {blank(8)}", rules="canon", top=1).solutions
    assert_imitates(solution.score, solution.choices, until=24)


def test_a_teachers_own_canon_rule_gets_a_florid_canon():
    (solution,) = discant.solve(CASES / "canon5.txt", rules=CASES / "canon.pl", **ONE).solutions
    assert_imitates(solution.score, ASKED[0][2], until=24)
    assert len({note.duration for note in solution.score.voices[0].notes}) >= 3


def test_bachs_first_invention_is_an_imitation_with_no_cantus():
    invention = CASES / "invention1.txt"
    assert discant.check(invention).setting.cantus_voice is None
    assert discant.check(invention, rules="two_part").errors == []
    report = discant.check(invention, rules=["imitation", "two_part"])
    assert (report.errors, report.choices["delay"], report.choices["interval"]) == ([], 2, "octave")
    spoilt = invention.read_text(encoding="utf-8").replace("F3/16 D3/16", "A3/16 D3/16")
    assert "answer_melody" in rules_broken(spoilt, rules=["imitation", "two_part"])


def test_an_answer_may_be_tonal_and_as_long_as_is_asked():
    tonal = "key: C major; G4/2 C5/2 | B4/2 A4/2 | G4/2 B4/2 | C5; r | r | C4/2 G4/2 | F#4/2 E4/2"
    report = discant.check(tonal, rules="imitation")
    assert report.choices["interval"] == "fourth"
    assert not any(error.rule.startswith(("answer_", "wrong_")) for error in report.errors)
    assert "answer_rhythm" in rules_broken(tonal, rules="imitation", choose="length=12")


def test_free_writing_still_has_errors():
    assert rules_broken("G4/8 A4/8 B4/4 C5/2; C4/8 D4/8 G3/4 C3/2", rules="two_part") == {"parallel_fifths"}
    assert rules_broken("E4 B4 E4; C4 C4 G3", rules="two_part") == {"unexplained_dissonance"}


def is_invertible_note_against_note(score, steps):
    upper, lower = ([note.pitch.place for note in voice.notes] for voice in score.voices)
    apart = [steps - high + low for high, low in zip(upper, lower, strict=True)]
    judged = [a for n, a in enumerate(apart) if not (steps == 11 and n == len(apart) - 2)]
    moves = zip(pairwise(upper), pairwise(lower), pairwise(apart), strict=True)
    return (
        min(apart) >= 0
        and 0 not in apart[1:-1]
        and all(a % 7 in (0, 2, 4, 5) for a in judged)
        and not any(
            after % 7 in (0, 4) and (ways := (b - a) * (d - c)) and (ways > 0 or before % 7 == after % 7)
            for (a, b), (c, d), (before, after) in moves
        )
    )


@pytest.mark.parametrize("inversion", ["octave", "tenth", "twelfth"])
def test_just_the_invertible_lines_of_first_species_are_counted(inversion):
    cantus = "key: D dorian; ? ? ? ? ? ?; D4 F4 G4 F4 E4 D4"
    lines = discant.solve(cantus, all=True, model=None).stream()
    expected = sum(is_invertible_note_against_note(line.score, STEPS[inversion]) for line in lines)
    assert discant.count(cantus, rules="invertible", choose={"inversion": inversion}) == expected > 0


@pytest.mark.parametrize(
    ("inversion", "species", "below"),
    sampled(
        [(i, s, b) for i in ("octave", "tenth", "twelfth") for s in (2, 3, 4, 5) for b in (False, True)], 12
    ),
)
@pytest.mark.thorough
def test_the_inversion_of_a_solution_keeps_fuxs_rules(inversion, species, below):
    options = {"species": species, "rules": "invertible", "choose": {"inversion": inversion}}
    solutions = discant.solve("fux_dorian", below=below, top=3, **options).solutions
    assert solutions
    for score in (solution.score for solution in solutions):
        voice, shift = int(below), STEPS[inversion] * (1 if below else -1)
        notes = [replace(note, pitch=on_white_keys(note.pitch, shift)) for note in score.voices[voice].notes]
        inverted = replace(
            score, voices=with_notes(score, voice, notes).voices[::-1], rules=None, choose=None
        )
        report = discant.check(inverted, species=species)
        assert not [w for w in report.warnings if w.rule == "voice_crossing" and not crosses(score)]
        warned = [w for w in discant.check(score).warnings if w.rule == "inverted_tritone"]
        for error in report.errors:
            at_the_ends = (error.bars[0] == 1 and error.rule == "wrong_opening") or error.bars[-1] >= 10
            is_tritone = {"B", "F"} <= {note.pitch.name for note in error.notes}
            needs_accidental = is_tritone or any(set(w.bars) & set(error.bars) for w in warned)
            assert at_the_ends or needs_accidental or error.rule == "large_leap", error.message


def crosses(score):
    upper, lower = (voice.notes for voice in score.voices)
    return any(
        a.pitch.place < b.pitch.place for a in upper for b in lower if a.onset < b.end and b.onset < a.end
    )


@pytest.mark.parametrize("form", sampled(["canon", "imitation"], 2))
@pytest.mark.parametrize("style", sampled(["palestrina", "textbook", "two_part"], 2))
def test_a_form_combines_with_a_style(form, style):
    dropped = {"two_part": "loose_dissonance"}.get(style)
    own = {rule.name for rule in discant.rules(style)} - {rule.name for rule in discant.rules("fux")}
    together = discant.check(CANON, rules=[form, style])
    assert together.errors == []
    assert own <= together.rules.keys()
    assert dropped not in together.rules
