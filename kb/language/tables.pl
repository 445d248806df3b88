:- module(tables, [make_tabled/1]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(library(terms), [mapsubterms/3]).
:- use_module(rule_sets, [store_resolved/3]).
:- use_module(sandbox).

/** <module> Helpers that a file declares with :- table

The helper's clauses move to a predicate that Prolog tables. In their place comes one clause that sorts
its answers, since a table has no order of its own. Whatever is part of the recursion calls the table itself.
*/

:- dynamic ever_tabled/1.

%!  make_tabled(+Helpers)
%   Each is Stored/Arity-Place, and all the clauses of its file are stored.
make_tabled(Helpers) :-
    forall(member(Helper-_, Helpers), close_recursion(Helper)),
    forall(member(Helper-Place, Helpers), move_to_table(Helper, Place)).

table_name(Stored, Table) :- atom_concat('tabled ', Stored, Table).

close_recursion(Stored/Arity) :-
    reached([Stored], [Stored], Names), table_name(Stored, Table),
    forall(( member(Name, Names), current_predicate(rule_code:Name/Count) ),
           (   functor(Head, Name, Count), findall(Head-Body, retract(rule_code:(Head :- Body)), Clauses),
               forall(member(Head-Body, Clauses),
                      ( mapsubterms(renamed(Stored/Arity, Table), Body, Direct), assertz(rule_code:(Head :- Direct)),
                        forall(closure_place(Body, Place), assertz(in_recursion(Place, Stored/Arity, Table)))
                      ))
           )).

renamed(Stored/Arity, Table, Goal, Renamed) :-
    callable(Goal), functor(Goal, Stored, Arity, _), Goal =.. [_ | Arguments], Renamed =.. [Table | Arguments].

closure_place(Body, Place) :- sub_term(Part, Body), subsumes_term(_-at(_, _), Part), Part = _-Place.

% It follows every name that a clause mentions, since a name may be called through maplist/3 or phrase/2.
reached([], Names, Names).
reached([Name | Waiting], Seen, Names) :-
    findall(Next,
            ( current_predicate(rule_code:Name/Arity), functor(Head, Name, Arity), clause(rule_code:Head, Body),
              sub_term(Part, Head-Body), callable(Part), functor(Part, Word, _, _), meant_by(Word, Next)
            ),
            Found),
    sort(Found, Mentioned), subtract(Mentioned, Seen, New),
    append(New, Waiting, Later), append(New, Seen, All), reached(Later, All, Names).

meant_by(Word, Stored) :- helper(Word, _, _, Stored).
meant_by(Word, Word) :- once(helper(_, _, _, Word)).
meant_by(Word, Stored) :- atom(Word), table_name(Stored, Word), once(helper(_, _, _, Stored)).

move_to_table(Stored/Arity, Place) :-
    table_name(Stored, Table), length(Arguments, Arity), Head =.. [Stored | Arguments], Goal =.. [Table | Arguments],
    dynamic(rule_code:Table/Arity),
    forall(retract(rule_code:(Head :- Body)), store_resolved(Table, Arguments, Body)),
    store_resolved(Stored, Arguments,
                   ( sandbox_of_rules:checked(Place, system, findall(Arguments, sandbox_of_rules:certain(Place, table, rule_code:Goal), All)),
                     sandbox_of_rules:ordering(Place, system, sort(All, Sorted)),
                     lists:member(Arguments, Sorted)
                   )),
    (   ever_tabled(Table/Arity) -> true
    ;   current_prolog_flag(stack_limit, Bytes), set_prolog_flag(table_space, Bytes),
        table(rule_code:Table/Arity), assertz(ever_tabled(Table/Arity))
    ),
    assertz(tabled(Table/Arity)).
