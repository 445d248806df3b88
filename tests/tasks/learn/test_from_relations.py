"""`learn DIR`, with plain SWI-Prolog as the judge of what a program covers."""

import json
import subprocess
from itertools import product
from random import Random

import pytest

import discant
from places import ROOT
from thoroughness import sampled

EXAMPLES = ROOT / "examples"
CASES = ROOT / "tests/cases/solving"


@pytest.fixture
def task(tmp_path):
    def write(background, bias, positives, negatives):
        examples = [f"pos({each})." for each in positives] + [f"neg({each})." for each in negatives]
        for name, text in (("bk", background), ("bias", bias), ("exs", "\n".join(examples))):
            (tmp_path / f"{name}.pl").write_text(text + "\n", encoding="utf-8")
        return tmp_path

    return write


def proved(folder, text, goals):
    (folder / "run.pl").write_text(text + "".join(f"goal({goal}).\n" for goal in goals))
    command = ["swipl", "-g", "forall(goal(G), (G -> write(1) ; write(0)))", "-t", "halt", "bk.pl", "run.pl"]
    return [
        mark == "1"
        for mark in subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    ]


def learned_and_judged(task, background, bias, labelled, given):
    """The share of the unseen positives, and of the unseen negatives, that the program covers."""
    goals = list(labelled)
    folder = task(
        background, bias, *([g for g in goals[:given] if labelled[g] == sign] for sign in (True, False))
    )
    learned = discant.learn(folder)
    covered = dict(zip(goals, proved(folder, learned.text, goals), strict=True))
    seen = [sum(covered[g] for g in goals[:given] if labelled[g] == sign) for sign in (True, False)]
    assert seen == [learned.coverage.positives, learned.coverage.negatives]
    unseen = [[covered[g] for g in goals[given:] if labelled[g] == sign] for sign in (True, False)]
    return learned, *(sum(each) / len(each) for each in unseen)


def test_the_grandparent_example():
    (rule,) = discant.learn(EXAMPLES / "grandparent").rules
    assert {*rule.text.replace(".", ",").split("\n")[1:]} == {"    parent(A, C),", "    parent(C, B),"}


