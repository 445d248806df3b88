:- scale([d, e, g, a]).
:- rhythms([[1, 1], [1, rest(1)], [rest(1), 1], [rest(2)]]).

choice(delay(Voice), Beats) :- between(2, 4, Voice), between(1, 15, Beats).
strikes(Voice, T) :- voice(N, Voice), onset(N, T).

require(opening, [], strikes(1, 0)).
require(in_order, [], (A < B, B < C)) :- chosen(delay(2), A), chosen(delay(3), B), chosen(delay(4), C).
require(canon, [N], strikes(Voice, U)) :-
    voice(N, 1), onset(N, T), chosen(delay(Voice), D), U is (T + D) mod 16.
require(no_gap, [], strikes(_, T)) :- between(0, 15, T).
forbid(overlap, [A, B]) :- together(A, B).
at_least(four_strokes, 4, [N]) :- voice(N, 1).

% Costs
avoid(stutter, 1, [A, B]) :- next(A, B).
avoid(too_regular, 1, [N]) :- voice(N, 1), onset(N, T), member(Gap, [4, 8]), U is T + Gap, strikes(1, U).
