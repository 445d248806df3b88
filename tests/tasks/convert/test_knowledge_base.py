"""`convert SCORE OUT.pl`: plain SWI-Prolog must answer as `query` does."""

import json
import shutil
import subprocess
from dataclasses import replace

import pytest

import discant
from discant.tasks.query.answers import value_text
from places import ROOT

FIFTHS = "A4 C5 C#5 D5; D4 F4 E4 D4"
SCORES = {
    "species": ("r/2 A4/2~ | A4/2 D5/2~ | D5/2 C#5/2 | D5; D4 F4 E4 D4", {"range": "A3:E5"}),
    "options": (FIFTHS, {"key": "A minor", "cantus_voice": 1, "species": 3, "scale": "A B C D E"}),
    "chords": ("[C4 E4 G4]/2 [D4 F4]/4 B4/8 A4/8 | [E4 C5]/1; C3/2 G2/2 | C3/1", {"cantus_voice": "none"}),
    "upbeat": ("metre: 3/4\nupbeat: 1\nG4/4 | C5/2^ D5/4 | Eb5/2.\nr/4 | C3/4 Eb3/4 G3/4 | C3/2.", {}),
    "chorale": ("music21:bach/bwv66.6", {"rules": "chorale"}),
}
# These words need some arguments. Every other is asked with all of them open.
WITH_INPUT = {
    "set_class": "findall(_N, voice(_N, 1), Notes), set_class(Notes, Class)",
    "interval_vector": "findall(_N, voice(_N, 1), Notes), interval_vector(Notes, Vector)",
    "bar_rhythm": "between(1, 5, Species), metre(_Metre), bar_rhythm(Species, _Metre, Place, Rhythm)",
}
# It writes each answer as the command does.
ANSWERS = """
answers(Question, Answers) :-
    term_string(Goal, Question, [variable_names(Names)]),
    findall(Shown, ( limit(100000, Goal), convlist(binding, Names, Shown) ), All), sort(All, Answers).
binding(Name = Value, Text) :- \\+ sub_atom(Name, 0, _, _, '_'), shown(Value, Text).
shown(Value, Text) :-
    (   var(Value) -> Text = "_"
    ;   is_list(Value) -> maplist(shown, Value, Items), atomic_list_concat(Items, ', ', Joined), format(string(Text), "[~w]", [Joined])
    ;   format(string(Text), "~W", [Value, [portray(true), spacing(next_argument)]])
    ).
all(Goals) :- maplist(answers, Goals, Lists), json_write(current_output, Lists, []).
:- use_module(library(http/json)).
"""


def swipl(folder, *arguments, typed=""):
    """With nothing of Discant in reach. Any warning fails the test."""
    done = subprocess.run(
        [shutil.which("swipl"), "-q", "--on-warning=status", *map(str, arguments)],
        cwd=folder, env={"LC_ALL": "C"}, input=typed, capture_output=True, text=True, timeout=120,
    )  # fmt: skip
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def assert_same_answers(folder, goals, score, options):
    """Returns how many of the goals have an answer."""
    discant.convert(score, folder / "out.pl", **options)
    (folder / "ask.pl").write_text(ANSWERS)
    found = json.loads(swipl(folder, "-g", f"all({json.dumps(goals)}), halt", "out.pl", "ask.pl"))
    for goal, theirs in zip(goals, found, strict=True):
        ours = {tuple(map(value_text, answer.values())) for answer in discant.query(goal, score, **options)}
        assert set(map(tuple, theirs)) == ours, goal
    return sum(map(bool, found))


def open_goal(name, arity):
    return WITH_INPUT.get(name) or f"{name}({', '.join(f'V{n}' for n in range(arity))})".removesuffix("()")


@pytest.mark.parametrize("name", SCORES)
@pytest.mark.thorough
def test_every_word_answers_as_in_a_query(name, tmp_path):
    listing = "module_property(vocabulary, exports(Words)), forall(member(N/A, Words), format('~w ~w~n', [N, A])), halt"
    words = [line.split() for line in swipl(ROOT / "kb", "-g", listing, "vocabulary.pl").splitlines()]
    if name == "chorale":  # all pairs of its notes would take long
        words = [
            (word, arity) for word, arity in words if arity == "1" or word in ("next", "degree", "suspension")
        ]
    goals = [open_goal(word, int(arity)) for word, arity in words]
    assert assert_same_answers(tmp_path, goals, *SCORES[name]) > len(goals) / 2


