:- module(findings, [findings/2, finding/1, special_messages/3, valid_proof/5, watched/4, announce/2, same_limit/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../score').
:- use_module(directives).
:- use_module(mistakes).
:- use_module(rule_sets).
:- use_module(sandbox, [forget_tables/0]).

/** <module> Checking: running rules as plain Prolog on a finished score
*/

:- meta_predicate watched(+, +, +, 0).
:- multifile working_on/2.      % tells the client, which can kill us

%!  findings(+Name, -Findings)
%   Findings lists found(Kind, Amount, Notes), one for each set of notes that
%   the rule holds of, in score order. An at_most is not yet counted.
%   An at_least has none when it is met, and else found(too_few, [Count, Limit], Notes).
findings(Name, Findings) :-
    occurrences(Name, Found),
    (   rule(Name, defined(_, _, at_least(Limit)), _)
    ->  length(Found, Count),
        (   ( Count >= Limit ; memberchk(found(excuse, _, _), Found) ) -> Findings = []
        ;   maplist(arg(3), Found, Lists), append(Lists, Notes), Findings = [found(too_few, [Count, Limit], Notes)]
        )
    ;   Findings = Found
    ).

occurrences(Name, Findings) :-
    rule(Name, Definition, Weight),
    Definition = defined(Place, _, _),
    proof_goal(Definition, Kind0, Amount0, Notes, Goal),
    setting(bars(Bars)), Budget is 20 000 000 + 200 000 * Bars,
    watched(Name, Place, Budget,
            findall(Set-found(Kind, Amount, Notes),
                    ( Goal,
                      valid_proof(Name, Place, Kind0, Amount0, Notes),
                      weighed(Weight, Kind0, Amount0, Kind, Amount),
                      ( Kind == excuse -> Set = excuse ; sort(Notes, Set) )
                    ),
                    Proofs)),
    findall(Limit, member(_-found(at_most, Limit, _), Proofs), Limits),
    same_limit(Name, Place, Limits),
    keysort(Proofs, Sorted), group_pairs_by_key(Sorted, Groups),
    maplist(gravest, Groups, Findings).

gravest(_-[First | Rest], Gravest) :- foldl(graver, Rest, First, Gravest).

graver(New, Old, Graver) :-
    New = found(Kind, Amount, _), Old = found(OldKind, OldAmount, _),
    (   OldKind \== forbid, ( Kind == forbid ; Amount > OldAmount ) -> Graver = New ; Graver = Old ).

%!  finding(?Head)
%   Head is a forbid/2, avoid/3, prefer/3, at_most/3 or at_least/3 that holds, each once,
%   or a require/3 with a goal that failed.
finding(require(Name, Notes, Failed)) :- !,
    setting(bars(_)), once(sandbox_of_rules:outer_scope(Scope)),
    findall(Set-Name-(Found-Goal),
            ( sandbox_of_rules:rule_holds(Scope, require(Name, Found, Goal)), is_list(Found), sort(Found, Set) ),
            All),
    sort(1, @<, All, Sorted),
    member(_-Name-(Notes-Failed), Sorted).
finding(Head) :-
    Head =.. [Kind, Name | Rest],
    ( Rest = [Notes] -> true ; Rest = [Amount, Notes] ),
    setting(bars(_)),
    findall(Set-(Name-Amount-Found),
            ( rule(Name, _, _), occurrences(Name, Findings), member(found(Kind, Amount, Found), Findings),
              sort(Found, Set)
            ),
            All),
    keysort(All, Sorted),
    member(_-(Name-Amount-Notes), Sorted).

%!  special_messages(+Name, +Findings, -Texts)
%   Texts has, for each finding, what the rule's message/3 says of its notes, or "". It is empty if the rule has none.
special_messages(Name, Findings, Texts) :-
    (   message_goal(Name, _, _, Place, _)
    ->  length(Findings, Count), Budget is 20 000 000 + 200 000 * Count,
        watched(Name, Place, Budget, maplist(special_message(Name), Findings, Texts))
    ;   Texts = []
    ).

special_message(Name, found(_, _, Notes), Text) :-
    (   message_goal(Name, Notes, Found, Place, Goal), call(Goal)
    ->  (   ( string(Found) ; atom(Found) ) -> atom_string(Found, Text)
        ;   mistake(Place, "the third argument of message must be text in double quotes", [])
        )
    ;   Text = ""
    ).

%!  valid_proof(+Name, +Place, +Kind, +Amount, +Notes)
valid_proof(Name, Place, Kind, Amount, Notes) :-
    largest_weight(Most),
    (   \+ ground(Notes), is_list(Notes), nth1(Index, Notes, Note), var(Note)
    ->  mistake(Place, "the rule ~q gives no value to note ~d of its list; \c
                        a variable gets none inside \\+ or forall", [Name, Index])
    ;   \+ ( is_list(Notes), maplist(is_note, Notes) )
    ->  mistake(Place, "the rule ~q must give a list of notes, but gave ~W", [Name, Notes, [max_depth(6), numbervars(true)]])
    ;   Kind == at_most, \+ ( integer(Amount), between(0, Most, Amount) )
    ->  mistake(Place, "the limit of ~q must be a whole number from 0, not ~q", [Name, Amount])
    ;   \+ ( number(Amount), Amount >= 0, Amount =< Most )
    ->  mistake(Place, "the weight of ~q must be a number from 0 to ~d, not ~q", [Name, Most, Amount])
    ;   true
    ).

same_limit(Name, Place, Limits) :-
    (   sort(Limits, [A, B | _])
    ->  mistake(Place, "the rule ~q has two limits, ~w and ~w; give each its own name", [Name, A, B])
    ;   true
    ).

%!  watched(+Name, +Place, +Inferences, :Goal)
%   Runs Goal once, and stops it when it seems never to end.
watched(Name, Place, Budget, Goal) :-
    announce(Name, Place), forget_tables,
    catch(call_with_inference_limit(Goal, Budget, Result), error(Error, _), Result = Error),
    !, forget_tables,
    (   memberchk(Result, [true, !]) -> true
    ;   memberchk(Result, [inference_limit_exceeded, resource_error(_)]) -> throw(endless(Name, Place))
    ;   error_words(Result, Words), mistake(Place, "~w cannot be run: it ~w", [Name, Words])
    ).

announce(Name, Place) :- forall(working_on(Name, Place), true).
