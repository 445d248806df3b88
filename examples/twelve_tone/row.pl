% An all-interval twelve-tone row, in bars of 5/8.

:- scale(chromatic).
:- range(c4, b4).
:- metre(5/8).
:- rhythms([[1, 1r2, 1]]).

%!  repeated_pitch
%   No pitch class comes twice.
require(repeated_pitch, Row, is_set(Classes)) :- findall(N, note(N), Row), maplist(pitch_class, Row, Classes).

%!  repeated_interval
%   No interval, counted upward within the octave, comes twice.
require(repeated_interval, [], is_set(Sizes)) :-
    findall(Size, (next(A, B), semitones(A, B, S), Size is S mod 12), Sizes).
