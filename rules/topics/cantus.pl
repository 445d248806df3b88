% The cantus firmus itself, or a lone line of whole notes. Published ones break
% each of these rules, so they only warn, and any cantus can still be solved.

:- extends('basics.pl').

% N belongs to a cantus, with or without a counterpoint.
firm(N) :- cantus(N).
firm(N) :- voices(1), in_species(N, [1]).

%!  cantus_frame
%   A cantus begins and ends on the final.
avoid(cantus_frame, 12, [N]) :- firm(N), ( first_note(N) ; last_note(N) ), \+ degree(N, 1, 0).

message(cantus_frame, [N], "The cantus begins on {1}. It should begin on the final.") :- first_note(N).
message(cantus_frame, "The cantus ends on {1}. It should end on the final.").
breaks(cantus_frame, "F4 G4 E4 D4").
keeps(cantus_frame, "D4 F4 E4 D4").

%!  cantus_ending
%   A cantus reaches its last note by a step down.
avoid(cantus_ending, 12, [A, B]) :- firm(B), last_note(B), next(A, B), \+ steps(A, B, -1).

message(cantus_ending, "The cantus ends {1} {2}. It should come down to {2} from the step above.").
breaks(cantus_ending, "D4 E4 F4 D4").
keeps(cantus_ending, "D4 F4 E4 D4").

%!  cantus_leap
%   A cantus avoids the leaps that a counterpoint may not make.
avoid(cantus_leap, 4, [A, B]) :-
    cantus(A), next(A, B), interval(A, B, Interval),
    \+ memberchk(Interval, [p1, min2, maj2, min3, maj3, p4, p5, min6, p8]).

message(cantus_leap, "The cantus moves by {interval 1 2} from {1} to {2}. Keep to steps, thirds, perfect intervals and the minor sixth.").
breaks(cantus_leap, "A4 G4; F4 B3").
keeps(cantus_leap, "A4 G4; F4 C4").

%!  cantus_licence
%   A cantus has no accidentals and no repeated notes.
avoid(cantus_licence, 6, [N]) :- voices(1), firm(N), ( ficta(N, _) ; next(Before, N), steps(Before, N, 0) ).

message(cantus_licence, [N], "{1} has an accidental. A cantus keeps to the notes of its mode.") :- ficta(N, _).
message(cantus_licence, "{1} is repeated. A cantus moves on with every note.").
breaks(cantus_licence, "D4 F4 F4 E4 D4").
keeps(cantus_licence, "D4 F4 G4 E4 D4").

%!  cantus_arch
%   A cantus by itself is best with its peak well inside: it has room to rise, and to fall.
prefer(cantus_arch, 2, [N]) :-
    voices(1), bars(Bars), Bars >= 7, firm(N), bar(N, Bar), 3 * Bar > Bars, Bar =< Bars - 3, climax(N),
    \+ ( next(Before, N), next(Earlier, Before), climax(Earlier) ).

breaks(cantus_arch, "D4 E4 F4 A4 G4 E4 D4").
keeps(cantus_arch, "D4 A4 G4 F4 G4 E4 D4").
