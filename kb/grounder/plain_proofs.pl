:- module(plain_proofs, [plain_proofs/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../language/rule_sets').
:- use_module(open_lists).
:- use_module(unknowns).
:- use_module(values).

/** <module> Giving each proof a plain kind, a plain amount and plain notes

Findings are told apart by their notes, so a list of notes that depends on unknowns
needs a proof for each of its cases. But it makes no difference how often a solution
would be banned, and a rule with one list has one finding. All the notes that may
be in the list will do then. A cost that is a sum is charged addend by addend,
as share(Number, Amount), so that none has to be remembered for the next.
*/

%!  plain_proofs(+Weight, +Proofs, -Plain)
plain_proofs(Weight, Proofs, Plain) :-
    findall(Notes, member(proof(_, _, _, Notes)-_, Proofs), Lists), sort(Lists, Distinct),
    findall(Set, ( member(Notes, Lists), set_of(Notes, Set) ), Sets), msort(Sets, Ordered), clumped(Ordered, Counts),
    findall(Proof, ( member(Whole, Proofs), share_of(Weight, Counts, Whole, Own), plain_proof(Weight, Distinct, Own, Proof) ), Plain).

set_of(Notes, Set) :- ( is_list(Notes), \+ is_symbolic(Notes) -> sort(Notes, Set) ; Set = unknown ).

% Of several proofs of one finding only the dearest counts, so those cannot be taken apart.
share_of(Weight, Counts, proof(_, Kind, Amount, Notes)-Condition, proof(_, Kind, Share, Notes)-Condition) :-
    (   Weight == written, is_value(Amount), addends(Amount, Addends), Addends = [_, _ | _],
        ( Counts = [_-1] -> true ; \+ memberchk(unknown-_, Counts), set_of(Notes, Set), memberchk(Set-1, Counts) ),
        \+ ( member(Addend, Addends), case_of(Addend, Number, _), Number < 0 )
    ->  nth1(Index, Addends, Addend), Share = share(Index, Addend)
    ;   Share = Amount
    ).

plain_proof(Weight, Lists, proof(_, Either, Amount, Notes)-C0, proof(_, Kind, PlainAmount, PlainNotes)-C) :-
    forced(Either-Amount, Kind-PlainAmount, C0, C1),
    (   is_symbolic(Notes), ground(Notes), ( Lists = [_] ; open_voice(_, _), weighed(Weight, Kind, 0, forbid, _) )
    ->  possible_items(Notes, PlainNotes), C = C1
    ;   forced(Notes, PlainNotes, C1, C)
    ).
