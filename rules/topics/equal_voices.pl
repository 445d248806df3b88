% Voices of equal rank, with no cantus to lean on: the rules of fux, and
% how such voices open, close and share the movement.

:- extends(fux).
:- equal_voices.

% Lockstep and marking_time, below, do the work of these.
:- drop(seesaw), drop(circling), drop(same_rhythm), drop(endless_quarters), drop(busy_eighths).

% So does changed_note.
:- drop(false_relation).

% N belongs to a piece that has no cantus.
free(N) :- \+ exercise, note(N).

lowest_voice(N) :- voices(Lowest), voice(N, Lowest).

                /*******************************
                *      OPENING AND CLOSE       *
                *******************************/

%!  vague_start
%   The piece begins on the final or its fifth; in a major or minor key, also on its third.
avoid(vague_start, 8, [N]) :-
    free(N), first_note(N), \+ ( against(N, Other), onset(Other, Since), onset(N, Start), Since < Start ),
    bar(N, Bar), Bar =< 1, \+ degree(N, 1, 0), \+ degree(N, 5, 0), \+ ( in_a_key, degree(N, 3, 0) ).

message(vague_start, "The {voice 1} opens the piece on {1}, which leaves the key in doubt: begin on the final or its fifth.").
breaks(vague_start, "E4/2 F4/2 | E4 | D4; r | C#4 | D4", [mode(d, dorian)]).
keeps(vague_start, "A4/2 F4/2 | E4 | D4; r | C#4 | D4", [mode(d, dorian)]).

%!  silent_start
%   Voices that begin together need no rest before them.
avoid(silent_start, 8, [Low, High]) :-
    free(Low), first_note(Low), bar(Low, 1), \+ strong(Low), two_voices, together(Low, High), first_note(High), struck_with(Low, High).
:- quiet(silent_start).

message(silent_start, "Both voices rest before {1} and {2}. Let one of them begin on the downbeat.").
breaks(silent_start, "r/2 C5/2 | B4 | C5; r/2 E4/2 | D4 | C4").
keeps(silent_start, "r/2 C5/2 | B4 | C5; C4/2 E4/2 | D4 | C4").

%!  close_off_the_final
%   The lowest voice ends on the final, and the others on a note of its chord.
avoid(close_off_the_final, 25, [N]) :-
    free(N), last_note(N), \+ degree(N, 1, 0), ( lowest_voice(N) ; \+ degree(N, 3, _), \+ degree(N, 5, 0) ).

message(close_off_the_final,
        "The {voice 1} ends on {1}. End with the final in the lowest voice, and its octave, third or fifth above it.").
breaks(close_off_the_final, "D5 C5; B3 A3", [key(c, major)]).
keeps(close_off_the_final, "D5 C5; B3 C4", [key(c, major)]).

%!  incomplete_cadence
%   One voice reaches the final by a semitone, and the other by a step from the other side, or from
%   the dominant in the bass. More voices have more ways, but one of them takes the semitone.
avoid(incomplete_cadence, 12, [A, B]) :-
    two_voices, free(B), last_note(B), next(A, B),
    \+ ( degree(B, 1, 0), ( step(A, B) ; lowest_voice(B), degree(A, 5, 0) ) ).
avoid(incomplete_cadence, 12, [A, B]) :-
    free(B), last_note(B), next(A, B), degree(B, 1, 0), steps(A, B, 1), \+ leading_note(A), \+ mode(_, phrygian).
avoid(incomplete_cadence, 12, [A, B]) :-
    free(B), lowest_voice(B), last_note(B), next(A, B), degree(B, 1, 0), \+ degree(A, 7, _),
    \+ ( together(B, Upper), next(Leading, Upper), degree(Leading, 7, _) ).

