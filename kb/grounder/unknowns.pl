:- module(unknowns,
          [ load_unknowns/1, add_choice/3, open_choice/4, open_voice/2, shape/4, slot/4, primitive/1, assume/3,
            always_holds/1, has_open_chords/0, told_by_chord/4, pitch_count/2, slot_table/4, choice_table/4
          ]).
:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../score', [known/4, near/3, index_note/4, set/1, setting/1, span_from_json/2]).
:- use_module(conditions).

/** <module> The primitives of score.pl on a score with unknowns

Each succeeds once for every possible answer, with the condition that it assumes.
An open voice has candidate pitches and candidate shapes. Its notes are named in
one of two ways, which a rule never mixes:

  - '$relative'(Voice, K), the K-th note or rest after an anchor. One proof
    then stands for every place and rhythm. The anchor is anywhere, or in one
    bar when the rule asks about time;
  - '$note'(Id), the slot of a voice at one onset. This suits any rule, but
    next/2 has a case for each rhythm. A chord has a slot for each note, and a
    voice with chords is only named in this way.

A goal that the current level (anywhere, bars or slots) cannot answer throws
refine(Level), and the rule starts again.

A context is context(Level, Anchor, Polarity). Anchor is unbound until a proof
picks anchor(Voice, Frame), which it may only do where Polarity is top: outside
any negation, condition or count.
*/

:- dynamic
    open_voice/2,   % Voice, Pitches
    shape/4,        % Index, Voice, note or rest, Span
    slot/4,         % Id, Voice, Onset, Mask of its notes
    fills/2,        % Id, Mask of all that the slot can be: notes, rests and absent
    lies_above/2,   % Id, the Id of a lower note of its chord
    open_choice/4,  % Index, Key, Values, the condition that it has one of them
    roster/2,       % Id, Voice: all known notes and slots, in score order
    starting/3,     % Time, Voice, Mask
    ending/3,       % Time, Voice, Mask
    frame/3,        % all or a bar, Voice, Mask of the notes that start there
    cached/3.       % Hash, Key, Value

:- meta_predicate remembered(+, -, 0).

longest_chain(12).

%!  load_unknowns(+Voices)
%   Adds open voices to the loaded score, which holds none of their notes.
load_unknowns(Voices) :-
    maplist(retractall, [ open_voice(_, _), shape(_, _, _, _), slot(_, _, _, _), roster(_, _), fills(_, _),
                          lies_above(_, _), open_choice(_, _, _, _),
                          starting(_, _, _), ending(_, _, _), frame(_, _, _), cached(_, _, _),
                          setting(single_line(_)) ]),
    flag(choices, _, 0), flag(slots, _, 0), maplist(load_voice, Voices),
    findall(Id-Voice, ( known(Id, Voice, _, _) ; slot(Id, Voice, _, _) ), Notes),
    sort(Notes, Sorted),
    forall(member(Id-Voice, Sorted), assertz(roster(Id, Voice))).

load_voice(Json) :-
    _{voice: Voice, pitches: Names, has_chords: HasChords, rising: Rising, shapes: Shapes, slots: Slots} :< Json,
    maplist(atom_string, Pitches, Names),
    assertz(open_voice(Voice, Pitches)),
    ( HasChords == true -> true ; set(single_line(Voice)) ),
    maplist(load_rising, Rising),
    forall(nth1(Index, Shapes, [Rest | Time]),
           ( span_from_json(Time, Span), ( Rest == true -> Kind = rest ; Kind = note ),
             assertz(shape(Index, Voice, Kind, Span)) )),
    forall(grouped(T-I, shape(I, Voice, _, span(T, _, _, _, _, _, _)), Time, Mask), assertz(starting(Time, Voice, Mask))),
    forall(grouped(T-I, shape(I, Voice, _, span(_, T, _, _, _, _, _)), Time, Mask), assertz(ending(Time, Voice, Mask))),
    forall(grouped(F-I, ( shape(I, Voice, note, span(_, _, Bar, _, _, _, _)), member(F, [all, Bar]) ), Frame, Mask),
           assertz(frame(Frame, Voice, Mask))),
    forall(member([Id, Others | Indices], Slots), load_slot(Voice, Id, Others, Indices)).

load_rising(Id) :-
    Below is Id - 1, forall(( Lower = Below ; lies_above(Below, Lower) ), assertz(lies_above(Id, Lower))).

load_slot(Voice, Id, Others, Indices) :-
    foldl(with_bit, Indices, 0, Mask), foldl(with_bit, Others, Mask, All), assertz(fills(Id, All)),
    Indices = [Some | _], once(shape(Some, Voice, _, span(Onset, _, _, _, _, _, _))),
    aggregate_all(max(End), shape_in(Voice, Mask, _, span(_, End, _, _, _, _, _)), Latest),
    assertz(slot(Id, Voice, Onset, Mask)), flag(slots, Count, Count + 1),
    index_note(Id, Voice, Onset, Latest).

