% Free two-part writing, as in an invention: no cantus, any rhythm, and lines that may be played as well as sung.
%
% The errors are parallel fifths and octaves, and a dissonance that nothing explains. What else the strict
% style forbids is here a warning, or only ranks the solver's lines.

:- extends('topics/equal_voices.pl').

% These belong to the slow notes of the species. The rules on dissonance are replaced below.
:- drop(struck_dissonance), drop(loose_dissonance), drop(two_dissonances), drop(unresolved_suspension), drop(rough_meeting).
:- drop(hasty_resolution), drop(escaping_suspension), drop(early_close).

:- weight(dissonant_leap, 9), weight(large_leap, 9), weight(seventh_to_octave, 6), weight(delayed_octaves, 6).
:- weight(leaping_eighths, 7).

:- quiet(leaping_eighths), quiet(abrupt_eighths), quiet(accented_leap), quiet(leap_into_cadence).
:- quiet(unrecovered_leap), quiet(two_leaps_one_way), quiet(three_leaps), quiet(falling_sixth), quiet(tritone_outline).
:- quiet(accidental), quiet(changed_note), quiet(wide_spacing), quiet(hollow_suspension).

% A piece may pass through other keys.
:- quiet(aimless_accidental), quiet(whole_tone_to_tonic), quiet(leap_to_leading_note).

% A major sixth is a good leap.
allow(large_leap, [A, B]) :- next(A, B), interval(A, B, maj6).

                /*******************************
                *           PARALLELS          *
                *******************************/

:- drop(parallel_fifths), drop(parallel_octaves), drop(contrary_fifths), drop(direct_fifths), drop(direct_octaves).

%!  parallel_fifths
%   The voices never move the same way from one fifth to another.
forbid(parallel_fifths, [A, B, C, D]) :- consecutive(fifth, A, B, C, D, Way), moves(A, B, Way).

