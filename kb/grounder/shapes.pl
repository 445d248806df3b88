:- module(shapes,
          [ forget_shapes/0, load_shapes/2, add_slot_shapes/3, shape/4, frame/2, shapes_of/3, shape_in/4,
            time_entries/3, notes_ending/3, within/3
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../score', [span_from_json/2]).
:- use_module(case_tables).

/** <module> The shapes that the notes of an open voice may have, and sets of them

A voice's shapes are numbered from 1, by onset. A set is Skipped-Mask, where bit K
stands for the shape Skipped + K, so that its size does not depend on where in the
voice it lies. All the masks about one note skip as many as shapes_of/3 says.
*/

:- dynamic
    shape/4,        % Index, Voice, note or rest, Span
    slot_shapes/3,  % Id, Voice, Set of its notes
    starting/3,     % Time, Voice, Set of notes
    ending/3,       % Time, Voice, Set of notes
    in_frame/3.     % a bar or all, Voice, Set of the notes that start there

forget_shapes :-
    maplist(retractall, [shape(_, _, _, _), slot_shapes(_, _, _), starting(_, _, _), ending(_, _, _), in_frame(_, _, _)]).

%!  load_shapes(+Voice, +Shapes)
%   Each is [whether it is a rest | its span, as a request gives it].
load_shapes(Voice, Shapes) :-
    forall(nth1(Index, Shapes, [Rest | Time]),
           ( span_from_json(Time, Span), ( Rest == true -> Kind = rest ; Kind = note ),
             assertz(shape(Index, Voice, Kind, Span)) )),
    forall(notes_by(Voice, span(Onset, _, _, _, _, _, _), Onset, Set), assertz(starting(Onset, Voice, Set))),
    forall(notes_by(Voice, span(_, End, _, _, _, _, _), End, Set), assertz(ending(End, Voice, Set))),
    forall(notes_by(Voice, span(_, _, Bar, _, _, _, _), Bar, Set), assertz(in_frame(Bar, Voice, Set))),
    findall(Set, in_frame(_, Voice, Set), Sets), forall(united(Sets, All), assertz(in_frame(all, Voice, All))).

notes_by(Voice, Span, Part, Set) :-
    findall(Part-(Skipped-2), ( shape(Index, Voice, note, Span), Skipped is Index - 1 ), Pairs),
    sets_by_value(Pairs, Sets), member(Part-Set, Sets).

add_slot_shapes(Id, Voice, Set) :- assertz(slot_shapes(Id, Voice, Set)).

%!  frame(+Voice, ?Frame) is nondet.
%   A note of the voice may start there.
frame(Voice, Frame) :- in_frame(Frame, Voice, _).

notes_ending(Time, Voice, Set) :- once(ending(Time, Voice, Set)).

                /*******************************
                *             SETS             *
                *******************************/

% By halves, so that a long voice's mask is not copied for each part. It fails if there is no set.
united([First | Others], Set) :-
    ( Others == [] -> Set = First ; in_twos([First | Others], Fewer), united(Fewer, Set) ).

in_twos(Sets, Fewer) :-
    (   Sets = [SkippedA-A, SkippedB-B | Later]
    ->  Skipped is min(SkippedA, SkippedB), Mask is (A << (SkippedA - Skipped)) \/ (B << (SkippedB - Skipped)),
        Fewer = [Skipped-Mask | More], in_twos(Later, More)
    ;   Fewer = Sets
    ).

sets_by_value(Pairs, Sets) :- keysort(Pairs, Sorted), group_pairs_by_key(Sorted, Groups), maplist(value_set, Groups, Sets).

value_set(Value-Sets, Value-Set) :- united(Sets, Set).

%!  within(+Set, +Whole, -Mask) is semidet.
%   Mask has the shapes that they share, and skips as many as Whole. It fails if there is none.
within(Own-Some, Skipped-All, Mask) :-
    ( Own >= Skipped -> Mask is (Some << (Own - Skipped)) /\ All ; Mask is (Some >> (Skipped - Own)) /\ All ),
    Mask =\= 0.

%!  shape_in(+Voice, +Set, -Bit, -Span) is nondet.
shape_in(Voice, Skipped-Mask, Bit, Span) :-
    First is lsb(Mask), Last is msb(Mask), between(First, Last, Bit), getbit(Mask, Bit) =:= 1,
    span_at(Voice, Skipped, Bit, Span).

span_at(Voice, Skipped, Bit, Span) :- Index is Skipped + Bit, shape(Index, Voice, _, Found), !, Span = Found.

                /*******************************
                *       THE SHAPES OF A NOTE   *
                *******************************/

%!  shapes_of(+Note, -Voice, -Set) is semidet.
%   Those that an open note can have, given that it is a note. It fails if there is none.
shapes_of('$note'(Id), Voice, Set) :- slot_shapes(Id, Voice, Set).
shapes_of('$relative'(Voice, Frame, K), Voice, Set) :-
    memoised(shapes(Voice, Frame, K), Found, reached(Voice, Frame, K, Found)), Found = [Set].

reached(Voice, Frame, 0, [Set]) :- !, in_frame(Frame, Voice, Set).
reached(Voice, Frame, K, Found) :-
    Nearer is K - sign(K), shapes_of('$relative'(Voice, Frame, Nearer), _, From),
    findall(Time, ( shape_in(Voice, From, _, span(Onset, End, _, _, _, _, _)), ( K > 0 -> Time = End ; Time = Onset ) ), Times),
    sort(Times, Distinct),
    findall(Next, ( member(Time, Distinct), ( K > 0 -> starting(Time, Voice, Next) ; ending(Time, Voice, Next) ) ), Sets),
    ( united(Sets, Set) -> Found = [Set] ; Found = [] ).

%!  time_entries(+Relation, +Note, -Entries)
%   Entries lists Value-Mask, in order, for what Relation gives for the spans of an open note.
%   Notes in a chain share most of their shapes, so for those Relation is run a bar at a time.
time_entries(Relation, '$note'(Id), Entries) :- !, slot_shapes(Id, Voice, Set), entries_of(Relation, Voice, Set, Entries).
time_entries(Relation, Note, Entries) :-
    shapes_of(Note, Voice, Set), Set = Skipped-Mask, Lowest is lsb(Mask), Highest is msb(Mask),
    span_at(Voice, Skipped, Lowest, span(_, _, First, _, _, _, _)),
    span_at(Voice, Skipped, Highest, span(_, _, Last, _, _, _, _)),
    sets_in_bars(Relation, Voice, First, Last, Sets), entries_within(Sets, Set, Entries).

entries_of(Relation, Voice, Set, Entries) :-
    findall(Value-Mask, ( shape_in(Voice, Set, Bit, Span), ( call(Relation, Span, Value) -> Mask is 1 << Bit ) ), Pairs),
    masks_by_value(Pairs, Entries).

sets_in_bars(Relation, Voice, First, Last, Sets) :-
    memoised(in_bars(Relation, Voice, First, Last), Sets, new_sets_in_bars(Relation, Voice, First, Last, Sets)).

new_sets_in_bars(Relation, Voice, Bar, Bar, Sets) :- !,
    (   in_frame(Bar, Voice, Skipped-Notes)
    ->  entries_of(Relation, Voice, Skipped-Notes, Entries), maplist(skipping(Skipped), Entries, Sets)
    ;   Sets = []
    ).
new_sets_in_bars(Relation, Voice, First, Last, Sets) :-
    numlist(First, Last, Bars), maplist(sets_in_bars(Relation, Voice), Bars, Bars, Lists), append(Lists, Pairs),
    sets_by_value(Pairs, Sets).

skipping(Skipped, Value-Mask, Value-(Skipped-Mask)).

entries_within([], _, []).
entries_within([Value-Set | Sets], Whole, Entries) :-
    ( within(Set, Whole, Mask) -> Entries = [Value-Mask | Later] ; Entries = Later ),
    entries_within(Sets, Whole, Later).
