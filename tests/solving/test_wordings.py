"""Each folder of cases/problems has a score, and one or more wordings of the same rules."""

from math import factorial

import pytest

import discant
import plain_counts
from places import ROOT
from thoroughness import THOROUGH

PROBLEMS = ROOT / "tests/cases/problems"
COUNTS = {
    "all_interval": plain_counts.twelve_tone,
    "crab": lambda: 84_819,
    # Without the counterpoint: ten ways for a note and its twin to share a name, and two for the given note.
    "crab/lists": lambda: 2 * 10**11,
    "free_canon": lambda: len(set(plain_counts.free_canons())),
    # A score that is a canon in two ways is two solutions when the way is a choice.
    "free_canon/choice": lambda: len(list(plain_counts.free_canons())),
    "interval_sum": lambda: 8_662_421,
    "isorhythm": lambda: 416,
    "motif": plain_counts.motif,
    "sorted_chords": lambda: factorial(8),
    "tiling": lambda: 3**4,
    "triads": lambda: 1_041_393_517_671_655_746_178,
}
LEAST_COSTS = {"sorted_chords": -7, "triads": 6}
SLOW = {
    "crab/rules",
    "all_interval/ordered",
    "all_interval/rules",
    "free_canon/rules",
    "interval_sum/recursive",
    "triads/rules",
}
WORDINGS = sorted(f"{path.parent.name}/{path.stem}" for path in PROBLEMS.glob("*/*.pl"))
RUN = [wording for wording in WORDINGS if THOROUGH or wording not in SLOW]


def parts(wording):
    rules = PROBLEMS / f"{wording}.pl"
    return rules.parent.name, rules.with_name("score.txt"), rules


@pytest.mark.parametrize("wording", RUN)
def test_count(wording):
    problem, score, rules = parts(wording)
    assert discant.count(score, rules=rules) == COUNTS.get(wording, COUNTS[problem])()


@pytest.mark.parametrize("wording", RUN)
def test_the_best_is_proved_and_passes_check(wording):
    problem, score, rules = parts(wording)
    result = discant.solve(score, rules=rules, top=1, model=None)
    (best,) = result.solutions
    report = discant.check(best.score, rules=rules)
    assert (result.status, report.errors) == ("optimal", [])
    assert best.cost == report.cost == LEAST_COSTS.get(problem, 0)


def test_a_crab_by_lists_reads_the_same_backward():
    _, score, rules = parts("crab/lists")
    for solution in discant.solve(score, rules=rules, top=3).solutions:
        upper, lower = ([note.pitch.name for note in voice.notes] for voice in solution.score.voices)
        assert upper == lower[::-1]


@pytest.mark.parametrize("wording", ["motif/unknown_motif", "motif/unknown_pairwise"])
def test_a_known_tune_with_an_echo_is_a_solution(wording):
    tune = "C4/4 ?/4 E4/4 D4/4 | E4/4 F4/4 G4/4 F4/4 | E4/4 D4/4 E4/4 F4/4 | E4/4 F4/4 D4/4 C4/4"
    found = discant.solve(tune, rules=parts(wording)[2], all=True).solutions
    assert "D4" in [str(solution.score.voices[0].notes[1].pitch) for solution in found]


def test_a_canon_says_which_delay_and_interval_it_has():
    _, score, rules = parts("free_canon/choice")
    solutions = discant.solve(score, rules=rules, sample=10, uniform=True).solutions
    assert len(solutions) == 10
    for solution in solutions:
        upper, lower = ([note.pitch.place for note in voice.notes] for voice in solution.score.voices)
        delay, interval = solution.choices["delay"], solution.choices["interval"]
        assert lower[delay:] == [place - interval for place in upper[:-delay]]
