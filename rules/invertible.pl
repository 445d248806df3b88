% Invertible counterpoint: it stays correct when the upper voice is moved below the lower one,
% by an octave, a tenth, a twelfth or a fifteenth.
%
% As it is written it keeps the rules of fux. Name another set after this one for another style.

:- extends(fux).

%!  inversion
%   The interval by which one voice is moved past the other.
choice(inversion, Word) :- member(Word, [octave, tenth, twelfth, fifteenth]).

inversion_steps(Steps) :- chosen(inversion, Word), interval_word(Word, Steps).

% Once they have changed places, the two notes lie so many letter names apart.
inverted(Low, High, Apart) :- inversion_steps(Steps), steps(Low, High, Written), Apart is Steps - Written.

% With any octaves taken away, they then make a unison (1), a second (2), and so on.
becomes(Low, High, Number) :- inverted(Low, High, Apart), Number is abs(Apart) mod 7 + 1.

becomes_dissonant(Low, High) :- becomes(Low, High, Number), memberchk(Number, [2, 4, 7]).

% At the twelfth the usual cadence, a sixth that opens to the octave, cannot be inverted. It is left free.
free_close(Low, High) :- chosen(inversion, twelfth), ( N = Low ; N = High ), next(N, Last), last_note(Last), leading_place(Low, High).

leading_place(Low, High) :- degree(Low, 2, _), degree(High, 7, _).

% For messages: "At the twelfth this becomes a seventh".
outcome(Low, High, Text) :-
    chosen(inversion, Word), inverted(Low, High, Apart), Size is abs(Apart), ( interval_word(Name, Size) -> true ; Name = dissonance ),
    ( memberchk(Name, [octave, eleventh]) -> Article = an ; Article = a ),
    format(string(Text), "At the ~w this becomes ~w ~w", [Word, Article, Name]).

%!  too_wide_to_invert
%   The voices stay within the interval of inversion, or they would not change places.
forbid(too_wide_to_invert, [Low, High]) :- two_voices, together(Low, High), inverted(Low, High, Apart), Apart < 0.

