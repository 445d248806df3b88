:- module(tabled_calls, [tabled_answer/5]).
:- use_module(library(aggregate)).
:- use_module(library(lists)).
:- use_module(library(nb_set)).
:- use_module(library(occurs)).
:- use_module(library(pairs)).
:- use_module(conditions).
:- use_module(open_lists).
:- use_module(plans).
:- use_module(prover).

/** <module> Tabled helpers on a score with unknowns

A call that meets itself takes the answers found so far, and is run again until
no more come. Those answers go by a name, which gets its condition at the end.
Where an answer would then rest on itself, the conditions are written out instead,
for as many rounds as there are answers.
*/

:- dynamic so_far/3.    % the hash of a call that is under way, its depth, its answers

%!  tabled_answer(+Goal, +Mode, +Context, +C0, -C) is nondet.
%   Each answer comes once.
tabled_answer(Goal, Mode, Context, C0, C) :-
    term_variables(Goal, Open), variant_sha1(Goal, Hash),
    (   so_far(Hash, Depth, Found) -> rests_on(Depth)
    ;   recalled(table(Hash), Found, completed(call(Hash, Goal, Open, Context), Found))
    ),
    ( Mode == any -> Answers = Found ; sorted(Found, once, List), members(List, Answers, [], _) ),
    member(Open-New, Answers), both(C0, New, C).

completed(Call, Answers) :-
    flag(tabled_calls, Number, Number + 1), by_name(Call, Number, [], Named, Found),
    ( Named == [] -> true ; maplist(named, Named, Found) ),
    (   empty_nb_set(Seen), member(_-[some(Id)-_], Named), is_in_ring(Id, [], Seen)
    ->  written_out(Call, 0, [], Answers)
    ;   Answers = Found
    ).

named(_-[some(Id)-_], _-Condition) :- redefine(Id, [Condition]).

by_name(Call, Number, Known, Named, Answers) :-
    round(Call, Known, Found, MetItself),
    (   MetItself == true, pairs_keys(Found, Now), pairs_keys(Known, Before), Now \=@= Before
    ->  findall(Values-[some(Id)-1], ( member(Values-_, Found), identify(answer(Number, Values), Id) ), More),
        by_name(Call, Number, More, Named, Answers)
    ;   ( MetItself == true -> Named = Known ; Named = [] ), Answers = Found
    ).

written_out(Call, Round, Known, Answers) :-
    round(Call, Known, Found, _), length(Found, Count),
    ( Found \=@= Known, Round =< Count -> Next is Round + 1, written_out(Call, Next, Found, Answers) ; Answers = Found ).

round(call(Hash, Goal, Open, Context), Known, Found, MetItself) :-
    plan_of(Goal, Plan), aggregate_all(count, so_far(_, _, _), Depth),
    setup_call_cleanup(assertz(so_far(Hash, Depth, Known)),
                       provisionally(Depth, separate_answers(Plan, any, Context, Open, Found), MetItself),
                       retractall(so_far(Hash, _, _))).

is_in_ring(Id, Path, Seen) :-
    (   memberchk(Id, Path) -> true
    ;   add_nb_set(Id, Seen, true), defined(Id, Definition), sub_term(Key, Definition), compound(Key),
        ( Key = some(Inner) ; Key = count(Inner) ; Key = node(Inner) ), integer(Inner),
        is_in_ring(Inner, [Id | Path], Seen)
    ).
