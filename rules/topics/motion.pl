% How any two voices move against each other.

:- extends('parallels.pl').

%!  direct_fifths
%   A fifth is reached by contrary or oblique motion. Among three voices or more this is a wish,
%   strongest for the outer ones.
forbid(direct_fifths, [A, B, C, D]) :- two_voices, direct(fifth, A, B, C, D).
avoid(direct_fifths, Cost, [A, B, C, D]) :- many_voices, direct(fifth, A, B, C, D), exposure(A, B, D, Cost).
avoid(direct_fifths, 2, [A, B, C, D]) :- many_voices, direct(fifth, A, B, C, D), simple_interval(A, C, dim5).
:- quiet(direct_fifths, 1.5).

direct(Kind, A, B, C, D) :- same_way(A, B, C, D), makes(Kind, B, D), \+ makes(Kind, A, C).

% How plainly it is heard that A goes to B, against D.
exposure(A, B, D, Cost) :-
    (   \+ outer_pair(B, D) -> Cost = 0.6
    ;   step(A, B) -> Cost = 1.5
    ;   Cost = 3.5
    ).

same_way(A, B, C, D) :- both_move(A, B, C, D), moves(C, D, Way), direction(A, B, Way).

message(direct_fifths, [A, _, C, _], "The diminished fifth of {1} and {3} goes to a perfect one, {2} against {4}. Let it close inward, to a third.") :-
    simple_interval(A, C, dim5).
message(direct_fifths, "The {voice 1} and the {voice 3} move the same way into a fifth, {2} against {4}. Reach a fifth by contrary motion, or with one voice held.").
breaks(direct_fifths, "F4 C5; D4 F4").
breaks(direct_fifths, "F4 G4; B3 C4").
keeps(direct_fifths, "C5 B4; D4 E4").

%!  direct_octaves
%   An octave or unison is reached by contrary or oblique motion. Among three voices or more this is
%   a wish, strongest for the outer ones.
forbid(direct_octaves, [A, B, C, D]) :- two_voices, direct(octave, A, B, C, D).
avoid(direct_octaves, Cost, [A, B, C, D]) :- many_voices, direct(octave, A, B, C, D), exposure(A, B, D, Cost).
:- quiet(direct_octaves, 1.5).

message(direct_octaves, "The {voice 1} and the {voice 3} move the same way into {simple interval 2 4}, {2} against {4}. Reach it by contrary motion, or with one voice held.").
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

% Downbeat is the first note after N that starts a bar, at most five notes on.
next_downbeat(N, Downbeat) :- \+ strong(N), downbeat_within(5, N, Downbeat).

downbeat_within(Most, N, Downbeat) :-
    Most > 0, next(N, After), Fewer is Most - 1,
    ( strong(After) -> Downbeat = After ; downbeat_within(Fewer, After, Downbeat) ).

message(downbeat_fifths, "Two downbeats in a row have {simple interval 1 3}: {1} against {3}, then {2} against {4}. Put a third or sixth on one of them.").
breaks(downbeat_fifths, "A4/2 F4/2 | B4; D4 E4").
keeps(downbeat_fifths, "A4/2 D5/2 | B4; D4 E4").

%!  near_parallels
%   One quarter does not hide fifths or octaves between the middle of a bar and the next downbeat.
avoid(near_parallels, 3, [A, B, C, D]) :-
    exercise, in_species(A, [3, 5]), quarter(A), \+ strong(A), next(A, Between), quarter(Between), next(Between, B), strong(B),
    against(A, C), cantus(C), next(C, D), moves(C, D, Way), struck_with(B, D),
    member(Kind, [fifth, octave]), makes(Kind, A, C), makes(Kind, B, D), direction(A, B, Way).

message(near_parallels, "{1} against {3} and {2} against {4} both make {simple interval 1 3}, with only a quarter between. Change one of them.").
breaks(near_parallels, "C5/4 D5/4 E5/4 C5/4 | D5; E4 D4").
keeps(near_parallels, "E5/4 D5/4 C5/4 A4/4 | B4; E4 D4").

%!  upbeat_fifths
%   Half notes, tied or not, should not put fifths or octaves on successive upbeats.
avoid(upbeat_fifths, 3, [A, B, C, D]) :-
    in_species(A, [4, 5]), tied(A), meets(A, C), next(C, D), moves(C, D, _),
    member(Kind, [fifth, octave]), makes(Kind, A, C),
    next(A, B), accented(B), meets(B, D), makes(Kind, B, D).
avoid(upbeat_fifths, 1.5, [A, B, C, D]) :-
    in_species(A, [2]), \+ strong(A), next(A, Downbeat), strong(Downbeat), next(Downbeat, B), \+ strong(B),
    against(A, C), cantus(C), next(C, D), moves(C, D, Way), against(B, D),
    member(Kind, [fifth, octave]), makes(Kind, A, C), makes(Kind, B, D), direction(A, B, Way).

message(upbeat_fifths, "Two upbeats in a row have {simple interval 1 3}: {1} against {3}, then {2} against {4}. Put a third or sixth on one of them.").
breaks(upbeat_fifths, "r/2 C5/2~ | C5/2 B4/2 | C5; F4 E4 C4").
breaks(upbeat_fifths, "F4/2 A4/2 | G4/2 B4/2 | A4; D4 E4 F4").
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

message(too_many_thirds, "From {1} to {4}, the {voice 1} shadows the cantus in four thirds or sixths. After three, change the interval.").
breaks(too_many_thirds, "F4 G4 A4 B4; D4 E4 F4 G4").
keeps(too_many_thirds, "F4 G4 A4 D5; D4 E4 F4 F4").

