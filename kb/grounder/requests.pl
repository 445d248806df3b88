:- module(grounder_requests, [grounder_answer/3]).
:- use_module(library(apply)).
:- use_module(ground).

/** <module> What the Python package asks of the grounder, and the form of the replies
*/

grounder_answer(unknowns, Request, []) :- start_grounding(Request.unknowns).
grounder_answer(ground, Request, [Shown, Defined, Swallowed]) :-
    ground_rules(Request.strict, Rules, Definitions, Swallowed),
    maplist(shown_rule, Rules, Shown),
    maplist(maplist(maplist(shown_literal)), Definitions, Defined).

shown_rule(ground(Name, Weight, Proofs), [Name, Weight, Shown]) :- maplist(shown_proof, Proofs, Shown).

shown_proof(proof(_, Kind, Amount, Notes)-Condition, [word(Kind), Amount, References, Literals]) :-
    maplist(reference, Notes, References), maplist(shown_literal, Condition, Literals).

shown_literal(Key-Mask, [word(Kind), mask(Mask) | References]) :-
    Key =.. [Kind | Subjects], maplist(reference, Subjects, References).

reference(Id, Id) :- integer(Id), !.
reference('$note'(Id), Id).
reference('$relative'(Voice, K), [Voice, K]).
reference('$extreme'(Which, Voice), [Voice, word(Which)]).
