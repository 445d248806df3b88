:- module(ground, [start_grounding/1, ground_rules/4]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../language/findings').
:- use_module('../language/rule_sets').
:- use_module('../language/sandbox').
:- use_module('../score', [setting/1]).
:- use_module(conditions).
:- use_module(plans).
:- use_module(prover).
:- use_module(unknowns).

/** <module> Grounding: the conditions under which each rule holds
*/

:- dynamic work/3.      % Inferences, Name, Place

%!  start_grounding(+Voices)
%   Voices describes the open voices of the loaded score.
start_grounding(Voices) :-
    load_unknowns(Voices),
    forget_conditions, forget_plans, forget_proofs, retractall(swallowed).

%!  ground_rules(+Strict, -Rules, -Definitions, -Swallowed)
%   Grounds the rules that may ban (Strict is true), or the others. Each is
%   ground(Name, Weight, Proofs), and a proof is proof(Anchor, Kind, Amount, Notes)-Condition.
%   Definitions lists the new conditions behind count(Id) and some(Id), by Id.
%   Swallowed says whether arithmetic has had no result under some assumption.
ground_rules(Strict, Rules, Definitions, Swallowed) :-
    retractall(work(_, _, _)),
    setup_call_cleanup(assertz(grounding),
                       findall(Rule, ( ground_rule(Strict, Rule) ; blame_the_largest, fail ), Rules),
                       retractall(grounding)),
    findall(Conditions, retract(defined(_, Conditions)), Definitions),
    ( swallowed -> Swallowed = true ; Swallowed = false ).

% If memory runs out while all the rules are gathered and sent, the client names the last one that it heard of.
blame_the_largest :-
    findall(Work-(Name-Place), work(Work, Name, Place), All),
    max_member(_-(Name-Place), All), announce(Name, Place).

may_ban(_, hard) :- !.
may_ban(Definition, written) :-
    proof_goal(Definition, Kind, _, _, Goal), clause(Goal, _), memberchk(Kind, [forbid, at_most]), !.

ground_rule(Strict, ground(Name, Weight, Proofs)) :-
    rule(Name, Definition, Weight),
    ( may_ban(Definition, Weight) -> Strict == true ; Strict == false ),
    Definition = defined(Place, _, _),
    setting(bars(Bars)), Budget is 30 000 000 + 300 000 * Bars,
    statistics(inferences, Before),
    watched(Name, Place, Budget, proofs(anywhere, Name, Definition, Weight, Proofs)),
    statistics(inferences, After), Work is After - Before, assertz(work(Work, Name, Place)),
    findall(Limit, member(proof(_, at_most, Limit, _)-_, Proofs), Limits),
    same_limit(Name, Place, Limits).

proofs(Level, Name, Definition, Weight, Proofs) :-
    catch(proofs_at(Level, Name, Definition, Weight, Proofs), refine(Finer),
          proofs(Finer, Name, Definition, Weight, Proofs)).

proofs_at(Level, Name, Definition, Weight, Proofs) :-
    proof_goal(Definition, Kind, Amount, Notes, Goal),
    plan_goal(Goal, ground, Goal, Plan),
    answers(Plan, any, context(Level, Anchor, top), proof(Anchor, Kind, Amount, Notes), Found),
    Definition = defined(Place, _, _),
    maplist(finished(Name, Place, Weight), Found, Proofs).

% Findings are told apart by their notes, so these must show where the anchor is.
finished(Name, Place, Weight, proof(Anchor, Kind0, Amount0, Notes)-Condition,
         proof(Anchor, Kind, Amount, Notes)-Condition) :-
    valid_proof(Name, Place, Kind0, Amount0, Notes),
    ( nonvar(Anchor), \+ memberchk('$relative'(_, _), Notes) -> throw(refine(slots)) ; true ),
    weighed(Weight, Kind0, Amount0, Kind, Amount).
