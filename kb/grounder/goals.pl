:- module(goals,
          [ forget_reach/0, plan_for/1, for_values/0, manner/1, conjunction/2, conjuncts/3, subgoals/2, is_interpreted/2, is_tabled/1,
            collector/2, unquantified/3, inner_goal/2, home/3, as_primitive/3, shared/3, among/2, reaches_score/2
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(unknowns, [primitive/1]).

/** <module> What planning needs to know of a goal: its parts, where it is defined, and whether it reads the score
*/

:- dynamic reach_known/3, for_values/0.

forget_reach :- retractall(reach_known(_, _, _)).

%!  plan_for(+Level)
plan_for(Level) :- retractall(for_values), ( Level == values -> assertz(for_values) ; true ).

manner(Manner) :- ( for_values -> Manner = values ; Manner = cases ).

conjunction([], true).
conjunction([Goal | Goals], (Goal, Rest)) :- conjunction(Goals, Rest).

conjuncts(Goal, Goals, Tail) :-
    (   Goal == true -> Goals = Tail
    ;   nonvar(Goal), Goal = (A, B) -> conjuncts(A, Goals, Middle), conjuncts(B, Middle, Tail)
    ;   Goals = [Goal | Tail]
    ).

is_interpreted(sandbox_of_rules, Goal) :- !, functor(Goal, Name, _), memberchk(Name, [closure, rule_holds]).
is_interpreted(Home, _) :- memberchk(Home, [rule_code, rule_library, vocabulary, chord_words, apply, plain_forms]).

is_tabled(rule_code:Goal) :- functor(Goal, Name, Arity), sandbox_of_rules:tabled(Name/Arity).

collector(Goal, Collector) :-
    ( ( Goal = checked(_, _, Bare) ; Goal = ordering(_, _, Bare) ) -> true ; Bare = Goal ),
    functor(Bare, Name, Arity), memberchk(Name/Arity, [findall/3, findall/4, bagof/3, setof/3, aggregate_all/3]),
    Collector = Bare.

unquantified(Term, Bound, Goal) :-
    ( nonvar(Term), Term = Variables^Rest -> Bound = [Variables | More], unquantified(Rest, More, Goal) ; Bound = [], Goal = Term ).

inner_goal(Quantified, Inner) :-
    unquantified(Quantified, _, Goal), ( subsumes_term(_:certain(_, _, _), Goal) -> Goal = _:certain(_, _, Inner) ; Inner = Goal ).

home(Goal, Module, Home) :- predicate_property(Module:Goal, implementation_module(Home)).

%!  as_primitive(+Goal, +Module, -Primitive) is semidet.
%   Goal is of score.pl. A relation that it takes is one of Module.
as_primitive(Goal, Module, Primitive) :-
    primitive(Goal),
    (   Goal =.. [Name, Relation | Rest], memberchk(Name, [timed, pitched, related])
    ->  Primitive =.. [Name, Module:Relation | Rest]
    ;   Primitive = Goal
    ).

shared(A, B, Variables) :- term_variables(A, As), term_variables(B, Bs), include(among(Bs), As, Variables).

among(Variables, Variable) :- member(Other, Variables), Other == Variable, !.

%!  reaches_score(+Goal, +Module)
%   Goal may call a primitive. Before the level of values, a collecting built-in does not count.
reaches_score(Goal, Module) :- reaches_score(Goal, Module, []).

reaches_score(Goal, _, _) :- var(Goal), !.
reaches_score(Module:Goal, _, Callers) :- !, reaches_score(Goal, Module, Callers).
reaches_score(Goal, Module, Callers) :-
    (   subgoals(Goal, Parts)
    ->  member(Part, Parts), reaches_score(Part, Module, Callers)
    ;   functor(Goal, Name, Arity), home(Goal, Module, Home),
        (   ( Name == call ; Home == answers ) -> true
        ;   Home == score -> primitive(Goal)
        ;   Home == sandbox_of_rules -> memberchk(Name, [closure, rule_holds, cut_in_branch, constraint])
        ;   is_interpreted(Home, Goal), predicate_reaches(Home:Name/Arity, Callers)
        )
    ),
    !.

subgoals((A, B), [A, B]).
subgoals((A ; B), [A, B]).
subgoals((A -> B), [A, B]).
subgoals((A *-> B), [A, B]).
subgoals(\+ A, [A]).
subgoals(once(A), [A]).
subgoals(ignore(A), [A]).
subgoals(forall(A, B), [A, B]).
subgoals(aggregate_all(_, Goal, _), [Goal]).
subgoals(Goal, [Inner]) :-
    collector(Goal, Collector), ( for_values -> true ; Goal == Collector ), arg(2, Collector, Given), inner_goal(Given, Inner).

% Within a cycle of callers, "no" is only provisional.
predicate_reaches(Predicate, Callers) :-
    manner(Manner),
    (   reach_known(Predicate, Manner, Answer) -> Answer == true
    ;   \+ memberchk(Predicate, Callers),
        Predicate = Module:Name/Arity, functor(Head, Name, Arity),
        (   clause(Module:Head, Body), reaches_score(Body, Module, [Predicate | Callers])
        ->  assertz(reach_known(Predicate, Manner, true))
        ;   Callers == [], assertz(reach_known(Predicate, Manner, false)), fail
        )
    ).
