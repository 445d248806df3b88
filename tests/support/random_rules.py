"""Seeded random rule files that use every construct of the rule language."""

import random

HELPERS = """
:- use_module(library(clpfd)).
:- op(700, xfx, above).
:- table reaches/2, swing/2.

later(A, B) :- next(A, B).
later(A, B) :- next(A, Between), later(Between, B).

run_length(A, Length) :- ( next(A, B), step(A, B) -> run_length(B, Rest), Length is Rest + 1 ; Length = 0 ).

size(A, B, big) :- leap(A, B), !.
size(A, B, small) :- step(A, B), !.
size(_, _, none).

high(N) :- midi(N, M), M >= 69.
meets(N, Other) :- together(Other, N) ; together(N, Other).
holds(Goal, N) :- call(Goal, N).
A above B :- direction(B, A, up).

reaches(A, C) :- reaches(A, B), next(B, C), step(B, C).
reaches(A, B) :- next(A, B), step(A, B).
swing(A, A) :- swing(A, B), step(A, B).
swing(A, B) :- swing(A, A), next(A, B).
swing(A, B) :- next(A, B), \\+ pitch(B, a4).

way(A, B, Way) :- steps(A, B, Steps), ( Steps > 0, !, Way = 1 ; Steps < 0, !, Way = -1 ; Way = 0 ).

gaps([_], []).
gaps([A, B | Rest], [Gap | Gaps]) :- Gap is B - A, gaps([B | Rest], Gaps).
total([], 0).
total([X | Xs], Sum) :- Whole is floor(X), Sum #= Whole + Rest, total(Xs, Rest).
evens([], []).
evens([X | Xs], Kept) :- ( floor(X) mod 2 =:= 0 -> Kept = [X | More] ; Kept = More ), evens(Xs, More).
is_odd(X) :- floor(X) mod 2 =:= 1.
highest_so_far(X, Best, Better) :- ( X > Best -> Better = X ; Better = Best ).

rising --> [_].
rising, [B] --> [A, B], { A =< B }.
arch --> [_].
arch --> [A], anything, [A].
anything --> [].
anything --> [_], anything.
"""


