:- module(builtins, [builtin/3]).
:- use_module(library(aggregate), []).
:- use_module(library(apply), []).
:- use_module(library(lists)).
:- use_module(library(ordsets), []).
:- use_module(library(pairs), []).

/** <module> The built-in predicates that rule files may call

All are pure: none touches a file, a process, a stream or the database.
*/

%!  builtin(?Indicator, ?Module, ?Kind)
%   Kind is one of
%     - plain: raises no error;
%     - checked: may raise one;
%     - ordering: its result depends on the order or the insides of terms;
%     - mapping: its first argument is a closure that takes the others' elements;
%     - collecting: its second argument is a goal whose answers it gathers.
term_expansion(group(Module, Kind, Indicators), Facts) :-
    findall(builtin(Indicator, Module, Kind), member(Indicator, Indicators), Facts).

group(system, plain,
      [ true/0, fail/0, false/0, (=)/2, (\=)/2, (==)/2, (\==)/2, var/1, nonvar/1, atom/1, number/1,
        integer/1, float/1, rational/1, atomic/1, compound/1, callable/1, is_list/1, string/1, ground/1 ]).
group(system, checked,
      [ (is)/2, (<)/2, (>)/2, (=<)/2, (>=)/2, (=:=)/2, (=\=)/2, succ/2, plus/3, between/3, divmod/4,
        length/2, memberchk/2, copy_term/2, atom_length/2, atom_chars/2, atom_codes/2, char_code/2,
        atom_number/2, number_codes/2, atom_string/2, atom_concat/3, sub_atom/5, upcase_atom/2,
        downcase_atom/2, atomic_list_concat/2, atomic_list_concat/3, string_concat/3, string_chars/2,
        string_length/2, sub_string/5, split_string/4 ]).
group(system, ordering,
      [ (@<)/2, (@>)/2, (@=<)/2, (@>=)/2, compare/3, sort/2, sort/4, msort/2, keysort/2,
        functor/3, arg/3, (=..)/2 ]).
group(system, collecting, [findall/3, findall/4, bagof/3, setof/3]).
group(lists, plain, [member/2, append/3, select/3, selectchk/3, select/4, nextto/3, prefix/2, same_length/2]).
group(lists, checked,
      [ append/2, nth0/3, nth1/3, nth0/4, nth1/4, last/2, reverse/2, permutation/2, flatten/2, delete/3,
        subtract/3, intersection/3, union/3, subset/2, list_to_set/2, is_set/1, numlist/3, clumped/2,
        sum_list/2, sumlist/2, max_list/2, min_list/2 ]).
group(lists, ordering, [max_member/2, min_member/2]).
group(ordsets, ordering, [list_to_ord_set/2, ord_union/3, ord_subtract/3, ord_memberchk/2, ord_subset/2]).
group(pairs, checked, [pairs_keys_values/3, pairs_keys/2, pairs_values/2, group_pairs_by_key/2]).
group(apply, mapping,
      [ maplist/2, maplist/3, maplist/4, maplist/5, include/3, exclude/3, partition/4, convlist/3,
        foldl/4, foldl/5 ]).
group(aggregate, collecting, [aggregate_all/3]).
