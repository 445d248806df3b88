% An imitative opening: one voice sings a subject alone, the next answers it, and then they go their own ways.
%
% The voices keep the rules of fux. Name another set after this one for another style.

:- extends('topics/entries.pl').

%!  length
%   For how many quarters the subject is imitated. This is a choice only where you make it.
choice(length, Quarters) :- asked(length, _), between(1, 64, Quarters).

% The subject is what the leader sings before the answer enters, and at least three notes, unless its length is chosen.
in_subject(N, _) :- asked(length, Quarters), within(Quarters, N).
in_subject(N, Delay) :- \+ asked(length, _), ( within(Delay, N) ; in_head(N) ).

% N starts less than so many quarters after the first note of its voice.
within(Quarters, N) :- onset(N, Time), Earlier is Time - Quarters, voice(N, Voice), \+ entered_by(Voice, Earlier).

entered_by(Voice, Time) :- voice(First, Voice), first_note(First), onset(First, Start), Start =< Time.

in_head(N) :- first_note(N) ; next(Before, N), ( first_note(Before) ; next(First, Before), first_note(First) ).

% Model is a note of the subject, which the voice Follower is to answer so many quarters later.
subject_note(Model, Follower, Delay) :- follows(Leader, Follower, Delay), voice(Model, Leader), in_subject(Model, Delay).

subject_pair(Model, Echo) :- subject_note(Model, Follower, Delay), \+ first_note(Model), starts_after(Model, Delay, Follower, Echo).

%!  answer_rhythm
%   The answer has the rhythm of the subject. Only its last note may have another length.
forbid(answer_rhythm, [Model]) :- subject_note(Model, Follower, Delay), \+ starts_after(Model, Delay, Follower, _).
forbid(answer_rhythm, [Model]) :-
    subject_note(Model, Follower, Delay), starts_after(Model, Delay, Follower, Echo), next(Model, After), in_subject(After, Delay),
    duration(Model, Length), duration(Echo, Own), Own < Length.

message(answer_rhythm, [Model], Text) :- follows(Leader, _, Delay), voice(Model, Leader), missing_echo(Model, Delay, Text).
message(answer_rhythm, "The answer does not keep the rhythm of the subject at its {1}.").
breaks(answer_rhythm, "C5/2 D5/2 | E5 | D5 | C5; r | C4 | B3 | C4").
keeps(answer_rhythm, "C5/2 D5/2 | E5 | G5 | C5; r | C4/2 D4/2 | E4 | C4").

%!  answer_melody
%   Each note of the answer stands at the same interval from the subject's. A tonal answer is allowed.
forbid(answer_melody, [Echo, Model]) :- subject_pair(Model, Echo), misses(Model, Echo), \+ tonal_change(Model, Echo).

allow(wrong_interval, [Lead, Answer]) :- first_answer(Lead, Answer), tonal_change(Lead, Answer).

% In an answer at the fifth above or the fourth below, the final answers the fifth degree among the first three notes.
tonal_change(Model, Echo) :-
    duet(_, _), in_head(Model), degree(Model, 5, 0), chosen(motion, direct),
    transposition(Model, Echo, Real), Real mod 7 =:= 4, Tonal is Real - 1, steps(Model, Echo, Tonal).

message(answer_melody, [Echo, Model], Text) :- right_echo(Model, Echo, Text).
breaks(answer_melody, "C5/2 D5/2 | E5 | G5 | C5; r | C4/2 D4/2 | B3 | C4").
keeps(answer_melody, "key: C major; C5/2 G5/2 | E5 | D5 | C5; r | G4/2 C5/2 | B4 | C5").

%!  answer_mirror
%   An inverted answer falls as far as the subject rose, and rises as far as it fell.
forbid(answer_mirror, [Echo, Model]) :- subject_pair(Model, Echo), misses_the_mirror(Model, Echo).

message(answer_mirror, [Echo, Model], Text) :- right_echo(Model, Echo, Text).
breaks(answer_mirror, "choose: motion=inverted; C5/2 D5/2 | E5 | G5 | C5; r | C4/2 D4/2 | E4 | C4").
keeps(answer_mirror, "C5/2 D5/2 | E5 | G5 | C5; r | C4/2 B3/2 | A3 | C4").

%!  tonal_answer
%   The solver changes a note of the answer only where that helps.
avoid(tonal_answer, 3, [Echo, Model]) :-
    follows(Leader, Follower, Delay), voice(Model, Leader), in_head(Model),
    starts_after(Model, Delay, Follower, Echo), tonal_change(Model, Echo).
:- quiet(tonal_answer).

message(tonal_answer, "The {voice 1} answers {2} with the final, {1}, which makes the answer tonal.").
breaks(tonal_answer, "key: C major; C5/2 G5/2 | E5 | D5 | C5; r | G4/2 C5/2 | B4 | C5").
keeps(tonal_answer, "key: C major; C5/2 D5/2 | E5 | D5 | C5; r | G4/2 A4/2 | B4 | C5").

%!  longer_answer
%   The answer is heard best if it follows the leader through the first two bars.
prefer(longer_answer, Gain, [Echo, Model]) :-
    duet(_, _), follows(Leader, Follower, Delay), voice(Model, Leader), bar(Model, Bar), Bar =< 2,
    starts_after(Model, Delay, Follower, Echo), duration(Model, Length), duration(Echo, Length),
    chosen(motion, direct), transposition(Model, Echo, Steps), steps(Model, Echo, Steps),
    lasts(Model, Quarters), Gain is 2.5 * Quarters.

breaks(longer_answer, "C5/2 D5/2 | E5 | G5 | C5; r | C4/2 D4/2 | E4 | C4").
keeps(longer_answer, "C5/2 D5/2 | E5 | D5 | C5; r | C4 | B3/2 G3/2 | C4").
