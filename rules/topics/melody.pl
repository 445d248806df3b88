% How the counterpoint gets from one note to the next.

:- extends('basics.pl').

%!  dissonant_leap
%   The melody never moves by an augmented or diminished interval, such as the tritone.
%   In a choir, a voice in whole notes may at a pinch take back the mode's flat.
forbid(dissonant_leap, [A, B]) :- counterpoint(A), next(A, B), altered(A, B), \+ takes_back_flat(A, B).
avoid(dissonant_leap, 8, [A, B]) :- counterpoint(A), next(A, B), takes_back_flat(A, B).

takes_back_flat(A, B) :- many_voices, in_species(A, [1]), ficta(A, _), degree(A, _, -1), interval(A, B, aug1), in_scale(B).

altered(A, B) :-
    simple_interval(A, B, Interval),
    \+ memberchk(Interval, [p1, min2, maj2, min3, maj3, p4, p5, min6, maj6, min7, maj7, p8]).

message(dissonant_leap, "{1} to {2} is an augmented or diminished interval, which is hard to sing.").
breaks(dissonant_leap, "F4 B4; D4 G4").
breaks(dissonant_leap, "C5 C#5; F4 E4").
keeps(dissonant_leap, "F4 Bb4; D4 G4").

%!  large_leap
%   The melody never leaps a major sixth, a seventh, or more than an octave.
forbid(large_leap, [A, B]) :- counterpoint(A), next(A, B), too_far(A, B).

too_far(A, B) :- interval(A, B, Interval), memberchk(Interval, [maj6, min7, maj7]).
too_far(A, B) :- steps(A, B, Steps), abs(Steps) > 7.

message(large_leap, "{1} to {2} is too large a leap: only a minor sixth or an octave may exceed a fifth.").
breaks(large_leap, "F4 D5; D4 F4").
keeps(large_leap, "A4 F5; D4 D4").

%!  falling_sixth
%   A minor sixth is better leapt upward than downward.
avoid(falling_sixth, 4, [A, B]) :- counterpoint(A), next(A, B), steps(A, B, -5).

message(falling_sixth, "{1} falls a sixth to {2}.").
breaks(falling_sixth, "C5 E4; A3 C4").
keeps(falling_sixth, "E4 C5; C4 A3").

%!  unrecovered_leap
%   After a leap of a fourth or more, the melody turns back by step. The bass of a choir need not.
avoid(unrecovered_leap, Cost, [A, B, C]) :-
    counterpoint(A), \+ in_bass(A), next(A, B), wide_leap(A, B), moves(A, B, Way),
    next(B, C),
    (   direction(B, C, Way) -> Cost = 3
    ;   \+ step(B, C), Cost = 1.5
    ).

message(unrecovered_leap, "The leap from {1} to {2} is not followed by a step back.").
breaks(unrecovered_leap, "A4 D5 E5; F4 F4 E4").
keeps(unrecovered_leap, "A4 D5 C5; F4 F4 E4").

%!  two_leaps_one_way
%   Two leaps in a row should not go the same way, least of all to a seventh or a ninth.
avoid(two_leaps_one_way, Cost, [A, B, C]) :-
    counterpoint(A), next(A, B), leap(A, B), moves(A, B, Way),
    next(B, C), leap(B, C), direction(B, C, Way),
    ( consonant(A, C) -> Cost = 2.5 ; Cost = 7 ).

message(two_leaps_one_way, "{1}, {2} and {3} make two leaps in the same direction.").
breaks(two_leaps_one_way, "F4 A4 C5; D4 F4 E4").
keeps(two_leaps_one_way, "F4 C5 A4; D4 E4 F4").

%!  three_leaps
%   A melody should not leap three times in a row.
avoid(three_leaps, Cost, [A, B, C, D]) :-
    counterpoint(A), ( in_bass(A) -> Cost = 0.75 ; Cost = 2.5 ),
    next(A, B), leap(A, B), next(B, C), leap(B, C), next(C, D), leap(C, D).

message(three_leaps, "The melody leaps three times in a row, from {1} to {4}.").
breaks(three_leaps, "F4 C5 A4 D5; D4 E4 F4 D4").
keeps(three_leaps, "F4 C5 A4 B4; D4 E4 F4 D4").

%!  tritone_outline
%   A run in one direction should not turn back just when it has spanned a tritone.
avoid(tritone_outline, 3, [A, B]) :-
    counterpoint(A), next(A, Second), moves(A, Second, Way),
    goes_on(Second, Way, Third),
    ( B = Third ; goes_on(Third, Way, B) ),
    interval(A, B, Interval), memberchk(Interval, [aug4, dim5]),
    \+ goes_on(B, Way, _).

goes_on(N, Way, After) :- next(N, After), direction(N, After, Way).

message(tritone_outline, "The melody runs from {1} to {2}, a tritone, and turns there.").
breaks(tritone_outline, "G4 F4 G4 A4 B4 A4").
keeps(tritone_outline, "G4 F4 G4 A4 B4 C5").

%!  accented_leap
%   In quarters, the melody should not leap upward from the first or third quarter.
avoid(accented_leap, 2.5, [A, B]) :-
    in_species(A, [3, 5]), quarter(A), accented(A),
    next(A, B), steps(A, B, Steps), Steps > 1.

message(accented_leap, "{1} leaps up to {2} from an accented quarter.").
breaks(accented_leap, "F4/4 A4/4 G4/4 F4/4 | E4; D4 C4").
keeps(accented_leap, "A4/4 F4/4 G4/4 A4/4 | G4; D4 C4").

%!  repeated_note
%   First species may repeat a note now and then, and fifth species may anticipate one.
avoid(repeated_note, Cost, [A, B]) :-
    exercise, in_species(A, [1, 5]), next(A, B), interval(A, B, p1),
    ( in_species(A, [1]) ; anticipates(A) ),
    (   next(Before, A), steps(Before, A, 0) -> Cost = 6
    ;   many_voices, in_species(A, [1]) -> Cost = 0.75
    ;   Cost = 2.5
    ).

% A weak quarter, reached by a step down, that comes after a tie or before a longer note.
anticipates(N) :-
    in_species(N, [5]), quarter(N), \+ accented(N), next(Before, N), steps(Before, N, -1),
    ( tied(Before) ; next(N, After), lasts(After, Quarters), Quarters > 1 ).

message(repeated_note, "{1} is repeated.").
breaks(repeated_note, "A4 A4; D4 F4").
keeps(repeated_note, "A4 G4; D4 E4").
keeps(repeated_note, "C5 C#5; F4 E4").

%!  restruck_note
%   Outside first species, a note is not struck twice in a row, except as an anticipation.
forbid(restruck_note, [A, B]) :-
    exercise, in_species(A, [2, 3, 4, 5]), next(A, B), interval(A, B, p1),
    \+ anticipates(A), \+ ( many_voices, last_note(B), strong(A) ).

message(restruck_note, "{1} is struck twice in a row.").
breaks(restruck_note, "A4/2 A4/2 | G4; D4 E4").
breaks(restruck_note, "r/2 A4/2 | D5/4 C5/4 C5/4 F4/4 | G4; D4 F4 E4").
keeps(restruck_note, "r/2 A4/2~ | A4/4 G4/4 G4/2~ | G4/2 F#4/2 | G4; D4 B3 A3 G3").
