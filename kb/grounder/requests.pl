:- module(grounder_requests, [grounder_answer/3, ground_part/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../language/sandbox', [swallowed/0]).
:- use_module(glossary).
:- use_module(ground).
:- use_module(unknowns).
:- autoload(judge, [judged/4]).
:- autoload(open_choices, [shown_choices/1, choose/1]).

/** <module> What the Python package asks of the grounder, and the form of the replies
*/

grounder_answer(unknowns, Request, Choices) :-
    start_grounding(Request.unknowns, Request.choices, Request.fixed),
    ( open_choice(_, _, _, _) -> shown_choices(Choices) ; Choices = [] ).
grounder_answer(choose, Request, []) :- choose(Request.bits).
grounder_answer(judge, Request, Judgements) :-
    maplist(atom_string, Names, Request.rules), term_string(Candidates, Request.candidates),
    judged(Names, Request.explained, Candidates, Judgements).

%!  ground_part(+Request, -Part) is nondet.
%   A part for each rule, as soon as it is grounded. An empty one comes between the bans and the costs.
ground_part(Request, Part) :- with_glossary(Glossary, part(Request, Glossary, Part)).

part(Request, Glossary, Part) :-
    (   get_dict(rule, Request, Text)
    ->  atom_string(Name, Text), shown_rule(named(Name), values, Glossary, Part)
    ;   shown_rule(bans, anywhere, Glossary, Part)
    ;   get_dict(costs, Request, true), ( Part = [] ; shown_rule(costs, anywhere, Glossary, Part) )
    ).

% Swallowed says whether arithmetic has had no result under some assumption.
shown_rule(Which, First, Glossary, [json(Entries), Swallowed, Name, Weight, Least, Words, Level, json(Seconds), json(Rows)]) :-
    ground_rule(Which, First, ground(Name, Weight, Family, Kinds, Reached, Seconds, Proofs)),
    ( swallowed -> Swallowed = 1 ; Swallowed = 0 ),
    ( Family = at_least(Limit) -> Least = [Limit] ; Least = [] ),
    ( Reached = lazy(Reason) -> Reason =.. Cause, Level = [lazy | Cause] ; Level = [word(Reached)] ),
    findall(word(Kind), member(Kind, Kinds), Words),
    abridged(Proofs, Glossary, Rows, Entries).
