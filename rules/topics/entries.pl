% How one voice answers another: who leads, after what delay, at what interval, and which way up.
% canon.pl and imitation.pl say how long the answer lasts.

:- extends('equal_voices.pl').
:- imitation.

%!  leader
%   Which of the first two voices to enter begins: the upper or the lower.
choice(leader, Side) :-
    ( asked(leader, _) -> member(Side, [upper, lower]) ; first_answer(Lead, Answer), side(Lead, Answer, Side) ).

%!  delay
%   How many quarters later the second voice enters.
choice(delay, Quarters) :-
    (   asked(delay, Asked), number(Asked), Asked > 0 -> Quarters = Asked
    ;   first_answer(Lead, Answer), delay(Lead, Answer, Quarters)
    ).

%!  interval
%   How far its first note lies from the leader's: below it if the leader is the upper voice, and otherwise above.
choice(interval, Word) :- apart(Word, _).

% The upper voice lies so many steps above the lower one, or below it if they are crossed.
apart(Word, Steps) :- interval_word(Word, Steps).
apart(crossed(Word), Steps) :- interval_word(Word, Size), between(1, 4, Size), Steps is -Size.

%!  motion
%   Whether it goes the same way as the leader, or rises where the leader falls.
choice(motion, Way) :- member(Way, [direct, inverted]).

%!  axis
%   An inverted answer mirrors the leader in this note, or between these two. It lies midway between their first notes.
choice(axis, none) :- \+ asked(motion, direct).
choice(axis, Axis) :-
    \+ asked(motion, direct), white_keys(Notes), append(_, [Low, Above | _], Notes), member(Axis, [Low, Low/Above]).

white_keys(Notes) :- findall(Pitch, ( between(2, 5, Octave), member(Name, [c, d, e, f, g, a, b]), atom_concat(Name, Octave, Pitch) ), Notes).

axis_notes(Low/High, Low, High).
axis_notes(Pitch, Pitch, Pitch) :- atom(Pitch), Pitch \== none.

% The voice that starts with Answer is the next to enter after the one that starts with Lead.
answers(Lead, Answer) :-
    entry(Lead, Start), entry(Answer, Later), Start < Later, \+ ( entry(_, Between), Start < Between, Between < Later ).

first_answer(Lead, Answer) :- answers(Lead, Answer), onset(Lead, Start), \+ ( entry(_, Earlier), Earlier < Start ).

entry(N, Time) :- counterpoint(N), first_note(N), onset(N, Time).

delay(Lead, Answer, Quarters) :- onset(Lead, Start), onset(Answer, Later), Quarters is Later - Start.

side(Lead, Answer, Side) :- voice(Lead, One), voice(Answer, Other), ( One < Other -> Side = upper ; Side = lower ).

% The voice Follower sings what the voice Leader sang so many quarters before.
follows(Leader, Follower, Delay) :-
    (   duet(Upper, Lower)
    ->  chosen(leader, Side), memberchk(Side-Leader-Follower, [upper-Upper-Lower, lower-Lower-Upper]), chosen(delay, Delay)
    ;   answers(Lead, Answer), voice(Lead, Leader), voice(Answer, Follower), delay(Lead, Answer, Delay)
    ).

% There are just these two voices, beside any cantus.
duet(Upper, Lower) :- findall(Voice, ( species(Voice, _), \+ cantus_voice(Voice) ), [Upper, Lower]).

% N starts in that voice, so many quarters after Other.
starts_after(Other, Quarters, Voice, N) :- onset(Other, Start), Time is Start + Quarters, sounding(Voice, Time, N), onset(N, Time).

% Echo does not answer Model at the interval. Only the letter counts, so that it may take an accidental.
misses(Model, Echo) :-
    chosen(motion, direct),
    ( duet(_, _) -> transposition(Model, Echo, Steps) ; first_notes(Model, Echo, Lead, Answer), steps(Lead, Answer, Steps) ),
    \+ steps(Model, Echo, Steps).

% The same, of an inverted answer.
misses_the_mirror(Model, Echo) :-
    (   duet(_, _) -> chosen(axis, Axis), ( Axis == none -> chosen(motion, inverted) ; true )
    ;   chosen(motion, inverted), first_notes(Model, Echo, Lead, Answer), axis(Lead, Answer, Axis)
    ),
    \+ axis(Model, Echo, Axis).

first_notes(Model, Echo, Lead, Answer) :- opens_the_voice_of(Model, Lead), opens_the_voice_of(Echo, Answer).

% At the chosen interval, the voice of Echo lies so many steps above that of Model.
transposition(Model, Echo, Steps) :-
    chosen(interval, Word), apart(Word, Size), ( side(Model, Echo, upper) -> Steps is -Size ; Steps = Size ).

