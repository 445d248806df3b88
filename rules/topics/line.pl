% The shape of the whole line: what keeps it from being correct but dull.

:- extends('basics.pl').

% N belongs to a line whose shape is heard: not to one that only accompanies.
in_relief(N) :- exercise, species(Voice, _), \+ accompanies(Voice), voice(N, Voice), counterpoint(N).

%!  repeated_climax
%   The highest note should be reached only once; in a choir, that of the top voice.
at_most(repeated_climax, 1, [N]) :- voices(Count), Count =< 2, in_relief(N), climax(N).
at_most(repeated_climax, 1, [N]) :- many_voices, voice(N, 1), in_relief(N), climax(N).
:- weight(repeated_climax, 2).

message(repeated_climax, "The highest note, {1}, comes more than once. A line has more direction with a single peak.").
breaks(repeated_climax, "D4 A4 G4 A4 F4").
keeps(repeated_climax, "D4 A4 G4 E4 F4").

%!  misplaced_climax
%   The line should peak on its way, not on its first or last note.
at_most(misplaced_climax, 0, [N]) :-
    bars(Bars), Bars >= 8, \+ many_voices, in_relief(N), ( first_note(N) ; last_note(N) ), climax(N).
:- weight(misplaced_climax, 6).

message(misplaced_climax, "The line has its highest note, {1}, at its very start or end. Let it peak on the way.").
breaks(misplaced_climax, "D5 C5 A4 Bb4 G4 F4 E4 D4").
keeps(misplaced_climax, "D4 A4 Bb4 A4 G4 F4 E4 D4").

%!  wide_range
%   The line should stay within a tenth.
at_most(wide_range, 0, [N]) :- \+ many_voices, in_relief(N), climax(N), voice(N, Voice), compass(Voice, Steps), Steps > 9.
:- weight(wide_range, 3).

message(wide_range, "The line spans more than a tenth, up to {1}. Keep it within a singer's easy reach.").
breaks(wide_range, "C4 G4 C5 F5 E5").
keeps(wide_range, "C4 G4 C5 E5 D5").

%!  narrow_range
%   A line of some length should span at least a sixth, or an octave if it moves quickly.
at_most(narrow_range, 0, [N]) :-
    bars(Bars), Bars >= 8, \+ many_voices,
    species(Voice, Species), memberchk(Species-Least, [1-5, 2-7, 3-7, 4-5, 5-7]),
    voice(N, Voice), in_relief(N), climax(N), compass(Voice, Steps), Steps < Least.
:- weight(narrow_range, 3).

message(narrow_range, [N], "The line rises no higher than {1}. In this species, let it span an octave.") :- in_species(N, [2, 3, 5]).
message(narrow_range, "The line keeps to a few notes, and rises no higher than {1}. Let it span a sixth.").
breaks(narrow_range, "D4 E4 F4 E4 G4 F4 E4 D4").
keeps(narrow_range, "D4 A4 Bb4 A4 G4 F4 E4 D4").

%!  seesaw
%   The melody should not rock back and forth between two notes a fourth or less apart.
avoid(seesaw, 3.5, [A, B, C, D]) :-
    counterpoint(A), next(A, B), next(B, C), next(C, D),
    steps(A, B, Steps), near(Steps), steps(C, B, Steps), steps(C, D, Steps).

near(Steps) :- Steps =\= 0, abs(Steps) =< 3.

message(seesaw, "The {voice 1} rocks between {1} and {2}. Move on to a new note.").
breaks(seesaw, "A4 G4 A4 G4").
keeps(seesaw, "A4 G4 A4 B4").

%!  circling
%   The melody should not circle round one note, stepping away and back twice running.
avoid(circling, 2.5, [A, C, E]) :-
    counterpoint(A), returns(A, C), returns(C, E).

returns(A, C) :- next(A, B), next(B, C), member(Step, [-1, 1]), steps(A, B, Step), steps(C, B, Step).

message(circling, "The {voice 1} keeps coming back to {1}. Let the line go somewhere.").
breaks(circling, "A4 G4 A4 B4 A4").
keeps(circling, "A4 G4 A4 B4 C5").

%!  looping
%   The melody should not go twice through the same three neighbouring notes.
avoid(looping, 3.5, [A, C, F]) :-
    exercise, in_species(A, [2, 3, 5]), member(Moves, [[1, 1, -2], [1, -2, 1], [-2, 1, 1], [-1, -1, 2], [-1, 2, -1], [2, -1, -1]]),
    Moves = [First, Second, Third], moves_by([First, Second], A, C), moves_by([Third, First, Second], C, F).

% From A to End, the melody moves by these numbers of steps.
moves_by([], End, End).
moves_by([Steps | Later], A, End) :- next(A, B), steps(A, B, Steps), moves_by(Later, B, End).

