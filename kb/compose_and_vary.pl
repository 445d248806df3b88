:- module(compose_and_vary,
          [ usual_form/3, opening_weight/2, opening_harmony/2, ending_weight/2, ending_harmony/2,
            thin_ending_weight/1, misplaced_close_weight/2, rare_harmony/2, texture_strength/1, density_factor/1,
            reused_chord_weight/1, unseen_join_weight/1, unseen_join_cost/1,
            parallel_mode/2, scale_alteration/3, contradicts_mode/3, bar_division/2, shortest_new_note/2,
            variation_device/3, like_bars_chance/1
          ]).

/** <module> What `compose` and `vary` prefer. A rule file changes one of these by defining it anew

A weight multiplies a chance: 1 leaves it as it is, and 0 rules a thing out.
*/

% The form that compose takes when none is named, by the corpus's texture (choral or other) and metre.
usual_form(choral, 4/4, bar_form).
usual_form(other, 3/4, mazurka).
usual_form(_, _, aaba).

% The weight of a first chord that opened a piece in the corpus, or only a phrase, or neither.
opening_weight(piece, 1).
opening_weight(phrase, 0.2).
opening_weight(neither, 0.001).

% The weight of a last chord that ended a piece in the corpus, or only a phrase, or neither.
ending_weight(piece, 1).
ending_weight(phrase, 0.01).
ending_weight(neither, 0.001).

% A harmony is weighed by its share among the chords that open, or end, a piece, raised to this power.
opening_harmony(piece, 2).
ending_harmony(piece, 2).

% A last chord that lacks the top or the bottom voice.
thin_ending_weight(Weight) :- Weight is 2.0 ** -54.

% A chord that closes a phrase and did not in the corpus, or the reverse, by how the corpus marks its phrases.
misplaced_close_weight(fermatas, 0).
misplaced_close_weight(slurs, 0.05).

% With --states spacing, a harmony with less than this share of the key's chords loses weight, down to
% the second number. That also stands in for the share of a harmony with which no piece opens.
rare_harmony(0.01, 0.001).

% How firmly each beat keeps to the number of notes that the corpus has on it in each staff; 0 is not at all.
texture_strength(1).

% A bar has so many times the notes that the form asks for, or else that the corpus has.
density_factor(1).

% A chord, for each time that the piece already has it on that beat.
reused_chord_weight(0.15).

% Two chords that never follow each other in the corpus: their weight in writing a draft, and their cost
% in bits in choosing among drafts.
unseen_join_weight(Weight) :- Weight is 2.0 ** -18.
unseen_join_cost(6).

% vary may recast a melody in this other mode, on the same tonic.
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
