:- module(builtins, [builtin/3, core/1, load_module/1]).
:- use_module(library(aggregate), []).
:- use_module(library(apply), []).
:- use_module(library(lists)).
:- use_module(library(occurs), []).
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
%     - collecting: one argument is a goal whose answers it gathers;
%     - grammar: its first argument is the body of a grammar rule;
%     - constraint: it may wait until its variables have values.
%!  core(?Indicator)
%   A built-in that no file may define anew.
:- dynamic builtin/3, core/1.

core_group(plain,
      [ true/0, fail/0, false/0, (=)/2, (\=)/2, (==)/2, (\==)/2, var/1, nonvar/1, atom/1, number/1,
        integer/1, float/1, rational/1, atomic/1, compound/1, callable/1, is_list/1, string/1, ground/1 ]).
core_group(checked,
      [ (is)/2, (<)/2, (>)/2, (=<)/2, (>=)/2, (=:=)/2, (=\=)/2, succ/2, plus/3, between/3, divmod/4,
        length/2, memberchk/2, copy_term/2, atom_length/2, atom_chars/2, atom_codes/2, char_code/2,
        atom_number/2, number_codes/2, atom_string/2, atom_concat/3, sub_atom/5, upcase_atom/2,
        downcase_atom/2, atomic_list_concat/2, atomic_list_concat/3, string_concat/3, string_chars/2,
        string_length/2, sub_string/5, split_string/4 ]).
core_group(ordering,
      [ (@<)/2, (@>)/2, (@=<)/2, (@>=)/2, compare/3, sort/2, sort/4, msort/2, keysort/2,
        functor/3, arg/3, (=..)/2 ]).
core_group(collecting, [findall/3, findall/4, bagof/3, setof/3]).
group(system, plain, [(=@=)/2, (\=@=)/2, subsumes_term/2, unify_with_occurs_check/2, repeat/0]).
group(system, checked,
      [ term_variables/2, number_chars/2, string_codes/2, string_code/3, string_upper/2, string_lower/2,
        char_type/2, code_type/2, nth_integer_root_and_remainder/4 ]).
group(system, ordering, [compound_name_arguments/3, compound_name_arity/3]).
group(system, grammar, [phrase/2, phrase/3]).
group(guarded, checked, [must_be/2, is_of_type/2]).
group(guarded, ordering, [format/3, term_to_atom/2, term_string/2]).
group(lists, plain, [member/2, append/3, select/3, selectchk/3, select/4, selectchk/4, nextto/3, prefix/2, same_length/2]).
group(lists, checked,
      [ append/2, nth0/3, nth1/3, nth0/4, nth1/4, last/2, reverse/2, permutation/2, flatten/2, delete/3,
        subtract/3, intersection/3, union/3, subset/2, list_to_set/2, is_set/1, numlist/3, clumped/2,
        sum_list/2, sumlist/2, max_list/2, min_list/2, proper_length/2 ]).
group(lists, ordering, [max_member/2, min_member/2]).
group(ordsets, ordering,
      [ list_to_ord_set/2, is_ordset/1, ord_empty/1, ord_memberchk/2, ord_selectchk/3, ord_add_element/3,
        ord_del_element/3, ord_union/2, ord_union/3, ord_union/4, ord_intersection/2, ord_intersection/3,
        ord_intersection/4, ord_intersect/2, ord_disjoint/2, ord_subtract/3, ord_symdiff/3, ord_subset/2, ord_seteq/2 ]).
group(assoc, ordering,
      [ empty_assoc/1, is_assoc/1, list_to_assoc/2, ord_list_to_assoc/2, assoc_to_list/2, assoc_to_keys/2,
        assoc_to_values/2, get_assoc/3, get_assoc/5, gen_assoc/3, put_assoc/4, del_assoc/4, max_assoc/3,
        min_assoc/3, del_max_assoc/4, del_min_assoc/4 ]).
group(occurs, ordering, [sub_term/2]).
group(pairs, ordering, [transpose_pairs/2]).
group(pairs, checked, [pairs_keys_values/3, pairs_keys/2, pairs_values/2, group_pairs_by_key/2]).
group(apply, mapping,
      [ maplist/2, maplist/3, maplist/4, maplist/5, include/3, exclude/3, partition/4, partition/5, convlist/3,
        foldl/4, foldl/5, foldl/6, foldl/7, scanl/4, scanl/5, scanl/6, scanl/7 ]).
group(rule_library, mapping,
      [maplist/6, maplist/7, predsort/3, max_member/3, min_member/3, map_list_to_pairs/3, map_assoc/2, map_assoc/3]).
group(aggregate, collecting, [aggregate_all/3, aggregate_all/4, aggregate/3, aggregate/4]).
group(rule_library, collecting, [limit/2, offset/2, call_nth/2, distinct/1, distinct/2, order_by/2, foreach/2]).
group(dcg_basics, checked,
      [ eos/2, remainder/3, string/3, string_without/4, blank/2, blanks/2, white/2, whites/2, nonblank/3,
        nonblanks/3, digit/3, digits/3, integer/3, number/3 ]).
group(dif, constraint, [dif/2]).
group(clpfd, checked, [transpose/2]).
group(clpfd, constraint,
      [ (#=)/2, (#\=)/2, (#<)/2, (#>)/2, (#=<)/2, (#>=)/2, (in)/2, (ins)/2,
        (#\)/1, (#\)/2, (#/\)/2, (#\/)/2, (#==>)/2, (#<==)/2, (#<==>)/2,
        all_different/1, all_distinct/1, sum/3, scalar_product/4, element/3, tuples_in/2, global_cardinality/2,
        chain/2, lex_chain/1, circuit/1, zcompare/3, label/1, labeling/2, indomain/1,
        fd_var/1, fd_inf/2, fd_sup/2, fd_size/2, fd_dom/2 ]).

:- forall(( core_group(Kind, Indicators), member(Indicator, Indicators) ),
          ( assertz(builtin(Indicator, system, Kind)), assertz(core(Indicator)) )).
:- forall(( group(Module, Kind, Indicators), member(Indicator, Indicators) ), assertz(builtin(Indicator, Module, Kind))).

:- dynamic loaded/1.

%!  load_module(+Module)
%   The modules that few rule files need are loaded when one first names something of theirs.
load_module(Module) :-
    (   source(Module, Source), \+ loaded(Module)
    ->  (   module_property(Module, file(_)) -> true
        ;   module_property(builtins, file(Here)),
            absolute_file_name(Source, File, [relative_to(Here), file_type(prolog), access(read)]), use_module(File, [])
        ),
        assertz(loaded(Module))
    ;   true
    ).

source(guarded, guarded).
source(rule_library, rule_library).
source(assoc, library(assoc)).
source(dif, library(dif)).
source(clpfd, library(clpfd)).
source(dcg_basics, library(dcg/basics)).
