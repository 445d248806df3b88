% A canon: each voice sings what the one before it sang, until they break off for the cadence.
%
% The voices keep the rules of fux. Name another set after this one for another style.

:- extends('topics/entries.pl').

:- weight(close_off_the_final, hard).

% The canon holds until the last bar but one.
in_canon(Time) :- final_bar(Last), Before is Last - 1, bar_start(Before, Free), Time < Free.

%!  canon_rhythm
%   Until the last two bars, the follower has the leader's rhythm.
forbid(canon_rhythm, [Model]) :-
    follows(Leader, Follower, Delay), voice(Model, Leader), onset(Model, Start), Time is Start + Delay, in_canon(Time),
    duration(Model, Length),
    \+ ( starts_after(Model, Delay, Follower, Echo), ( duration(Echo, Length) ; both_run_on(Time, Length, Echo) ) ).
forbid(canon_rhythm, [Echo]) :-
    follows(Leader, Follower, Delay), voice(Echo, Follower), \+ next(_, Echo), onset(Echo, Time), in_canon(Time),
    Start is Time - Delay, \+ sounding(Leader, Start, _).
forbid(canon_rhythm, [Echo]) :-
    follows(Leader, Follower, Delay), voice(Echo, Follower), next(Before, Echo), onset(Echo, Time), in_canon(Time),
    Back is -Delay, starts_after(Before, Back, Leader, Model), \+ next(Model, _).

both_run_on(Time, Length, Echo) :-
    duration(Echo, Own), End is Time + min(Length, Own), \+ in_canon(End).

message(canon_rhythm, [Model], Text) :-
    follows(Leader, Follower, Delay), voice(Model, Leader), duration(Model, Length),
    \+ ( starts_after(Model, Delay, Follower, Echo), duration(Echo, Length) ), missing_echo(Model, Delay, Text).
message(canon_rhythm, "The {voice 1} sings {1} where the leader had a rest. It must rest too.").
breaks(canon_rhythm, "C5/2 D5/2 | E5 | D5 | C5; r | C4 | B3 | C4").
keeps(canon_rhythm, "C5/2 D5/2 | E5 | D5 | C5; r | C4/2 D4/2 | B3 | C4").

% Within the canon, Echo stands where Model is to be answered.
canon_pair(Model, Echo) :-
    follows(Leader, Follower, Delay), voice(Model, Leader), \+ first_note(Model),
    starts_after(Model, Delay, Follower, Echo), onset(Echo, Time), in_canon(Time).

%!  canon_melody
%   Until the last two bars, each note of the follower answers the leader's at the canon's interval.
forbid(canon_melody, [Echo, Model]) :- canon_pair(Model, Echo), misses(Model, Echo).

message(canon_melody, [Echo, Model], Text) :- right_echo(Model, Echo, Text).
breaks(canon_melody, "choose: motion=direct; C5/2 D5/2 | E5 | D5 | C5; r | C4/2 A3/2 | B3 | C4").
keeps(canon_melody, "C5/2 D5/2 | E5 | D5 | C5; r | C4/2 D4/2 | B3 | C4").

%!  canon_mirror
%   In an inverted canon, the follower falls as far as the leader rose, and rises as far as it fell.
forbid(canon_mirror, [Echo, Model]) :- canon_pair(Model, Echo), misses_the_mirror(Model, Echo).

message(canon_mirror, [Echo, Model], Text) :- right_echo(Model, Echo, Text).
breaks(canon_mirror, "choose: motion=inverted; C5/2 D5/2 | E5 | D5 | C5; r | C4/2 D4/2 | B3 | C4").
keeps(canon_mirror, "C5/2 D5/2 | E5 | D5 | C5; r | C4/2 B3/2 | B3 | C4").
