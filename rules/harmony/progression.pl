% The order of the chords. Figures are given, so the chords that they make are not judged.

:- extends('words.pl').

% The chord is the writer's own choice, and Bass is its lowest voice's first note.
standing_on(Chord, Bass) :- \+ figured_bass, chord_span(Chord, From, _), voices(Lowest), sounding(Lowest, From, Bass).

%!  free_six_four
%   A six-four chord is cadential, or its bass passes by step, stays, or skips within one harmony.
avoid(free_six_four, 6, [Bass]) :- six_four(Chord), standing_on(Chord, Bass), \+ usual_six_four(Chord, Bass).

usual_six_four(Chord, _) :- chord_degree(Chord, 1), next_chord(Chord, After), chord_note(Chord, fifth, Name), root(After, Name).
usual_six_four(Chord, _) :- ( next_chord(Chord, Other) ; next_chord(Other, Chord) ), same_root(Chord, Other).
usual_six_four(Chord, Bass) :-
    chord_span(Chord, From, To),
    ( onset(Bass, Start), Start < From ; next(Before, Bass), \+ leap(Before, Bass) ),
    ( ends_at(Bass, End), End > To ; next(Bass, After), \+ leap(Bass, After) ).

message(free_six_four, "{chord 1}, over {1}, is not a cadential, passing, pedal or arpeggiated six-four chord.").
breaks(free_six_four, "key: C major; C5{I} D5{V64} C5{vi}; G4 G4 A4; E4 B3 E4; C3 D3 A2").
keeps(free_six_four, "key: C major; C5{I} B4{V64} C5{I6}; G4 G4 G4; E4 D4 C4; C3 D3 E3").

%!  retrogression
%   The dominant does not go back to IV in root position, or to ii.
avoid(retrogression, 5, [From, To]) :-
    chord_degree(Chord, 5), leading_note_of(Chord, _), leads_to(Chord, After), points_to(Chord, Tonic), points_to(After, Tonic),
    ( chord_degree(After, 2) ; chord_degree(After, 4), inversion(After, 0) ), standing_on(Chord, From), standing_on(After, To).

message(retrogression, "{chord 1} goes back to {chord 2}; the dominant should lead on to the tonic.").
breaks(retrogression, "key: C major; B4{V} C5{IV}; G4 A4; D4 F4; G3 F3").
keeps(retrogression, "key: C major; B4{V} C5{vi}; G4 E4; D4 C4; G3 A3").

%!  held_over_the_bar
%   A chord that enters on a weak beat is not kept over the bar line, except at the start of a phrase.
avoid(held_over_the_bar, 4, [Before, After]) :-
    leads_to(Chord, Again), numeral(Chord, Numeral), numeral(Again, Numeral), same_root(Chord, Again),
    chord_span(Chord, From, Line), bar_start(_, Line), \+ bar_start(_, From),
    next_chord(Earlier, Chord), \+ closes_phrase(Earlier), \+ same_root(Earlier, Chord),
    standing_on(Chord, Before), standing_on(Again, After).

message(held_over_the_bar, "{chord 1} enters on a weak beat, and is kept over the bar line.").
breaks(held_over_the_bar, "key: C major; C5/2{I} B4/2{V} B4{V}; G4/2 G4/2 G4; E4/2 D4/2 D4; C3/2 G3/2 G3").
keeps(held_over_the_bar, "key: C major; C5/2{I} B4/2{V} C5{I}; G4/2 G4/2 G4; E4/2 D4/2 E4; C3/2 G3/2 C3").

%!  no_cadence
%   A phrase ends with an authentic, half, plagal or deceptive cadence.
avoid(no_cadence, 6, [Bass]) :-
    closes_phrase(Chord), next_chord(_, Chord), chord_span(Chord, Time, _), \+ cadence_at(Time, _), standing_on(Chord, Bass).

message(no_cadence, "The phrase ends on {chord 1}, over {1}, without a cadence.").
breaks(no_cadence, "key: C major; C5{I} D5{ii}; G4 F4; E4 A3; C3 D3").
keeps(no_cadence, "key: C major; C5{I} B4{V}; G4 G4; E4 D4; C3 G3").
