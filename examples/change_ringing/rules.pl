:- scale([g, a, b, c]).

row(Bar, Bells) :- between(1, 25, Bar), findall(P, (bar(N, Bar), pitch(N, P)), Bells).

% Some neighbours swap places, and the rest stay.
change([], []).
change([A|Old], [A|New]) :- change(Old, New).
change([A, B|Old], [B, A|New]) :- change(Old, New).

require(neighbours_swap, [], change(Old, New)) :- row(Bar, Old), Next is Bar + 1, row(Next, New).
require(every_row_once, [], is_set(Rows)) :- findall(Row, (row(Bar, Row), Bar < 25), Rows).

% Costs
avoid(lying_still, 1, [A, B]) :- note(A), onset(A, T), U is T + 4, onset(B, U), steps(A, B, 0).
