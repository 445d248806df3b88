% Where the four voices lie.

:- extends('words.pl').

:- range(1, c4, a5), range(2, f3, d5), range(3, c3, a4), range(4, e2, d4).

%!  out_of_range
%   No voice goes more than a major third beyond its singers' range.
forbid(out_of_range, [N]) :- written(N), beyond_range_by(N, 5).

% In semitones.
beyond_range_by(N, Least) :-
    voices(4), voice(N, Voice), range(Voice, Lowest, Highest),
    ( semitones(N, Lowest, Below), Below >= Least ; semitones(Highest, N, Above), Above >= Least ).

message(out_of_range, "{1} is far outside the range of the {voice 1}.").
breaks(out_of_range, "E6; E4; G3; C3").
keeps(out_of_range, "C5; E4; G3; C3").

%!  edge_of_range
%   A voice is seldom at the very end of its range, or beyond.
avoid(edge_of_range, 2, [N]) :- written(N), beyond_range_by(N, 0), \+ beyond_range_by(N, 5).

message(edge_of_range, "{1} is at the edge of the range of the {voice 1}.").
breaks(edge_of_range, "C5; E4; C3; C3").
keeps(edge_of_range, "C5; E4; G3; C3").

% Upper sounds with Lower, in the voice just above.
neighbours(Lower, Upper) :- voice(Upper, Voice), Below is Voice + 1, together(Lower, Upper), voice(Lower, Below).

%!  wide_spacing
%   Soprano and alto, and alto and tenor, stay within an octave of each other.
forbid(wide_spacing, [Lower, Upper]) :-
    voices(Count), Count > 3, neighbours(Lower, Upper), \+ bass(Lower), steps(Lower, Upper, Steps), Steps > 7.

message(wide_spacing, "The {voice 2}'s {2} is {interval 1 2} above the {voice 1}'s {1}. Keep them within an octave.").
breaks(wide_spacing, "G5; E4; C4; C3").
keeps(wide_spacing, "E5; E4; G3; C3").

%!  crossing
%   No voice goes above the one that is written above it.
avoid(crossing, 8, [Lower, Upper]) :- neighbours(Lower, Upper), direction(Lower, Upper, down).

message(crossing, "The {voice 1}'s {1} lies above the {voice 2}'s {2}. It should stay below.").
breaks(crossing, "C5; E4; G4; C3").
keeps(crossing, "C5; G4; E4; C3").

%!  overlap
%   When two neighbouring voices move together, neither passes the note that the other has just left.
avoid(overlap, 2.5, Notes) :-
    neighbours(Low, High), onset(Low, Time), onset(High, Time), in_phrase(LowBefore, Low), next(HighBefore, High),
    ( direction(HighBefore, Low, up), Notes = [Low, HighBefore] ; direction(LowBefore, High, down), Notes = [High, LowBefore] ).

message(overlap, "The {voice 1} moves to {1}, past the {2} that the {voice 2} has just left.").
breaks(overlap, "G4 C5; E4 A4; C4 F4; C3 F3").
keeps(overlap, "G4 A4; E4 F4; C4 C4; C3 F3").
