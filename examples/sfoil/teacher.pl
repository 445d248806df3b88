% What makes two bars bad: the errors of fux that two bars can show, with the counterpoint above and close by.

:- extends(fux).

fault(Notes) :-
    member(Rule, [ struck_dissonance, dissonant_leap, large_leap, parallel_fifths, parallel_octaves,
                   direct_fifths, direct_octaves, out_of_reach ]),
    forbid(Rule, Notes).

%!  out_of_reach
%   The counterpoint lies above the cantus, by an octave at most.
forbid(out_of_reach, [Lower, Upper]) :- together(Lower, Upper), steps(Lower, Upper, Steps), \+ between(0, 7, Steps).
