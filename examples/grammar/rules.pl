:- scale([g, a, b, c, d, e, fs]).

sentence --> idea(I), link, idea(I), link, figure(F), link, figure(F), link, figure(_), step.
idea(F-Step-Fall) --> figure(F), [Step, Fall], { member(Step, [1, -1]), member(Fall, [-1, -2]) }.

figure(run_up)   --> [1, 1, 1].
figure(run_down) --> [-1, -1, -1].
figure(turn)     --> [1, -1, -1].
figure(arpeggio) --> [2, 2, -2].
figure(thirds)   --> [-2, 1, -2].

step --> [1] ; [-1].
link --> step ; [2] ; [-2].

require(grammatical, [], phrase(sentence, Moves)) :- findall(S, (next(A, B), steps(A, B, S)), Moves).

% Costs
root(N, Root) :- bar(N, Bar), nth1(Bar, [1, 1, 5, 5, 6, 4, 5, 1], Root).
prefer(in_chord, 1, [N]) :-
    on_pulse(N), root(N, Root), degree(N, D, _), Above is (D - Root) mod 7, memberchk(Above, [0, 2, 4]).
avoid(same_start, 2, [A, B]) :- strong(A), onset(A, T), U is T + 2, onset(B, U), steps(A, B, 0).
avoid(unresolved, 2, [A]) :- next(A, B), leading_note(A), leap(A, B).
