"""Voices with chords: the engines, and brute force through `check`, give the same solutions at the same costs."""

import re
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product
from math import comb

import pytest

import discant
from brute_force import accepted, notes_of
from discant.formats.text.reader import parse_score
from discant.music.pitch import Pitch
from discant.music.score import Note, Score, Voice
from laziness import leave_uncompiled
from random_rules import RuleWriter
from thoroughness import sampled

pytestmark = pytest.mark.filterwarnings("ignore:.*nothing calls")

ENGINES = ["sweep", "cpsat", "backtrack"]
WHITE_KEYS = {"scale": "C D E F G A B", "mode": "C major"}
NO_RULES = ":- metre(4/4)."

# What to solve, its options, the pitches in its range, and every rhythm that it may take.
CASES = [
    ("[? ? ?] [? ?]; D4 F4", {}, "F4 G4 A4 B4", ["[x x x] [x x]; D4 F4"]),
    ("[? A4 ?]/2 r/4 ?/4 | [F4 ?]/2. [G4 B4]/4; D4 E4", {}, "F4 G4 A4 B4",
     ["[x A4 x]/2 r/4 x/4 [F4 x]/2. [G4 B4]/4; D4 E4"]),
    ("? [? ?]~ ?; D4 F4 E4", {"species": 2}, "G4 A4 B4", [f"{a} x/2 [x x]~ =; D4 F4 E4" for a in ("r/2", "x/2")]),
    ("[? ?]~ ? G4; D4 F4 E4", {"species": 2}, "G4 A4 B4", ["[x x]~ =/2 x/2 G4; D4 F4 E4"]),
    ("?~ [? ?]/2 ?/2; D4 F4", {"species": 2}, "G4 A4 B4", [f"{a} [x x]/2~ =/2 x/2; D4 F4" for a in ("r/2", "x/2")]),
    ("[? ?] ?/1; ?/2 [? ?]/2~ [? ?]/2 r/2; [D4 A4] E4", {"cantus_voice": 3}, "G4 A4 B4",
     ["[x x] x; x/2 [x x]/2~ =/2 r/2; [D4 A4] E4"]),
    ("[? ?]/2 [? ?]/2 | [? ?]", {}, "G4 A4 B4", ["[x x]/2 [x x]/2 [x x]"]),
    ("A4 F4 E4; ? ? [G4 ?]", {"species": 4, "cantus_voice": 1}, "G4 A4",
     [f"A4 F4 E4; r/2 x/2{tie} x/2 [G4 x]" for tie in ("~ =/2", " x/2")]),
]  # fmt: skip


def fillings(event, pitches):
    """Each way to give pitches to the x's of a note or a chord, from low to high."""
    words = event.strip("[]").split()
    for chord in product(*(pitches if word == "x" else [word] for word in words)):
        keys = [Pitch.parse(word).midi for word in chord]
        if keys == sorted(set(keys)):
            yield f"[{' '.join(chord)}]"


def candidates(pitches, rhythms):
    """An = continues the note or chord before."""
    for rhythm in rhythms:
        parts = re.split(r"(\[.*?\]|x)", rhythm)
        for events in product(*(fillings(event, pitches.split()) for event in parts[1::2])):
            yield parts[0] + "".join(
                e + after.replace("=", e) for e, after in zip(events, parts[2::2], strict=True)
            )


STRUCK = "struck(N, Notes) :- voice(N, V), onset(N, T), findall(M, ( voice(M, V), onset(M, T) ), Notes).\n"


class ChordRuleWriter(RuleWriter):
    """Its rules also read chords as lists."""

    def file(self):
        return super().file() + STRUCK

    def link(self, old, new):
        if self.random.random() < 0.6:
            return super().link(old, new)
        return self.one(
            "struck({0}, [{1} | _])", "struck({0}, {2}), last({2}, {1})", "struck({0}, {2}), nextto({0}, {1}, {2})",
            "once(next({0}, {1}))", "once(next({1}, {0}))", "findall({3}, next({3}, {0}), {2}), nth1(2, {2}, {1})",
            "onset({0}, {2}), voice({0}, {3}), sounding({3}, {2}, {1}), direction({0}, {1}, up)",
        ).format(old, new, self.fresh(), self.fresh())  # fmt: skip

    def test(self, notes, depth):
        if self.random.random() < 0.7:
            return super().test(notes, depth)
        return self.one(
            "struck({0}, {2}), set_class({2}, [0, 2])", "struck({0}, {2}), interval_vector({2}, [_, 0 | _])",
            "struck({0}, {2}), length({2}, 2)", "onset({0}, {2}), lowest({2}, {1})", "direction({0}, {1}, down)",
            "struck({0}, {2}), struck({1}, {3}), maplist(midi, {2}, {4}), maplist(midi, {3}, {4})",
            "struck({0}, {2}), maplist(pitch, {2}, {3}), msort({3}, [a4 | _])",
        ).format(self.one(*notes), self.one(*notes), self.fresh(), self.fresh(), self.fresh())  # fmt: skip