% For messages: the note that answers Model in the voice of Echo lies so many letter names above C0.
answering_height(Model, Echo, Height) :-
    duet(_, _), chosen(motion, direct), transposed_height(Model, Echo, Height).
answering_height(Model, _, Height) :-
    duet(_, _), chosen(axis, Axis), axis_notes(Axis, Low, High),
    height(Low, Below), height(High, Above), height(Model, Own), Height is Below + Above - Own.
answering_height(Model, Echo, Height) :-
    \+ duet(_, _), first_notes(Model, Echo, Lead, Answer), steps(Lead, Model, Steps), height(Answer, Start),
    ( chosen(motion, direct) -> Height is Start + Steps ; Height is Start - Steps ).

transposed_height(Model, Echo, Height) :- transposition(Model, Echo, Steps), height(Model, Own), Height is Own + Steps.

opens_the_voice_of(N, First) :- voice(N, Voice), voice(First, Voice), first_note(First).

height(N, Height) :- steps(c0, N, Height).

% Pitch is the note of the scale that lies so high.
at_height(Height, Pitch) :-
    mode(Final, Mode), mode_scale(Final, Mode, Names), Octave is Height // 7,
    member(Name, Names), atom_concat(Name, Octave, Pitch), height(Pitch, Height).

% For messages: the note that should have answered Model, and where.
right_echo(Model, Echo, Text) :-
    answering_height(Model, Echo, Height), at_height(Height, Pitch), written(Pitch, Name), bar(Model, Bar),
    (   chosen(motion, inverted) -> How = "In the mirror"
    ;   duet(_, _), chosen(interval, Word), atom(Word) -> format(string(How), "At the ~w", [Word])
    ;   How = "At the interval of its entry"
    ),
    format(string(Text), "The {voice 1} answers the {voice 2}'s {2} of bar ~w with {1}. ~w, that should be ~w.", [Bar, How, Name]).

missing_echo(Model, Delay, Text) :-
    onset(Model, Start), Time is Start + Delay, duration(Model, Length), quarters(Length, Long),
    (   bar_start(Bar, From), bar_length(Bar, Quarters), From =< Time, Time < From + Quarters
    ->  Place is Time - From + 1, decimal(Place, Beat),
        format(string(Text), "The {voice 1}'s {1} is not answered in its rhythm. The next voice needs a note of ~w in bar ~w, on quarter ~w.",
               [Long, Bar, Beat])
    ;   Text = "The piece ends before the {voice 1}'s {1} is answered."
    ).

quarters(1, "one quarter") :- !.
quarters(Length, Text) :-
    (   memberchk(Length-Name, [1r4-"a sixteenth", 1r2-"an eighth"]) -> Text = Name
    ;   decimal(Length, Number), format(string(Text), "~w quarters", [Number])
    ).

decimal(Exact, Number) :- ( integer(Exact) -> Number = Exact ; Number is round(100 * Exact) / 100.0 ).

% fs4 is written F#4.
written(Pitch, Name) :-
    atom_chars(Pitch, [Small | Rest]), upcase_atom(Small, Letter),
    maplist([Sign, Shown]>>( Sign == s -> Shown = '#' ; Shown = Sign ), Rest, Signs), atomic_list_concat([Letter | Signs], Name).

%!  no_answer
%   The voices enter one after another, and the first of them at once.
forbid(no_answer, []) :- duet(_, _), \+ ( chosen(leader, _), chosen(delay, _) ).
forbid(no_answer, [A, B]) :- entry(A, Time), entry(B, Time), voice(A, One), voice(B, Other), One < Other.
forbid(no_answer, [N]) :- duet(_, _), \+ cantus_voice(_), follows(Leader, _, _), voice(N, Leader), first_note(N), bar(N, Bar), Bar > 1.

message(no_answer, [], "Neither voice answers the other: one must begin alone, and the other come in later.").
message(no_answer, "The {voice 1} enters with {1} out of turn: one voice begins in the first bar, and each other comes in later.").
breaks(no_answer, "C5 D5 C5; C4 B3 C4").
keeps(no_answer, "C5 D5 E5; r B3 C4").

%!  wrong_leader
%   The voice that was asked to lead begins.
require(wrong_leader, [Lead, Answer], chosen(leader, Side)) :- first_answer(Lead, Answer), side(Lead, Answer, Side).

message(wrong_leader, "The {voice 1} begins, but the {voice 2} is to lead.").
breaks(wrong_leader, "choose: leader=lower; C5 D5 E5; r B3 C4").
keeps(wrong_leader, "choose: leader=upper; C5 D5 E5; r B3 C4").