message(incomplete_cadence,
        "The {voice 1} closes with {1} {2}. In a full cadence one voice rises to the final from the leading note, \c
         and another falls to it by step, or comes from the dominant in the bass.").
breaks(incomplete_cadence, "C5 D5; E4 D4", [mode(d, dorian), cantus_voice(none)]).
breaks(incomplete_cadence, "D5 C5; G3 C4", [key(c, major)]).
keeps(incomplete_cadence, "B4 C5; G3 C4", [key(c, major)]).

%!  suspended_cadence
%   The cadence is best announced by a suspension of the final.
prefer(suspended_cadence, 7, [Held]) :-
    free(Last), last_note(Last), next(Leading, Last), degree(Leading, 7, _), next(Held, Leading),
    steps(Held, Leading, -1), tied(Held), lasts(Leading, Quarters), Quarters >= 2,
    held_against(Held, Other), strong(Other), dissonant(Held, Other).

breaks(suspended_cadence, "r/2 D5/2~ | D5/2 C#5/2 | D5; F4 E4 D4").
keeps(suspended_cadence, "r/2 D5/2 | B4/2 C#5/2 | D5; F4 E4 D4").

%!  hurried_cadence
%   The last note is not reached from an eighth.
avoid(hurried_cadence, 3, [A, B]) :- free(B), last_note(B), next(A, B), lasts(A, Quarters), Quarters < 2.
:- quiet(hurried_cadence).

message(hurried_cadence, "The {voice 1} reaches its last note from the short {1}; a longer note would steady the cadence.").
breaks(hurried_cadence, "A4/2 B4/4 C#5/4 | D5; F4/2 E4/2 | D4").
keeps(hurried_cadence, "A4/4 B4/4 C#5/2 | D5; F4/2 E4/2 | D4").

                /*******************************
                *         THE SCALE            *
                *******************************/

%!  aimless_accidental
%   A note is raised in order to rise. In a mode, that is kept for the cadence.
avoid(aimless_accidental, 6, [N, After]) :-
    free(N), ficta(N, _), degree(N, 6, 1), next(N, After), \+ leading_note(After), \+ ( next(Before, N), leading_note(Before) ).
avoid(aimless_accidental, 4, [N, After]) :- free(N), ficta(N, cadence), \+ in_cadence(N), next(N, After).

message(aimless_accidental, "The {voice 1} raises {1}, but goes on to {2} with no cadence: raise a note only on the way to one.").
breaks(aimless_accidental, "E4 F#4 E4; C4 D4 C4", [key(a, minor)]).
keeps(aimless_accidental, "F#4 G#4 A4; D4 B3 A3", [key(a, minor)]).

%!  changed_note
%   The natural and the altered form of a note should not be heard with only one note between them.
avoid(changed_note, 4, [A, B]) :- counterpoint(A), next(A, Between), next(Between, B), two_forms(A, B).

message(changed_note, "The {voice 1} has {1}, and {2} two notes later. Keep to one form of the note, or part them further.").
breaks(changed_note, "C5 B4 C#5 D5; A4 G4 E4 D4").
keeps(changed_note, "A4 B4 C#5 D5; A4 G4 E4 D4").

%!  whole_tone_to_tonic
%   In a minor key, the seventh degree is raised when it rises to the tonic.
avoid(whole_tone_to_tonic, 5, [N, Tonic]) :-
    mode(_, minor), free(N), degree(N, 7, 0), next(N, Tonic), steps(N, Tonic, 1), \+ last_note(Tonic).

message(whole_tone_to_tonic, "In the {voice 1}, {1} rises to the tonic {2} by a whole tone: raise it to {raised 1}.").
breaks(whole_tone_to_tonic, "G4 A4 B4; E4 C4 G3", [key(a, minor)]).
keeps(whole_tone_to_tonic, "G#4 A4 B4; E4 C4 G3", [key(a, minor)]).

                /*******************************
                *           MOVEMENT           *
                *******************************/

%!  lockstep
%   The voices are heard apart when one moves while the other holds.
avoid(lockstep, Cost, [Low, High]) :-
    free(Low), \+ strong(Low), together(Low, High), struck_with(Low, High), ( accented(Low) -> Cost = 1.5 ; Cost = 3 ).
:- quiet(lockstep).

message(lockstep, "{1} and {2} move at the same moment; let one voice hold while the other moves.").
breaks(lockstep, "A4/2 G4/2 | F4; F4/2 E4/2 | D4").
keeps(lockstep, "A4/2 G4/2 | F4; E4 | D4").

%!  running_notes
%   Quarters that run by step keep a line from plodding in halves.
prefer(running_notes, 1.5, [N]) :- free(N), lasts(N, 1), \+ accented(N), passes(N).

breaks(running_notes, "A4/4 G4/4 F4/2 | E4; D4 | C4").
keeps(running_notes, "A4/2 F4/2 | E4; D4 | C4").

%!  standstill
%   Until the close, some voice moves in the middle of each bar.
avoid(standstill, 4, [Low, High]) :-
    in_species(Low, [5]), free(Low), long(Low), \+ last_note(Low), together(Low, High), struck_with(Low, High), long(High).

long(N) :- strong(N), lasts(N, Quarters), Quarters >= 3.
:- quiet(standstill).

message(standstill, "Both voices stand still on {1} and {2}; keep one of them moving.").
breaks(standstill, "A4 | G4/2 E4/2 | F4; F4 | C4 | D4").
keeps(standstill, "A4/2 F4/2 | G4/2 E4/2 | F4; F4 | C4 | D4").

%!  idle_voice
%   A voice that has entered rests only for a purpose.
avoid(idle_voice, 12, [N]) :- free(N), \+ last_note(N), \+ next(N, _).
:- quiet(idle_voice).

message(idle_voice, "The {voice 1} rests after {1}.").
breaks(idle_voice, "A4/2 r/2 | G4 | F4; F4 | E4 | D4").
keeps(idle_voice, "r/2 A4/2 | G4 | F4; F4 | E4 | D4").

%!  marking_time
%   A line gets nowhere if it strikes a note again, or keeps coming back to it.
avoid(marking_time, 6, [A, B]) :- free(A), next(A, B), steps(A, B, 0).
avoid(marking_time, Cost, [A, C]) :- free(A), next(A, B), next(B, C), steps(A, C, 0), ( leap(A, B) -> Cost = 2.5 ; Cost = 1.5 ).
avoid(marking_time, 2, [A, D]) :-
    free(A), member(Moves, [[1, 1, -2], [1, -2, 1], [-2, 1, 1], [-1, -1, 2], [-1, 2, -1], [2, -1, -1]]), moves_by(Moves, A, D).
:- quiet(marking_time).

message(marking_time, "The {voice 1} comes back to {1}; let the line travel.").
breaks(marking_time, "A4 C5 A4 G4; F4 E4 D4 E4").
keeps(marking_time, "A4 B4 C5 D5; F4 G4 E4 D4").

                /*******************************
                *            SOUND             *
                *******************************/

%!  bare_downbeat
%   Inside a piece in two voices, an octave or unison on the downbeat sounds like an ending.
avoid(bare_downbeat, Cost, [Low, High]) :-
    two_voices, free(Low), together(Low, High), struck_with(Low, High), \+ first_note(Low), \+ first_note(High), \+ last_note(Low),
    ( interval(Low, High, p1) -> Cost = 5 ; strong(Low), octave(Low, High), Cost = 2.5 ).
:- quiet(bare_downbeat).

message(bare_downbeat, "The voices merge on {1} and {2}; a third or a sixth would keep them apart.").
breaks(bare_downbeat, "A4 G4 F4; F4 G3 D4").
keeps(bare_downbeat, "A4 G4 F4; F4 E4 D4").

%!  rough_meeting
%   A passing dissonance is smoothest against a note that is held.
avoid(rough_meeting, 4, [Low, High]) :-
    free(Low), \+ strong(Low), together(Low, High), struck_with(Low, High), discord(Low, High).

message(rough_meeting, "{1} and {2} are struck together as a dissonance; it would be smoother if one of them were held.").
breaks(rough_meeting, "A4/2 G4/2 | F4; F4/2 D4/2 | D4").
keeps(rough_meeting, "A4/2 G4/2 | F4; F4/2 E4/2 | D4").

%!  accented_parallels
%   A note in between does not hide fifths or octaves from one accent to the next.
avoid(accented_parallels, 6, [A, B, C, D]) :-
    two_voices, free(A), accented(A), meets(A, C), member(Kind, [fifth, octave]), makes(Kind, A, C),
    next(A, Between), \+ accented(Between), next(Between, B), accented(B), moves(A, B, _),
    next(C, D), struck_with(B, D), makes(Kind, B, D).

message(accented_parallels,
        "{1} against {3} and {2} against {4} put fifths or octaves on successive accents; make one of them a third or a sixth.").
breaks(accented_parallels, "A4/4 F4/4 B4/2 | C5; D4/2 E4/2 | C4").
keeps(accented_parallels, "A4/4 F4/4 G4/2 | E4; D4/2 E4/2 | C4").