message(parallel_fifths,
        "The {voice 1} and the {voice 3} move in parallel fifths: {1} against {3}, then {2} against {4}. \c
         Put a third or a sixth in place of one.").
breaks(parallel_fifths, "A4 C5; D4 F4").
keeps(parallel_fifths, "A4 D5; D4 G3").

%!  parallel_octaves
%   The voices never move the same way from one octave or unison to another.
forbid(parallel_octaves, [A, B, C, D]) :- consecutive(octave, A, B, C, D, Way), moves(A, B, Way).

message(parallel_octaves,
        "The {voice 1} and the {voice 3} move in parallel octaves or unisons: {1} against {3}, then {2} against {4}. \c
         Put a third or a sixth in place of one.").
breaks(parallel_octaves, "D5 E5; D4 E4").
keeps(parallel_octaves, "G4 C5; G3 C3").

%!  direct_perfects
%   When both voices move the same way into a fifth or an octave, the upper one steps.
avoid(direct_perfects, Cost, [A, B, C, D]) :-
    member(Kind, [fifth, octave]), direct(Kind, A, B, C, D), outer_pair(B, D), ( step(A, B) -> Cost = 2 ; Cost = 6 ).
:- quiet(direct_perfects, 2).

message(direct_perfects,
        "The {voice 1} leaps to {2} as the {voice 3} moves the same way to {4}, which makes {simple interval 2 4}. \c
         Let the {voice 1} step, or the voices move in opposite ways.").
breaks(direct_perfects, "F4 C5; D4 F4").
keeps(direct_perfects, "D5 C5; D4 F4").

%!  contrary_perfects
%   Two fifths or two octaves in a row are weak even in contrary motion.
avoid(contrary_perfects, 9, [A, B, C, D]) :- member(Kind, [fifth, octave]), consecutive(Kind, A, B, C, D, Way), \+ moves(A, B, Way).

message(contrary_perfects,
        "The {voice 1} and the {voice 3} go from {simple interval 1 3} to another by contrary motion, {1} against {3} and \c
         {2} against {4}. Put a third or a sixth in place of one.").
breaks(contrary_perfects, "A4 D5; D4 G3").
keeps(contrary_perfects, "A4 B4; D4 G3").

                /*******************************
                *          DISSONANCE          *
                *******************************/

% N is dissonant with Other when it starts. Two notes that start together are met once.
jars(N, Other) :- note(N), meets(N, Other), \+ ( struck_with(N, Other), together(N, Other) ), discord(N, Other).

comes_by_step(N) :- next(Before, N), step(Before, N).
goes_by_step(N) :- next(N, After), step(N, After).
smooth(N) :- comes_by_step(N), goes_by_step(N).

% N goes on by step, or falls a step after one other note.
resolves(N) :- goes_by_step(N) ; next(N, Between), next(Between, After), steps(N, After, -1).

% A fourth, a tritone or a minor seventh may belong to a chord that one voice spells out.
chordal(A, B) :- simple_interval(A, B, Interval), memberchk(Interval, [p4, aug4, dim5, min7]).

% N sounds through a whole bar, while the other voice passes over it.
pedal(N) :- lasts(N, Quarters), Quarters > 4.

%!  unexplained_dissonance
%   Of two dissonant notes, one resolves by step. Between the beats it is enough to come by step, or to belong to a chord.
forbid(unexplained_dissonance, [N, Other]) :-
    jars(N, Other), \+ resolves(N), \+ resolves(Other), \+ pedal(Other),
    \+ ( \+ on_pulse(N), ( comes_by_step(N) ; struck_with(N, Other), comes_by_step(Other) ) ),
    \+ ( \+ strong(N), chordal(N, Other) ).

message(unexplained_dissonance,
        "The {voice 1}'s {1} makes {simple interval 1 2} with the {voice 2}'s {2}, and neither resolves. \c
         Let one of them go on by step, or use a third, fifth, sixth or octave.").
breaks(unexplained_dissonance, "E4/4 B4/4 G4/2 | C5; C4 | C3").
keeps(unexplained_dissonance, "C5/4 B4/4 A4/2 | C5; C4 | C3").

%!  exposed_dissonance
%   A dissonance is smoothest as a passing note, a neighbour, or a suspension that falls by step.
avoid(exposed_dissonance, Cost, [N, Other]) :-
    jars(N, Other), \+ smooth(N),
    \+ ( struck_with(N, Other) -> smooth(Other) ; on_pulse(N), next(Other, After), steps(Other, After, -1) ),
    ( chordal(N, Other) -> Cost = 6 ; Cost = 8 ).
:- quiet(exposed_dissonance, 6).

message(exposed_dissonance,
        "The {voice 1}'s {1} makes {simple interval 1 2} with the {voice 2}'s {2}, and stands out. \c
         It would be smoother if it were both reached and left by step.").
breaks(exposed_dissonance, "E4/4 B4/4 A4/2 | C5; C4 | C3").
keeps(exposed_dissonance, "C5/4 B4/4 A4/2 | C5; C4 | C3").

%!  heavy_dissonance
%   A dissonance weighs more when both notes are struck, when it is long, and when it comes on the downbeat.
avoid(heavy_dissonance, Cost, [N, Other]) :-
    jars(N, Other), struck_with(N, Other),
    ( strong(N), lasts(N, One), lasts(Other, Another), min(One, Another) >= 1 -> Cost = 9 ; on_pulse(N) -> Cost = 5 ; Cost = 2 ).
avoid(heavy_dissonance, 3, [N, Other]) :-
    jars(N, Other), \+ strong(N), lasts(N, Quarters), Quarters >= 2.
:- quiet(heavy_dissonance, 5).

message(heavy_dissonance,
        "The {voice 1}'s {1} and the {voice 2}'s {2} strike {simple interval 1 2} on the downbeat. \c
         Tie one of them over from the bar before, or use a consonance.").
breaks(heavy_dissonance, "C5 B4 A4; A3 C4 F3").
keeps(heavy_dissonance, "C5 B4 A4; A3 G3 F3").