def test_grandparents_from_mothers_and_fathers(task):
    random = Random(1)
    parents = {
        child: (
            random.randrange(child // 12 * 12 - 12, child // 12 * 12, 2),
            random.randrange(child // 12 * 12 - 11, child // 12 * 12, 2),
        )
        for child in range(12, 60)
    }
    background = "".join(
        f"{kind}(p{own[n]}, p{child}).\n"
        for n, kind in enumerate(("mother", "father"))
        for child, own in parents.items()
    )
    pairs = random.sample(list(product(range(60), repeat=2)), 3600)
    labelled = {
        f"grandparent(p{a}, p{b})": any(a in parents.get(p, ()) for p in parents.get(b, ())) for a, b in pairs
    }
    bias = "head_pred(grandparent,2). body_pred(mother,2). body_pred(father,2). max_vars(4). max_body(3)."
    learned, recall, false = learned_and_judged(task, background, bias, labelled, 900)
    assert (len(learned.rules), recall, false) == (4, 1, 0)


def test_a_small_family_gives_chains_and_names_nobody(task):
    background = "mother(ann,amy). mother(ann,al). mother(amy,cy). mother(lin,gav). father(bo,amy). father(bo,al). father(gav,cy). father(al,di)."
    bias = "head_pred(gp,2). %* both\nkinds *% body_pred((mother;father),2). :- C != 0, clause(C), body_size(C, 1)."
    pairs = [("ann", "cy"), ("bo", "cy"), ("ann", "di"), ("bo", "di"), ("lin", "cy")]
    learned = discant.learn(task(background, bias, [f"gp({a},{b})" for a, b in pairs], ["gp(amy,cy)"]))
    people = list(product(("ann", "amy", "al", "cy", "lin", "gav", "bo", "di"), repeat=2))
    covered = proved(task(background, bias, [], []), learned.text, [f"gp({a},{b})" for a, b in people])
    assert {pair for pair, holds in zip(people, covered, strict=True) if holds} == set(pairs)


def test_a_background_with_cuts_is_called_as_the_program_calls_it(task):
    background = "size(N, big) :- N > 7, !. size(N, mid) :- N > 3, !. size(_, small)."
    bias = "head_pred(f,1). body_pred(size,2). type(f,(n,)). type(size,(n,word)). direction(size,(in,out))."
    kinds = ([f"f({n})" for n in range(10, 22) if (14 <= n <= 17) == sign] for sign in (True, False))
    learned = discant.learn(task(background.replace("7", "17").replace("3", "13"), bias, *kinds))
    assert learned.coverage.errors == 0


TRAIN_BIAS = """
max_vars(5). max_body(6). allow_singletons.
head_pred(eastbound,1). type(eastbound,(train,)). direction(eastbound,(in,)).
body_pred(has_car,2). type(has_car,(train,car)). direction(has_car,(in,out)).
body_pred(has_load,2). type(has_load,(car,load)). direction(has_load,(in,out)).
body_pred(shape,2). type(shape,(load,form)).
body_pred(P,1) :- mark(P). type(P,(car,)) :- mark(P). direction(P,(in,)) :- mark(P), not head_pred(P,1).
mark(short). mark(long). mark(closed).
:- clause(C), #count{V : var_type(C,V,train)} != 1.
"""


@pytest.mark.parametrize(
    ("given", "concept"),
    [
        (24, lambda cars: any(short and closed for short, closed, _ in cars)),
        (150, lambda cars: any(not closed and "triangle" in loads for _, closed, loads in cars)),
        (
            150,
            lambda cars: any(s and c for s, c, _ in cars) and any("circle" in loads for _, _, loads in cars),
        ),
    ],
)
def test_trains(task, given, concept):
    random, facts, labelled = Random(2), [], {}
    for train in range(300):
        shapes = ("circle", "triangle", "hexagon", "square")
        cars = [
            (random.random() < 0.5, random.random() < 0.4, random.sample(shapes, random.randint(0, 2)))
            for _ in range(random.randint(2, 4))
        ]
        labelled[f"eastbound(t{train})"] = concept(cars)
        for number, (short, closed, loads) in enumerate(cars):
            car = f"c{train}_{number}"
            facts += [
                f"has_car(t{train}, {car}).",
                f"{'short' if short else 'long'}({car}).",
                *[f"closed({car})."] * closed,
            ]
            facts += [
                fact
                for load in loads
                for fact in (f"has_load({car}, {car}_{load}).", f"shape({car}_{load}, {load}).")
            ]
    background = ":- style_check(-discontiguous).\n" + "\n".join(facts)
    learned, recall, false = learned_and_judged(task, background, TRAIN_BIAS, labelled, given)
    assert (len(learned.rules), recall, false) == (1, 1, 0)


NUMBERS = """
below(A, B) :- A < B.
gap(A, B, Gap) :- Gap is abs(A - B).
even(N) :- N mod 2 =:= 0.
"""
NUMBER_BIAS = "head_pred(f, 3). body_pred(below, 2). body_pred(gap, 3). body_pred(even, 1). max_body(4)."


@pytest.mark.parametrize("noise", [0, 0.05])
def test_arithmetic_without_types_or_directions_and_with_noise(task, noise):
    random = Random(3)
    truth = {
        f"f{t}": (t[0] < t[1] and (t[1] - t[2]) % 2 == 1) or abs(t[0] - t[2]) == 3
        for t in random.sample(list(product(range(14), repeat=3)), 2000)
    }
    labelled = {
        goal: holds != (n < 800 and random.random() < noise) for n, (goal, holds) in enumerate(truth.items())
    }
    learned, recall, false = learned_and_judged(task, NUMBERS, NUMBER_BIAS, labelled, 800)
    assert recall > 0.98 and false < 0.02 and len(learned.rules) <= 4
    assert learned.held_out.accuracy > 0.97 - 2 * noise


def test_the_limits_of_the_bias_hold_and_the_seed_decides(task):
    triples = list(product(range(8), repeat=3))
    kinds = (
        [f"f{t}" for t in triples if (t[0] < t[1] < t[2] and t[0] % 2 == 0) == sign] for sign in (True, False)
    )
    folder = task(
        NUMBERS, NUMBER_BIAS.replace("max_body(4)", "max_body(2). max_vars(3). max_clauses(2)"), *kinds
    )
    learned = discant.learn(folder, seed=5)
    assert learned == discant.learn(folder, seed=5) and 1 <= len(learned.rules) <= 2
    assert all(rule.text.count("\n") <= 2 and "D" not in rule.text for rule in learned.rules)


def test_nothing_is_learned_from_chance(command, task):
    goals = [f"f{t}" for t in Random(4).sample(list(product(range(14), repeat=3)), 600)]
    folder = task(NUMBERS, NUMBER_BIAS.replace("(4)", "(2)"), goals[:300], goals[300:])
    status, output, _ = command("learn", folder, "-o", folder / "out.pl")
    assert status == 1 and "better than chance" in output and not (folder / "out.pl").exists()


GOOD = {
    "background": "p(a). p(b). q(c).",
    "bias": "head_pred(f,1). body_pred(p,1).",
    "positives": ["f(a)"],
    "negatives": ["f(c)"],
}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"negatives": ["f(c)", "f(a)"]}, "exs.pl:3: f(a) is both positive and negative (see line 1)"),
        ({"bias": "head_pred(f,1). body_pred(pp,1)."}, "bk.pl does not define the body_pred pp/1"),
        ({"background": "\np(X) :- note(X)."}, "bk.pl:2: unknown predicate note/1"),
        ({"background": "p(X) :- shell(X)."}, "shell/1 is not allowed"),
        ({"background": "p(a). :- halt."}, "this directive cannot be run"),
        ({"background": ":- table p/1. p(a)."}, "tabling is not supported"),
        ({"background": "p(a). f(b)."}, "f/1 is already defined"),
        (
            {"bias": "head_pred(f,2). body_pred(p,1)."},
            "exs.pl:1: this is an example of f/1, but the head_pred",
        ),
        ({"bias": GOOD["bias"] + " type(p,(a,b))."}, "the type of p has 2 entries"),
        ({"bias": GOOD["bias"] + " direction(p,(up,))."}, "in or out"),
        ({"bias": GOOD["bias"] + " type(p,(a,)). type(f,(b,))."}, "no body_pred takes"),
        ({"bias": "body_pred(p,1)."}, "no head_pred"),
        ({"bias": GOOD["bias"] + " max_body(0)."}, "leaves no room"),
        ({"negatives": ["f(Horn)"]}, "exs.pl:2: Horn starts with a capital, and a capital makes a variable"),
        ({"background": "p(a).\nLoud(b)."}, "bk.pl:2: Loud starts with a capital"),
        ({"bias": GOOD["bias"] + "\nenable_recursion."}, "bias.pl:2: learn finds no recursive programs"),
        ({"bias": GOOD["bias"] + " on. enable_recursion :- on."}, "cannot honour enable_recursion"),
        ({"bias": GOOD["bias"] + " body_pred(f,1)."}, "both a head_pred and a body_pred"),
        ({"bias": GOOD["bias"] + " enable_pi."}, "cannot honour enable_pi"),
        ({"bias": GOOD["bias"] + " magic_value_type(n)."}, "cannot honour magic_value_type/1"),
        ({"bias": GOOD["bias"] + " direction(p,0,in)."}, "cannot honour direction/3"),
        ({"bias": GOOD["bias"] + " max_var(3)."}, "Did you mean max_vars?"),
        ({"bias": GOOD["bias"] + " max_body(2). max_body(3)."}, "max_body is given twice"),
        ({"bias": GOOD["bias"] + "\n#const n = 2."}, "bias.pl:2: learn cannot honour this #const"),
        ({"bias": GOOD["bias"] + "\n:- set(noise, 5)."}, "bias.pl:2: learn cannot honour this constraint"),
        (
            {"bias": GOOD["bias"] + "\n:- body_literal(_,p,1,(0,))."},
            "bias.pl:2: the best program breaks this",
        ),
        ({"bias": GOOD["bias"] + " :- clause(C), #count{P,V : body_literal(C,P,_,V)} <= 1."}, "breaks this"),
        ({"negatives": []}, "no neg(...) examples"),
        ({"negatives": ["f(_)"]}, "exs.pl:2: an example is pos(...) or neg(...), without variables"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_mistakes(command, task, change, words):
    status, output, complaint = command("learn", task(**GOOD | change))
    assert (status, output) == (2, "") and words in complaint


def test_a_predicate_that_loops_is_left_out_and_named(command, task):
    folder = task(
        "p(a). r(X) :- r(X).", "head_pred(f,1). body_pred(r,1). body_pred(p,1).", ["f(a)"], ["f(c)"]
    )
    result = json.loads(command("learn", folder, "--json")[1])
    assert result["rules"][0]["text"] == "f(A) :-\n    p(A)." and result["remarks"] == [
        "r was not used: it does not end"
    ]
    assert command("learn", folder, "-o", folder / "bk.pl")[0] == 2


def test_a_predicate_may_give_a_constant():
    (rule,) = discant.learn(CASES / "constant_literal").rules
    assert " ".join(rule.text.split()) == "g(A, B) :- two(C), add(A, C, B)."


def test_a_capital_is_explained(task):
    with pytest.raises(
        discant.RuleError, match=r"bias.pl:1: Brass starts with a capital, and a capital makes a variable"
    ):
        discant.learn(CASES / "capital_name")
    learned = discant.learn(task(**GOOD | {"background": "p(a).\nq(Trumpet)."}))
    assert "bk.pl:2: Trumpet starts with a capital" in learned.remarks[0]


@pytest.mark.parametrize("order", sampled(["sub add", "add sub"], 2))
def test_a_program_works_out_the_arguments_that_are_out(task, order):
    background = "three(N) :- N is 1 + 2. one(1). add(X,Y,Z) :- Z is X+Y. sub(X,Y,Z) :- Z is X-Y."
    bias = "head_pred(g,2). direction(g,(in,out)). body_pred((one;three),1). direction((one;three),(out,)). "
    bias += " ".join(f"body_pred({name},3). direction({name},(in,in,out))." for name in order.split())
    starts = (1, 4, 6, 11, 19)
    folder = task(
        background,
        bias,
        *([f"g({n},{n + gap})" for n in starts for gap in gaps] for gaps in ([3], [1, 2, 4])),
    )
    assert proved(folder, discant.learn(folder).text, ["(g(40, X), X == 43)"]) == [True]
