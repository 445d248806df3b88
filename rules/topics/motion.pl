% How any two voices move against each other.

:- extends('parallels.pl').

%!  direct_fifths
%   A fifth is reached by contrary or oblique motion. Among three voices or more this is a wish,
%   strongest for the outer ones.
forbid(direct_fifths, [A, B, C, D]) :- two_voices, direct(fifth, A, B, C, D).
avoid(direct_fifths, Cost, [A, B, C, D]) :- many_voices, direct(fifth, A, B, C, D), exposure(A, B, D, Cost).

direct(Kind, A, B, C, D) :- same_way(A, B, C, D), makes(Kind, B, D), \+ makes(Kind, A, C).

% How plainly it is heard that A goes to B, against D.
exposure(A, B, D, Cost) :-
    (   \+ outer_pair(B, D) -> Cost = 0.6
    ;   step(A, B) -> Cost = 1.5
    ;   Cost = 3.5
    ).

same_way(A, B, C, D) :- both_move(A, B, C, D), moves(C, D, Way), direction(A, B, Way).

message(direct_fifths, "Both voices move the same way into the fifth {2} against {4}.").
breaks(direct_fifths, "F4 C5; D4 F4").
breaks(direct_fifths, "F4 G4; B3 C4").
keeps(direct_fifths, "C5 B4; D4 E4").

%!  direct_octaves
%   An octave or unison is reached by contrary or oblique motion. Among three voices or more this is
%   a wish, strongest for the outer ones.
forbid(direct_octaves, [A, B, C, D]) :- two_voices, direct(octave, A, B, C, D).
avoid(direct_octaves, Cost, [A, B, C, D]) :- many_voices, direct(octave, A, B, C, D), exposure(A, B, D, Cost).

message(direct_octaves, "Both voices move the same way into the octave or unison {2} against {4}.").
breaks(direct_octaves, "B4 E5; D4 E4").
keeps(direct_octaves, "C5 D5; E4 D4").

%!  downbeat_fifths
%   Fifths or octaves on successive downbeats still sound parallel, with the cantus or between
%   the outer voices. Fux excuses them
%   when a leap of a fourth or more comes between.
avoid(downbeat_fifths, 4, [A, B, C, D]) :-
    exercise, in_species(A, [2, 3, 5]), strong(A), struck_with(A, C), ( cantus(C) ; outer_pair(A, C) ),
    next(C, D), moves(C, D, _),
    member(Kind, [fifth, octave]), makes(Kind, A, C),
    next(A, Second), \+ wide_leap(A, Second),
    next_downbeat(Second, B), struck_with(B, D), makes(Kind, B, D).

% Downbeat is the first note after N that starts a bar, at most four notes on.
next_downbeat(N, Downbeat) :- \+ strong(N), downbeat_within(4, N, Downbeat).

downbeat_within(Most, N, Downbeat) :-
    Most > 0, next(N, After), Fewer is Most - 1,
    ( strong(After) -> Downbeat = After ; downbeat_within(Fewer, After, Downbeat) ).

message(downbeat_fifths, "{1} against {3} and {2} against {4} put fifths or octaves on successive downbeats.").
breaks(downbeat_fifths, "A4/2 F4/2 | B4; D4 E4").
keeps(downbeat_fifths, "A4/2 D5/2 | B4; D4 E4").

%!  upbeat_fifths
%   A chain of syncopes should not put fifths or octaves on successive upbeats.
avoid(upbeat_fifths, 3, [A, B, C, D]) :-
    in_species(A, [4, 5]), tied(A), meets(A, C), next(C, D), moves(C, D, _),
    member(Kind, [fifth, octave]), makes(Kind, A, C),
    next(A, B), accented(B), meets(B, D), makes(Kind, B, D).

message(upbeat_fifths, "{1} against {3} and {2} against {4} put fifths or octaves on successive upbeats.").
breaks(upbeat_fifths, "r/2 C5/2~ | C5/2 B4/2 | C5; F4 E4 C4").
keeps(upbeat_fifths, "r/2 D5/2~ | D5/2 C5/2 | D5; F4 E4 D4").

%!  too_many_thirds
%   In first species, no more than three thirds, or three sixths, come in a row with the cantus.
%   Among three voices or more this is a wish.
forbid(too_many_thirds, [A, B, C, D]) :- two_voices, shadows(A, B, C, D).
avoid(too_many_thirds, 2, [A, B, C, D]) :- many_voices, shadows(A, B, C, D).

shadows(A, B, C, D) :-
    in_species(A, [1]), with_cantus(A, Firm), imperfect(A, Firm), steps(Firm, A, Steps),
    parallel(A, Steps, B), parallel(B, Steps, C), parallel(C, Steps, D).

