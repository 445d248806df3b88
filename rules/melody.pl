% A tune that an amateur can sing. `vary` refuses a candidate that breaks a rule more often than the
% given melody does, and favours those that cost least.

% B follows A, and lies Size letter names above it, or below when negative.
move(A, B, Size) :- next(A, B), steps(A, B, Size).

% N belongs to the chord of the tonic.
stable(N) :- degree(N, Degree, _), memberchk(Degree, [1, 3, 5]).

%!  awkward_leap
%   A singer leaps no seventh and nothing beyond the octave. Sixths and octaves are for special moments.
forbid(awkward_leap, [A, B]) :- move(A, B, Size), abs(Size) > 5, abs(Size) =\= 7.
avoid(awkward_leap, 3, [A, B]) :- move(A, B, Size), abs(Size) >= 5.

message(awkward_leap, "{1} leaps {interval 1 2} to {2}. Keep sixths and octaves for special moments, and leap no seventh or ninth.").
breaks(awkward_leap, "C4 B4").
keeps(awkward_leap, "C4 G4").

%!  altered_interval
%   The tune moves by no augmented or diminished interval, but for a chromatic semitone.
forbid(altered_interval, [A, B]) :-
    next(A, B), interval(A, B, Interval),
    memberchk(Interval, [aug2, dim3, aug3, dim4, aug4, dim5, aug5, dim6, aug6, dim8, aug8]).

message(altered_interval, "{1} to {2} is {interval 1 2}, which is hard to sing in tune. Use a major, minor or perfect interval.").
breaks(altered_interval, "F4 G#4").
keeps(altered_interval, "F#4 G#4").

%!  restless_leap
%   After a leap of a fourth or more, the tune turns back, and does not at once leap as far again.
avoid(restless_leap, 3, [A, B, C]) :-
    move(A, B, First), abs(First) > 2, move(B, C, Second),
    ( First * Second > 0 ; abs(Second) > 2 ).

message(restless_leap, "After leaping {interval 1 2} from {1} to {2}, the tune goes to {3}. Turn back, by a smaller interval.").
breaks(restless_leap, "C4 G4 A4").
keeps(restless_leap, "C4 G4 F4").

%!  hasty_leap
%   An eighth leaps no further than a third, and anything quicker moves by step.
avoid(hasty_leap, 2, [A, B]) :-
    duration(A, Length), Length < 1, move(A, B, Size),
    ( abs(Size) > 2 -> true ; abs(Size) =:= 2, Length < 1r2 ).

message(hasty_leap, "{1} is too short to leap {interval 1 2} to {2}. Lengthen it, or move by step.").
breaks(hasty_leap, "C4/8 G4/8 F4/2.").
keeps(hasty_leap, "C4/8 E4/8 F4/2.").

%!  wide_compass
%   The tune spans a tenth or less, and never more than a twelfth.
forbid(wide_compass, [N]) :- compass(1, Steps), Steps > 11, once(climax(N)).
avoid(wide_compass, 4, [N]) :- compass(1, Steps), Steps > 9, once(climax(N)).

message(wide_compass, "{1} is more than a tenth above the lowest note. Keep the tune within a singer's reach.").
breaks(wide_compass, "C4 G4 C5 F5").
keeps(wide_compass, "C4 G4 C5 E5").

%!  marking_time
%   The tune does not stay on one pitch for four notes, or swing between two for five.
avoid(marking_time, 2, [A, D]) :-
    move(A, B, Size), Back is -Size, move(B, C, Back), move(C, D, Size),
    ( Size =:= 0 -> true ; move(D, _, Back) ).

message(marking_time, "The tune marks time around {1}. Move on to new notes.").
breaks(marking_time, "E4 E4 E4 E4").
breaks(marking_time, "E4 F4 E4 F4 E4").
keeps(marking_time, "E4 E4 E4 F4").

%!  stutter
%   Quick notes of one length move on.
avoid(stutter, 1, [A, B]) :- duration(A, Length), Length < 1, move(A, B, 0), duration(B, Length).

