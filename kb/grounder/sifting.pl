:- module(sifting, [forget_unfoldings/0, with_shortcuts/4, is_reading/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(goals).

/** <module> Shortcuts in a conjunction, for the levels that split an unknown into its cases

A reading is a primitive that gives a time or a pitch, or a word that is only that with some tests.
It is unfolded in place. With the tests that follow, it becomes a sieve: `steps(A, B, S), abs(S) > 2`
is then tried on each interval once, and not once for every two notes.

And `cantus(Firm), against(N, Firm)` looks for Firm near N, instead of trying every note of the cantus.

A goal that has its plan is '$planned'(Variables that matter to other goals, Plan).
*/

:- dynamic unfolding/3.     % Head, Module, Goals or none

forget_unfoldings :- retractall(unfolding(_, _, _)).

%!  with_shortcuts(+Goals, +Module, +Outside, -Shorter)
with_shortcuts(Goals, Module, Outside, Shorter) :-
    maplist(unfolded_or_kept(Module), Goals, Lists), append(Lists, Unfolded), shortcuts(Unfolded, Outside, Shorter).

is_reading(Goal, Module) :- unfolded(Module:Goal, _).

unfolded_or_kept(Module, Goal, Goals) :-
    ( unfolded(Module:Goal, Found) -> Goals = Found ; strip_module(Module:Goal, Home, Bare), Goals = [Home:Bare] ).

unfolded(Qualified, Goals) :-
    strip_module(Qualified, Module, Goal), \+ subgoals(Goal, _), home(Goal, Module, Home),
    (   Home == score -> as_primitive(Goal, Module, Primitive), gives(Primitive, _), Goals = ['$reading'(Primitive)]
    ;   memberchk(Home, [rule_code, vocabulary, chord_words]), known_unfolding(Goal, Home, Goals), Goals \== none
    ).

% It is none while it is being looked for, which ends any recursion.
known_unfolding(Goal, Module, Goals) :-
    (   unfolding(Goal, Module, Found) -> Goals = Found
    ;   functor(Goal, Name, Arity), functor(Head, Name, Arity), assertz(unfolding(Head, Module, none)),
        ( only_reads(Module:Head, Found) -> asserta(unfolding(Head, Module, Found)) ; true ),
        known_unfolding(Goal, Module, Goals)
    ).

only_reads(Module:Head, Goals) :-
    only_clause(Module:Head, Body), \+ ( sub_term(Part, Body), Part == ! ),
    conjuncts(Body, Written, []), namings(Written, Module, Goals, Rest, [Reading | Tests]),
    maplist(is_native(Module), Tests), unfolded(Module:Reading, Inner),
    maplist(unfolded_or_kept(Module), Tests, Lists), append([Inner | Lists], Rest).

only_clause(Module:Head, Body) :-
    \+ is_tabled(Module:Head), findall(Head-Own, clause(Module:Head, Own), [Written-Body]), Written =@= Head, Written = Head.

% These give a note to an argument that has none.
namings(Written, Module, Goals, Rest, Others) :-
    (   Module == vocabulary, Written = [Goal | Later], functor(Goal, Name, _), memberchk(Name, [given, sound, sounds])
    ->  Goals = ['$planned'(Goal, naming(Goal)) | More], namings(Later, Module, More, Rest, Others)
    ;   Goals = Rest, Others = Written
    ).

is_native(Module, Goal) :- \+ reaches_score(Goal, Module).

gives(timed(_, _, Value), Value).
gives(pitched(_, _, Value), Value).
gives(related(_, _, _, Value), Value).

shortcuts([], _, []).
shortcuts([Goal | Goals], Outside, [Short | Shorter]) :-
    (   shortcut(Goal, Goals, Outside, Found, Later) -> Short = Found ; Short = Goal, Later = Goals ),
    shortcuts(Later, Outside-Short, Shorter).

shortcut('$reading'(Primitive), Goals, Outside, Planned, Later) :-
    (   sieve(Primitive, Goals, Outside, Planned, Later) -> true
    ;   Planned = '$planned'(Primitive, primitive(Primitive)), Later = Goals
    ).
shortcut(vocabulary:Each, [Link | Later], _, '$planned'(Each-Link, nearby(N, call(vocabulary:Each), Link)), Later) :-
    Each =.. [Name, N], memberchk(Name, [note, cantus, counterpoint]), var(N),
    only_links(Link, user, []), contains_var(N, Link).

% Times differ from note to note, so a test that compares two would never be used again.
sieve(Primitive, Goals, Outside, '$planned'(Subjects-Kept, sift(Primitive, Name, sieve(Test, Kept))), Later) :-
    gives(Primitive, Value), tests_of(Goals, Value, Tests, Later),
    Primitive =.. Parts, once(append(Subjects, [_], Parts)),
    term_variables(Value-Tests, Variables), shared(Variables, Outside-Subjects-Later, Kept), Kept \== Variables,
    ( Primitive = timed(_, _, _) -> term_variables(Value, Own), forall(member(Each, Kept), among(Own, Each)) ; true ),
    conjunction(Tests, Test), variant_sha1(Value-Test-Kept, Hash), Name =.. [Hash | Variables].

tests_of(Goals, Tested, Tests, Later) :-
    (   Goals = [Module:Goal | Others], shared(Goal, Tested, [_ | _]), is_native(Module, Goal)
    ->  Tests = [Module:Goal | More], tests_of(Others, Tested-Goal, More, Later)
    ;   Tests = [], Later = Goals
    ).

% It only says which notes follow or overlap each other, and so has the same answers before or after another goal.
only_links(Qualified, Context, Callers) :-
    strip_module(Context:Qualified, Module, Goal),
    (   ( Goal = (A, B) ; Goal = (A ; B) ) -> only_links(A, Module, Callers), only_links(B, Module, Callers)
    ;   home(Goal, Module, Home), functor(Goal, Name, Arity),
        (   Home == score -> memberchk(Name, [together, next])
        ;   Home == rule_code, \+ memberchk(Name, Callers), \+ is_tabled(Home:Goal), functor(Head, Name, Arity),
            forall(clause(Home:Head, Body), only_links(Body, Home, [Name | Callers]))
        )
    ).
