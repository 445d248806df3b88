"""Solving with upbeats, short last bars, changes of metre, fermatas and late entries."""

from itertools import product

import pytest

import discant
from brute_force import accepted, candidates, notes_of
from discant import InputError
from discant.formats.text.reader import parse_score
from discant.style.model import SHIPPED, StyleModel, sequences_of
from discant.style.ppm import grams
from discant.style.viewpoints import VIEWPOINTS
from places import ROOT
from random_rules import RuleWriter
from thoroughness import sampled

CANTUS = "upbeat: 1; A3/4 | D4 | F4 | E4^; metre: 3/4; G4/2. | F4/2. | E4/2. | D4/2.^"
# What to solve, its species or declared rhythms, and every rhythm that it may take. An x is a free note.
CASES = [
    ("upbeat: 1; ? | ? | ?; A3/4 | D4 | E4/2.", 1, ["upbeat: 1; x/4 x x/2.; A3/4 D4 E4/2."]),
    ("upbeat: 1; ? | ? | ?; A3/4 | D4 | E4/2.", 2,
     [f"upbeat: 1; r/4 {start} x/2 x/2.; A3/4 D4 E4/2." for start in ("r/2", "x/2")]),
    ("upbeat: 2; ? | ?; A3/2 | D4/2", 3, ["upbeat: 2; x/4 x/4 x/2; A3/2 D4/2"]),
    ("upbeat: 1; ? | G4 | ?; A3/4 | D4 | E4", 5,
     [f"upbeat: 1; {start} G4 x; A3/4 D4 E4" for start in ("x/4", "x/8 x/8")]),
    ("?; F4; metre: 3/4; ? | ?; E4/2. | D4/2.", 4,
     [f"r/2 x/2{tie}; F4; metre: 3/4; {held}/4 {close} x/2.; E4/2. D4/2."
      for (tie, held), close in product([("~", "="), ("", "x")], ["x/4 x/4", "x/2"])]),
    ("r | ? | ? | D5; D4 F4 E4 D4", 2, [f"r {start} x/2 x/2 x/2 D5; D4 F4 E4 D4" for start in ("r/2", "x/2")]),
    ("bar 2: 2; G4 | ? | ?; D4 | F4/2 | E4", 3, ["bar 2: 2; G4 x/4 x/4 x; D4 F4/2 E4"]),
    ("metre: 3/4; upbeat: 1; ? | ? | ?; A3/4 | D4/2. | E4/2", "[[2, 1], [3], [1, rest(2)]]",
     [f"metre: 3/4; upbeat: 1; {a} {b} {c}; A3/4 D4/2. E4/2"
      for a, b, c in product(["x/4", "r/4"], ["x/2 x/4", "x/2.", "x/4 r/2"], ["x/2", "x/4 r/4"])]),
    ("upbeat: 2; ? | ?; A3/2 | D4; metre: 6/8; ?; E4/2.", "[[1, 3], [2, 2], [3], [1r2, 3r2]]",
     [f"upbeat: 2; x/8 x/4. {bar}; A3/2 D4; metre: 6/8; x/2.; E4/2." for bar in ("x/4 x/2.", "x/2 x/2")]),
]  # fmt: skip


def options_for(rhythms, rules, rule_file):
    is_species = isinstance(rhythms, int)
    text = rules if is_species else f":- rhythms({rhythms}).\n{rules}"
    return {"rules": rule_file(text), "species": rhythms if is_species else 5, "cantus_voice": 2,
            "range": "G4:A4", "mode": "D dorian"}  # fmt: skip


@pytest.mark.parametrize("seed", sampled(range(3 * len(CASES)), 5))
def test_random_rule_files_agree_with_brute_force(seed, rule_file):
    source, rhythms, texts = CASES[seed % len(CASES)]
    options = options_for(rhythms, RuleWriter(seed).file(), rule_file)
    expected = accepted(candidates("G4 A4", texts), **options)
    solutions = discant.solve(source, all=True, model=None, **options).solutions
    assert {notes_of(solution.score): solution.cost for solution in solutions} == expected
    assert discant.count(source, **options) == len(expected)


