:- module(value_prover, [prove_on_values/5]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(conditions).
:- use_module(waiting).
:- use_module(joining).
:- use_module(open_lists).
:- use_module(operations).
:- use_module(plain_forms).
:- use_module(goals, [is_tabled/1, reaches_score/2]).
:- use_module(plans).
:- use_module(prover).
:- autoload(tabled_calls, [tabled_answer/5]).
:- use_module(values).

/** <module> The steps of the prover that differ when terms may depend on unknowns
*/

% A helper that never reads the score is simply run on each, if its values have no more combinations.
% It is interpreted instead if it would make one value of several, or takes a list apart.
few_for_a_helper(200).

%!  prove_on_values(+Plan, +Mode, +Context, +C0, -C) is nondet.
prove_on_values(Plan, Mode, Context, C0, C) :-
    ( own_step(Plan) -> value_step(Plan, Mode, Context, C0, C) ; step(Plan, Mode, Context, C0, C) ).

own_step(Plan) :-
    functor(Plan, Name, _),
    memberchk(Name, [builtin, primitive, call, dynamic, not, if, collect, group, cutting, cut, constraints]).

value_step(builtin(Goal), Mode, Context, C0, C) :-
    (   \+ is_symbolic(Goal) -> call(Goal), C = C0
    ;   unwrapped(Goal, Bare, _), plain_form(Bare, Plainer) -> step(call(Plainer), Mode, Context, C0, C)
    ;   in_one(operation(Goal), Goal, Mode, C0, C)
    ).
value_step(primitive(Goal), Mode, _, C0, C) :-
    ( is_symbolic(Goal) -> in_one(value_primitive(Goal), Goal, Mode, C0, C) ; value_primitive(Goal, C0, C) ).
value_step(call(Module:Goal), Mode, Context, C0, C) :-
    (   Module == apply, plain_form(Goal, Plainer)
    ->  step(call(Plainer), Mode, Context, C0, C)
    ;   Module == apply, member_by_member(Goal, Context, Then)
    ->  call(Then, C0, C)
    ;   \+ reaches_score(Goal, Module), combinations(Goal, Count), few_for_a_helper(Few), Count =< Few,
        ( Count =:= 1 ; ground(Goal) ; has_one_key(Goal), \+ ( arg(_, Goal, List), is_list(List), is_symbolic(List) ) )
    ->  lifted(Module:Goal, New), both(C0, New, C)
    ;   is_tabled(Module:Goal)
    ->  tabled_answer(Module:Goal, Mode, Context, C0, C)
    ;   step(call(Module:Goal), Mode, Context, C0, C)
    ).
value_step(dynamic(Module, Closure, Extra), Mode, Context, C0, C) :-
    strip_module(Module:Closure, Home, Bare),
    ( is_value(Bare) -> forced(Bare, Plain, C0, C1) ; Plain = Bare, C1 = C0 ),
    step(dynamic(Home, Plain, Extra), Mode, Context, C1, C).
value_step(not(Plan), _, Context, C0, C) :-
    until_certain(Plan, any, Context, [], Answers), pairs_values(Answers, Conditions),
    ( either(Conditions, Holds) -> negation(Holds, Not), both(C0, Not, C) ; C = C0 ).
value_step(if(Kept, If, Then, Else), Mode, Context, C0, C) :-
    term_variables(Kept, Open), ( Open == [] -> Order = any ; Order = each ),
    until_certain(If, Order, Context, Open, Answers), pairs_keys_values(Answers, Values, Conditions),
    (   either(Conditions, Some)
    ->  decided(Some, Holds, Not),
        (   (   alike(Values) -> picked(1, Answers, Open), both(C0, Holds, C1)
            ;   first(Answers, [], some(Open), New), both(C0, New, C2), both(C2, Holds, C1)
            ),
            prove(Then, Mode, Context, C1, C)
        ;   Not \== never, both(C0, Not, C1), prove(Else, Mode, Context, C1, C)
        )
    ;   prove(Else, Mode, Context, C0, C)
    ).
value_step(collect(Order, Item, Plan, Collector), _, Context, C0, C) :-
    inner(Context, Inner), answers(Plan, Order, Inner, Item, Members), collected(Collector, Members, C0, C).
value_step(group(Order, Item, Bound, Goal, Plan, Sorting, List), Mode, Context, C0, C) :-
    term_variables(Item-Bound, Taken), term_variables(Taken-Goal, All), append(Taken, Free, All),
    value_step(collect(Order, Free-Item, Plan, groups(Sorting, Free, List)), Mode, Context, C0, C).
value_step(cutting(Log, Plan), _, Context, C0, C) :-
    Log = cuts([]),
    catch(prove(Plan, each, Context, [], Found), all_cut, fail),
    arg(1, Log, Cuts), foldl(not_cut, Cuts, Found, New), both(C0, New, C).
value_step(cut(Log), _, _, C, C) :-     % what is tried after its answers needs it not to have been reached
    ( true ; C == [] -> throw(all_cut) ; arg(1, Log, Earlier), nb_setarg(1, Log, [C | Earlier]), fail ).
value_step(constraints(Need, Waiting), Mode, Context, C0, C) :-
    (   ready_constraint(Waiting, Done, Goal)
    ->  Done = done, step(dynamic(plain_forms, Goal, []), Mode, Context, C0, C1),
        value_step(constraints(Need, Waiting), Mode, Context, C1, C)
    ;   member(Done-Constraint, Waiting), var(Done), must_not_wait(Need, Constraint)
    ->  give_up(constraint)
    ;   C = C0
    ).

must_not_wait(must, _).
must_not_wait(apart_from(Goal), Constraint) :-
    term_variables(Goal, Own), term_variables(Constraint, Theirs), member(A, Own), member(B, Theirs), A == B.

not_cut(Cut, C0, C) :- negation(Cut, Not), both(C0, Not, C).

% The answers of an operation, with those that exclude each other as one.
in_one(Operation, Goal, Mode, C0, C) :-
    term_variables(Goal, Open), findall(Open-Condition, call(Operation, [], Condition), Found),
    joined(Mode, Found, Answers), member(Open-New, Answers), both(C0, New, C).

% No answer matters after one that needs no condition.
until_certain(Plan, Mode, Context, Kept, Answers) :-
    inner(Context, Inner),
    findall(Kept-Condition, ( prove(Plan, Mode, Inner, [], Condition), ( Condition == [] -> ! ; true ) ), Answers).

                /*******************************
                *     MAPPING AN OPEN LIST     *
                *******************************/

% Where the closure has one answer at most, each member can be mapped as it stands.
member_by_member(maplist(Test, List), Context, all_of(Needs)) :-
    open_members(List, Members), maplist(only_answer(Context, Test), Members, _, Needs).
member_by_member(maplist(Step, List, Mapped), Context, mapped(Needs, Found, Mapped)) :-
    open_members(List, Members), maplist(mapped_member(Context, Step), Members, Some, Needs), append(Some, Found).
member_by_member(foldl(Step, List, Start, End), Context, folded(Needs, Found, End)) :-
    open_members(List, Members), ground(Start), foldl(folded_member(Context, Step), Members, Needs, Start, Found).

open_members(List, Members) :-
    ground(List), \+ is_list(List), findall(Own-Condition, members(List, Own, [], Condition), [Members-[]]).

% Need is the condition that the member is absent or has an answer. It is `never` if it is there and has none.
only_answer(Context, Closure, Item-Present, Answer, Need) :- only_answer(Context, Closure, [Item], [], Present, Answer, Need).

only_answer(Context, Closure, Given, Asked, Present, Answer, Need) :-
    term_variables(Closure, Own), append(Given, Asked, Extra), inner(Context, Inner),
    answers(dynamic(apply, Closure, Extra), each, Inner, Asked-Own, Answers),
    (   Answers == [] -> Answer = none, Cases = []
    ;   Answers = [(Found-Free)-Holds], ground(Found), maplist(var, Free), Answer = some(Found), Cases = [Holds]
    ),
    findall(Absent, negation(Present, Absent), Ways, Cases),
    ( either(Ways, Any) -> Need = Any ; Need = never ).

mapped_member(Context, Step, Item-Present, Members, Need) :-
    only_answer(Context, Step, [Item], [_], Present, Answer, Need),
    ( Answer = some([New]) -> Members = [New-Present] ; Members = [] ).

folded_member(Context, Step, Item-Present, Need, Before, After) :-
    only_answer(Context, Step, [Item, Before], [_], Present, Answer, Need),
    ( Answer = some([New]) -> alike([New, Before]), picked(1, [New-Present, Before-[]], After) ; After = Before ).

all_of(Needs, C0, C) :- \+ memberchk(never, Needs), foldl(both, Needs, C0, C).
mapped(Needs, Members, Mapped, C0, C) :- all_of(Needs, C0, C1), open_list(Members, List), equal(List, Mapped, C1, C).
folded(Needs, Found, End, C0, C) :- all_of(Needs, C0, C1), equal(Found, End, C1, C).
