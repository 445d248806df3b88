:- module(plain_forms, [plain_form/2, aggregated/5]).
:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(open_lists, [is_surely_a_set/1]).
:- use_module(operations, [is_complete/1, has_items_clumped/1]).
:- use_module(values, [combinations/2, is_symbolic/1, is_value/1]).

/** <module> Built-ins said again with unification, negation and findall/3

The prover interprets these in their place, when an argument depends on unknowns.
*/

%!  plain_form(+Goal, -Plainer) is semidet.
plain_form(Goal, plain_forms:Plainer) :- form(Goal, Plainer), !.

form(A \= B, differs(A, B)).
form(A \== B, is_other(A, B)).
form(memberchk(Item, List), first_member(Item, List)) :- is_complete(List).
form(ord_memberchk(Item, List), first_member(Item, List)) :- ground(Item), is_surely_a_set(List).
form(selectchk(Item, List, Rest), first_selected(Item, List, Rest)) :- var(Rest).
form(subset(Part, Whole), all_among(Part, Whole)) :- ground(Part-Whole).
form(ord_subset(Part, Whole), all_among(Part, Whole)) :- are_sets(Part, Whole).
form(subtract(List, Others, Rest), not_among(List, Others, Rest)) :- ground(List-Others).
form(ord_subtract(List, Others, Rest), not_among(List, Others, Rest)) :- are_sets(List, Others).
form(intersection(List, Others, Both), among(List, Others, Both)) :- ground(List-Others).
form(ord_intersection(List, Others, Both), among(List, Others, Both)) :- are_sets(List, Others).
form(union(List, Others, All), united(List, Others, All)) :- ground(List-Others).
form(ord_union(List, Others, All), united_in_order(List, Others, All)) :- are_sets(List, Others).
form(delete(List, Pattern, Rest), unlike(List, Pattern, Rest)) :- ground(List).
form(append(Lists, Whole), concatenated(Lists, Whole)) :- is_list(Lists), \+ ground(Lists).
form(append(Front, Back, Whole), continued(Front, Back, Whole)) :- is_list(Front), nonvar(Whole).
form(must_be(Type, List), is_proper(List)) :- Type == list, is_complete(List).
form(compare(Order, A, B), in_order(Order, A, B)) :- are_large(A, B).
form(A @< B, comes([<], A, B)) :- are_large(A, B).
form(A @> B, comes([>], A, B)) :- are_large(A, B).
form(A @=< B, comes([<, =], A, B)) :- are_large(A, B).
form(A @>= B, comes([>, =], A, B)) :- are_large(A, B).
form(transpose(Rows, Columns), columns(Rows, Columns)) :- is_list(Rows), Rows = [_ | _].
form(numlist(Low, High, List), numbers(Low, High, List)) :- nonvar(List).
form(permutation(List, Other), same_items(List, Other, Ways)) :- is_plain_list(List, Ways), ground(Other).
form(permutation(Other, List), same_items(List, Other, Ways)) :- is_plain_list(List, Ways), ground(Other).
form(pairs_keys(Pairs, Keys), keys(Pairs, Keys)).
form(pairs_values(Pairs, Items), items(Pairs, Items)).
form(pairs_keys_values(Pairs, Keys, Items), Plainer) :-
    ( ground(Pairs) -> Plainer = keys_and_items(Pairs, Keys, Items) ; Plainer = zipped(Pairs, Keys, Items) ).
form(flatten(Nested, Flat), leaves(Nested, Flat)) :- ground(Nested).
form(clumped(List, Runs), runs(List, Runs)) :- ground(List), \+ has_items_clumped(List).
form(include(Test, List, Kept), passing(Test, List, Kept)) :- is_closed(Test, List).
form(exclude(Test, List, Kept), failing(Test, List, Kept)) :- is_closed(Test, List).
form(partition(Test, List, In, Out), parted(Test, List, In, Out)) :- is_closed(Test, List).
form(convlist(Step, List, Kept), converted(Step, List, Kept)) :- is_closed(Step, List).

% The closure cannot hand a binding from one item to the next. A lambda is copied for each.
is_closed(Closure, List) :-
    ground(List), is_complete(List),
    ( subsumes_term(_:closure(_, [_ | _] >> _), Closure) -> true ; ground(Closure) ).

are_sets(A, B) :- is_surely_a_set(A), is_surely_a_set(B).

% Equal items can change places unseen, and each way is an answer.
is_plain_list(List, Ways) :-
    is_list(List), ground(List), \+ is_symbolic(List), msort(List, Sorted), clumped(Sorted, Runs),
    findall(Factor, ( member(_-Count, Runs), between(1, Count, Factor) ), Factors), foldl(times, Factors, 1, Ways).

times(A, B, Product) :- Product is A * B.

are_large(A, B) :-
    ground(A-B), \+ ( combinations(A-B, Count), Count =< 2000 ),
    (   is_complete(A), is_complete(B), \+ is_value(A), \+ is_value(B) -> true
    ;   \+ is_value(A), compound(A), compound_name_arity(A, Name, Arity), compound(B), compound_name_arity(B, Name, Arity)
    ).

is_proper(List) :- is_list(List).

comes(Orders, A, B) :- in_order(Order, A, B), memberchk(Order, Orders).

