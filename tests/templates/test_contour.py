"""Reading templates, saying why one is impossible, and the commands around `chant`."""

import json
from itertools import pairwise

import pytest

import discant
from contours import NAMES
from discant.prolog.facts import TEMPLATES

GABC = """name: Twice;
%%
(c4) Al(dfe)le(fgh/gfe)lu(fgf/ed)ia(ddc) (;) al(dfe)le(fgh/gfe)lu(fgf/ed)ia(efd) (::)
"""


def melodies(path, **options):
    return [
        [NAMES[n] for n in solution.indices]
        for solution in discant.chant(path, sample=40, **options).solutions
    ]


def test_every_part_of_the_notation(rule_file):
    path = rule_file("""
        range(c4, a4). range(verse, f4, f5).
        text("Be-ne-dic-tus Do-mi-nus De-us Do-mi-nus").
        contour("o(d4)-oh-ohl.oh-o [r: oh-[s: ohl]-oe]"). contour("[verse: ohhl-o] [r]").
        fixed(2, e4).
        event(4, [pitch:A]), event(21, [pitch:A, range(c4, g4)]).
    """)
    found = melodies(path)
    for melody in found:
        assert len(melody) == 28 and melody[:2] == ["d4", "e4"] and melody[9:16] == melody[21:]
        assert melody[3] == melody[20] and melody[3] in ("f4", "g4")
        assert set(melody[16:21]) <= set(NAMES[5:13]) and set(melody[:16]) <= set(NAMES[2:8])
    assert any("c5" in melody for melody in found)


def test_the_first_letter_of_each_occurrence_holds(rule_file):
    for a, b, c, d, e, f in (
        [NAMES.index(name) for name in m] for m in melodies(rule_file('contour("o [r: hl] o [r]").'))
    ):
        assert a < b > c and d < e and (b, c) == (e, f)


def test_events_alone_make_a_template(rule_file):
    path = rule_file("event(1, [pitch:62]). event(2, [pitch:X, h]), event(4, [pitch:X]). event(3, [l:t]).")
    assert all(m[0] == "d4" and m[1] == m[3] != m[2] for m in melodies(path))


@pytest.mark.parametrize("name", ["antiphon", "responsory", "sacrificium"])
def test_shipped_templates_pass_their_own_check(command, tmp_path, name):
    assert command("chant", name, "--sample", 1, "-o", tmp_path / "x.gabc")[0] == 0
    status, output, _ = command("check", tmp_path / "x.gabc", "--template", name)
    assert status == 0 and "bits a note" in output


def test_the_last_part_of_the_sacrificium_lies_higher():
    (third,) = discant.query("stretch(third, From, To)", template="sacrificium")
    for solution in discant.chant("sacrificium").solutions:
        assert solution.indices[third["From"] - 1 : third["To"]].mean() > solution.indices[:50].mean()
        assert max(abs(b - a) for a, b in pairwise(solution.indices.tolist())) <= 4


def test_check_names_what_does_not_fit(rule_file):
    path = rule_file("""
        range(c4, a4). text("Do-mi-nus"). contour("o(d4)-[r: oh]-[r]").
        forbid(wide, [A, B]) :- next(A, B), steps(A, B, S), abs(S) > 4.
    """)
    assert discant.check("D4 E4 F4 E4 F4", template=path).findings == ()
    found = {
        (finding.rule, *finding.bars) for finding in discant.check("C4 E4 D4 E4 D5", template=path).errors
    }
    assert found == {("fixed_pitch", 1), ("contour", 2, 3), ("pattern", 3, 5), ("range", 5), ("wide", 4, 5)}
    assert [finding.rule for finding in discant.check("D4 E4 F4", template=path).errors] == ["length"]


def test_queries(rule_file):
    path = rule_file('range(c4, f4). text("A-men"). contour("ohh-[r: o].[r]").')
    assert [answer["P"] for answer in discant.query("possible(2, P)", template=path)] == ["d4", "e4"]
    assert discant.query("event(N, _F), member(same_as(M), _F), syllable(N, S, T)", template=path) == [
        {"N": 5, "M": 4, "S": 2, "T": "men"}
    ]
    assert discant.query("letter(_, _)") == []


