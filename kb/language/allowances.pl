:- module(allowances, [excepted_clause/4, unless_allowed/3, check_allowance/4]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(mistakes).
:- use_module(sandbox).

/** <module> Writing the exceptions of allow/2 into the clauses of a rule

An allowance is the name of a predicate in rule_code, whose one argument is its list of notes.
*/

%!  excepted_clause(+Definition, +Allowances, -Arguments, -Body)
%   A clause of the rule together with its exceptions. An excuse comes first, where no cut can hide it.
excepted_clause(defined(_, Stored, at_least(Limit)), Allowances, [excuse, Limit, []],
                ( Allowed, \+ ( lists:member(Note, Notes), \+ ( Counts, lists:member(Note, Counted) ) ) )) :-
    member(Allowance, Allowances),
    Allowed =.. [Allowance, Notes], Counts =.. [Stored, _, _, Counted].
excepted_clause(defined(_, Stored, Family), Allowances, [Kind, Amount, Notes], Excepted) :-
    Head =.. [Stored, Kind, Amount, Notes], clause(rule_code:Head, Body),
    (   Family = at_least(_) -> Excepted = Body
    ;   unless_allowed(Allowances, Notes, Test), Excepted = (Body, Test)
    ).

%!  unless_allowed(+Allowances, ?Notes, -Test)
%   Test holds, in rule_code, when no allowance lies within Notes. It leaves a faulty list to be reported.
unless_allowed(Allowances, Notes, Test) :-
    findall(Notes-(\+ ( ground(Notes), Applies )), ( member(Allowance, Allowances), applies(Allowance, Notes, Applies) ), Pairs),
    maplist(test_of(Notes), Pairs, Tests),
    conjunction(Tests, Test).

test_of(Notes, Notes-Test, Test).

conjunction(Goals, Goal) :- ( Goals == [] -> Goal = true ; comma_list(Goal, Goals) ).

% Drawing a note from the finding first spares a search through the whole score.
applies(Allowance, Notes, Goal) :-
    Head =.. [Allowance, Own],
    (   clause(rule_code:Head, Body), ( \+ is_list(Own) ; has_cut(Body) )
    ->  Whole =.. [Allowance, Listed],
        Goal = ( Whole, \+ ( lists:member(Note, Listed), \+ lists:member(Note, Notes) ) )
    ;   clause(rule_code:Head, Body),
        partition(may_be_drawn(Body), Own, Drawn, Tested),
        maplist(among(Notes), Drawn, Before), maplist(among(Notes), Tested, After),
        append(Before, [Body | After], Goals), conjunction(Goals, Goal)
    ).

among(Notes, Note, lists:member(Note, Notes)).

has_cut(Body) :- sub_term(Part, Body), Part == !, !.

may_be_drawn(Body, Note) :- var(Note), first_use(Body, Note, [], bound).

%!  first_use(+Goal, +Variable, +Callers, -Outcome)
%   Giving Variable a value beforehand only leaves out Goal's answers with other values. Outcome is
%   bound when every answer gives it a value, and otherwise open.
first_use(Goal, Variable, _, Outcome) :- free_of_var(Variable, Goal), !, Outcome = open.
first_use((A, B), Variable, Callers, Outcome) :- !,
    first_use(A, Variable, Callers, First),
    ( First == bound -> Outcome = bound ; first_use(B, Variable, Callers, Outcome) ).
first_use((A ; B), Variable, Callers, Outcome) :- !,
    first_use(A, Variable, Callers, Left), first_use(B, Variable, Callers, Right),
    ( Left == Right -> Outcome = Left ; Outcome = open ).
first_use((If -> Then), Variable, Callers, Outcome) :- !,
    free_of_var(Variable, If), first_use(Then, Variable, Callers, Outcome).
first_use(Qualified, Variable, Callers, bound) :-
    strip_module(rule_code:Qualified, Module, Goal), functor(Goal, Name, Arity),
    occurrences_of_var(Variable, Goal, 1), once(( arg(Index, Goal, Argument), Argument == Variable )),
    (   Module == vocabulary -> true
    ;   memberchk(Name/Arity-Index, Callers) -> true
    ;   Module == rule_code, helper(_, Arity, _, Name)
    ->  functor(Head, Name, Arity),
        forall(clause(rule_code:Head, Body),
               ( arg(Index, Head, Own), var(Own), occurrences_of_var(Own, Head, 1), \+ has_cut(Body),
                 first_use(Body, Own, [Name/Arity-Index | Callers], bound)
               ))
    ).

%!  check_allowance(+Name, ?Notes, +Body, +Place)
%   Catches the notes that could never be among those of a finding.
check_allowance(Name, Notes, Body, Place) :-
    (   is_list(Notes), member(Note, Notes), nonvar(Note)
    ->  mistake(Place, "the list of allow must hold variables for notes, not ~q; pitch(N, c4) says which pitch a note has", [Note])
    ;   is_list(Notes), nth1(Index, Notes, Note), contains_var(Note, Body), \+ outside_negation(Body, Note)
    ->  mistake(Place, "this allowance for ~q gives no value to note ~d of its list; \c
                        a variable gets none inside \\+ or forall, so start with note/1", [Name, Index])
    ;   true
    ).

outside_negation(Goal, Variable) :-
    (   var(Goal) -> Goal == Variable
    ;   compound(Goal), Goal \= (\+ _), Goal \= not(_), Goal \= forall(_, _),
        arg(_, Goal, Part), outside_negation(Part, Variable)
    ).
