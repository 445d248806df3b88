:- module(chord_order, [sorts_a_chord/3, in_chord_order/1]).
:- use_module(library(lists)).
:- use_module('../pitch', [direction_between/3]).
:- use_module(unknowns).
:- use_module(values).

/** <module> Lists that need no sorting, because an unknown chord rises
*/

%!  sorts_a_chord(+Goal, -List, -Sorted) is semidet.
sorts_a_chord(Goal, List, Sorted) :-
    sorting(Goal, List, Sorted), is_list(List), in_chord_order(List).

sorting(sort(List, Sorted), List, Sorted).
sorting(msort(List, Sorted), List, Sorted).
sorting(keysort(List, Sorted), List, Sorted) :- subsumes_term([_-_ | _], List).

%!  in_chord_order(+Items) is semidet.
%   Each item, or the key of each pair, is less than the next for any pitches: the MIDI numbers of a chord, say.
in_chord_order(Items) :-
    Items = [_, _ | _], ground(Items), forall(nextto(Low, High, Items), always_less(Low, High)).

always_less(Low-_, High-_) :- always_less(Low, High).
always_less(Low, High) :-
    Low = '$value'(pitch(A), Below), High = '$value'(pitch(B), Above),
    told_by_chord(chord_order:direction_between, A, B, up), slot_table(pitch, A, _, Pitches),
    remembered(rising(Below, Above, Pitches), Rises, ( is_upset(Low, High, Pitches) -> Rises = false ; Rises = true )),
    Rises == true.

is_upset(Low, High, Pitches) :-
    with_pitch(Low, Pitches, Lower, First), with_pitch(High, Pitches, Upper, Second),
    direction_between(Lower, Upper, up), First @>= Second.

with_pitch(Value, Pitches, Pitch, Term) :-
    case_of(Value, Term, [_-Mask]), member(Pitch-Bit, Pitches), Mask /\ Bit =\= 0.
