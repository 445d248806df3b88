:- module(unfinished, [settled_findings/4]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(prolog_wrap)).
:- use_module('../score').
:- use_module(findings).
:- use_module(rule_sets).
:- use_module(sandbox, [forget_tables/0]).

/** <module> Checking a score that has gaps still to be written

A gap is gap(Voice, From, To), and looks like a rest to the rules. A finding stands
if it has a proof that never looked for a note in a gap. So consecutive fifths count
at once, but a dissonance before a gap does not, since it may yet resolve.
Nor does an at_least that is not met.
*/

:- dynamic looked/0.

%!  settled_findings(+Gaps, +Name, +Findings, -Settled)
%   Settled are those Findings of the rule Name that stand whatever fills the gaps.
settled_findings(Gaps, Name, Findings, Settled) :-
    rule(Name, Definition, _), Definition = defined(Place, _, _),
    setting(bars(Bars)), Budget is 20 000 000 + 200 000 * Bars,
    setup_call_cleanup(forall(watched_primitive(Goal), watch(Goal, Gaps)),
                       watched(Name, Place, Budget, include(stands(Definition), Findings, Settled)),
                       forall(watched_primitive(Goal), unwrap_predicate(score:Goal, gaps))).

watched_primitive(note_in(_, _)).
watched_primitive(next(_, _)).
watched_primitive(together(_, _)).
watched_primitive(sounding(_, _, _)).
watched_primitive(moment(_)).
watched_primitive(extreme(_, _, _)).
watched_primitive(chosen(_, _)).

% A goal looks into a gap when it has given all of its written notes and is asked for more.
watch(Goal, Gaps) :-
    (   ( Goal = extreme(_, _, _) ; Goal = chosen(_, _) )
    ->  Body = ( unfinished:notice(Goal, Gaps), Wrapped )
    ;   Body = ( Wrapped ; unfinished:notice(Goal, Gaps), fail )
    ),
    wrap_predicate(score:Goal, gaps, Wrapped, Body).

notice(Goal, Gaps) :- ( \+ looked, member(Gap, Gaps), reaches(Goal, Gap) -> assertz(looked) ; true ).

% Each clause is tried by itself, so that one which fails in a gap does not cast doubt on the others.
stands(Definition, found(Kind, _, Notes)) :-
    Kind \== too_few,
    proof_goal(Definition, _, _, Proved, Goal), Goal = Module:_, clause(Goal, Body),
    ( ground(Proved) -> true ; is_list(Proved) -> Proved = Notes ; true ),
    retractall(looked), forget_tables,
    \+ \+ ( Module:Body, Proved == Notes ), \+ looked, !.

reaches(note_in(Voices, N), gap(Voice, _, _)) :- var(N), memberchk(Voice, Voices).
reaches(next(A, B), gap(Voice, From, To)) :-
    (   nonvar(A) -> var(B), lies(A, Voice, _, From) ; nonvar(B) -> lies(B, Voice, To, _) ; true ).
reaches(together(Lower, Upper), Gap) :-
    (   nonvar(Lower) -> var(Upper), overlaps(Lower, >, Gap) ; nonvar(Upper) -> overlaps(Upper, <, Gap) ; true ).
reaches(sounding(Voice, Time, N), gap(Own, From, To)) :- var(N), \+ Voice \= Own, From =< Time, Time < To.
reaches(moment(_), _).
reaches(chosen(_, _), _).
reaches(extreme(_, Voice, _), gap(Own, _, _)) :- Voice == Own.

lies('$note'(Id), Voice, Onset, End) :- known(Id, Voice, span(Onset, End, _, _, _, _, _), _).

overlaps(Note, Side, gap(Other, From, To)) :-
    lies(Note, Voice, Onset, End), compare(Side, Voice, Other), Onset < To, From < End.
