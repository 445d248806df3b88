% Words that the other files share. This file has no rules.

% N is a note of the counterpoint, in one of these species.
in_species(N, List) :-
    species(Voice, Species), memberchk(Species, List),
    voice(N, Voice), counterpoint(N).

% Other is a note of the other voice that sounds during N.
against(N, Other) :- together(Other, N) ; together(N, Other).

% Other is sounding when N starts.
meets(N, Other) :- against(N, Other), onset(Other, Since), onset(N, Start), Since =< Start.

% N and Other start together.
struck_with(N, Other) :- against(N, Other), onset(Other, Start), onset(N, Start).

% N is still held when Other starts.
held_against(N, Other) :- against(N, Other), onset(Other, Later), onset(N, Start), Start < Later.

% N is dissonant when it starts.
clashes(N) :- meets(N, Other), dissonant(N, Other).

% The counterpoint goes from A to B just as the other voice goes from C to D.
both_move(A, B, C, D) :- counterpoint(B), struck_with(B, D), next(C, D), next(A, B).

% The two notes make a fifth, or an octave or unison, perhaps with octaves added.
fifth(A, B) :- simple_interval(A, B, p5).
octave(A, B) :- simple_interval(A, B, Interval), memberchk(Interval, [p1, p8]).

% The melody goes up, or down, from A to B.
moves(A, B, Way) :- direction(A, B, Way), Way \== same.

opposite(up, down).
opposite(down, up).

% A to B is a leap of a fourth or more.
wide_leap(A, B) :- steps(A, B, Steps), abs(Steps) >= 3.

% The bar in which the cantus reaches its last note, which may be held for several.
final_bar(Bar) :- cantus(N), last_note(N), bar(N, Bar).
final_bar(Bar) :- \+ cantus(_), bars(Bar).

quarter(N) :- lasts(N, 1).
eighth(N) :- lasts(N, 1r2).
accented(N) :- on_quarter(N, Number), memberchk(Number, [1, 3, 5]).
