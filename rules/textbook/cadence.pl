% How a tonal exercise opens and closes. The errors are a last note outside the tonic chord, and a leading note that is not raised.

:- extends('../topics/cadence.pl').
:- extends('../topics/chords.pl').

:- weight(wrong_opening, 10).
allow(wrong_opening, [N, Other]) :-
    counterpoint(N), against(N, Other), ( third_above(N, Other) ; \+ strong(N), consonant(N, Other) ).
message(wrong_opening, "{1} opens {interval 1 2} from the cantus's {2}. Open on the tonic chord, with the tonic in the lower voice.").
breaks(wrong_opening, "A4 G4; C4 E4").
keeps(wrong_opening, "E4 F4; C4 D4").

allow(wrong_close, [N, Other]) :-
    counterpoint(N), against(N, Other), ( third_above(N, Other) ; fifth(N, Other), direction(Other, N, up) ).
message(wrong_close, "{1} ends {interval 1 2} from the cantus's {2}. End on the tonic, or on the third or fifth above it.").
breaks(wrong_close, "B4 A4; D4 C4").
allow(wrong_close, [N, Other]) :- counterpoint(N), against(N, Other), steps(N, Other, Steps), memberchk(Steps, [5, 12]).
keeps(wrong_close, "F4 E4; D4 C4").

third_above(N, Other) :- steps(Other, N, Steps), memberchk(Steps, [2, 9, 16]).

%!  inverted_close
%   The lower voice ends on the tonic, and not on the third.
avoid(inverted_close, 4, [N, Other]) :-
    two_voices, counterpoint(N), last_note(N), against(N, Other), last_note(Other), steps(N, Other, Steps), memberchk(Steps, [5, 12]).

message(inverted_close, "{1} ends a sixth below the cantus's {2}, which leaves the last chord inverted. End on the tonic.").
breaks(inverted_close, "cantus: D4 C4; G3 E3").
keeps(inverted_close, "cantus: D4 C4; G3 C3").

%!  open_ends
%   A perfect consonance is the firmest start, and the octave or unison the firmest end.
avoid(open_ends, Cost, [N]) :-
    two_voices, counterpoint(N), first_note(N), meets(N, Other), \+ octave(N, Other),
    ( third_above(N, Other) -> Cost = 3 ; \+ ( fifth(N, Other), direction(Other, N, up) ), Cost = 10 ).
avoid(open_ends, 10, [N]) :- two_voices, counterpoint(N), last_note(N), against(N, Other), last_note(Other), \+ octave(N, Other).
:- quiet(open_ends).

breaks(open_ends, "E4 B4 C5; C4 D4 C4").
keeps(open_ends, "G4 B4 C5; C4 D4 C4").

allow(wrong_cadence, [A, B]) :- counterpoint(B), next(A, B), \+ lacks_its_sharp(A, B).
lacks_its_sharp(A, B) :- steps(A, B, 1), semitones(A, B, 2).
breaks(wrong_cadence, "G4 A4; B3 A3").
keeps(wrong_cadence, "cantus: E4 D4 C4; C3 G3 C3").

%!  weak_cadence
%   The last note is reached by step, or in the lower voice from the dominant. An ornament or an anticipation may come between.
avoid(weak_cadence, 10, [A, B]) :-
    two_voices, closing(A, B, C, D), octave(B, D), step(C, D), \+ lacks_its_sharp(A, B), \+ closes(A, B, C, D),
    \+ ( \+ strong(A), next(Before, A), closes(Before, B, C, D) ).
avoid(weak_cadence, 1, [A, B]) :- two_voices, closing(A, B, C, D), step(C, D), \+ cadence(A, B, C, D).
:- quiet(weak_cadence, 1).

closes(A, B, C, D) :- cadence(A, B, C, D) ; together(B, D), degree(A, 5, 0).

message(weak_cadence, "The cadence goes from {1} to {2}. Reach the tonic by step, against the cantus's direction, or in the lower voice from the dominant.").
breaks(weak_cadence, "C5 G4 C5; E4 D4 C4").
keeps(weak_cadence, "C5 B4 C5; E4 D4 C4").

% A bass on the dominant needs no suspension.
allow(plain_cadence, [A]) :- together(A, _), degree(A, 5, 0), next(A, Last), last_note(Last).
breaks(plain_cadence, "r/2 A4/2 | B4/2 C#5/2 | D5; F4 E4 D4", [species(4)]).

:- weight(first_chord, 10).
:- weight(last_chord, 14).
allow(last_chord, [N, Firm]) :- last_note(Firm), cantus(Firm), against(Firm, N), \+ out_of_chord(N, Firm).
breaks(last_chord, "G4 G4; cantus: E4 D4; C#4 D4").
