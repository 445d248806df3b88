"""Whatever `check` can run, `solve` can solve: so for each shipped rule set."""

import pytest

import discant
from discant.prolog.rule_sources import shipped_sets

EXERCISE = "? ? ? ?; D4 F4 E4 D4"
PHRASE = "key: C major; E5/4 D5/4 C5/2^; ?/4 ?/4 ?/2; ?/4 ?/4 ?/2; ?/4 ?/4 ?/2"
DUET = "key: D dorian; A4/2 F4/2 | ?/2 ?/2 | ?/2 ?/2 | ?/1 | D4; r | D4/2 ?/2 | ?/2 ?/2 | ?/1 | D4"
SCORES = {
    "textbook": "G3 Bb3 C4 A3 G3",
    "canon": DUET,
    "imitation": DUET,
    "invertible": EXERCISE,
    "two_part": DUET,
    "chorale": PHRASE,
    "fugue": "key: C major; r | G4/2 D5/2 | B4/2 ?/2 | ?/1; C4/2 G4/2 | ?/2 ?/2 | ?/2 ?/2 | ?/1",
    "fugue_subject": "key: C major; C4/4 ?/4 ?/4 ?/4 | ?/8 ?/8 ?/4 ?/2",
    "fux": EXERCISE,
    "harmony": PHRASE,
    "hymn": PHRASE,
    "mazurka": "key: C major; metre: 3/4; G4/4 ?/4 ?/4 | ?/2.; G2/4 [B3 ? ?]/4 [B3 D4 F4]/4 | [C3 ? ?]/2.",
    "melody": "key: C major; C4/4 ?/4 ?/4 ?/4 | ?/4 ?/4 C4/2",
    "palestrina": EXERCISE,
    "tonal": "key: C major; E4/2 ?/2 | ?/1; C3/2 G3/2 | ?/1",
}


@pytest.mark.parametrize("rules", shipped_sets())
@pytest.mark.thorough
def test_check_finds_no_error_in_a_solution_and_the_same_cost(rules):
    solutions = discant.solve(SCORES[rules], rules=rules, sample=3, uniform=True, model=None).solutions
    assert solutions
    for solution in solutions:
        report = discant.check(solution.score, rules=rules)
        assert (report.errors, report.cost) == ([], pytest.approx(solution.cost))
