% Composing as in the paper. experiment.py joins this to bk.pl and the learned segment/4 and bad/4.

:- scale([c, d, e, f, g, a, b]).
:- range(c4, a5).

two_bars([A, B, C, D], Cf, Cp, PreCf, PreCp) :-
    cantus(C), next(C, A), together(C, D), next(D, B),
    pitch(A, Cf), pitch(B, Cp), pitch(C, PreCf), pitch(D, PreCp).

%!  no_segment
%   Some clause of segment/4 allows any two bars.
forbid(no_segment, Notes) :- two_bars(Notes, Cf, Cp, PreCf, PreCp), \+ segment(Cf, Cp, PreCf, PreCp).

%!  bad_segment
%   No clause of bad/4 covers any two bars.
forbid(bad_segment, Notes) :- two_bars(Notes, Cf, Cp, PreCf, PreCp), once(bad(Cf, Cp, PreCf, PreCp)).

%!  opening
%   The voices start on a perfect consonance.
forbid(opening, [Cf, Cp]) :- first_note(Cp), together(Cf, Cp), \+ perfect(Cf, Cp).

%!  ending
%   The voices end on a unison or an octave.
forbid(ending, [Cf, Cp]) :- last_note(Cp), together(Cf, Cp), \+ pitch_class_alike(Cf, Cp).

pitch_class_alike(A, B) :- steps(A, B, Steps), Steps mod 7 =:= 0.

%!  four_thirds
%   No more than three thirds come in a row.
forbid(four_thirds, [A, B, C, D]) :-
    counterpoint(A), next(A, B), next(B, C), next(C, D), third(A), third(B), third(C), third(D).

third(Cp) :- together(Cf, Cp), steps(Cf, Cp, 2).

%!  leaps_one_way
%   Two leaps in a row go opposite ways.
forbid(leaps_one_way, [A, B, C]) :-
    counterpoint(A), next(A, B), next(B, C), leap(A, B), leap(B, C), direction(A, B, Way), direction(B, C, Way).