in_order(Order, A, B) :-
    (   A = [First | Rest], B = [Other | Others]
    ->  compare(Own, First, Other), ( Own == (=) -> compare(Found, Rest, Others) ; Found = Own )
    ;   A == [] -> ( B == [] -> Found = (=) ; Found = (<) )
    ;   B == [] -> Found = (>)
    ;   A =.. [_ | Parts], B =.. [_ | Theirs], compare(Found, Parts, Theirs)
    ),
    Found = Order.

columns(Rows, Columns) :-
    (   maplist(==([]), Rows) -> Columns = []
    ;   maplist(first_and_rest, Rows, Column, Rests), Columns = [Column | Others], columns(Rests, Others)
    ).

first_and_rest([First | Rest], First, Rest).

has_counts(Items, Counts) :- keys(Counts, Keys), all_among(Items, Keys), maplist(has_count(Items), Counts).
has_count(Items, Key-Count) :- aggregate_all(count, member(Key, Items), Count).

concatenated([], []).
concatenated([List | Lists], Whole) :- append(List, Rest, Whole), concatenated(Lists, Rest).
continued(Front, Back, Whole) :- append(Front, Back, Joined), Joined = Whole.
numbers(Low, High, List) :- numlist(Low, High, Found), Found = List.
same_items(List, Other, Ways) :- msort(List, Sorted), msort(Other, Sorted), between(1, Ways, _).
differs(A, B) :- \+ A = B.
is_other(A, B) :- \+ A == B.
first_member(Item, List) :- ( member(Item, List) -> true ).
first_selected(Item, List, Rest) :- ( select(Item, List, Rest) -> true ).
all_among(Part, Whole) :- \+ ( member(Item, Part), \+ member(Item, Whole) ).
not_among(List, Others, Rest) :- findall(Item, ( member(Item, List), \+ member(Item, Others) ), Rest).
among(List, Others, Both) :- findall(Item, ( member(Item, List), memberchk(Item, Others) ), Both).
united(List, Others, All) :- not_among(List, Others, Own), append(Own, Others, Found), Found = All.
united_in_order(List, Others, All) :- append(List, Others, Both), sort(Both, All).
unlike(List, Pattern, Rest) :- findall(Item, ( member(Item, List), \+ Item = Pattern ), Rest).

keys(Pairs, Keys) :- maplist(key_of, Pairs, Keys).
items(Pairs, Items) :- maplist(item_of, Pairs, Items).
keys_and_items(Pairs, Keys, Items) :- keys(Pairs, Keys), items(Pairs, Items).
zipped(Pairs, Keys, Items) :- maplist(pair_of, Pairs, Keys, Items).
key_of(Key-_, Key).
item_of(_-Item, Item).
pair_of(Key-Item, Key, Item).

leaves(Nested, Flat) :- findall(Leaf, leaf_of(Nested, Leaf), Flat).
leaf_of(Term, Leaf) :- ( is_list(Term) -> member(Part, Term), leaf_of(Part, Leaf) ; Leaf = Term ).

runs(List, Runs) :-
    findall(Item-Count, ( append(Before, [Item | After], List), \+ last(Before, Item), run_of(After, Item, Count) ), Runs).

run_of(After, Item, Count) :-
    ( After = [Next | Rest], Next == Item -> run_of(Rest, Item, Fewer), Count is Fewer + 1 ; Count = 1 ).

passing(Test, List, Kept) :- findall(Item, ( member(Item, List), once(call(Test, Item)) ), Kept).
failing(Test, List, Kept) :- findall(Item, ( member(Item, List), \+ call(Test, Item) ), Kept).
parted(Test, List, In, Out) :- passing(Test, List, In), failing(Test, List, Out).
converted(Step, List, Kept) :- findall(New, ( member(Item, List), once(call(Step, Item, New)) ), Kept).

%!  aggregated(+Spec, -Item, -List, ?Result, -Goal) is semidet.
%   aggregate_all/3 gives what Goal makes of the List of each Item.
aggregated(Spec, Item, List, Result, Goal) :- nonvar(Spec), aggregate_form(Spec, Item, List, Result, Goal).

aggregate_form(bag(Item), Item, List, Result, List = Result).
aggregate_form(set(Item), Item, List, Result, sort(List, Result)).
aggregate_form(sum(Item), Item, List, Result, total(List, Result)).
aggregate_form(max(Item), Item, List, Result, max_list(List, Result)).
aggregate_form(min(Item), Item, List, Result, min_list(List, Result)).
aggregate_form(max(Size, Witness), Size-Witness, List, Result, ( keys(List, Sizes), max_list(Sizes, Most), Goal )) :-
    Goal = witnessed(List, Most, max(Most, First), First, Result).
aggregate_form(min(Size, Witness), Size-Witness, List, Result, ( keys(List, Sizes), min_list(Sizes, Least), Goal )) :-
    Goal = witnessed(List, Least, min(Least, First), First, Result).

total(Expressions, Sum) :- maplist(evaluated, Expressions, Numbers), sum_list(Numbers, Sum).
evaluated(Expression, Number) :- Number is Expression.

witnessed(List, Best, Found, First, Result) :- once(( member(Size-First, List), Size =:= Best )), Found = Result.
