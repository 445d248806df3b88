"""The consensus against brute force, and the restorer on chants that it has not seen."""

import json
import re
from dataclasses import replace
from functools import cache
from itertools import pairwise, product
from random import Random

import numpy as np
import pytest

import discant
from contours import NAMES, Plan, indices, random_plan
from discant.engines import elimination
from discant.music.chant import in_alphabet, melody_of
from discant.music.underlay import NEUME, NONE, WORD, Underlay
from discant.style.chant_clues import Outline
from discant.style.chant_examples import Answer, pair_chances
from discant.style.chant_model import SHIPPED, ChantModel
from discant.style.chant_network import OUTPUTS, Layers, Wiring, inputs_of
from discant.style.chant_network_learning import gradient
from discant.style.chant_runs import LENGTHS, Concordance, runs_of
from discant.templates.contour.restoring import outline_of
from places import ROOT

TINY = Plan(list("ohobohop"), ["", "", ".", "", " ", "", "-", ""], {}, [("r", 0, 3), ("r", 4, 7)], 3, 6)


@cache
def shipped():
    return ChantModel.load(SHIPPED)


def consensus(path, **options):
    result = discant.chant(path, method="consensus", **{"model": shipped(), **options})
    (melody,) = result.solutions
    return result, melody


def fitting(plan):
    return [m for m in product(range(plan.low, plan.high + 1), repeat=len(plan.letters)) if plan.fits(m)]


def restorer_weights(template, melodies):
    """With each repeat counted."""
    bits = shipped().restorer.bits(outline_of(template))
    return [2 ** -sum(bits[n, m[max(n - 1, 0)], m[n]] for n in range(len(m))) for m in melodies]


def chances_and_best(melodies, weights):
    """Each pitch's probability at each note, and the most pitches that a melody can expect to have right."""
    chances = np.zeros((len(melodies[0]), len(NAMES)))
    for melody, weight in zip(melodies, weights, strict=True):
        chances[range(len(melody)), melody] += weight / sum(weights)
    return chances, max(chances[range(len(melody)), melody].sum() for melody in melodies)


@pytest.mark.parametrize("seed", range(8))
def test_chances_and_melody_match_brute_force(rule_file, seed):
    random = Random(seed)
    plans = iter(
        lambda: random_plan(random, 7, patterns=seed % 2, fixed=seed % 3, low=3, high=6, times=(2,)), None
    )
    plan, melodies = next((plan, own) for plan in plans if len(own := fitting(plan)) > 12)
    result, melody = consensus(rule_file(plan.text), every_repeat=True)
    chances, best = chances_and_best(melodies, restorer_weights(melody.template, melodies))
    assert not result.approximate and tuple(melody.indices) in melodies
    assert melody.chances == pytest.approx(chances, abs=0.002)
    assert sum(melody.confidence) == pytest.approx(best, abs=0.01)


def test_without_a_restorer_the_chances_are_those_of_the_samples(rule_file):
    path, model = rule_file(TINY.text), replace(shipped(), restorer=None)
    drawn = {
        tuple(s.indices.tolist()): s.cost for s in discant.chant(path, model=model, sample=5000).solutions
    }
    melody = consensus(path, model=model)[1]
    chances, _ = chances_and_best(list(drawn), [2**-cost for cost in drawn.values()])
    assert melody.chances == pytest.approx(chances, abs=0.01)
    assert melody.cost == drawn[tuple(melody.indices.tolist())]


def test_the_likeliest_pitches_give_way_to_a_ban(rule_file):
    plan = Plan(list("ooooo"), [""] * 5, {}, [], 4, 6)
    path = rule_file(
        plan.text
        + "forbid(back, [A, B, C]) :- next(A, B), next(B, C), (steps(A, C, 0) ; steps(A, B, 0) ; steps(B, C, 0))."
    )
    melodies = [m for m in fitting(plan) if all(len({*m[n : n + 3]}) == 3 for n in range(3))]
    result, melody = consensus(path, model=None)
    _, best = chances_and_best(melodies, [1] * len(melodies))
    assert tuple(melody.chances.argmax(axis=1)) not in melodies
    assert not result.approximate and tuple(melody.indices) in melodies
    assert sum(melody.confidence) == pytest.approx(best, abs=0.01)


def test_a_rule_of_the_whole_melody_is_kept(rule_file):
    path = rule_file(TINY.text + "at_most(few_steps, 2, [A, B]) :- next(A, B), steps(A, B, S), abs(S) =:= 1.")
    melodies = [m for m in fitting(TINY) if sum(abs(a - b) == 1 for a, b in pairwise(m)) <= 2]
    result, melody = consensus(path, every_repeat=True, sample=2000)
    chances, best = chances_and_best(melodies, restorer_weights(melody.template, melodies))
    assert result.approximate and tuple(melody.indices) in melodies
    assert melody.chances == pytest.approx(chances, abs=0.05)
    assert chances[range(8), melody.indices].sum() > best - 0.1


