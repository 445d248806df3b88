:- module(joining, [joined/3, alike/1]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(conditions).
:- use_module(values).

/** <module> Making one answer of several that exclude each other

After `( leap(A, B) -> Size = big ; Size = small )` there is one answer, in which
Size is a value. So a walk along a melody has one answer, not one for each path.
Answers that name different notes, or lists of different lengths, stay apart.
*/

% Past this, lists of different notes are joined too.
most_apart(64).

%!  joined(+Mode, +Answers, -Fewer)
joined(Mode, Answers, Fewer) :-
    (   Answers = [_, _ | _]
    ->  joined(Mode, apart, Answers, Some), length(Some, Count), most_apart(Most),
        ( Count > Most -> joined(Mode, in_lists, Some, Fewer) ; Fewer = Some )
    ;   Fewer = Answers
    ).

joined(Mode, Notes, Answers, Fewer) :-
    maplist(outlined(Notes), Answers, Outlined),
    ( Mode == any -> keysort(Outlined, Ordered) ; Ordered = Outlined ),
    runs(Ordered, Fewer).

outlined(Notes, Values-Condition, Outline-(Values-Condition)) :-
    ( ground(Values) -> outline(Notes, 0, Values, Outline) ; true ).

%!  alike(+Terms)
%   They are ground, and differ only in numbers, atoms and values.
alike(Terms) :- ground(Terms), maplist(outline(apart, 0), Terms, Outlines), sort(Outlines, [_]).

% Depth counts the lists around a term. The outermost is that of the variables.
outline(Notes, Depth, Term, Outline) :-
    (   ( Term == [] ; is_open_list(Term) ) -> Outline = Term
    ;   ( atomic(Term) ; is_value(Term) ) -> Outline = value
    ;   Term = '$note'(_) -> ( Notes == in_lists, Depth > 1 -> Outline = value ; Outline = Term )
    ;   Term = [Item | Rest]
    ->  Inner is Depth + 1, outline(Notes, Inner, Item, First), outline(Notes, Depth, Rest, Others), Outline = [First | Others]
    ;   compound_name_arguments(Term, Name, Parts), maplist(outline(Notes, Depth), Parts, Outlines),
        compound_name_arguments(Outline, Name, Outlines)
    ).

runs([], []).
runs([Outline-Answer | Later], [One | Fewer]) :-
    run(Later, Outline, [Answer], Backwards, Rest),
    (   Backwards = [One]
    ->  true
    ;   reverse(Backwards, Run), pairs_keys_values(Run, Values, Conditions), either(Conditions, Any),
        maplist(without(Any), Conditions, Telling), pairs_keys_values(Members, Values, Telling),
        picked(1, Members, Picked), One = Picked-Any
    ),
    runs(Rest, Fewer).

run(Answers, Outline, Taken, Run, Rest) :-
    (   Answers = [Same-(Values-Condition) | Later], Same == Outline,
        \+ ( member(_-Other, Taken), both(Condition, Other, _) )
    ->  run(Later, Outline, [Values-Condition | Taken], Run, Rest)
    ;   Run = Taken, Rest = Answers
    ).

without(Common, Condition, Rest) :- subtract(Condition, Common, Rest).