ABOUT_BARS = """
avoid(off_pulse, 1, [N]) :- counterpoint(N), \\+ on_pulse(N).
avoid(long, Q, [N]) :- counterpoint(N), lasts(N, Q).
avoid(late, Q, [N]) :- counterpoint(N), beat(N, Q), bar(N, B), metre(B, 4/4).
prefer(filled, 2, [N]) :- counterpoint(N), bar(N, B), bar_start(B, T), onset(N, T), bar_length(B, Q), duration(N, Q).
forbid(repeated_downbeat, [A, B]) :- counterpoint(A), next(A, B), strong(B), steps(A, B, 0).
"""


@pytest.mark.parametrize(("source", "rhythms", "texts"), CASES, ids=range(len(CASES)))
def test_each_bar_is_offered_its_own_rhythms(source, rhythms, texts, rule_file):
    options = options_for(rhythms, ABOUT_BARS, rule_file)
    expected = accepted(candidates("G4 A4", texts), **options)
    solutions = discant.solve(source, all=True, model=None, **options).solutions
    assert expected
    assert {notes_of(solution.score): solution.cost for solution in solutions} == expected
    for solution in solutions:
        pasted, score = parse_score(str(solution)), solution.score
        assert (notes_of(pasted), pasted.barlines, pasted.length) == (notes_of(score), score.barlines, score.length)  # fmt: skip

    bar = min(parse_score(source).bar_at(free.onset) for free in parse_score(source).voices[0].free_bars)
    bar += not any(score.bar_at(notes[0][0].onset) == bar for notes in expected)
    tried = discant.why_not(source, bar, **options)
    assert tried
    for each in tried:
        having = [n for n in expected if any((note.onset, note.pitch) == (each.onset, each.pitch) for note in n[0])]  # fmt: skip
        assert each.completions == len(having)


@pytest.mark.parametrize("rhythms", [1, 2, 3, 4, 5, "[[2, 2], [2, 1], [1, 1, 1], [3, 1]]"])
def test_an_added_voice_is_a_voice_of_free_bars(rhythms, rule_file):
    options = options_for(rhythms, ABOUT_BARS, rule_file) | {"species": rhythms if rhythms in range(6) else 1}
    typed = "upbeat: 1; ? ?; A3/4 D4; metre: 3/4; ? ?; E4/2. D4/2"
    assert discant.count("upbeat: 1; A3/4 D4; metre: 3/4; E4/2. D4/2", **options) == discant.count(typed, **options) > 0  # fmt: skip


@pytest.mark.parametrize("species", range(1, 6))
@pytest.mark.parametrize("cantus", [CANTUS, CANTUS.replace("D4/2.^", "D4/2^")], ids=["full", "short"])
def test_a_solution_passes_check_pasted_or_saved(species, cantus, tmp_path):
    (solution,) = discant.solve(cantus, species=species, top=1, model=None).solutions
    sources = [str(solution), *(tmp_path / f"x.{extension}" for extension in ("txt", "musicxml", "mid"))]
    for path in sources[1:]:
        discant.write_score(solution.score, path)
    for source in sources:
        report = discant.check(source)
        assert (report.errors, report.cost) == ([], pytest.approx(solution.cost))
        for field in ("barlines", "metre_changes", "fermatas"):
            assert getattr(report.score, field) == getattr(solution.score, field)


