:- scale([c, d, e, f, g, a, b]).
:- rhythms([[3], [2, 1], [1, 2], [1, 1, 1]]).

% The list is the pattern, so many times over.
repeats(List, Length, Times) :-
    length(Pattern, Length), length(Copies, Times), maplist(=(Pattern), Copies), append(Copies, List).

require(talea, [], repeats(Lengths, 6, 4)) :- findall(D, duration(_, D), Lengths).
require(color, [], repeats(Pitches, 8, 3)) :- findall(P, (note(N), pitch(N, P)), Pitches).
require(final, [N], pitch(N, d4)) :- last_note(N).
require(smooth, [A, B], between(1, 2, Size)) :- next(A, B), steps(A, B, S), Size is abs(S).

% Costs
avoid(seesaw, 1, [A, C]) :- next(A, B), next(B, C), steps(A, C, 0).
avoid(leap, 0.5, [A, B]) :- next(A, B), leap(A, B).
avoid(tritone, 2, [A, C]) :- next(A, B), next(B, C), interval(A, C, aug4).
prefer(reciting_note, 1, [N]) :- strong(N), pitch(N, a4).
prefer(long_close, 2, [N]) :- last_note(N), duration(N, 3).
