:- module(plans, [forget_plans/0, plan_goal/4, plan_of/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../language/mistakes').
:- use_module(unknowns).

/** <module> Preparing clauses for the prover

A plan is a clause body in which each goal is marked: native (it never reaches
the score, so Prolog runs it), a primitive, or a call to interpret. Where a
variable is used for the last time, the goals since its first use form a block
whose answers the prover merges. That keeps conditions coarse:
`steps(A, B, S), abs(S) > 2` has one answer, not one for each interval.
*/

:- dynamic planned/3, reach_known/2.

forget_plans :- retractall(planned(_, _, _)), retractall(reach_known(_, _)).

%!  plan_of(+Goal, -Plan)
%   The plan of all the clauses of Module:Head together.
plan_of(Module:Head, Plan) :-
    (   planned(Head, Module, Found) -> Plan = Found
    ;   functor(Head, Name, Arity), functor(General, Name, Arity),
        findall(General-Body, clause(Module:General, Body), Clauses),
        alternatives(Clauses, General, Whole),
        plan_goal(Whole, Module, General, Made),
        assertz(planned(General, Module, Made)),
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

conjunction([], true).
conjunction([Goal | Goals], (Goal, Rest)) :- conjunction(Goals, Rest).

conjuncts(Goal, Goals, Tail) :-
    (   Goal == true -> Goals = Tail
    ;   nonvar(Goal), Goal = (A, B) -> conjuncts(A, Goals, Middle), conjuncts(B, Middle, Tail)
    ;   Goals = [Goal | Tail]
    ).

%!  plan_goal(+Goal, +Module, +Outside, -Plan)
%   Outside holds the variables that are used outside Goal.
plan_goal(Module:Goal, _, Outside, Plan) :- !, plan_goal(Goal, Module, Outside, Plan).
plan_goal(cut_in_branch(Place), _, _, _) :- !,
    mistake(Place, "a cut inside a branch cannot be compiled for solving; use -> instead", []).
plan_goal(Goal, Module, _, native(Module:Goal)) :- \+ reaches_score(Goal, Module, []), !.
plan_goal((A, B), Module, Outside, Plan) :- !,
    conjuncts((A, B), Goals, []),
    sequence(Goals, Module, Outside, [], Steps),
    chain(Steps, Plan).
plan_goal((If -> Then ; Else), Module, Outside, if(Kept, PlanIf, PlanThen, PlanElse)) :- !,
    shared(If, Outside-Then, Kept),
    plan_goal(If, Module, Kept, PlanIf),
    plan_goal(Then, Module, Outside-If, PlanThen),
    plan_goal(Else, Module, Outside, PlanElse).
plan_goal((If *-> Then ; Else), Module, Outside, Plan) :- !,
    plan_goal((If, Then ; \+ If, Else), Module, Outside, Plan).
plan_goal((A ; B), Module, Outside, or(PlanA, PlanB)) :- !,
    plan_goal(A, Module, Outside, PlanA), plan_goal(B, Module, Outside, PlanB).
plan_goal((If -> Then), Module, Outside, Plan) :- !, plan_goal((If -> Then ; fail), Module, Outside, Plan).
plan_goal((If *-> Then), Module, Outside, Plan) :- !, plan_goal((If, Then), Module, Outside, Plan).
plan_goal(\+ Goal, Module, Outside, not(Plan)) :- !, plan_goal(Goal, Module, Outside, Plan).
plan_goal(aggregate_all(Spec, Goal, Result), Module, Outside, tally(Spec, Plan, Result)) :- !,
    plan_goal(Goal, Module, Outside-Spec, Plan).
plan_goal(Call, Module, _, dynamic(Module, Closure, Extra)) :- Call =.. [call, Closure | Extra], !.
plan_goal(Goal, Module, _, Plan) :-
    home(Goal, Module, Home),
    (   Home == score
    ->  (   Goal =.. [Name, Relation | Rest], memberchk(Name, [timed, pitched, related])
        ->  Primitive =.. [Name, Module:Relation | Rest]
        ;   Primitive = Goal
        ),
        Plan = primitive(Primitive)
    ;   Plan = call(Home:Goal)
    ).

home(Goal, Module, Home) :- predicate_property(Module:Goal, implementation_module(Home)).

% Done lists step(Goals, Plan) for what came before, latest first.
sequence([], _, _, Done, Done).
sequence([Goal | Later], Module, Outside, Done, Steps) :-
    maplist(arg(1), Done, Earlier),
    plan_goal(Goal, Module, Outside-Earlier-Later, Plan),
    term_variables(Goal, Own), shared(Goal, Outside-Later, Live),
    exclude(among(Live), Own, Dying),
    close_block([step(Goal, Plan) | Done], Dying, Outside-Later, Closed),
    sequence(Later, Module, Outside, Closed, Steps).

close_block(Done, Dying, Elsewhere, Closed) :-
    append(Block, Before, Done), Block = [_ | _],
    maplist(arg(1), Before, Earlier), shared(Earlier, Dying, []),
    !,
    (   ( Dying == [] ; forall(member(step(_, Plan), Block), Plan = native(_)) )
    ->  Closed = Done
    ;   maplist(arg(1), Block, Goals), shared(Goals, Elsewhere-Earlier, Kept), chain(Block, Inner),
        Closed = [step(Kept, block(Kept, Inner)) | Before]
    ).

chain([], native(true)).
chain([step(_, Last) | Earlier], Plan) :- foldl(prefixed, Earlier, Last, Plan).

prefixed(step(_, Plan), Rest, and(Plan, Rest)).

shared(A, B, Variables) :- term_variables(A, As), term_variables(B, Bs), include(among(Bs), As, Variables).

among(Variables, Variable) :- member(Other, Variables), Other == Variable, !.

%!  reaches_score(+Goal, +Module, +Callers)
%   Goal may call a primitive, other than through a collecting built-in.
reaches_score(Goal, _, _) :- var(Goal), !.
reaches_score(Module:Goal, _, Callers) :- !, reaches_score(Goal, Module, Callers).
reaches_score(Goal, Module, Callers) :-
    (   subgoals(Goal, Parts)
    ->  member(Part, Parts), reaches_score(Part, Module, Callers)
    ;   functor(Goal, Name, Arity), home(Goal, Module, Home),
        (   ( Name == call ; Name == cut_in_branch ) -> true
        ;   Home == score -> primitive(Goal)
        ;   Home == sandbox_of_rules -> memberchk(Name, [closure, rule_holds])
        ;   memberchk(Home, [rule_code, vocabulary, apply]), predicate_reaches(Home:Name/Arity, Callers)
        )
    ),
    !.

subgoals((A, B), [A, B]).
subgoals((A ; B), [A, B]).
subgoals((A -> B), [A, B]).
subgoals((A *-> B), [A, B]).
subgoals(\+ A, [A]).
subgoals(aggregate_all(_, Goal, _), [Goal]).

% Within a cycle of callers, "no" is only provisional.
predicate_reaches(Predicate, Callers) :-
    (   reach_known(Predicate, Answer) -> Answer == true
    ;   \+ memberchk(Predicate, Callers),
        Predicate = Module:Name/Arity, functor(Head, Name, Arity),
        (   clause(Module:Head, Body), reaches_score(Body, Module, [Predicate | Callers])
        ->  assertz(reach_known(Predicate, true))
        ;   Callers == [], assertz(reach_known(Predicate, false)), fail
        )
    ).
