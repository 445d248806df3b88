:- module(collectors, [goal_argument/2, known_too_late/3, collected/6]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(mistakes).

/** <module> Writing the built-ins that gather a goal's answers in terms of a few

Those few are findall/3,4, bagof/3, setof/3, and aggregate_all/3 with one plain template.
*/

%!  goal_argument(+Collector, -Index)
goal_argument(Collector, Index) :-
    functor(Collector, Name, Arity),
    (   memberchk(Name/Arity, [distinct/1, call_nth/2, foreach/2]) -> Index = 1
    ;   memberchk(Name/Arity, [aggregate/4, aggregate_all/4]) -> Index = 3
    ;   Index = 2
    ).

%!  known_too_late(+Collector, ?Goal, -Variable)
%   What Collector means depends on what Variable will be. Goal is its goal without ^.
known_too_late(Collector, Goal, Variable) :-
    functor(Collector, Name, _), arg(1, Collector, Template),
    (   memberchk(Name, [bagof, setof, aggregate]), Variable = Goal
    ;   memberchk(Name, [aggregate, aggregate_all]), Variable = Template
    ),
    var(Variable), !.

%!  collected(+Collector, +Where, +Quantified, ?Written, +Goal, -Resolved)
%   Goal is the resolved form of Written, before which the terms in Quantified stood with ^.
collected(Collector, Where, Quantified, Written, Goal, Resolved) :-
    term_variables(Written, Variables), term_variables(Variables-Goal, All), append(Variables, Added, All),
    ( Added == [] -> Hidden = Quantified ; Hidden = [Added | Quantified] ),
    Where = _-Place, functor(Collector, Name, _),
    (   sequence(Collector, Where, Variables, Goal, Found) -> Resolved = rule_library:Found
    ;   gathering(Collector, Place, Hidden, sandbox_of_rules:certain(Place, Name, Goal), Resolved)
    ).

sequence(limit(Count, _), _-Place, Variables, Goal, limit(Place, Count, Variables, Goal)).
sequence(offset(Count, _), _-Place, Variables, Goal, offset(Place, Count, Variables, Goal)).
sequence(call_nth(_, Nth), _-Place, Variables, Goal, call_nth(Place, Nth, Variables, Goal)).
sequence(distinct(_), _-Place, Variables, Goal, distinct(Place, Variables, Variables, Goal)).
sequence(distinct(Witness, _), _-Place, Variables, Goal, distinct(Place, Witness, Variables, Goal)).
sequence(order_by(Orders, _), _-Place, Variables, Goal, order_by(Place, Orders, Variables, Goal)).
sequence(foreach(_, Test), Where, Variables, Goal, foreach(Where, Test, Variables, Goal)).

gathering(findall(Template, _, List), Place, _, Goal, sandbox_of_rules:checked(Place, system, findall(Template, Goal, List))).
gathering(findall(Template, _, List, Tail), Place, _, Goal,
          sandbox_of_rules:checked(Place, system, findall(Template, Goal, List, Tail))).
gathering(bagof(Template, _, List), Place, Hidden, Goal, sandbox_of_rules:ordering(Place, system, bagof(Template, Whole, List))) :-
    foldl(quantified, Hidden, Goal, Whole).
gathering(setof(Template, _, List), Place, Hidden, Goal, sandbox_of_rules:ordering(Place, system, setof(Template, Whole, List))) :-
    foldl(quantified, Hidden, Goal, Whole).
gathering(aggregate_all(Template, _, Result), Place, _, Goal, Resolved) :-
    (   is_plain(Template) -> aggregated(Template, Place, Goal, Result, Resolved)
    ;   by_rows(Template, Place, Goal, Row, Valued, Row-Rows, Result, Reduce),
        gathering(findall(Row, _, Rows), Place, [], Valued, Gather), Resolved = (Gather, Reduce)
    ).
gathering(aggregate_all(Template, Apart, _, Result), Place, _, Goal, (Gather, Sort, Reduce)) :-
    by_rows(Template, Place, Goal, Row, Valued, (_-Row)-Rows, Result, Reduce),
    gathering(findall(Apart-Row, _, All), Place, [], Valued, Gather),
    Sort = sandbox_of_rules:ordering(Place, system, sort(All, Rows)).
gathering(aggregate(Template, _, Result), Place, Hidden, Goal, (Gather, Reduce)) :-
    by_rows(Template, Place, Goal, Row, Valued, Row-Rows, Result, Reduce),
    gathering(bagof(Row, _, Rows), Place, [Template | Hidden], Valued, Gather).
gathering(aggregate(Template, Apart, _, Result), Place, Hidden, Goal, (Gather, Reduce)) :-
    by_rows(Template, Place, Goal, Row, Valued, (_-Row)-Rows, Result, Reduce),
    gathering(setof(Apart-Row, _, Rows), Place, [Template | Hidden], Valued, Gather).

quantified(Variables, Goal, Variables^Goal).

is_plain(Template) :-
    nonvar(Template), memberchk(Template, [count, sum(_), bag(_), set(_), max(_), min(_), max(_, _), min(_, _)]).

aggregated(Template, Place, Certain, Result, Resolved) :-
    (   memberchk(Template, [sum(_), bag(_), set(_)])
    ->  Resolved = sandbox_of_rules:ordering(Place, aggregate, aggregate_all(Template, Certain, Result))
    ;   Certain = _:certain(_, _, Goal), evaluated(Place, Template, Simple, Evaluate),
        Resolved = aggregate:aggregate_all(Simple, (Goal, Evaluate), Result)
    ).

evaluated(Place, Template, Simple, Evaluate) :-
    (   Template =.. [Name, Expression | Witness], memberchk(Name, [sum, max, min])
    ->  Simple =.. [Name, Value | Witness], Evaluate = sandbox_of_rules:checked(Place, system, Value is Expression)
    ;   Simple = Template, Evaluate = true
    ).

% Valued gives a Row for each answer of Goal. Reduce then takes each part of Template over the Rows, which look like Member.
by_rows(Template, Place, Module:certain(At, Name, Goal), Row, Module:certain(At, Name, Valued), Member-Rows, Result, Reduce) :-
    parts(Template, Place, Parts, Results, Whole),
    maplist(evaluated(Place), Parts, Row, Evaluations), comma_list(Valued, [Goal | Evaluations]),
    copy_term_nat(Member-Row, Each-Cells), maplist(reduced(Place, lists:member(Each, Rows)), Cells, Results, Reductions),
    append(Reductions, [Result = Whole], Goals), comma_list(Reduce, Goals).

reduced(Place, Goal, Template, Result, Resolved) :-
    aggregated(Template, Place, sandbox_of_rules:certain(Place, aggregate_all, Goal), Result, Resolved).

parts(Template, Place, Parts, Results, Whole) :-
    (   is_plain(Template) -> Parts = [Template], Results = [Whole]
    ;   compound(Template), compound_name_arguments(Template, Name, Parts), Parts \== [], maplist(is_plain, Parts)
    ->  same_length(Parts, Results), Whole =.. [Name | Results]
    ;   mistake(Place, "an aggregate takes count, sum(X), max(X), min(X), max(X, Witness), min(X, Witness), bag(X) \c
                        or set(X), or several of them as in r(min(X), max(X))", [])
    ).