message(too_wide_to_invert, [_, _], Text) :-
    chosen(inversion, Word),
    format(string(Text), "The {voice 1}'s {1} and the {voice 2}'s {2} are {interval 1 2} apart, so at the ~w they would not \c
                          change places. Keep them within the ~w.", [Word, Word]).
breaks(too_wide_to_invert, "choose: inversion=octave; F5 C5; D4 E4").
keeps(too_wide_to_invert, "choose: inversion=tenth; F5 C5; D4 E4").

%!  inverted_dissonance
%   A consonance that the inversion turns into a dissonance must pass by step, or be a suspension.
%   At the octave this is the fifth, and at the twelfth the sixth. The cadence at the twelfth is free,
%   and the fifth that leads to the cadence of second species is only warned of.
forbid(inverted_dissonance, [Low, High]) :-
    together(Low, High), consonant(Low, High), becomes_dissonant(Low, High), \+ handled(Low, High),
    \+ free_close(Low, High), \+ cadential_fifth(Low, High).
avoid(inverted_dissonance, 12, [Low, High]) :- together(Low, High), cadential_fifth(Low, High), becomes_dissonant(Low, High).

cadential_fifth(Low, High) :-
    exercise, ( N = Low ; N = High ), in_species(N, [2]), strong(N), next(N, Leading), next(Leading, Last), last_note(Last),
    fifth(Low, High).

handled(Low, High) :- ( N-Other = Low-High ; N-Other = High-Low ), handled_by(N, Other).

handled_by(N, Other) :- meets(N, Other), \+ strong(N), ( \+ struck_with(N, Other) ; counterpoint(Other) ), excused(N).
handled_by(N, Other) :- counterpoint(N), held_against(N, Other), ( exercise -> strong(Other) ; accented(Other) ), falls(N).

message(inverted_dissonance, [Low, High], Text) :-
    outcome(Low, High, Outcome),
    format(string(Text), "The {voice 1}'s {1} and the {voice 2}'s {2} make {interval 1 2}. ~w, a dissonance. \c
                          Use it only as a passing note or a suspension.", [Outcome]).
breaks(inverted_dissonance, "choose: inversion=octave; A4 C5 D5; D4 E4 D4").
breaks(inverted_dissonance, "choose: inversion=twelfth; B4 G4 A4; D4 E4 D4").
keeps(inverted_dissonance, "choose: inversion=octave; B4/2 A4/2 | G4 | F4; D4 E4 D4").

%!  inverted_dissonances
%   Nor may such a consonance pass next to a tritone: the inversion would have two dissonances in a row.
forbid(inverted_dissonances, [A, B, Other]) :-
    two_voices, in_species(A, [3, 5]), quarter(A), next(A, B), quarter(B), \+ strong(B), step(A, B),
    meets(A, Other), against(B, Other), ( Fifth-Tritone = A-B ; Fifth-Tritone = B-A ),
    fifth(Fifth, Other), simple_interval(Tritone, Other, aug4), chosen(inversion, Word), memberchk(Word, [octave, fifteenth]).

message(inverted_dissonances,
        "In the inversion, the {voice 1}'s {1} and {2} make a fourth and a tritone with {3}, one after the other. \c
         Put a consonance on each side of a dissonance.").
breaks(inverted_dissonances, "choose: inversion=octave; A4/4 B4/4 C5/4 D5/4 | C#5 | D5; F4 E4 D4", [species(3)]).
keeps(inverted_dissonances, "choose: inversion=octave; F4/4 G4/4 A4/4 B4/4 | C#5 | D5; D4 E4 D4", [species(3)]).

%!  inverted_suspension
%   A suspension resolves as well in the inversion: not to a dissonance, and not from a seventh below to the octave.
forbid(inverted_suspension, [Low, High]) :-
    two_voices, together(Low, High), held_against(High, Low), strong(Low), becomes(Low, High, 7).
forbid(inverted_suspension, [Low, High]) :-
    together(Low, High), held_against(High, Low), strong(Low), dissonant(Low, High), chosen(inversion, twelfth),
    suspension(Low, High, Resolution, 7-6), \+ free_close(Low, Resolution), \+ excused(Resolution).

message(inverted_suspension, [Low, High], Text) :-
    outcome(Low, High, Outcome),
    format(string(Text), "The {voice 2}'s tied {2} makes {interval 1 2} with the {voice 1}'s {1}. ~w, and does not fall to a \c
                          third or a sixth. Use another suspension.", [Outcome]).
breaks(inverted_suspension, "choose: inversion=tenth; r/2 A4/2~ | A4/2 G4/2 | F4; F4 E4 D4").
keeps(inverted_suspension, "choose: inversion=octave; r/2 A4/2~ | A4/2 G4/2 | F4; F4 E4 D4").

%!  inverted_delayed_octaves
%   A suspension that resolves to an octave in the inversion is not prepared by one there.
forbid(inverted_delayed_octaves, [N, Before, Other]) :-
    counterpoint(N), tied(N), held_against(N, Other), strong(Other), next(Before, Other), steps(Before, Other, -1),
    \+ octave(N, Before), ( together(N, Before), becomes(N, Before, 1) ; together(Before, N), becomes(Before, N, 1) ),
    onset(Other, Time), duration(Other, Length), outlasts(Time, Length, N).

message(inverted_delayed_octaves,
        "The tied {1} makes {interval 1 2} with {2}, which the inversion turns into an octave. It must then follow {2} down to {3}, \c
         in parallel octaves that the tie only delays. Prepare it with another interval.").
breaks(inverted_delayed_octaves, "choose: inversion=twelfth; cantus: E4 D4 C4; r/2 A3/2~ | A3/2 G3/2 | C4").
keeps(inverted_delayed_octaves, "choose: inversion=octave; cantus: F4 E4 D4; r/2 D4/2~ | D4/2 C#4/2 | D4").

%!  inverted_parallels
%   The voices do not move the same way into an interval that becomes a fifth or an octave, nor from one such to another.
%   At the tenth these are the thirds and the sixths, so that only contrary and oblique motion are left.
forbid(inverted_parallels, [A, B, C, D]) :-
    together(B, D), struck_with(B, D), \+ perfect(B, D), becomes(B, D, Number), memberchk(Number, [1, 5]),
    next(A, B), next(C, D), moves(A, B, Way), moves(C, D, Other), ( Way == Other ; becomes(A, C, Number) ).

message(inverted_parallels, [A, B, C, D], Text) :-
    outcome(B, D, Outcome), ( becomes(A, C, Number), becomes(B, D, Number) -> Fault = "the second in a row" ; Fault = "reached by similar motion" ),
    format(string(Text), "The {voice 1} and the {voice 3} move into {interval 2 4}, {2} against {4}. ~w, ~w. \c
                          Reach it by contrary or oblique motion, from another interval.", [Outcome, Fault]).
breaks(inverted_parallels, "choose: inversion=tenth; F4 G4; D4 E4").
keeps(inverted_parallels, "choose: inversion=twelfth; F4 G4; D4 E4").

%!  inverted_unison
%   An interval as wide as the inversion becomes a unison, which is kept off the downbeat inside the piece.
forbid(inverted_unison, [Low, High]) :- exercise, becomes_unison(Low, High).
avoid(inverted_unison, 3, [Low, High]) :- \+ exercise, becomes_unison(Low, High), strong(Low).

becomes_unison(Low, High) :-
    two_voices, together(Low, High), struck_with(Low, High), inside(Low), inside(High), inverted(Low, High, 0).

message(inverted_unison, [Low, High], Text) :-
    outcome(Low, High, Outcome),
    format(string(Text), "The {voice 1}'s {1} and the {voice 2}'s {2} are {interval 1 2} apart. ~w, and the voices merge. \c
                          Bring them closer.", [Outcome]).
breaks(inverted_unison, "choose: inversion=octave; F4 E5 D5 D5; D4 E4 F4 D4").
keeps(inverted_unison, "choose: inversion=octave; F4 C5 D5 D5; D4 E4 F4 D4").

%!  inverted_tritone
%   At the tenth and the twelfth, the voice that is moved lands on other degrees of the scale.
%   A fifth against it, or a leap in it, should not thereby become a tritone, which would need an accidental.
avoid(inverted_tritone, 7, [N, Other]) :-
    moved(N, Degree), against(N, Other), degree(Other, Fixed, _), tritone_between(Degree, Fixed),
    ( together(Other, N), becomes(Other, N, 5) ; together(N, Other), becomes(N, Other, 5) ).
avoid(inverted_tritone, 7, [A, B]) :- moved(A, One), next(A, B), moved(B, Other), tritone_between(One, Other).

% The upper voice is moved down, but a counterpoint below a cantus is moved up. N then stands on that degree.
moved(N, Degree) :-
    two_voices, inversion_steps(Steps), Steps mod 7 =\= 0, ( cantus_voice(1) -> Voice = 2, Shift = Steps ; Voice = 1, Shift is -Steps ),
    voice(N, Voice), degree(N, Own, _), Degree is (Own - 1 + Shift) mod 7 + 1.

tritone_between(One, Other) :-
    mode(Final, Mode), mode_scale(Final, Mode, Names), nth1(One, Names, First), nth1(Other, Names, Second),
    atom_concat(First, 4, A), atom_concat(Second, 4, B), interval(A, B, Interval), memberchk(Interval, [aug4, dim5]).

message(inverted_tritone,
        "In the inversion, the {voice 1}'s {1} and the {voice 2}'s {2} make a tritone, and one of them would need an accidental.").
breaks(inverted_tritone, "choose: inversion=twelfth; C5 F5 E5; A4 D4 C4", [mode(c, major)]).
keeps(inverted_tritone, "choose: inversion=twelfth; C5 D5 E5; A4 G4 C4", [mode(c, major)]).

%!  usual_inversion
%   Unless another is asked for, the inversion is at the octave if that fits, and else at the fifteenth.
prefer(usual_inversion, Gain, []) :- chosen(inversion, Word), memberchk(Word-Gain, [octave-2, fifteenth-1]).

breaks(usual_inversion, "F4 G4; D4 E4").
keeps(usual_inversion, "choose: inversion=twelfth; F4 G4; D4 E4").
