% Notes that want to move: sevenths, leading notes and suspensions.

:- extends('words.pl').

% N falls by step to Next, or to the note after a quick ornament.
falls(N) :- next(N, Next), ( steps(N, Next, -1) ; is_quick(Next), next(Next, Last), steps(N, Last, -1) ).

% The chord has room for a note one step below the note of that name, and a figured bass does not take it.
can_fall_into(Chord, Name) :-
    has_room_for(Chord, Lower), names_apart(Lower, Name, 1),
    \+ ( figured_bass, opens(Chord, Bass), bass(Bass), note_name(Bass, Lower) ).

%!  unresolved_seventh
%   The seventh of a chord falls by step, or is held, when the harmony changes. That of V43 may rise when I6 follows,
%   and it is free when a figured bass takes the same note.
%   If the next chord has no note for it to fall to, this is only a warning.
forbid(unresolved_seventh, [N, Next]) :- wayward_seventh(Name, After, N, Next), can_fall_into(After, Name).
avoid(unresolved_seventh, 4, [N, Next]) :- wayward_seventh(_, _, N, Next).

wayward_seventh(Name, After, N, Next) :-
    chord_note(Chord, seventh, Name), leads_to(Chord, After), \+ same_root(Chord, After),
    \+ ( chord_degree(Chord, 5), inversion(Chord, 2), inversion(After, 1) ),
    \+ ( figured_bass, during(Bass, Chord), bass(Bass), note_name(Bass, Name) ),
    chord_span(Chord, _, To), during(N, Chord), ends_at(N, End), End =:= To, written(N), note_name(N, Name),
    next(N, Next), \+ steps(N, Next, 0), \+ direction(N, Next, same), \+ falls(N).

message(unresolved_seventh, "The seventh of {last chord 1}, {1} in the {voice 1}, {motion 1 2} to {2}; it should fall by step.").
breaks(unresolved_seventh, "key: C major; F5{V7} G5{I}; B4 C5; D4 E4; G3 C3").
keeps(unresolved_seventh, "key: C major; F5{V7} E5{I}; B4 C5; D4 C4; G3 C3").

%!  unprepared_seventh
%   Outside the dominant, a seventh is held from the chord before, or comes by step.
avoid(unprepared_seventh, 3, [Before, N]) :-
    chord_note(Chord, seventh, Name), \+ leading_note_of(Chord, _), quality(Chord, Quality), Quality \== german_sixth,
    chord_span(Chord, From, _), opens(Chord, N), onset(N, From), written(N), note_name(N, Name), in_phrase(Before, N), leap(Before, N).

message(unprepared_seventh, "The {voice 2} leaps from {1} to {2}, the seventh of {chord 2}; it should be prepared.").
breaks(unprepared_seventh, "key: C major; G4{I} C5{ii65}; E4 D4; C4 A3; C3 F3").
keeps(unprepared_seventh, "key: C major; C5{I} C5{ii65}; E4 D4; G3 A3; C3 F3").

%!  unresolved_leading_note
%   When V goes to I or VI, the leading note rises to the tonic, unless it is part of a falling scale into VI.
%   In an inner voice this is only a warning.
forbid(unresolved_leading_note, [N, Next]) :- wayward_leading_note(N, Next), outer_note(N).
avoid(unresolved_leading_note, 1.5, [N, Next]) :- wayward_leading_note(N, Next).

wayward_leading_note(N, Next) :-
    leading_note_of(Chord, Name), leads_to(Chord, After), points_to(Chord, Tonic), root(After, Root),
    names_apart(Tonic, Root, Steps), ( Root == Tonic ; Steps == 5, chord_degree(Chord, 5) ), has_room_for(After, Tonic),
    chord_span(Chord, _, To), during(N, Chord), ends_at(N, End), End =:= To, written(N), note_name(N, Name),
    next(N, Next), \+ ( steps(N, Next, Move), memberchk(Move, [0, 1]) ),
    \+ ( is_quick(Next), next(Next, Last), steps(N, Last, 1) ),
    \+ ( Steps == 5, steps(N, Next, -1), next(Before, N), steps(Before, N, -1) ).