def assert_solutions(source, expected, engines=ENGINES, **options):
    for engine in engines:
        result = discant.solve(source, all=True, model=None, engine=engine, **options)
        found = [(notes_of(solution.score), solution.cost) for solution in result.stream()]
        assert dict(found) == expected
        assert [cost for _, cost in found] == sorted(expected.values())
        assert discant.count(source, engine=engine, **options) == len(expected)


@pytest.mark.parametrize("seed", sampled(range(40), 5))
@pytest.mark.one_in(2)
def test_random_rule_files(seed, rule_file, monkeypatch):
    source, options, pitches, rhythms = CASES[seed % len(CASES)]
    rules = rule_file(ChordRuleWriter(seed).file())
    options = {
        "species": 1,
        **options,
        **WHITE_KEYS,
        "rules": rules,
        "range": f"{pitches[:2]}:{pitches[-2:]}",
    }
    expected = accepted(candidates(pitches, rhythms), **options)
    assert_solutions(source, expected, **options)
    leave_uncompiled(monkeypatch)
    assert_solutions(source, expected, [ENGINES[seed % 3]], **options)


@pytest.mark.parametrize("seed", sampled(range(100, 116), 8))
def test_notes_of_different_lengths_overlap_in_one_voice(seed, rule_file):
    """As in piano music from a notation file. Only notes of one length make a chord that must rise."""
    spans = [(0, 1), (0, 1), (0, 3), (2, 3), (6, 2)]

    def score(pitches):
        notes = (
            Note(p, Fraction(at), Fraction(length)) for p, (at, length) in zip(pitches, spans, strict=True)
        )
        return Score((Voice(tuple(notes)), parse_score("D4 F4").voices[0]), Fraction(8))

    g, a, b = map(Pitch.parse, ["G4", "A4", "B4"])
    options = {**WHITE_KEYS, "rules": rule_file(ChordRuleWriter(seed).file()), "range": "G4:B4", "species": 5}
    every = (
        score([*chord, *others, a])
        for chord in combinations([g, a, b], 2)
        for others in product([g, a, b], repeat=2)
    )
    assert_solutions(score([None] * 4 + [a]), accepted(every, **options), **options)


@pytest.mark.parametrize("word", ["midi", "pitch", "pitch_class"])
@pytest.mark.parametrize(
    "sorting",
    [
        "findall(X, ( bar(N, Bar), WORD(N, X) ), Xs), msort(Xs, [Low, _, High])",
        "setof(X, N^( bar(N, Bar), WORD(N, X) ), [Low, _, High])",
        "findall(X-N, ( bar(N, Bar), WORD(N, X) ), Xs), keysort(Xs, [Low-_, _, High-_])",
        "findall(X, ( bar(N, Bar), WORD(N, X) ), Xs), reverse(Xs, Back), sort(Back, [Low, _, High])",
    ],
)
def test_sorting_a_chord(sorting, word, rule_file):
    """Only the MIDI numbers are sure to rise with the chord."""
    rules = rule_file(
        f"avoid(ends, Cost, [A]) :- member(Bar, [1, 2]), {sorting}, bar(A, Bar),\n"
        "    midi(A, Key), ( WORD(A, Low) -> Cost = Key ; WORD(A, High), Cost is 2 * Key ).".replace(
            "WORD", word
        )
    )
    options = {**WHITE_KEYS, "rules": rules, "range": "A4:E5"}
    expected = accepted(candidates("A4 B4 C5 D5 E5", ["[x x x] [A4 x C5]"]), **options)
    assert_solutions("[? ? ?] [A4 ? C5]", expected, ["sweep"], **options)