def test_entangled_patterns_give_an_estimate_that_fits(rule_file, monkeypatch):
    exact = consensus(rule_file(TINY.text))[1]
    monkeypatch.setattr(elimination, "MOST_CELLS", 3)
    monkeypatch.setattr(elimination, "EASY_CELLS", 3)
    result, melody = consensus(rule_file(TINY.text), sample=2000)
    assert result.approximate and TINY.fits(melody.indices.tolist())
    assert melody.chances == pytest.approx(exact.chances, abs=0.06)
    assert consensus(rule_file(TINY.text), sample=1)[1].expected_right == pytest.approx(
        exact.expected_right, abs=0.06
    )


@pytest.mark.parametrize("patterns", [3, 1, 7, 10])
@pytest.mark.one_in(4)
def test_it_fits_at_the_scale_of_the_paper(command, rule_file, patterns):
    plan = random_plan(Random(patterns), patterns=patterns)
    status, output, _ = command("chant", rule_file(plan.text), "--method", "consensus", "--json")
    (solution,) = json.loads(output)["solutions"]
    assert status == 0 and plan.fits(indices(solution))
    assert {solution["confidence"][note] for note in plan.fixed} == {1}
    assert solution["expected_right"] == pytest.approx(np.mean(solution["confidence"]), abs=0.001)


def test_templates_together_agree_on_their_pattern(rule_file):
    paths = rule_file('contour("o(d4)-[r: oh-ohl]").', "a.pl"), rule_file('contour("[r]-o(g4)").', "b.pl")
    first, second = discant.chant_all(*paths, together=True, method="consensus", model=shipped())
    assert first.solutions[0].indices[1:].tolist() == second.solutions[0].indices[:-1].tolist()


def test_an_impossible_template_names_its_conflict(command, rule_file):
    status, output, _ = command("chant", rule_file('range(c4, d4). contour("ohh").'), "--method", "consensus")
    assert status == 1 and "the letter h" in output


def test_text_json_and_page_show_the_same_confidence_and_statistics(command, rule_file, tmp_path):
    path = rule_file('range(c4, a4). contour("o(d4)-[r: oh.ob] [r]-ol"). fixed(11, d4).')
    status, text, _ = command("chant", path, "--method", "consensus", "-o", tmp_path / "c.json")
    saved = json.loads((tmp_path / "c.json").read_text())
    percents = [int(round(100 * sure, 6)) for sure in saved["solutions"][0]["confidence"]]
    pitches, figures = text.splitlines()[-2:]
    assert status == 0 and figures.split() == ["%", *map(str, percents)]
    assert [m.start() for m in re.finditer("[A-G]", pitches)] == [
        m.start() for m in re.finditer(r"\d+", figures)
    ]
    assert command("check", rule_file(text, "c.txt"), "--template", path)[0] == 0
    assert list(saved["files"][0]["statistics"].values()) == [11, 2, 2, 4, 6, 8 / 11, 6 / 11]
    command("chant", path, "--method", "consensus", "-o", tmp_path / "c.html")
    page = (tmp_path / "c.html").read_text(encoding="utf-8")
    assert "<td>73%</td><td>55%</td>" in page and "Information content" in page
    assert all(f">{percent}<" in page for percent in percents)


def test_the_page_plots_all_draws_against_the_corpus(command, tmp_path):
    command("chant", "antiphon", "--sample", 100, "--top", 1, "-o", tmp_path / "c.html")
    page = (tmp_path / "c.html").read_text(encoding="utf-8")
    places = [
        float(x)
        for line in re.findall('points="([^"]*)" stroke="#', page)
        for x in re.findall(r"(\S+),", line)
    ]
    assert "All 100 draws" in page and min(places) >= 0 and max(places) <= 560


def test_forward_backward_matches_brute_force():
    weights, chances = np.random.default_rng(0).random((4, 3, 3)), np.zeros((4, 3, 3))
    for path in product(range(3), repeat=5):
        cells = range(4), path[:-1], path[1:]
        chances[cells] += weights[cells].prod()
    assert pair_chances(weights) == pytest.approx(chances / chances[0].sum(), abs=1e-6)


def test_the_gradient_of_the_network_matches_brute_force():
    random, tune = np.random.default_rng(0), (3, 5, 4, 5, 4)
    outline = Outline.of(tune, Underlay((WORD, NONE, NEUME, NEUME, NONE)))
    names = sorted({name for own in inputs_of(outline) for name in own})
    wiring, units = Wiring.of(outline, names), random.choice([0.0, 2.0], (5, 6))
    tunes = [(3, b, c, 5, 4) for b in (4, 5) for c in (3, 4, 5)]

    def log_chance(parts):
        layers = Layers(*parts)
        scores = wiring.scores(layers.outputs(layers.hidden(wiring.inputs) * units))
        totals = [scores[range(5), (own[0], *own[:-1]), own].sum() for own in tunes]
        return totals[tunes.index(tune)] - np.logaddexp.reduce(totals)

    shapes = (len(names), 6), (6, OUTPUTS), OUTPUTS
    parts, nudges = ([random.normal(0, size, shape) for shape in shapes] for size in (0.1, 1e-7))
    slopes = gradient(Layers(*parts), wiring, units, Answer.of(outline, tune))
    gain = log_chance(map(np.add, parts, nudges)) - log_chance(parts)
    assert sum(map(np.vdot, slopes, nudges)) == pytest.approx(gain, rel=0.001)


