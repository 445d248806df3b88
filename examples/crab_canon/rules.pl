:- extends("../two_parts.pl").

line(Voice, Notes) :- findall(N, voice(N, Voice), Notes).
octave_below(A, B) :- steps(A, B, -7).

require(crab, Lower, maplist(octave_below, Backward, Lower)) :-
    line(1, Upper), reverse(Upper, Backward), line(2, Lower).