@pytest.mark.parametrize(
    ("score", "count"),
    [
        ("[? ? ?]", 56),
        ("[? ? ? ?] " * 16, comb(8, 4) ** 16),
        ("[E4 ? ?]", comb(5, 2)),
        ("[? ? E4]", 1),
        ("[? F4 ?]", 3 * 4),
        ("[C3 ? C6]", 8),
        ("[C#4 Db4 ?]", 7),
        ("[? ? G4]~ [C4 ? ?]", 3),
        ("[? ? G4]~ ?~ [C4 ? ?]", 3),
    ],
)
def test_each_set_of_pitches_counts_once(score, count, rule_file):
    assert discant.count(score, rules=rule_file(NO_RULES), range="C4:C5", **WHITE_KEYS) == count


def test_a_set_of_chords(rule_file):
    rules = rule_file(
        "forbid(again, []) :-\n"
        "    findall(Keys, bagof(Key, N^( bar(N, _), midi(N, Key) ), Keys), Chords), \\+ is_set(Chords)."
    )
    chords = comb(12, 2)
    count = discant.count("[C4 ? ?] " * 3, rules=rules, range="C4:C5", scale="chromatic")
    assert count == chords * (chords - 1) * (chords - 2)


def test_two_names_of_a_key_are_not_two_notes_and_count_only_where_they_are_read(rule_file):
    rules = rule_file("avoid(flat, 1, [N]) :- lowest(0, N), pitch(N, db4).")
    result = discant.solve("[? ?]", rules=rules, range="C4:D4", scale="C C# Db D", all=True)
    chords = [" ".join(str(note.pitch) for note in each.score.voices[0].notes) for each in result.solutions]
    assert len(chords) == 4
    assert {"C4 D4", "C#4 D4", "Db4 D4"} < set(chords)


@pytest.mark.parametrize(
    "score", ["C4 [? C4]", "C4 [E4 ? F4]", "C4 [? ? ? ? ? ?]", "C4 [E4 ? ?]~ ?~ [? ? F4]"]
)
def test_a_chord_without_room_is_named(score, rule_file):
    with pytest.raises(
        discant.InputError, match=r"voice 1: bar 2: the range C4:G4 has no room for the chord \["
    ):
        discant.solve(score, rules=rule_file(NO_RULES), range="C4:G4", **WHITE_KEYS)


TRIADS = """
:- scale([c, d, e, f, g, a, b]).
:- range(c4, c5).
chord(Bar, Notes) :- bars(Last), between(1, Last, Bar), findall(N, bar(N, Bar), Notes).
require(triad, Notes, set_class(Notes, [0, 3, 7])) :- chord(_, Notes).
avoid(motion, Size, [A, B]) :-
    chord(Bar, As), Next is Bar + 1, chord(Next, Bs), nth1(K, As, A), nth1(K, Bs, B), semitones(A, B, S), Size is abs(S).
forbid(again, Both) :-
    chord(Bar, As), chord(Later, Bs), Bar < Later, maplist(midi, As, Keys), maplist(midi, Bs, Keys), append(As, Bs, Both).
"""
OCTAVE = ["C4", "D4", "E4", "F4", "G4", "A4", "B4", "C5"]


@pytest.mark.parametrize("engine", ENGINES)
def test_choices_name_the_chords(engine, rule_file):
    rules = rule_file(
        ":- range(c4, c5). choice(root(Bar), Class) :- member(Bar, [1, 2]), member(Class, [0, 5, 7]).\n"
        "forbid(foreign, [N]) :- bar(N, Bar), chosen(root(Bar), Root), pitch_class(N, Class),\n"
        "    Above is (Class - Root) mod 12, \\+ memberchk(Above, [0, 4, 7])."
    )
    found = discant.solve("[? ? ?] [? ? C5]", rules=rules, all=True, engine=engine, **WHITE_KEYS).solutions
    assert len(found) == (4 + 4 + 1) * (3 + 3)  # C and F have four notes in the range, and G three
    for solution in found:
        report = discant.check(str(solution), rules=rules)
        assert not report.errors
        assert notes_of(report.score) == notes_of(solution.score)


def test_a_printed_solution_costs_the_same_in_check(rule_file):
    rules = rule_file(TRIADS)
    for solution in discant.solve("[C4 ? ?] [? ? ?] [? F4 ?] [? ? C5]", rules=rules).solutions:
        report = discant.check(str(solution), rules=rules)
        assert (report.errors, report.cost) == ([], solution.cost)


