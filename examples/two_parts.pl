% Plain two-part writing on the white keys, for the canons of the gallery.

:- scale([c, d, e, f, g, a, b]).

%!  singable
%   A voice moves by a second, a third, or a perfect fourth or fifth.
require(singable, [A, B], memberchk(I, [min2, maj2, min3, maj3, p4, p5])) :- next(A, B), interval(A, B, I).

%!  clash
%   A dissonance comes and goes by step, against a note that is held.
forbid(clash, [L, U]) :- together(L, U), dissonant(L, U), \+ passes(L, U), \+ passes(U, L).
passes(N, Held) :- onset(Held, S), onset(N, T), S < T, next(A, N), step(A, N), next(N, B), step(N, B).

%!  parallels
%   No parallel fifths or octaves.
forbid(parallels, [A, B, C, D]) :- motion(A, B, C, D, parallel), perfect(C, D).

% Costs
avoid(leap, 1, [A, B]) :- next(A, B), leap(A, B).
avoid(seesaw, 2, [A, C]) :- next(A, B), next(B, C), steps(A, C, 0).
avoid(hollow, 1, [L, U]) :- together(L, U), perfect(L, U).
avoid(abrupt_close, 4, [A, B]) :- next(A, B), last_note(B), leap(A, B).
