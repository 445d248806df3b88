% Four-part chorales in Bach's manner: the rules of harmony, with the freedoms that he takes.

:- extends('topics/pulses.pl').
:- extends('topics/phrases.pl').
:- extends(harmony).

% He does all these now and then.
:- weight(wide_spacing, 7).
:- weight(seventh_leap, 12).
:- weight(unresolved_suspension, 12).
:- weight(unresolved_leading_note, 10).
:- weight(odd_voice, 6).
:- weight(ends_away, 8).

% A quick note or chord may pass through a doubling.
allow(doubled_leading_note, [N]) :- in_passing(N).
allow(doubled_seventh, [N]) :- in_passing(N).

in_passing(N) :- note(N), ( is_quick(N) -> true ; during(N, Chord), chord_span(Chord, From, To), To - From < 1 ).

% An inner leading note may fall to the fifth of the tonic chord, which is then complete.
allow(unresolved_leading_note, [N, Next]) :- inner(N), next(N, Next), steps(N, Next, -2).

% A chorale may end on the dominant.
allow(ends_away, []) :- ends_on_the_dominant.
allow(weak_ending, []) :- ends_on_the_dominant.

ends_on_the_dominant :- last_moment(Time), chord_at(Time, Chord), numeral(Chord, 'V').

:- drop(minor_close).
:- drop(no_third).
:- drop(unresolved_seventh).

%!  no_third
%   The last chord of a phrase has its third, and the others nearly always.
forbid(no_third, [Bass]) :- closes_phrase(Chord), is_full(Chord), lacks_third(Chord, Bass).
avoid(no_third, Cost, [Bass]) :- has_every_voice(Chord), ( is_full(Chord) -> Cost = 14 ; Cost = 4 ), lacks_third(Chord, Bass).

message(no_third, "{chord 1}, over {1}, has no third. Give it to a voice that doubles another.").
breaks(no_third, "key: C major; B4 C5; G4 G4; D4 C4; G3 C3").
keeps(no_third, "key: C major; B4 C5; G4 G4; D4 E4; G3 C3").

%!  unresolved_seventh
%   The seventh of a chord falls by step, or is held. It is an error only in the soprano, and for a note of a beat or more.
forbid(unresolved_seventh, [N, Next]) :- wayward_seventh(Name, After, N, Next), soprano(N), \+ is_quick(N), can_fall_into(After, Name).
avoid(unresolved_seventh, 12, [N, Next]) :- wayward_seventh(_, _, N, Next).

message(unresolved_seventh, "The seventh of {last chord 1}, {1} in the {voice 1}, {motion 1 2} to {2}; it should fall by step.").
breaks(unresolved_seventh, "key: C major; F5{V7} G5{I}; B4 C5; D4 E4; G3 C3").
keeps(unresolved_seventh, "key: C major; F5{V7} E5{I}; B4 C5; D4 C4; G3 C3").

%!  slight_parallels
%   Fifths or octaves are only a blemish between two phrases, or where an ornament makes them.
avoid(slight_parallels, 15, [A, B, C, D]) :-
    slight_move(From, To), struck_with(To, Other), next(Before, Other),
    ( together(To, Other) -> [A, B, C, D] = [From, To, Before, Other] ; [A, B, C, D] = [Before, Other, From, To] ),
    member(Kind, [fifth, octave]), makes(Kind, A, C), makes(Kind, B, D), moves(A, B, Way), moves(C, D, Way).

allow(parallel_fifths, [From, To]) :- slight_move(From, To).
allow(parallel_octaves, [From, To]) :- slight_move(From, To).

slight_move(From, To) :- fermata(Time), sounding(_, Time, From), next(From, To).
slight_move(From, To) :- non_chord_tone(N, _), is_quick(N), ( From = N, next(N, To) ; To = N, next(From, N) ).

message(slight_parallels, "The {voice 1} and the {voice 3} move in fifths or octaves, from {1} and {3} to {2} and {4}.").
breaks(slight_parallels, "key: C major; G4^{I} A4{ii}; E4 F4; C4 A3; C3 D3").
keeps(slight_parallels, "key: C major; G4^{I} F4{ii}; E4 D4; C4 A3; C3 D3").

%!  clashing_ornament
%   An ornament does not start a second or a seventh from another moving note, nor a semitone from a held one.
avoid(clashing_ornament, 3, [N, Other]) :-
    non_chord_tone(N, _), \+ soprano(N), \+ on_pulse(N), meets(N, Other),
    ( struck_with(N, Other), steps(N, Other, Steps), Size is abs(Steps) mod 7, memberchk(Size, [1, 6]) ; interval(N, Other, min2) ).

message(clashing_ornament, "The {voice 1}'s ornament {1} clashes with {2} in the {voice 2}.").
breaks(clashing_ornament, "key: C major; G4/8{I} A4/8 B4/2.{V}; E4/4 D4/2.; C4/8 B3/8 B3/2.; C3/4 G2/2.").
keeps(clashing_ornament, "key: C major; G4/8{I} A4/8 B4/2.{V}; E4/4 D4/2.; C4/4 G3/2.; C3/4 G2/2.").

%!  forestalled_resolution
%   While a note is suspended, only the bass may have the note to which it will fall.
avoid(forestalled_resolution, 4, [N, Other]) :-
    non_chord_tone(N, Chord, suspension), next(N, Next), opens(Chord, Other), Other \== N, octave(Next, Other),
    \+ ( bass(Other), steps(Other, Next, Steps), Steps >= 7 ).

message(forestalled_resolution, "The {voice 2}'s {2} takes the note to which the suspended {1} falls.").
breaks(forestalled_resolution, "key: C major; C5{I} C5/2{V} B4/2; G4 G4; E4 B3; C3 G3").
keeps(forestalled_resolution, "key: C major; C5{I} C5/2{V} B4/2; G4 G4; E4 D4; C3 G3").

%!  walking_bass
%   The bass goes by step, or by a third that a passing note can fill.
prefer(walking_bass, 0.75, [A, B]) :- bass(A), written(A), next(A, B), steps(A, B, Steps), between(1, 2, Size), Size =:= abs(Steps).

breaks(walking_bass, "C5 B4; C3 D3").
keeps(walking_bass, "C5 B4; C3 G3").

% How often `harmonise` takes each ornament where the chords leave room for it.
ornament_chance(suspension, 0.9).
ornament_chance(passing, 1).
ornament_chance(skip, 0.7).
ornament_chance(neighbour, 0.35).

% A teacher's file may have rules of its own by any of these names.
:- replaceable(all).
