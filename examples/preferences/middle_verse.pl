% For `compose`: a chorale that opens and ends as the inner phrases of the corpus do, as if it were
% taken from the middle of a longer one.

:- extends(hymn).

% It need not end at home.
:- drop(ends_away), drop(weak_ending).

% Only a chord that opened an inner phrase may open it, and only one that ended such a phrase may end it.
opening_weight(phrase, 1).
ending_weight(phrase, 1).

% Those chords decide the harmony too, and a rare one is as welcome as a common one.
opening_harmony(phrase, 0).
ending_harmony(phrase, 0).
