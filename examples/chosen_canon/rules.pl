:- extends("../two_parts.pl").
:- rhythms([[rest(1), 1, 1, 1], [rest(2), 1, 1], [rest(3), 1], [rest(4)]]).

choice(delay, Quarters) :- between(1, 4, Quarters).
choice(steps_below, Steps) :- member(Steps, [3, 4, 7]).

require(entry, [B], onset(B, Delay)) :- chosen(delay, Delay), voice(B, 2), first_note(B).
require(canon, [A, B], steps(B, A, Steps)) :-
    chosen(delay, Delay), chosen(steps_below, Steps),
    voice(A, 1), onset(A, T), U is T + Delay, voice(B, 2), onset(B, U), \+ last_note(B).
