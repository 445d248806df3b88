:- module(rule_library, []).
:- use_module(library(apply), []).
:- use_module(library(assoc), []).
:- use_module(library(lists), []).
:- use_module(library(solution_sequences), []).
:- use_module(guarded, []).

/** <module> Library predicates that take a goal, as plain clauses that the grounder can interpret

They use only what a resolved rule may hold. A Closure is a closure/2 of the sandbox, a Goal is
already resolved, and Variables lists those that were written in it.
*/

                /*******************************
                *           CLOSURES           *
                *******************************/

maplist(_, [], [], [], [], []).
maplist(Closure, [A | As], [B | Bs], [C | Cs], [D | Ds], [E | Es]) :-
    call(Closure, A, B, C, D, E), maplist(Closure, As, Bs, Cs, Ds, Es).

maplist(_, [], [], [], [], [], []).
maplist(Closure, [A | As], [B | Bs], [C | Cs], [D | Ds], [E | Es], [F | Fs]) :-
    call(Closure, A, B, C, D, E, F), maplist(Closure, As, Bs, Cs, Ds, Es, Fs).

map_list_to_pairs(_, [], []).
map_list_to_pairs(Closure, [Item | Items], [Key-Item | Pairs]) :-
    call(Closure, Item, Key), map_list_to_pairs(Closure, Items, Pairs).

map_assoc(Closure, Assoc) :-
    Closure = _:closure(_-Place, _),
    sandbox_of_rules:checked(Place, assoc, assoc_to_values(Assoc, Values)), apply:maplist(Closure, Values).

map_assoc(Closure, Assoc, Mapped) :-
    Closure = _:closure(_-Place, _),
    sandbox_of_rules:checked(Place, assoc, assoc_to_list(Assoc, Pairs)), map_values(Pairs, Closure, New),
    sandbox_of_rules:ordering(Place, assoc, list_to_assoc(New, Mapped)).

map_values([], _, []).
map_values([Key-Old | Olds], Closure, [Key-New | News]) :- call(Closure, Old, New), map_values(Olds, Closure, News).

max_member(AtMost, Greatest, [First | Rest]) :- greatest(Rest, AtMost, First, Greatest).

greatest([], _, Greatest, Greatest).
greatest([Item | Items], AtMost, SoFar, Greatest) :-
    ( call(AtMost, Item, SoFar) -> Kept = SoFar ; Kept = Item ), greatest(Items, AtMost, Kept, Greatest).

min_member(AtMost, Least, [First | Rest]) :- least(Rest, AtMost, First, Least).

least([], _, Least, Least).
least([Item | Items], AtMost, SoFar, Least) :-
    ( call(AtMost, SoFar, Item) -> Kept = SoFar ; Kept = Item ), least(Items, AtMost, Kept, Least).

predsort(Compare, List, Sorted) :-
    Compare = _:closure(_-Place, _),
    sandbox_of_rules:checked(Place, guarded, must_be(list, List)), merge_sorted(List, Compare, Found), Sorted = Found.

merge_sorted(List, Compare, Sorted) :-
    (   List = [_, _ | _]
    ->  halves(List, List, Front, Back), merge_sorted(Front, Compare, As), merge_sorted(Back, Compare, Bs),
        merged(As, Bs, Compare, Sorted)
    ;   Sorted = List
    ).

halves(Ahead, List, Front, Back) :-
    (   Ahead = [_, _ | Further]
    ->  List = [Item | Items], Front = [Item | More], halves(Further, Items, More, Back)
    ;   Front = [], Back = List
    ).

merged(Left, Right, Compare, Merged) :-
    (   Left = [A | As], Right = [B | Bs]
    ->  ( call(Compare, Order, A, B) -> true ),
        (   Order == (<) -> Merged = [A | More], merged(As, Right, Compare, More)
        ;   Order == (>) -> Merged = [B | More], merged(Left, Bs, Compare, More)
        ;   Order == (=), Merged = [A | More], merged(As, Bs, Compare, More)
        )
    ;   lists:append(Left, Right, Merged)
    ).

                /*******************************
                *     SEQUENCES OF ANSWERS     *
                *******************************/

% To check, these take answers one at a time, so that a goal may have endlessly many. The grounder takes them all.

limit(Place, Count, Variables, Goal) :-
    (   sandbox_of_rules:grounding
    ->  numbered(Place, limit, Variables, Goal, Nth),
        ( Count == infinite -> true ; sandbox_of_rules:checked(Place, system, Nth =< Count) )
    ;   sandbox_of_rules:checked(Place, solution_sequences, limit(Count, sandbox_of_rules:certain(Place, limit, Goal)))
    ).

offset(Place, Count, Variables, Goal) :-
    sandbox_of_rules:checked(Place, guarded, must_be(nonneg, Count)),
    call_nth(Place, Nth, Variables, Goal), sandbox_of_rules:checked(Place, system, Nth > Count).

call_nth(Place, Nth, Variables, Goal) :-
    (   sandbox_of_rules:grounding
    ->  numbered(Place, call_nth, Variables, Goal, Nth)
    ;   sandbox_of_rules:checked(Place, solution_sequences, call_nth(sandbox_of_rules:certain(Place, call_nth, Goal), Nth))
    ).

numbered(Place, Name, Variables, Goal, Nth) :-
    every(Place, Name, Variables, Goal, All), sandbox_of_rules:checked(Place, lists, nth1(Nth, All, Variables)).

every(Place, Name, Template, Goal, All) :-
    sandbox_of_rules:checked(Place, system, findall(Template, sandbox_of_rules:certain(Place, Name, call(Goal)), All)).

distinct(Place, Witness, Variables, Goal) :-
    (   sandbox_of_rules:grounding
    ->  every(Place, distinct, Witness-Variables, Goal, All),
        lists:append(Before, [Own-Values | _], All), \+ ( lists:member(Other-_, Before), Other =@= Own ),
        Witness-Variables = Own-Values
    ;   sandbox_of_rules:checked(Place, solution_sequences, distinct(Witness, sandbox_of_rules:certain(Place, distinct, Goal)))
    ).

order_by(Place, Orders, Variables, Goal) :-
    sandbox_of_rules:checked(Place, guarded, orders(Orders)),
    every(Place, order_by, Orders-Variables, Goal, All), ordered(Orders, [1], Place, All, Sorted),
    lists:member(Orders-Variables, Sorted).

% Path leads from a row to its part of the list of orders. The later orders are applied first, and sort/4 is stable.
ordered([], _, _, Rows, Rows).
ordered([Order | Orders], Path, Place, Rows, Sorted) :-
    lists:append(Path, [2], Onward), ordered(Orders, Onward, Place, Rows, Within),
    lists:append(Path, [1], Key), ( Order = asc(_) -> Way = (@=<) ; Way = (@>=) ),
    sandbox_of_rules:ordering(Place, system, sort(Key, Way, Within, Sorted)).

foreach(Scope-Place, Test, Variables, Goal) :-
    term_variables(Variables, Own), term_variables(Own-Test, All), lists:append(Own, Shared, All),
    every(Place, foreach, Own, Goal, Rows), each_holds(Rows, Scope-Place, Own-Shared-Test).

each_holds([], _, _).
each_holds([Row | Rows], Where, Own-Shared-Test) :-
    copy_term_nat(Own-Shared-Test, Row-Shared-Instance), sandbox_of_rules:closure(Where, Instance),
    each_holds(Rows, Where, Own-Shared-Test).
