% Counterpoint of two to four voices in a major or minor key, as in a fugue.
%
% The errors are about how voices meet, and how the piece ends. A subject may leap as it likes, so
% faults of melody only warn. Countersubjects keep the errors with any of them, or the subject, in the bass.

:- extends('topics/pulses.pl').
:- tonal.
:- weight(contrary_fifths, hard).

:- range(1, c4, c6), range(2, g3, d5), range(3, d2, d4).

                /*******************************
                *          DISSONANCE          *
                *******************************/

% N starts as a dissonance against Other. A tritone is at home in this style.
jars(N, Other) :- note(N), meets(N, Other), discord(N, Other), \+ tritone(N, Other).
tritone(A, B) :- simple_interval(A, B, Interval), memberchk(Interval, [aug4, dim5]).

comes_by_step(N) :- next(Before, N), step(Before, N).
goes_by_step(N) :- next(N, After), step(N, After).
falls_a_step(N) :- next(N, After), steps(N, After, -1).
passes(N) :- comes_by_step(N), goes_by_step(N).

% It resolves by step, or slips in by step between two pulses.
ornament(N) :- goes_by_step(N) ; \+ on_pulse(N), comes_by_step(N).

%!  free_dissonance
%   Of two dissonant notes, one is an ornament or a suspension that falls by step.
forbid(free_dissonance, [N, Other]) :-
    jars(N, Other), \+ ornament(N),
    \+ ( struck_with(N, Other) -> ornament(Other) ; falls_a_step(Other) ).

message(free_dissonance, "The {voice 1}'s {1} makes {simple interval 1 2} with the {voice 2}'s {2}. One of the two must go on by step.").
breaks(free_dissonance, "E4/4 B4/4 G4/2 | C5; C4 | C4").
keeps(free_dissonance, "C5/4 B4/4 A4/2 | C5; C4 | C4").

%!  struck_dissonance
%   Two voices seldom strike a dissonance together, least of all on a pulse.
avoid(struck_dissonance, Cost, [N, Other]) :-
    note(N), together(N, Other), struck_with(N, Other), discord(N, Other),
    ( tritone(N, Other) -> Cost = 0.7 ; on_pulse(N) -> Cost = 5.5 ; Cost = 2 ).
:- quiet(struck_dissonance, 2).

message(struck_dissonance, "The {voice 1}'s {1} and the {voice 2}'s {2} strike {simple interval 1 2} together. Put it between beats, or hold one note over as a suspension.").
breaks(struck_dissonance, "C5 B4 A4; A3 C4 F3").
keeps(struck_dissonance, "C5 B4 A4; A3 G3 F3").

%!  leaping_dissonance
%   A dissonance is smoothest when it passes by step, or is a suspension.
avoid(leaping_dissonance, 3.5, [N, Other]) :-
    jars(N, Other), \+ passes(N), \+ ( struck_with(N, Other) -> passes(Other) ; on_pulse(N), falls_a_step(Other) ).

message(leaping_dissonance, "The {voice 1}'s {1} makes {simple interval 1 2} with the {voice 2}'s {2}. Reach it and leave it by step.").
breaks(leaping_dissonance, "E4/4 B4/4 A4/2 | C5; C4 | C4").
keeps(leaping_dissonance, "C5/4 B4/4 A4/2 | C5; C4 | C4").

%!  suspension
%   A held note that becomes dissonant on a pulse, and falls by step, drives the music on.
prefer(suspension, 2, [Held, N]) :-
    note(N), on_pulse(N), meets(N, Held), \+ struck_with(N, Held), discord(N, Held), falls_a_step(Held).

breaks(suspension, "r/2 C5/2~ | C5/2 B4/2 | C5; E4 | D4 | C4").
keeps(suspension, "C5 | B4 | C5; E4 | D4 | C4").

%!  false_relation
%   Two forms of one note should not sound together.
avoid(false_relation, 9, [Low, High]) :-
    together(Low, High), simple_interval(Low, High, Interval), memberchk(Interval, [aug1, dim8, aug8]).

message(false_relation, "The {voice 1}'s {1} sounds against the {voice 2}'s {2}. Give both the same accidental.").
breaks(false_relation, "F#5 G5; F4 E4").
keeps(false_relation, "F5 G5; F4 E4").

                /*******************************
                *            TEXTURE           *
                *******************************/

%!  hollow_sound
%   Octaves and unisons merge two voices; thirds and sixths keep them apart.
avoid(hollow_sound, Cost, [Low, High]) :-
    together(Low, High), octave(Low, High),
    (   interval(Low, High, p1) -> Cost = 3
    ;   struck_with(Low, High) -> Cost = 1.8
    ;   Cost = 0.3
    ).
