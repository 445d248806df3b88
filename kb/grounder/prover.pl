:- module(prover,
          [forget_proofs/0, answers/5, separate_answers/5, prove/5, step/5, inner/2, recalled/3, provisionally/3, rests_on/1]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(case_tables).
:- use_module(conditions).
:- use_module(goals, [for_values/0]).
:- use_module(plans).
:- use_module(unknowns).
:- autoload(joining, [joined/3]).
:- autoload(value_prover, [prove_on_values/5]).

/** <module> Running a plan on a score with unknowns

Every answer comes with the condition under which plain Prolog would give it.
In mode `any` only the set of answers matters, and those that agree are merged.
In mode `each`, inside a count or a condition, their number and order matter too.
*/

:- dynamic
    provisional/2,  % Depth, Call: its answers rest on those so far of the tabled call at that depth, or deeper
    resting/1.      % Depth: so does the work under way
:- meta_predicate recalled(+, -, 0), provisionally(+, 0, -).

forget_proofs :-
    retractall(provisional(_, _)), retractall(resting(_)),
    ( nb_current(answers_of_calls, Old) -> trie_destroy(Old) ; true ),
    trie_new(Trie), nb_setval(answers_of_calls, Trie).

%!  recalled(+Call, -Answers, :Goal)
%   Goal finds the answers, the first time that they are asked for.
recalled(Call, Answers, Goal) :-
    nb_getval(answers_of_calls, Trie),
    (   trie_lookup(Trie, Call, Depths-Found)
    ->  Answers = Found, ( Depths == [] -> true ; maplist(rests_on, Depths) )
    ;   ( resting(_) -> findall(Depth, retract(resting(Depth)), Before) ; Before = [] ),
        call(Goal),
        ( resting(_) -> findall(Depth, ( resting(Depth), assertz(provisional(Depth, Call)) ), Depths) ; Depths = [] ),
        trie_update(Trie, Call, Depths-Answers), maplist(rests_on, Before)
    ).

rests_on(Depth) :- ( resting(Depth) -> true ; assertz(resting(Depth)) ).

%!  provisionally(+Depth, :Goal, -Rested)
%   Runs Goal, and then forgets the answers that rested on the tabled call at Depth. Rested says if its own did.
provisionally(Depth, Goal, Rested) :-
    call_cleanup(( once(Goal), ( resting(Depth) -> Rested = true ; Rested = false ) ), forget_resting_on(Depth)).

forget_resting_on(Depth) :-
    nb_getval(answers_of_calls, Trie), retractall(resting(Depth)),
    forall(retract(provisional(Depth, Call)), ignore(trie_delete(Trie, Call, _))).

%!  answers(+Plan, +Mode, +Context, +Kept, -Answers)
%   Answers lists Values-Condition for the variables in Kept.
answers(Plan, Mode, Context, Kept, Answers) :-
    separate_answers(Plan, Mode, Context, Kept, Found),
    ( Context = context(values, _) -> joined(Mode, Found, Answers) ; Answers = Found ).

%!  separate_answers(+Plan, +Mode, +Context, +Kept, -Answers)
%   The same, but no two become one with a value that depends on unknowns.
separate_answers(Plan, Mode, Context, Kept, Answers) :-
    findall(Kept-Condition, prove(Plan, Mode, Context, [], Condition), Found),
    (   Found = [First, Second | Rest]
    ->  (   Mode == any
        ->  keysort(Found, Sorted), merged(Sorted, Answers)
        ;   coalesce([Second | Rest], First, Answers)
        )
    ;   Answers = Found
    ).

merged([], []).
merged([Answer | Later], [Merged | Answers]) :-
    Answer = Values-Condition,
    (   Later = [Next-_ | _], Next == Values
    ->  conditions_of(Later, Values, Others, Rest), either([Condition | Others], Any), Merged = Values-Any
    ;   Merged = Answer, Rest = Later
    ),
    merged(Rest, Answers).

conditions_of(Answers, Values, Conditions, Rest) :-
    (   Answers = [Next-Condition | Later], Next == Values
    ->  Conditions = [Condition | Others], conditions_of(Later, Values, Others, Rest)
    ;   Conditions = [], Rest = Answers
    ).

coalesce([], Last, [Last]).
coalesce([Values-Next | Rest], Earlier-Current, Answers) :-
    (   Values == Earlier, coalesced(Current, Next, Union)
    ->  coalesce(Rest, Values-Union, Answers)
    ;   Answers = [Earlier-Current | More], coalesce(Rest, Values-Next, More)
    ).

%!  prove(+Plan, +Mode, +Context, +C0, -C) is nondet.
prove(Plan, Mode, Context, C0, C) :-
    ( Context = context(values, _) -> prove_on_values(Plan, Mode, Context, C0, C) ; step(Plan, Mode, Context, C0, C) ).

step(native(Goal), _, _, C, C) :- call(Goal).
step(refine(Level), _, _, _, _) :- throw(refine(Level)).
step(subject(Goal), _, _, C, C) :- ( open_voice(1, _) -> throw(refine(lazy(subject))) ; call(Goal) ).
step(and(A, B), Mode, Context, C0, C) :- prove(A, Mode, Context, C0, C1), prove(B, Mode, Context, C1, C).
step(or(A, B), Mode, Context, C0, C) :- ( prove(A, Mode, Context, C0, C) ; prove(B, Mode, Context, C0, C) ).
step(primitive(Goal), _, Context, C0, C) :- assume(Goal, Context, New), both(C0, New, C).
step(naming(Goal), Mode, Context, C0, C) :- ( ground(Goal) -> C = C0 ; step(call(vocabulary:Goal), Mode, Context, C0, C) ).
step(nearby(N, Notes, Each, Link), Mode, Context, C0, C) :-
    (   Mode == any, var(N), \+ maplist(var, Notes) -> step(and(Link, Each), Mode, Context, C0, C)
    ;   step(and(Each, Link), Mode, Context, C0, C)
    ).
step(sift(Goal, Name, Sieve), Mode, Context, C0, C) :-
    Sieve = sieve(Test, Kept),
    (   Mode == any, is_certain(Goal)
    ->  C = C0,
        (   ground(Kept) -> \+ \+ ( certain_value(Goal), call(Test) )
        ;   findall(Kept, ( certain_value(Goal), call(Test) ), Found), sort(Found, Distinct), member(Kept, Distinct)
        )
    ;   Mode == any, cases_of(Goal, Context, Key, Table, Value)
    ->  sifted(Table, Name, Value, Sieve, Sifted), possible_case(Sifted, Key, Kept, New), both(C0, New, C)
    ;   step(block(Kept, and(primitive(Goal), native(Test))), Mode, Context, C0, C)
    ).
step(block(Kept, Plan), Mode, Context, C0, C) :-
    arg(2, Context, Anchor), term_variables(Anchor-Kept, Open),
    answers(Plan, Mode, Context, Open, Answers),
    member(Open-New, Answers), both(C0, New, C).
step(call(Goal), Mode, Context, C0, C) :-
    bearing(Context, Bearing), term_variables(Bearing-Goal, Open),
    recalled(call(Mode, Bearing, Goal), Answers, answers_of_call(Goal, Mode, Context, Open, Answers)),
    member(Open-New, Answers), both(C0, New, C).
step(dynamic(Module, Closure, Extra), Mode, Context, C0, C) :-
    strip_module(Module:Closure, Home, Bare),
    Bare =.. Given, append(Given, Extra, All), Goal =.. All,
    plan_apart(Goal, Home, Goal, Plan),
    prove(Plan, Mode, Context, C0, C).
step(not(Plan), _, Context, C0, C) :-
    inner(Context, Inner), answers(Plan, any, Inner, [], Answers),
    (   Answers = [_-Holds] -> negation(Holds, Not), both(C0, Not, C) ; C = C0 ).
step(if(Kept, If, Then, Else), Mode, Context, C0, C) :-
    (   If = native(Test)
    ->  ( call(Test) -> prove(Then, Mode, Context, C0, C) ; prove(Else, Mode, Context, C0, C) )
    ;   inner(Context, Inner), term_variables(Kept, Open),
        ( Open == [] -> Order = any ; Order = each ),
        answers(If, Order, Inner, Open, Answers),
        first(Answers, [], Outcome, New), both(C0, New, C1),
        ( Outcome == none -> Branch = Else ; Outcome = some(Open), Branch = Then ),
        prove(Branch, Mode, Context, C1, C)
    ).
step(tally(count, Plan, Count), _, Context, C0, C) :- !,
    inner(Context, Inner), answers(Plan, each, Inner, [], Answers),
    pairs_values(Answers, Conditions),
    counted(Conditions, Found, New), Count = Found, both(C0, New, C).
step(tally(Spec, Plan, Result), _, Context, C0, C) :-
    Spec =.. [Name, Value | Witness],
    ( Witness == [] -> Order = any ; Order = each ),
    inner(Context, Inner), answers(Plan, Order, Inner, [Value | Witness], Answers),
    ( Name == max -> Way = (@>=) ; Way = (@=<) ),
    sort([1, 1], Way, Answers, Ranked),
    first(Ranked, [], some(Best), New), both(C0, New, C),
    ( Best = [Only] -> Result = Only ; Whole =.. [Name | Best], Result = Whole ).

% All of a context that a call's answers can depend on. Once an anchor is picked, the notes show which it is.
bearing(Context, Bearing) :-
    Context = context(Level, Anchor),
    ( var(Anchor) -> Bearing = Context ; Bearing = Level ).

answers_of_call(Goal, Mode, Context, Open, Answers) :-
    plan_of(Goal, Whole), ( Whole = block(_, Plan), Context \= context(values, _) -> true ; Plan = Whole ),
    answers(Plan, Mode, Context, Open, Answers).

inner(context(Level, _), context(Level, none)).

% findall/3 and its kin would take one assumption for the truth.
sandbox_of_rules:certain_answer(_, _, Goal) :-
    (   for_values
    ->  call(Goal)
    ;   plan_goal(Goal, prover, Goal, Plan),
        answers(Plan, each, context(slots, none), Goal, Answers),
        member(Goal-Condition, Answers),
        ( Condition == [] -> true ; throw(refine(values)) )
    ).
