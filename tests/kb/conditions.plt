:- use_module(library(plunit)).
:- use_module('../../kb/grounder/conditions').

:- begin_tests(conditions, [setup(forget_conditions)]).

test(masks_of_one_key_intersect, Both == [pitch(a)-4, pitch(b)-1]) :- both([pitch(a)-6], [pitch(a)-12, pitch(b)-1], Both).

test(a_contradiction_fails, fail) :- negation([pitch(a)-6], Not), both([pitch(a)-2], Not, _).

test(alternatives_on_one_key_become_one_table, Any == [pitch(a)-7, shape(a)-1]) :-
    either([[pitch(a)-1, shape(a)-1], [pitch(a)-6, shape(a)-1]], Any).

test(what_all_alternatives_share_stays_in_sight, Any = [shape(a)-2, some(_)-1]) :-
    either([[pitch(a)-1, shape(a)-2], [pitch(b)-1, shape(a)-2]], Any).

test(overlapping_proofs_are_counted_apart, fail) :- coalesced([pitch(a)-3], [pitch(a)-6], _).

test(a_count_starts_from_what_is_certain, all(Count == [2, 3])) :- counted([[], [pitch(a)-1], []], Count, _).

:- end_tests(conditions).
