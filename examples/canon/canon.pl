% A two-part canon at the lower octave, one bar apart, in waltz time on a pentatonic scale.

:- metre(3/4).
:- scale([g, a, b, d, e]).
:- range(1, d4, e5).
:- range(2, d3, e4).
:- rhythms([[2, 1], [1, 1, 1], [3]]).

leader(N) :- voice(N, 1).
follower(N) :- voice(N, 2).

%!  broken_canon
%   Until the last bar, the follower sings what the leader sang a bar before, an octave lower.
forbid(broken_canon, [Echo]) :-
    follower(Echo), \+ last_note(Echo),
    onset(Echo, Time), Earlier is Time - 3, duration(Echo, Length),
    \+ ( sounding(1, Earlier, N), onset(N, Earlier), duration(N, Length), steps(N, Echo, -7) ).

breaks(broken_canon, "G4/2. | B4/2. | G4/2.; r/2. | E3/2. | G3/2.").
keeps(broken_canon, "G4/2. | B4/2. | G4/2.; r/2. | G3/2. | G3/2.").

%!  clash
%   Notes that start together are consonant, and other dissonances are left by step.
forbid(clash, [Lower, Upper]) :-
    together(Lower, Upper), dissonant(Lower, Upper),
    onset(Lower, L), onset(Upper, U),
    (   L =:= U -> true
    ;   L > U -> \+ ( next(Lower, After), step(Lower, After) )
    ;   \+ ( next(Upper, After), step(Upper, After) )
    ).

breaks(clash, "A4/2.; G3/2.").
keeps(clash, "B4/2.; G3/2.").

%!  awkward_move
%   Each voice moves, and by no more than a fourth.
forbid(awkward_move, [A, B]) :- next(A, B), steps(A, B, Steps), ( Steps =:= 0 ; abs(Steps) > 3 ).

breaks(awkward_move, "D4/2. A4/2.").
keeps(awkward_move, "D4/2. G4/2.").

%!  seesaw
%   The leader does not go straight back to the note before.
avoid(seesaw, 2, [A, C]) :- leader(A), next(A, B), next(B, C), steps(A, C, 0).

breaks(seesaw, "G4/4 A4/4 G4/4").
keeps(seesaw, "G4/4 A4/4 B4/4").

%!  treading_water
%   The leader starts each bar on another note than the two bars before.
avoid(treading_water, 3, [A, B]) :-
    leader(A), strong(A), bar(A, Bar), between(1, 2, Gap), Later is Bar + Gap,
    leader(B), strong(B), bar(B, Later), steps(A, B, 0).

breaks(treading_water, "G4/2 A4/4 | G4/2.").
keeps(treading_water, "G4/2 A4/4 | B4/2.").

%!  sweet_sound
%   Thirds and sixths are welcome.
prefer(sweet_sound, 1, [Lower, Upper]) :- together(Lower, Upper), imperfect(Lower, Upper).

breaks(sweet_sound, "B4/2.; G3/2.").
keeps(sweet_sound, "D5/2.; G3/2.").

%!  dialogue
%   One voice moves while the other holds.
prefer(dialogue, 1, [Lower, Upper]) :-
    together(Lower, Upper), onset(Lower, L), onset(Upper, U), L =\= U.

breaks(dialogue, "B4/2 D5/4; G3/2.").
keeps(dialogue, "B4/2.; G3/2.").
