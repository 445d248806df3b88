% What makes a line sound in a key: above all, the leading note.

:- extends('../topics/mode.pl').

:- weight(foreign_note, 14).
:- weight(raised_sixth, 7).
:- weight(early_leading_note, 3).
allow(foreign_note, [N]) :- last_note(N), ficta(N, chord).
breaks(foreign_note, "G4 Ab4 G4; C4 F4 E4", [key(c, major)]).

% At the close, the lower voice may go from the leading note through the dominant to the tonic.
allow(unresolved_leading_note, [Dominant]) :- next(Dominant, Last), last_note(Last), together(Dominant, _), degree(Dominant, 5, 0).
breaks(unresolved_leading_note, "A4 G#4 E4; A3 B3 C4", [key(a, minor)]).

natural_seventh(N) :- mode(_, minor), counterpoint(N), degree(N, 7, 0).

%!  flat_leading_note
%   In a minor key, the seventh degree is raised where it rises to the tonic.
avoid(flat_leading_note, 6, [N, Tonic]) :-
    natural_seventh(N), next(N, Tonic), steps(N, Tonic, 1), \+ ( two_voices, last_note(Tonic) ).

message(flat_leading_note, "Raise {1} to {raised 1}: in a minor key, the note that rises to {2} is the leading note.").
breaks(flat_leading_note, "A4 G4 A4 G#4 A4; A3 B3 C4 B3 A3", [key(a, minor)]).
keeps(flat_leading_note, "A4 G4 F4 G#4 A4; A3 C4 D4 B3 A3", [key(a, minor)]).

%!  modal_seventh
%   The natural seventh of a minor key belongs in a falling scale, and not in the dominant chord.
avoid(modal_seventh, 3, [N]) :- natural_seventh(N), next(N, After), \+ steps(N, After, -1).
avoid(modal_seventh, 2, [N]) :-
    natural_seventh(N), strong(N), struck_with(N, Firm), cantus(Firm), degree(Firm, Degree, 0), memberchk(Degree, [2, 5]).
:- quiet(modal_seventh).

breaks(modal_seventh, "A4 G4 E4; A3 B3 C4", [key(a, minor)]).
keeps(modal_seventh, "A4 G4 F4; A3 C4 D4", [key(a, minor)]).

%!  wandering_leading_note
%   In a major key too, the leading note rises to the tonic, unless it passes downward. It is no note for a line to turn back on.
avoid(wandering_leading_note, 2, [N, After]) :-
    mode(_, major), counterpoint(N), leading_note(N), next(N, After), leap(N, After).
avoid(wandering_leading_note, 4, [N, After]) :-
    in_a_key, counterpoint(N), leading_note(N), next(Before, N), direction(Before, N, up), next(N, After), direction(N, After, down).
:- quiet(wandering_leading_note).

breaks(wandering_leading_note, "C5 B4 G4; C4 D4 E4", [key(c, major)]).
keeps(wandering_leading_note, "C5 B4 C5; C4 D4 E4", [key(c, major)]).

%!  dominant_to_tonic
%   A leading note that rises over the bar line, against a note of the dominant chord, makes the key heard.
prefer(dominant_to_tonic, Gain, [N, Tonic]) :-
    in_a_key, counterpoint(N), leading_note(N), next(N, Tonic), strong(Tonic), \+ last_note(Tonic), steps(N, Tonic, 1),
    against(N, Firm), cantus(Firm), degree(Firm, Degree, 0), memberchk(Degree, [2, 5]),
    ( mode(_, minor) -> Gain = 3 ; Gain = 1 ).

breaks(dominant_to_tonic, "A4 G#4 A4 F4; A3 B3 C4 D4", [key(a, minor)]).
keeps(dominant_to_tonic, "A4 G4 A4 F4; A3 B3 C4 D4", [key(a, minor)]).

%!  mediant_chord
%   In a major key, the chord on the third degree is the weakest, and sounds modal on a downbeat.
avoid(mediant_chord, 2, [N, Other]) :-
    mode(_, major), note(N), strong(N), leading_note(N), struck_with(N, Other), degree(Other, 3, 0).
:- quiet(mediant_chord).

breaks(mediant_chord, "C5 B4 A4; C4 E4 F4", [key(c, major)]).
keeps(mediant_chord, "C5 G4 A4; C4 E4 F4", [key(c, major)]).
