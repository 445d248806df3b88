"""`learn --good --bad`, judged on unseen exercises by plain arithmetic."""

import pytest

import discant
from discant.tasks.learn import weights as weight_learning
from teacher import HOUSE_RULES, exercises, lines, parallel_fifths

HOUSE = "no leap of a fourth"


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    """Good and bad exercises to learn from, and others."""
    good, bad = exercises(tmp_path_factory.mktemp("teacher"), HOUSE, 120, seed=1)
    return [
        [each for n, each in enumerate(own) if (n % 6 == 0) == unseen]
        for unseen in (False, True)
        for own in (good, bad)
    ]


@pytest.mark.thorough
def test_parallel_fifths_and_a_house_rule_are_recovered(marked, tmp_path):
    good, bad, *unseen = marked
    learned = discant.learn(good=good, bad=bad, output=tmp_path / "mine.pl")
    assert (len(good), len(bad), len(learned.rules), learned.coverage.errors) == (100, 100, 2, 0)
    for score in (*unseen[0], *unseen[1]):
        upper, lower = lines(score)
        faults = parallel_fifths(upper, lower) + HOUSE_RULES[HOUSE][1](upper)
        assert (
            len({error.rule for error in discant.check(score, rules=tmp_path / "mine.pl").errors}) == faults
        )
    assert [trial.passed for trial in discant.try_examples(rules=tmp_path / "mine.pl")] == [True, True]
    for solution in discant.solve("fux_dorian", rules=tmp_path / "mine.pl").solutions:
        assert not parallel_fifths(*lines(solution.score))


@pytest.mark.thorough
def test_on_top_of_a_rule_file_only_the_difference_is_learned(marked, rule_file, tmp_path):
    good, bad = (each[::2] for each in marked[:2])
    (tmp_path / "out").mkdir()
    learned = discant.learn(
        good=good, bad=bad, rules=rule_file(":- extends(fux)."), output=tmp_path / "out/x.pl"
    )
    (rule,) = (each for each in learned.rules if each.coverage)
    assert "is a fourth" in rule.text or "is a perfect fourth" in rule.text
    assert (
        ':- extends("../mine.pl").' in learned.text and "already rejects 25 of the 50" in learned.remarks[0]
    )
    assert all(discant.check(score, rules=tmp_path / "out/x.pl").errors for score in bad)


@pytest.mark.thorough
def test_good_scores_alone_teach_consonance_and_how_to_end(marked, tmp_path, monkeypatch):
    monkeypatch.setattr(
        weight_learning, "FROM_NOTHING", weight_learning.FROM_NOTHING._replace(alternatives=120)
    )
    learned = discant.learn(good=marked[0], output=tmp_path / "style.pl")
    assert learned.ranked_higher > 0.95 and "last_note" in learned.text
    assert all(trial.passed for trial in discant.try_examples(rules=tmp_path / "style.pl"))
    best = discant.solve("fux_dorian", rules=tmp_path / "style.pl", model="none", top=1).solutions[0]
    intervals = [abs(a.midi - b.midi) % 12 for a, b in zip(*lines(best.score), strict=True)]
    assert set(intervals) <= {0, 3, 4, 7, 8, 9} and intervals[-1] in (0, 7)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["--good", "A4 A4; D4 F4", "--bad", "A4 A4; D4 F4"], 2, "the same notes"),
        (
            ["--good", "A4 C#5 D5; D4 E4 D4", "--bad", "A4 C5; D4 F4", "--rules", "fux"],
            1,
            "already reject every bad score",
        ),
        (["--bad", "A4 C5; D4 F4"], 2, "--good"),
        (["--good", "missing.txt"], 2, "missing.txt"),
        (["."], 2, "no bk.pl"),
    ],
)
def test_it_says_why_it_learns_nothing(command, arguments, status, words):
    found, output, complaint = command("learn", *arguments)
    assert found == status and words in output + complaint
