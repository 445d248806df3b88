:- module(moments,
          [ moments/5, phrases/3, is_close/1, is_open/1, known_tone/2, outer_tone/3, tone_name/2, lowest_is_struck/1 ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(chords, [figures_at/2, is_figured/0]).
:- use_module(rhythms, [pulse_length/2]).
:- use_module(pitch).
:- use_module(score, [bar_span/4, known/4, next/2, setting/1]).

/** <module> The moments of a score at which a chord may start, and its phrases

Times are whole ticks. A moment is moment(From, To, Accent, Tones, Later, Written): Tones sound at its start, from
the lowest up, and Later are struck within it. Written is none, or written(Number, starts or holds) for a numeral.
A tone is tone(Onset, End, Voice, Pitch, moves(Comes, Goes, NextName)), and Pitch is unknown or pitch(Name, Place, Midi).
Names are counted in perfect fifths above C.
*/

%!  moments(+FreeBars, +Numerals, -Ticks, -Beat, -Moments)
%   FreeBars lists [Voice, Bar], and Numerals their times in quarters. Chords mostly change with the Beat.
moments(FreeBars, Numerals, Ticks, Beat, Moments) :-
    ticks(Ticks), findall(Tone, ( written_tone(Ticks, Tone) ; free_tone(FreeBars, Ticks, Tone) ), Tones),
    beat(Tones, Ticks, Beat, Scale),
    findall(Time-Event, event(Tones, Numerals, Ticks, Time, Event), Events), keysort(Events, Sorted),
    group_pairs_by_key(Sorted, Groups), slices(Groups, Scale, [], none, none, Slices), joined(Slices, Moments).

% Fine enough for half of any pulse.
ticks(Ticks) :- setting(ticks(Coarse)), Ticks is 16 * Coarse.

written_tone(Ticks, tone(Onset, End, Voice, Pitch, moves(Comes, Goes, Next))) :-
    known(Id, Voice, span(From, To, _, _, _, _, _), Written), Onset is From * Ticks, End is ceiling(To * Ticks),
    (   spelled(Written, _, Place, Midi, Name)
    ->  Pitch = pitch(Name, Place, Midi),
        ( nearest(A, next(A, '$note'(Id)), Place, pitch(_, Came, Was)) -> move(Came, Was, Place, Midi, Comes) ; Comes = none ),
        ( nearest(B, next('$note'(Id), B), Place, pitch(Next, Went, Will)) -> move(Place, Midi, Went, Will, Goes) ; Goes = none, Next = Name )
    ;   Pitch = unknown, Comes = none, Goes = none, Next = 0
    ).

% In a voice with chords, a note goes to the nearest of the next.
nearest('$note'(Id), Goal, From, Pitch) :-
    findall(Far-pitch(Name, Place, Midi),
            ( Goal, known(Id, _, _, Written), spelled(Written, _, Place, Midi, Name), Far is abs(Place - From) ), All),
    keysort(All, [_-Pitch | _]).

move(From, Low, To, High, Move) :-
    ( Low =:= High -> Move = same ; abs(To - From) > 1 -> Move = leap ; High > Low -> Move = up ; Move = down ).

free_tone(FreeBars, Ticks, tone(Onset, End, Voice, unknown, moves(none, none, 0))) :-
    member([Voice, Bar], FreeBars), bar_span(Bar, Metre, From, To), pulse_length(Metre, Pulse), downbeat(Bar, Line),
    First is floor((From - Line) rdiv Pulse), Last is ceiling((To - Line) rdiv Pulse) - 1, between(First, Last, Count),
    Onset is max(From, Line + Count * Pulse) * Ticks, End is min(To, Line + (Count + 1) * Pulse) * Ticks.

% That of an upbeat lies before the start.
downbeat(Bar, Time) :- bar_span(Bar, Count/Unit, From, To), ( Bar =:= 0 -> Time is To - 4 * Count rdiv Unit ; Time = From ).

                /*******************************
                *             METRE            *
                *******************************/

% The beat is the pulse, but longer in an exercise of long notes, and shorter in a cut time that moves in quarters.
beat(Tones, Ticks, Beat, Scale) :-
    setting(metre(Metre)), pulse_length(Metre, Quarters), Pulse is Quarters * Ticks, setting(bar_length(Length)),
    findall(Onset, member(tone(Onset, _, _, _, _), Tones), All), sort(All, Onsets), gaps(Onsets, Gaps),
    findall(Long, ( member(tone(Onset, End, _, _, _), Tones), Long is End - Onset ), Lengths),
    (   median(Gaps, Gap), Gap >= Length * Ticks -> Scale is Length rdiv Quarters
    ;   median(Gaps, Gap), Gap >= 2 * Pulse, Half is Length rdiv Quarters rdiv 2, integer(Half) -> Scale = 2
    ;   Quarters =:= 2, median(Lengths, Usual), Usual < Pulse -> Scale is 1 rdiv 2
    ;   Scale = 1
    ),
    Beat is Pulse * Scale.

gaps([A, B | Later], [Gap | Gaps]) :- !, Gap is B - A, gaps([B | Later], Gaps).
gaps(_, []).

median(Numbers, Median) :- msort(Numbers, Sorted), length(Sorted, Count), Middle is Count // 2, nth0(Middle, Sorted, Median).

accent(bar(Line, Pulse, Length), Scale, Time, Accent) :-
    Within is Time - Line, Beats is Within rdiv (Pulse * Scale),
    (   Within =:= 0 -> Accent = downbeat
    ;   integer(Beats) -> ( Beats > 1, 2 * Within =:= Length -> Accent = strong ; Accent = weak )
    ;   denominator(Beats) =< 3 -> Accent = offbeat
    ;   Accent = between
    ).

                /*******************************
                *            MOMENTS           *
                *******************************/

event(Tones, _, _, Time, Event) :- member(Tone, Tones), Tone = tone(Onset, End, _, _, _), ( Time-Event = Onset-Tone ; Time-Event = End-end ).
event(_, Numerals, Ticks, Time, numeral(Number)) :- nth0(Number, Numerals, Onset), Time is Onset * Ticks.
event(_, _, Ticks, Time, figures) :- figures_at(Onset, _), Time is Onset * Ticks.
event(_, _, Ticks, Time, bar(Line, Pulse, Length)) :-
    bar_span(Bar, Count/Unit, From, _), downbeat(Bar, Downbeat), pulse_length(Count/Unit, Quarters),
    Time is From * Ticks, Line is Downbeat * Ticks, Pulse is Quarters * Ticks, Length is 4 * Count * Ticks // Unit.

% A slice is a moment that has no end yet, or silence(Time), or within(Struck) where no chord can start.
slices([], _, _, _, _, []).
slices([Time-Events | Later], Scale, Sounding, Bar0, Written0, [Slice | Slices]) :-
    ( Bar = bar(_, _, _), memberchk(Bar, Events) -> true ; Bar = Bar0 ),
    include(is_tone, Events, Struck), include(lasts_past(Time), Sounding, Held), append(Struck, Held, All), lowest_first(All, Tones),
    (   Tones == [] -> Slice = silence(Time), Written = none
    ;   Slice = moment(Time, _, Accent, Tones, _, Written),
        (   memberchk(numeral(Number), Events) -> Written = written(Number, starts)
        ;   may_start(Events, Struck, Tones), still_written(Written0, Bar, Time, Tones, Written)
        )
    ->  accent(Bar, Scale, Time, Accent)
    ;   Slice = within(Struck), Written = Written0
    ),
    slices(Later, Scale, Tones, Bar, Written, Slices).

is_tone(tone(_, _, _, _, _)).
lasts_past(Time, tone(_, End, _, _, _)) :- End > Time.

% Where voices cross, the lowest note is the bass. Beside unknown notes, only the order of the voices is sure.
lowest_first(Tones, Sorted) :-
    ( has_unknown(Tones) -> Order = by_voice ; Order = by_pitch ),
    map_list_to_pairs(height(Order), Tones, Pairs), keysort(Pairs, Ordered), pairs_values(Ordered, Sorted).

height(Order, tone(_, _, Voice, Pitch, _), Height) :-
    Up is -Voice, ( Pitch = pitch(_, _, Midi) -> true ; Midi = 0 ), ( Order == by_voice -> Height = Up-Midi ; Height = Midi-Up ).

has_unknown(Tones) :- memberchk(tone(_, _, _, unknown, _), Tones).

may_start(Events, Struck, Tones) :-
    ( has_unknown(Tones) -> has_unknown(Struck) ; Struck \== [] -> true ; memberchk(figures, Events), Tones \= [_, _, _ | _] ).

% A numeral holds until the lowest voice has a new note on a pulse.
still_written(Before, bar(Line, Pulse, _), Time, Tones, Written) :-
    (   Before = written(Number, _), \+ ( (Time - Line) mod Pulse =:= 0, sort(3, @>=, Tones, [tone(Time, _, _, _, _) | _]) )
    ->  Written = written(Number, holds)
    ;   Written = none
    ).

joined([], []).
joined([Slice | Slices], Moments) :-
    (   Slice = moment(_, To, _, _, Later, _) -> until(Slices, To, Later, Rest), Moments = [Slice | More], joined(Rest, More)
    ;   joined(Slices, Moments)
    ).

until([within(Struck) | Slices], To, Later, Rest) :- !, append(Struck, More, Later), until(Slices, To, More, Rest).
until([Slice | Slices], To, [], [Slice | Slices]) :- arg(1, Slice, To).

is_open(moment(_, _, _, Tones, _, _)) :- has_unknown(Tones).

known_tone(moment(_, _, _, Tones, Later, _), Tone) :- Tone = tone(_, _, _, pitch(_, _, _), _), ( member(Tone, Tones) ; member(Tone, Later) ).

tone_name(tone(_, _, _, pitch(Name, _, _), _), Name).

lowest_is_struck(moment(Time, _, _, [tone(Time, _, _, _, _) | _], _, _)).

%!  outer_tone(+Side, +Moment, -Tone) is semidet.
%   The top or the bass, if it is known. A note alone is the bass when it has figures or lies below G3.
outer_tone(Side, moment(_, _, _, Tones, _, _), Tone) :-
    (   Tones = [Only]
    ->  Only = tone(_, _, _, pitch(_, _, Midi), _), ( ( is_figured ; Midi < 55 ) -> Side = bass ; Side = top ), Found = Only
    ;   Side == bass -> Tones = [Found | _]
    ;   last(Tones, Found)
    ),
    Found = tone(_, _, _, pitch(_, _, _), _), Tone = Found.

                /*******************************
                *            PHRASES           *
                *******************************/

%!  phrases(+Moments, +Beat, -Phrases)
%   Each lists Position-Moment. A phrase's last note is its close, and one, two and three count the beats up to it.
phrases([], _, []) :- !.
phrases(Moments, Beat, Phrases) :-
    ticks(Ticks), findall(Time, ( setting(fermata(Onset)), Time is Onset * Ticks ), Fermatas),
    findall(Long, ( member(Moment, Moments), leading_tone(Moment, Onset, End), arg(1, Moment, Onset), Long is End - Onset ), Lengths),
    ( median(Lengths, Usual) -> true ; Usual = Beat ), setting(bar_length(Quarters)), Bar is Quarters * Ticks,
    ( Fermatas = [_, _ | _] -> Long = inf ; Long is max(2 * Beat, 2 * Usual) ),
    Shortest is max(Bar + Beat, 4 * Beat), Whole is min(max(Bar, 2 * Usual), 3 * Usual),
    parted(Moments, Fermatas, breath(Beat, Long, Shortest, Whole), Phrases).

% The note that tells where a phrase ends: the highest that is known.
leading_tone(moment(_, _, _, Tones, _, _), Onset, End) :-
    reverse(Tones, Falling), ( Tone = tone(_, _, _, pitch(_, _, _), _), memberchk(Tone, Falling) -> true ; Falling = [Tone | _] ),
    Tone = tone(Onset, End, _, _, _).

parted([], _, _, []).
parted([First | Moments], Fermatas0, Breath, [Phrase | Phrases]) :-
    arg(1, First, Start), up_to_close([First | Moments], Start, Fermatas0, Fermatas, Breath, Body, [Close | After]),
    leading_tone(Close, _, End), arg(1, Close, Goal), arg(1, Breath, Beat),
    maplist(positioned(Start, Goal, Beat), Body, Placed), under(After, End, Held, Rest), append(Placed, [close-Close | Held], Phrase),
    parted(Rest, Fermatas, Breath, Phrases).

up_to_close([Moment | Later], Start, Fermatas0, Fermatas, Breath, Body, Rest) :-
    arg(1, Moment, From), not_before(Fermatas0, From, Coming),
    (   closes(Moment, Later, Start, Coming, Breath) -> Body = [], Rest = [Moment | Later], Fermatas = Coming
    ;   Body = [Moment | More], up_to_close(Later, Start, Coming, Fermatas, Breath, More, Rest)
    ).

not_before([Time | Times], From, Coming) :- Time < From, !, not_before(Times, From, Coming).
not_before(Times, _, Times).

% A phrase ends with a fermata or the piece. With no fermatas to go by, it also ends before a rest or with a long note
% that starts in the middle of a bar, or fills most of one.
closes(Moment, Later, Start, Fermatas, breath(_, Long, Shortest, Whole)) :-
    Moment = moment(From, To, Accent, _, _, _), leading_tone(Moment, Onset, End),
    (   Fermatas = [Time | _], Time < To
    ;   under(Later, End, Held, Rest), ( last(Held, _-moment(_, Until, _, _, _, _)) -> true ; Until = To ),
        (   Rest == [], ( Held == [] ; Fermatas == [], End - Onset =< 2 * Shortest )
        ;   Long \== inf, From - Start >= Shortest, Rest = [moment(Next, _, _, _, _, _) | _],
            ( Next > Until ; Onset =:= From, End - Onset >= Long, ( Accent == strong ; Accent == downbeat, End - Onset >= Whole ) )
        )
    ), !.

under([Moment | Later], End, [closed-Moment | Held], Rest) :- arg(1, Moment, From), From < End, !, under(Later, End, Held, Rest).
under(Rest, _, [], Rest).

positioned(Start, Goal, Beat, Moment, Position-Moment) :-
    arg(1, Moment, From), Left is ceiling((Goal - From) rdiv Beat), Past is floor((From - Start) rdiv Beat),
    (   From =:= Start -> Position = opening
    ;   nth1(Left, [one, two, three, four], Position) -> true
    ;   Past =< 1 -> Position = early
    ;   Position = middle
    ).

is_close(close).
is_close(closed).