class RuleWriter:
    def __init__(self, seed, choosing=False):
        """If it is `choosing`, the rules read the choices `size` and `side`, which the caller declares."""
        self.random = random.Random(seed)
        self.choosing = choosing
        self.variables = 0

    def fresh(self, letter="V"):
        self.variables += 1
        return f"{letter}{self.variables}"

    def one(self, *options):
        return self.random.choice(options)

    def file(self):
        rules = [self.rule(f"rule{number}") for number in range(self.random.randint(1, 3))]
        return HELPERS + "\n".join(rules) + "\n"

    def rule(self, name):
        kind = self.one("forbid", "avoid", "avoid", "prefer", "at_most", "at_least", "require")
        limit = self.one(0, 1, 2)
        clauses = [self.clause(kind, name, limit) for _ in range(self.one(1, 1, 2))]
        if self.random.random() < 0.2:
            clauses.append(
                f":- weight({name}, {self.one(2, 0.125) if kind == 'prefer' else self.one('hard', 2.5)})."
            )
        if self.random.random() < 0.2:
            note = self.fresh("N")
            listed = self.one(note, note, "")
            clauses.append(
                f"allow({name}, [{listed}]) :- note({note}), {self.test([note], 1)}, nonvar({note})."
            )
        return "\n".join(clauses)

    def clause(self, kind, name, limit):
        notes = [self.fresh("N")]
        goals = [self.one("counterpoint({0})", "counterpoint({0})", "note({0})", "cantus({0})", "voice({0}, 1)",
                          "climax({0})", "last_note({0})", "sounding(1, 4, {0})").format(notes[0])]  # fmt: skip
        for _ in range(self.one(0, 1, 1, 2, 3)):
            new = self.fresh("N")
            goals.append(self.link(self.one(*notes), new))
            notes.append(new)
        goals += [self.test(notes, 2) for _ in range(self.one(1, 1, 2))]
        amount = {"forbid": "", "require": "", "at_most": f"{limit}, ", "at_least": f"{limit + 1}, "}.get(
            kind, f"{self.one(1, 3, 0.5, 0.333)}, "
        )
        if kind in ("avoid", "prefer") and self.random.random() < 0.4:
            cost, value = self.fresh(), self.fresh()
            goals.append(f"{self.number(notes, value, 1)}, {cost} is abs({value}) / 4")
            amount = f"{cost}, "
        listed = self.random.sample(
            notes, self.random.randint(0 if self.random.random() < 0.1 else 1, len(notes))
        )
        goals += [f"nonvar({note})" for note in notes]
        listed = f"[{', '.join(listed)}]"
        if self.random.random() < 0.15:
            listed, other = self.fresh("Ns"), self.fresh("N")
            goals.append(f"findall({other}, {self.source(notes, other, 1)}, {listed})")
        demand = f", ( {self.test(notes, 1)} )" if kind == "require" else ""
        return f"{kind}({name}, {amount}{listed}{demand}) :-\n    " + ",\n    ".join(goals) + "."

    def link(self, old, new):
        time = self.fresh()
        return self.one(
            "next({0}, {1})", "next({0}, {1})", "next({1}, {0})", "meets({0}, {1})", "together({1}, {0})",
            "later({0}, {1})", "once(meets({0}, {1}))", "( next({0}, {1}) ; next({1}, {0}) )",
            "( next({0}, {1}) -> true ; {1} = {0} )", "note({1}), {0} @< {1}",
            "onset({0}, {2}), lowest({2}, {1})", "bar({0}, {2}), bar({1}, {2})",
            "onset({0}, {2}), sounding(_, {2}, {1})", "once(( later({0}, {1}), high({1}) ))",
            "suspension(_, {0}, {1}, _)", "motion(_, {0}, _, {1}, contrary)", "reaches({0}, {1})", "swing({0}, {1})",
            "dif({0}, {1}), counterpoint({1})", "limit(2, later({0}, {1}))", "note({1}), {1} above {0}",
        ).format(old, new, time)  # fmt: skip

    def source(self, notes, other, depth):
        """A goal that gives some notes."""
        goal = self.one(self.link(self.one(*notes), other), *[f"counterpoint({other})"] * 2, f"note({other})")
        test = self.one("true", self.test([other], depth - 1))
        return f"( {goal}, {test}, nonvar({other}) )"

    def numbers(self, notes, found, depth):
        """A goal that gives a list of numbers, which may be empty."""
        note, value, earlier, x, y = (
            self.fresh("N"),
            self.fresh(),
            self.fresh("L"),
            self.fresh(),
            self.fresh(),
        )
        if depth and self.random.random() < 0.55:
            step = self.one(
                "msort({0}, {1})", "sort({0}, {1})", "reverse({0}, {1})", "sort(0, @>=, {0}, {1})", "gaps({0}, {1})",
                "evens({0}, {1})", "include(is_odd, {0}, {1})", "exclude([{2}]>>({2} > 1), {0}, {1})",
                "maplist([{2}, {3}]>>({3} is abs({2}) + 1), {0}, {1})", "list_to_set({0}, {1})", "{0} = [_ | {1}]",
                "append({0}, [2], {1})", "append({1}, [_], {0})", "subtract({0}, [0, 2], {1})", "delete({0}, 1, {1})",
                "select(1, {0}, {1})", "clumped({0}, {2}), pairs_values({2}, {1})", "append([{0}, [1], {0}], {1})",
                "msort({0}, {2}), clumped({2}, {3}), pairs_values({3}, {1})", "flatten([{0}, [3]], {1})",
                "{0} = [{2}, {3} | _], predsort(compare, [{2}, {3}], {1})", "union({0}, [1, 2], {1})", "intersection([0, 1, 2, 7], {0}, {1})",
            )  # fmt: skip
            return f"{self.numbers(notes, earlier, depth - 1)}, {step.format(earlier, found, x, y)}"
        source, number = self.source(notes, note, 1), self.number([note], value, 0)
        goal = f"( {source}, {number} )"
        return self.one(
            *["findall({0}, {1}, {2})"] * 3, "aggregate_all(bag({0}), {1}, {2})", "aggregate_all(set({0}), {1}, {2})",
            "findall({4}, {3}, {5}), maplist(pitch_class, {5}, {2})", "bagof({0}, ( {1} ), {2})",
            "findall({4}-{0}, {1}, {5}), setof({6}, {7}^member({7}-{6}, {5}), {2})",
            "findall({6}-{0}, ( {1}, midi({4}, {6}) ), {5}), keysort({5}, {7}), pairs_values({7}, {2})",
            "findall({4}, {3}, {5}), findall({6}, ( nextto({7}, {0}, {5}), steps({7}, {0}, {6}) ), {2})",
        ).format(value, goal, found, source, note, earlier, x, y)  # fmt: skip

    def number(self, notes, value, depth):
        a, b, other, inner = self.one(*notes), self.one(*notes), self.fresh("N"), self.fresh()
        if self.choosing and self.random.random() < 0.3:
            return self.one(
                "chosen(size, {0})", "chosen(size, {1}), steps({2}, {3}, {4}), {0} is {4} + {1}"
            ).format(value, inner, a, b, self.fresh())
        if depth and self.random.random() < 0.35:
            found, x, y, z = self.fresh("L"), self.fresh(), self.fresh(), self.fresh()
            step = self.one(
                "length({0}, {1})", "sum_list({0}, {1})", "max_list({0}, {1})", "min_list({0}, {1})", "nth1(2, {0}, {1})",
                "nth0({1}, {0}, 2)", "last({0}, {1})", "total({0}, {1})", "foldl(highest_so_far, {0}, 0, {1})",
                "foldl([{2}, {3}, {4}]>>({4} is {3} - {2}), {0}, 1, {1})", "max_member({1}, {0})", "member({1}, {0})",
                "aggregate_all(sum({2} * 2), member({2}, {0}), {1})",
                "aggregate_all(r(max({2}), min({2})), member({2}, {0}), r({3}, {4})), {1} is {3} - {4}",
                "aggregate_all(max({2}, {3}), nth1({3}, {0}, {2}), max(_, {1}))",
            )  # fmt: skip
            return f"{self.numbers(notes, found, 2)}, {step.format(found, value, x, y, z)}"
        if depth and self.random.random() < 0.4:
            source = self.one(self.link(a, other), f"counterpoint({other})")
            goal = f"( {source}, {self.test([a, other], depth - 1)}, nonvar({other}) )"
            if self.random.random() < 0.5:
                return f"aggregate_all(count, {goal}, {value})"
            spec = f"{self.one('max', 'min')}({inner})"
            return f"aggregate_all({spec}, ( {goal}, {self.number([other], inner, 0)} ), {value})"
        return self.one(
            "steps({0}, {1}, {2})", "steps({0}, {1}, {2})", "semitones({0}, {1}, {2})", "pitch_class({0}, {2})",
            "duration({0}, {2})", "beat({0}, {2})", "bar({0}, {2})", "onset({0}, {2})", "degree({0}, {2}, _)",
            "way({0}, {1}, {2})", "{2} #= 2 * {3} - 1, steps({0}, {1}, {3})", "run_length({0}, {2})", "voice({0}, {3}), compass({3}, {2})", "voice({0}, {3}), species({3}, {2})",
        ).format(a, b, value, inner)  # fmt: skip

    def test(self, notes, depth):
        a, b, value, other = self.one(*notes), self.one(*notes), self.fresh(), self.fresh("N")
        roll = self.random.random()
        if depth and roll < 0.4:
            x, y, z = (self.test(notes, depth - 1) for _ in range(3))
            link, inner = self.link(a, other), self.test([*notes, other], depth - 1) + f", nonvar({other})"
            return self.one(
                f"\\+ ( {x} )", f"( {x} ; {y} )", f"( {x} -> {y} ; {z} )", f"once(( {x} ; {y} ))",
                f"\\+ ( {link}, {inner} )", f"forall(( {link} ), ( {inner} ))", f"( {link} -> {inner} ; {y} )",
            )  # fmt: skip
        if self.choosing and roll > 0.85:
            return self.one(f"chosen(side, {value}), direction({a}, a4, {value})", "chosen(side, up)")
        if depth and roll < 0.55:
            found, second = self.fresh("L"), self.fresh("L")
            check = self.one(
                "is_set({0})", "\\+ is_set({0})", "reverse({0}, {0})", "msort({0}, {0})", "phrase(arch, {0})",
                "phrase(rising, {0}, [_ | _])", "{0} = [_, _ | _]", "memberchk(2, {0})", "subset({0}, [0, 1, 2, 7, 9])",
                "maplist(is_odd, {0})", "msort({0}, [0, 1])", "{2}, {0} == {1}", "{2}, sort({0}, {3}), sort({1}, {3})",
                "maplist([{1}, {3}]>>({3} is floor({1})), {0}, {4}), all_different({4})", "permutation([1, 2], {0})",
                "append(_, [{1}, {1} | _], {0})", "length({0}, 2), format(atom({1}), '~w', [{0}]), atom_length({1}, 5)",
            ).format(found, second, self.numbers(notes, second, 1), value, self.fresh("L"))  # fmt: skip
            return f"{self.numbers(notes, found, 2)}, {check}"
        if roll < 0.75:
            return f"{self.number(notes, value, depth)}, " + self.one(
                f"{value} > 1", f"{value} =< 2", f"{value} =\\= 1", f"floor({value}) mod 2 =:= 0",
                f"member({value}, [0, 1, 2, 2, 4])",
            )  # fmt: skip
        return self.one(
            "step({0}, {1})", "leap({0}, {1})", "consonant({0}, {1})", "strong({0})", "high({0})", "climax({0})",
            "first_note({0})", "\\+ last_note({0})", "leading_note({0})", "pitch({0}, a4)", "{0} \\== {1}",
            "maplist(high, [{0}, {1}])", "maplist([X]>>(\\+ strong(X)), [{0}])", "include(high, [{0}, {1}], [_])",
            "holds(strong, {0})", "size({0}, {1}, {2}), {2} \\== big", "interval({0}, {1}, p5)",
            "simple_interval({0}, {1}, {2}), memberchk({2}, [min3, maj3, p8])", "voice({0}, {2}), outer({2})",
            "midi({0}, {2}), {2} #> 68", "midi({0}, {2}), {2} in 60..67 \\/ 70", "set_class([{0}, {1}, d4], [0, 2, 7])",
            "mode(d, dorian)", "interval({0}, d4, {2}), {2} \\== p5", "msort([{0}, {1}], [{0}, _])",
        ).format(a, b, value).replace("X", self.fresh())  # fmt: skip