message(looping, "The {voice 1} sings the three notes from {1} to {2} twice over. Move on to new ones.").
breaks(looping, "D4/4 E4/4 F4/4 D4/4 | E4/4 F4/4 G4/4 A4/4 | B4").
keeps(looping, "D4/4 E4/4 F4/4 D4/4 | E4/4 G4/4 F4/4 A4/4 | B4").

%!  balanced_leap
%   A leap that is approached and left by step, turning back, gives the line life.
prefer(balanced_leap, Gain, [A, B]) :-
    species(Voice, Species), memberchk(Species-Usual, [1-1.75, 2-1.75, 3-1.6, 4-1.5, 5-1.5]),
    ( ( voices(1) ; accompanies(Voice) ) -> Gain = 0.75 ; Gain = Usual ),
    voice(A, Voice), counterpoint(A),
    next(A, B), leap(A, B), moves(A, B, Way),
    next(B, C), step(B, C), \+ direction(B, C, Way),
    \+ ( next(Before, A), leap(Before, A) ).

breaks(balanced_leap, "E4 D4 A4 G4").
keeps(balanced_leap, "E4 D4 A4 B4").

%!  sweep_of_steps
%   Three steps in one direction take the line somewhere.
prefer(sweep_of_steps, 0.3, [A, B, C, D]) :-
    in_species(A, [2, 3, 5]), member(Step, [-1, 1]), runs(Step, [A, B, C, D]).

% Each of the notes is one step above (1), or below (-1), the one before.
runs(_, [_]).
runs(Step, [A, B | Rest]) :- next(A, B), steps(A, B, Step), runs(Step, [B | Rest]).

breaks(sweep_of_steps, "D4/4 E4/4 F4/4 G4/4 | A4").
keeps(sweep_of_steps, "D4/4 E4/4 F4/4 E4/4 | F4").

%!  bare_scale
%   A scale through a whole octave is an exercise, not a melody.
avoid(bare_scale, 1.5, [A, H]) :-
    in_species(A, [1, 2, 3]), member(Step, [-1, 1]), runs(Step, [A, _, _, _, _, _, _, H]).

message(bare_scale, "The {voice 1} runs through a whole scale, from {1} to {2}. Break it with a turn or a leap.").
breaks(bare_scale, "D4 E4 F4 G4 A4 B4 C5 D5").
keeps(bare_scale, "D4 E4 F4 G4 A4 B4 C5 A4").

%!  treading
%   In third species, the downbeats should not go back and forth between two notes.
avoid(treading, 4, [A, B, C, D]) :-
    two_voices, in_species(A, [3]), strong(A), a_bar_later(A, B), member(Step, [-1, 1]), steps(A, B, Step),
    a_bar_later(B, C), steps(C, B, Step), a_bar_later(C, D), steps(C, D, Step).

a_bar_later(N, Later) :- voice(N, Voice), bar(N, Bar), Next is Bar + 1, bar_start(Next, Time), sounding(Voice, Time, Later).

message(treading, "For four bars the downbeats only go back and forth between {1} and {2}. Let the line rise or fall.").
breaks(treading, "A4/4 B4/4 C5/4 B4/4 | G4/4 A4/4 B4/4 C5/4 | A4/4 B4/4 C5/4 B4/4 | G4; C4 E4 F4 E4").
keeps(treading, "A4/4 B4/4 C5/4 B4/4 | G4/4 A4/4 B4/4 C5/4 | D5/4 B4/4 C5/4 B4/4 | G4; C4 E4 F4 E4").

%!  sequence
%   In third species, a bar should not repeat the figure of the bar before. In second species, no figure comes three times.
avoid(sequence, 4, [A, E]) :-
    in_species(A, [3]), strong(A), figure(A, Figure, D), next(D, E), figure(E, Figure, _),
    \+ ( Figure = [Step, Step, Step], steps(D, E, Step) ).
avoid(sequence, 4, [A, E]) :-
    in_species(A, [2]), strong(A), small_move(A, Within, B), small_move(B, Across, C), Within \== Across, strong(C),
    moves_by([Within, Across], C, E), moves_by([Within], E, _).

% From A to D the melody makes these three moves, each a step or a third.
figure(A, [First, Second, Third], D) :-
    small_move(A, First, B), small_move(B, Second, C), small_move(C, Third, D).

small_move(A, Steps, B) :- member(Steps, [-2, -1, 1, 2]), next(A, B), steps(A, B, Steps).

message(sequence, "The bar that starts on {2} repeats the figure of the bar before. Vary one of them.").
breaks(sequence, "D4/4 E4/4 F4/4 D4/4 | E4/4 F4/4 G4/4 E4/4 | F4").
keeps(sequence, "D4/4 E4/4 F4/4 G4/4 | E4/4 F4/4 G4/4 E4/4 | F4").