%!  downbeat_unison
%   The voices strike a unison together only at the start and the end. Among three or more this is a wish.
forbid(downbeat_unison, [N, Other]) :- two_voices, exercise, struck_unison(N, Other).
avoid(downbeat_unison, 2.5, [N, Other]) :- many_voices, struck_unison(N, Other).

struck_unison(N, Other) :- counterpoint(N), paired(N, Other), struck_with(N, Other), interval(N, Other, p1), inside(N).

inside(N) :- \+ first_note(N), \+ last_note(N).

message(downbeat_unison, "The {voice 1} and the {voice 2} both strike {1}, and sound as one. Keep the unison for the start and the end.").
breaks(downbeat_unison, "A4 F4 G4; D4 F4 E4").
keeps(downbeat_unison, "D4 A4 G4; D4 F4 E4").

%!  passing_unison
%   A unison off the beat is allowed, but the voices merge for a moment.
avoid(passing_unison, 1.5, [N, Other]) :-
    counterpoint(N), meets(N, Other), interval(N, Other, p1), \+ struck_with(N, Other), inside(N).
:- quiet(passing_unison).

message(passing_unison, "The {voice 1} meets the {voice 2} on {1}.").
breaks(passing_unison, "F4/2 D4/2 | G4; D4 E4").
keeps(passing_unison, "F4/2 A4/2 | G4; D4 E4").

%!  leap_to_unison
%   A voice should not leap a fourth or more into a unison that two voices strike.
avoid(leap_to_unison, 4, [A, B, Other]) :-
    many_voices, counterpoint(B), \+ last_note(B), next(A, B), wide_leap(A, B), struck_with(B, Other), interval(B, Other, p1).

message(leap_to_unison, "The {voice 1} leaps {interval 1 2} from {1} into a unison with the {voice 3}. Reach a unison by step.").
breaks(leap_to_unison, "E5 E4 F4; cantus: C4 E4 D4; A3 C3 D3").
keeps(leap_to_unison, "E5 C5 A4; cantus: C4 E4 D4; A3 C3 D3").

%!  overlap
%   When two neighbouring voices move together, neither should go past the note that the other has just left.
avoid(overlap, Cost, [A, B, C, D]) :-
    exercise, both_move(A, B, C, D), neighbours(B, D), ( two_voices -> Cost = 2.5 ; Cost = 1 ),
    ( together(D, B), overlaps(C, D, A, B) ; together(B, D), overlaps(A, B, C, D) ).

overlaps(Low, NextLow, High, NextHigh) :-
    \+ direction(Low, High, down), \+ direction(NextLow, NextHigh, down),
    ( direction(High, NextLow, up) ; direction(Low, NextHigh, down) ).

message(overlap, [A, _, _, D], "The voices overlap: the {voice 3} goes to {4}, past the {1} that the {voice 1} has just left. Keep each on its own side.") :-
    together(Lower, D), next(A, Lower), direction(A, D, down) ; together(D, Upper), next(A, Upper), direction(A, D, up).
message(overlap, "The voices overlap: the {voice 1} goes to {2}, past the {3} that the {voice 3} has just left. Keep each on its own side.").
breaks(overlap, "F4 C5; D4 A4").
keeps(overlap, "A4 C5; D4 A4").

%!  voice_crossing
%   The upper voice should stay above the lower, most of all at the cadence.
avoid(voice_crossing, Cost, [N, Other]) :-
    counterpoint(N), paired(N, Other), neighbours(N, Other),
    (   many_voices, \+ in_bass(N), \+ in_bass(Other), ( quick(N) ; quick(Other) ) -> Cost = 1.25
    ;   exercise, in_cadence(N) -> Cost = 9
    ;   Cost = 4
    ),
    (   together(Other, N), direction(Other, N, down)
    ;   together(N, Other), direction(N, Other, down)
    ).

quick(N) :- in_species(N, [3, 5]).
neighbours(A, B) :- voice(A, One), voice(B, Other), abs(One - Other) =:= 1.

message(voice_crossing, [N, Other], "The voices cross: the {voice 1}'s {1} lies below the {voice 2}'s {2}. It should stay above.") :-
    direction(Other, N, down).
message(voice_crossing, "The voices cross: the {voice 1}'s {1} lies above the {voice 2}'s {2}. It should stay below.").
breaks(voice_crossing, "A4 D4; D4 F4").
keeps(voice_crossing, "A4 A4; D4 F4").

%!  wide_spacing
%   Neighbouring voices should be no more than a tenth apart, or a twelfth above the bass of a choir.
avoid(wide_spacing, 2, [N, Other]) :-
    counterpoint(N), meets(N, Other), neighbours(N, Other),
    ( ( in_bass(N) ; in_bass(Other) ) -> Most = 11 ; Most = 9 ),
    steps(N, Other, Steps), abs(Steps) > Most.

message(wide_spacing, [N, Other], "The {voice 1}'s {1} and the {voice 2}'s {2} are {interval 1 2} apart. Keep them within a twelfth.") :-
    in_bass(N) ; in_bass(Other).
message(wide_spacing, "The {voice 1}'s {1} and the {voice 2}'s {2} are {interval 1 2} apart. Keep them within a tenth.").
breaks(wide_spacing, "A5; D4").
keeps(wide_spacing, "F5; D4").

%!  leaping_together
%   The outer voices should not both leap the same way when either leaps a fourth or more.
avoid(leaping_together, 4, [A, B, C, D]) :-
    same_way(A, B, C, D), outer_pair(B, D), leap(C, D), leap(A, B), ( wide_leap(A, B) ; wide_leap(C, D) ).

message(leaping_together, "The {voice 1} and the {voice 3} leap the same way, to {2} and {4}. When one leaps, let the other step, or go the other way.").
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
