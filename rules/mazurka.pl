% Short piano pieces on two staves: a melody that sings, over a bass that keeps the dance going.

:- extends('topics/harmony.pl').

% The notes of the melody, in order.
tune(Notes) :- findall(N, ( moment(Time), melody(Time, N), onset(N, Time) ), Notes).

%!  melody_leaps
%   The melody seldom leaps more than a sixth, and never more than an octave.
forbid(melody_leaps, [A, B]) :- leap_of(A, B, Steps), Steps > 7.
avoid(melody_leaps, 3, [A, B]) :- leap_of(A, B, Steps), Steps > 5.

leap_of(A, B, Size) :- tune(Notes), nextto(A, B, Notes), steps(A, B, Steps), Size is abs(Steps).

message(melody_leaps, "The melody leaps {interval 1 2} from {1} to {2}. Keep it to a sixth, and never go past an octave.").
breaks(melody_leaps, "C4 B4").
keeps(melody_leaps, "C4 A4").

%!  melody_hovers
%   The melody should not stay on one pitch for four notes, or on two for seven.
avoid(melody_hovers, 4, [A, B]) :-
    tune(All), append(_, Rest, All), member(Pitches-Count, [1-4, 2-7]), length(Notes, Count), append(Notes, _, Rest),
    maplist(midi, Notes, Heights), sort(Heights, Distinct), length(Distinct, Pitches),
    Middle is Count // 2, nth1(Middle, Notes, A), nth0(Middle, Notes, B).

message(melody_hovers, "The melody hovers around {1}. Move on to new notes.").
breaks(melody_hovers, "A4 A4 A4 A4").
keeps(melody_hovers, "A4 A4 A4 G4").

%!  pause
%   Neither hand is silent for more than two beats.
avoid(pause, 5, [Other]) :-
    last_moment(Last), moment(Time), Time + 2 < Last, outer(Hand),
    \+ ( between(0, 8, Sixteenths), Later is Time + Sixteenths rdiv 4, sounding(Hand, Later, _) ),
    sounding(_, Time, Other), onset(Other, Time).

message(pause, "One hand is silent for more than two beats, while the other plays {1}. Keep both going.").
breaks(pause, "C5/2 D5/2 | E5 | C5; r | C3 | C3").
keeps(pause, "C5/2 D5/2 | E5 | C5; r/2 G3/2 | C3 | C3").

%!  standstill
%   Three bars in a row should not begin on the same bass note.
avoid(standstill, 4, [Bass]) :-
    voices(Hand), voice(Bass, Hand), beat(Bass, 1), onset(Bass, Time), lowest(Time, Bass), bar(Bass, Bar), Bar > 1,
    forall(member(Step, [-1, 1]),
           ( Beside is Bar + Step, bar_start(Beside, Then), lowest(Then, Other), octave(Bass, Other) )).

message(standstill, "Three bars in a row begin on the bass note {1}. Change the bass in one of them.").
breaks(standstill, "E5 D5 E5; C3 C3 C3").
breaks(standstill, "E5; C3; metre: 3/4; D5/2. E5/2.; C3/2. C3/2.").
keeps(standstill, "E5 D5 E5; C3 G3 C3").

%!  bare_ending
%   Both hands play the last chord, and it should have a third.
forbid(bare_ending, Chord) :- last_chord(Time, Chord), outer(Hand), \+ sounding(Hand, Time, _).
avoid(bare_ending, 8, Chord) :- last_chord(_, Chord), \+ ( member(N, Chord), degree(N, 3, _) ).

last_chord(Time, Chord) :- last_moment(Time), findall(N, sounding(_, Time, N), Chord).

message(bare_ending, "The last chord lacks a hand or a third. End with a full chord in both hands.").
breaks(bare_ending, "B4 G4; G3 C3", [key(c, major)]).
keeps(bare_ending, "B4 [E4 C5]; G3 C3", [key(c, major)]).

%!  no_close
%   The leading note comes in the two bars before the last chord.
avoid(no_close, 8, [Before, N]) :-
    last_moment(Time), once(( onset(Last, Time), bar(Last, Bar), beat(Last, Beat) )),
    \+ ( onset(Leading, Onset), Onset < Time, within_two_bars(Leading, Bar, Beat), leading_note(Leading) ),
    tune(Notes), append(_, [Before, N], Notes).

% N starts no earlier than on that beat, two bars before.
within_two_bars(N, Bar, Beat) :- bar(N, Own), ( Own > Bar - 2 -> true ; Own =:= Bar - 2, beat(N, Start), Start >= Beat ).

message(no_close, "No leading note prepares the last chord. Bring one in the two bars before it.").
breaks(no_close, "E5 C5; C3 C3", [key(c, major)]).
breaks(no_close, "B4; G3; metre: 2/4; E5/2 E5/2 C5/2; C3/2 C3/2 C3/2", [key(c, major)]).
keeps(no_close, "B4 C5; G3 C3", [key(c, major)]).
