% Which notes the counterpoint may use.

:- extends('basics.pl').

%!  foreign_note
%   The counterpoint keeps to the notes of the mode, with the usual ficta: the leading
%   note, and B flat in the D and F modes. Three voices may raise the third of their first and last chords.
forbid(foreign_note, [N]) :- exercise, counterpoint(N), \+ in_scale(N), \+ ficta(N, _).
forbid(foreign_note, [N]) :-
    exercise, counterpoint(N), ficta(N, chord),
    \+ ( many_voices, ( last_note(N) ; bar(N, 1) ) ).

message(foreign_note, [N], "{1} does not belong to the mode or key, which has {lowered 1}.") :- degree(N, _, 1).
message(foreign_note, [N], "{1} does not belong to the mode or key, which has {raised 1}.") :- degree(N, _, -1).
message(foreign_note, "{1} does not belong to the mode or key. Use one of its own notes.").
breaks(foreign_note, "A4 Ab4 G4 F4; D4 F4 E4 D4", [mode(d, dorian)]).
keeps(foreign_note, "A4 Bb4 C#5 D5; D4 G4 E4 D4", [mode(d, dorian)]).

%!  early_leading_note
%   In the D and A modes, notes are only raised for the final cadence. Three voices may lead to the final earlier.
forbid(early_leading_note, [N]) :-
    exercise, raised_early(N), \+ ( many_voices, next(N, After), semitones(N, After, 1) ).
avoid(early_leading_note, 3, [N]) :- exercise, many_voices, raised_early(N).

raised_early(N) :-
    counterpoint(N), ficta(N, cadence), \+ in_cadence(N),
    \+ ( degree(N, 6, 1), next(N, Leading), in_cadence(Leading) ).

message(early_leading_note, "{1} is raised before the final cadence. A minor key would allow that, but this mode has {lowered 1} until then.").
breaks(early_leading_note, "D5 C#5 D5 B4 C#5 D5; D4 E4 F4 G4 E4 D4", [mode(d, dorian)]).
keeps(early_leading_note, "D5 B4 C#5 D5~ D5; D4 G4 E4 D4~ D4").
keeps(early_leading_note, "D5 C5 D5 B4 C#5 D5; D4 E4 F4 G4 E4 D4", [mode(d, dorian)]).

%!  raised_sixth
%   The sixth degree is only raised on the way to the leading note.
forbid(raised_sixth, [N]) :-
    exercise, counterpoint(N), ficta(N, _), degree(N, 6, 1),
    \+ ( next(N, Leading), leading_note(Leading) ).

message(raised_sixth, "The raised sixth degree, {1}, does not go on to the leading note. Rise to that, or write {lowered 1}.").
breaks(raised_sixth, "E4 F#4 E4; C4 D4 C4", [mode(a, minor)]).
keeps(raised_sixth, "F#4 G#4 A4; D4 B3 A3", [mode(a, minor)]).

%!  accidental
%   In a mode, an accidental away from the cadence is a licence. Use it to avoid a tritone.
avoid(accidental, Cost, [N]) :-
    \+ mode(_, minor), counterpoint(N), ficta(N, anywhere),
    \+ ( degree(N, _, 1), in_cadence(N) ),
    ( mode(_, lydian) -> Cost = 0.1 ; Cost = 2 ).
avoid(accidental, Cost, [N]) :-
    many_voices, counterpoint(N), ficta(N, chord), first_note(N), \+ last_note(N),
    ( mode(_, phrygian) -> Cost = 1 ; Cost = 5 ).
:- quiet(accidental, 1).

message(accidental, "{1} is an accidental away from the cadence. Keep to the mode's own note, unless that makes a tritone.").
breaks(accidental, "A4 Bb4 A4 C#5 D5; D4 G4 F4 E4 D4", [mode(d, dorian)]).
keeps(accidental, "A4 B4 D5 C#5 D5; D4 G4 F4 E4 D4", [mode(d, dorian)]).

%!  unresolved_leading_note
%   A raised leading note rises to the final, though it may first be repeated, or turn to the note below.
avoid(unresolved_leading_note, 4, [N, After]) :-
    counterpoint(N), ficta(N, _), leading_note(N),
    next(N, After), \+ steps(N, After, 1), \+ lingers(N, After).

lingers(N, After) :- steps(N, After, 0) ; steps(N, After, -1), next(After, Again), steps(After, Again, 1), leading_note(Again).

message(unresolved_leading_note, "The leading note {1} goes to {2}. Let it rise a semitone, to the final.").
breaks(unresolved_leading_note, "A4 G#4 E4; A3 B3 C4", [mode(a, minor)]).
keeps(unresolved_leading_note, "r/2 D5/2~ | D5/4 C#5/8 B4/8 C#5/2 | D5; F4 E4 D4").
keeps(unresolved_leading_note, "A4 G#4 A4; A3 B3 C4", [mode(a, minor)]).

%!  leap_to_leading_note
%   A raised leading note is reached by a step or a third.
avoid(leap_to_leading_note, 4, [Before, N]) :-
    counterpoint(N), ficta(N, _), leading_note(N), next(Before, N), wide_leap(Before, N).

message(leap_to_leading_note, "{1} leaps {interval 1 2} to the leading note {2}. Reach it by a step or a third.").
breaks(leap_to_leading_note, "B4 F#4 G4; G3 A3 G3", [mode(g, mixolydian)]).
keeps(leap_to_leading_note, "A4 F#4 G4; C4 A3 G3").

%!  false_relation
%   The natural and the altered form of a note should not be heard close together, least of all in quick notes.
avoid(false_relation, Cost, [A, B]) :-
    counterpoint(A), next(A, Between),
    ( next(Between, B) ; next(Between, Further), next(Further, B) ),
    two_forms(A, B), ( quarter(Between) -> Cost = 6 ; next(Between, B) -> Cost = 3 ; Cost = 2 ).
:- quiet(false_relation, 2).

two_forms(A, B) :- simple_interval(A, B, Interval), memberchk(Interval, [aug1, dim8, aug8]).

message(false_relation, "The {voice 1} has {1} and then {2}, close together. Keep to one form of the note, or part them further.").
breaks(false_relation, "C5 B4 C#5 D5; A4 G4 E4 D4").
keeps(false_relation, "A4 B4 C#5 D5; A4 G4 E4 D4").

%!  cross_relation
%   Nor should one voice alter the note that another has just sung.
avoid(cross_relation, 3, [N, Other]) :-
    counterpoint(N), strong(N), struck_with(N, Partner), next(Other, Partner), two_forms(N, Other),
    ( ficta(N, _) ; counterpoint(Other) ).

message(cross_relation, "The {voice 1}'s {1} follows the {voice 2}'s {2}. Keep to one form of the note, or put a bar between them.").
breaks(cross_relation, "E4 C#5 D5; C4 E4 D4").
keeps(cross_relation, "B4 C#5 D5; G4 E4 D4").

%!  out_of_range
%   A voice that has been given a range stays within it.
forbid(out_of_range, [N]) :- beyond_range(N), counterpoint(N).

message(out_of_range, [N], "{1} lies above the range that the {voice 1} was given.") :-
    voice(N, Voice), range(Voice, _, Highest), direction(Highest, N, up).
message(out_of_range, "{1} lies below the range that the {voice 1} was given.").
breaks(out_of_range, "range=C4:C5: A4 D5; D4 F4").
keeps(out_of_range, "range=C4:C5: A4 C5; D4 F4").
