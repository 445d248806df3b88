% What makes a subject fit to live. `fugue` breeds subjects, and keeps those that cost least here.
%
% The first nine rules are the features of Milkie and Chestnutt. The rest make a tune that can be answered,
% and that can overlap itself in a stretto.

:- extends('topics/basics.pl').
:- tonal.
:- range(c4, g5).

% A note lasts, or starts after, so many sixteenths. Where the beat is dotted, a sixth of it counts as one.
sixteenths(N, Count) :- sixteenth(Unit), duration(N, Length), Count is Length rdiv Unit.
sixteenths_before(N, Count) :- sixteenth(Unit), onset(N, Time), Count is Time rdiv Unit.
sixteenth(Unit) :- pulse(Pulse), ( dotted_beats -> Unit is Pulse rdiv 6 ; Unit = 1r4 ).
dotted_beats :- pulse(Pulse), numerator(Pulse) mod 3 =:= 0.

% A figure lasts half a bar of 4/4, or a dotted beat, and starts on a strong note.
figure_length(Length) :- ( dotted_beats -> pulse(Length) ; Length = 2 ).
strong(N) :- ( dotted_beats -> note(N), on_pulse(N) ; accented(N) ).

%!  distant_pitch
%   Beyond two whole tones, a leap costs by the square of its size.
avoid(distant_pitch, Cost, [A, B]) :- then(A, B), semitones(A, B, Size), abs(Size) > 4, Cost is Size * Size / 40.

% B is the next note after A, with or without a rest between.
then(A, B) :- next(A, B).
then(A, B) :- note(A), \+ next(A, _), onset(A, Time), once(( onset(B, Later), Later > Time )).
:- quiet(distant_pitch).

breaks(distant_pitch, "C4 A4").
keeps(distant_pitch, "C4 E4").

%!  unlike_lengths
%   Neighbouring notes are alike in length, so that quick ones come in runs.
avoid(unlike_lengths, Cost, [A, B]) :-
    next(A, B), duration(A, One), duration(B, Other), One =\= Other, Cost is 0.5 * abs(log(One / Other)).
:- quiet(unlike_lengths).

breaks(unlike_lengths, "C4/2 D4/4 E4/4").
keeps(unlike_lengths, "C4/2 D4/2").

%!  odd_length
%   A note lasts a power of two of sixteenths. A dotted one will do, on a beat, and a whole beat always.
avoid(odd_length, Cost, [N]) :-
    sixteenths(N, Count), \+ ( dotted_beats -> memberchk(Count, [1, 2, 4, 6]) ; memberchk(Count, [1, 2, 4, 8]) ),
    ( memberchk(Count, [3, 6]), on_pulse(N) -> Cost = 0.6 ; Cost = 4 ).
:- quiet(odd_length).

breaks(odd_length, "C4/2. D4/4").
keeps(odd_length, "C4/2 D4/2").

%!  over_the_bar
%   A note is seldom held over a bar line.
avoid(over_the_bar, 2, [N]) :- tied(N).
:- quiet(over_the_bar).

breaks(over_the_bar, "C4/2 D4/2~ | D4").
keeps(over_the_bar, "C4/2 D4/2 | D4").

%!  off_the_grid
%   Notes start on the first or third sixteenth of a beat. Sixteenths come in pairs, and long notes on beats.
avoid(off_the_grid, Cost, [N]) :-
    sixteenths(N, Count), sixteenths_before(N, Place),
    (   0 =:= Place - 2 * floor(Place / 2) -> Count >= 4, \+ on_pulse(N), Cost = 2
    ;   Count =:= 1, next(Before, N), sixteenths(Before, Earlier), Earlier < 4 -> Cost = 0.25
    ;   Cost = 4
    ).
:- quiet(off_the_grid).

breaks(off_the_grid, "C4/16 D4/8. E4/2.").
keeps(off_the_grid, "C4/8 D4/8 E4/2.").

%!  out_of_key
%   Notes belong to the key. In the minor, the seventh is raised on its way to the tonic.
avoid(out_of_key, 5, [N]) :-
    note(N), ( degree(N, 7, _), leads_home(N) -> \+ leading_note(N) ; \+ in_scale(N) ).

