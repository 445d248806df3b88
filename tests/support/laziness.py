"""Rules that cannot be compiled, and a way to treat any rule as one of them."""

from discant.grounding.proofs import Grounding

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
    ground_rule = Grounding._rule

    def lazily(self, name, weight, least, heads, reached, seconds, proofs):
        if name != "choice" and is_lazy(name):
            reached, proofs = ["lazy", "effort"], []
        return ground_rule(self, name, weight, least, heads, reached, seconds, proofs)

    monkeypatch.setattr(Grounding, "_rule", lazily)
