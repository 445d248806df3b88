% A teacher's own rules, on top of Fux's.

:- extends(fux).
:- drop(repeated_note).
:- weight(voice_crossing, hard).

%!  wide_leap
%   The counterpoint leaps no further than a third.
forbid(wide_leap, [A, B]) :-
    counterpoint(A), next(A, B),
    steps(A, B, Steps), abs(Steps) > 2.

message(wide_leap, "{1} leaps to {2}.").
breaks(wide_leap, "A4 D5; D4 F4").
keeps(wide_leap, "A4 C5; D4 E4").

%!  high_note
%   Our altos tire above D5.
avoid(high_note, 3, [N]) :- counterpoint(N), direction(d5, N, up).

breaks(high_note, "F5; D4").
keeps(high_note, "D5; D4").
