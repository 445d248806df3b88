:- module(conditions,
          [ forget_conditions/0, identify/2, redefine/2, defined/2, both/3, either/2, negation/2, decided/3, first/4,
            counted/3, at_least/3, coalesced/3
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).

/** <module> Conditions on the unknowns of a score

A condition is an ordered list of Key-Mask, all of which hold; [] is true, and
what would be false fails instead. Mask is a set of values, as bits:

  - shape(N): the note's shape (onset and length), where bit 0 is "absent" (see shapes.pl);
  - pitch(N), pitches(A, B): its pitch, or the pitches of two notes;
  - choice(Index): which value a choice has, where bit 0 is "none";
  - node(Id): the outcome of a node of values.pl;
  - count(Id): how many of the conditions defined as Id hold;
  - some(Id): bit 0 if any of them holds, else bit 1.

A negative mask is the complement of a set.
*/

:- dynamic defined/2.   % Id, Conditions or a node

forget_conditions :-
    retractall(defined(_, _)),
    ( nb_current(condition_ids, Old) -> trie_destroy(Old) ; true ),
    trie_new(Trie), nb_setval(condition_ids, Trie),
    flag(conditions, _, 0).

identify(Conditions, Id) :-
    nb_getval(condition_ids, Trie),
    (   trie_lookup(Trie, Conditions, Id) -> true
    ;   flag(conditions, Id, Id + 1), trie_insert(Trie, Conditions, Id), assertz(defined(Id, Conditions))
    ).

redefine(Id, Conditions) :- retractall(defined(Id, _)), assertz(defined(Id, Conditions)).

%!  both(+A, +B, -Both) is semidet.
both([], B, B) :- !.
both(A, [], A) :- !.
both([KA-MA | As], [KB-MB | Bs], Both) :-
    compare(Order, KA, KB),
    (   Order == (=) -> Mask is MA /\ MB, Mask =\= 0, Both = [KA-Mask | Rest], both(As, Bs, Rest)
    ;   Order == (<) -> Both = [KA-MA | Rest], both(As, [KB-MB | Bs], Rest)
    ;   Both = [KB-MB | Rest], both([KA-MA | As], Bs, Rest)
    ).

%!  either(+Conditions, -Any) is semidet.
%   What all the alternatives imply stays in sight, so that it can still prune.
either([Only], Only) :- !.
either(Conditions, Any) :-
    sort(Conditions, [First | Others]),
    (   First == [] -> Any = []
    ;   join_neighbours(Others, First, [Head | Tail]),
        (   Tail == [] -> Any = Head
        ;   foldl(hull, Tail, Head, Hull),
            maplist(beyond(Hull), [Head | Tail], Rests),
            (   memberchk([], Rests) -> Any = Hull
            ;   identify(Rests, Id), both(Hull, [some(Id)-1], Any)
            )
        )
    ).

join_neighbours([], Last, [Last]).
join_neighbours([Next | Rest], Current, Joined) :-
    (   joined(Current, Next, _, Union) -> join_neighbours(Rest, Union, Joined)
    ;   Joined = [Current | More], join_neighbours(Rest, Next, More)
    ).

% The two differ in the mask of one key, where they share the values Overlap.
joined([Key-MA | As], [Key-MB | Bs], Overlap, Union) :-
    (   MA =:= MB -> Union = [Key-MA | Rest], joined(As, Bs, Overlap, Rest)
    ;   As == Bs, Overlap is MA /\ MB, Mask is MA \/ MB,
        ( Mask =:= -1 -> Union = As ; Union = [Key-Mask | As] )
    ).

hull(_, [], []) :- !.
hull(Condition, [Key-Mask | Rest], Hull) :-
    (   memberchk(Key-Other, Condition), Union is Mask \/ Other, Union =\= -1,
        ( Mask =:= Other ; Key = shape(_) )
    ->  Hull = [Key-Union | More]
    ;   Hull = More
    ),
    hull(Condition, Rest, More).

beyond(Hull, Condition, Rest) :- subtract(Condition, Hull, Rest).

%!  coalesced(+A, +B, -Union) is semidet.
%   A and B never hold together, and one condition says that either does.
coalesced(A, B, Union) :- joined(A, B, 0, Union).

%!  negation(+Condition, -Not) is semidet.
negation([Key-Mask], [Key-Not]) :- !, Not is \ Mask.
negation([A, B | Rest], [some(Id)-(-2)]) :- identify([[A, B | Rest]], Id).

%!  decided(+Condition, -Holds, -Not)
%   Holds is Condition, in a form that both/3 sees to exclude Not. Not is `never` if it always holds.
decided([], [], never) :- !.
decided(Condition, Holds, Not) :-
    negation(Condition, Not), negation(Not, Named), both(Condition, Named, Holds).

%!  first(+Answers, +None, -Outcome, -Condition) is nondet.
%   Under Condition, Outcome is some(Values) for the first Values-Holds that holds, or none.
first([], None, none, None).
first([Values-Holds | Later], None, Outcome, Condition) :-
    (   Outcome = some(Values), both(None, Holds, Condition)
    ;   negation(Holds, Not), both(None, Not, Long), named(Long, Still),
        first(Later, Still, Outcome, Condition)
    ).

% The same condition, in one literal when it is long.
named(Condition, Short) :-
    (   Condition = [_, _, _, _ | _] -> identify([Condition], Id), Short = [some(Id)-1] ; Short = Condition ).

%!  counted(+Conditions, -Count, -Condition) is nondet.
%   Under Condition, exactly Count of Conditions hold.
counted(Conditions, Count, Condition) :-
    partition(==([]), Conditions, Sure, Unsure),
    length(Sure, Least), length(Unsure, Spread),
    (   Spread =:= 0 -> Count = Least, Condition = []
    ;   identify(Unsure, Id),
        between(0, Spread, Extra), Count is Least + Extra,
        Mask is 1 << Extra, Condition = [count(Id)-Mask]
    ).

%!  at_least(+Conditions, +Count, -Condition) is semidet.
%   Under Condition, Count or more of Conditions hold.
at_least(Conditions, Count, Condition) :-
    partition(==([]), Conditions, Sure, Unsure),
    length(Sure, Least), length(Unsure, Spread), Lacking is Count - Least,
    (   Lacking =< 0 -> Condition = []
    ;   Lacking =:= 1 -> either(Unsure, Condition)
    ;   Lacking =< Spread, identify(Unsure, Id), Mask is -1 << Lacking, Condition = [count(Id)-Mask]
    ).
