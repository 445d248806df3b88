:- module(compose, []).

/** <module> What `compose` prefers. A rule file or a form changes one of these by defining it anew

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
