% Learned from examples. These rules reject 3 of 3 bad scores and 0 of 3 good ones.

%!  perfect_sonorities
%   Forbidden: three sonorities in a row, where the second is a perfect consonance.
forbid(perfect_sonorities, [Lower1, Upper1, Lower2, Upper2, Lower3, Upper3]) :-
    motion(Lower1, Upper1, Lower2, Upper2, _), motion(Lower2, Upper2, Lower3, Upper3, _),
    perfect(Lower2, Upper2).
% Found in 3 of 3 bad scores and 0 of 3 good ones.
breaks(perfect_sonorities,
       "A4 | C5 | B4 | C#5 | D5; D4 | F4 | G4 | E4 | D4",
       [species(1), mode(d, dorian), cantus_voice(2)]).
