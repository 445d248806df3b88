:- module(unused, [unused_helpers/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(library(ordsets)).
:- use_module(builtins).
:- use_module(mistakes).
:- use_module(rule_sets).
:- use_module(sandbox).
:- autoload(intents, [intent/4, steers/1]).

/** <module> Finding the helpers of a rule file that nothing calls

A helper is Stored/Arity, under the name that it has in rule_code. The search starts from every clause
that is no helper's, and from the words that steer a command. It works on clauses as they were read,
and takes any name among a clause's arguments for a closure. So it may miss a helper that is never
called, but reports none that is.
*/

:- dynamic
    defined/5,      % Stored, Arity, Head, Body, Place
    reached/3,      % Stored, Arity, and rule(Name) if that rule led to it, or else other
    makes_names/0.  % a clause that is reached may put the name of a goal together

%!  unused_helpers(+Files, +Template, -Warnings)
%   Warnings lists [File, Line, Certainty, Message, ShadowedFile] for the helpers of Files that nothing
%   calls, not even another of them. The facts of Template are its own affair.
unused_helpers(Files, Template, Warnings) :-
    (   member(File, Files), clause_of(File, Head, _, _), own_helper(File, Head, _)
    ->  setup_call_cleanup(true, warnings(Files, Template, Warnings), forget)
    ;   Warnings = []
    ).

forget :- maplist(retractall, [defined(_, _, _, _, _), reached(_, _, _), makes_names]).

warnings(Files, Template, Warnings) :-
    forall(( clause_of(File, Head, Body, Place), own_helper(File, Head, Stored/Arity) ),
           assertz(defined(Stored, Arity, Head, Body, Place))),
    forall(( clause_of(File, Head, Body, _), \+ own_helper(File, Head, _) ), reach_from_rule(File, Head, Body)),
    unreached(Files, Waiting),
    forall(( member(Helper, Waiting), first_clause(Helper, Head, _, _), steers(Head) ), reach([Helper], other)),
    unreached(Files, Left), exclude(is_fact_of(Template), Left, Unused),
    callers_first(Unused, Ordered), first_of_their_own(Ordered, 50, Reported),
    maplist(warning, Reported, Found), sort(Found, Warnings).

clause_of(File, Head, Body, Place) :-
    rule_sets:read_file(File, Clauses, _), member(clause(Term, _, Source, _), Clauses),
    parts(Term, Head, Body), place(Source, _, Place).

parts((:- _), _, _) :- !, fail.
parts((Head :- Body), Head, Body) :- !.
parts((Phrase --> Parts), Head, Body) :- !, dcg_translate_rule((Phrase --> Parts), Clause), parts(Clause, Head, Body).
parts(Head, Head, true).

own_helper(File, Head, Stored/Arity) :-
    functor(Head, Name, Arity, _), helper(Name, Arity, File, Stored), atomic_list_concat([File, Name], ' ', Stored).

first_clause(Stored/Arity, Head, Body, Place) :- once(defined(Stored, Arity, Head, Body, Place)).

unreached(Files, Helpers) :-
    findall(Stored/Arity, ( member(File, Files), defined(Stored, Arity, _, _, at(File, _)), \+ reached(Stored, Arity, _) ), All),
    list_to_set(All, Helpers).

is_fact_of(Template, Helper) :- first_clause(Helper, _, true, at(Template, _)).

                /*******************************
                *         REACHABILITY         *
                *******************************/

% The name of a rule calls nothing.
reach_from_rule(File, Head, Body) :-
    (   compound(Head), compound_name_arguments(Head, _, [Name | Arguments]), atom(Name), rule(File, Name, _, _)
    ->  Root = rule(Name)
    ;   Arguments = [Head], Root = other
    ),
    findall(Helper, named_by(File, Arguments, Body, Helper), Helpers),
    reach(Helpers, Root).

reach([], _).
reach([Stored/Arity | Waiting], Root) :-
    (   reached(Stored, Arity, _) -> Next = Waiting
    ;   assertz(reached(Stored, Arity, Root)), callees(Stored/Arity, Callees), append(Callees, Waiting, Next)
    ),
    reach(Next, Root).

callees(Stored/Arity, Callees) :-
    findall(Helper,
            ( defined(Stored, Arity, Head, Body, at(File, _)), Head =.. [_ | Arguments],
              named_by(File, Arguments, Body, Helper)
            ),
            All),
    sort(All, Callees).

named_by(File, Arguments, Body, Helper) :-
    ( member(Argument, Arguments), closure_in(File, Argument, Helper) ; called_by(File, Body, Helper) ).

called_by(File, Goal, Helper) :-
    callable(Goal), functor(Goal, Name, Arity, _),
    (   helper(Name, Arity, File, Stored), Helper = Stored/Arity
    ;   notice_names(Goal), fail
    ;   compound(Goal), arg(Index, Goal, Argument),
        ( is_goal(Name/Arity, Index) -> called_by(File, Argument, Helper) ; closure_in(File, Argument, Helper) )
    ).

is_goal(Name/_, _) :- memberchk(Name, [',', ;, ->, *->, \+, not, once, ignore, forall]).
is_goal(Name/_, 2) :- memberchk(Name, [findall, bagof, setof, aggregate_all, ^]).

% A closure that its own file does not know is looked for in the file in use.
closure_in(File, Term, Stored/Arity) :-
    sub_term(Part, Term), callable(Part), functor(Part, Name, Given, _),
    ( Scope = File ; once(sandbox_of_rules:outer_scope(Scope)) ),
    helper(Name, Arity, Scope, Stored), Arity >= Given,
    ( Scope == File -> true ; \+ helper(Name, Arity, File, _), Arity > 0, passes_closures(File) ).

% Only then can a word of an inherited file mean a helper of a later one.
passes_closures(File) :-
    clause_of(File, _, Body, _), sub_term(Goal, Body), compound(Goal), functor(Goal, Name, Arity, _), arg(1, Goal, Closure),
    var(Closure), ( Name == call ; builtin(Name/Arity, _, mapping) ), !.

notice_names(Goal) :-
    (   functor(Goal, Name, _, _), memberchk(Name, [atom_concat, atomic_list_concat, format]), \+ makes_names
    ->  assertz(makes_names)
    ;   true
    ).

% One warning for a misspelt rule is enough, without one for each helper that only it calls.
callers_first(Helpers, Ordered) :-
    findall(Callee, ( member(Helper, Helpers), callees(Helper, Callees), member(Callee, Callees), Callee \== Helper ), All),
    sort(All, Called), sort(Helpers, Sorted), ord_subtract(Sorted, Called, Callers), append(Callers, Helpers, Ordered).

first_of_their_own(Helpers, Most, Reported) :-
    (   Most > 0, append(_, [Stored/Arity | Rest], Helpers), \+ reached(Stored, Arity, _)
    ->  reach([Stored/Arity], unused), Fewer is Most - 1,
        Reported = [Stored/Arity | More], first_of_their_own(Rest, Fewer, More)
    ;   Reported = []
    ).

                /*******************************
                *           WARNINGS           *
                *******************************/

warning(Helper, [File, Line, Certainty, Message, Shadowed]) :-
    first_clause(Helper, Head, Body, at(File, Line)),
    findall(used(Name/Arity, Origin, Root),
            ( helper(Name, Arity, _, Stored), reached(Stored, Arity, Root), Root \== unused,
              first_clause(Stored/Arity, _, _, at(Origin, _))
            ),
            All),
    sort(All, Used),
    intent((Head :- Body), File, Used, advice(Kind, Message, Shadowed)),
    ( Kind == unused, makes_names, passes_closures(File) -> Certainty = doubtful ; Certainty = Kind ).