%!  add_choice(+Key, +Values, +AlwaysMade)
add_choice(Key, Values, AlwaysMade) :-
    flag(choices, Index, Index + 1),
    ( AlwaysMade == true -> Made = [] ; Made = [choice(Index)-(-2)] ),
    assertz(open_choice(Index, Key, Values, Made)).

                /*******************************
                *        MASKS AND TABLES      *
                *******************************/

with_bit(Index, Mask0, Mask) :- Mask is Mask0 \/ (1 << Index).

bit(Mask, Index) :-
    Mask > 0, Lowest is lsb(Mask),
    ( Index = Lowest ; Rest is Mask xor (1 << Lowest), bit(Rest, Index) ).

shape_in(Voice, Mask, Index, Span) :- bit(Mask, Index), shape(Index, Voice, _, Span).

% For each Value that Goal gives, Mask has the bits that come with it.
grouped(Pair, Goal, Value, Mask) :- table_of(Pair, Goal, Table), member(Value-Mask, Table).

table_of(Pair, Goal, Table) :-
    findall(Pair, Goal, Pairs), keysort(Pairs, Sorted), group_pairs_by_key(Sorted, Groups),
    maplist(group_mask, Groups, Table).

group_mask(Value-Indices, Value-Mask) :- foldl(with_bit, Indices, 0, Mask).

remembered(Key, Value, Goal) :-
    term_hash(Key, Hash),
    (   cached(Hash, Key, Found) -> Value = Found ; once(Goal), assertz(cached(Hash, Key, Value)) ).

% A value that every case gives assumes nothing.
entry(Table, Full, Key, Value, Condition) :-
    member(Value-Mask, Table),
    ( Mask =:= Full -> Condition = [] ; Condition = [Key-Mask] ).

                /*******************************
                *          OPEN NOTES          *
                *******************************/

open_note('$relative'(Voice, _), Voice).
open_note('$note'(Id), Voice) :- slot(Id, Voice, _, _).

% The shapes that the note can have, given that it is a note.
shapes_of('$note'(Id), _, Mask) :- slot(Id, _, _, Mask).
shapes_of('$relative'(Voice, K), context(_, Anchor, _), Mask) :-
    remembered(shapes(Anchor, K), Mask,
               ( reach(Anchor, K, Any), frame(all, Voice, Notes), Mask is Any /\ Notes )).

reach(anchor(Voice, Frame), 0, Mask) :- !, frame(Frame, Voice, Mask), !.
reach(Anchor, K, Mask) :-
    Anchor = anchor(Voice, _),
    Nearer is K - sign(K),
    remembered(reach(Anchor, K), Mask,
               ( reach(Anchor, Nearer, From),
                 findall(Next, ( shape_in(Voice, From, _, Span), beside(K, Voice, Span, Next) ), Found),
                 sort(Found, Masks), sum_list(Masks, Mask) )).

beside(K, Voice, span(Onset, End, _, _, _, _, _), Mask) :-
    ( K > 0 -> starting(End, Voice, Mask) ; ending(Onset, Voice, Mask) ).

needs_bars(context(Level, _, _)) :- ( Level == anywhere -> throw(refine(bars)) ; true ).

pick(Voice, Frame, context(_, Anchor, Polarity)) :-
    (   var(Anchor), Polarity == top, setting(single_line(Voice)) -> Anchor = anchor(Voice, Frame) ; throw(refine(slots)) ).

% A note of an open voice, not yet named, that may sound between the two times.
fresh(Voice, From, To, Context, N) :-
    needs_bars(Context),
    near(From, To, Near),
    findall(Bar, ( member(Id-Voice, Near), slot(Id, _, _, Mask),
                   once(shape_in(Voice, Mask, _, span(_, _, Bar, _, _, _, _))) ), Found),
    sort(Found, Bars), member(Bar, Bars),
    pick(Voice, Bar, Context),
    N = '$relative'(Voice, 0).

% The notes of some voices that may sound between the two times, in score order.
around(Voices, From, To, Context, N) :-
    near(From, To, Near),
    (   member(Id-Voice, Near), memberchk(Voice, Voices),
        ( Context = context(slots, _, _) -> true ; \+ open_voice(Voice, _) ),
        N = '$note'(Id)
    ;   Context \= context(slots, _, _),
        member(Voice, Voices), open_voice(Voice, _), fresh(Voice, From, To, Context, N)
    ).

