:- scale(chromatic).

changes([f7, bb7, f7, f7, bb7, bb7, f7, d7, gm7, c7, f7, c7, f7]).
tones(f7, [5, 9, 0, 3]).   tones(bb7, [10, 2, 5, 8]).   tones(d7, [2, 6, 9, 0]).
tones(gm7, [7, 10, 2, 5]). tones(c7, [0, 4, 7, 10]).

chord(N, Tones) :- bar(N, Bar), changes(Chords), nth1(Bar, Chords, Chord), tones(Chord, Tones).
in_chord(N) :- chord(N, Tones), pitch_class(N, Class), memberchk(Class, Tones).
apart(A, B, Size) :- semitones(A, B, S), Size is abs(S).

require(root, [N], pitch_class(N, Root)) :- beat(N, 1), chord(N, [Root|_]).
require(chord_tone, [N], in_chord(N)) :- beat(N, 3).
require(passing, [B], (in_chord(B) ; apart(A, B, X), apart(B, C, Y), max(X, Y) =< 2)) :-
    beat(B, 2), next(A, B), next(B, C).
require(approach, [A, B], memberchk(Size, [1, 2, 7])) :- beat(A, 4), next(A, B), apart(A, B, Size).
require(walks, [A, B], between(1, 7, Size)) :- next(A, B), apart(A, B, Size).

% Costs
avoid(seesaw, 2, [A, C]) :- next(A, B), next(B, C), semitones(A, C, 0).
avoid(turn, 1, [B]) :- next(A, B), next(B, C), direction(A, B, Way), \+ direction(B, C, Way).
prefer(leading_note, 1, [A, B]) :- beat(A, 4), next(A, B), apart(A, B, 1).
avoid(wide_leap, 2, [A, B]) :- next(A, B), apart(A, B, Size), Size > 4.
