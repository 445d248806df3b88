% Which notes of a chord may be left out, and which doubled.

:- extends('words.pl').

%!  no_third
%   Every chord has its third, unless a suspension or the figures hold it back. In a quick chord this is only a warning.
forbid(no_third, [Bass]) :- is_full(Chord), lacks_third(Chord, Bass).
avoid(no_third, 4, [Bass]) :- has_every_voice(Chord), \+ is_full(Chord), lacks_third(Chord, Bass).

lacks_third(Chord, Bass) :-
    chord_note(Chord, third, Third), has_room_for(Chord, Third),
    \+ chord_factor(_, Chord, third), \+ holds_back(Chord, Third),
    chord_span(Chord, From, _), voices(Lowest), sounding(Lowest, From, Bass).

holds_back(Chord, Name) :- non_chord_tone(N, Chord, _), next(N, Next), step(N, Next), note_name(Next, Name).

message(no_third, "{chord 1}, over {1}, has no third. Give it to a voice that doubles another.").
breaks(no_third, "key: C major; B4 C5; G4 G4; D4 C4; G3 C3").
keeps(no_third, "key: C major; B4 C5; G4 G4; D4 E4; G3 C3").

%!  no_fifth
%   A chord has its fifth, except a seventh chord in root position, and a tonic that follows one or ends a phrase.
avoid(no_fifth, 3, [Bass]) :-
    chord_note(Chord, fifth, Fifth), \+ may_lack_fifth(Chord), has_room_for(Chord, Fifth), voices(Lowest), Lowest > 3,
    is_full(Chord), \+ chord_factor(_, Chord, fifth), chord_span(Chord, From, _), sounding(Lowest, From, Bass).

may_lack_fifth(Chord) :- inversion(Chord, 0), ( chord_note(Chord, seventh, _) ; \+ next_chord(Chord, _) ).
may_lack_fifth(Chord) :- inversion(Chord, 0), next_chord(Before, Chord), quality(Before, dominant_seventh), inversion(Before, 0).

message(no_fifth, "{chord 1}, over {1}, has no fifth. Give it to a voice that doubles another.").
breaks(no_fifth, "key: C major; C5{I} B4{V}; E4 G4; C4 D4; C3 G3").
keeps(no_fifth, "key: C major; C5{I} B4{V}; G4 G4; E4 D4; C3 G3").

% Two voices have the note of that name as the chord starts, not both held over, and the figures do not ask for that.
doubled(Chord, Name, Lower, Upper) :-
    opens(Chord, Lower), note_name(Lower, Name), voice(Lower, Voice), chord_span(Chord, From, _),
    Above is Voice - 1, between(1, Above, Other), sounding(Other, From, Upper), once(( onset(Lower, From) ; onset(Upper, From) )),
    note_name(Upper, Name), \+ ( bass(Lower), figured(From, _, Names), memberchk(Name, Names) ).

%!  doubled_leading_note
%   Only one voice has the leading note of a dominant or a leading-note chord. This is only a warning for
%   a major triad that is V in another key, and does not go on as a dominant does.
forbid(doubled_leading_note, [Lower, Upper]) :- leading_note_of(Chord, Name), is_surely_dominant(Chord), doubled(Chord, Name, Lower, Upper).
avoid(doubled_leading_note, 5, [Lower, Upper]) :- leading_note_of(Chord, Name), \+ is_surely_dominant(Chord), doubled(Chord, Name, Lower, Upper).

is_surely_dominant(Chord) :-
    (   \+ quality(Chord, major) -> true
    ;   points_to(Chord, Tonic), mode(Tonic, _) -> true
    ;   closes_phrase(Chord) -> true
    ;   points_to(Chord, Tonic), next_chord(Chord, After), root(After, Tonic)
    ).

message(doubled_leading_note, "The {voice 2}'s {2} and the {voice 1}'s {1} double the leading note in {chord 1 2}. Give it to one voice only.").
breaks(doubled_leading_note, "key: C major; C5 B4 C5; G4 G4 G4; E4 B3 E4; C3 G3 C3").
keeps(doubled_leading_note, "key: C major; C5 B4 C5; G4 G4 G4; E4 D4 E4; C3 G3 C3").

%!  doubled_seventh
%   Only one voice has the seventh of a chord.
forbid(doubled_seventh, [Lower, Upper]) :- chord_note(Chord, seventh, Name), doubled(Chord, Name, Lower, Upper).

message(doubled_seventh, "The {voice 2}'s {2} and the {voice 1}'s {1} double the seventh of {chord 1 2}. Give it to one voice only.").
breaks(doubled_seventh, "key: C major; F5{V7}; F4; B3; G3").
keeps(doubled_seventh, "key: C major; D5{V7}; F4; B3; G3").

%!  weak_doubling
%   These are poor notes to double: the third of I, IV or V in root position, the root of a diminished triad,
%   any note but the bass of a six-four chord, a chromatic note, and the key's leading note in any chord.
avoid(weak_doubling, 3, [Lower, Upper]) :- poor_to_double(Chord, Name), \+ leading_note_of(Chord, Name), doubled(Chord, Name, Lower, Upper).

poor_to_double(Chord, Name) :- inversion(Chord, 0), chord_degree(Chord, Degree), memberchk(Degree, [1, 4, 5]), chord_note(Chord, third, Name).
poor_to_double(Chord, Name) :- quality(Chord, diminished), member(Factor, [root, fifth]), chord_note(Chord, Factor, Name).
poor_to_double(Chord, Name) :- six_four(Chord), member(Factor, [root, third]), chord_note(Chord, Factor, Name).
poor_to_double(Chord, Name) :-
    local_key(Chord, Tonic, Mode), chord_note(Chord, Factor, Name), Factor \== seventh, atom_concat(Name, 4, Pitch), atom_concat(Tonic, 3, Home),
    simple_interval(Home, Pitch, Interval),
    ( memberchk(Interval, [aug1, min2, aug2, aug4, aug5, aug6, maj7]) ; Mode == minor, Interval == maj6 ).

message(weak_doubling, "The {voice 2}'s {2} and the {voice 1}'s {1} double the {factor 1} of {chord 1 2}. Another note would be better: mostly the root, and in a six-four chord the bass.").
breaks(weak_doubling, "key: C major; E5{I}; E4; G3; C3").
keeps(weak_doubling, "key: C major; C5{I}; E4; G3; C3").

%!  doubled_root
%   A triad in root position sounds best with its root doubled.
prefer(doubled_root, 1, [Bass]) :-
    inversion(Chord, 0), quality(Chord, Quality), memberchk(Quality, [major, minor]), root(Chord, Name),
    chord_span(Chord, From, _), voices(Lowest), sounding(Lowest, From, Bass), onset(Bass, From),
    Above is Lowest - 1, between(1, Above, Voice), sounding(Voice, From, N), note_name(N, Name).

breaks(doubled_root, "key: C major; C5{I}; E4; G3; C3").
keeps(doubled_root, "key: C major; G4{I}; E4; G3; C3").
