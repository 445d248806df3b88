% An all-interval twelve-tone row, in bars of 5/8.

:- scale(chromatic).
:- range(c4, b4).
:- metre(5/8).
:- rhythms([[1, 1r2, 1]]).

%!  repeated_pitch
%   No pitch class comes twice.
forbid(repeated_pitch, [A, B]) :- note(A), note(B), A @< B, semitones(A, B, Gap), Gap mod 12 =:= 0.

breaks(repeated_pitch, "C4/4 D4/8 C4/4").
keeps(repeated_pitch, "C4/4 D4/8 E4/4").

%!  repeated_interval
%   No interval, counted upward within the octave, comes twice.
forbid(repeated_interval, [A, B, C, D]) :-
    next(A, B), next(C, D), A @< C,
    between(1, 11, Size), rises(A, B, Size), rises(C, D, Size).

rises(A, B, Size) :- semitones(A, B, Gap), Gap mod 12 =:= Size.

breaks(repeated_interval, "C4/4 D4/8 E4/4").
keeps(repeated_interval, "C4/4 D4/8 F4/4").
