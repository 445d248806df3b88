"""Rules that are not compiled give what brute force through `check` gives, and say no more than is proved."""

import math
from collections import Counter

import numpy as np
import pytest

import discant
from brute_force import CASES, accepted, candidates, notes_of
from discant.clock import Clock
from discant.engines import lazy, trials
from discant.engines.constraints import constraints_of, run
from discant.engines.nogoods import Nogoods
from discant.engines.sweep import Sweep
from discant.setting.options import Options
from discant.solving.task import prepare
from laziness import DIGEST, leave_uncompiled
from random_rules import RuleWriter
from thoroughness import sampled

pytestmark = pytest.mark.filterwarnings("ignore:.*nothing calls")
ENGINES = ["sweep", "cpsat", "backtrack"]
PAIR = "counterpoint(A), next(A, B), digest([A, B], D)"
KINDS = {
    "ban": f"forbid(own, [A, B]) :- {PAIR}, D < 250.",
    "whole ban": "forbid(own, Ns) :- line(Ns), digest(Ns, D), D < 700.",
    "cost": f"avoid(own, C, [A]) :- {PAIR}, C is D / 500.",
    "whole cost": "avoid(own, C, []) :- line(Ns), digest(Ns, D), C is D / 250.",
    "gain": f"prefer(own, 1.5, [A, B]) :- {PAIR}, D < 400.",
    "at_most": f"at_most(own, 1, [A, B]) :- {PAIR}, D < 500.",
    "weighted at_most": f"at_most(own, 1, [A, B]) :- {PAIR}, D < 500.\n:- weight(own, 2).",
    "at_least": f"at_least(own, 2, [A, B]) :- {PAIR}, D < 500.",
    "allow": f"forbid(own, [A, B]) :- {PAIR}, D < 500.\nallow(own, [N]) :- last_note(N).",
    "table": ":- table rises/2.\nrises(A, B) :- next(A, B), direction(A, B, up).\n"
    "rises(A, C) :- rises(A, B), rises(B, C).\nforbid(own, [A]) :- note(A), note(B), rises(A, B), leap(A, B), counterpoint(A).",
}
LEAPS = "\navoid(leaps, 1, [A, B]) :- next(A, B), leap(A, B).\n"
SMALL = {"species": 1, "range": "G4:Bb4", "mode": "D dorian"}
SIXTEEN = "? " * 16, {"species": 1, "range": "C4:G5", "mode": "C ionian"}


@pytest.fixture
def own(rule_file, monkeypatch):
    """Writes a file whose rule `own` is lazy. The batches are small, so that a small case takes many rounds."""
    leave_uncompiled(monkeypatch, lambda name: name == "own")
    monkeypatch.setattr(trials, "FIRST_BATCH", 8)
    return lambda text: rule_file(DIGEST + text + LEAPS)


def listed(solutions):
    return [(notes_of(solution.score), solution.cost) for solution in solutions]


def assert_agreement(source, options, expected, engines):
    """The order among equal costs is held to be the same for all."""
    orders = []
    for engine in engines:
        result = discant.solve(source, all=True, model=None, engine=engine, **options)
        orders.append(listed(result.stream()))
        assert dict(orders[-1]) == expected
        assert [cost for _, cost in orders[-1]] == sorted(expected.values())
        assert result.status == ("optimal" if expected else "unsatisfiable")
        assert discant.count(source, engine=engine, **options) == len(expected)
        best = discant.solve(source, top=3, min_distance=0, model=None, engine=engine, **options)
        assert (listed(best.solutions), best.status) == (orders[0][:3], result.status)
        assert orders[-1] == orders[0]
    return orders[0]


def random_case(seed, rule_file):
    source, options, pitches, rhythms = CASES[seed % len(CASES)]
    options = {**options, "rules": rule_file(RuleWriter(seed).file()), "mode": "D dorian"}
    return source, options, candidates(pitches, rhythms)


@pytest.mark.parametrize("seed", sampled(range(100, 116), 8))
@pytest.mark.one_in(2)
def test_random_rule_files(seed, rule_file, monkeypatch):
    source, options, texts = random_case(seed, rule_file)
    compiled = listed(discant.solve(source, all=True, model=None, **options).stream())
    leave_uncompiled(monkeypatch, lambda name: name != "rule1")
    monkeypatch.setattr(trials, "FIRST_BATCH", 8)
    assert assert_agreement(source, options, accepted(texts, **options), ENGINES) == compiled