leads_home(N) :- next(N, After), ( degree(After, 1, 0) ; degree(After, 2, 0) ).

message(out_of_key, "{1} is outside the key. Keep to its scale, and in the minor raise the seventh on its way to the tonic.").
breaks(out_of_key, "C4 F#4 C4", [key(c, major)]).
keeps(out_of_key, "C4 B3 C4", [key(c, minor)]).

%!  not_a_rest
%   Each sixteenth that sounds is a gain.
prefer(not_a_rest, Gain, [N]) :- sixteenths(N, Count), Gain is Count * 0.9.

breaks(not_a_rest, "C4").

%!  note_bonus
%   Each note is a gain, so that long ones do not take over.
prefer(note_bonus, 1, [N]) :- note(N).

breaks(note_bonus, "C4").

%!  out_of_range
%   The subject keeps to its range.
avoid(out_of_range, 4, [N]) :- beyond_range(N).

message(out_of_range, "{1} is outside the subject's range.").
breaks(out_of_range, "C6").
keeps(out_of_range, "C5").

%!  vague_opening
%   A subject opens on the tonic or the dominant, with a note of some weight.
avoid(vague_opening, 15, [N]) :-
    first_note(N), \+ ( degree(N, Degree, 0), memberchk(Degree, [1, 5]), sixteenths(N, Count), Count >= 2 ).

message(vague_opening, "The subject opens on {1}. Open on the tonic or the dominant, with a note of some length.").
breaks(vague_opening, "D4 C4", [key(c, major)]).
keeps(vague_opening, "G4 C4", [key(c, major)]).

%!  open_ending
%   It closes on a strong beat, by a step to the tonic or the third.
avoid(open_ending, Cost, [N]) :-
    last_note(N), aggregate_all(count, unfinished(N), Faults), Faults > 0, Cost is 15 * Faults.

unfinished(N) :- \+ ( degree(N, Degree, 0), memberchk(Degree, [1, 3]) ).
unfinished(N) :- \+ ( dotted_beats -> starts_period(N) ; accented(N) ).
unfinished(N) :- \+ ( next(Before, N), step(Before, N) ).

% It starts a bar, or the second half of a bar of four dotted beats.
starts_period(N) :-
    onset(N, Time), metre(Beats/Unit), Bars is Time * Unit rdiv (4 * Beats),
    ( Beats =:= 12 -> Periods is 2 * Bars ; Periods = Bars ), integer(Periods).

message(open_ending, "The subject closes on {1}. Close on a strong beat, by a step to the tonic or the third.").
breaks(open_ending, "C4 D4", [key(c, major)]).
keeps(open_ending, "D4 C4", [key(c, major)]).

%!  awkward_move
%   It does not repeat a note, leap by a dissonance, leap from a sixteenth, or rock between two notes.
avoid(awkward_move, Cost, [A, B]) :-
    next(A, B), interval(A, B, Interval),
    (   Interval == p1 -> Cost = 2.5
    ;   \+ memberchk(Interval, [min2, maj2, min3, maj3, p4, p5, min6, maj6, p8]) -> Cost = 5
    ;   leap(A, B), sixteenths(A, 1) -> Cost = 1.5
    ;   next(B, C), direction(A, C, same), ( next(C, D), direction(B, D, same) -> Cost = 2.5 ; Cost = 0.3 )
    ).

message(awkward_move, "{1} to {2}, {interval 1 2}, is awkward here. Avoid repeated notes, dissonant leaps, leaps from sixteenths, and rocking.").
breaks(awkward_move, "F4 B4").
keeps(awkward_move, "F4 A4").

%!  bold_head
%   A leap of a fourth to a sixth among the first notes makes each entry easy to hear.
prefer(bold_head, 4, [A, B]) :-
    once(( next(A, B), sixteenths_before(B, Place), Place =< 16, steps(A, B, Steps), Size is abs(Steps), between(3, 5, Size),
           sixteenths(A, Count), Count >= 2 )).

breaks(bold_head, "C4/2 G4/2").
keeps(bold_head, "C4/2 D4/2").

