:- module(prover, [forget_proofs/0, answers/5]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../language/mistakes').
:- use_module(conditions).
:- use_module(plans).
:- use_module(unknowns).

/** <module> Running a plan on a score with unknowns

Every answer comes with the condition under which plain Prolog would give it.
In mode `any` only the set of answers matters, and those that agree are merged.
In mode `each`, inside a count or a condition, their number and order matter too.
*/

forget_proofs :-
    ( nb_current(answers_of_calls, Old) -> trie_destroy(Old) ; true ),
    trie_new(Trie), nb_setval(answers_of_calls, Trie).

%!  answers(+Plan, +Mode, +Context, +Kept, -Answers)
%   Answers lists Values-Condition for the variables in Kept.
answers(Plan, Mode, Context, Kept, Answers) :-
    findall(Kept-Condition, prove(Plan, Mode, Context, [], Condition), Found),
    (   Found = [First, Second | Rest]
    ->  (   Mode == any
        ->  keysort(Found, Sorted), group_pairs_by_key(Sorted, Groups), maplist(merged, Groups, Answers)
        ;   coalesce([Second | Rest], First, Answers)
        )
    ;   Answers = Found
    ).

merged(Values-Conditions, Values-Any) :- either(Conditions, Any).

coalesce([], Last, [Last]).
coalesce([Values-Next | Rest], Earlier-Current, Answers) :-
    (   Values == Earlier, coalesced(Current, Next, Union)
    ->  coalesce(Rest, Values-Union, Answers)
    ;   Answers = [Earlier-Current | More], coalesce(Rest, Values-Next, More)
    ).

prove(native(Goal), _, _, C, C) :- call(Goal).
prove(and(A, B), Mode, Context, C0, C) :- prove(A, Mode, Context, C0, C1), prove(B, Mode, Context, C1, C).
prove(or(A, B), Mode, Context, C0, C) :- ( prove(A, Mode, Context, C0, C) ; prove(B, Mode, Context, C0, C) ).
prove(primitive(Goal), _, Context, C0, C) :- assume(Goal, Context, New), both(C0, New, C).
prove(block(Kept, Plan), Mode, Context, C0, C) :-
    arg(2, Context, Anchor),
    answers(Plan, Mode, Context, Anchor-Kept, Answers),
    member((Anchor-Kept)-New, Answers), both(C0, New, C).
prove(call(Goal), Mode, Context, C0, C) :-
    arg(2, Context, Anchor), term_variables(Anchor-Goal, Open),
    nb_getval(answers_of_calls, Trie),
    (   trie_lookup(Trie, call(Goal, Mode, Context), Answers) -> true
    ;   plan_of(Goal, Plan), answers(Plan, Mode, Context, Open, Answers),
        trie_update(Trie, call(Goal, Mode, Context), Answers)
    ),
    member(Open-New, Answers), both(C0, New, C).
prove(dynamic(Module, Closure, Extra), Mode, Context, C0, C) :-
    strip_module(Module:Closure, Home, Bare),
    Bare =.. Given, append(Given, Extra, All), Goal =.. All,
    plan_goal(Goal, Home, Goal, Plan),
    prove(Plan, Mode, Context, C0, C).
prove(not(Plan), _, Context, C0, C) :-
    inner(Context, Inner), answers(Plan, any, Inner, [], Answers),
    (   Answers = [_-Holds] -> negation(Holds, Not), both(C0, Not, C) ; C = C0 ).
prove(if(Kept, If, Then, Else), Mode, Context, C0, C) :-
    (   If = native(Test)
    ->  ( call(Test) -> prove(Then, Mode, Context, C0, C) ; prove(Else, Mode, Context, C0, C) )
    ;   inner(Context, Inner), term_variables(Kept, Open),
        ( Open == [] -> Order = any ; Order = each ),
        answers(If, Order, Inner, Open, Answers),
        first(Answers, [], Outcome, New), both(C0, New, C1),
        ( Outcome == none -> Branch = Else ; Outcome = some(Open), Branch = Then ),
        prove(Branch, Mode, Context, C1, C)
    ).
prove(tally(count, Plan, Count), _, Context, C0, C) :- !,
    inner(Context, Inner), answers(Plan, each, Inner, [], Answers),
    pairs_values(Answers, Conditions),
    counted(Conditions, Found, New), Count = Found, both(C0, New, C).
prove(tally(Spec, Plan, Result), _, Context, C0, C) :-
    Spec =.. [Name, Value | Witness],
    ( Witness == [] -> Order = any ; Order = each ),
    inner(Context, Inner), answers(Plan, Order, Inner, [Value | Witness], Answers),
    ( Name == max -> Way = (@>=) ; Way = (@=<) ),
    sort([1, 1], Way, Answers, Ranked),
    first(Ranked, [], some(Best), New), both(C0, New, C),
    ( Best = [Only] -> Result = Only ; Whole =.. [Name | Best], Result = Whole ).

inner(context(Level, Anchor, _), context(Level, Anchor, inner)).

% Under Condition, Outcome is some(Values) for the first answer that holds, or none.
first([], None, none, None).
first([Values-Holds | Later], None, Outcome, Condition) :-
    (   Outcome = some(Values), both(None, Holds, Condition)
    ;   negation(Holds, Not), both(None, Not, Long), named(Long, Still),
        first(Later, Still, Outcome, Condition)
    ).

% findall/3 and its kin would take one assumption for the truth.
sandbox_of_rules:certain_answer(Place, Name, Goal) :-
    plan_goal(Goal, prover, Goal, Plan),
    answers(Plan, each, context(slots, _, inner), Goal, Answers),
    member(Goal-Condition, Answers),
    (   Condition == []
    ->  true
    ;   mistake(Place, "~w cannot be compiled for solving, because its goal depends on unknown notes; \c
                        use forall/2, \\+, or aggregate_all/3 with count, max or min", [Name])
    ).