message(unresolved_leading_note, "The leading note of {last chord 1}, {1} in the {voice 1}, {motion 1 2} to {2}; it should go up a step, to the tonic.").
breaks(unresolved_leading_note, "key: C major; B4{V} G4{I}; G4 E4; D4 C4; G3 C3").
keeps(unresolved_leading_note, "key: C major; B4{V} C5{I}; G4 G4; D4 E4; G3 C3").

%!  unresolved_suspension
%   A note that is held into a chord to which it does not belong falls by step, or rises by a semitone.
%   The 4, 7 or 9 of a figured suspension falls.
forbid(unresolved_suspension, [N, Next]) :-
    non_chord_tone(N, Held, suspension), written(N), is_full(Held), next(N, Next), \+ falls(N), \+ semitones(N, Next, 1), \+ steps(N, Next, 0),
    onset(Next, Time), chord_at(Time, Chord), note_name(N, Name),
    ( figures_allow(Time, Names) -> member(Lower, Names), names_apart(Lower, Name, 1) ; true ),
    \+ ( steps(N, Next, 1), chord_factor(Next, Chord, third) ).
forbid(unresolved_suspension, [N, Next]) :-
    figured_suspension(_, Name, N), in_phrase(N, Next), \+ falls(N), \+ steps(N, Next, 0), onset(Next, Time),
    figures_allow(Time, Names), member(Lower, Names), names_apart(Lower, Name, 1),
    \+ ( sounding(_, Time, Bass), bass(Bass), onset(Bass, Time), note_name(Bass, Lower) ).

% From that time on N has the 4, 7 or 9 of a figure, which lies outside the chord. A 2 puts the suspension in the bass.
figured_suspension(From, Name, N) :-
    figured(From, _, Needed), member(Name, Needed), chord_at(From, Chord), \+ chord_note(Chord, _, Name),
    voices(Lowest), sounding(Lowest, From, Bass), note_name(Bass, Foot), names_apart(Foot, Name, Steps), memberchk(Steps, [1, 3, 6]),
    \+ ( member(Second, Needed), names_apart(Foot, Second, 1), \+ ( figure(Bass, Figures), memberchk(9, Figures) ) ),
    sounding(_, From, N), written(N), note_name(N, Name).

message(unresolved_suspension, "The suspended {1} in the {voice 1} {motion 1 2} to {2}; it should fall by step.").
breaks(unresolved_suspension, "key: C major; C5{I} C5/2{V} G4/2; G4 G4; E4 B3; C3 G3").
keeps(unresolved_suspension, "key: C major; C5{I} C5/2{V} B4/2; G4 G4; E4 D4; C3 G3").

%!  unprepared_suspension
%   A figured suspension is held over in the voice that had the note, if the chord before has it.
avoid(unprepared_suspension, 8, [Before, N]) :-
    figured_suspension(From, Name, N), onset(N, From), in_phrase(Before, N), \+ direction(Before, N, same),
    onset(Before, Time), figures_allow(Time, Names), memberchk(Name, Names).

message(unprepared_suspension, "The {voice 2} moves from {1} to the suspended {2}, which should be held from the chord before.").
breaks(unprepared_suspension, "key: C major; E5 C5/2 B4/2; G4 G4; C4 D4; C3 G3{4 3}").
keeps(unprepared_suspension, "key: C major; C5 C5/2 B4/2; G4 G4; E4 D4; C3 G3{4 3}").

%!  stray_note
%   A note outside the chord is reached or left by step.
avoid(stray_note, 5, [N]) :- non_chord_tone(N, _, free), written(N), \+ ( onset(N, Time), figures_allow(Time, _) ).

message(stray_note, "The {voice 1}'s {1} is outside {chord 1}, and is no usual ornament.").
breaks(stray_note, "key: C major; C5/4{I} F5/4 C5/2; E4; G3; C3").
keeps(stray_note, "key: C major; E5/4{I} F5/4 E5/2; G4; C4; C3").