:- quiet(hollow_sound, 2).

message(hollow_sound, "The {voice 1} and the {voice 2} merge in {simple interval 1 2} on {1}. A third or a sixth keeps them apart.").
breaks(hollow_sound, "C5; C4").
keeps(hollow_sound, "E5; C4").

%!  rest_parallels
%   A rest of up to half a pulse does not hide fifths or octaves in a row. Nor does a longer one, if the
%   other voice holds on and nothing new is heard.
forbid(rest_parallels, [A, B, C, D]) :-
    note(A), across_rest(A, B, C, D),
    member(Kind, [fifth, octave]), makes(Kind, A, C), makes(Kind, B, D), moves(A, B, Way), moves(C, D, Way).

across_rest(A, B, C, D) :- breathes(A, B), against(A, C), ( next(C, D) ; breathes(C, D) ), struck_with(B, D).
across_rest(A, B, C, D) :-
    \+ next(A, _), \+ breathes(A, _), onset(A, Start), against(A, C), next(C, D), onset(D, Time),
    voice(A, Voice), sounding(Voice, Time, B), onset(B, Time), Time > Start,
    \+ ( onset(_, Between), Between > Start, Between < Time ).

breathes(A, B) :-
    \+ next(A, _), onset(A, Start), duration(A, Length), voice(A, Voice), pulse(Pulse),
    member(Share, [1r8, 1r6, 1r4, 1r3, 1r2]), Time is Start + Length + Share * Pulse,
    sounding(Voice, Time, B), onset(B, Time).

message(rest_parallels, "The {voice 1} and the {voice 3} make {simple interval 1 3} twice, with only a rest between: {1} against {3}, then {2} against {4}. Change one interval.").
breaks(rest_parallels, "B4/8. r/16 C5/2.; E3/4 F3/2.").
breaks(rest_parallels, "B4/4 r/4 C5/2; E3/2 F3/2").
keeps(rest_parallels, "B4/8. r/16 A4/2.; E3/4 F3/2.").
keeps(rest_parallels, "B4/4 r/4 C5/2; G4/4 E4/4 A4/2; E3/2 F3/2").

%!  direct_perfect
%   Two voices should not go the same way into a fifth or an octave, if the upper one leaps.
avoid(direct_perfect, 2, [A, B, C, D]) :-
    both_move(A, B, C, D), perfect(B, D), leap(A, B), moves(A, B, Way), direction(C, D, Way).

message(direct_perfect, "The {voice 1} leaps the same way as the {voice 3} into {simple interval 2 4}, {2} against {4}. Reach it by step, or by contrary motion.").
breaks(direct_perfect, "F4 C5; D4 F4").
keeps(direct_perfect, "D5 C5; D4 F4").

%!  voice_crossing
%   A voice should stay above those that are written below it.
avoid(voice_crossing, 4, [Low, High]) :- together(Low, High), direction(Low, High, down).

message(voice_crossing, "The {voice 1}'s {1} lies above the {voice 2}'s {2}. It should stay below.").
breaks(voice_crossing, "D4; F4").
keeps(voice_crossing, "F4; D4").

%!  wide_spacing
%   Neighbouring voices lie within a tenth, except for the bass.
avoid(wide_spacing, 0.8, [Low, High]) :-
    voices(Bass), together(Low, High), voice(Low, Lower), Lower < Bass, voice(High, Upper), Upper =:= Lower - 1,
    steps(Low, High, Steps), Steps > 9.
:- quiet(wide_spacing).

message(wide_spacing, "The upper voices, {2} and {1}, are {interval 1 2} apart. Keep them within a tenth.").
breaks(wide_spacing, "A5; E4; C3").
keeps(wide_spacing, "G4; E4; C3").

%!  off_harmony
%   While a fugue is being written, its notes follow the chords that are planned, or pass between their notes.
avoid(off_harmony, Cost, [N]) :-
    note(N), outside_chord(N), duration(N, Length), pulse(Pulse),
    ( Length >= Pulse -> Cost = 4.9 ; on_pulse(N) -> Cost = 2.5 ; \+ passes(N), Cost = 3 ).
:- quiet(off_harmony).

%!  six_four
%   While a fugue is being written, its bass has the root or the third of the chord on a pulse.
avoid(six_four, 2, [N]) :- in_bass(N), on_pulse(N), chord_member(N, 3).
:- quiet(six_four).

                /*******************************
                *            MELODY            *
                *******************************/

%!  awkward_leap
%   Augmented and diminished intervals, sevenths and leaps past the octave are hard to follow.
avoid(awkward_leap, 7, [A, B]) :-
    next(A, B), interval(A, B, Interval),
    \+ memberchk(Interval, [p1, min2, maj2, min3, maj3, p4, p5, min6, maj6, p8]).