@pytest.mark.parametrize(
    ("text", "conflict", "words"),
    [
        ('range(c4, a4). text("Do-mi-ne"). contour("ol-ohhhhhhhhh-o").', {"contour": 6, "range": 2}, '"mi"'),
        (
            'text("A-men a-men"). contour("[r: o(d4)-oh] [r: o(e4)-oh]").',
            {"fixed_pitch": 1, "pattern": 2},
            'E4 at position 4 (on "a")',
        ),
        (
            'contour("o(c4)-o(c5)"). forbid(far, [A, B]) :- next(A, B), steps(A, B, 7).',
            {"far": 2, "fixed_pitch": 1},
            "the rule far",
        ),
    ],
)
def test_an_impossible_template_says_where(command, rule_file, text, conflict, words):
    for method in ("exact", "walk"):
        status, output, _ = command("chant", rule_file(text), "--json", "--method", method)
        result = json.loads(output)
        assert (status, result["status"]) == (1, "unsatisfiable")
        assert {clash["rule"]: len(clash["bars"]) for clash in result["conflict"]} == conflict
    assert words in command("chant", rule_file(text))[1]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('contour("oh-oxl").', "mine.pl:1: character 5 of the contour: 'x' is not a contour letter"),
        ('contour("oh-oxl").', "\n    oh-oxl\n        ^"),
        ('\ncontour("o [r: oh").', "mine.pl:2: character 3 of the contour: the [ of r is never closed"),
        ('contour("oh] o").', "character 3 of the contour: this ] closes nothing"),
        ('contour("o [r]").', "no pattern r"),
        ('contour("o(h4)").', "character 2"),
        ('contour("o(c#4)").', "white notes"),
        (
            'text("a b"). contour("[r: oh] [r: ohl]").',
            'has 2 notes at positions 1-2 (on "a"), but 3 at positions 3-5 (on "b")',
        ),
        (
            'text("Do-mi-nus De-us"). contour("o-o o-o").',
            "5 syllables and the contour 4; they part at word 1",
        ),
        ('contour("oh"). fixed(3, d4).', "no position 3"),
        ('contour("oh"). range(verse, c4, d5).', "named stretch"),
        ('contour("oh"). event(1, [loud]).', "unknown feature"),
        ("range(c4, d5).", "no notes"),
        ('contour("oh"). fixed(N, d4) :- member(N, [1]).', "fixed must be a plain fact"),
        ('contour("oh").\nfixd(1, d4).', "mine.pl:2: nothing uses fixd; did you mean fixed?"),
        ('contour("[v: oh]"). range(v, c4, d5). range(v, d4, e5).', "a second range"),
        (f'contour("{"o" * 5001}").', "at most 5,000 notes"),
        (f'contour("{"[a: " * 17}").', "more than 16 deep"),
        ('contour("oh"). :- shell("true").', "mine.pl:1"),
    ],
    ids=lambda value: value[:30],
)
def test_mistakes_are_pointed_at(command, rule_file, text, words):
    status, output, complaint = command("chant", rule_file(text))
    assert (status, output) == (2, "") and words in complaint


def test_a_chant_fits_its_own_template(rule_file):
    chant = rule_file(GABC, "x.gabc")
    text = discant.template(chant, shortest=10)
    assert 'contour("[auto1: o(d4)hl-ohh.oll-ohl.ol]-oel [auto1: ohl-ohh.oll-ohl.ol]-ohl(d4)").' in text
    assert discant.check(chant, template=rule_file(text)).findings == ()


def test_patterns_are_discovered_in_a_bare_contour(rule_file):
    tune = "ohl.ohh-oll.oe-ohhl.oh-olh.ohlh-ol"
    path = rule_file(f'contour("o-oh {tune} oh-o-ohh {tune} ol").')
    assert "auto1: 26 notes at 4, 36;" in discant.template(path)
    assert all(melody[3:29] == melody[35:61] for melody in melodies(path, discover=True))
    assert not any(melody[3:29] == melody[35:61] for melody in melodies(path))


def test_templates_share_patterns_when_solved_together(rule_file):
    paths = rule_file('contour("o [r: ohl-oh-o-oll]").', "a.pl"), rule_file('contour("[r] oh").', "b.pl")
    first, second = discant.chant_all(*paths, together=True)
    for a, b in zip(first.solutions, second.solutions, strict=True):
        assert a.indices[1:].tolist() == b.indices[:9].tolist()


