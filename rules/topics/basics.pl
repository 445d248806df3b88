% Words that the other files share. This file has no rules.

% N is a note of the counterpoint, in one of these species.
in_species(N, List) :-
    species(Voice, Species), memberchk(Species, List),
    voice(N, Voice), counterpoint(N).

two_voices :- voices(2).
many_voices :- voices(Count), Count > 2.

% A score with a cantus, or a lone line, as opposed to a composition.
exercise :- cantus_voice(_) ; voices(1).

in_a_key :- mode(_, Mode), memberchk(Mode, [major, minor]).

% The voice accompanies in whole notes, inside or below a choir.
accompanies(Voice) :- many_voices, species(Voice, 1), Voice > 1.
in_bass(N) :- many_voices, voices(Bass), voice(N, Bass).

% N lies outside the range that its voice has been given.
beyond_range(N) :-
    range(Voice, Lowest, Highest), voice(N, Voice), ( direction(Lowest, N, down) ; direction(Highest, N, up) ).

% Other is a note of another voice that sounds during N.
against(N, Other) :- together(Other, N) ; together(N, Other).

% The same, but so that each two voices are met once: Other is the cantus, or a lower counterpoint.
paired(N, Other) :- together(Other, N) ; together(N, Other), cantus(Other).

% Other is sounding when N starts.
meets(N, Other) :- against(N, Other), onset(Other, Since), onset(N, Start), Since =< Start.

% N and Other start together.
struck_with(N, Other) :- against(N, Other), onset(Other, Start), onset(N, Start).

% N is still held when Other starts.
held_against(N, Other) :- against(N, Other), onset(Other, Later), onset(N, Start), Start < Later.

% N is dissonant with Other when it starts. A fourth or a tritone is not, while a third voice sounds lower.
discord(N, Other) :-
    dissonant(N, Other),
    \+ (   many_voices, simple_interval(N, Other, Interval), memberchk(Interval, [p4, aug4, dim5, dim4]),
           onset(N, Time), sounding(_, Time, Lower), direction(N, Lower, down), direction(Other, Lower, down)
       ).

clashes(N) :- meets(N, Other), discord(N, Other).

% The counterpoint goes from A to B just as another voice goes from C to D.
both_move(A, B, C, D) :- counterpoint(B), paired(B, D), struck_with(B, D), next(C, D), next(A, B).

outer_pair(A, B) :- voice(A, One), outer(One), voice(B, Other), outer(Other).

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
final_bar(Bar) :- \+ cantus_voice(_), bars(Bar).

in_cadence(N) :- final_bar(Last), bar(N, Bar), Bar >= Last - 1.

% Where a beat has three parts, as in 6/8, each counts as a quarter.
quarter(N) :- lasts(N, Length), memberchk(Length, [1, 2r3]).
eighth(N) :- lasts(N, Length), memberchk(Length, [1r2, 1r3]).
accented(N) :- on_quarter(N, Number), memberchk(Number, [1, 3, 5]).
