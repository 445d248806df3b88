% A melody known only by its contour. Each letter says how a note lies against the one before:
% h higher, l lower, e equal, o unknown. Notes 2 to 5 come back as notes 8 to 11.

:- scale([c, d, e, f, g, a, b]).
:- range(c4, c5).
:- metre(1/4).

contour([o, h, h, l, e, l, l, h, h, l, e, l, l]).
repeats(from(2), at(8), length(4)).

way(h, up).
way(l, down).
way(e, same).

% With one note to a bar, the bar number is the note's position.
position(N, Position) :- bar(N, Position).

%!  off_contour
%   Each note moves as its letter says.
forbid(off_contour, [A, B]) :-
    next(A, B), position(B, Position),
    contour(Letters), nth1(Position, Letters, Letter), way(Letter, Way),
    \+ direction(A, B, Way).

breaks(off_contour, "D4/4 C4/4").
keeps(off_contour, "D4/4 F4/4").

%!  inexact_repeat
%   The repeated stretch has the same pitches.
forbid(inexact_repeat, [N, Echo]) :-
    repeats(from(First), at(Again), length(Length)),
    between(1, Length, Count),
    Here is First + Count - 1, There is Again + Count - 1,
    position(N, Here), position(Echo, There),
    \+ interval(N, Echo, p1).

breaks(inexact_repeat, "D4/4 E4/4 G4/4 F4/4 F4/4 E4/4 D4/4 F4/4").
keeps(inexact_repeat, "D4/4 E4/4 G4/4 F4/4 F4/4 E4/4 D4/4 E4/4").

%!  wide_leap
%   Chant seldom leaps beyond a third.
avoid(wide_leap, 3, [A, B]) :- next(A, B), steps(A, B, Steps), abs(Steps) > 2.

breaks(wide_leap, "D4/4 G4/4").
keeps(wide_leap, "D4/4 F4/4").