voice_of(N, Voice) :- ( N = '$relative'(Voice, _) -> true ; N = '$note'(Id), roster(Id, Voice) -> true ).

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
    slot(Id, Voice, _, Notes), findall(Span-Mask, ( shape_in(Voice, Notes, Index, Span), Mask is 1 << Index ), Entries).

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
    ;   Context = context(slots, _, _)
    ->  ( Voices = [Voice] -> roster(Id, Voice) ; roster(Id, Voice), memberchk(Voice, Voices) ),
        N = '$note'(Id),
        ( slot(Id, _, _, Mask) -> Condition = [shape(N)-Mask] ; Condition = [] )
    ;   score:note_in(Voices, N), Condition = []
    ;   member(Voice, Voices), open_voice(Voice, _),
        frame(Frame, Voice, Mask),
        ( Context = context(anywhere, _, _) -> Frame == all ; Frame \== all ),
        pick(Voice, Frame, Context),
        N = '$relative'(Voice, 0), Condition = [shape(N)-Mask]
    ).
assume(next(A, B), Context, Condition) :-
    (   nonvar(A) -> neighbour(A, 1, Context, B, Condition)
    ;   nonvar(B) -> neighbour(B, -1, Context, A, Condition)
    ;   any_note(Context, A, Exists), neighbour(A, 1, Context, B, Follows), both(Exists, Follows, Condition)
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
    ;   setting(voices(Count)), findall(Voice, between(1, Count, Voice), Voices),
        around(Voices, Time, Time, Context, N)
    ),
    voice_of(N, Voice),
    (   open_note(N, _)
    ->  needs_bars(Context), shapes_where(N, Context, covers(Time), Condition)
    ;   score:sounding(Voice, Time, N), Condition = []
    ).
assume(moment(Time), Context, Condition) :-
    ( Context = context(slots, _, _) -> true ; throw(refine(slots)) ),
    findall(At-Starts, ( score:moment(At), Starts = [] ; slot(Id, _, At, Mask), Starts = [shape('$note'(Id))-Mask] ), Pairs),
    keysort(Pairs, Sorted), group_pairs_by_key(Sorted, Groups),
    member(Time-Cases, Groups), either(Cases, Condition).
assume(timed(Relation, N, Value), Context, Condition) :-
    (   open_note(N, Voice)
    ->  ( memberchk(Relation, [_:span_onset, _:span_bar]) -> needs_bars(Context) ; true ),
        shapes_of(N, Context, Full),
        remembered(timed(Relation, Voice, Full), Table,
                   table_of(V-I, ( shape_in(Voice, Full, I, Span), once(call(Relation, Span, V)) ), Table)),
        entry(Table, Full, shape(N), Value, Condition)
    ;   score:timed(Relation, N, Value), Condition = []
    ).
assume(pitched(Relation, X, Value), _, Condition) :-
    (   open_sound(X, Voice)
    ->  pitch_entry(Voice, Relation, X, Value, Condition)
    ;   score:pitched(Relation, X, Value), Condition = []
    ).
assume(related(Relation, A, B, Value), _, Condition) :-
    (   open_sound(A, VoiceA)
    ->  (   A == B -> pitch_entry(VoiceA, twice(Relation), A, Value, Condition)
        ;   told_by_chord(Relation, A, B, Told) -> Value = Told, Condition = []
        ;   open_sound(B, VoiceB)
        ->  (   A @< B -> pair_entry(VoiceA, VoiceB, Relation, pitches(A, B), Value, Condition)
            ;   pair_entry(VoiceB, VoiceA, swapped(Relation), pitches(B, A), Value, Condition)
            )
        ;   score:pitch_of(B, Pitch), pitch_entry(VoiceA, call(swapped(Relation), Pitch), A, Value, Condition)
        )
    ;   open_sound(B, VoiceB)
    ->  score:pitch_of(A, Pitch), pitch_entry(VoiceB, call(Relation, Pitch), B, Value, Condition)
    ;   score:related(Relation, A, B, Value), Condition = []
    ).
assume(extreme(Which, Voice, Sound), _, []) :-
    ( open_voice(Voice, _) -> Sound = '$extreme'(Which, Voice) ; score:extreme(Which, Voice, Sound) ).
assume(chosen(Key, Value), Context, Condition) :-
    ( Context = context(slots, _, _) -> true ; throw(refine(slots)) ),
    open_choice(Index, Key, Values, Made), nth1(Bit, Values, Value),
    ( Values = [_] -> Condition = Made ; Mask is 1 << Bit, Condition = [choice(Index)-Mask] ).

any_note(Context, N, Condition) :-
    setting(voices(Count)), numlist(1, Count, Voices), assume(note_in(Voices, N), Context, Condition).

