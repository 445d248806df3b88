"""Several rule sets at once, and rules given as text."""

import pickle
import random

import pytest

import discant

SCORE = "A4 D5 C5; D4 F4 E4"
FIFTHS = "A4 C5 C#5 D5; D4 F4 E4 D4"
HIGH = "forbid(high, [N]) :- pitch(N, d5)."
LOW = "avoid(low, 2, [N]) :- pitch(N, d4)."


def found(rules, score=SCORE):
    return sorted((f.rule, f.severity, f.cost) for f in discant.check(score, rules=rules).findings)


def effects(rules):
    return {rule.name: (rule.effect, rule.source) for rule in discant.rules(rules=rules)}


@pytest.mark.filterwarnings("ignore::discant.RuleWarning")
@pytest.mark.parametrize("seed", range(12))
def test_a_list_is_a_file_that_extends_its_sets_in_order(seed, rule_file):
    chance = random.Random(seed)
    rule_file("tone(d5). avoid(shared, 1, [N]) :- tone(P), pitch(N, P).", "base.pl")
    files = []
    for n in range(chance.randint(2, 4)):
        parts = [
            f"tone({chance.choice(['a4', 'd4', 'c5'])}). avoid(own{n}, {n + 1}, [N]) :- tone(P), pitch(N, P)."
        ]
        parts += chance.choice(
            [[], [":- extends(base)."], [f":- extends(base). :- weight(shared, {n + 2})."]]
        )
        parts += chance.choice([[], [f":- range(c4, {'cdef'[n]}5)."]])
        parts += chance.choice(
            [[f"forbid(leaps{n}, [A, B]) :- next(A, B), leap(A, B)."], ["leap(_, _) :- fail."]]
        )
        files.append(rule_file("\n".join(parts), f"set{n}.pl"))
    whole = rule_file("".join(f':- extends("{path.name}").\n' for path in files))
    assert found(files) == found(whole)
    assert discant.count("? ?; D4 E4", rules=files) == discant.count("? ?; D4 E4", rules=whole)
    assert discant.query("tone(X) ; leap(c4, g4), X = leap", rules=files) == discant.query(
        "tone(X) ; leap(c4, g4), X = leap", rules=whole
    )


def test_a_later_set_changes_an_earlier_one_and_uses_its_helpers():
    later = ":- drop(dissonant_leap). :- weight(parallel_fifths, 7). forbid(up, [A]) :- next(A, B), moves(A, B, up), cantus(A)."
    assert found(["fux", later], FIFTHS) == found(":- extends(fux). " + later, FIFTHS)
    assert ("parallel_fifths", "warning", 7) in found(["fux", later], FIFTHS)


def test_what_any_set_drops_or_replaces_in_a_common_base_stays_so():
    house = f":- extends(fux). :- drop(dissonant_neighbour). :- weight(accented_dissonance, 3). {HIGH}"
    expected = effects(f":- extends(palestrina). :- weight(accented_dissonance, 3). {HIGH}")
    assert effects(["palestrina", house]) == effects(["fux", "palestrina", house]) == expected
    assert effects(["fux", "palestrina"]) == effects(["palestrina", "fux"]) == effects("palestrina")
    assert "parallel_fifths" not in effects(["fux", ":- drop(parallel_fifths).", f":- extends(fux). {HIGH}"])
    assert effects(["fux", "none", "fux"]) == effects("fux")


@pytest.mark.parametrize("sets", [["fux", "chorale"], [HIGH, "forbid(high, [N]) :- note(N)."]])
def test_the_advice_for_a_clash_mends_it(sets):
    with pytest.raises(discant.RuleError, match=r"each define a rule \w+ \(\S+:\d+ and \S+:\d+\)") as clash:
        effects(sets)
    advice = str(clash.value)[str(clash.value).index(":- drop") :]
    assert effects([sets[0], advice, sets[1]]).items() >= effects(sets[1]).items()


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (f"{HIGH}\nforbid(x, [N]) :- nxt(N, _).", r"^rules:2: unknown predicate nxt/2"),
        (["fux", "forbid(x, [N]) :- note(N)"], r"^rules:1: syntax error.*full stop"),
        ([HIGH, ":- drop(hihg)."], r"^rules\[1\]:1: no inherited rule is named hihg. Did you mean high"),
        ("% nothing\n", "^rules: the text holds no rules"),
        (':- extends("absent.pl").', "^rules:1: there is no rule set"),
        (["fux", "house(2).pl"], r"^house\(2\).pl: no such rule file"),
        ([], "the list of rules is empty"),
        (["fux", ["none"]], "rules are a name, a file, Prolog text or a list"),
        ([HIGH.replace("high", f"r{n}") for n in range(101)], "more than 100 files"),
    ],
)
def test_mistakes_name_their_place(rules, message):
    with pytest.raises(discant.DiscantError, match=message):
        found(rules)


