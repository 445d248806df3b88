import pickle
from fractions import Fraction
from itertools import combinations

import pytest
from music21 import converter

import discant
from melodies import FUX, OTHERS
from thoroughness import sampled

CANTUS_FIRMI = FUX + OTHERS


def bars_of(score, voice):
    notes = score.voices[voice].notes
    return [
        [(n.onset, n.pitch) for n in notes if score.bar_at(n.onset) == bar]
        for bar in range(1, score.bars + 1)
    ]


def unlabelled(score):
    return discant.Score(
        tuple(discant.Voice(voice.notes) for voice in score.voices), score.length, score.metre
    )


@pytest.mark.parametrize("case", sampled(range(2 * len(CANTUS_FIRMI)), 3))
def test_every_species_solves_and_passes_check(case):
    cantus, species, below = CANTUS_FIRMI[case // 2], case % 5 + 1, bool(case % 2)
    rules = "palestrina" if case % 9 < 3 else "fux"
    result = discant.solve(cantus, species=species, below=below, rules=rules)
    assert result.status == "optimal"
    assert len(result.solutions) == 5
    assert [s.cost for s in result.solutions] == sorted(s.cost for s in result.solutions)
    for solution in result.solutions:
        assert not discant.check(unlabelled(solution.score), rules=rules).errors
        by_rules = sum(cost for name, cost in solution.costs.items() if not name.startswith("style:"))
        assert discant.check(solution.score, rules=rules).cost == pytest.approx(by_rules)
        assert sum(solution.costs.values()) == pytest.approx(solution.cost)
    for one, other in combinations([bars_of(s.score, int(below)) for s in result.solutions], 2):
        assert 3 * sum(a != b for a, b in zip(one, other, strict=True)) >= len(one)


@pytest.mark.parametrize("species", range(1, 6))
def test_random_valid_lines_pass_check(species):
    drawn = discant.solve("fux_aeolian", species=species, below=species % 2 == 0, sample=12, uniform=True)
    assert [discant.check(solution.score).errors for solution in drawn.solutions] == [[]] * 12


@pytest.mark.parametrize("species", range(1, 6))
def test_triple_time(species):
    best = discant.solve("fux_ionian_short", species=species, meter="3/2", top=1).solutions[0]
    assert best.score.length == 9 * 6
    assert not discant.check(unlabelled(best.score)).errors


def test_pinned_notes_are_kept_and_tell_the_species():
    result = discant.solve(
        "alto range=G3:D5: r/2 A4/2~ | A4/2 D5/2~ | D5/2 C5/4 ?/4 | ? | ? | ?; D4 F4 E4 F4 E4 D4"
    )
    assert result.setting.species == (5, 1)
    for solution in result.solutions:
        notes = solution.score.voices[0].notes
        assert [(str(n.pitch), n.onset, n.duration) for n in notes[:3]] == [
            ("A4", 2, 4),
            ("D5", 6, 4),
            ("C5", 10, 1),
        ]
        assert (notes[3].onset, notes[3].duration) == (11, 1)
        assert max(note.pitch.midi for note in notes) <= 74


@pytest.mark.parametrize(
    ("line", "tied"), [("r/2 A4/2~ | ? | ?/2 C#5/2 | D5", 4), ("? | ?~ | D5/2 C#5/2 | D5", 8)]
)
def test_ties_into_and_out_of_free_bars(line, tied):
    for solution in discant.solve(f"{line}; D4 F4 E4 D4", species=4, all=True).solutions:
        assert any(note.onset < tied < note.end for note in solution.score.voices[0].notes)


def test_a_lone_free_voice_gives_a_cantus_that_can_be_solved():
    for solution in discant.solve("? " * 10, mode="G mixolydian", top=3).solutions:
        pitches = [note.pitch for note in solution.score.voices[0].notes]
        assert [pitch.name for pitch in (pitches[0], *pitches[-2:])] == ["G", "A", "G"]
        assert not discant.check(solution.score).findings
        assert discant.solve(solution.score, top=1).status == "optimal"


def test_a_finished_score_is_priced_like_the_solution_that_it_was():
    best = discant.solve("fux_phrygian", species=5, top=1).solutions[0]
    assert discant.solve(best.score).solutions[0].costs == best.costs


def test_first_species_follows_the_rhythm_of_the_cantus():
    score = discant.solve("D4/2 F4/2 G4 F4/2 E4/2 D4~ D4", top=1).solutions[0].score
    assert [note.duration for note in score.voices[0].notes] == [2, 2, 4, 2, 2, 8]


def test_the_style_model_is_off_for_other_scales():
    def style(scale):
        return discant.solve("C4 ? ? G4 C4", rules="none", scale=scale, top=1).solutions[0].cost

    assert style("C D E F G A B") > 0 == style("C D E F# G# A#") == style("chromatic") == style("C D E G A")


def test_music21_streams_go_in_and_come_out():
    cantus = converter.parse("tinyNotation: 4/4 d1 f1 g1 f1 e1 d1")
    best = discant.solve(cantus, species=4, top=1).solutions[0]
    stream = best.to_music21()
    assert [n.nameWithOctave for n in stream.parts[1].flatten().notes] == ["D4", "F4", "G4", "F4", "E4", "D4"]
    assert discant.read_score(stream).voices[0].notes == best.score.voices[0].notes
    assert not discant.check(stream).errors


def test_all_streams_without_listing_everything():
    stream = discant.solve("fux_dorian", species=3, all=True).stream()
    costs = [next(stream).cost for _ in range(200)]
    assert costs == sorted(costs)


@pytest.mark.parametrize(
    ("score", "expected"),
    [
        ("? A4 B4 ? ? ?; D4 D4 E4 F4 E4 D4", {("parallel_fifths", (2, 3))}),
        ("? ? ? B4 ?; D4 F4 G4 E4 D4", {("wrong_cadence", (4, 5)), ("wrong_close", (5,))}),
    ],
)
def test_a_conflict_names_rules_and_bars(score, expected, rule_file):
    others = ["large_leap", "dissonant_leap", "direct_fifths", "direct_octaves", "struck_dissonance"]
    rules = rule_file(":- extends(fux).\n" + "".join(f":- drop({name}).\n" for name in others))
    result = discant.solve(score, rules=rules)
    assert (result.status, result.solutions) == ("unsatisfiable", [])
    assert {(part.rule, part.bars) for part in result.conflict} == expected


@pytest.mark.parametrize("engine", ["sweep", "cpsat", "backtrack"])
def test_a_conflict_holds_nothing_needless(engine, rule_file):
    rules = rule_file("""
        forbid(innocent, [N]) :- pitch(N, e4).
        forbid(leaps, [A, B]) :- next(A, B), leap(A, B).
        at_most(few_steps, 9, [A, B]) :- next(A, B), step(A, B).
    """)
    result = discant.solve("? ? F4 ? C5 ?", rules=rules, engine=engine, range="F4:C5")
    assert [(part.rule, part.bars) for part in result.conflict] == [("leaps", (3, 4, 5))]


def test_a_conflict_may_hold_a_counter(rule_file):
    rules = rule_file("""
        at_most(one_peak, 1, [N]) :- climax(N).
        forbid(low, [N]) :- midi(N, M), M > 67.
    """)
    result = discant.solve("G4 ? G4", rules=rules, range="F4:A4")
    assert {part.rule for part in result.conflict} == {"one_peak", "low"}


def test_a_time_limit_returns_the_best_so_far():
    result = discant.solve("fux_dorian", species=2, engine="backtrack", time_limit=3, top=1)
    assert result.status == "feasible"
    assert "time limit" in result.stopped
    assert not discant.check(result.solutions[0].score).errors


def test_progress_is_reported():
    heard = []
    discant.solve("fux_dorian", progress=heard.append)
    assert any("searching" in activity for activity in heard)


@pytest.mark.parametrize(
    ("score", "options", "message"),
    [
        ("fux_dorian", {"species": 6}, "species are 1 to 5"),
        ("fux_dorian", {"species": "2,3", "voices": 2}, "2 species were given for 1 counterpoint"),
        ("fux_dorian", {"voices": 12}, "from 1 to 9"),
        ("fux_dorian", {"below": True, "cantus_voice": 2}, "below puts the cantus in voice 1"),
        ("fux_dorian", {"cantus_voice": 3}, "no voice 3"),
        ("fux_dorian", {"mode": "dorain"}, "Did you mean dorian"),
        ("fux_dorian", {"range": "C5:C4"}, "runs downward"),
        ("fux_dorian", {"range": "C0:G9"}, "not 1 to 64"),
        ("fux_dorian", {"scale": "C H"}, "'h' is not a note name"),
        ("fux_dorian", {"top": 0}, "top must be above 0"),
        ("fux_dorian", {"time_limit": float("nan")}, "time limit must be above 0"),
        ("fux_dorian", {"engine": "swep"}, "Did you mean sweep"),
        ("fux_dorian", {"model": "missing.json"}, "missing.json: No such file"),
        ("fux_dorain", {}, "Did you mean fux_dorian"),
        ("D4/2 F4/2 E4 D4", {"species": 3}, "bar 1: species 3 needs a cantus with one note to each bar"),
        ("[D5 ?] ?; D4 E4", {"range": "D4:D5"}, "voice 1: bar 1: the range D4:D5 has no room for the chord"),
        ("D4 E4 " * 501, {}, "more than the 1,000"),
    ],
    ids=range(17),
)
def test_bad_input_names_its_cause(score, options, message):
    with pytest.raises(discant.InputError, match=message):
        discant.solve(score, **options)


def test_declared_rhythms_with_ties_and_rests(rule_file):
    rules = rule_file(":- metre(2/4). :- rhythms([[1, tie(1)], [rest(1), 1], [2]]). :- range(c4, c4).")
    found = discant.solve("? ?", rules=rules, scale="C", all=True).solutions
    spans = {tuple((note.onset, note.end) for note in each.score.voices[0].notes) for each in found}
    assert spans == {
        ((0, 1), (1, Fraction(4))),
        ((1, 2), (3, 4)),
        ((1, 2), (2, 4)),
        ((0, 2), (3, 4)),
        ((0, 2), (2, 4)),
    }


def test_a_solution_can_be_pickled():
    (solution,) = discant.solve("D4 F4 E4 D4", meter="3/4", top=1).solutions
    copy = pickle.loads(pickle.dumps(solution))
    assert (copy, copy.costs, str(copy)) == (solution, solution.costs, str(solution))