neighbour('$relative'(Voice, K), Way, Context, Other, [shape(Other)-Mask]) :- !,
    Next is K + Way, Other = '$relative'(Voice, Next),
    longest_chain(Longest),
    ( abs(Next) > Longest -> throw(refine(slots)) ; true ),
    shapes_of(Other, Context, Mask), Mask =\= 0.
neighbour('$note'(Id), Way, _, '$note'(OtherId), Condition) :-
    slot(Id, Voice, Onset, Mask), !,
    (   Way > 0
    ->  grouped(End-I, shape_in(Voice, Mask, I, span(_, End, _, _, _, _, _)), Time, Own),
        slot(OtherId, Voice, Time, Theirs)
    ;   ending(Onset, Voice, Before), frame(all, Voice, Notes), Ending is Before /\ Notes, Own = Mask,
        grouped(Start-I, shape_in(Voice, Ending, I, span(Start, _, _, _, _, _, _)), Time, Ends),
        slot(OtherId, Voice, Time, Shapes), Theirs is Ends /\ Shapes, Theirs =\= 0
    ),
    both([shape('$note'(Id))-Own], [shape('$note'(OtherId))-Theirs], Condition).
neighbour(N, Way, _, Other, []) :- ( Way > 0 -> score:next(N, Other) ; score:next(Other, N) ).

% Other, of a voice from First to Last, overlaps N.
overlap(N, First, Last, Context, Other, Condition) :-
    numlist(First, Last, Voices),
    (   nonvar(Other)
    ->  voice_of(Other, Voice), memberchk(Voice, Voices)
    ;   extent(N, Context, From, To), around(Voices, From, To, Context, Other)
    ),
    (   fixed_span(N, Span) -> meeting(Other, Span, Context, Condition)
    ;   fixed_span(Other, Span) -> meeting(N, Span, Context, Condition)
    ;   N = '$note'(A), Other = '$note'(B),
        ( A < B -> Early = N, Late = B ; Early = Other, Late = A ),
        slot(Late, _, Onset, Mask),
        shapes_where(Early, Context, covers(Onset), Lasts),
        both(Lasts, [shape('$note'(Late))-Mask], Condition)
    ).

fixed_span('$note'(Id), Span) :- known(Id, _, Span, _).

extent(N, Context, From, To) :-
    (   fixed_span(N, span(From, To, _, _, _, _, _)) -> true
    ;   needs_bars(Context), open_note(N, Voice), shapes_of(N, Context, Mask),
        remembered(extent(Voice, Mask), From-To,
                   ( aggregate_all(min(T), shape_in(Voice, Mask, _, span(T, _, _, _, _, _, _)), From),
                     aggregate_all(max(T), shape_in(Voice, Mask, _, span(_, T, _, _, _, _, _)), To) ))
    ).

meeting(N, span(From, To, _, _, _, _, _), Context, Condition) :-
    (   fixed_span(N, Span) -> overlaps(From, To, Span), Condition = []
    ;   needs_bars(Context), shapes_where(N, Context, overlaps(From, To), Condition)
    ).

overlaps(From, To, span(Onset, End, _, _, _, _, _)) :- Onset < To, From < End.
covers(Time, span(Onset, End, _, _, _, _, _)) :- Onset =< Time, Time < End.

shapes_where(N, Context, Test, [shape(N)-Mask]) :-
    open_note(N, Voice), shapes_of(N, Context, Full),
    remembered(where(Test, Voice, Full), Mask,
               aggregate_all(sum(1 << I), ( shape_in(Voice, Full, I, Span), call(Test, Span) ), Mask)),
    Mask =\= 0.

open_sound(X, Voice) :- ( X = '$extreme'(_, Voice) -> true ; open_note(X, Voice) ).

twice(Relation, Pitch, Value) :- call(Relation, Pitch, Pitch, Value).
swapped(Relation, A, B, Value) :- call(Relation, B, A, Value).

pitch_entry(Voice, Relation, X, Value, Condition) :-
    remembered(pitch(Voice, Relation), Full-Table,
               ( open_voice(Voice, Pitches), length(Pitches, Count), Full is (1 << Count) - 1,
                 table_of(V-I, ( nth0(I, Pitches, Pitch), once(call(Relation, Pitch, V)) ), Table) )),
    entry(Table, Full, pitch(X), Value, Condition).

pair_entry(VoiceA, VoiceB, Relation, Key, Value, Condition) :-
    remembered(pair(VoiceA, VoiceB, Relation), Full-Table,
               ( open_voice(VoiceA, As), open_voice(VoiceB, Bs), length(As, Rows), length(Bs, Columns),
                 Full is (1 << (Rows * Columns)) - 1,
                 table_of(V-I, ( nth0(Row, As, A), nth0(Column, Bs, B), once(call(Relation, A, B, V)),
                                 I is Row * Columns + Column ), Table) )),
    entry(Table, Full, Key, Value, Condition).
