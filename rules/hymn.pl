% What `compose` holds a new chorale to: ranges, parallels and firm cadences. It reads no chords.

:- extends('topics/pulses.pl').
:- extends('topics/phrases.pl').

:- range(1, c4, a5), range(2, f3, d5), range(3, c3, a4), range(4, e2, d4).

%!  out_of_range
%   Each voice keeps to its singers' range.
forbid(out_of_range, [N]) :- beyond_range(N).

message(out_of_range, "{1} is outside the range of the {voice 1}.").
breaks(out_of_range, "C6; E4; G3; C3").
keeps(out_of_range, "C5; E4; G3; C3").

%!  no_cadence
%   A phrase ends on a triad in root position, which the bass reaches by a fifth, a fourth or a step.
forbid(no_cadence, Notes) :-
    phrase_end(Time), \+ cadence(Time, _, _, _), lowest(Time, Bass),
    (   root_position(Time, _), onset(Bass, Time), next(Before, Bass)
    ->  Notes = [Bass, Before]
    ;   findall(N, sounding(_, Time, N), Notes)
    ).

message(no_cadence, "The phrase ends on {1} without a cadence. End it on a triad in root position, which the bass reaches by a fifth, a fourth or a step.").
breaks(no_cadence, "C5 C5; G4 G4; C4 E4; E3 C3").
keeps(no_cadence, "B4 C5; G4 G4; D4 E4; G3 C3").
