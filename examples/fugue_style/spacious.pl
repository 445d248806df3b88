% A fugue that rises from the bass, takes its time, and stays in the minor to the end.
%
% Each definition here replaces the one of the same name in kb/fugue.pl.

:- extends(fugue).

% The voices enter from the bottom up, and an entry that follows another waits for half a bar of 4/4.
entry_order(bass, alto, soprano, 0).
entry_delay(1).

% In a stretto the subject is followed by its answer, even if the two rub a little.
stretto_form(answer, tonic, 0).
stretto_cost_limit(4).

% The soprano falls from the third to the tonic, and the last chord keeps the third of the key.
cadence_formula([3, 2, 1, leading_note, 1], [5, 6, 3, 4, 3], [1, 4, 5, tie, 1]).
