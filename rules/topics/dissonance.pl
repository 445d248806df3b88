% Where a dissonance may stand, and how it is reached and left.

:- extends('basics.pl').

%!  struck_dissonance
%   Notes that start together are consonant: a unison, third, fifth, sixth or octave, or between upper
%   voices a fourth or a tritone. Off the downbeat, one of them may be passing.
forbid(struck_dissonance, [N, Other]) :-
    counterpoint(N), paired(N, Other), struck_with(N, Other), discord(N, Other),
    \+ ( \+ strong(N), counterpoint(Other), ( excused(N) ; excused(Other) ) ),
    \+ struck_again(N), \+ struck_again(Other).

% In a composition, the words may make a suspension sound its note again.
struck_again(N) :- \+ exercise, next(Before, N), steps(Before, N, 0), falls(N).

message(struck_dissonance, "The {voice 1}'s {1} and the {voice 2}'s {2} start together, and make {simple interval 1 2}. Use a third, fifth, sixth or octave.").
breaks(struck_dissonance, "A4 A4; D4 E4").
keeps(struck_dissonance, "A4 G4; D4 E4").

%!  loose_dissonance
%   A dissonance off the downbeat passes by step between two notes. In quarters it may also be
%   a lower neighbour, the second note of a cambiata, or an anticipation. A tied note starts consonant.
%   Among three voices or more, the consonant fourth and two rough resolutions are only warned of.
forbid(loose_dissonance, [N, Other]) :-
    counterpoint(N), meets(N, Other), \+ struck_with(N, Other), \+ ( strong(N), counterpoint(Other) ),
    discord(N, Other), \+ excused(N), \+ takes_the_blame(Other, N), \+ ( many_voices, tolerated(N, Other) ).
avoid(loose_dissonance, 5, [N, Other]) :-
    many_voices, counterpoint(N), meets(N, Other), tolerated(N, Other), discord(N, Other).

% A tied note may fall to a leading note under a diminished fifth, or to a fourth over a repeated bass.
% And a fourth over the bass may be reached by step to prepare its own suspension.
tolerated(N, Other) :-
    tied(N), simple_interval(N, Other, p4), direction(Other, N, up),
    next(Before, N), step(Before, N), next(N, After), steps(N, After, -1).
tolerated(N, Other) :-
    \+ strong(N), next(Held, N), tied(Held), steps(Held, N, -1),
    (   leading_note(N), in_cadence(N), simple_interval(N, Other, dim5)
    ;   in_bass(Other), simple_interval(N, Other, p4), next(Before, Other), steps(Before, Other, 0)
    ).

% Other is itself a passing note, or a suspension that has yet to fall.
takes_the_blame(Other, _) :- counterpoint(Other), \+ strong(Other), excused(Other).
takes_the_blame(Other, N) :- \+ exercise, accented(N), lasts(Other, Quarters), Quarters >= 3, falls(Other).
takes_the_blame(Other, N) :-
    counterpoint(Other), tied(Other), onset(Other, Start), quarters_left(Other, Left), onset(N, Time),
    lasts(Other, Quarters), duration(Other, Length), (Time - Start) * Quarters >= Left * Length, falls(Other).

% N falls by step, at once or after a weak quarter or two eighths.
falls(N) :- next(N, After), ( Resolution = After ; ornament(After, Resolution) ), steps(N, Resolution, -1).

ornament(N, After) :- \+ accented(N),
    ( quarter(N), next(N, After) ; lasts(N, Length), Length < 1, next(N, Second), next(Second, After) ).

excused(N) :- \+ tied(N), ( many_voices ; \+ in_species(N, [1]) ), passes(N).
excused(N) :- in_species(N, [3, 5]), short(N), ( lower_neighbour(N) ; cambiata(N) ).
excused(N) :- in_species(N, [5]), short(N), \+ accented(N), comes_and_goes(N, -1, 0).
excused(N) :- \+ exercise, ( short(N), \+ accented(N), comes_and_goes(N, 1, -1) ; struck_again(N) ).

short(N) :- lasts(N, Quarters), Quarters =< 1.

comes_and_goes(N, In, Out) :- next(Before, N), steps(Before, N, In), next(N, After), steps(N, After, Out).

passes(N) :- comes_and_goes(N, 1, 1) ; comes_and_goes(N, -1, -1).
lower_neighbour(N) :- comes_and_goes(N, -1, 1).

% A step down to N, a third down, and a step up.
cambiata(N) :-
    quarter(N), \+ accented(N), comes_and_goes(N, -1, -2),
    next(N, Third), next(Third, Fourth), steps(Third, Fourth, 1).

message(loose_dissonance, [N, _], "{1} makes {simple interval 1 2} with the {voice 2}'s {2}. A note must be consonant before it is tied over.") :-
    tied(N).
message(loose_dissonance, [N, _], "The {voice 1} leaps to {1}, which makes {simple interval 1 2} with the {voice 2}'s {2}. Reach a dissonance by step, or leap to a consonance.") :-
    next(Before, N), leap(Before, N).