%!  monotony
%   It has long, middling and short notes.
avoid(monotony, Cost, [N]) :-
    first_note(N), Cost = 7,
    \+ forall(member(Length, [1, 2, 4]), ( aggregate_all(count, sixteenths(_, Length), Count), Count >= 2 )).
:- quiet(monotony).

breaks(monotony, "C4/4 D4/4 E4/2").
keeps(monotony, "C4/4 D4/4 E4/8 F4/8 G4/16 F4/16 E4/16 D4/16").

%!  standing_still
%   Successive bars and half bars start on different notes, and the whole spans a sixth to a ninth.
avoid(standing_still, 1.5, [N]) :-
    strong(N), onset(N, Time), figure_length(Length), member(Gap, [1, 2]), Earlier is Time - Gap * Length,
    sounding(1, Earlier, Same), direction(N, Same, same).
avoid(standing_still, Cost, [N]) :-
    compass(1, Steps), Cost is 3 * max(5 - Steps, Steps - 8), Cost > 0, once(climax(N)).
:- quiet(standing_still).

breaks(standing_still, "C4/2 C4/2 | A4").
keeps(standing_still, "C4/2 E4/2 | A4").

%!  sequence
%   A figure of half a bar that comes again, a step or two away, is remembered.
prefer(sequence, 6, [A, B]) :-
    once(( strong(A), figure(A, Figure), Figure = [_, _, _ | _],
           onset(A, Time), figure_length(Length), Later is Time + Length, sounding(1, Later, B), onset(B, Later),
           steps(A, B, Steps), memberchk(Steps, [-2, -1, 1, 2]), figure(B, Figure) )).

figure(First, Figure) :- figure_length(Length), figure(First, First, Length, Figure).
figure(First, N, Left, [Steps-Length | Rest]) :-
    steps(First, N, Steps), duration(N, Length), Less is Left - Length,
    ( Less > 0, next(N, After) -> figure(First, After, Less, Rest) ; Rest = [] ).

breaks(sequence, "C4/4 D4/8 E4/8 D4/4 E4/8 F4/8").
keeps(sequence, "C4/4 D4/8 E4/8 D4/4 C4/8 F4/8").

%!  stretto_clash
%   The subject should go with itself, an octave higher or lower, when a second voice starts it in its middle bar.
%   Where the two meet they make thirds and sixths, or one passes by step, and they make no parallels.
%   A fifth counts as a clash, since it would turn into a fourth.
avoid(stretto_clash, Cost, [Early, Late]) :-
    stretto_lag(Lag), overlap(Lag, Early, Late, Struck), steps(Early, Late, Steps), Size is Steps mod 7, Size =\= 2, Size =\= 5,
    (   Struck \== both -> Size =\= 0, \+ passing(Struck), ( leaves_by_step(Struck) -> Cost = 2 ; Cost = 8 )
    ;   memberchk(Size, [0, 3, 4]), next(A, Early), next(B, Late), steps(A, B, Before), Before mod 7 =:= Size -> Cost = 8
    ;   Size =:= 0 -> Cost = 1
    ;   ( leaves_by_step(Early) ; leaves_by_step(Late) ) -> ( on_pulse(Late) -> Cost = 3 ; Cost = 1 )
    ;   Cost = 8
    ).
:- quiet(stretto_clash).

stretto_lag(Lag) :- bars(Bars), Bars > 1, metre(Beats/Unit), Lag is (Bars // 2) * 4 * Beats rdiv Unit.

% The second voice has Early while the first has Late. Struck is the one that starts later, or both.
overlap(Lag, Early, Late, Struck) :-
    onset(Late, Time), Then is Time - Lag, Then >= 0, sounding(1, Then, Early), ( onset(Early, Then) -> Struck = both ; Struck = Late ).
overlap(Lag, Early, Late, Early) :- onset(Early, Time), Then is Time + Lag, sounding(1, Then, Late), \+ onset(Late, Then).

passing(N) :- next(Before, N), step(Before, N), leaves_by_step(N).
leaves_by_step(N) :- next(N, After), step(N, After).

breaks(stretto_clash, "C4/2 E4/2 | D4/2 C4/2").
keeps(stretto_clash, "C4/2 E4/2 | E4/2 C4/2").
