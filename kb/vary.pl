:- module(vary, []).

/** <module> What `vary` prefers. A rule file changes one of these by defining it anew
*/

% A melody may be recast in this other mode, on the same tonic.
parallel_mode(major, minor).
parallel_mode(ionian, minor).
parallel_mode(minor, major).
parallel_mode(aeolian, major).

% A melody that is recast in a mode has this degree so many semitones higher. Minor is harmonic.
scale_alteration(minor, 7, 1).

% A melody that mostly has this degree so altered is not in the mode that was named for it, and is recast.
contradicts_mode(Mode, Degree, Semitones) :-
    ( parallel_mode(Mode, _) -> Degree = 3 ; [Mode, Degree, Semitones] \== [dorian, 7, 1] ).

% The accents: a bar divides into so many parts, each of those into so many, and from there on in halves.
% Twos come before threes, so that 6/8 has two beats and 3/4 has three.
bar_division(1/_, []).
bar_division(Count/Unit, [Parts | Finer]) :-
    once(( between(2, Count, Parts), Count mod Parts =:= 0 )), Each is Count // Parts, bar_division(Each/Unit, Finer).

% In quarters, by the melody's usual length of note: a tune in quarters gets eighths, but no sixteenths.
shortest_new_note(Usual, Shortest) :- ( Usual >= 4 -> Shortest is Usual rdiv 4 ; Shortest is max(1r4, Usual rdiv 3) ).

% Each device's weight, and the chance that it treats the whole melody rather than a few bars.
variation_device(neighbour, 2, 0).
variation_device(transposition, 2, 0.2).
variation_device(inversion, 2, 0.3).
variation_device(retrograde, 1.5, 0.1).
variation_device(rotation, 1, 0.05).
variation_device(division, 4, 0.65).
variation_device(dotting, 2.5, 0.65).
variation_device(merging, 2.5, 0.65).
variation_device(rest, 0.4, 0.65).
variation_device(sequence, 1, 0).
variation_device(original_bar, 1.5, 0).
variation_device(parallel_mode, 0.5, 1).

% The chance that a changed bar changes wherever the melody has it.
like_bars_chance(0.8).
