:- extends("../two_parts.pl").

require(mirror, [A, B], (steps(d4, A, Up), steps(B, d4, Up))) :-
    voice(A, 1), onset(A, T), U is T + 4, voice(B, 2), onset(B, U), \+ last_note(B).
