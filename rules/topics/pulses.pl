% Parallels in music with a felt beat.

:- extends('parallels.pl').

%!  pulse_parallels
%   Notes in between do not hide fifths or octaves on successive pulses.
avoid(pulse_parallels, 4, [A, B, C, D]) :-
    note(A), on_pulse(A), together(A, C), struck_with(A, C), member(Kind, [fifth, octave]), makes(Kind, A, C),
    onset(A, Time), bar(A, Bar), pulse(Bar, Pulse), Later is Time + Pulse, voice(A, Low), voice(C, High),
    sounding(Low, Later, B), onset(B, Later), sounding(High, Later, D), onset(D, Later),
    \+ ( next(A, B), next(C, D) ), makes(Kind, B, D), moves(A, B, _).

message(pulse_parallels, "The {voice 1} and the {voice 3} make {simple interval 1 3} on two beats in a row: {1} against {3}, then {2} against {4}. The notes between do not hide it.").
breaks(pulse_parallels, "G4/8 E4/8 A4/4 A4/2; C4/4 D4/4 D4/2").
keeps(pulse_parallels, "G4/8 E4/8 F4/4 F4/2; C4/4 D4/4 D4/2").
