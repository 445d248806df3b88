% How an exercise opens and closes. chords.pl says more about three voices.

:- extends('basics.pl').

%!  wrong_opening
%   In two voices, the counterpoint opens on a unison, fifth or octave; from below, only on a unison or octave.
forbid(wrong_opening, [N, Other]) :-
    two_voices, exercise, counterpoint(N), first_note(N), meets(N, Other),
    \+ octave(N, Other), \+ ( fifth(N, Other), direction(Other, N, up) ).

message(wrong_opening, "{1} opens {interval 1 2} from the cantus's {2}. Open on a unison, an octave, or the fifth above.").
breaks(wrong_opening, "F4 G4; D4 E4").
breaks(wrong_opening, "cantus: D4 E4; G3 C4").
keeps(wrong_opening, "A4 G4; D4 E4").

%!  wrong_close
%   Two voices end on a unison or an octave.
forbid(wrong_close, [N, Other]) :-
    two_voices, exercise, counterpoint(N), last_note(N), against(N, Other), last_note(Other), \+ octave(N, Other).

message(wrong_close, "{1} ends {interval 1 2} from the cantus's {2}. End on a unison or an octave.").
breaks(wrong_close, "G4 A4; E4 D4").
keeps(wrong_close, "C#5 D5; E4 D4").

%!  wrong_cadence
%   When the cantus steps down to its final, a major sixth opens to the octave, or a minor third
%   closes to the unison. When it steps up, the counterpoint steps down.
forbid(wrong_cadence, [A, B, C, D]) :-
    two_voices, closing(A, B, C, D), octave(B, D), step(C, D), \+ cadence(A, B, C, D).

closing(A, B, C, D) :-
    counterpoint(B), last_note(B), cantus(D), last_note(D), onset(D, Time), onset(B, Time), next(C, D), next(A, B).

cadence(A, B, C, D) :- steps(C, D, 1), steps(A, B, -1).
cadence(A, B, C, D) :- steps(C, D, -1), steps(A, B, 1), ( semitones(A, B, 1) ; semitones(C, D, -1) ).

message(wrong_cadence, [A, B, C, D], "Raise {1} to {raised 1}: at the cadence, the leading note lies a semitone below {2}.") :-
    steps(C, D, -1), steps(A, B, 1), semitones(A, B, 2).
message(wrong_cadence, [_, _, C, D], "The cadence goes from {1} to {2}. As the cantus rises by step, fall to {2} from the step above it.") :-
    steps(C, D, 1).
message(wrong_cadence, "The cadence goes from {1} to {2}. As the cantus falls by step, rise to {2} from the leading note, a step below it.").
breaks(wrong_cadence, "C5 D5; E4 D4").
breaks(wrong_cadence, "G4 D5; E4 D4").
keeps(wrong_cadence, "C#5 D5; E4 D4").
keeps(wrong_cadence, "D5 E5; F4 E4").

%!  leap_to_final
%   When the cantus leaps to its final, the counterpoint should still arrive by step.
avoid(leap_to_final, 3, [A, B]) :- closing(A, B, C, D), \+ in_bass(A), \+ step(C, D), \+ step(A, B).

message(leap_to_final, "{1} does not reach the last note, {2}, by step. As the cantus leaps there, come from the note above or below.").
breaks(leap_to_final, "A4 D5; F4 D4").
keeps(leap_to_final, "C5 D5; F4 D4").

%!  early_close
%   The last bar but one should not give the cadence away, by going from the leading note to the final.
avoid(early_close, 3, [A, B]) :-
    in_species(A, [3, 5]), final_bar(Last), Before is Last - 1, bar(A, Before), leading_note(A),
    next(A, B), steps(A, B, 1), \+ last_note(B), \+ anticipates_the_close(B).

anticipates_the_close(N) :- next(N, Last), last_note(Last), steps(N, Last, 0).

message(early_close, "The leading note {1} rises to {2} before the end. Save that step for the last bar line.").
breaks(early_close, "C#5/4 D5/4 E5/4 C#5/4 | D5; E4 D4").
keeps(early_close, "E5/4 D5/4 B4/4 C#5/4 | D5; E4 D4").

%!  leap_into_cadence
%   The last note but one is not reached by a sixth or an octave, nor in quick notes by any wide leap.
avoid(leap_into_cadence, 4, [A, B]) :-
    in_species(Last, [3, 5]), last_note(Last), next(B, Last), quarter(B), next(A, B), wide_leap(A, B).
avoid(leap_into_cadence, 6, [A, B]) :-
    exercise, counterpoint(Last), last_note(Last), next(B, Last), next(A, B), steps(A, B, Steps), abs(Steps) >= 5.

message(leap_into_cadence, "{1} leaps {interval 1 2} to {2} just before the close. Reach the cadence more smoothly.").
breaks(leap_into_cadence, "A4/4 C5/4 A4/4 D5/4 | E5; F4 E4").
keeps(leap_into_cadence, "A4/4 B4/4 C5/4 D5/4 | E5; F4 E4").

%!  plain_cadence
%   In fourth and fifth species the cadence is a suspension against the cantus.
avoid(plain_cadence, 8, [A]) :-
    in_species(B, [4, 5]), closing(A, B, C, _), \+ anticipates_the_close(A),
    \+ ( between(1, 3, Notes), earlier(Notes, A, Held), tied(Held), against(Held, C), dissonant(Held, C) ).

earlier(1, N, Before) :- next(Before, N).
earlier(Notes, N, Before) :- Notes > 1, Fewer is Notes - 1, next(Just, N), earlier(Fewer, Just, Before).

message(plain_cadence, "The cadence reaches {1} without a suspension. Tie the final into this bar, and let it fall to the note below.").
breaks(plain_cadence, "r/2 A4/2 | B4/2 C#5/2 | D5; F4 E4 D4", [species(4)]).
keeps(plain_cadence, "r/2 D5/2~ | D5/2 C#5/2 | D5; F4 E4 D4").

%!  clear_cadence
%   Fux leaves the last suspension of fifth species undecorated.
prefer(clear_cadence, 2, [Held]) :-
    in_species(Last, [5]), last_note(Last), next(Leading, Last), next(Held, Leading),
    tied(Held), lasts(Held, 4), steps(Held, Leading, -1).

breaks(clear_cadence, "r/2 D5/2~ | D5/2 C#5/2 | D5; F4 E4 D4", [species(5)]).
keeps(clear_cadence, "r/2 D5/2~ | D5/4 B4/4 C#5/2 | D5; F4 E4 D4", [species(5)]).
