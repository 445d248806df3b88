"""Rules that cannot be compiled, and a way to treat any rule as one of them."""

from discant.grounding.arrivals import Arrivals

DIGEST = """
% A number below 1000 that depends on all the notes' names, in a way that no automaton can follow.
digest(Notes, Digest) :-
    maplist(pitch, Notes, Names), atomic_list_concat(Names, Word), atom_codes(Word, Codes),
    foldl(stir, Codes, 7, Stirred), Digest is Stirred mod 1000.
stir(Code, Before, After) :- After is (Before * Before + 31 * Code) mod 1000003.

line(Notes) :- findall(N, counterpoint(N), Notes).
five([A, B, C, D, E]) :- counterpoint(A), next(A, B), next(B, C), next(C, D), next(D, E).
"""


def leave_uncompiled(monkeypatch, is_lazy=lambda name: True):
    ground_rule = Arrivals._rule

    def lazily(self, variables, name, weight, least, heads, reached, seconds, proofs):
        if name != "choice" and is_lazy(name):
            reached, proofs = ["lazy", "effort"], []
        return ground_rule(self, variables, name, weight, least, heads, reached, seconds, proofs)

    monkeypatch.setattr(Arrivals, "_rule", lazily)