def test_the_style_model_counts_from_each_bars_downbeat(rule_file):
    cantus = "upbeat: 1; A3/4 | D4; metre: 3/4; F4/2.; metre: 4/4; E4 | D4"
    model, view = StyleModel.load(SHIPPED).viewpoints["rhythm"], VIEWPOINTS["rhythm"]
    for solution in discant.solve(cantus, rules="none", species=5, sample=3, uniform=True).solutions:
        symbols = sequences_of(solution.score)["rhythm"][0]
        downbeats = [(-3, 0, 1), (1, 1, 5), (8, 8, 12), (12, 12, 16)]
        notes = solution.score.voices[0].notes
        assert symbols == [f"{n.onset - line}+{n.duration}" for n in notes for line, a, b in downbeats if a <= n.onset < b]  # fmt: skip
        bits = (model.bits(gram[:-1], gram[-1]) for gram in grams(symbols, view.order))
        expected = sum(round(1000 * view.weight * max(0, each - view.floor)) for each in bits) / 1000
        assert solution.costs["style:rhythm"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("score", "rhythms", "message"),
    [
        ("?; metre: 3/4; ?", "[[2, 2]]", "voice 1: no rhythm of .* fills bar 2, in 3/4; .* add up to 3"),
        ("upbeat: 1; ? ?", "[[2, 2]]", "fills the upbeat, in 4/4; .* add up to 1"),
        ("? ?; C4 D4/2.", "[[2, 2]]", "fills bar 2, in 4/4; .* add up to 3"),
        ("?; metre: 3/4; ?", "[[4], [3], [5]]", "a rhythm of 5 quarters does not fill a bar of 4/4 or 3/4"),
    ],
)
def test_rhythms_that_do_not_fit_are_named(score, rhythms, message, rule_file):
    with pytest.raises(InputError, match=message):
        discant.solve(score, rules=rule_file(f":- rhythms({rhythms})."))


def test_a_fermata_on_a_free_bar_stays_where_it_is(rule_file):
    rules = rule_file(":- rhythms([[2, tie(2)], [rest(2), 2], [4]]). :- range(c4, c4).")
    solutions = discant.solve("? | ?^ | ?", rules=rules, scale="C", all=True).solutions
    assert len(solutions) == 2 * (2 * 2 + 1)
    assert {parse_score(str(solution)).fermatas for solution in solutions} == {(4,)}


@pytest.mark.thorough
def test_a_follower_can_open_as_its_leader_did():
    folder = ROOT / "tests/cases/solving"
    options = {"rules": folder / "canon.pl"}
    (solution,) = discant.solve(folder / "canon5.txt", top=1, model=None, **options).solutions
    leader, follower = (voice.notes for voice in solution.score.voices)
    sung = [(note.onset - 4, note.duration, note.pitch.place + 4) for note in follower if note.onset < 24]
    assert sung == [(note.onset, note.duration, note.pitch.place) for note in leader[: len(sung)]]
    assert follower[0].onset == 6
    assert not discant.check(str(solution), **options).errors


@pytest.mark.parametrize(
    "score",
    [
        "upbeat: 1; {}/4 | {}^; A3/4 | D4; metre: 3/4; {}/2. | {}/2; E4/2. | D4/2",
        "bar 2: 2; {} | {}/2 | {} | {}/4; D4 | F4/2 | E4 | D4/4",
    ],
)
def test_repair_agrees_with_brute_force(score, rule_file):
    options = options_for(1, ABOUT_BARS, rule_file) | {"range": "G4:B4"}
    written = ("G4", "G4", "G4", "A4")
    ranked = []
    for pitches in product(["G4", "A4", "Bb4", "B4"], repeat=4):
        if sum(a != b for a, b in zip(pitches, written, strict=True)) <= 1:
            report = discant.check(score.format(*pitches), **options)
            ranked += [] if report.errors else [(report.cost, notes_of(report.score))]
    result = discant.repair(score.format(*written), top=len(ranked), model=None, **options)
    assert ranked
    assert {(each.cost, notes_of(each.score)) for each in result.solutions} == set(ranked)
    pasted, original = parse_score(str(result.solutions[0])), parse_score(score.format(*written))
    assert (pasted.barlines, pasted.length, pasted.fermatas) == (original.barlines, original.length, original.fermatas)  # fmt: skip


def test_repair_mends_a_rhythm_after_a_change_of_metre():
    score = (
        "upbeat: 1; r/4 | r/2 D5/2 | A4/2 B4/2; A3/4 | D4 | F4; metre: 3/4; G4/2 C#5/4 | D5/2.; E4/2. | D4/2."
    )
    assert "wrong_rhythm" in {finding.rule for finding in discant.check(score, species=2).errors}
    (solution,) = discant.repair(score, species=2).solutions
    assert [note.onset for note in solution.score.voices[0].notes] == [3, 5, 7, 9, 10, 11, 12]
    assert not discant.check(str(solution), species=2).errors