message(awkward_leap, "The {voice 1} moves by {interval 1 2} from {1} to {2}. That is best kept for a subject.").
breaks(awkward_leap, "F4 B4; D3 G3").
keeps(awkward_leap, "F4 Bb4; D3 G3").

%!  restless_line
%   A line moves mostly by step, and the more so when it is quick. A repeated note halts it.
avoid(restless_line, Cost, [A, B]) :-
    next(A, B), steps(A, B, Steps), Size is abs(Steps), Size =\= 1,
    (   Size =:= 0 -> ( quick(A) -> Cost = 5 ; Cost = 3 )
    ;   quick(A) -> ( Size =:= 2 -> Cost = 1.2 ; Cost = 3 )
    ;   Size =:= 2 -> Cost = 0.4
    ;   Size =< 4 -> Cost = 0.9
    ;   Cost = 3
    ).

quick(N) :- duration(N, Length), pulse(Pulse), 3 * Length < Pulse.
:- quiet(restless_line).

message(restless_line, "The {voice 1} goes from {1} to {2}, where a step would be smoother.").
breaks(restless_line, "C4 C4").
keeps(restless_line, "C4 D4").

%!  leap_runs_on
%   After a leap of a fourth or more the line turns back, and it does not run into one.
avoid(leap_runs_on, 2.5, [A, B, C]) :-
    next(A, B), next(B, C), moves(A, B, Way), direction(B, C, Way), ( wide_leap(A, B) ; wide_leap(B, C) ).
:- quiet(leap_runs_on).

message(leap_runs_on, "{1} {2} {3} go the same way, with a wide leap. A line turns before and after one.").
breaks(leap_runs_on, "C4 G4 A4").
keeps(leap_runs_on, "C4 G4 F4").

%!  seesaw
%   A line that turns back to the note before gets nowhere, least of all if it does so twice.
avoid(seesaw, Cost, [A, B, C]) :-
    next(A, B), next(B, C), steps(A, B, There), There =\= 0, Back is -There, steps(B, C, Back),
    ( next(C, D), steps(C, D, There) -> Cost = 3.5 ; Cost = 0.7 ).
:- quiet(seesaw, 1).

message(seesaw, "The {voice 1} turns from {2} back to {3}, and gets nowhere. Move on to a new note.").
breaks(seesaw, "C4 D4 C4").
keeps(seesaw, "C4 D4 E4").

%!  out_of_range
%   Each of three voices keeps to its instrument's range.
avoid(out_of_range, 3, [N]) :- voices(3), beyond_range(N).

message(out_of_range, "{1} is outside the range of the {voice 1}. Take the passage an octave nearer to its middle.").
breaks(out_of_range, "C5; E4; C1").
keeps(out_of_range, "C5; E4; C3").

                /*******************************
                *           THE CLOSE          *
                *******************************/

closing(N) :- last_note(N), bars(Last), bar(N, Bar), ( Bar =:= Last ; Bar =:= Last - 1, tied(N) ).

%!  ends_away
%   The last chord is the tonic's, with the tonic in the bass.
forbid(ends_away, [N]) :-
    closing(N), degree(N, Degree, _), voices(Bass), ( voice(N, Bass) -> Degree =\= 1 ; \+ memberchk(Degree, [1, 3, 5]) ).

message(ends_away, "The {voice 1} ends on {1}. End on the tonic chord, with the tonic in the bass.").
breaks(ends_away, "C5 B4; C4 G3", [key(c, major)]).
keeps(ends_away, "B4 C5; G3 C3", [key(c, major)]).

%!  leap_to_close
%   No voice leaps more than a fifth into the last chord.
forbid(leap_to_close, [A, N]) :- closing(N), next(A, N), semitones(A, N, Size), abs(Size) > 7.

message(leap_to_close, "The {voice 1} leaps {interval 1 2} from {1} to its last note, {2}. Come from no further than a fifth.").
breaks(leap_to_close, "G4 E5; G3 C3", [key(c, major)]).
keeps(leap_to_close, "D5 E5; G3 C3", [key(c, major)]).

%!  no_cadence
%   The bass comes to its last note from the dominant.
avoid(no_cadence, 10, [A, N]) :- many_voices, voices(Bass), voice(N, Bass), closing(N), next(A, N), \+ degree(A, 5, 0).

message(no_cadence, "The bass closes from {1}. It should come from the dominant.").
breaks(no_cadence, "C5 C5; A4 G4; F3 C3", [key(c, major)]).
keeps(no_cadence, "B4 C5; F4 E4; G3 C3", [key(c, major)]).