def test_a_chant_does_not_vote_for_itself():
    random, underlay = Random(0), Underlay((WORD, NONE, *[NEUME, NONE] * 7))
    tunes = [[pitch for _ in range(8) for pitch in (3, random.choice((4, 4, 4, 5)))] for _ in range(6)]
    outlines = [Outline.of(tune, underlay) for tune in tunes]
    runs = [runs_of(outline, tune, LENGTHS) for outline, tune in zip(outlines, tunes, strict=True)]
    without = Concordance.of(runs[1:]).votes(outlines[0])
    assert without.any() and Concordance.of(runs).votes(outlines[0], runs[0]) == pytest.approx(without)


@pytest.mark.thorough
def test_training_learns_what_only_the_final_and_the_neume_tell(rule_file, tmp_path):
    """Each final has its own pitches for each shape of neume, and the neumes come in any order."""
    random, neumes = Random(0), {"d": ["df", "gfe", "hh", "egf"], "e": ["gh", "hed", "ff", "dhg"]}
    tunes = [" ".join(f"a({n})" for n in [*random.choices(neumes[f], k=30), f]) for f in "de" * 9]
    *paths, unseen = (rule_file(f"%%\n(c4) {tune}", f"{n}.gabc") for n, tune in enumerate(tunes))
    discant.train(*paths).model.save(tmp_path / "m.json")
    template = rule_file(discant.template(unseen))
    melody = consensus(template, model=tmp_path / "m.json")[1]
    assert melody.indices.tolist() == in_alphabet(melody_of(discant.read_score(unseen))[0])[0]
    ChantModel.load(tmp_path / "m.json").save(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_bytes() == (tmp_path / "m.json").read_bytes()


def test_a_model_of_version_1_gives_a_consensus():
    stored = ROOT / "tests/stored"
    melody = consensus(stored / "chant_template.pl", model=stored / "chant_model.json")[1]
    assert [NAMES[index] for index in melody.indices[3:6]] == ["a4", "g4", "f4"]


def test_a_model_of_version_2_remembers_its_neumes(rule_file):
    """Its chants on D had only the neumes D F, G F E, A A and E G F, and those on E had others."""
    path = rule_file('range(d4, a4). contour("oe oll oh ohl o(d4)").')
    melody = consensus(path, model=ROOT / "tests/stored/chant_restorer.json")[1]
    assert " ".join(NAMES[index] for index in melody.indices) == "a4 a4 g4 f4 e4 d4 f4 e4 g4 f4 d4"


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({"votes": "1 2"}, "the weights of the votes must be rows of 15"),
        ({"weights": {"pitch by luck": {}}}, "unknown clue pitch by luck"),
        ({"weights": {"pair": {"": "1 x"}}}, "the weights of pair must be rows of 225"),
        ({"runs": {"oh": {"d dfg": 1}}}, "the runs of the contour oh"),
        ({"network": {"inner": {}, "outer": [], "biases": ""}}, "its network has an empty layer"),
        ({"network": {"inner": {"a": "1"}, "outer": ["1"], "biases": "1"}}, "outputs must be rows of 285"),
        ({"runs": []}, "its parts are not those that train writes"),
    ],
)
def test_a_damaged_restorer_is_refused(rule_file, damage, cause):
    old = json.loads((ROOT / "tests/stored/chant_model.json").read_text())
    restorer = {"weights": {}, "votes": " ".join("0" * 15), "runs": {}, "network": None} | damage
    path = rule_file(json.dumps(old | {"version": 2, "restorer": restorer}), "m.json")
    with pytest.raises(discant.InputError, match=rf"m\.json: not a chant model: .*{cause}"):
        discant.chant("antiphon", model=path, method="consensus")


@pytest.mark.thorough
def test_unseen_offertories_are_restored(corpora, rule_file):
    paths = sorted(corpora.glob("chant/offertories/*.gabc"))
    model, right, sure = discant.train(*(path for path in paths if path not in paths[::7])).model, [], []
    for path in paths[::7]:
        melody = consensus(rule_file(discant.template(path)), model=model)[1]
        right += list(melody.indices == in_alphabet(melody_of(discant.read_score(path))[0])[0])
        sure += melody.confidence
    assert np.mean(right) > 0.55
    assert -0.1 < np.mean(sure) - np.mean(right) < 0.03  # kin in training make it do better than it expects


def test_without_a_range_it_does_not_jump_between_registers(corpora, rule_file):
    leaps = []
    for path in sorted(corpora.glob("chant/other/*.gabc"))[::4]:
        facts = re.sub(r"range\(.*\n", "", discant.template(path))
        leaps += list(abs(np.diff(consensus(rule_file(facts))[1].indices.astype(int))))
    assert np.mean(np.array(leaps) > 4) < 0.01
