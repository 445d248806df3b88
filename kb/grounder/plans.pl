:- module(plans, [refresh_plans/0, all_plans/1, adopt_plans/1, plan_goal/4, plan_apart/4, plan_of/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- autoload(plain_forms, [aggregated/5]).
:- autoload(waiting, [with_constraints_delayed/3]).
:- use_module(goals).
:- use_module(sifting).

/** <module> Preparing clauses for the prover

A plan is a clause body in which each goal is marked: native (it never reaches
the score, so Prolog runs it), a primitive, or a call to interpret. Where a
variable is used for the last time, the goals since its first use form a block
whose answers the prover merges. That keeps conditions coarse:
`steps(A, B, S), abs(S) > 2` has one answer, not one for each interval.

At the level of values, any argument may depend on unknowns. So nothing is
native, and the prover looks at each built-in when it comes to it.
*/

:- dynamic
    planned/4,      % Head, Module, Manner, Plan
    planned_at/1.   % the generation of the rules' clauses

%!  refresh_plans
%   Plans do not depend on the score. They are forgotten when any clause of the rules has changed.
refresh_plans :-
    generation_of_rules(Generation),
    (   planned_at(Generation) -> true
    ;   retractall(planned(_, _, _, _)), forget_reach, forget_unfoldings,
        retractall(planned_at(_)), assertz(planned_at(Generation))
    ).

generation_of_rules(Generation) :-
    ( module_property(rule_code, last_modified_generation(Last)) -> Generation = Last ; Generation = 0 ).

%!  all_plans(-Plans)
%   Those that the loaded rules may need before the level of values. adopt_plans/1 takes them.
all_plans(Plans) :-
    refresh_plans, plan_for(slots),
    forall(( member(Module, [rule_code, vocabulary, chord_words]), current_predicate(Module:Name/Arity), functor(Head, Name, Arity),
             home(Head, Module, Module), ( Module \== rule_code -> true ; once(clause(Module:Head, _)) ), reaches_score(Head, Module)
           ),
           plan_of(Module:Head, _)),
    findall(planned(Head, Module, cases, Plan), planned(Head, Module, cases, Plan), Plans).

adopt_plans(Plans) :- refresh_plans, maplist(assertz, Plans).

%!  plan_of(+Goal, -Plan)
%   The plan of all the clauses of Module:Head together.
plan_of(Module:Head, Plan) :-
    manner(Manner),
    (   planned(Head, Module, Manner, Found) -> Plan = Found
    ;   functor(Head, Name, Arity), functor(General, Name, Arity),
        findall(General-Body, clause(Module:General, Body), Clauses),
        (   for_values, member(_-Body, Clauses), cuts_in_branch(Body)
        ->  maplist(with_cuts_marked(Log), Clauses, Marked), alternatives(Marked, General, All), Whole = '$cutting'(Log, All)
        ;   alternatives(Clauses, General, Whole)
        ),
        plan_goal(Whole, Module, General, Made),
        assertz(planned(General, Module, Manner, Made)),
        plan_of(Module:Head, Plan)
    ).

% A cut makes the later clauses the else branch of a condition.
alternatives([], _, fail).
alternatives([Head-Body | Clauses], General, Whole) :-
    Head =.. [_ | Own], General =.. [_ | Shared],
    matching(Own, Shared, General, Match),
    conjuncts((Match, Body), Goals, []),
    alternatives(Clauses, General, Others),
    (   before_cut(Goals, Before, After) -> Whole = (Before -> After ; Others)
    ;   Others == fail -> Whole = (Match, Body)
    ;   Whole = (Match, Body ; Others)
    ).

% A head variable that is new becomes the argument itself.
matching([], [], _, true).
matching([Own | Owns], [Shared | Shareds], General, Match) :-
    (   var(Own), \+ ( arg(_, General, Argument), Argument == Own )
    ->  Own = Shared, Match = Rest
    ;   Match = (Own = Shared, Rest)
    ),
    matching(Owns, Shareds, General, Rest).

before_cut(Goals, Before, After) :-
    append(Guard, [Cut | Rest], Goals), Cut == !, !,
    conjunction(Guard, Before),
    ( before_cut(Rest, Second, Last) -> After = (Second -> Last) ; conjunction(Rest, After) ).

cuts_in_branch(Body) :- sub_term(Part, Body), compound(Part), Part = cut_in_branch(_), !.

with_cuts_marked(Log, Head-Body, Head-Marked) :- cuts_marked(Log, Body, Marked).

% The cuts that cut the whole of Goal become '$cut'(Log).
cuts_marked(Log, Goal, Marked) :-
    (   Goal == ! -> Marked = '$cut'(Log)
    ;   compound(Goal), compound_name_arguments(Goal, Name, [A, B]), memberchk(Name, [',', ;, ->, *->])
    ->  ( memberchk(Name, [',', ;]) -> cuts_marked(Log, A, First) ; First = A ),
        cuts_marked(Log, B, Second), Marked =.. [Name, First, Second]
    ;   Marked = Goal
    ).

has_cut(Goal) :- sub_term(Part, Goal), compound(Part), Part = '$cut'(_), !.

%!  plan_goal(+Goal, +Module, +Outside, -Plan)
%   Outside holds the variables that are used outside Goal.
plan_goal(Module:Goal, _, Outside, Plan) :- !, plan_goal(Goal, Module, Outside, Plan).
plan_goal('$planned'(_, Found), Module, Outside, Plan) :- !,
    (   Found = nearby(N, Each, Link)
    ->  plan_goal(Link, Module, Outside-N, Linking), term_variables(Link, Notes), Plan = nearby(N, Notes, Each, Linking)
    ;   Plan = Found
    ).
plan_goal(Goal, Module, _, native(Module:Goal)) :- \+ for_values, \+ reaches_score(Goal, Module), !.
plan_goal(Goal, Module, Outside, Plan) :- \+ for_values, is_reading(Goal, Module), !, plan_goal((Goal, true), Module, Outside, Plan).
plan_goal(Goal, Module, Outside, Plan) :- spelled_out(Goal, Control), !, plan_goal(Control, Module, Outside, Plan).
plan_goal((A, B), Module, Outside, Plan) :- !,
    conjuncts((A, B), Written, []),
    ( for_values -> with_constraints_delayed(Written, Module, Goals) ; with_shortcuts(Written, Module, Outside, Goals) ),
    sequence(Goals, Module, Outside, [], Steps),
    chain(Steps, Plan).
plan_goal((If -> Then ; Else), Module, Outside, Plan) :- !,
    shared(If, Outside-Then, Kept),
    plan_apart(If, Module, Kept, PlanIf),
    plan_goal(Then, Module, Outside-If, PlanThen),
    plan_goal(Else, Module, Outside, PlanElse),
    branching((If -> Then ; Else), Outside, if(Kept, PlanIf, PlanThen, PlanElse), Plan).
plan_goal((If *-> Then ; Else), Module, Outside, Plan) :- !,
    plan_goal((call(If), Then ; \+ If, Else), Module, Outside, Plan).
plan_goal((A ; B), Module, Outside, Plan) :- !,
    plan_goal(A, Module, Outside, PlanA), plan_goal(B, Module, Outside, PlanB),
    branching((A ; B), Outside, or(PlanA, PlanB), Plan).
plan_goal(\+ Goal, Module, Outside, not(Plan)) :- !, plan_apart(Goal, Module, Outside, Plan).
plan_goal(Call, Module, Outside, Plan) :- Call =.. [call, Closure | Extra], !,
    (   Extra == [], nonvar(Closure) -> plan_apart(Closure, Module, Outside, Plan)
    ;   Plan = dynamic(Module, Closure, Extra)
    ).
plan_goal(Goal, Module, Outside, Plan) :- for_values, value_plan(Goal, Module, Outside, Found), !, Plan = Found.
plan_goal(aggregate_all(Spec, Goal, Result), Module, Outside, tally(Spec, Plan, Result)) :- is_tally(Spec), !,
    plan_goal(Goal, Module, Outside-Spec, Plan).
plan_goal(Goal, Module, _, Plan) :-
    home(Goal, Module, Home),
    (   Home == score, as_primitive(Goal, Module, Primitive) -> Plan = primitive(Primitive)
    ;   Home == apply, Goal =.. [Name, Closure | Lists], \+ subsumes_term(_:_, Closure), Module \== apply
    ->  Mapping =.. [Name, Module:Closure | Lists], Plan = call(apply:Mapping)
    ;   Home == answers -> Plan = subject(answers:Goal)
    ;   is_interpreted(Home, Goal), ( for_values ; \+ is_tabled(Home:Goal) ) -> Plan = call(Home:Goal)
    ;   for_values -> Plan = builtin(Module:Goal)
    ;   Plan = refine(values)
    ).

spelled_out((If -> Then), (If -> Then ; fail)).
spelled_out((If *-> Then), (call(If), Then)).
spelled_out(once(Goal), (Goal -> true ; fail)).
spelled_out(ignore(Goal), (Goal -> true ; true)).
spelled_out(forall(Each, Holds), \+ (Each, \+ Holds)).

is_tally(Spec) :- nonvar(Spec), ( Spec == count ; Spec =.. [Name, _ | _], memberchk(Name, [max, min]) ), !.

%!  plan_apart(+Goal, +Module, +Outside, -Plan)
%   For a goal whose cuts reach no further than itself.
plan_apart(Goal, Module, Outside, Plan) :-
    (   for_values, cuts_marked(Log, Goal, Marked), Marked \== Goal
    ->  plan_goal('$cutting'(Log, Marked), Module, Outside, Plan)
    ;   plan_goal(Goal, Module, Outside, Plan)
    ).

% Where branches meet again, their answers may become one.
branching(Goal, Outside, Branches, Plan) :-
    (   for_values, shared(Goal, Outside, Kept), Kept \== [], \+ has_cut(Goal), \+ Branches = or(_, _)
    ->  Plan = block(Kept, Branches)
    ;   Plan = Branches
    ).

value_plan(true, _, _, native(true)).
value_plan(cut_in_branch(_), _, _, native(true)).
value_plan('$cut'(Log), _, _, cut(Log)).
value_plan('$cutting'(Log, Goal), Module, Outside, cutting(Log, Plan)) :- plan_goal(Goal, Module, Outside-Log, Plan).
value_plan('$constraints'(Need, Waiting), _, _, constraints(Need, Waiting)).
value_plan(constraint(_, _, Constraint), sandbox_of_rules, _, constraints(must, [_-Constraint])).
value_plan(Goal, sandbox_of_rules, _, native(sandbox_of_rules:Goal)) :-
    functor(Goal, Name, _), memberchk(Name, [runnable, rule_goal]).
value_plan(Goal, Module, Outside, Plan) :- collector(Goal, Collector), collecting(Collector, Module, Outside, Plan).

collecting(findall(Item, Goal, List), Module, Outside, Plan) :- collecting(findall(Item, Goal, List, []), Module, Outside, Plan).
collecting(findall(Item, Goal, List, Tail), Module, Outside, collect(each, Item, Plan, findall(List, Tail))) :-
    plan_inner(Goal, Module, Outside-Item, Plan).
collecting(bagof(Item, Goal, List), Module, _, Plan) :- grouping(each, unsorted, Item, Goal, List, Module, Plan).
collecting(setof(Item, Goal, List), Module, _, Plan) :- grouping(any, sorted, Item, Goal, List, Module, Plan).
collecting(aggregate_all(Spec, Goal, Result), Module, Outside, Plan) :-
    (   Spec == count
    ->  plan_inner(Goal, Module, Outside, Inner), Plan = collect(each, [], Inner, count(Result))
    ;   aggregated(Spec, Item, List, Result, Then)
    ->  plan_goal((findall(Item, Goal, List), plain_forms:Then), Module, Outside-Result, Plan)
    ;   Plan = refine(lazy(aggregate))
    ).

grouping(Mode, Order, Item, Quantified, List, Module, group(Mode, Item, Bound, Goal, Plan, Order, List)) :-
    unquantified(Quantified, Bound, Goal), plan_inner(Goal, Module, Goal, Plan).

plan_inner(Goal, Module, Outside, Plan) :- inner_goal(Goal, Inner), plan_apart(Inner, Module, Outside, Plan).

% Done lists step(Goals, Plan) for what came before, latest first.
sequence([], _, _, Done, Done).
sequence([Goal | Later], Module, Outside, Done, Steps) :-
    maplist(arg(1), Done, Earlier),
    plan_goal(Goal, Module, Outside-Earlier-Later, Plan),
    ( Goal = '$planned'(Seen, _) -> true ; Seen = Goal ),
    term_variables(Seen, Own), shared(Seen, Outside-Later, Live),
    exclude(among(Live), Own, Dying),
    close_block([step(Seen, Plan) | Done], Dying, Outside-Later, Closed),
    sequence(Later, Module, Outside, Closed, Steps).

close_block(Done, Dying, Elsewhere, Closed) :-
    append(Block, Before, Done), Block = [_ | _],
    maplist(arg(1), Before, Earlier), shared(Earlier, Dying, []),
    !,
    (   ( Dying == [] ; forall(member(step(_, Plan), Block), is_plain(Plan)) ; for_values, has_cut(Block) )
    ->  Closed = Done
    ;   maplist(arg(1), Block, Goals), shared(Goals, Elsewhere-Earlier, Kept), chain(Block, Inner),
        Closed = [step(Kept, block(Kept, Inner)) | Before]
    ).

is_plain(native(_)).
is_plain(builtin(_)).

chain([], native(true)).
chain([step(_, Last) | Earlier], Plan) :- foldl(prefixed, Earlier, Last, Plan).

prefixed(step(_, Plan), Rest, and(Plan, Rest)).
