:- module(grounder_requests, [grounder_answer/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(conditions).
:- use_module(ground).
:- use_module(unknowns).
:- autoload(judge, [judged/4]).
:- autoload(open_choices, [shown_choices/1, choose/1]).
:- autoload(values, [node_parts/3]).

/** <module> What the Python package asks of the grounder, and the form of the replies
*/

grounder_answer(unknowns, Request, Choices) :-
    start_grounding(Request.unknowns, Request.first_id, Request.choices),
    ( open_choice(_, _, _, _) -> shown_choices(Choices) ; Choices = [] ).
grounder_answer(ground, Request, [Shown, Definitions, Swallowed]) :-
    (   get_dict(rule, Request, Text) -> atom_string(Name, Text), Which = named(Name), Level = values
    ;   Level = anywhere, ( Request.strict == true -> Which = bans ; Which = costs )
    ),
    ground_rules(Which, Level, Rules, Swallowed),
    maplist(shown_rule, Rules, Shown),
    findall(Id, ( member(ground(_, _, _, _, _, _, Proofs), Rules), member(_-Condition, Proofs), mentions(Condition, Id) ), Ids),
    sort(Ids, Needed), shown_definitions(Needed, Definitions).
grounder_answer(choose, Request, []) :- choose(Request.bits).
grounder_answer(judge, Request, Judgements) :-
    maplist(atom_string, Names, Request.rules), term_string(Candidates, Request.candidates),
    judged(Names, Request.explained, Candidates, Judgements).

shown_rule(ground(Name, Weight, Family, Kinds, Reached, Seconds, Proofs), [Name, Weight, Least, Kinds, Level, Seconds, Shown]) :-
    ( Family = at_least(Limit) -> Least = [Limit] ; Least = [] ),
    ( Reached = lazy(Reason) -> Reason =.. Cause, Level = [lazy | Cause] ; Level = [Reached] ),
    maplist(shown_proof, Proofs, Shown).

shown_proof(proof(_, Kind, Charge, Notes)-Condition, [word(Kind), Amount, Share, References, Literals]) :-
    ( Charge = share(Share, Amount) -> true ; Share = 0, Amount = Charge ),
    maplist(reference, Notes, References), maplist(shown_literal, Condition, Literals).

mentions(Condition, Id) :- member(Key-_, Condition), ( Key = some(Id) ; Key = count(Id) ; Key = node(Id) ).

% Only those that the rules came to need are sent, each once.
shown_definitions([], []).
shown_definitions([Id | Waiting], Definitions) :-
    (   retract(defined(Id, Definition))
    ->  ( is_list(Definition) -> Groups = [Definition], Data = [] ; node_parts(Definition, Groups, Data) ),
        maplist(maplist(maplist(shown_literal)), Groups, Shown), Definitions = [[Id, Shown | Data] | Later],
        findall(Inner, ( member(Group, Groups), member(Condition, Group), mentions(Condition, Inner) ), Next, Waiting)
    ;   Definitions = Later, Next = Waiting
    ),
    shown_definitions(Next, Later).

shown_literal(Key-Mask, [word(Kind), mask(Mask) | References]) :-
    Key =.. [Kind | Subjects], maplist(reference, Subjects, References).

reference(Id, Id) :- integer(Id), !.
reference('$note'(Id), Id).
reference('$relative'(Voice, K), [Voice, K]).
reference('$extreme'(Which, Voice), [Voice, word(Which)]).