message(stutter, "{1} is struck twice in haste. Let quick notes move on.").
breaks(stutter, "C4/8 C4/8 D4/2.").
keeps(stutter, "C4/8. C4/16 D4/2.").

%!  loose_accidental
%   A note outside the scale moves on by step: up if it is raised, and down if it is lowered.
avoid(loose_accidental, 4, [A, B]) :-
    next(A, B), \+ in_scale(A), steps(A, B, Size), degree(A, _, Alteration),
    ( abs(Size) > 1 ; Size * Alteration < 0 ).

message(loose_accidental, "{1} is outside the scale, and goes to {2}. A raised note should step up, and a lowered one down.").
breaks(loose_accidental, "G4 F#4 E4 C4", [key(c, major)]).
breaks(loose_accidental, "C4 F#4 A4 C4", [key(c, major)]).
keeps(loose_accidental, "E4 F#4 G4 C4", [key(c, major)]).

%!  stranded_leading_note
%   The leading note does not leap away, and is not dwelt on unless it then rises.
avoid(stranded_leading_note, 3, [A, B]) :-
    leading_note(A), move(A, B, Size), Size =\= 1,
    ( abs(Size) > 1 -> true ; lasts(A, Quarters), Quarters >= 2 ).

message(stranded_leading_note, "The leading note {1} goes to {2}. Let it rise to the tonic.").
breaks(stranded_leading_note, "C5 B4 G4 C5", [key(c, major)]).
keeps(stranded_leading_note, "C5 B4 C5 G4", [key(c, major)]).

%!  limping
%   A note is not held over the bar line from within a bar, and no long note starts between two beats.
avoid(limping, 4, [N]) :- tied(N), \+ strong(N).
avoid(limping, 2, [N]) :-
    duration(N, Length), Length >= 1, bar(N, Bar), metre(Bar, Count/Unit),
    ( Count > 3, Count mod 3 =:= 0 -> Pulse is 12 rdiv Unit ; Pulse = 1 ),
    beat(N, Quarter), Beats is (Quarter - 1) rdiv Pulse, \+ integer(Beats).

message(limping, "{1} hides the beat. Start long notes on a beat, and end them by the bar line.").
breaks(limping, "C4/8 D4/4. C4/2").
breaks(limping, "C4; metre: 6/8; C4/4 D4/4 E4/4").
breaks(limping, "C4/2. D4/4~ | D4/2 C4/2").
keeps(limping, "C4/2. D4/4 | D4/2 C4/2").
keeps(limping, "C4; metre: 6/8; C4/4. D4/4.").

%!  vague_opening
%   The first downbeat belongs to the chord of the tonic.
avoid(vague_opening, 6, [N]) :- once(strong(N)), \+ stable(N).

message(vague_opening, "The first downbeat is {1}. Put a note of the tonic chord there.").
breaks(vague_opening, "F4 E4 D4 C4", [key(c, major)]).
keeps(vague_opening, "G4 E4 D4 C4", [key(c, major)]).

%!  open_ending
%   The tune ends on the tonic, or at least in its chord.
forbid(open_ending, [N]) :- last_note(N), \+ stable(N).
avoid(open_ending, 6, [N]) :- last_note(N), \+ degree(N, 1, _).

message(open_ending, "The tune ends on {1}. End on the tonic.").
breaks(open_ending, "C4 E4 D4", [key(c, major)]).
keeps(open_ending, "E4 D4 C4", [key(c, major)]).

%!  abrupt_ending
%   The last note is reached by step, or from the chord of the tonic, and is no shorter than the one before.
avoid(abrupt_ending, 4, [A, N]) :-
    last_note(N), move(A, N, Size),
    ( abs(Size) > 1, \+ stable(A) ; duration(A, Before), duration(N, Last), Last < Before ).

message(abrupt_ending, "The tune breaks off at {2}. Reach the last note by step or from the tonic chord, and let it be long.").
breaks(abrupt_ending, "E4 F4 C4", [key(c, major)]).
keeps(abrupt_ending, "E4 D4 C4", [key(c, major)]).
