:- module(unknowns,
          [ load_unknowns/1, add_choice/3, open_choice/4, open_voice/2, slot/4, primitive/1, assume/3, cases_of/5,
            is_certain/1, certain_value/1, possible_case/4, given_slot/1, always_holds/1, has_open_chords/0,
            told_by_chord/4, pitch_count/2, slot_table/4, choice_table/4
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../score', [known/4, near/3, index_note/4, set/1, setting/1]).
:- use_module(case_tables).
:- use_module(conditions).
:- use_module(shapes).

/** <module> The primitives of score.pl on a score with unknowns

Each succeeds once for every possible answer, with the condition that it assumes.
An open voice has candidate pitches and candidate shapes. Its notes are named in
one of two ways, which a rule never mixes:

  - '$relative'(Voice, Frame, K), the K-th note after an anchor. One proof
    then stands for every place and rhythm. The anchor's Frame is `all`, or one
    bar when the rule asks about time;
  - '$note'(Id), the slot of a voice at one onset. This suits any rule, but
    next/2 has a case for each rhythm. A chord has a slot for each note, and a
    voice with chords is only named in this way.

A goal that the current level (anywhere, bars or slots) cannot answer throws
refine(Level), and the rule starts again.

A context is context(Level, Anchor). Anchor is unbound until a proof picks
anchor(Voice, Frame). It is `none` where no proof may: from the level of slots on,
and inside any negation, condition or count.
*/

:- dynamic
    open_voice/2,   % Voice, Pitches
    slot/4,         % Id, Voice, Onset, Mask of its notes
    narrowed/2,     % Id, Mask of its pitches, if it cannot have all of its voice's
    given_slot/1,   % Id: its pitch is written
    fills/2,        % Id, Mask of all that the slot can be: notes, rests and absent
    only_span/2,    % Id, the Span of a slot that is always that one note
    lies_above/2,   % Id, the Id of a lower note of its chord
    open_choice/4,  % Index, Key, Values, the condition that it has one of them
    has_rhythms/0,  % some slot can be more than one thing
    roster/2.       % Id, Voice: all known notes and slots, in score order

longest_chain(12).

%!  load_unknowns(+Voices)
%   Adds open voices to the loaded score, which holds none of their notes.
load_unknowns(Voices) :-
    maplist(retractall, [ open_voice(_, _), slot(_, _, _, _), roster(_, _), fills(_, _), only_span(_, _),
                          lies_above(_, _), narrowed(_, _), given_slot(_),
                          open_choice(_, _, _, _), has_rhythms, setting(single_line(_)) ]),
    forget_shapes,
    flag(choices, _, 0), flag(slots, _, 0), maplist(load_voice, Voices),
    findall(Id-Voice, ( known(Id, Voice, _, _) ; slot(Id, Voice, _, _) ), Notes),
    sort(Notes, Sorted),
    forall(member(Id-Voice, Sorted), assertz(roster(Id, Voice))).

% The shapes and the slots each come as the text of one list.
load_voice(Json) :-
    _{voice: Voice, pitches: Names, has_chords: HasChords, rising: Rising, shapes: ShapeText, slots: SlotText} :< Json,
    maplist(atom_string, Pitches, Names),
    assertz(open_voice(Voice, Pitches)),
    ( HasChords == true -> true ; set(single_line(Voice)) ),
    maplist(load_rising, Rising),
    term_string(Shapes, ShapeText), load_shapes(Voice, Shapes),
    term_string(Slots, SlotText), maplist(load_slot(Voice), Slots).

load_rising(Id) :-
    Below is Id - 1, forall(( Lower = Below ; lies_above(Below, Lower) ), assertz(lies_above(Id, Lower))).

load_slot(Voice, [Id, Skipped, Mask, All, Pitches, IsGiven]) :-
    ( Pitches =:= 0 -> true ; assertz(narrowed(Id, Pitches)) ), ( IsGiven == true -> assertz(given_slot(Id)) ; true ),
    findall(End-Onset, shape_in(Voice, Skipped-Mask, _, span(Onset, End, _, _, _, _, _)), Times), max_member(Latest-Start, Times),
    assertz(slot(Id, Voice, Start, Mask)), assertz(fills(Id, All)), add_slot_shapes(Id, Voice, Skipped-Mask),
    ( popcount(All) > 1, \+ has_rhythms -> assertz(has_rhythms) ; true ),
    forall(( popcount(All) =:= 1, shape_in(Voice, Skipped-Mask, _, Span) ), assertz(only_span(Id, Span))),
    flag(slots, Count, Count + 1), index_note(Id, Voice, Start, Latest).

%!  add_choice(+Key, +Values, +AlwaysMade)
add_choice(Key, Values, AlwaysMade) :-
    flag(choices, Index, Index + 1),
    ( AlwaysMade == true -> Made = [] ; Made = [choice(Index)-(-2)] ),
    assertz(open_choice(Index, Key, Values, Made)).

                /*******************************
                *          OPEN NOTES          *
                *******************************/

open_note('$relative'(Voice, _, _), Voice).
open_note('$note'(Id), Voice) :- slot(Id, Voice, _, _).

% An anchor in a bar saves a case for each rhythm, so it is of no use if there is only one.
needs_bars(context(Level, _)) :-
    (   Level \== anywhere -> true ; has_rhythms -> throw(refine(bars)) ; throw(refine(slots)) ).

pick(Voice, Frame, context(_, Anchor), '$relative'(Voice, Frame, 0)) :-
    (   var(Anchor), setting(single_line(Voice)) -> Anchor = anchor(Voice, Frame) ; throw(refine(slots)) ).

% A note of an open voice, not yet named, that may sound between the two times.
fresh(Voice, From, To, Context, N) :-
    needs_bars(Context),
    near(From, To, Near),
    findall(Bar, ( member(Id-Voice, Near), shapes_of('$note'(Id), _, Set),
                   once(shape_in(Voice, Set, _, span(_, _, Bar, _, _, _, _))) ), Found),
    sort(Found, Bars), member(Bar, Bars),
    pick(Voice, Bar, Context, N).

% The notes of the voices from First to Last that may sound between the two times, in score order.
around(First, Last, From, To, Context, N) :-
    near(From, To, Near),
    (   member(Id-Voice, Near), Voice >= First, Voice =< Last,
        ( Context = context(slots, _) -> true ; \+ open_voice(Voice, _) ),
        N = '$note'(Id)
    ;   Context \= context(slots, _),
        open_voice(Voice, _), between(First, Last, Voice), fresh(Voice, From, To, Context, N)
    ).

voice_of(N, Voice) :- ( N = '$relative'(Voice, _, _) -> true ; N = '$note'(Id), roster(Id, Voice) -> true ).

always_holds(shape('$note'(Id))-Mask) :- fills(Id, All), All /\ \ Mask =:= 0.

has_open_chords :- once(lies_above(_, _)).

%!  told_by_chord(+Relation, +A, +B, -Value) is semidet.
%   The way from one note of a chord to another is the same for all pitches.
told_by_chord(_:direction_between, '$note'(A), '$note'(B), Way) :-
    ( lies_above(A, B) -> Way = down ; lies_above(B, A), Way = up ).

pitch_count(X, Count) :- open_sound(X, Voice), open_voice(Voice, Pitches), length(Pitches, Count).

%!  slot_table(+What, +Slot, -Key, -Entries)
%   Entries lists Pitch-Mask or Span-Mask.
slot_table(pitch, N, pitch(N), Entries) :-
    open_note(N, Voice), open_voice(Voice, Pitches),
    findall(Pitch-Mask, ( nth0(Index, Pitches, Pitch), Mask is 1 << Index ), Entries).
slot_table(span, '$note'(Id), shape('$note'(Id)), Entries) :-
    shapes_of('$note'(Id), Voice, Set), findall(Span-Mask, ( shape_in(Voice, Set, Bit, Span), Mask is 1 << Bit ), Entries).

choice_table(Key, Index, Entries, Made) :-
    open_choice(Index, Key, Values, Made), findall(Value-Mask, ( nth1(Bit, Values, Value), Mask is 1 << Bit ), Entries).

                /*******************************
                *          PRIMITIVES          *
                *******************************/

primitive(note_in(_, _)).
primitive(next(_, _)).
primitive(together(_, _)).
primitive(sounding(_, _, _)).
primitive(moment(_)).
primitive(timed(_, _, _)).
primitive(pitched(_, _, _)).
primitive(related(_, _, _, _)).
primitive(extreme(_, _, _)).
primitive(chosen(_, _)).

%!  assume(+Primitive, +Context, -Condition) is nondet.
%   A note that is already named has been assumed to exist.
assume(note_in(Voices, N), Context, Condition) :-
    (   nonvar(N)
    ->  voice_of(N, Voice), memberchk(Voice, Voices), Condition = []
    ;   Context = context(slots, _)
    ->  ( Voices = [Voice] -> roster(Id, Voice) ; roster(Id, Voice), memberchk(Voice, Voices) ),
        N = '$note'(Id),
        ( slot(Id, _, _, Mask) -> with_shape(N, Mask, Condition) ; Condition = [] )
    ;   member(Voice, Voices), open_voice(Voice, _),    % first, to learn soon if the rule needs another level
        ( Context = context(anywhere, _) -> Frame = all, frame(Voice, all) ; frame(Voice, Frame), Frame \== all ),
        pick(Voice, Frame, Context, N), exists(N, Condition)
    ;   score:note_in(Voices, N), Condition = []
    ).
assume(next(A, B), Context, Condition) :-
    (   nonvar(A) -> neighbour(A, 1, B, Condition)
    ;   nonvar(B) -> neighbour(B, -1, A, Condition)
    ;   any_note(Context, A, Exists), neighbour(A, 1, B, Follows), both(Exists, Follows, Condition)
    ).
assume(together(Lower, Upper), Context, Condition) :-
    (   nonvar(Lower)
    ->  voice_of(Lower, Voice), Last is Voice - 1, overlap(Lower, 1, Last, Context, Upper, Condition)
    ;   nonvar(Upper)
    ->  voice_of(Upper, Voice), First is Voice + 1, setting(voices(Last)),
        overlap(Upper, First, Last, Context, Lower, Condition)
    ;   any_note(Context, Lower, Exists), assume(together(Lower, Upper), Context, Meets),
        both(Exists, Meets, Condition)
    ).
assume(sounding(Voice, Time, N), Context, Condition) :-
    (   nonvar(N) -> true
    ;   setting(voices(Count)), ( var(Voice) -> First = 1, Last = Count ; integer(Voice), First = Voice, Last = Voice ),
        around(First, Last, Time, Time, Context, N)
    ),
    voice_of(N, Voice),
    (   open_note(N, _)
    ->  needs_bars(Context), shapes_where(N, covers(Time), Condition)
    ;   score:sounding(Voice, Time, N), Condition = []
    ).
assume(moment(Time), Context, Condition) :-
    ( Context = context(slots, _) -> true ; throw(refine(slots)) ),
    findall(At-Starts, ( score:moment(At), Starts = [] ; slot(Id, _, At, Mask), with_shape('$note'(Id), Mask, Starts) ), Pairs),
    keysort(Pairs, Sorted), group_pairs_by_key(Sorted, Groups),
    member(Time-Cases, Groups), either(Cases, Condition).
assume(timed(Relation, N, Value), Context, Condition) :- read_value(timed(Relation, N, Value), Context, Condition).
assume(pitched(Relation, X, Value), Context, Condition) :- read_value(pitched(Relation, X, Value), Context, Condition).
assume(related(Relation, A, B, Value), Context, Condition) :- read_value(related(Relation, A, B, Value), Context, Condition).
assume(extreme(Which, Voice, Sound), _, []) :-
    ( open_voice(Voice, _) -> Sound = '$extreme'(Which, Voice) ; score:extreme(Which, Voice, Sound) ).
assume(chosen(Key, Value), Context, Condition) :-
    ( Context = context(slots, _) -> true ; throw(refine(slots)) ),
    open_choice(Index, Key, Values, Made), nth1(Bit, Values, Value),
    ( Values = [_] -> Condition = Made ; Mask is 1 << Bit, Condition = [choice(Index)-Mask] ).

any_note(Context, N, Condition) :-
    setting(voices(Count)), numlist(1, Count, Voices), assume(note_in(Voices, N), Context, Condition).

% Where the rhythm is given there is nothing to assume, and a negation can fail at once.
with_shape(N, Mask, Condition) :- ( always_holds(shape(N)-Mask) -> Condition = [] ; Condition = [shape(N)-Mask] ).

exists(N, [shape(N)-Mask]) :- shapes_of(N, _, _-Mask).

neighbour('$relative'(Voice, Frame, K), Way, Other, Condition) :- !,
    Next is K + Way, Other = '$relative'(Voice, Frame, Next),
    longest_chain(Longest),
    ( abs(Next) > Longest -> throw(refine(slots)) ; true ),
    exists(Other, Condition).
neighbour(N, Way, Other, Condition) :-
    (   open_note(N, _)
    ->  memoised(beside(N, Way), Found, slots_beside(N, Way, Found)), member(Other-Condition, Found)
    ;   Condition = [], ( Way > 0 -> score:next(N, Other) ; score:next(Other, N) )
    ).

slots_beside(N, Way, Found) :- findall(Other-Condition, slot_beside(N, Way, Other, Condition), Found).

slot_beside('$note'(Id), Way, '$note'(OtherId), Condition) :-
    slot(Id, Voice, Onset, Mask),
    (   Way > 0
    ->  time_entries(unknowns:end_of, '$note'(Id), Ends), member(End-Own, Ends), slot(OtherId, Voice, End, Theirs)
    ;   notes_ending(Onset, Voice, Before), Own = Mask,
        findall(Start, shape_in(Voice, Before, _, span(Start, _, _, _, _, _, _)), Times), sort(Times, Starts),
        member(Start, Starts), slot(OtherId, Voice, Start, _), shapes_of('$note'(OtherId), _, Set), within(Before, Set, Theirs)
    ),
    with_shape('$note'(Id), Own, One), with_shape('$note'(OtherId), Theirs, Other), both(One, Other, Condition).

% Other, of a voice from First to Last, overlaps N.
overlap(N, First, Last, Context, Other, Condition) :-
    First =< Last,
    (   nonvar(Other)
    ->  voice_of(Other, Voice), between(First, Last, Voice)
    ;   extent(N, Context, From, To), around(First, Last, From, To, Context, Other)
    ),
    (   fixed_span(N, Span) -> meeting(Other, Span, Context, Condition)
    ;   fixed_span(Other, Span) -> meeting(N, Span, Context, Condition)
    ;   N = '$note'(A), Other = '$note'(B),
        ( A < B -> Early = N, Late = B ; Early = Other, Late = A ),
        slot(Late, _, Onset, Mask),
        shapes_where(Early, covers(Onset), Lasts),
        with_shape('$note'(Late), Mask, Starts), both(Lasts, Starts, Condition)
    ).

fixed_span('$note'(Id), Span) :- ( known(Id, _, Found, _) -> true ; only_span(Id, Found) ), Span = Found.

extent(N, Context, From, To) :-
    (   fixed_span(N, span(From, To, _, _, _, _, _)) -> true
    ;   needs_bars(Context), memoised(extent(N), From-To, open_extent(N, From, To))
    ).

open_extent(N, From, To) :-
    shapes_of(N, Voice, Set), once(shape_in(Voice, Set, _, span(From, _, _, _, _, _, _))),
    time_entries(unknowns:end_of, N, Ends), last(Ends, To-_).

meeting(N, span(From, To, _, _, _, _, _), Context, Condition) :-
    (   fixed_span(N, Span) -> overlaps(From, To, Span, true), Condition = []
    ;   needs_bars(Context), shapes_where(N, overlaps(From, To), Condition)
    ).

end_of(span(_, End, _, _, _, _, _), End).
overlaps(From, To, span(Onset, End, _, _, _, _, _), true) :- Onset < To, From < End.
covers(Time, span(Onset, End, _, _, _, _, _), true) :- Onset =< Time, Time < End.

shapes_where(N, Test, Condition) :-
    memoised(where(N, Test), Found,
             findall(Own, ( time_entries(unknowns:Test, N, [true-Mask]), with_shape(N, Mask, Own) ), Found)),
    Found = [Condition].

                /*******************************
                *        TIMES AND PITCHES     *
                *******************************/

read_value(Goal, Context, Condition) :-
    (   \+ is_certain(Goal), cases_of(Goal, Context, Key, Table, Value) -> possible_case(Table, Key, Value, Condition)
    ;   Condition = [], certain_value(Goal)
    ).

%!  is_certain(+Primitive) is semidet.
%   It reads the time of a note whose rhythm is given, or only given pitches. certain_value/1 then runs it.
is_certain(timed(_, N, _)) :- fixed_span(N, _).
is_certain(pitched(_, X, _)) :- \+ open_sound(X, _).
is_certain(related(_, A, B, _)) :- \+ open_sound(A, _), \+ open_sound(B, _).

certain_value(timed(Relation, N, Value)) :- !, fixed_span(N, Span), call(Relation, Span, Found), !, Value = Found.
certain_value(Goal) :- score:Goal.

%!  possible_case(+Table, +Key, ?Value, -Condition) is nondet.
%   As case_in/4, but it knows which pitches each slot can have.
possible_case(Table, Key, Value, Condition) :-
    (   domain(Key, Domain)
    ->  case_in(Table, Key, Value, Found),
        (   Found = [_-Mask] -> Common is Mask /\ Domain, Common =\= 0, ( Common =:= Domain -> Condition = [] ; Condition = Found )
        ;   Condition = []
        )
    ;   case_in(Table, Key, Value, Condition)
    ).

domain(pitch('$note'(Id)), Domain) :- narrowed(Id, Domain).
domain(pitches('$note'(A), '$note'(B)), Domain) :-
    once(( narrowed(A, _) ; narrowed(B, _) )), pitches_of(A, _, Rows), pitches_of(B, Count, Columns),
    memoised(grid(Rows, Count, Columns), Domain, grid(Rows, Count, Columns, Domain)).

pitches_of(Id, Count, Mask) :- pitch_count('$note'(Id), Count), ( narrowed(Id, Own) -> Mask = Own ; Mask is (1 << Count) - 1 ).

grid(0, _, _, 0) :- !.
grid(Rows, Count, Columns, Cells) :-
    Others is Rows /\ (Rows - 1), grid(Others, Count, Columns, Rest), Cells is Rest \/ Columns << (lsb(Rows) * Count).

%!  cases_of(+Primitive, +Context, -Key, -Table, -Value) is semidet.
%   The primitive gives Value for the cases of Key in Table. It fails if all that it reads is known.
cases_of(timed(Relation, N, Value), Context, shape(N), Table, Value) :-
    open_note(N, _),
    ( ( Relation = _:span_onset ; Relation = _:span_bar ) -> needs_bars(Context) ; true ),
    memoised(timed(Relation, N), Table, time_table(Relation, N, Table)).
cases_of(pitched(Relation, X, Value), _, pitch(X), Table, Value) :- open_sound(X, Voice), pitch_table(Voice, Relation, Table).
cases_of(related(Relation, A, B, Value), _, Key, Table, Value) :-
    (   open_sound(A, VoiceA)
    ->  (   open_sound(B, VoiceB) -> cases_of_two(Relation, A, VoiceA, B, VoiceB, Key, Table)
        ;   score:pitch_of(B, Pitch), Key = pitch(A), pitch_table(VoiceA, to(Relation, Pitch), Table)
        )
    ;   open_sound(B, VoiceB), score:pitch_of(A, Pitch), Key = pitch(B), pitch_table(VoiceB, from(Relation, Pitch), Table)
    ).

cases_of_two(Relation, A, VoiceA, B, VoiceB, Key, Table) :-
    (   A == B -> Key = pitch(A), pitch_table(VoiceA, twice(Relation), Table)
    ;   told_by_chord(Relation, A, B, Way) -> Key = pitch(A), pitch_table(VoiceA, always(Way), Table)
    ;   A @< B -> Key = pitches(A, B), pair_table(VoiceA, VoiceB, Relation, Table)
    ;   Key = pitches(B, A), pair_table(VoiceB, VoiceA, to(Relation), Table)
    ).

open_sound(X, Voice) :- ( X = '$extreme'(_, Voice) -> true ; open_note(X, Voice) ).

from(Relation, A, B, Value) :- call(Relation, A, B, Value).
to(Relation, B, A, Value) :- call(Relation, A, B, Value).
twice(Relation, Pitch, Value) :- call(Relation, Pitch, Pitch, Value).
always(Value, _, Value).

time_table(Relation, N, listed(Every, Entries)) :- shapes_of(N, _, _-Every), time_entries(Relation, N, Entries).

pitch_table(Voice, Relation, Table) :- memoised(pitch(Voice, Relation), Table, new_pitch_table(Voice, Relation, Table)).

new_pitch_table(Voice, Relation, Table) :-
    open_voice(Voice, Pitches), length(Pitches, Count), Every is (1 << Count) - 1,
    pitch_entries(Pitches, Relation, 1, Pairs, []), masks_by_value(Pairs, Entries), case_table(Every, Entries, Table).

pair_table(VoiceA, VoiceB, Relation, Table) :-
    memoised(pair(VoiceA, VoiceB, Relation), Table, new_pair_table(VoiceA, VoiceB, Relation, Table)).

new_pair_table(VoiceA, VoiceB, Relation, Table) :-
    open_voice(VoiceA, As), open_voice(VoiceB, Bs), length(As, Rows), length(Bs, Columns),
    Every is (1 << (Rows * Columns)) - 1,
    pair_entries(As, Bs, Relation, Columns, 1, Pairs), masks_by_value(Pairs, Entries), case_table(Every, Entries, Table).

% Bit is that of the first pitch.
pitch_entries([], _, _, Rest, Rest).
pitch_entries([Pitch | Pitches], Relation, Bit, Pairs, Rest) :-
    ( call(Relation, Pitch, Value) -> Pairs = [Value-Bit | Later] ; Pairs = Later ),
    Next is Bit << 1, pitch_entries(Pitches, Relation, Next, Later, Rest).

pair_entries([], _, _, _, _, []).
pair_entries([A | As], Bs, Relation, Columns, Bit, Pairs) :-
    pitch_entries(Bs, from(Relation, A), Bit, Pairs, Later),
    Next is Bit << Columns, pair_entries(As, Bs, Relation, Columns, Next, Later).