def assert_sound_nogoods(source, options):
    """Those of all candidates together find what the judge finds, or for a cost or a count, no more."""
    problem = prepare(source, Options(**options), None, False, Clock()).problem(Clock(), None).problem
    every = [found.values for found in Sweep(problem.with_rules(()), Clock()).ranked()]
    for rule in problem.lazy_rules:
        judgements, learned = problem.keeping([rule.name]).judge(every, with_nogoods=True), Nogoods(problem)
        for nogood in (nogood for each in judgements for nogood in each.nogoods):
            learned.add(nogood)
        nogoods, text = learned.problem(), options["rules"].read_text()
        counts = f"at_most({rule.name}" in text or f"at_least({rule.name}" in text
        allowed, costs = run(constraints_of(nogoods, nogoods.patterns), np.array(every))
        for judgement, is_allowed, cost in zip(judgements, allowed, costs, strict=True):
            assert is_allowed == judgement.accepted or (is_allowed and counts)
            assert not judgement.accepted or abs(cost) <= abs(sum(judgement.costs.values()))


@pytest.mark.parametrize("seed", sampled(range(200, 290), 16))
def test_nogoods_of_random_rules(seed, rule_file, monkeypatch):
    leave_uncompiled(monkeypatch)
    assert_sound_nogoods(*random_case(seed, rule_file)[:2])


@pytest.mark.parametrize(
    "body",
    [
        "\\+ next(N, _)",
        "\\+ next(_, N)",
        "\\+ ( next(B, N), pitch(B, g4) )",
        "next(N, B), pitch(B, g4)",
        "\\+ ( together(C, N), bar(C, 2) )",
        "cantus(C), bar(C, 2), \\+ together(C, N)",
        "onset(N, 0), \\+ sounding(1, 5, _)",
        "findall(T, sounding(2, T, _), [_, _, _])",
        "aggregate_all(count, counterpoint(_), 2)",
        "( duration(N, 2) -> pitch(N, g4) ; first_note(N) )",
        "\\+ climax(N)",
        "counterpoint(M), \\+ next(M, N), M @< N",
    ],
)
def test_nogoods_hold_in_other_rhythms(body, rule_file, monkeypatch):
    leave_uncompiled(monkeypatch)
    rhythms = ":- rhythms([[4], [2, 2], [rest(2), 2], [2, rest(2)], [2, tie(2)]]).\n"
    rules = rule_file(f"{rhythms}avoid(own, 1, [N]) :- counterpoint(N), {body}.")
    assert_sound_nogoods(
        "? ? G4; D4 F4 D4", {"rules": rules, "range": "G4:A4", "species": 5, "cantus_voice": 2}
    )


@pytest.mark.parametrize(("number", "kind"), list(enumerate(KINDS)))
@pytest.mark.thorough
def test_each_kind_of_rule(number, kind, own):
    source, options, pitches, rhythms = CASES[(0, 2, 3)[number % 3]]
    options = {**options, "rules": own(KINDS[kind]), "mode": "D dorian"}
    expected = accepted(candidates(pitches, rhythms), **options)
    assert expected
    assert_agreement(source, options, expected, ENGINES)


def test_a_rule_that_is_lazy_by_its_nature(rule_file):
    source, options = "? ? ? ? ? ? ? ?", {"species": 1, "range": "G4:A4", "mode": "D dorian"}
    options["rules"] = rule_file(DIGEST + KINDS["whole ban"] + LEAPS)
    assert_agreement(source, options, accepted(candidates("G4 A4", ["x " * 8]), **options), ENGINES)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.thorough
def test_choices(engine, own):
    rules = own(
        "choice(share, Share) :- member(Share, [200, 400, 600]).\n"
        "avoid(small, C, []) :- chosen(share, Share), C is 600 / Share.\n"
        f"forbid(own, [A, B]) :- {PAIR}, chosen(share, Share), D < Share."
    )
    options, expected = {"species": 1, "range": "G4:Bb4", "mode": "D dorian"}, {}
    for share in (200, 400, 600):
        fixed = rules.with_name("fixed.pl")
        fixed.write_text(f"{DIGEST}forbid(own, [A, B]) :- {PAIR}, D < {share}.{LEAPS}")
        for notes, cost in accepted(candidates("G4 A4 Bb4", ["x x x x"]), rules=fixed, **options).items():
            expected[notes, share] = cost + 600 / share
    result = discant.solve("? ? ? ?", all=True, model=None, engine=engine, rules=rules, **options)
    assert {(notes_of(s.score), s.choices["share"]): s.cost for s in result.solutions} == expected
    assert discant.count("? ? ? ?", engine=engine, rules=rules, **options) == len(expected)
    best = result.solutions[0]
    assert discant.check(best.score, rules=rules, **options).cost == best.cost


