:- extends("row.pl").

% Costs
prefer(white_keys_first, 1, [N]) :-
    bar(N, Bar), Bar =< 2, pitch_class(N, C), memberchk(C, [0, 2, 4, 5, 7, 9]).
avoid(wide_leap, 1, [A, B]) :- next(A, B), semitones(A, B, S), abs(S) > 7.
