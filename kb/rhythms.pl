:- module(rhythms, [bar_rhythm/4]).
:- use_module(library(apply)).
:- use_module(library(lists)).

/** <module> The rhythms that the solver may give a free bar

A rhythm lists lengths in quarters. rest(L) is a rest, and tie(L) a note that
is tied over the bar line. Rule files choose among these, or declare their own.
*/

%!  bar_rhythm(?Species, +Metre, ?Place, ?Rhythm)
%   Rhythm fills the first, an inner, the penultimate or the last bar of that species.
%   ?- bar_rhythm(4, 4/4, first, [rest(2), tie(2)]).
bar_rhythm(Species, Count/Unit, Place, Rhythm) :-
    between(1, 5, Species),
    Length is 4 * Count rdiv Unit,
    (   memberchk(Count, [3, 9]) -> Beats = 3 ; Beats = 2 ),
    member(Place, [first, inner, penultimate, last]),
    figure(Species, Beats, Place, Figure),
    Quarter is Length rdiv (2 * Beats),
    maplist(scaled(Quarter), Figure, Rhythm).

scaled(By, rest(Length), rest(Scaled)) :- !, Scaled is Length * By.
scaled(By, tie(Length), tie(Scaled)) :- !, Scaled is Length * By.
scaled(By, Length, Scaled) :- Scaled is Length * By.

% Figures are written for bars of two or three half notes.
figure(Species, Beats, Place, [Whole]) :-
    ( Place == last -> true ; Species == 1 ),
    Whole is 2 * Beats.
figure(Species, Beats, penultimate, Figure) :-
    Species > 1, figure(Species, Beats, inner, Figure), \+ memberchk(tie(_), Figure).
figure(Species, 2, Place, Figure) :- duple(Species, Place, Figure).
figure(Species, 3, Place, Figure) :- triple(Species, Place, Figure).

duple(2, first, [rest(2), 2]).
duple(2, first, [2, 2]).
duple(2, inner, [2, 2]).
duple(3, first, [1, 1, 1, 1]).
duple(3, inner, [1, 1, 1, 1]).
duple(4, first, [rest(2), tie(2)]).
duple(4, first, [rest(2), 2]).
duple(4, inner, [2, tie(2)]).
duple(4, inner, [2, 2]).
duple(5, first, [rest(2), tie(2)]).
duple(5, first, [rest(2), 2]).
duple(5, inner, Figure) :-
    member(Opening, [[2], [1, 1], [1, 1r2, 1r2]]),
    member(Rest, [[tie(2)], [2], [1, 1], [1, 1r2, 1r2]]),
    append(Opening, Rest, Figure),
    Figure \== [1, 1r2, 1r2, 1, 1r2, 1r2].

triple(2, first, [rest(2), 2, 2]).
triple(2, first, [2, 2, 2]).
triple(2, inner, [2, 2, 2]).
triple(3, first, [1, 1, 1, 1, 1, 1]).
triple(3, inner, [1, 1, 1, 1, 1, 1]).
triple(4, Place, [Opening, 2, Last]) :- triple_opening(Place, Opening), member(Last, [tie(2), 2]).
triple(5, first, [rest(2), 2, Last]) :- member(Last, [tie(2), 2]).
triple(5, inner, Figure) :-
    member(Opening, [[2], [1, 1], [1, 1r2, 1r2]]),
    member(Middle, [[2], [1, 1]]),
    member(Rest, [[tie(2)], [2], [1, 1]]),
    append([Opening, Middle, Rest], Figure).

triple_opening(first, rest(2)).
triple_opening(inner, 2).
