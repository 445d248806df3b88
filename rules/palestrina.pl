% Species counterpoint in the stricter manner that Jeppesen drew from Palestrina.

:- extends(fux).

% Sixths are only leapt upward, and quarters never leap up from an accent.
:- weight(falling_sixth, hard).
:- weight(accented_leap, hard).

% Eighths move by step on both sides.
:- weight(abrupt_eighths, hard).

% In two voices a suspension resolves to a third or a sixth, on the third quarter.
:- weight(hollow_suspension, hard).
:- weight(hasty_resolution, hard).

% The lower neighbour is at home in this style; a dissonant accent is not.
:- drop(dissonant_neighbour).
:- drop(accented_dissonance).

%!  accented_dissonance
%   A quarter on an accent is consonant, unless it passes downward from a longer note.
forbid(accented_dissonance, [N]) :-
    in_species(N, [3, 5]), quarter(N), accented(N), \+ strong(N),
    \+ ( comes_and_goes(N, -1, -1), next(Before, N), \+ short(Before) ), clashes(N).

message(accented_dissonance, "{1} is dissonant on an accented quarter. Make it consonant, or let it pass downward from a longer note.").
breaks(accented_dissonance, "D5/4 B4/4 G4/4 F4/4 | G4; D4 E4").
keeps(accented_dissonance, "A4/2 G4/4 F4/4 | G4; D4 E4").
keeps(accented_dissonance, "D5/4 C5/4 B4/4 A4/4 | G4; D4 E4").

%!  leap_runs_on
%   After a sixth or an octave, the melody turns back.
forbid(leap_runs_on, [A, B, C]) :-
    counterpoint(A), next(A, B), steps(A, B, Steps), abs(Steps) >= 5, moves(A, B, Way),
    next(B, C), direction(B, C, Way).

message(leap_runs_on, "After leaping {interval 1 2} from {1} to {2}, the {voice 1} goes on to {3}. Turn back.").
breaks(leap_runs_on, "D4 D5 E5").
keeps(leap_runs_on, "D4 D5 C5").

%!  top_heavy_curve
%   In a rising or falling curve, the larger interval lies at the bottom.
avoid(top_heavy_curve, 2, [A, B, C]) :-
    counterpoint(A), next(A, B), next(B, C), steps(A, B, First), steps(B, C, Second),
    ( First > 0, Second > First, Second > 2 ; Second < 0, First < Second, First < -2 ).

message(top_heavy_curve, "In {1} {2} {3}, the larger interval lies on top. Going up, leap first; going down, leap last.").
breaks(top_heavy_curve, "D4 E4 A4").
keeps(top_heavy_curve, "D4 G4 A4").

%!  quarters_leap_twice
%   Quarters never make two leaps in the same direction.
forbid(quarters_leap_twice, [A, B, C]) :-
    in_species(A, [3, 5]), quarter(A), next(A, B), quarter(B), leap(A, B), moves(A, B, Way),
    next(B, C), leap(B, C), direction(B, C, Way).

message(quarters_leap_twice, "The quarters {1} and {2} leap twice in one direction, to {3}. Turn back after the first leap.").
breaks(quarters_leap_twice, "D5/4 A4/4 F4/4 G4/4 | A4; D4 F4").
keeps(quarters_leap_twice, "D5/4 A4/4 B4/4 C5/4 | D5; D4 F4").
