:- module(open_lists,
          [ forget_lists/0, open_list/2, members/4, spine/4, equal/4, forced/4, count_of/2, sorted/3, bounds/3,
            as_values/2, possible_items/2, is_surely_a_set/1
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(conditions).
:- use_module(unknowns, [has_open_chords/0]).
:- use_module(values).
:- autoload(chord_order, [in_chord_order/1]).

/** <module> Lists whose members depend on unknowns, and unifying terms that do

'$list'(Id, Skip) stands for the items of those members whose conditions hold,
less the first Skip of them. A member is Item-Condition. The predicates here take
the condition so far, and give it with what they have assumed.
*/

:- dynamic list/4.      % Id, Members, Least-Most of its length, sorted or plain

forget_lists :- retractall(list(_, _, _, _)).

%!  open_list(+Members, -List)
open_list(Members, List) :- bounds_of(Members, Bounds), open_list(Members, Bounds, plain, List).

open_list(Members, Bounds, Order, List) :-
    (   forall(member(_-Condition, Members), Condition == []) -> pairs_keys(Members, List)
    ;   \+ ground(Members) -> give_up(unbound_members)
    ;   remembered(list(Members, Bounds, Order), Id,
                   ( flag(lists, Id, Id + 1), assertz(list(Id, Members, Bounds, Order)) )),
        List = '$list'(Id, 0)
    ).

bounds_of(Members, Least-Most) :- include(is_certain, Members, Sure), length(Sure, Least), length(Members, Most).

is_certain(_-[]).

%!  bounds(+OpenList, -Least, -Most)
bounds('$list'(Id, Skip), Least, Most) :- list(Id, _, Low-High, _), Least is max(0, Low - Skip), Most is High - Skip.

%!  is_surely_a_set(+List)
%   Whatever the unknowns are, it is in standard order, and has no item twice.
is_surely_a_set(List) :-
    (   is_open_list(List) -> List = '$list'(Id, _), list(Id, Members, _, _), pairs_keys(Members, Items) ; Items = List ),
    is_list(Items), ground(Items), \+ is_symbolic(Items), sort(Items, Items).

%!  count_of(+Members, -Count)
%   Count is how many of them hold: a number or a value.
count_of(Members, Count) :-
    pairs_values(Members, Conditions), findall(Number-Case, counted(Conditions, Number, Case), Cases),
    (   Cases = [Count-[]] -> true
    ;   Cases = [_-[Key-_] | _], findall(Number-Mask, member(Number-[_-Mask], Cases), Entries),
        value_of(Key, Entries, Count)
    ).

% The whole list, before any is skipped, has from Low to High members.
has_length(Id, Low, High, C0, C) :-
    list(Id, Members, Least-Most, _), Low =< Most, High >= Least,
    (   Low =< Least, High >= Most -> C = C0
    ;   remembered(length(Id), Count, count_of(Members, Count)),
        lifted(between(Low, High, Count), New), both(C0, New, C)
    ).

%!  members(+List, -Members, +C0, -C) is nondet.
%   It fails unless List is a proper list.
members(List, Members, C0, C) :-
    nonvar(List),
    (   List == [] -> Members = [], C = C0
    ;   List = [Item | Rest] -> Members = [Item-[] | More], members(Rest, More, C0, C)
    ;   List = '$list'(Id, Skip) -> list(Id, All, _, _), after_skipping(Skip, All, Members), C = C0
    ;   is_value(List), spine(List, Plain, C0, C1), members(Plain, Members, C1, C)
    ).

after_skipping(0, Members, Members) :- !.
after_skipping(Skip, All, Members) :-
    findall(Item-Condition,
            ( append(Before, [Item-Own | _], All), count_of(Before, Count), lifted(Count >= Skip, Enough),
              both(Own, Enough, Condition)
            ),
            Members).

%!  spine(+List, -Plain, +C0, -C) is nondet.
%   Plain is List for one of the lengths that it may have.
spine(List, Plain, C0, C) :-
    (   var(List) -> Plain = List, C = C0
    ;   List = [Item | Rest] -> Plain = [Item | More], spine(Rest, More, C0, C)
    ;   ( is_open_list(List) ; is_value(List) )
    ->  (   Plain = [], equal(List, [], C0, C)
        ;   Plain = [Item | More], equal(List, [Item | Rest], C0, C1), spine(Rest, More, C1, C)
        )
    ;   Plain = List, C = C0
    ).

%!  forced(+Term, -Plain, +C0, -C) is nondet.
%   Plain is one of the terms that Term may stand for.
forced(Term, Plain, C0, C) :-
    (   \+ compound(Term) -> Plain = Term, C = C0
    ;   is_value(Term) -> case_of(Term, Plain, Case), both(C0, Case, C)
    ;   is_open_list(Term) -> members(Term, Members, C0, C1), present(Members, Items, C1, C2), forced(Items, Plain, C2, C)
    ;   compound_name_arguments(Term, Name, Parts), foldl(forced, Parts, Plains, C0, C),
        compound_name_arguments(Plain, Name, Plains)
    ).

present([], [], C, C).
present([Item-Condition | Members], Items, C0, C) :-
    (   Items = [Item | More], decided(Condition, Holds, _), both(C0, Holds, C1)
    ;   Items = More, negation(Condition, Not), both(C0, Not, C1)
    ),
    present(Members, More, C1, C).

%!  possible_items(+List, -Items)
%   Items are all the plain terms that may be in List.
possible_items(List, Items) :-
    findall(Plain, ( members(List, Members, [], _), member(Item-_, Members), forced(Item, Plain, [], _) ), Found),
    sort(Found, Items).

%!  as_values(+Term, -Closed)
%   Closed is Term with each open list as values, which lifted/2 can take.
as_values(Term, Closed) :-
    (   ( \+ compound(Term) ; is_value(Term) ) -> Closed = Term
    ;   is_open_list(Term)
    ->  members(Term, Members, [], _), bounds(Term, _, Most), foldl(extended(Most), Members, '$whole'([]), Whole),
        once(lifted(Whole = '$whole'(Closed), _))
    ;   compound_name_arguments(Term, Name, Parts), maplist(as_values, Parts, Closeds),
        compound_name_arguments(Closed, Name, Closeds)
    ).

% Until it is finished, the list is one value, and not one for each of its parts.
extended(Most, Item-Condition, List, Longer) :-
    as_values(Item, Closed), picked(1, [true-Condition, false-[]], Holds),
    once(lifted(open_lists:with_last(Holds, Most, List, Closed, Longer), _)).

with_last(Holds, Most, '$whole'(List), Item, '$whole'(Longer)) :-
    ( Holds == true, length(List, Length), Length < Most -> append(List, [Item], Longer) ; Longer = List ).

                /*******************************
                *          UNIFICATION         *
                *******************************/

%!  equal(?A, ?B, +C0, -C) is nondet.
equal(A, B, C0, C) :-
    (   ( var(A) ; var(B) ; A == B ) -> A = B, C = C0
    ;   is_open_list(A) -> list_equal(A, B, C0, C)
    ;   is_open_list(B) -> list_equal(B, A, C0, C)
    ;   is_value(A) -> value_equal(A, B, C0, C)
    ;   is_value(B) -> value_equal(B, A, C0, C)
    ;   compound(A), compound(B),
        compound_name_arguments(A, Name, As), compound_name_arguments(B, Name, Bs), foldl(equal, As, Bs, C0, C)
    ).

value_equal(Value, Term, C0, C) :-
    (   ( is_value(Term) ; \+ is_symbolic(Term) )
    ->  lifted(Value = Term, New), both(C0, New, C)
    ;   compound_name_arity(Term, Name, Arity), compound_name_arity(General, Name, Arity),
        lifted(Value = General, New), both(C0, New, C1), equal(General, Term, C1, C)
    ).

list_equal(List, Other, C0, C) :-
    List = '$list'(Id, Skip),
    (   Other == [] -> has_length(Id, Skip, Skip, C0, C)
    ;   ranked_members(List, Own), ranked_members(Other, Theirs) -> same_members(Own, Theirs, C0, C)
    ;   Skip =:= 0, is_list(Other), list(Id, Members, _, _), same_length(Members, Other)
    ->  pairs_keys_values(Members, Items, Conditions), foldl(both, Conditions, C0, C1), equal(Items, Other, C1, C)
    ;   Other = [Item | Rest]
    ->  Next is Skip + 1, list(Id, Members, _-Most, _), has_length(Id, Next, Most, C0, C1),
        remembered(item(Id, Next), First, picked(Next, Members, First)),
        equal(First, Item, C1, C2), equal('$list'(Id, Next), Rest, C2, C)
    ;   ( is_open_list(Other) ; is_value(Other) ), spine(Other, Plain, C0, C1), list_equal(List, Plain, C1, C)
    ).

% A sorted list of plain terms is told by whether it has each term once, twice and so on.
ranked_members(List, Ranked) :-
    (   List = '$list'(Id, 0) -> list(Id, Members, _, sorted)
    ;   is_list(List), ground(List), \+ is_symbolic(List), msort(List, List), members(List, Members, [], _)
    ),
    group_pairs_by_key(Members, Groups),
    findall((Item-Rank)-Condition, ( member(Item-Conditions, Groups), nth1(Rank, Conditions, Condition) ), Ranked).

same_members(Own, Theirs, C0, C) :-
    append(Own, Theirs, All), keysort(All, Sorted), group_pairs_by_key(Sorted, Groups),
    foldl(in_both_or_neither, Groups, C0, C).

in_both_or_neither(_-Conditions, C0, C) :-
    (   Conditions = [Only] -> negation(Only, Agree)
    ;   Conditions = [A, B],
        findall(Case, ( both(A, B, Case) ; negation(A, NotA), negation(B, NotB), both(NotA, NotB, Case) ), Cases),
        either(Cases, Agree)
    ),
    both(C0, Agree, C).

%!  sorted(+Members, +Copies, -List)
%   List has their items in standard order. Copies is `once`, or `each` to keep the equal ones.
sorted(Members, _, List) :-
    has_open_chords, maplist(is_certain, Members), pairs_keys(Members, Items), in_chord_order(Items), !, List = Items.
sorted(Members, once, List) :-
    pairs_keys_values(Members, Items, Conditions), sort(Items, [Only]), is_symbolic(Only), !,
    either(Conditions, Some), open_list([Only-Some], List).
sorted(Members, Copies, List) :-
    findall(Plain-Case, ( member(Item-Condition, Members), forced(Item, Plain, Condition, Case) ), Cases),
    keysort(Cases, Ordered), group_pairs_by_key(Ordered, Groups),
    findall(Plain-Holds, ( member(Plain-Conditions, Groups), copy_holds(Copies, Conditions, Holds) ), Found),
    bounds_of(Members, Given-Most), bounds_of(Found, Sure-Possible),
    ( Copies == each -> Least = Given ; Least is max(Sure, min(1, Given)) ),
    Longest is min(Most, Possible), open_list(Found, Least-Longest, sorted, List).

copy_holds(once, Conditions, Holds) :- either(Conditions, Holds).
copy_holds(each, Conditions, Holds) :- length(Conditions, Most), between(1, Most, Copy), at_least(Conditions, Copy, Holds).