with_cantus(N, Firm) :- cantus_voice(Voice), onset(N, Time), sounding(Voice, Time, Firm), onset(Firm, Time).

parallel(N, Steps, After) :- next(N, After), moves(N, After, _), with_cantus(After, Firm), steps(Firm, After, Steps).

message(too_many_thirds, "Four thirds or sixths in a row, from {1} to {4}, make one voice a shadow of the other.").
breaks(too_many_thirds, "F4 G4 A4 B4; D4 E4 F4 G4").
keeps(too_many_thirds, "F4 G4 A4 D5; D4 E4 F4 F4").

%!  downbeat_unison
%   The voices strike a unison together only at the start and the end. Among three or more this is a wish.
forbid(downbeat_unison, [N, Other]) :- two_voices, exercise, struck_unison(N, Other).
avoid(downbeat_unison, 2.5, [N, Other]) :- many_voices, struck_unison(N, Other).

struck_unison(N, Other) :- counterpoint(N), paired(N, Other), struck_with(N, Other), interval(N, Other, p1), inside(N).

inside(N) :- \+ first_note(N), \+ last_note(N).

message(downbeat_unison, "Both voices strike {1} inside the exercise.").
breaks(downbeat_unison, "A4 F4 G4; D4 F4 E4").
keeps(downbeat_unison, "D4 A4 G4; D4 F4 E4").

%!  passing_unison
%   A unison off the beat is allowed, but the voices merge for a moment.
avoid(passing_unison, 1.5, [N, Other]) :-
    counterpoint(N), meets(N, Other), interval(N, Other, p1), \+ struck_with(N, Other), inside(N).

message(passing_unison, "The voices meet on {1}.").
breaks(passing_unison, "F4/2 D4/2 | G4; D4 E4").
keeps(passing_unison, "F4/2 A4/2 | G4; D4 E4").

%!  voice_crossing
%   The upper voice should stay above the lower.
avoid(voice_crossing, Cost, [N, Other]) :-
    counterpoint(N), paired(N, Other), neighbours(N, Other),
    ( many_voices, \+ in_bass(N), \+ in_bass(Other), ( quick(N) ; quick(Other) ) -> Cost = 1.25 ; Cost = 4 ),
    (   together(Other, N), direction(Other, N, down)
    ;   together(N, Other), direction(N, Other, down)
    ).

quick(N) :- in_species(N, [3, 5]).
neighbours(A, B) :- voice(A, One), voice(B, Other), abs(One - Other) =:= 1.

message(voice_crossing, "The voices cross: {1} passes {2}.").
breaks(voice_crossing, "A4 D4; D4 F4").
keeps(voice_crossing, "A4 A4; D4 F4").

%!  wide_spacing
%   Neighbouring voices should be no more than a tenth apart, or a twelfth above the bass of a choir.
avoid(wide_spacing, 2, [N, Other]) :-
    counterpoint(N), meets(N, Other), neighbours(N, Other),
    ( ( in_bass(N) ; in_bass(Other) ) -> Most = 11 ; Most = 9 ),
    steps(N, Other, Steps), abs(Steps) > Most.

message(wide_spacing, "{1} and {2} are too far apart.").
breaks(wide_spacing, "A5; D4").
keeps(wide_spacing, "F5; D4").

%!  leaping_together
%   The outer voices should not both leap the same way when either leaps a fourth or more.
avoid(leaping_together, 2.5, [A, B, C, D]) :-
    same_way(A, B, C, D), outer_pair(B, D), leap(C, D), leap(A, B), ( wide_leap(A, B) ; wide_leap(C, D) ).

message(leaping_together, "Both voices leap the same way, to {2} and {4}.").
breaks(leaping_together, "F4 Bb4; D4 G4").
keeps(leaping_together, "A4 B4; D4 G4").

%!  contrary_motion
%   Contrary motion keeps the outer voices independent.
prefer(contrary_motion, 0.75, [A, B, C, D]) :-
    both_move(A, B, C, D), outer_pair(B, D), moves(C, D, Way), opposite(Way, Other), direction(A, B, Other).

breaks(contrary_motion, "D5 C5; D4 E4").
keeps(contrary_motion, "F4 G4; D4 E4").

%!  full_sound
%   Thirds and sixths on the downbeat sound fuller than fifths and octaves.
prefer(full_sound, 1, [N, Other]) :-
    two_voices, counterpoint(N), against(N, Other), imperfect(N, Other),
    ( struck_with(N, Other) ; held_against(N, Other) ).

breaks(full_sound, "F4; D4").
keeps(full_sound, "A4; D4").