@pytest.mark.parametrize("kind", ["ban", "whole ban", "cost", "gain", "at_least"])
@pytest.mark.thorough
def test_each_solution_is_the_best_at_its_distance(kind, own):
    options = {**SMALL, "rules": own(KINDS[kind])}
    expected = accepted(candidates("G4 A4 Bb4", ["x " * 5]), **options)
    found = [
        listed(discant.solve("? " * 5, top=4, min_distance=3, model=None, engine=e, **options).solutions)
        for e in ENGINES
    ]
    assert found[0] == found[1] == found[2]
    for notes, cost in found[0]:
        assert cost == expected[notes] == min(expected.values())
        differences = {
            other: sum(a != b for a, b in zip(notes[0], other[0], strict=True)) for other in expected
        }
        expected = {other: own for other, own in expected.items() if differences[other] >= 3}
    assert len(found[0]) == 4 or not expected


@pytest.mark.parametrize("few", [lazy.FEW, -25_000])
@pytest.mark.parametrize("kind", ["whole ban", "cost", "whole cost", "gain", "weighted at_most"])
@pytest.mark.thorough
def test_samples_are_in_proportion(kind, few, own, monkeypatch):
    """By listing, and by rejection. With gains, that can only be approximate."""
    monkeypatch.setattr(lazy, "FEW", few)
    options, size = {**SMALL, "rules": own(KINDS[kind])}, 3000
    weights = {n: 2**-cost for n, cost in accepted(candidates("G4 A4 Bb4", ["x " * 4]), **options).items()}
    result = discant.solve("? " * 4, sample=size, model=None, **options)
    drawn, total = Counter(notes_of(solution.score) for solution in result.solutions), sum(weights.values())
    assert set(drawn) <= set(weights)
    assert result.approximate == (kind == "gain" and few < 0)
    misfit = sum((drawn[n] - size * w / total) ** 2 / (size * w / total) for n, w in weights.items())
    assert misfit < (len(weights) + 5 * math.sqrt(2 * len(weights))) * (1.3 if result.approximate else 1)


def test_a_conflict_names_the_lazy_rule(own):
    rules = own(
        "forbid(own, [A, B]) :- counterpoint(A), next(A, B), \\+ direction(A, B, up).\n"
        "forbid(high_start, [N]) :- first_note(N), \\+ pitch(N, a4).\nforbid(idle, [N]) :- pitch(N, c8)."
    )
    for engine in ENGINES:
        result = discant.solve("? ? ?", rules=rules, engine=engine, **SMALL)
        assert (result.status, {each.rule for each in result.conflict}) == (
            "unsatisfiable",
            {"own", "high_start"},
        )


@pytest.mark.parametrize("kind", ["ban", "whole ban", "at_most", "at_least"])
def test_why_not(kind, own):
    options = {**SMALL, "rules": own(KINDS[kind] + "\nforbid(still, [A, B]) :- next(A, B), steps(A, B, 0).")}
    reports = [discant.check(text, **options) for text in candidates("G4 A4 Bb4", ["x x x x"])]
    for candidate in discant.why_not("? ? ? ?", 2, **options):
        broken = [
            {error.rule for error in report.errors}
            for report in reports
            if report.score.voices[0].notes[1].pitch == candidate.pitch
        ]
        assert candidate.completions == broken.count(set())
        alone = set.intersection(*broken)
        assert set(candidate.excluded_by) == (set() if candidate.completions else alone or {"own", "still"})
        assert candidate.jointly == (not candidate.completions and not alone)


@pytest.mark.parametrize("kind", ["whole ban", "cost", "gain", "at_most"])
@pytest.mark.one_in(3)
def test_repair_changes_the_fewest_notes_at_the_least_cost(kind, own):
    options = {**SMALL, "rules": own(KINDS[kind] + "\nforbid(still, [A, B]) :- next(A, B), steps(A, B, 0).")}
    written = discant.check("G4 G4 A4 A4 A4; D4 F4 E4 F4 D4", cantus_voice=2, **options).score
    expected = accepted(candidates("G4 A4 Bb4", ["x x x x x; D4 F4 E4 F4 D4"]), cantus_voice=2, **options)
    best = min(
        (sum(a != b for a, b in zip(notes[0], written.voices[0].notes, strict=True)), cost)
        for notes, cost in expected.items()
    )
    for engine in ENGINES:
        result = discant.repair(written, cantus_voice=2, model=None, engine=engine, **options)
        (solution,) = result.solutions
        assert (len(result.changes(solution)), solution.cost, result.status) == (*best, "optimal")
        assert expected[notes_of(solution.score)] == solution.cost


