import json

import pytest

import discant
from few_chorales import few_chorales
from places import ROOT

FIFTHS = "A4 C5 B4 C#5 D5; D4 F4 G4 E4 D4"
MELODY, GOAL = "C4 D4 E4 G4 E4 C4", "C4 E4 G4 F4 D4 C4"
SUBJECT = "C4/4 D4/4 E4/4 F4/4 G4/2 E4/2"
STORED = ROOT / "tests/stored"
CASES = [
    ("solve", ["D4 F4 E4 D4"], {"top": 2}),
    ("solve", [FIFTHS.replace("B4", "?")], {}),
    ("count", ["D4 F4 E4 D4"], {}),
    ("repair", [FIFTHS], {}),
    ("check", [FIFTHS], {}),
    ("check_all", [STORED / "score.txt", "missing.txt"], {}),
    ("why_not", [FIFTHS], {"bar": 2}),
    ("query", ["interval(d4, X, p5)"], {}),
    ("query", ["false"], {}),
    ("rules", ["parallel_fifths"], {}),
    ("train", [FIFTHS, STORED / "score.txt"], {}),
    ("chant", ["antiphon"], {"sample": 2}),
    ("chant_all", ["antiphon", STORED / "chant_template.pl"], {"sample": 1}),
    ("template", [MELODY], {}),
    ("learn", [ROOT / "examples/grandparent"], {}),
    ("analyse", [FIFTHS], {}),
    ("analyse_all", [STORED / "score.txt", "missing.txt"], {}),
    ("patterns", [f"{MELODY} {MELODY}"], {}),
    ("originality", [FIFTHS], {"corpus": STORED / "score.txt"}),
    ("study", [STORED / "study/answers.csv"], {}),
    ("fugue", [], {"subject": SUBJECT, "template": STORED / "fugue_plan.pl"}),
    ("vary", [MELODY], {"toward": GOAL, "generations": 2}),
]


@pytest.mark.parametrize(("function", "arguments", "options"), CASES, ids=[case[0] for case in CASES])
def test_it_is_what_the_command_prints(command, function, arguments, options):
    flags = [word for name, value in options.items() for word in (f"--{name}", value)]
    printed = command(function.removesuffix("_all").replace("_", "-"), *arguments, *flags, "--json")[1]
    assert discant.to_json(getattr(discant, function)(*arguments, **options)) == printed


def test_compositions(command, tmp_path):
    corpus, form = few_chorales(tmp_path / "chorales"), STORED / "form.pl"
    printed = command("compose", "--corpus", corpus, "--template", form, "--json")[1]
    assert discant.to_json(discant.compose(corpus=corpus, template=form)) == printed


def test_answers_about_scores(command):
    printed = command("query", "climax(N)", "--score", "fux_dorian", "fux_phrygian", "--json")[1]
    assert discant.to_json(discant.query_all("climax(N)", "fux_dorian", "fux_phrygian")) == printed


def test_trials_of_examples(command):
    printed = command("rules", "parallel_fifths", "--test", "--json")[1]
    assert discant.to_json(discant.try_examples("parallel_fifths")) == printed


def test_a_converted_score_lacks_only_the_file(command, tmp_path):
    path = str(tmp_path / "out.txt")
    printed = json.loads(command("convert", FIFTHS, path, "--json")[1])
    assert {"file": path} | json.loads(discant.to_json(discant.convert(FIFTHS, path))) == printed


@pytest.mark.parametrize("other", [1.5, [1], None])
def test_anything_else_is_refused(other):
    with pytest.raises(TypeError, match="not the result of a command"):
        discant.to_json(other)
