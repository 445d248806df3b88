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

message(dissonant_leap, "The {voice 1} moves by {interval 1 2} from {1} to {2}, which is hard to sing. Use a major, minor or perfect interval.").
breaks(dissonant_leap, "F4 B4; D4 G4").
breaks(dissonant_leap, "C5 C#5; F4 E4").
keeps(dissonant_leap, "F4 Bb4; D4 G4").

%!  large_leap
%   The melody never leaps a major sixth, a seventh, or more than an octave.
forbid(large_leap, [A, B]) :- counterpoint(A), next(A, B), too_far(A, B).

too_far(A, B) :- interval(A, B, Interval), memberchk(Interval, [maj6, min7, maj7]).
too_far(A, B) :- steps(A, B, Steps), abs(Steps) > 7.

message(large_leap, "The {voice 1} leaps {interval 1 2} from {1} to {2}. Beyond a fifth, only a minor sixth or an octave is allowed.").
breaks(large_leap, "F4 D5; D4 F4").
keeps(large_leap, "A4 F5; D4 D4").

%!  falling_sixth
%   A minor sixth is better leapt upward than downward.
avoid(falling_sixth, 4, [A, B]) :- counterpoint(A), next(A, B), steps(A, B, -5).

message(falling_sixth, "The {voice 1} falls a sixth from {1} to {2}. A sixth is easier to sing upward.").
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

message(unrecovered_leap, [A, B, _], "The {voice 1} leaps {interval 1 2} down from {1} to {2}, and goes on to {3}. Turn back with a step up.") :-
    direction(A, B, down).
message(unrecovered_leap, "The {voice 1} leaps {interval 1 2} up from {1} to {2}, and goes on to {3}. Turn back with a step down.").
breaks(unrecovered_leap, "A4 D5 E5; F4 F4 E4").
keeps(unrecovered_leap, "A4 D5 C5; F4 F4 E4").

%!  two_leaps_one_way
%   Two leaps in a row should not go the same way, least of all to a seventh or a ninth.
avoid(two_leaps_one_way, Cost, [A, B, C]) :-
    counterpoint(A), next(A, B), leap(A, B), moves(A, B, Way),
    next(B, C), leap(B, C), direction(B, C, Way),
    ( consonant(A, C) -> Cost = 2.5 ; Cost = 7 ).

message(two_leaps_one_way, "{1}, {2} and {3} make two leaps in the same direction, across {interval 1 3}. Turn back after the first, or make one a step.").
breaks(two_leaps_one_way, "F4 A4 C5; D4 F4 E4").
keeps(two_leaps_one_way, "F4 C5 A4; D4 E4 F4").

%!  three_leaps
%   A melody should not leap three times in a row.
avoid(three_leaps, Cost, [A, B, C, D]) :-
    counterpoint(A), ( in_bass(A) -> Cost = 0.75 ; Cost = 2.5 ),
    next(A, B), leap(A, B), next(B, C), leap(B, C), next(C, D), leap(C, D).
:- quiet(three_leaps, 1).

message(three_leaps, "The {voice 1} leaps three times in a row, from {1} to {4}. Put a step between.").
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

message(tritone_outline, "The {voice 1} runs from {1} to {2}, {interval 1 2}, and turns there. Go a step further, or turn sooner.").
breaks(tritone_outline, "G4 F4 G4 A4 B4 A4").
keeps(tritone_outline, "G4 F4 G4 A4 B4 C5").

%!  accented_leap
%   In quarters, the melody should not leap upward from the first or third quarter.
avoid(accented_leap, 2.5, [A, B]) :-
    in_species(A, [3, 5]), quarter(A), accented(A),
    next(A, B), steps(A, B, Steps), Steps > 1.

message(accented_leap, "{1} leaps up to {2} from an accented quarter. Leap upward from a weak one.").
breaks(accented_leap, "F4/4 A4/4 G4/4 F4/4 | E4; D4 C4").
keeps(accented_leap, "A4/4 F4/4 G4/4 A4/4 | G4; D4 C4").

%!  repeated_note
%   First species may repeat a note now and then, and fifth species may anticipate one.
avoid(repeated_note, Cost, [A, B]) :-
    exercise, in_species(A, [1, 5]), next(A, B), interval(A, B, p1),
    ( in_species(A, [1]) ; anticipates(A) ),
    (   next(Before, A), steps(Before, A, 0) -> Cost = 6
    ;   next(Held, A), tied(Held), anticipates(A) -> Cost = 1.5
    ;   many_voices, in_species(A, [1]) -> Cost = 0.75
    ;   Cost = 2.5
    ).
:- quiet(repeated_note, 1.5).

% A weak quarter, reached by a step down, that comes after a tie or before a longer note.
anticipates(N) :-
    in_species(N, [5]), quarter(N), \+ accented(N), next(Before, N), steps(Before, N, -1),
    ( tied(Before) ; next(N, After), lasts(After, Quarters), Quarters > 1 ).

message(repeated_note, "The {voice 1} repeats {1}. A line that moves on is livelier.").
breaks(repeated_note, "A4 A4; D4 F4").
keeps(repeated_note, "A4 G4; D4 E4").
keeps(repeated_note, "C5 C#5; F4 E4").

%!  restruck_note
%   Outside first species, a note is not struck twice in a row, except as an anticipation.
forbid(restruck_note, [A, B]) :-
    exercise, in_species(A, [2, 3, 4, 5]), next(A, B), interval(A, B, p1),
    \+ anticipates(A), \+ ( many_voices, last_note(B), strong(A) ).

message(restruck_note, "The {voice 1} strikes {1} twice in a row. Outside first species, move to another note or tie the two.").
breaks(restruck_note, "A4/2 A4/2 | G4; D4 E4").
breaks(restruck_note, "r/2 A4/2 | D5/4 C5/4 C5/4 F4/4 | G4; D4 F4 E4").
keeps(restruck_note, "r/2 A4/2~ | A4/4 G4/4 G4/2~ | G4/2 F#4/2 | G4; D4 B3 A3 G3").