@pytest.mark.parametrize("kind", ["ban", "cost", "at_most"])
@pytest.mark.parametrize("species", [1, 4])
def test_fux_with_a_lazy_rule_has_the_best_solution_that_it_has_compiled(
    species, kind, rule_file, monkeypatch
):
    text = KINDS[kind].replace("250", "100").replace("D < 500", "D < 200")
    options = {"rules": rule_file(":- extends(fux).\n" + DIGEST + text), "species": species, "top": 1}
    compiled = discant.solve("fux_dorian", **options)
    leave_uncompiled(monkeypatch, lambda name: name == "own")
    result = discant.solve("fux_dorian", prove=True, **options)
    assert (listed(result.solutions), result.status) == (listed(compiled.solutions), "optimal")


@pytest.mark.parametrize(
    "rule",
    [
        "forbid(own, Ns) :- five(Ns), digest(Ns, D), D < 400.",
        "forbid(own, Ns) :- line(Ns), digest(Ns, D), D > 0.",
    ],
)
@pytest.mark.thorough
def test_sixteen_notes_get_five_distant_solutions_and_no_count(rule, rule_file):
    source, options = SIXTEEN[0], {**SIXTEEN[1], "rules": rule_file(DIGEST + rule)}
    result = discant.solve(source, **options)
    assert (result.stopped, len(result.solutions)) == (None, 5)
    assert [discant.check(solution.score, **options).errors for solution in result.solutions] == [[]] * 5
    with pytest.raises(
        discant.LimitReached, match=r"too many candidates to count one by one: own is not compiled, since"
    ):
        discant.count(source, **options)


def test_nogoods_make_a_count_of_many_notes_exact(own):
    rules = own("forbid(own, [A, B]) :- next(A, B), steps(A, B, S), S =\\= 1, S =\\= -2.")
    paths = Counter(range(5))
    for _ in range(15):
        paths = Counter({n: paths[n - 1] + paths[n + 2] for n in range(5)})
    assert discant.count("? " * 16, rules=rules, species=1, range="C4:G4", mode="C ionian") == paths.total()


@pytest.mark.parametrize(
    "rule", ["avoid(own, C, []) :- line(Ns), digest(Ns, D), C is 20 + D / 20.", KINDS["gain"]]
)
def test_what_is_not_proved_is_only_feasible(rule, own, monkeypatch):
    monkeypatch.setattr(lazy, "PATIENCE", 4000)
    result = discant.solve(SIXTEEN[0], top=1, rules=own(rule), **SIXTEEN[1])
    assert (result.status, result.stopped) == ("feasible", None)
    assert (result.bound is None) if "prefer" in rule else result.bound < result.solutions[0].cost


@pytest.mark.parametrize(("engine", "ticks"), [("sweep", 0), ("sweep", 2), ("cpsat", 1), ("backtrack", 3)])
def test_a_search_that_is_cut_short_claims_nothing_false(engine, ticks, own, monkeypatch):
    """The time runs out after so many batches."""
    options = {**SMALL, "rules": own(KINDS["whole cost"] + "\n" + KINDS["whole ban"].replace("700", "950"))}
    whole = discant.solve("? " * 5, top=1, **options).solutions[0]
    attempt = trials.Search.attempt

    def in_time(search, is_mended):
        if search.round >= ticks:
            search._clock.limit = 0
        return attempt(search, is_mended)

    monkeypatch.setattr(trials.Search, "attempt", in_time)
    result = discant.solve("? " * 5, top=1, engine=engine, **options)
    assert result.status != "unsatisfiable"
    assert result.stopped if result.status != "optimal" else result.solutions[0].cost == whole.cost
    assert (result.bound or 0) <= whole.cost
    assert not any(discant.check(solution.score, **options).errors for solution in result.solutions)
    with pytest.raises(discant.LimitReached, match="own is not compiled"):
        discant.count("? " * 5, engine=engine, **options)
