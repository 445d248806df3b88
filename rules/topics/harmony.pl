% Words for the chords of a major or minor key, and the rule that a piece ends at home.

:- extends('basics.pl').
:- tonal.

% Some note starts at Time.
moment(Time) :- setof(Onset, onset_of_some(Onset), Onsets), member(Time, Onsets).
onset_of_some(Time) :- onset(_, Time).

% The last chord starts at Time.
last_moment(Time) :- aggregate_all(max(Onset), ( last_note(N), onset(N, Onset) ), Time).

% N sounds highest in the top voice.
melody(Time, N) :- sounding(1, Time, N), \+ ( sounding(1, Time, Other), direction(N, Other, up) ).

% The chord at Time is a major or minor triad on Root, its lowest note. Notes may be missing from it.
root_position(Time, Root) :-
    lowest(Time, Root),
    once(( member(Third, [maj3, min3]),
           forall(sounding(_, Time, N), ( simple_interval(Root, N, Interval), memberchk(Interval, [p1, p8, p5, Third]) ))
         )).

tonic(N) :- degree(N, 1, 0).
dominant(N) :- degree(N, 5, 0).

%!  ends_away
%   A piece ends on the tonic chord, with the tonic in the bass.
forbid(ends_away, Chord) :-
    last_moment(Time), \+ ( root_position(Time, Root), tonic(Root) ), findall(N, sounding(_, Time, N), Chord).

message(ends_away, "The last chord, with {1} in it, is not the tonic chord in root position. End with the tonic in the bass.").
breaks(ends_away, "E5 F5; G4 A4; C4 F3", [key(c, major)]).
breaks(ends_away, "D5 C5; B4 G4; G3 E3", [key(c, major)]).
keeps(ends_away, "D5 C5; F4 E4; G3 C3", [key(c, major)]).
