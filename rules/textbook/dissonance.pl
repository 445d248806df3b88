% More figures may be dissonant than in Fux. A leap to a dissonance is still an error.

:- extends('../topics/dissonance.pl').

% N belongs to a voice that moves faster than the cantus.
may_decorate(N) :- in_species(N, [2, 3, 4, 5]), \+ tied(N).

reached_by_step(N) :- next(Before, N), step(Before, N).

% The upper and the lower neighbour, in either order, between two soundings of one note.
double_neighbour(First, Second) :-
    member(Step, [-1, 1]), Across is -2 * Step, comes_and_goes(First, Step, Across), \+ tied(First),
    next(First, Second), next(Second, After), steps(Second, After, Step).

allow(loose_dissonance, [N]) :-
    may_decorate(N), \+ strong(N), reached_by_step(N), next(N, After), ( last_note(After) -> true ; \+ wide_leap(N, After) ).
allow(loose_dissonance, [N]) :- may_decorate(N), next(First, N), double_neighbour(First, N).
breaks(loose_dissonance, "G4/2 D5/2 | C5; C4 E4").
keeps(loose_dissonance, "C5/4 D5/4 B4/4 C5/4 | B4; E4 D4").

allow(struck_dissonance, [N]) :- may_decorate(N), passes(N).
breaks(struck_dissonance, "G4/2 E4/2 | A4/2 G4/2 | G4; C4 E4 C4").
keeps(struck_dissonance, "F5/2 E5/2 | D5/2 C5/2 | B4; A4 E4 G4").

:- weight(two_dissonances, 3).
allow(two_dissonances, [A, B]) :- double_neighbour(A, B).
breaks(two_dissonances, "D4/4 E4/4 F4/4 G4/4 | A4; B3 F4").

:- weight(seventh_to_octave, 9).
:- quiet(dissonant_neighbour).
:- quiet(accented_dissonance).

% A suspension may be decorated by up to three notes, and the leading note may resolve upward.
allow(unresolved_suspension, [N]) :- in_species(N, [4, 5]), tied(N), resolves_freely(N).
breaks(unresolved_suspension, "r/2 D5/2~ | D5/2 E5/2 | F5; F4 E4 D4").

resolves_freely(N) :- leading_note(N), next(N, After), steps(N, After, 1).
resolves_freely(N) :-
    later_in_the_bar(N, First), \+ tied(First), later_in_the_bar(First, Second),
    ( Resolution = Second ; \+ tied(Second), later_in_the_bar(Second, Resolution) ),
    steps(N, Resolution, -1), \+ clashes(Resolution).

later_in_the_bar(N, After) :- next(N, After), \+ strong(After).

%!  free_resolution
%   A suspension falls by step at once, or on the next accent.
avoid(free_resolution, 9, [N, Other]) :- in_species(N, [4, 5]), suspended(N, Other), \+ falls(N), resolves_freely(N).

message(free_resolution, "The tied {1} makes {simple interval 1 2} with {2}, and resolves late or upward. The plain way is a step down, on the next accent.").
breaks(free_resolution, "r/2 B4/2~ | B4/2 C5/2 | B4/2 D5/2 | C5; G4 C4 D4 C4", [key(c, major)]).
keeps(free_resolution, "r/2 C5/2~ | C5/2 B4/2 | C5; E4 D4 C4", [key(c, major)]).

%!  accented_passing_note
%   Some schools let a passing note fall on the downbeat.
avoid(accented_passing_note, 10, [N, Other]) :-
    may_decorate(N), strong(N), passes(N), struck_with(N, Other), discord(N, Other).

message(accented_passing_note, "The passing note {1} makes {simple interval 1 2} with {2} on the downbeat. Most teachers want a consonance there.").
breaks(accented_passing_note, "F5/2 E5/2 | D5/2 C5/2 | B4; A4 E4 G4").
keeps(accented_passing_note, "E5/2 D5/2 | C5/2 B4/2 | A4; A4 E4 F4").

%!  escape_note
%   A dissonance is left by step, except in a cambiata or a double neighbour, or as an ornament of the cadence.
avoid(escape_note, 10, [N, After]) :-
    may_decorate(N), \+ strong(N), reached_by_step(N), next(N, After), \+ step(N, After), \+ wide_leap(N, After), \+ last_note(After),
    \+ excused(N), \+ double_neighbour(N, After), clashes(N), \+ ( meets(N, Other), takes_the_blame(Other, N) ).

message(escape_note, "{1} is dissonant, and goes on to {2}. Leave a dissonance by step.").
breaks(escape_note, "C5/2 D5/2 | B4/2 G4/2 | B4; C4 E4 D4").
keeps(escape_note, "C5/4 D5/4 B4/4 C5/4 | B4; E4 D4").

%!  free_dissonance
%   A passing note is the smoothest dissonance, so the other figures are kept for variety.
avoid(free_dissonance, Cost, [N]) :-
    may_decorate(N), \+ strong(N), reached_by_step(N), next(N, After), \+ excused(N), against_cantus(N),
    ( \+ step(N, After), last_note(After) -> Cost = 8 ; short(N) -> Cost = 2 ; Cost = 3.5 ).
:- quiet(free_dissonance).

breaks(free_dissonance, "C5/2 D5/2 | C5; C4 E4").
keeps(free_dissonance, "C5/2 D5/2 | E5; C4 C4").
