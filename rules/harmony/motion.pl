% How the voices move from chord to chord.

:- extends('words.pl').
:- extends('../topics/parallels.pl').

message(parallel_fifths, "Parallel fifths: the {voice 1} goes from {1} to {2}, and the {voice 3} from {3} to {4}. Let one of them stay, or go the other way.").
message(parallel_octaves, "Parallel octaves or unisons: the {voice 1} goes from {1} to {2}, and the {voice 3} from {3} to {4}. Let one of them stay, or go the other way.").
message(contrary_fifths, "Fifths or octaves by contrary motion: the {voice 1} goes from {1} to {2}, and the {voice 3} from {3} to {4}.").

% The German sixth may fall to the dominant in fifths.
allow(parallel_fifths, [N]) :- quality(Chord, german_sixth), chord_factor(N, Chord, seventh).

%!  augmented_second
%   No voice moves by an augmented second.
forbid(augmented_second, [A, B]) :- written(A), next(A, B), interval(A, B, aug2), in_phrase(A, B).

message(augmented_second, "The {voice 1} moves by an augmented second, from {1} to {2}. Reach {2} from its other side, or in another voice.").
breaks(augmented_second, "key: A minor; F4 G#4").
keeps(augmented_second, "key: A minor; F#4 G#4").

%!  seventh_leap
%   No voice leaps a seventh. The diminished seventh is only awkward.
forbid(seventh_leap, [A, B]) :- written(A), next(A, B), interval(A, B, Leap), memberchk(Leap, [min7, maj7]), in_phrase(A, B).

message(seventh_leap, "The {voice 1} leaps {interval 1 2}, from {1} to {2}. Take the step in the other direction.").
breaks(seventh_leap, "G4 F5").
keeps(seventh_leap, "G4 G5").

%!  awkward_leap
%   Augmented leaps, the diminished third and seventh, and leaps beyond the octave are hard to sing.
avoid(awkward_leap, 7, [A, B]) :-
    written(A), next(A, B),
    (   interval(A, B, Leap), memberchk(Leap, [aug3, aug4, aug5, aug6, aug7, aug8, dim3, dim7, dim8])
    ;   steps(A, B, Steps), abs(Steps) > 7
    ),
    in_phrase(A, B).

message(awkward_leap, "The {voice 1} leaps {interval 1 2} from {1} to {2}, which is hard to sing. Choose a nearer note of the chord.").
breaks(awkward_leap, "F4 B4").
keeps(awkward_leap, "F4 B3").

%!  inner_leap
%   An inner voice seldom needs to leap more than a fourth.
avoid(inner_leap, Cost, [A, B]) :-
    inner(A), next(A, B), steps(A, B, Steps), abs(Steps) > 3, Cost is min(abs(Steps), 6) - 2, in_phrase(A, B).

message(inner_leap, "The {voice 1} leaps from {1} to {2}; an inner voice goes to the nearest note of the chord.").
breaks(inner_leap, "E5 E5; E4 C5; G3 G4; C3 C3").
keeps(inner_leap, "E5 E5; E4 G4; G3 C4; C3 C3").

%!  direct_fifths
%   When the outer voices go the same way into a fifth or an octave of a new chord, the soprano moves by step.
avoid(direct_fifths, 4, [A, B, C, D]) :-
    soprano(B), in_phrase(A, B), leap(A, B), onset(B, Time), voices(Lowest), Lowest > 1,
    sounding(Lowest, Time, D), onset(D, Time), next(C, D),
    chord_at(Time, Chord), chord_span(Chord, Time, _), next_chord(Before, Chord), \+ same_root(Before, Chord),
    moves(A, B, Way), moves(C, D, Way), perfect(D, B).

message(direct_fifths, "The soprano leaps from {1} to {2}, the same way as the bass, into {simple interval 2 4} with its {4}. Let the soprano step, or go the other way.").
breaks(direct_fifths, "key: C major; G4 D5; E4 G4; C4 B3; C3 G3").
keeps(direct_fifths, "key: C major; C5 D5; E4 G4; G3 B3; C3 G3").

%!  unequal_fifths
%   A diminished fifth above the bass does not move on to a perfect one.
avoid(unequal_fifths, 4, [A, B, C, D]) :-
    bass(D), next(C, D), together(D, B), struck_with(D, B), next(A, B),
    simple_interval(C, A, dim5), fifth(D, B), step(A, B), step(C, D).

message(unequal_fifths, "The {voice 1}'s {1} is a diminished fifth above the bass, and goes on to a perfect one, {2} above {4}.").
breaks(unequal_fifths, "D5 E5; F4 G4; G3 G3; B2 C3").
keeps(unequal_fifths, "D5 C5; F4 E4; G3 G3; B2 C3").

%!  cross_relation
%   When the next chord alters a note, the voice that had the note sings its new form.
avoid(cross_relation, 4, [A, B]) :-
    leads_to(Chord, After), \+ quality(After, diminished_seventh), \+ numeral(Chord, 'N6'),
    chord_note(Chord, _, Plain), chord_note(After, _, Altered), Plain \== Altered, names_apart(Plain, Altered, 0),
    opens(After, B), note_name(B, Altered), next(Own, B), \+ note_name(Own, Plain),
    closes(Chord, A), note_name(A, Plain),
    \+ ( closes(Chord, Other), note_name(Other, Plain), next(Other, Changed), note_name(Changed, Altered) ).

message(cross_relation, "The {voice 1}'s {1} is contradicted by {2} in the {voice 2}; keep the change in one voice.").
breaks(cross_relation, "key: C major; F4{IV} A4{V/V} B4{V}; C4 F#4 G4; A3 D4 D4; F3 D3 G3").
keeps(cross_relation, "key: C major; F4{IV} F#4{V/V} G4{V}; C4 D4 D4; A3 A3 B3; F3 D3 G3").