def test_forms_and_plans_in_a_folder_are_passed_over(command, rule_file, tmp_path):
    assert command("chant", TEMPLATES, "-o", f"{tmp_path}/out/")[0] == 0
    assert {path.stem for path in (tmp_path / "out").glob("[!.]*")} == {
        p.stem for p in TEMPLATES.glob("*.pl")
    }
    rule_file("metre(3/4). bars(8).", "form.pl")
    rule_file('contour("oh"). entry(c4). forbid(x, [N]) :- entry(P), pitch(N, P).', "chant.pl")
    assert [each.file for each in discant.chant_all(tmp_path)] == [str(tmp_path / "chant.pl")]


def test_a_file_in_a_folder_is_known_by_its_facts_and_not_by_its_words(rule_file, tmp_path):
    rule_file('% No contour(...) here.\ntitle("Any text (sung)"). bars(8).', "form.pl")
    rule_file(
        "entry(c4). event(1, [pitch:A]), event(2, [pitch:A]). forbid(x, [N]) :- entry(P), pitch(N, P).",
        "chant.pl",
    )
    assert [each.file for each in discant.chant_all(tmp_path)] == [str(tmp_path / "chant.pl")]


def test_one_bad_template_does_not_stop_a_folder(command, rule_file, tmp_path):
    for name, contour in (("a", "oh"), ("b", "ox"), ("c", "ol")):
        rule_file(f'contour("{contour}").', f"{name}.pl")
    status, _, complaint = command("chant", tmp_path, "-o", f"{tmp_path}/out/")
    assert status == 2 and "b.pl:1" in complaint
    assert sorted(path.name for path in (tmp_path / "out").glob("[!.]*")) == ["a.gabc", "c.gabc"]


def test_a_range_in_shared_rules_is_refused(command, rule_file):
    status, _, complaint = command("chant", "antiphon", "--rules", rule_file("range(c4, e4)."))
    assert status == 2 and "mine.pl:1: range belongs in the template itself" in complaint


def test_rules_and_queries_see_what_events_and_texts_say(rule_file):
    path = rule_file("""
        text("Do-mi"). contour("ob-
                                oo"). event(2, [p]). event(3, [h, range(c4, g4)]).
        forbid(x, [N]) :- position(N, P), syllable(P, _, "mi"), letter(P, h), \\+ pitch(N, g4).
    """)
    assert discant.query("letter(2, L), word(4, W)", template=path) == [{"L": "e", "W": 1}]
    assert discant.query("event(3, [L, range(A, B)])", template=path) == [{"L": "h", "A": "c4", "B": "g4"}]
    assert {melody[2] for melody in melodies(path)} == {"g4"}


def test_a_long_preference_always_leaves_results_and_a_hopeless_ban_says_so(command, rule_file):
    five = "[A, B, C, D, E]) :- next(A, B), next(B, C), next(C, D), next(D, E), "
    arch = rule_file(
        f"prefer(arch, 1, {five} steps(A, B, 1), steps(B, C, 1), steps(C, D, -1), steps(D, E, -1)."
    )
    result = discant.chant("responsory", rules=arch)
    assert result.method == "approximate" and all(each.costs["arch"] < 0 for each in result.solutions)
    path = rule_file('contour("o(c4)o(c4)oo"). at_most(low, 1, [N]) :- pitch(N, c4).')
    status, output, complaint = command("chant", path, "--json")
    assert (status, json.loads(output)["status"]) == (3, "unknown") and "the rule low rejects" in complaint


def test_check_moves_only_chant_notation(rule_file):
    path = rule_file('contour("o(c4)ll").')
    assert [(finding.rule, finding.bars) for finding in discant.check("C4 B3 G3", template=path).errors] == [
        ("range", [3])
    ]
    high = rule_file("%%\n(c1) a(hjkl)", "x.gabc")
    assert discant.check(high, template=rule_file(discant.template(high))).findings == ()


def test_discovery_respects_the_rules_and_its_names_are_not_shared(rule_file):
    tune = "ohl.ohh-oll.oe-ohhl.oh-olh.ohlh-ol"
    text = f'contour("{tune} oh {tune}"). forbid(x, [N]) :- first_note(N), \\+ pitch(N, d4). fixed(29, g4).'
    assert discant.chant(rule_file(text), discover=True).solutions
    paths = rule_file('contour("[auto1: o(d4)h]").', "a.pl"), rule_file('contour("[auto1: o(g4)l]").', "b.pl")
    assert [each.status for each in discant.chant_all(*paths, together=True)] == ["feasible"] * 2
