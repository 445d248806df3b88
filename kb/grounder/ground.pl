:- module(ground, [start_grounding/3, ground_rule/3, forget_grounding/0]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../language/directives', [largest_weight/1]).
:- use_module('../language/findings').
:- use_module('../language/rule_sets').
:- use_module('../language/sandbox').
:- use_module('../chords', [chord_place/3]).
:- use_module('../score', [setting/1]).
:- use_module(case_tables, [forget_cases/0]).
:- use_module(conditions).
:- use_module(goals, [plan_for/1]).
:- use_module(plans).
:- use_module(prover).
:- use_module(unknowns).
:- autoload('../language/dependence', [rule_reads/2]).
:- autoload(open_choices, [load_choices/1, choice_bans/1]).
:- autoload(open_lists, [forget_lists/0]).
:- autoload(plain_proofs, [plain_proofs/3]).
:- autoload(values, [forget_values/0, allow_seconds/1]).

/** <module> Grounding: the conditions under which each rule holds

A rule is tried at the levels anywhere, bars and slots, where each unknown splits
into its cases at once. If that takes too long, it is tried at the level of values.
Failing that too, it is left to be enforced lazily.
*/

:- dynamic has_values/0, choices_left_out/0.

%!  start_grounding(+Voices, +WithChoices, +Fixed)
%   Voices describes the open voices of the loaded score.
%   Unless WithChoices is true, the rules that read a choice are left lazy.
start_grounding(Voices, WithChoices, Fixed) :-
    forget_grounding, load_unknowns(Voices), refresh_plans, retractall(swallowed), retractall(choices_left_out),
    (   \+ choice_goal(_, _, _, _), \+ chord_place(_, _, [_, _ | _]) -> true
    ;   WithChoices == true -> while_grounding(( enter(values), load_choices(Fixed) ))
    ;   assertz(choices_left_out)
    ).

%!  forget_grounding
%   Frees what was remembered along the way. The unknowns stay.
forget_grounding :- forget_cases, forget_conditions, forget_proofs, retractall(has_values).

while_grounding(Goal) :- setup_call_cleanup(assertz(grounding), once(Goal), retractall(grounding)).

enter(Level) :-
    plan_for(Level),
    (   Level == values
    ->  ( has_values -> true ; forget_values, forget_lists, assertz(has_values) ),
        setting(bars(Bars)), Seconds is 5 + Bars / 20, allow_seconds(Seconds)
    ;   true
    ).

kinds(Definition, Weight, Kinds) :-
    findall(Kind, ( proof_goal(Definition, Own, _, _, Goal), clause(Goal, _), weighed(Weight, Own, 0, Kind, _) ), Found),
    sort(Found, Kinds).

is_wanted(named(Name), Name, _, _).
is_wanted(bans, _, Kinds, Weight) :- may_ban(Kinds, Weight).
is_wanted(costs, _, Kinds, Weight) :- \+ may_ban(Kinds, Weight).

may_ban(Kinds, Weight) :- \+ number(Weight), member(Kind, [forbid, at_most, at_least]), memberchk(Kind, Kinds), !.

%!  ground_rule(+Which, +Level, -Rule) is nondet.
%   Which is `bans` for the rules that may ban, `costs` for the others, or named(Name). Each is
%   ground(Name, Weight, Family, Kinds, Reached, Seconds, Proofs). Reached is a level from Level on,
%   or lazy(Reason), and a proof is proof(Anchor, Kind, Amount, Notes)-Condition.
ground_rule(bans, _, ground(choice, written, penalty, [forbid], values, 0, Proofs)) :-
    once(open_choice(_, _, _, _)), choice_bans(Proofs), Proofs \== [].
ground_rule(Which, First, ground(Name, Weight, Family, Kinds, Reached, Seconds, Proofs)) :-
    rule(Name, Definition, Weight), kinds(Definition, Weight, Kinds), is_wanted(Which, Name, Kinds, Weight),
    ( open_voice(_, _) -> true ; rule_reads(Name, choices) ),
    Definition = defined(Place, _, Family),
    statistics(cputime, Since),
    ( choices_left_out, rule_reads(Name, choices) -> Level = lazy(choices) ; Level = First ),
    while_grounding(proofs(Level, Name, Definition, Weight, Reached, Proofs)),
    statistics(cputime, Until), Seconds is Until - Since,
    findall(Limit, member(proof(_, at_most, Limit, _)-_, Proofs), Limits),
    same_limit(Name, Place, Limits).

proofs(lazy(Reason), _, _, _, lazy(Reason), []) :- !.
proofs(Level, Name, Definition, Weight, Reached, Proofs) :-
    Definition = defined(Place, _, _), budget(Level, Budget), enter(Level),
    catch(watched(Name, Place, Budget, found_at(Level, Definition, Weight, Found)), Trouble, instead(Trouble, Level, Next)),
    ( var(Next) -> catch(convlist(finished(Name, Place, Weight), Found, Proofs), refine(Next), true) ; true ),
    ( var(Next) -> Reached = Level ; proofs(Next, Name, Definition, Weight, Reached, Proofs) ).

% In inferences. A rule about neighbouring notes needs some for each slot, and more among more voices.
budget(Level, Budget) :-
    setting(bars(Bars)), setting(voices(Voices)), flag(slots, Slots, Slots),
    (   Level == values -> Budget is 20 000 000 + 300 000 * Bars
    ;   Budget is 300 000 + 5000 * Voices * max(1, Voices - 2) ^ 2 * max(Slots, Bars)
    ).

% An error may lie in a case that no solution has. If not, the rule meets it again when it is run on a score.
instead(Trouble, Level, Next) :-
    (   Trouble = refine(Next) -> true
    ;   memberchk(Trouble-Reason, [endless(_, _)-effort, mistake(at(_, Line), Text, _, _)-error(Line, Text)])
    ->  ( Level == values -> Next = lazy(Reason) ; Next = values )
    ;   throw(Trouble)
    ).

found_at(Level, Definition, Weight, Found) :-
    proof_goal(Definition, Kind, Amount, Notes, Goal),
    (   Level == values
    ->  plan_goal(Goal, ground, Goal, Plan),
        separate_answers(Plan, any, context(values, none), proof(_, Kind, Amount, Notes), Symbolic),
        plain_proofs(Weight, Symbolic, Found)
    ;   plan_of(Goal, Plan), ( Level == slots -> Anchor = none ; true ),
        separate_answers(Plan, any, context(Level, Anchor), proof(Anchor, Kind, Amount, Notes), Found)
    ).

% Findings are told apart by their notes, so these must show where the anchor is.
finished(Name, Place, Weight, proof(_, Kind, Share, Notes)-Condition, proof(_, Kind, Share, Notes)-Condition) :-
    subsumes_term(share(_, _), Share), !, Share = share(_, Amount),
    finished(Name, Place, Weight, proof(_, Kind, Amount, Notes)-Condition, _).
finished(Name, Place, Weight, proof(Anchor, Kind0, Amount0, Notes)-Condition,
         proof(Anchor, Kind, Amount, Notes)-Condition) :-
    ( Condition \== [], is_out_of_range(Kind0, Amount0) -> assertz(swallowed), fail ; true ),
    valid_proof(Name, Place, Kind0, Amount0, Notes),
    ( compound(Anchor), \+ memberchk('$relative'(_, _, _), Notes) -> throw(refine(slots)) ; true ),
    weighed(Weight, Kind0, Amount0, Kind, Amount).

% The highest note less the lowest is never negative, though it has such cases. Checking a solution shows a real one.
is_out_of_range(Kind, Amount) :-
    memberchk(Kind, [avoid, prefer]), number(Amount), largest_weight(Most), \+ ( Amount >= 0, Amount =< Most ).