def test_text_extends_files_of_the_folder_in_which_it_was_given(tmp_path, monkeypatch):
    results = []
    for name, text in ("one", LOW), ("two", LOW.replace("2", "5")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "base.pl").write_text(text)
        monkeypatch.chdir(tmp_path / name)
        rules = [':- extends("base.pl").', HIGH]
        results.append(discant.solve("? ?; D4 E4", rules=rules, top=1, model="none"))
        rules.clear()
    assert results[0].summary.endswith("rules: typed rules + typed rules")
    copies = [pickle.loads(pickle.dumps(result.rules)) for result in results]
    assert [found(rules)[1][2] for rules in copies] == [2, 5]
    assert [result.check(result.solutions[0]).cost for result in results] == [2, 5]


def test_a_changed_file_of_a_list_is_read_again(rule_file):
    rules = [HIGH, rule_file(LOW)]
    assert len(found(rules)) == 2
    rule_file(":- drop(high).")
    assert found(rules) == []


def test_indented_text_keeps_its_descriptions():
    (rule,) = discant.rules("""
        % Too high.
        forbid(high, [N]) :- pitch(N, d5).
    """)
    assert (rule.description, rule.place) == ("Too high.", "rules:3")


def test_the_option_may_be_repeated(command, rule_file):
    status, output, _ = command("check", FIFTHS, "--rules", "fux", "--rules", rule_file(":- drop(dissonant_leap)."), "--rules", HIGH)  # fmt: skip
    assert status == 1 and "parallel_fifths" in output and "high" in output and "dissonant_leap" not in output


def test_a_template_lies_over_all_the_sets():
    sets = ["forbid(no_e, [N]) :- pitch_class(N, 4).", "forbid(no_b, [N]) :- pitch_class(N, 11)."]
    (chant,) = discant.chant("antiphon", rules=sets, sample=1).solutions
    assert not {note.pitch.name for note in chant.score.voices[0].notes} & {"E", "B"}


def test_a_session_resumes_with_its_sets_from_another_folder(tmp_path, monkeypatch, rule_file):
    rule_file(LOW, "base.pl")
    rule_file(HIGH)
    monkeypatch.chdir(tmp_path)
    rules = ["melody", "mine.pl", ':- extends("base.pl").']
    with discant.vary_stepwise("C4/4 D4/4 E4/4 F4/4 | G4/2 C4/2", session="saved.jsonl", rules=rules, population=8) as first:  # fmt: skip
        first.rate(1, 5)
        before = first.result()
    monkeypatch.chdir(tmp_path.parent)
    with discant.vary_stepwise(tmp_path / "saved.jsonl") as resumed:
        assert [each.cost for each in resumed.result().solutions] == [each.cost for each in before.solutions]
        assert resumed.result().summary.endswith("rules: melody + mine.pl + typed rules")


def test_a_learned_file_has_the_sets_that_it_was_learned_with(tmp_path, monkeypatch, rule_file):
    rule_file(LOW, "base.pl")
    rule_file(":- weight(low, 4).")
    monkeypatch.chdir(tmp_path)
    rules = [':- extends(base).\n% "Too" high \\ loud.\nforbid(high, [N]) :-\n    pitch(N, c6).', "mine.pl"]
    good, bad = ["C4 D4 E4 D4", "E4 F4 G4 F4", "G4 F4 E4 D4"], ["C4 B4 A4 G4", "D4 C5 B4 A4", "E4 D5 C5 B4"]
    learned = discant.learn(good=good, bad=bad, rules=rules, output="out/learned.pl")
    monkeypatch.chdir(tmp_path.parent)
    described = {rule.name: rule for rule in discant.rules(tmp_path / "out/learned.pl")}
    assert described.keys() == {"low", "high", *(rule.name for rule in learned.rules)}
    assert (described["low"].effect, described["high"].description) == ("costs 4", '"Too" high \\ loud.')
