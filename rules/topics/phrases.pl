% The tune of a chorale, and the closes of its phrases. A phrase ends at each fermata.

:- extends('harmony.pl').

%!  odd_voice
%   Each voice sings one note of each chord.
forbid(odd_voice, Chord) :-
    moment(Time), findall(N, sounding(_, Time, N), Chord), voices(Count),
    \+ ( length(Chord, Count), maplist(voice, Chord, Voices), is_set(Voices) ).

message(odd_voice, "Where {1} sounds, a voice is silent or divided. Give each voice one note of the chord.").
breaks(odd_voice, "C5 C5; E4 r; G3 G3; C3 C3").
keeps(odd_voice, "C5 C5; E4 E4; G3 G3; C3 C3").

phrase_end(Time) :- fermata(Time).
phrase_end(Time) :- last_moment(Time), \+ fermata(Time).

% In order of time.
phrase_ends(Times) :- findall(Time, phrase_end(Time), Found), sort(Found, Times).

% The bass goes from Before to the root of a triad, in a way that makes a cadence of that kind.
cadence(Time, Before, Root, Kind) :-
    root_position(Time, Root), onset(Root, Time), next(Before, Root), steps(Before, Root, Steps), Rise is Steps mod 7,
    memberchk(Rise-Kind, [3-authentic, 4-half_or_plagal, 1-half_or_deceptive, 6-stepwise]).

%!  weak_ending
%   The last cadence goes from the dominant to the tonic, and the melody comes to rest on the tonic.
avoid(weak_ending, 12, [Before, Bass]) :- last_moment(Time), lowest(Time, Bass), next(Before, Bass), \+ dominant(Before).
avoid(weak_ending, 12, [N]) :- last_moment(Time), melody(Time, N), \+ tonic(N).

message(weak_ending, "With {1}, the last cadence is not a perfect one. Go from the dominant to the tonic in the bass, and end the tune on the tonic.").
breaks(weak_ending, "D5 E5; G4 G4; B3 C4; G3 C3", [key(c, major)]).
keeps(weak_ending, "D5 C5; G4 G4; B3 E4; G3 C3", [key(c, major)]).

%!  same_cadence
%   Two phrases in a row should not close on the same notes.
avoid(same_cadence, 5, [Top, Bass]) :-
    phrase_ends(Times), nextto(Earlier, Later, Times),
    ( last(Times, Later) -> Blamed = Earlier, Other = Later ; Blamed = Later, Other = Earlier ),
    melody(Blamed, Top), melody(Other, OtherTop), direction(Top, OtherTop, same),
    lowest(Blamed, Bass), lowest(Other, OtherBass), octave(Bass, OtherBass).

message(same_cadence, "The phrase closes on {1} over {2}, as its neighbour does. Close one of them on another chord.").

%!  stays_home
%   Three phrases in a row should not all close on the tonic.
avoid(stays_home, 7, [Bass]) :-
    phrase_ends(Times), append(_, [Before, Middle, After | _], Times),
    lowest(Middle, Bass), tonic(Bass), forall(member(Time, [Before, After]), ( lowest(Time, Other), tonic(Other) )).

message(stays_home, "The phrase closes on the tonic {1}, as both its neighbours do. Close it on the dominant, or in a related key.").

%!  tune_leaps
%   Within a phrase, the tune leaps no more than a fifth.
avoid(tune_leaps, 3, [A, B]) :-
    voice(A, 1), next(A, B), steps(A, B, Steps), abs(Steps) > 4, onset(A, Time), \+ fermata(Time).

message(tune_leaps, "The tune leaps {interval 1 2} from {1} to {2}. Within a phrase, keep to a fifth.").
breaks(tune_leaps, "E4 C5").
keeps(tune_leaps, "E4 B4").

%!  tune_hovers
%   The tune should not stay on one pitch for four notes, or on two for seven.
avoid(tune_hovers, 3, [A, B]) :-
    member(Pitches-Count, [1-4, 2-7]), length(Notes, Count), Notes = [First | _], voice(First, 1), in_a_row(Notes),
    maplist(midi, Notes, All), sort(All, Distinct), length(Distinct, Pitches),
    Middle is Count // 2, nth1(Middle, Notes, A), next(A, B).

in_a_row([_]).
in_a_row([A, B | Rest]) :- next(A, B), in_a_row([B | Rest]).

message(tune_hovers, "The tune hovers around {1}. Move on to new notes.").
breaks(tune_hovers, "A4 A4 A4 A4").
keeps(tune_hovers, "A4 A4 A4 G4").

%!  tune_ornaments
%   A congregation sings the tune, so it has no note shorter than an eighth.
avoid(tune_ornaments, 2, [N, After]) :- voice(N, 1), duration(N, Length), Length < 1r2, next(N, After).

message(tune_ornaments, "{1} is too quick for a congregation. Keep the tune to eighths and longer notes.").
breaks(tune_ornaments, "A4/16 G4/16 F4/8 E4/2.").
keeps(tune_ornaments, "A4/8 G4/8 E4/2.").

%!  tune_drags
%   The tune's long notes start on strong beats, and end on a beat.
avoid(tune_drags, 2, [N]) :-
    voice(N, 1), duration(N, Length), Length >= 2, ( \+ integer(Length) ; bar(N, Bar), metre(Bar, 4/4), \+ accented(N) ).

message(tune_drags, "The long {1} goes against the beat. Start it on a strong beat.").
breaks(tune_drags, "A4/4 G4/2 F4/4").
keeps(tune_drags, "A4/4 G4/4 F4/2").
keeps(tune_drags, "A4; metre: 3/4; A4/4 G4/2").

%!  tune_covered
%   No voice should rise above the tune.
avoid(tune_covered, 3, [N, Top]) :- voice(Top, 1), together(N, Top), direction(Top, N, up).

message(tune_covered, "The {voice 1}'s {1} lies above the tune's {2}. Keep the tune on top.").
breaks(tune_covered, "E4; G4").
keeps(tune_covered, "G4; E4").
