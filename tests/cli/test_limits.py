"""Limits on time, memory and size. The clocks here count their own readings, so nothing is timed."""

import time
from itertools import count
from pathlib import Path

import pytest

import discant
from discant.clock import Clock, OutOfTime
from discant.grounding.formulas import Formulas
from discant.parallel import each_of
from discant.prolog.worker import prolog


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["check", "A4", "--rules", "{}"], "mine.pl:2: the rule greedy was stopped"),
        (["query", "X is 7 ** (10 ** 10)"], "the query was stopped"),
        (["query", "X is 1.0e308 * 10"], "has a result that is too large"),
    ],
)
def test_resource_errors_are_in_plain_words(arguments, words, command, rule_file):
    path = rule_file("\nforbid(greedy, []) :- X is 7 ** (10 ** 10), X > 0.")
    status, _, complaint = command(*(each.replace("{}", str(path)) for each in arguments))
    assert status in (2, 3) and words in complaint and "error(" not in complaint


def test_one_large_formula_can_be_stopped():
    formulas = Formulas()
    parts = [formulas.all_of([formulas.shape(n, 2), formulas.shape(n + 1, 4)]) for n in range(3000)]
    formulas.watch = lambda: Clock(0).check("compiling")
    with pytest.raises(OutOfTime):
        formulas.negation(formulas.any_of(parts))


def test_an_applied_clock_stops_prolog_and_batches(rule_file):
    slow = rule_file("forbid(slow, []) :- between(1, inf, X), Y is 7 ** (3000000 + X), Y < 0.")
    with prolog():
        pass
    with Clock(0.3).applied(), pytest.raises(OutOfTime):
        discant.check("A4", rules=slow)
    for processes in (1, 2):
        with Clock(0).applied(), pytest.raises(OutOfTime):
            list(each_of(time.sleep, [600, 600], processes, worth_a_process=1))


def test_one_time_limit_is_for_all_the_templates(monkeypatch):
    readings = count()
    monkeypatch.setattr("discant.clock._Stopwatch.now", lambda _: next(readings))
    discant.chant("antiphon", time_limit=1e9)
    outcomes = discant.chant_all(*["antiphon"] * 6, time_limit=2.5 * next(readings))
    statuses = [each.status for each in outcomes]
    assert (statuses[0], statuses[-1]) == ("feasible", "unknown")


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ("bars(1001).", "mine.pl:1: a form has 1 to 1,000 bars"),
        (
            "bars(8). weight(parallel_fifths, 2) :- fail.\n" + "span(a, 1, 2).\n" * 501,
            "mine.pl:502: a form has at most 500",
        ),
        ("metre(3/4). bars(8). span(a, 1, 5000).", "this lies outside the piece"),
        ("bars(8", "syntax error"),
    ],
)
def test_a_bad_form_is_refused_before_the_corpus_is_read(form, words, rule_file, monkeypatch):
    monkeypatch.delattr("discant.tasks.compose.api.load_corpus")
    with pytest.raises(discant.DiscantError, match=words):
        discant.compose(template=Path(rule_file(form)))
