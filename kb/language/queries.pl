:- module(queries, [ask/2, needs_chords/1]).
:- use_module(library(apply)).
:- use_module('../score').
:- autoload(dependence, [goal_reads/2]).
:- use_module(findings).
:- use_module(reader).
:- use_module(rule_sets, [operators_of/2]).
:- use_module(sandbox).

/** <module> Answering a user's goal, in the scope of the rule set in use
*/

%!  ask(+Text, -Answers)
%   Each answer lists Name = Value, and comes once. A variable that is left in it is written _.
ask(Text, Answers) :-
    resolved(Text, Resolved, Names), exclude(hidden, Names, Shown),
    as_findings(Resolved, Runnable),
    ( setting(bars(Bars)) -> true ; Bars = 0 ),
    Budget is 30 000 000 + 1 000 000 * Bars,
    trie_new(Seen),
    watched(query, at(query, 1), Budget, findall(Plain, ( Runnable, copy_term_nat(Shown, Plain), trie_insert(Seen, Plain) ), Answers)),
    term_variables(Answers, Open), maplist(=('_'), Open).

%!  needs_chords(+Text)
needs_chords(Text) :- resolved(Text, Goal, _), goal_reads(Goal, chords).

resolved(Text, Resolved, Names) :-
    once(sandbox_of_rules:outer_scope(Scope)),
    operators_of(Scope, Operators), read_goal(Text, Operators, Goal, Names),
    resolve_body(Scope, at(query, 1), Goal, _, Resolved).

hidden(Name = _) :- sub_atom(Name, 0, _, _, '_').

% A user who asks about rules means what check reports, not each proof.
as_findings(Term, Result) :-
    (   \+ compound(Term) -> Result = Term
    ;   subsumes_term(sandbox_of_rules:rule_holds(_, _), Term),
        Term = _:rule_holds(_, Head), \+ memberchk(Head, [allow(_, _), choice(_, _)])
    ->  Result = findings:finding(Head)
    ;   mapargs_of(Term, Result)
    ).

mapargs_of(Term, Result) :-
    compound_name_arguments(Term, Name, Arguments),
    maplist(as_findings, Arguments, Mapped),
    compound_name_arguments(Result, Name, Mapped).
