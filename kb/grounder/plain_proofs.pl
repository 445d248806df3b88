:- module(plain_proofs, [plain_proofs/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../language/rule_sets').
:- use_module(open_lists).
:- use_module(unknowns).
:- use_module(values).

/** <module> Giving each proof a plain amount and plain notes

Findings are told apart by their notes, so a list of notes that depends on unknowns
needs a proof for each of its cases. But it makes no difference how often a solution
would be banned, and a rule with one list has one finding. All the notes that may
be in the list will do then.
*/

%!  plain_proofs(+Weight, +Proofs, -Plain)
plain_proofs(Weight, Proofs, Plain) :-
    findall(Notes, member(proof(_, _, _, Notes)-_, Proofs), Lists), sort(Lists, Distinct),
    findall(Proof, ( member(Own, Proofs), plain_proof(Weight, Distinct, Own, Proof) ), Plain).

plain_proof(Weight, Lists, proof(_, Kind, Amount, Notes)-C0, proof(_, Kind, PlainAmount, PlainNotes)-C) :-
    forced(Amount, PlainAmount, C0, C1),
    (   is_symbolic(Notes), ground(Notes), ( Lists = [_] ; open_voice(_, _), weighed(Weight, Kind, 0, forbid, _) )
    ->  possible_items(Notes, PlainNotes), C = C1
    ;   forced(Notes, PlainNotes, C1, C)
    ).
