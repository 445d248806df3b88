% A tonal melody may leap more freely than Fux's, but it must not stand still.

:- extends('../topics/melody.pl').

allow(large_leap, [A, B]) :- next(A, B), interval(A, B, maj6).
message(large_leap, "The {voice 1} leaps {interval 1 2} from {1} to {2}. Beyond a sixth, only an octave is allowed.").
breaks(large_leap, "E4 D5; C4 B3").

%!  major_sixth
%   Some schools allow the leap of a major sixth.
avoid(major_sixth, 4, [A, B]) :- counterpoint(A), next(A, B), interval(A, B, maj6).

message(major_sixth, "The {voice 1} leaps a major sixth from {1} to {2}. The stricter schools allow only a minor one.").
breaks(major_sixth, "F4 D5; D4 F4").
keeps(major_sixth, "A4 F5; D4 D4").

allow(dissonant_leap, [A, B]) :- next(A, B), tense(A, B).
tense(A, B) :- interval(A, B, Interval), memberchk(Interval, [aug1, dim4, dim5, dim7]).
breaks(dissonant_leap, "F4 G#4; D4 E4").

%!  tense_interval
%   A diminished interval is followed by a step back into it. A chromatic step is rarer still.
avoid(tense_interval, Cost, [A, B]) :-
    counterpoint(A), next(A, B), tense(A, B), ( resolves_inward(A, B) -> Cost = 5 ; Cost = 12 ).
:- quiet(tense_interval, 5).

resolves_inward(A, B) :- leap(A, B), moves(A, B, Way), next(B, C), step(B, C), \+ direction(B, C, Way).

message(tense_interval, [A, B], "The {voice 1} moves by a chromatic step from {1} to {2}. Keep to one form of the note.") :- steps(A, B, 0).
message(tense_interval, "The {voice 1} leaps {interval 1 2} from {1} to {2}. Follow it with a step back, into the interval.").
breaks(tense_interval, "F5 B4 A4; D4 G4 F4").
keeps(tense_interval, "F5 C5 D5; D4 A4 F4").

:- weight(restruck_note, 10).
allow(restruck_note, [A, B]) :- last_note(B), next(A, B), \+ strong(A).
breaks(restruck_note, "A4/2 A4/2 | G4; D4 E4").

%!  standing_still
%   A line does not strike one note four times in a row, unless it only fills the harmony.
forbid(standing_still, [A, B, C, D]) :-
    exercise, species(Voice, _), \+ accompanies(Voice), voice(A, Voice), counterpoint(A),
    repeats(A, B), repeats(B, C), repeats(C, D).

repeats(A, B) :- next(A, B), interval(A, B, p1).

message(standing_still, "The {voice 1} stands still on {1}. Repeat a note once at most, and then move.").
breaks(standing_still, "A4 A4 A4 A4; D4 F4 C4 D4").
keeps(standing_still, "A4 A4 G4 A4; D4 F4 E4 D4").