def test_a_conflict_names_the_chords_bars(rule_file):
    result = discant.solve("[C4 E4 G4] [? ? ?] [? ? G4]", rules=rule_file(TRIADS))
    assert {(each.rule, each.bars) for each in result.conflict} == {("again", (1, 3)), ("triad", (3,))}


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("written", ["[C4 D4 F4]", "[D4 E4 F#4]", "[C4 E4 G4]", "[F4 G4 C5]"])
@pytest.mark.thorough
def test_repair_changes_the_fewest_notes_of_a_chord(written, engine, rule_file):
    rules, old = rule_file(TRIADS), set(written.strip("[]").split())
    ways = []
    for chord in combinations(sorted({*OCTAVE, *old}), 3):
        report = discant.check(f"[C4 E4 G4] [{' '.join(chord)}]", rules=rules)
        ways += [] if report.errors else [(len(old - set(chord)), report.cost)]
    repair = discant.repair(f"[C4 E4 G4] {written}", rules=rules, engine=engine, top=4)
    ranked = [(repair.changes(solution), solution.cost) for solution in repair.solutions]
    assert min((len(changes), cost) for changes, cost in ranked if {c.bar for c in changes} == {2}) == min(
        ways
    )
    assert [len(changes) for changes, _ in ranked] == sorted(len(changes) for changes, _ in ranked)


def test_repair_says_which_note_of_a_chord_changes(rule_file):
    rules = rule_file(":- range(c4, c5). forbid(no, [N]) :- pitch(N, P), memberchk(P, [c4, d4, f4, a4, c5]).")
    repair = discant.repair("[C4 E4 G4]", rules=rules, **WHITE_KEYS)
    assert [str(change) for change in repair.changes(repair.solutions[0])] == ["C4 becomes B4 on beat 1"]


def test_repair_mends_bars_without_chords_in_the_rhythms_that_the_rules_declare(rule_file):
    score = "C4/2 D4/2 | E4/2 E4/2~ | E4/2 [C4 G4]/2"
    short = ":- range(c4, g4). forbid(short, [N]) :- bar(N, 1), duration(N, 2)."
    assert discant.repair(score, rules=rule_file(short), **WHITE_KEYS).status == "unsatisfiable"
    repair = discant.repair(score, rules=rule_file(f"{short} :- rhythms([[3, 1]])."), **WHITE_KEYS)
    assert [change.bar for change in repair.changes(repair.solutions[0])] == [1, 1, 1]


MAZURKA = """
metre: 3/4
key: C major
right: E5/8. F5/16 G5/4 E5/4 | F5/4 D5/4 B4/4 | C5/2.
left range=C2:E4: C3/4 [E3 G3 C4]/2 | G2/4 [F3 G3 B3]/2 | [C3 F3 G3]/2.
"""


def test_a_mazurka_is_solved_and_repaired():
    repair = discant.repair(MAZURKA, rules="mazurka")
    assert [str(change) for change in repair.changes(repair.solutions[0])] == ["F3 becomes E3 on beat 1"]
    for solution in discant.solve(re.sub(r"\[.*?\]", "[? ? ?]", MAZURKA), rules="mazurka", top=2).solutions:
        report = discant.check(str(solution), rules="mazurka")
        assert (report.errors, report.cost) == ([], solution.cost)


def test_repair_keeps_a_written_unison(rule_file):
    score = parse_score("[C4 D4 E4]")
    doubled = (score.voices[0].notes[0], *score.voices[0].notes)
    repair = discant.repair(replace(score, voices=(Voice(doubled),)), rules=rule_file(NO_RULES), **WHITE_KEYS)
    assert repair.solutions[0].score.voices[0].notes == doubled


def test_why_not_counts_for_each_note_of_a_chord(rule_file):
    rules = rule_file(TRIADS)
    expected = Counter()
    for place, chord in enumerate(["[x F4 x]", "[x x x]", "[x F4 x]"], 1):
        for (notes,) in accepted(candidates(" ".join(OCTAVE), [f"[C4 E4 G4] {chord}"]), rules=rules):
            expected[place, notes[2 + place].pitch] += 1
    found = discant.why_not("[C4 E4 G4] [? F4 ?]", 2, rules=rules)
    assert {(each.chord_note, each.pitch): each.completions for each in found if each.completions} == expected
    assert [(each.chord_note, str(each.pitch)) for each in found if each.written] == [(2, "F4")]
    assert all(each.excluded_by for each in found if not each.completions)


def test_why_not_tries_a_written_note_between_its_neighbours(rule_file):
    found = discant.why_not("[C4 F4 A4]; C3", 1, rules=rule_file(TRIADS), cantus_voice=2)
    middle = {str(each.pitch): each.excluded_by for each in found if each.chord_note == 2}
    assert middle == {"G4": ("triad",), "F4": (), "E4": (), "D4": ("triad",)}
