:- module(case_tables, [forget_cases/0, memoised/3, masks_by_value/2, case_table/3, case_in/4, sifted/5]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).

/** <module> The cases of one unknown: each value that a primitive may give, with the mask under which it does

A table of pitches serves many notes, and is kept under a number. A table of times is small and serves one note,
so it is listed(Every, Entries). Every is the mask of all that the unknown can be, and an entry is Value-Mask.
*/

:- dynamic
    case/3,         % Table, Value, Mask
    every_case/2.   % Table, Mask

:- meta_predicate memoised(+, -, 0).

forget_cases :-
    retractall(case(_, _, _)), retractall(every_case(_, _)), flag(case_tables, _, 0),
    ( nb_current(known_of_cases, Old) -> trie_destroy(Old) ; true ),
    trie_new(Trie), nb_setval(known_of_cases, Trie).

%!  memoised(+Key, -Value, :Goal)
%   Goal finds the value, the first time that it is asked for on this score.
memoised(Key, Value, Goal) :-
    nb_getval(known_of_cases, Trie),
    (   trie_lookup(Trie, Key, Found) -> Value = Found ; call(Goal) -> trie_update(Trie, Key, Value) ).

%!  masks_by_value(+Pairs, -Entries)
%   Entries has one Value-Mask for each value of Pairs, in order, with all of its masks together.
masks_by_value(Pairs, Entries) :- keysort(Pairs, Sorted), merged_masks(Sorted, Entries).

merged_masks([], []).
merged_masks([Value-Mask | Pairs], Entries) :- merged_masks(Pairs, Value, Mask, Entries).

merged_masks([], Value, Mask, [Value-Mask]).
merged_masks([Next-Own | Pairs], Value, Mask, Entries) :-
    (   Next == Value -> Both is Mask \/ Own, merged_masks(Pairs, Value, Both, Entries)
    ;   Entries = [Value-Mask | Later], merged_masks(Pairs, Next, Own, Later)
    ).

%!  case_table(+Every, +Entries, -Table)
case_table(Every, Entries, Table) :-
    flag(case_tables, Table, Table + 1), assertz(every_case(Table, Every)),
    forall(member(Value-Mask, Entries), assertz(case(Table, Value, Mask))).

%!  case_in(+Table, +Key, ?Value, -Condition) is nondet.
%   A value that every case gives assumes nothing.
case_in(Table, Key, Value, Condition) :-
    entry(Table, Every, Value, Mask),
    ( Mask =:= Every -> Condition = [] ; Condition = [Key-Mask] ).

entry(listed(Every, Entries), Every, Value, Mask) :- !, member(Value-Mask, Entries).
entry(Table, Every, Value, Mask) :- every_case(Table, Every), case(Table, Value, Mask).

%!  sifted(+Table, +Name, ?Value, +Sieve, -Sifted)
%   Sieve is sieve(Test, Kept). Sifted has the cases of Kept, over the values that pass Test.
%   Name stands for the text of Value and Sieve, and has their variables.
sifted(Table, Name, Value, Sieve, Sifted) :-
    (   Table = listed(Every, _) -> passing(Table, Value, Sieve, Entries), Sifted = listed(Every, Entries)
    ;   memoised(sifted(Table, Name), Sifted, sifted_table(Table, Value, Sieve, Sifted))
    ).

sifted_table(Table, Value, Sieve, Sifted) :-
    every_case(Table, Every), passing(Table, Value, Sieve, Entries), case_table(Every, Entries, Sifted).

passing(Table, Value, sieve(Test, Kept), Entries) :-
    findall(Kept-Mask, ( entry(Table, _, Value, Mask), call(Test) ), Pairs), masks_by_value(Pairs, Entries).
