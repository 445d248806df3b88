% Parallel fifths and octaves are errors in every school. Direct ones are not.

:- extends('../topics/motion.pl').

:- weight(too_many_thirds, 3).
:- weight(downbeat_unison, 5).

allow(direct_fifths, []) :- two_voices.
allow(direct_octaves, []) :- two_voices.
breaks(direct_fifths, "F4 C5; cantus: D4 F4; D3 F3").
breaks(direct_octaves, "B4 E5; cantus: G4 G4; D4 E4").

%!  hidden_parallels
%   Two voices reach a fifth or an octave best by contrary or oblique motion, and else with a step in the upper one.
%   The lower one may close from the dominant to the tonic.
avoid(hidden_parallels, Cost, [A, B, C, D]) :-
    two_voices, member(Kind, [fifth, octave]), direct(Kind, A, B, C, D),
    \+ ( last_note(B), together(B, D), degree(A, 5, 0) ),
    ( ( together(D, B), step(A, B) ; together(B, D), step(C, D) ) -> Cost = 5 ; Cost = 9 ).

message(hidden_parallels, "The {voice 1} and the {voice 3} move the same way into {simple interval 2 4}, {2} against {4}. Reach it by contrary motion, or with one voice held.").
breaks(hidden_parallels, "F4 C5; D4 F4").
breaks(hidden_parallels, "B4 E5; D4 E4").
keeps(hidden_parallels, "C5 B4; D4 E4").
keeps(hidden_parallels, "cantus: E4 D4 C4; C3 G3 C3", [key(c, major)]).
