:- scale(chromatic).
:- range(c4, b4).

cell(Bar, Notes) :- between(1, 4, Bar), findall(N, bar(N, Bar), Notes).

require(twelve_tones, Row, is_set(Classes)) :- findall(N, note(N), Row), maplist(pitch_class, Row, Classes).
require(derived, Notes, set_class(Notes, [0, 1, 4])) :- cell(_, Notes).

% Costs
shape(Bar, [X, Y]) :- cell(Bar, [A, B, C]), semitones(A, B, X), semitones(B, C, Y).
prefer(webern, 2, Notes) :- cell(Bar, Notes), shape(Bar, [X, Y]), X * Y =:= -4.
avoid(same_shape, 1, [A, B]) :- cell(I, [A|_]), cell(J, [B|_]), I < J, shape(I, S), shape(J, S).
