"""Seeded random rule files that use every construct of the rule language."""

import random

HELPERS = """
later(A, B) :- next(A, B).
later(A, B) :- next(A, Between), later(Between, B).

run_length(A, Length) :- ( next(A, B), step(A, B) -> run_length(B, Rest), Length is Rest + 1 ; Length = 0 ).

size(A, B, big) :- leap(A, B), !.
size(A, B, small) :- step(A, B), !.
size(_, _, none).

high(N) :- midi(N, M), M >= 69.
meets(N, Other) :- together(Other, N) ; together(N, Other).
holds(Goal, N) :- call(Goal, N).
"""


class RuleWriter:
    def __init__(self, seed):
        self.random = random.Random(seed)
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
        kind = self.one("forbid", "avoid", "avoid", "prefer", "at_most")
        limit = self.one(0, 1, 2)
        clauses = [self.clause(kind, name, limit) for _ in range(self.one(1, 1, 2))]
        if self.random.random() < 0.2:
            clauses.append(
                f":- weight({name}, {self.one(2, 0.125) if kind == 'prefer' else self.one('hard', 2.5)})."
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
        amount = {"forbid": "", "at_most": f"{limit}, "}.get(kind, f"{self.one(1, 3, 0.5, 0.333)}, ")
        if kind in ("avoid", "prefer") and self.random.random() < 0.4:
            cost, value = self.fresh(), self.fresh()
            goals.append(f"{self.number(notes, value, 1)}, {cost} is abs({value}) / 4")
            amount = f"{cost}, "
        listed = self.random.sample(
            notes, self.random.randint(0 if self.random.random() < 0.1 else 1, len(notes))
        )
        goals += [f"nonvar({note})" for note in notes]
        return f"{kind}({name}, {amount}[{', '.join(listed)}]) :-\n    " + ",\n    ".join(goals) + "."

    def link(self, old, new):
        time = self.fresh()
        return self.one(
            "next({0}, {1})", "next({0}, {1})", "next({1}, {0})", "meets({0}, {1})", "together({1}, {0})",
            "later({0}, {1})", "once(meets({0}, {1}))", "( next({0}, {1}) ; next({1}, {0}) )",
            "( next({0}, {1}) -> true ; {1} = {0} )", "note({1}), {0} @< {1}",
            "onset({0}, {2}), lowest({2}, {1})", "bar({0}, {2}), bar({1}, {2})",
            "onset({0}, {2}), sounding(_, {2}, {1})", "once(( later({0}, {1}), high({1}) ))",
            "suspension(_, {0}, {1}, _)", "motion(_, {0}, _, {1}, contrary)",
        ).format(old, new, time)  # fmt: skip

    def number(self, notes, value, depth):
        a, b, other, inner = self.one(*notes), self.one(*notes), self.fresh("N"), self.fresh()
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
            "run_length({0}, {2})", "voice({0}, {3}), compass({3}, {2})", "voice({0}, {3}), species({3}, {2})",
        ).format(a, b, value, inner)  # fmt: skip

    def test(self, notes, depth):
        a, b, value, other = self.one(*notes), self.one(*notes), self.fresh(), self.fresh("N")
        roll = self.random.random()
        if depth and roll < 0.45:
            x, y, z = (self.test(notes, depth - 1) for _ in range(3))
            link, inner = self.link(a, other), self.test([*notes, other], depth - 1) + f", nonvar({other})"
            return self.one(
                f"\\+ ( {x} )", f"( {x} ; {y} )", f"( {x} -> {y} ; {z} )", f"once(( {x} ; {y} ))",
                f"\\+ ( {link}, {inner} )", f"forall(( {link} ), ( {inner} ))", f"( {link} -> {inner} ; {y} )",
            )  # fmt: skip
        if roll < 0.7:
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
            "mode(d, dorian)", "interval({0}, d4, {2}), {2} \\== p5", "msort([{0}, {1}], [{0}, _])",
        ).format(a, b, value).replace("X", self.fresh())  # fmt: skip
