import json
import math
import random

import pytest

import discant
from discant.style.model import SHIPPED, StyleModel, cross_validate, fit, sequences_of
from discant.style.ppm import Ppm, count_grams, grams
from discant.style.viewpoints import VIEWPOINTS


def test_ppm_by_hand():
    # After "a" come b, b and c. Order 0 has seen 3 kinds in 6 symbols; below it there are 4 choices.
    model = Ppm(count_grams(["ababac"], 1), 1)
    order_0 = (2 + 3 / 4) / (6 + 3)
    assert model.probability(("a",), "b") == pytest.approx((2 + 2 * order_0) / (3 + 2))
    assert model.probability(("c",), "b") == pytest.approx(order_0)


@pytest.mark.parametrize("seed", range(5))
def test_probabilities_add_up_to_one(seed):
    chance = random.Random(seed)
    model = Ppm(count_grams([chance.choices("abcd", k=40)], 3), 3)
    context = tuple(chance.choices("abcd", k=3))
    assert sum(model.probability(context, symbol) for symbol in "abcd?") == pytest.approx(1)


@pytest.mark.parametrize("below", [False, True])
def test_the_solver_charges_what_the_model_says_of_the_finished_line(below):
    model = StyleModel.load(SHIPPED)
    for solution in discant.solve(
        "fux_ionian_short", species=5, below=below, sample=3, uniform=True
    ).solutions:
        symbols = sequences_of(solution.score)
        for name, view in VIEWPOINTS.items():
            bits = [
                model.viewpoints[name].bits(g[:-1], g[-1]) for g in grams(symbols[name][below], view.order)
            ]
            expected = sum(round(1000 * view.weight * max(0, each - view.floor)) for each in bits) / 1000
            assert solution.costs.get(f"style:{name}", 0) == pytest.approx(expected)


def test_cross_validation_never_sees_the_piece_that_it_predicts():
    pieces = [sequences_of(discant.read_score(text)) for text in ("C4 D4", "C4 G4")]
    assert cross_validate(pieces, 2)["interval"] == pytest.approx(-math.log2((0 + 1 / 2) / (1 + 1)))
    assert fit(pieces, "").viewpoints["interval"].counts == {("1",): 1, ("4",): 1}


def test_a_trained_model_changes_the_ranking(tmp_path, command):
    for number in range(3):
        (tmp_path / f"{number}.txt").write_text("C4 E4 G4 E4 " * 30 + "C4")
    (tmp_path / "broken.txt").write_text("C4 H4")
    model = tmp_path / "thirds.json"
    status, output, complaint = command("train", tmp_path, "-o", model)
    assert (status, "3 pieces, 363 notes" in output, "broken.txt:1" in complaint) == (2, True, True)
    best = discant.solve("C4 ? ? ? C4", rules="none", model=model).solutions[0]
    assert str(best).split(": ")[1] == "C4 | E4 | G4 | E4 | C4"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "from a newer Discant"),
        ({"format": "other"}, "not a style model: its format is other"),
        ({"viewpoints": {}}, "'interval' is missing"),
        ({"viewpoints": {"interval": {"order": 1, "counts": {"1": -4}}}}, "positive whole numbers"),
    ],
)
def test_a_damaged_model_is_refused(change, message, tmp_path):
    path = tmp_path / "model.json"
    path.write_text(json.dumps(json.loads(SHIPPED.read_text()) | change))
    with pytest.raises(discant.InputError, match=message):
        StyleModel.load(path)


def test_the_shipped_counts_include_those_of_a_palestrina_movement():
    shipped, one = StyleModel.load(SHIPPED), discant.train("music21:palestrina/Agnus_01").model
    for name, ppm in one.viewpoints.items():
        assert ppm.counts
        assert all(shipped.viewpoints[name].counts[gram] >= count for gram, count in ppm.counts.items())
