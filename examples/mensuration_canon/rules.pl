:- extends("../two_parts.pl").

require(half_speed, [A, B], steps(A, B, -11)) :-
    voice(A, 1), onset(A, T), U is 2 * T, voice(B, 2), onset(B, U), \+ last_note(B).
