"""Damaged rule files, templates, tasks and models either work or are refused in plain words."""

import json
import os
import re
import shutil
from importlib.resources import files
from random import Random

import pytest

import discant
from discant.music.score import COMMON_TIME
from discant.prolog.facts import read_facts
from discant.prolog.worker import prolog
from discant.tasks.fugue.plan import USAGES as PLAN_FACTS
from discant.tasks.fugue.plan import plan_from
from discant.templates.form.notation import USAGES as FORM_FACTS
from discant.templates.form.notation import form_from
from places import ROOT
from thoroughness import THOROUGH

ROUNDS = int(os.environ.get("DISCANT_FUZZ_ROUNDS", 1000 if THOROUGH else 15))
TOKEN = re.compile(r"\w+|\s+|.", re.DOTALL)
ODD = [
    *"()[]{},.;:|-/\\'\"%_X0 \n\0é♯#",
    *[
        "-1",
        "0",
        "1001",
        "1.5",
        "1r3",
        "1/0",
        "1.0Inf",
        "1.5NaN",
        "9" * 5000,
        "[]",
        "[a|b]",
        "[X]",
        "f()",
        '""',
        "a:b",
    ],
    *[":-", "-->", "\\+", "!", "_{a:1}", "X.y", "`a`", "0'a", "'\\x0\\'", "'$note'(1)", "end_of_file"],
    *["f(" * 3000 + "a" + ")" * 3000, "[" * 400 + "]" * 400],
]
ODD_JSON = [
    None,
    True,
    -1,
    0,
    1.5,
    99,
    10**30,
    float("nan"),
    float("inf"),
    "",
    "x",
    "x y z",
    [],
    [1],
    {},
    {"": 1},
    {"x y": 1},
]
RAW = re.compile(r"error\(|Prolog could not|Prolog stopped|\b_G?\d{2,}\b|object (is|has)|Traceback")


def damaged(text, random):
    tokens = TOKEN.findall(re.sub(r"^%.*\n", "", text, flags=re.MULTILINE))
    for _ in range(random.choice((1, 1, 2))):
        words = [n for n, token in enumerate(tokens) if token[:1].isalnum()]
        place = random.choice(words) if random.random() < 0.8 else random.randrange(len(tokens))
        tokens[place] = random.choice(
            [random.choice(ODD), random.choice(ODD), tokens[random.choice(words)], ""]
        )
    return "".join(tokens)


def damaged_json(text, random):
    if random.random() < 0.1:
        return damaged(text, random)
    whole = part = json.loads(text)
    while True:
        key = random.choice(list(part) if isinstance(part, dict) else range(len(part)))
        if not (isinstance(part[key], dict | list) and part[key] and random.random() < 0.7):
            break
        part = part[key]
    value = part.pop(key)
    if isinstance(part, dict) and random.random() < 0.9:
        part |= {key: random.choice(ODD_JSON)} if random.random() < 0.7 else {random.choice(ODD): value}
    return json.dumps(whole)


def use_rules(path):
    discant.rules(rules=path)
    discant.check("A4 C5 C#5 D5; D4 F4 E4 D4", rules=path)
    discant.count("? ?; D4 E4", rules=path, time_limit=2)


def use_form(path):
    with prolog() as worker:
        form = form_from(read_facts(worker, path, FORM_FACTS, "none")[0], str(path), COMMON_TIME, False).body
    assert form.segments and form.closes


def use_plan(path):
    with prolog() as worker:
        facts = read_facts(worker, path, PLAN_FACTS, "none")[0]
    keys = ["tonic", "dominant", "subdominant", "relative", "supertonic", "mediant"]
    assert plan_from(facts, str(path), keys, {"oboe": 68}).sections


def use_style(path):
    discant.solve("D4 E4 D4", rules="none", model=path, top=1)


KINDS = {
    "rules": (["examples/canon/canon.pl", "examples/twelve_tone/row.pl", "examples/contour/contour.pl", "examples/house_rules/house.pl"], use_rules),
    "chant": (["templates/antiphon.pl", "templates/responsory.pl"], lambda path: discant.chant(path, sample=1, time_limit=2)),
    "form": (["templates/forms/aaba.pl", "templates/forms/bar_form.pl", "templates/forms/mazurka.pl"], use_form),
    "plan": (["templates/fugues/three_voices.pl"], use_plan),
    "task": ([f"examples/grandparent/{name}.pl" for name in ("bk", "bias", "exs")] + ["tests/cases/solving/trains/bias.pl"], lambda path: discant.learn(path.parent, time_limit=2)),
    "style model": ([str(files("discant.style") / "palestrina.json")], use_style),
    "chant model": ([str(files("discant.style") / "offertories.json")], lambda path: discant.chant("antiphon", model=path, sample=1)),
    "chant restorer": (["tests/stored/chant_restorer.json"], lambda path: discant.chant("antiphon", model=path, method="consensus")),
}  # fmt: skip


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.thorough
def test_damage_gives_only_clear_refusals(kind, tmp_path):
    names, use = KINDS[kind]
    refused, faults = 0, {}
    for seed in range(ROUNDS):
        random = Random(seed)
        source = ROOT / random.choice(names)
        if kind == "task":
            shutil.copytree(source.parent, tmp_path, dirs_exist_ok=True)
        damage = damaged_json if source.suffix == ".json" else damaged
        (path := tmp_path / source.name).write_text(
            damage(source.read_text(encoding="utf-8"), random), encoding="utf-8"
        )
        try:
            use(path)
        except discant.DiscantError as error:
            refused += 1
            if RAW.search(str(error)) or len(str(error)) > 1000:
                faults[seed] = str(error)[:300]
        except Exception as error:
            faults[seed] = repr(error)[:300]
    assert not faults, "\n".join(f"seed {seed}: {fault}" for seed, fault in faults.items())
    assert refused
