% Fifths and octaves in a row, which every style here avoids.

:- extends('basics.pl').

%!  parallel_fifths
%   The voices never move from one fifth to another. Two alone may not even in contrary motion.
forbid(parallel_fifths, [A, B, C, D]) :- consecutive(fifth, A, B, C, D, Way), ( two_voices ; moves(A, B, Way) ).

% Both voices move, from one interval of that kind to another. C to D goes that way.
consecutive(Kind, A, B, C, D, Way) :-
    both_move(A, B, C, D), moves(C, D, Way), makes(Kind, A, C), makes(Kind, B, D), moves(A, B, _).

makes(fifth, A, B) :- fifth(A, B).
makes(octave, A, B) :- octave(A, B).

message(parallel_fifths, [A, B, C, D], "Fifths in a row, by contrary motion: {1} against {3}, then {2} against {4}. In two voices, go from a fifth to another interval.") :-
    direction(A, B, Way), \+ direction(C, D, Way).
message(parallel_fifths, "Parallel fifths between the {voice 1} and the {voice 3}: {1} against {3}, then {2} against {4}. Go from a fifth to a third, sixth or octave.").
breaks(parallel_fifths, "A4 C5; D4 F4").
breaks(parallel_fifths, "A4 D5; D4 G3").
keeps(parallel_fifths, "A4 A4; D4 D4").

%!  parallel_octaves
%   The voices never move from one octave or unison to another. Two alone may not even in contrary motion.
forbid(parallel_octaves, [A, B, C, D]) :- consecutive(octave, A, B, C, D, Way), ( two_voices ; moves(A, B, Way) ).

message(parallel_octaves, [A, B, C, D], "Octaves in a row, by contrary motion: {1} against {3}, then {2} against {4}. In two voices, go from an octave to another interval.") :-
    direction(A, B, Way), \+ direction(C, D, Way).
message(parallel_octaves, [A, B, C, D], "Parallel unisons: the {voice 1} and the {voice 3} both go from {1} to {2}. Go from a unison to a third, fifth or sixth.") :-
    steps(A, C, 0), steps(B, D, 0).
message(parallel_octaves, "Parallel octaves between the {voice 1} and the {voice 3}: {1} against {3}, then {2} against {4}. Go from an octave or unison to a third, fifth or sixth.").
breaks(parallel_octaves, "D5 E5; D4 E4").
keeps(parallel_octaves, "D4 D5; D4 D4").

%!  contrary_fifths
%   Among three voices or more, fifths or octaves in a row by contrary motion are a last resort.
avoid(contrary_fifths, 7, [A, B, C, D]) :-
    many_voices, member(Kind, [fifth, octave]), consecutive(Kind, A, B, C, D, Way), \+ moves(A, B, Way).

message(contrary_fifths, "The {voice 1} and the {voice 3} make {simple interval 1 3} twice, by contrary motion: {1} against {3}, then {2} against {4}. Change one of the intervals.").
breaks(contrary_fifths, "A4 D5; F4 Bb3; D4 G3").
keeps(contrary_fifths, "A4 Bb4; F4 D4; D4 G3").
