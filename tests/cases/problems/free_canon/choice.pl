% The same canon, with its delay and its interval as choices.
:- scale([c,d,e,f,g,a,b]).
:- range(1, c4, c5).
:- range(2, c3, c4).
choice(delay, D) :- between(1, 4, D).
choice(interval, I) :- member(I, [3,4,7]).
forbid(no_canon, [A,B]) :- chosen(delay, D), chosen(interval, I), voice(A,1), onset(A,T), U is T+D, voice(B,2), onset(B,U), \+ steps(B,A,I).
forbid(dissonance, [L,U]) :- together(L, U), \+ imperfect(L, U).
forbid(melody, [A,B]) :- next(A, B), steps(A, B, S), ( S =:= 0 ; abs(S) > 3 ).