message(loose_dissonance, [N, _], "{1} makes {simple interval 1 2} with the {voice 2}'s {2}, and is left by leap. Go on by step, in the same direction.") :-
    next(N, After), leap(N, After).
message(loose_dissonance, [N, _], "The neighbour note {1} makes {simple interval 1 2} with the {voice 2}'s {2}. A dissonance must pass on by step here, and not turn back.") :-
    comes_and_goes(N, 1, -1) ; lower_neighbour(N).
message(loose_dissonance, "{1} makes {simple interval 1 2} with the {voice 2}'s {2}. A dissonance must pass by step between two consonances.").
breaks(loose_dissonance, "A4/2 E4/2 | G4; D4 E4").
breaks(loose_dissonance, "F4/4 G4/4 F4/4 D4/4 | G4; D4 E4").
keeps(loose_dissonance, "F4/2 G4/2 | A4; D4 F4").
keeps(loose_dissonance, "D5/4 C5/4 A4/4 B4/4 | C5; D4 E4").

%!  two_dissonances
%   In two voices, a dissonance stands between consonances. Only eighths may join two.
forbid(two_dissonances, [A, B]) :-
    two_voices, in_species(A, [2, 3, 4, 5]), \+ eighth(A), clashes(A), \+ tied(A),
    next(A, B), \+ eighth(B), \+ strong(B), clashes(B), moves(A, B, _).

message(two_dissonances, "{1} and {2} are both dissonant with the other voice. Put a consonance on each side of a dissonance.").
breaks(two_dissonances, "D4/4 E4/4 F4/4 G4/4 | A4; B3 F4").
keeps(two_dissonances, "F4/4 G4/4 A4/4 B4/4 | C5; D4 E4").

%!  dissonant_neighbour
%   Fux prefers a passing note to a dissonant lower neighbour.
avoid(dissonant_neighbour, 1.5, [N]) :-
    in_species(N, [3, 5]), quarter(N), lower_neighbour(N), against_cantus(N).

against_cantus(N) :- cantus_voice(Voice), onset(N, Time), sounding(Voice, Time, Firm), dissonant(N, Firm).

message(dissonant_neighbour, "The lower neighbour {1} is dissonant with the cantus. A passing note, which goes on the same way, is better.").
breaks(dissonant_neighbour, "A4/4 G4/4 A4/4 B4/4 | C5; D4 E4").
keeps(dissonant_neighbour, "B4/4 A4/4 B4/4 D5/4 | C5; D4 E4").

%!  accented_dissonance
%   A dissonance on the third quarter is allowed, but is better kept for falling lines.
avoid(accented_dissonance, 1.5, [N]) :-
    in_species(N, [3, 5]), quarter(N), accented(N), \+ strong(N), against_cantus(N),
    \+ comes_and_goes(N, -1, -1).

message(accented_dissonance, "{1} is dissonant with the cantus on an accented quarter. That is best kept for a falling scale.").
breaks(accented_dissonance, "A4/4 B4/4 C5/4 D5/4 | E5; D4 C4").
keeps(accented_dissonance, "D5/4 C5/4 B4/4 A4/4 | G4; D4 E4").

%!  unresolved_suspension
%   A tied note that becomes dissonant falls by step to a consonance.
forbid(unresolved_suspension, [N, Other]) :-
    two_voices, exercise, counterpoint(N), held_against(N, Other), dissonant(N, Other),
    \+ suspension(Other, N, _, _).
forbid(unresolved_suspension, [N, Other]) :-
    \+ ( two_voices, exercise ), suspended(N, Other), \+ falls(N), \+ ( \+ exercise, gives_way(Other) ).

% N is held into a downbeat, on which Other makes it dissonant.
suspended(N, Other) :- counterpoint(N), tied(N), held_against(N, Other), strong(Other), discord(Other, N).

% In a composition the struck note may be the one that passes.
gives_way(N) :- passes(N).

message(unresolved_suspension, "The tied {1} makes {simple interval 1 2} with the {voice 2}'s {2}. It must fall by step to a consonance.").
breaks(unresolved_suspension, "r/2 D5/2~ | D5/2 E5/2 | F5; F4 E4 D4").
keeps(unresolved_suspension, "r/2 D5/2~ | D5/2 C5/2 | D5; F4 E4 D4").
keeps(unresolved_suspension, "r/2 A4/2~ | A4/2 D5/2 | C5; D4 F4 E4").

%!  seventh_to_octave
%   In the lower of two voices, a seventh never resolves to an octave.
forbid(seventh_to_octave, [N, Other]) :- two_voices, counterpoint(N), suspension(Other, N, _, 7-8).

message(seventh_to_octave, "The tied {1} resolves from a seventh below {2} to a bare octave. Below the cantus, use the suspension 2-3.").
breaks(seventh_to_octave, "cantus: F4 E4 D4; r/2 F3/2~ | F3/2 E3/2 | F3").
keeps(seventh_to_octave, "cantus: F4 E4 D4; r/2 D4/2~ | D4/2 C#4/2 | D4").

