:- module(remembering, [while_remembering/1]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../score').
:- use_module(sandbox).

/** <module> Asking only once what a helper says of the whole score

A rule may ask final_bar(Bar) at every note, and each call walks through the score. So when a helper has been called
with its one argument open and has given all of its answers, later calls take them from a list. Nothing is
worked out ahead, and so a rule gives the same answers in the same order.
*/

:- dynamic all_answers/2.
:- meta_predicate while_remembering(0).

% In fewer bars, preparing the helpers takes longer than the walks.
worth_it_from(50).

%!  while_remembering(:Goal) is semidet.
%   Goal leaves the score and the choices as they are. A call within a table may end before it has all its answers,
%   so nothing is remembered of a set with tables.
while_remembering(Goal) :-
    (   setting(bars(Bars)), worth_it_from(Least), Bars >= Least, \+ tabled(_)
    ->  findall(Name, helper(_, 1, _, Name), Found), sort(Found, Names),
        setup_call_cleanup(maplist(intercept, Names, Clauses), once(Goal), forget(Clauses))
    ;   once(Goal)
    ).

% The helper gets a first clause, which steps aside for the call that answer/2 makes.
intercept(Name, Clause) :-
    Head =.. [Name, Value], nb_setval(passing_through, false),
    asserta(( rule_code:Head :- remembering:takes_over(Value), !, remembering:answer(Name, Value) ), Clause).

takes_over(Value) :-
    var(Value), \+ attvar(Value),
    ( nb_getval(passing_through, true) -> nb_setval(passing_through, false), fail ; true ).

forget(Clauses) :- maplist(erase, Clauses), retractall(all_answers(_, _)).

answer(Name, Value) :- all_answers(Name, Answers), !, member(Value, Answers).
answer(Name, Value) :-
    Seen = seen([]),
    (   nb_setval(passing_through, true), call(rule_code:Name, Value), note(Value, Seen)
    ;   arg(1, Seen, Latest), is_list(Latest), reverse(Latest, Answers), assertz(all_answers(Name, Answers)), fail
    ).

% A helper with many answers is as quick as their list, and one with open answers may have put constraints on them.
note(Value, Seen) :-
    arg(1, Seen, Earlier),
    (   is_list(Earlier), ground(Value), length(Earlier, Count), Count < 8
    ->  nb_setarg(1, Seen, [Value | Earlier])
    ;   nb_setarg(1, Seen, none)
    ).