%!  wrong_delay
%   The second voice enters after the delay that was asked for.
require(wrong_delay, [Lead, Answer], chosen(delay, Quarters)) :- first_answer(Lead, Answer), delay(Lead, Answer, Quarters).
forbid(wrong_delay, [Answer]) :-
    duet(_, _), \+ cantus_voice(_), follows(_, Follower, Delay), voice(Answer, Follower), first_note(Answer), onset(Answer, Time),
    bar_start(2, Latest), ( Time < Delay ; Time >= Delay + Latest ).

message(wrong_delay, [Answer], Text) :-
    chosen(delay, Wanted), quarters(Wanted, Asked), bar(Answer, Bar),
    format(string(Text), "The {voice 1} enters in bar ~w, but it is to follow the other voice after ~w.", [Bar, Asked]).
message(wrong_delay, [Lead, Answer], Text) :-
    delay(Lead, Answer, Found), quarters(Found, Is), chosen(delay, Wanted), quarters(Wanted, Asked),
    format(string(Text), "The {voice 2} enters ~w after the {voice 1}. The delay is to be ~w.", [Is, Asked]).
breaks(wrong_delay, "choose: delay=8; C5 D5 E5; r B3 C4").
keeps(wrong_delay, "choose: delay=4; C5 D5 E5; r B3 C4").

%!  wrong_interval
%   The second voice enters at the interval that was asked for.
require(wrong_interval, [Lead, Answer], steps(Low, High, Steps)) :-
    first_answer(Lead, Answer), ( side(Lead, Answer, upper) -> Low-High = Answer-Lead ; Low-High = Lead-Answer ),
    chosen(interval, Word), apart(Word, Steps).

message(wrong_interval, [Lead, Answer], Text) :-
    chosen(interval, Word), transposed_height(Lead, Answer, Height), at_height(Height, Pitch), written(Pitch, Name),
    format(string(Text), "The {voice 2} enters on {2}, {interval 1 2} from the {voice 1}'s {1}. To answer at the ~w, it must enter on ~w.",
           [Word, Name]).
message(wrong_interval, "The {voice 2} enters on {2}, too far from the {voice 1}'s {1}.").
breaks(wrong_interval, "choose: interval=fifth; C5 D5 E5; r C4 C4").
keeps(wrong_interval, "choose: interval=fifth; C5 D5 E5; r F4 C4").

%!  needless_axis
%   An answer has an axis just when it is inverted.
forbid(needless_axis, []) :- chosen(motion, direct), chosen(axis, Axis), Axis \== none.
forbid(needless_axis, []) :- chosen(motion, inverted), chosen(axis, none).

message(needless_axis, "An inverted answer has an axis, and a direct one has none: choose only the motion.").
breaks(needless_axis, "choose: motion=inverted, axis=none; C5 D5 E5; r C4 C4").
keeps(needless_axis, "C5 D5 E5; r C4 C4").

%!  wrong_axis
%   The axis of an inverted answer lies midway between the first notes.
forbid(wrong_axis, [Lead, Answer]) :- first_answer(Lead, Answer), chosen(axis, Axis), Axis \== none, \+ axis(Lead, Answer, Axis).

message(wrong_axis, [Lead, Answer], Text) :-
    answering_height(Lead, Answer, Height), at_height(Height, Pitch), written(Pitch, Name),
    format(string(Text), "The {voice 2} enters on {2}. To mirror the {voice 1}'s {1}, it must enter on ~w.", [Name]).
message(wrong_axis, "The {voice 2} enters on {2}, which does not mirror the {voice 1}'s {1} in the chosen axis.").
breaks(wrong_axis, "choose: axis=d4; C5 D5 E5; r C4 C4").
keeps(wrong_axis, "choose: axis=f4/g4; C5 D5 E5; r C4 C4").

%!  usual_answer
%   Unless something else is asked for, the answer is direct.
prefer(usual_answer, 12, []) :- chosen(motion, direct).

breaks(usual_answer, "C5 D5 E5; r C4 C4").
keeps(usual_answer, "choose: motion=inverted; C5 D5 E5; r C4 C4").

%!  spacious_answer
%   An answer is heard most clearly when it comes whole bars later, with its accents where the leader had them.
prefer(spacious_answer, 6, []) :- chosen(delay, Quarters), bar_length(Bar), Bars is Quarters rdiv Bar, integer(Bars).

breaks(spacious_answer, "C5 D5 E5; r C4 C4").
keeps(spacious_answer, "C5 D5 E5; r/2 C4/2 | B3 | C4").

%!  perfect_answer
%   An answer at the unison, fourth, fifth or octave keeps the leader's tones and semitones best.
prefer(perfect_answer, 8, []) :- chosen(interval, Word), memberchk(Word, [unison, fourth, fifth, octave, twelfth]).

breaks(perfect_answer, "C5 D5 E5; r F4 C4").
keeps(perfect_answer, "C5 D5 E5; r B3 C4").
