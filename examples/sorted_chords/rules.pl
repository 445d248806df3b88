:- scale([c, d, e, f, g, ab, a, b]).
:- range(f3, e5).

chord(cmaj7, [c4, g4, b4, e5]).  chord(am7, [a3, g4, c5, e5]).   chord(fmaj7, [f3, c4, a4, e5]).
chord(dm7, [d4, f4, a4, c5]).    chord(fm6, [f3, d4, ab4, c5]).  chord(g7, [g3, f4, b4, d5]).
chord(em7, [e4, g4, b4, d5]).    chord(c6, [c4, e4, a4, c5]).

choice(bar(Bar), Name) :- between(1, 8, Bar), chord(Name, _).
held(A, B) :- next(A, B), semitones(A, B, 0).

require(played, Notes, maplist(pitch, Notes, Pitches)) :-
    chosen(bar(Bar), Name), chord(Name, Pitches), findall(N, bar(N, Bar), Notes).
require(each_once, [], is_set(Names)) :- findall(Name, chosen(bar(_), Name), Names).
require(linked, [], (bar(N, Bar), held(N, _))) :- between(1, 7, Bar).

% Costs
prefer(common_tone, 1, [A, B]) :- held(A, B).
prefer(home, 1, []) :- chosen(bar(8), c6).
