% What makes one correct setting better than another. These are gains, so none is reported as a fault.

:- extends('words.pl').

%!  smooth_voice
%   An inner voice keeps its note, or goes to a near one.
prefer(smooth_voice, Gain, [A, B]) :-
    inner(A), next(A, B), steps(A, B, Steps), Size is abs(Steps), nth0(Size, [1.5, 1.5, 0.9, 0.3], Gain).

breaks(smooth_voice, "C5 B4; G4 G4; E4 D4; C3 G3").
keeps(smooth_voice, "C5 B4; G4 B3; D4 G3; C3 G3").

%!  kept_over_the_bass
%   When only the figure changes, a voice keeps its note if it can, or else moves by step.
prefer(kept_over_the_bass, Gain, [A, B]) :-
    figured(Time, _, _), voices(Lowest), sounding(Lowest, Time, Bass), \+ onset(Bass, Time),
    together(Bass, B), onset(B, Time), next(A, B), steps(A, B, Steps), memberchk(Steps-Gain, [0-4, (-1)-2.5, 1-1.5]).

breaks(kept_over_the_bass, "key: C major; C5/2 B4/2; G3{4 3}").
keeps(kept_over_the_bass, "key: C major; C5/2 G4/2; G3{4 3}").

%!  lively_voice
%   An inner voice does not stay on one note for four chords.
prefer(lively_voice, 1, [A, B, C, D]) :-
    inner(A), next(A, B), next(B, C), next(C, D), \+ ( direction(A, B, same), direction(B, C, same), direction(C, D, same) ).

breaks(lively_voice, "C5 B4 C5 C5; G4 G4 G4 A4; E4 D4 E4 F4; C3 G3 C3 F3").
keeps(lively_voice, "C5 C5 C5 C5; G4 G4 G4 G4; E4 E4 E4 E4; C3 C3 C3 C3").

%!  singing_soprano
%   The tune moves, mostly by step.
prefer(singing_soprano, Gain, [A, B]) :-
    soprano(A), next(A, B), steps(A, B, Steps), Size is abs(Steps), nth0(Size, [1.75, 3.5, 2.25, 1.5, 0.5], Gain).

breaks(singing_soprano, "C5 B4").
keeps(singing_soprano, "C5 E4").

%!  shapely_soprano
%   The tune does not come straight back to the note that it has left.
prefer(shapely_soprano, 1, [A, B, C]) :- soprano(A), next(A, B), next(B, C), \+ direction(A, C, same).

breaks(shapely_soprano, "C5 D5 E5").
keeps(shapely_soprano, "C5 D5 C5").

%!  firm_close
%   The tune ends on the root of the last chord.
prefer(firm_close, 3, [N]) :- soprano(N), last_note(N), chord_factor(N, Chord, root), \+ next_chord(Chord, _).

breaks(firm_close, "key: C major; C5{I}; E4; G3; C3").
keeps(firm_close, "key: C major; E5{I}; G4; C4; C3").

%!  minor_close
%   A piece in a minor key ends on a minor chord.
prefer(minor_close, 8, [N]) :- bass(N), last_note(N), chord_factor(N, Chord, root), numeral(Chord, i), \+ next_chord(Chord, _).

breaks(minor_close, "key: A minor; C5{i}; A2").
keeps(minor_close, "key: A minor; C#5{I}; A2").

%!  near_bass
%   The bass moves, and takes the shorter way to its next note.
prefer(near_bass, Gain, [A, B]) :-
    bass(A), written(A), next(A, B), steps(A, B, Steps), Size is abs(Steps), nth0(Size, [1.25, 3, 2.5, 2.5, 2.25, 0.5, 0, 1.75], Gain).

breaks(near_bass, "C5 B4; C3 G2").
keeps(near_bass, "C5 B4; C3 D4").

%!  shapely_bass
%   Two moves of the bass do not add up to a seventh or a ninth, and had better not come back to the same note.
prefer(shapely_bass, Gain, [A, B, C]) :-
    bass(A), written(A), next(A, B), next(B, C), steps(A, C, Steps), Size is abs(Steps),
    nth0(Size, [2, 3, 3, 3, 3, 2.5, 0, 2.5], Gain), Gain > 0.

breaks(shapely_bass, "C5 C5 B4; C3 F3 G3").
keeps(shapely_bass, "C5 C5 B4; C3 F3 B3").

%!  contrary_outer_voices
%   Soprano and bass move in opposite directions.
prefer(contrary_outer_voices, 0.75, [B, D]) :-
    soprano(B), next(A, B), onset(B, Time), voices(Lowest), Lowest > 1, sounding(Lowest, Time, D), onset(D, Time), next(C, D),
    moves(A, B, Way), opposite(Way, Other), moves(C, D, Other).

breaks(contrary_outer_voices, "C5 B4; C3 G3").
keeps(contrary_outer_voices, "C5 B4; C3 G2").

%!  clear_chord
%   Each voice has a note of its own, and the tenor is within a twelfth of the bass.
prefer(clear_chord, 1, [Lower, Upper]) :-
    voice(Upper, Voice), Below is Voice + 1, together(Lower, Upper), voice(Lower, Below), struck_with(Lower, Upper),
    steps(Lower, Upper, Steps), Steps > 0, Steps < 12.

breaks(clear_chord, "C5; E4").
keeps(clear_chord, "C5; C5").

%!  easy_register
%   Each voice sings mostly in the middle of its range.
prefer(easy_register, 0.6, [N]) :-
    voices(4), member(Voice-Low-High, [1-f4-e5, 2-d4-bb4, 3-a3-f4, 4-a2-b3]), voice(N, Voice), written(N),
    \+ direction(Low, N, down), \+ direction(High, N, up).

breaks(easy_register, "C5; G4; E4; C3").
keeps(easy_register, "C4; G3; E3; C2").