def test_named_rules_bring_their_helpers_and_findings(tmp_path):
    mine = """:- drop(dissonant_leap).
        allow(parallel_fifths, [N]) :- last_note(N).
        require(starts_low, [N], pitch(N, d4)) :- first_note(N).
        at_least(leaps, 1, [A, B]) :- next(A, B), leap(A, B).
        rising(A, B) :- next(A, B), maplist(moves(A), [B], [up]).
        step(A, B) :- next(A, B), interval(A, B, aug1).
        subset(mine, "a \\"quoted\\" text")."""
    heads = [("forbid", 2), ("avoid", 3), ("prefer", 3), ("at_least", 3), ("allow", 2), ("rising", 2), ("step", 2), ("subset", 2)]  # fmt: skip
    goals = [open_goal(*head) for head in heads]
    assert assert_same_answers(tmp_path, goals, FIFTHS, {"rules": ["fux", mine]}) >= 6


def test_choices_are_made_as_for_a_query(tmp_path):
    rules = "choice(top, P) :- member(P, [a4, d5]). forbid(over, [N]) :- chosen(top, P), note(N), direction(P, N, up)."
    goals = ["chosen(K, V)", "choice(K, V)", "forbid(R, Notes)"]
    assert assert_same_answers(tmp_path, goals, FIFTHS, {"rules": rules}) == 2


def test_grammars_tables_and_constraints_come_along(tmp_path):
    rules = """:- use_module(library(clpfd)). :- op(700, xfx, reaches). :- table reaches/2.
        A reaches B :- next(A, B).
        A reaches C :- A reaches B, next(B, C).
        rise --> [A, B], { direction(A, B, up) }.
        forbid(rises, [A, B]) :- next(A, B), phrase(rise, [A, B]), midi(B, M), M #> 70."""
    assert assert_same_answers(tmp_path, ["reaches(A, B)", "forbid(R, Notes)"], FIFTHS, {"rules": rules}) == 2


def test_a_helper_cannot_become_a_hook(tmp_path):
    rules = "term_expansion(_, changed). goal_expansion(_, fail). portray(_). writeln(_). expand_query(_, fail, B, B)."
    discant.convert(FIFTHS, tmp_path / "out.pl", rules=rules)
    (tmp_path / "own.pl").write_text("first(N) :- first_note(N), cantus(N).")
    assert "N = D4 (voice 2, bar 1)" in swipl(tmp_path, "out.pl", "own.pl", typed="once(first(N)).\n")


def test_loading_again_replaces_the_score(tmp_path):
    discant.convert(FIFTHS, tmp_path / "a.pl", rules="fux")
    discant.convert("C4 D4 E4", tmp_path / "b.pl")
    show = "findall(T, onset(_, T), Times), length(Times, N), write(N)"
    goal = ", ".join(f"consult({name}), \\+ \\+ ( {show} )" for name in "abbaa")
    assert swipl(tmp_path, "-g", f"{goal}, once(forbid(R, _)), write(R), list_undefined, halt", "a.pl") == "83388parallel_fifths"  # fmt: skip


def test_titles_and_names_stay_text(tmp_path):
    text = 'Kyrié "1" */ \\\n:- halt(7).\nend_of_file.\n♯'
    score = discant.read_score(FIFTHS)
    score = replace(score, title=text, voices=(replace(score.voices[0], name=text), score.voices[1]))
    discant.convert(score, tmp_path / "out.pl")
    codes = swipl(
        tmp_path, "-g", "title(T), voice_name(1, T), string_codes(T, Codes), write(Codes), halt", "out.pl"
    )
    assert "".join(map(chr, json.loads(codes))) == text


def test_only_an_earlier_conversion_is_replaced(tmp_path, command, rule_file):
    mine = rule_file(text := "forbid(x, [N]) :- note(N).")
    for more, cause in ((), "may be a rule file"), (("--rules", mine), "is an input"):
        status, _, complaint = command("convert", FIFTHS, mine, *more)
        assert status == 2 and cause in complaint and mine.read_text() == text
    for score in FIFTHS, "C4 D4":
        assert command("convert", score, tmp_path / "out.pl")[0] == 0
    assert (tmp_path / "out.pl").read_text().startswith("% Discant knowledge base, format version 1.\n")
    assert swipl(tmp_path, "-g", "bars(N), write(N), halt", "out.pl") == "2"


def test_unknown_notes_are_refused(tmp_path):
    with pytest.raises(discant.InputError, match=r"\?"):
        discant.convert("? ?; D4 E4", tmp_path / "out.pl")
    assert not (tmp_path / "out.pl").exists()
