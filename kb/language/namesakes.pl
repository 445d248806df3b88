:- module(namesakes, [is_plain_helper/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(builtins).

/** <module> Telling require/3, at_least/3, allow/2, choice/2 and message/3 from helpers that have their names

A head is there for Discant to find, and a helper for other clauses to call.
*/

%!  is_plain_helper(+Indicator, +Terms, +Heirs)
%   The file whose clauses are Terms means its Indicator as a helper. Heirs
%   lists the clauses of each file that extends it.
is_plain_helper(Indicator, Terms, Heirs) :-
    exclude(defines(Indicator), Heirs, Users), append([Terms | Users], All),
    calls(Indicator, All),
    \+ ( Indicator == choice/2, calls(chosen/2, All), \+ defines(chosen/2, All) ).

defines(Name/Arity, Terms) :- member(Term, Terms), parts(Term, Head, _), named(Head, Name, Arity), !.

parts(Term, Head, Body) :-
    nonvar(Term), ( Term = (Head :- Body) -> true ; Head = Term, Body = true ).

named(Term, Name, Arity) :- callable(Term), functor(Term, Name, Arity, _).

calls(Name/Arity, Terms) :-
    member(Term, Terms), parts(Term, Head, Body),
    ( Code = Body ; named(Head, require, 3), arg(3, Head, Code) ),
    sub_term(Goal, Code),
    (   named(Goal, Name, Arity)
    ;   hands_on(Goal, Terms, Closure), named(Closure, Name, Given), Given < Arity
    ),
    !.

% Goal may call Closure with more arguments.
hands_on(Goal, Terms, Closure) :-
    compound(Goal), named(Goal, Name, Arity),
    (   Name == phrase -> arg(1, Goal, Grammar), sub_term(Closure, Grammar)
    ;   takes_closure(Name/Arity) -> arg(1, Goal, Closure)
    ;   arg(_, Goal, Closure), callable(Closure), named(Closure, Word, _),
        memberchk(Word, [require, at_least, allow, choice, chosen]), is_higher_order(Name/Arity, Terms)
    ).

takes_closure(Name/Arity) :- ( memberchk(Name, [call, phrase]) -> true ; builtin(Name/Arity, _, mapping) ).

is_higher_order(Name/Arity, Terms) :-
    member(Term, Terms), parts(Term, Head, Body), named(Head, Name, Arity),
    sub_term(Goal, Body), named(Goal, Inner, Count), takes_closure(Inner/Count), !.