%!  delayed_octaves
%   A suspension that resolves to an octave or unison is not prepared by one.
forbid(delayed_octaves, [N, Before, Other]) :-
    counterpoint(N), tied(N), held_against(N, Other), strong(Other), next(Before, Other),
    steps(Before, Other, -1), octave(N, Before), onset(Other, Time), duration(Other, Length), outlasts(Time, Length, N).

% What starts at that time is still sounding when N ends.
outlasts(Time, Length, N) :- onset(N, Start), duration(N, Held), Time + Length > Start + Held.

message(delayed_octaves, "{1} makes {simple interval 1 2} with {2}, and must follow it down to {3}: the tie only delays parallel octaves. Prepare the suspension with a third, fifth or sixth.").
breaks(delayed_octaves, "r/2 F5/2~ | F5/2 E5/2 | F5; F4 E4 D4").
keeps(delayed_octaves, "r/2 F5/2~ | F5/2 E5/2 | F5; D4 E4 D4").

%!  resolution_doubled
%   While a note is suspended, no upper voice should already have the note that it falls to.
avoid(resolution_doubled, 3, [N, Other]) :-
    many_voices, counterpoint(N), tied(N), held_against(N, Other), strong(Other), \+ in_bass(Other),
    steps(Other, N, Steps), Steps mod 7 =:= 1.

message(resolution_doubled, "The {voice 2}'s {2} sounds the resolution of the {voice 1}'s tied {1} before it comes. Give that voice another note of the chord.").
breaks(resolution_doubled, "r/2 D5/2~ | D5/2 C5/2; F4 C4; cantus: D3 E3").
keeps(resolution_doubled, "r/2 D5/2~ | D5/2 C5/2; F4 G4; cantus: D3 E3").

%!  hollow_suspension
%   In two voices, 9-8, 2-1 and 4-5 resolve to a bare perfect consonance; 7-6, 4-3 and 2-3 are better.
avoid(hollow_suspension, 2, [N, Other]) :-
    two_voices, counterpoint(N), suspension(Other, N, _, Figure), memberchk(Figure, [9-8, 2-1, 4-5]).

message(hollow_suspension, "The tied {1} resolves to a bare fifth, octave or unison with {2}. A suspension sounds fuller as 7-6, 4-3 or 2-3.").
breaks(hollow_suspension, "r/2 F5/2~ | F5/2 E5/2 | F5; D4 E4 D4").
keeps(hollow_suspension, "r/2 D5/2~ | D5/2 C5/2 | D5; F4 E4 D4").

%!  hasty_resolution
%   A suspension resolves on the third quarter, however it is decorated.
avoid(hasty_resolution, 4, [N, Resolution]) :-
    two_voices, in_species(N, [5]), suspension(_, N, Resolution, _), \+ accented(Resolution).
avoid(hasty_resolution, 4, [N, Resolution]) :-
    many_voices, in_species(N, [5]), suspended(N, _), next(N, Resolution), \+ accented(Resolution),
    steps(N, Resolution, -1), \+ ( ornament(Resolution, After), steps(N, After, -1) ).

message(hasty_resolution, "The tied {1} resolves to {2} too early. The resolution belongs on the next accent.").
breaks(hasty_resolution, "r/2 D5/2~ | D5/4 C5/4 B4/4 G4/4 | A4; F4 E4 D4").
keeps(hasty_resolution, "r/2 D5/2~ | D5/4 C5/8 B4/8 C5/2 | D5; F4 E4 D4").

%!  escaping_suspension
%   A suspension is decorated from below, not by first rising.
avoid(escaping_suspension, 3, [N, Decoration]) :-
    in_species(N, [5]), suspended(N, _), next(N, Decoration), direction(N, Decoration, up).

message(escaping_suspension, "The dissonant tied {1} rises to {2} before it resolves. Decorate a suspension from below.").
breaks(escaping_suspension, "r/2 D5/2~ | D5/4 E5/4 C5/2 | D5; F4 E4 D4").
keeps(escaping_suspension, "r/2 D5/2~ | D5/4 G4/4 C5/2 | D5; F4 E4 D4").

%!  passing_cambiata
%   The cambiata is the one figure that may leap from a dissonance, and a welcome one.
prefer(passing_cambiata, 0.5, [N]) :- in_species(N, [3]), cambiata(N), against_cantus(N).

breaks(passing_cambiata, "D5/4 C5/4 A4/4 B4/4 | C5; D4 E4").
keeps(passing_cambiata, "D5/4 C5/4 B4/4 A4/4 | G4; D4 E4").

%!  good_suspension
%   Suspensions are what the ties are for: in two voices 7-6 and 4-3 above the cantus, and 2-3 below it.
prefer(good_suspension, 1.5, [N, Other]) :-
    two_voices, in_species(N, [4, 5]), suspension(Other, N, _, Figure), memberchk(Figure, [7-6, 4-3, 2-3]).
prefer(good_suspension, 1.5, [N]) :- many_voices, in_species(N, [4, 5]), suspended(N, _).

breaks(good_suspension, "r/2 D5/2~ | D5/2 C5/2 | D5; F4 E4 D4").
keeps(good_suspension, "r/2 A4/2~ | A4/2 D5/2 | C5; D4 F4 E4").
