:- module(operations, [operation/3, collected/4, unwrapped/3, is_complete/1, has_items_clumped/1, value_primitive/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../score', [known/4]).
:- use_module(conditions).
:- use_module(open_lists).
:- use_module(unknowns).
:- use_module(values).
:- autoload(chord_order, [sorts_a_chord/3]).

/** <module> Built-ins and primitives on terms that depend on unknowns

Any built-in can be run by trying every combination of its values. Those here
have a way that grows more slowly, with the same answers.
*/

few_combinations(2000).

%!  operation(+Goal, +C0, -C) is nondet.
%   Goal is a built-in, perhaps in a wrapper of the sandbox, with a symbolic argument.
operation(Goal, C0, C) :-
    unwrapped(Goal, Bare, Run),
    (   direct(Bare) -> direct(Bare, Run, C0, C)
    ;   has_open_chords, sorts_a_chord(Bare, List, Sorted) -> equal(List, Sorted, C0, C)
    ;   is_small(Bare), \+ is_better_taken_apart(Bare) -> lift(Goal, C0, C)
    ;   over_members(Bare, List, Members, Then), is_complete(List) -> members(List, Members, C0, C1), call(Then, Run, C1, C)
    ;   parts_of(Bare, Kinds) -> by_structure(Bare, Kinds, Run, C0, C)
    ;   as_values(Goal, Closed), lift(Closed, C0, C)
    ).

% Moving items about should not make one value of them all.
is_better_taken_apart(Goal) :- parts_of(Goal, _), ( Goal = select(_, _, _) ; \+ has_one_key(Goal) ), !.

% Run makes another goal report its errors at the same place.
unwrapped(_:checked(Place, _, Bare), Bare, checked(Place)) :- !.
unwrapped(_:ordering(Place, _, Bare), Bare, checked(Place)) :- !.
unwrapped(Module:Bare, Bare, plain(Module)).

runnable(checked(Place), Goal, sandbox_of_rules:checked(Place, operations, Goal)).
runnable(plain(Module), Goal, Module:Goal).

lift(Goal, C0, C) :- lifted(Goal, New), both(C0, New, C).
lift(Run, Goal, C0, C) :- runnable(Run, Goal, Runnable), lift(Runnable, C0, C).

is_complete(List) :- nonvar(List), ( List = [_ | Rest] -> is_complete(Rest) ; List == [] -> true ; is_symbolic(List) ).

                /*******************************
                *      TERMS AND ARITHMETIC    *
                *******************************/

direct(_ = _).
direct(_ == _).
direct(_ is _).
direct(var(_)).
direct(nonvar(_)).
direct(ground(_)).
direct(A =@= B) :- ground(A-B).
direct(copy_term(_, _)).
direct(copy_term_nat(_, _)).
direct(term_variables(_, Variables)) :- var(Variables).
direct(is_list(List)) :- \+ is_value(List).
direct(Goal) :- Goal =.. [Name, _, _], comparison(Name, _).

comparison(<, [<]).
comparison(>, [>]).
comparison(=<, [<, =]).
comparison(>=, [>, =]).
comparison(=:=, [=]).
comparison(=\=, [<, >]).

direct(A = B, _, C0, C) :- !, equal(A, B, C0, C).
direct(A == B, _, C0, C) :- !,
    term_variables(A-B, Variables), equal(A, B, C0, C), term_variables(Variables, Still), Still == Variables.
direct(Result is Expression, Run, C0, C) :- !, evaluated(Run, Expression, Value, C0, C1), equal(Result, Value, C1, C).
direct(A =@= B, _, C0, C) :- !, equal(A, B, C0, C).
direct(Goal, _, C0, C) :-
    ( Goal = copy_term(Term, Copy) ; Goal = copy_term_nat(Term, Copy) ), !, copy_term(Term, Fresh), equal(Fresh, Copy, C0, C).
direct(is_list(List), _, C0, C) :- !, members(List, _, C0, C).
direct(Goal, Run, C0, C) :-
    Goal =.. [Name, Left, Right], comparison(Name, Orders), !,
    evaluated(Run, Left, A, C0, C1), evaluated(Run, Right, B, C1, C2),
    (   is_value(A), is_value(B)    % all comparisons of the two share one key, so it shows when they exclude each other
    ->  (   is_small(A-B) -> lift(number_order(A, B, Order), C2, C3)
        ;   computed(Run, A - B, Gap, C2, Known), lift(number_order(Gap, 0, Order), Known, C3)
        ),
        lift(memberchk(Order, Orders), C3, C)
    ;   Test =.. [Name, A, B], lift(Run, Test, C2, C)
    ).
direct(Goal, _, C, C) :- call(Goal).

number_order(A, B, Order) :- ( A < B -> Order = (<) ; A > B -> Order = (>) ; Order = (=) ).

evaluated(Run, Expression, Value, C0, C) :-
    (   compound(Expression), \+ is_value(Expression), \+ is_open_list(Expression), \+ is_small(Expression)
    ->  compound_name_arguments(Expression, Name, Parts), foldl(evaluated(Run), Parts, Values, C0, C1),
        compound_name_arguments(Simple, Name, Values)
    ;   as_values(Expression, Simple), C1 = C0
    ),
    computed(Run, Simple, Value, C1, C).

computed(Run, Expression, Value, C0, C) :-
    (   subsumes_term(_ + _, Expression), Expression = A + B, is_value(A), is_value(B), added(A, B, Sum)
    ->  Value = Sum, C = C0
    ;   subsumes_term(_ - _, Expression), Expression = A - B, is_value(A), is_value(B), \+ is_small(Expression)
    ->  lift(Run, Negative is -B, C0, C1), computed(Run, A + Negative, Value, C1, C)
    ;   lift(Run, Value is Expression, C0, C)
    ).

is_small(Term) :- combinations(Term, Count), few_combinations(Few), Count =< Few.

                /*******************************
                *             LISTS            *
                *******************************/

% The goal is answered from the members of List, by the closure.
over_members(member(Item, List), List, Members, one_of(Members, Item)).
over_members(length(List, Length), List, Members, length_of(List, Members, Length)).
over_members(nth0(Index, List, Item), List, Members, item_at(0, Members, Index, Item)) :- is_any_item(List, Index).
over_members(nth1(Index, List, Item), List, Members, item_at(1, Members, Index, Item)) :- is_any_item(List, Index).
over_members(select(Item, List, Rest), List, Members, selected(Members, Item, Rest)) :-
    ground(Item), has_plain_items(List, Items), is_set(Items).
over_members(clumped(List, Runs), List, Members, grouped(counted, Keyed, Runs)) :-
    has_items_clumped(List), members(List, Members, [], _), maplist(keyed_by_itself, Members, Keyed).
over_members(group_pairs_by_key(List, Groups), List, Members, grouped(listed, Members, Groups)) :-
    ground(List), findall(Key, ( members(List, Own, [], _), member((Key-_)-_, Own) ), Keys), \+ is_symbolic(Keys),
    members(List, Members, [], []), same_length(Members, Keys), is_clumped(Keys).
over_members(last(List, Item), List, Members, last_of(Members, Item)).
over_members(nextto(A, B, List), List, Members, neighbours(Members, A, B)).
over_members(sum_list(List, Sum), List, Members, sum_of(Members, Sum)).
over_members(sumlist(List, Sum), List, Members, sum_of(Members, Sum)).
over_members(max_list(List, Most), List, Members, extreme_of(max, Members, Most)).
over_members(min_list(List, Least), List, Members, extreme_of(min, Members, Least)).
over_members(max_member(Most, List), List, Members, extreme_of(@>, Members, Most)) :- ground(List).
over_members(min_member(Least, List), List, Members, extreme_of(@<, Members, Least)) :- ground(List).
over_members(is_set(List), List, Members, all_differ(Members)) :- ground(List).
over_members(sort(List, Sorted), List, Members, in_order(once, Members, Sorted)) :- ground(List).
over_members(list_to_ord_set(List, Sorted), List, Members, in_order(once, Members, Sorted)) :- ground(List).
over_members(msort(List, Sorted), List, Members, in_order(each, Members, Sorted)) :- ground(List).
over_members(keysort(List, Sorted), List, Members, by_key([1], @=<, Members, Sorted)) :- ground(List).
over_members(sort(Key, Order, List, Sorted), List, Members, Then) :-
    ground(List-Key), \+ is_symbolic(Key), memberchk(Order, [@<, @=<, @>, @>=]),
    ( Key == 0 -> Path = [] ; integer(Key) -> Path = [Key] ; Path = Key ),
    (   Key-Order == 0-(@<) -> Then = in_order(once, Members, Sorted)
    ;   Key-Order == 0-(@=<) -> Then = in_order(each, Members, Sorted)
    ;   Then = by_key(Path, Order, Members, Sorted)
    ).
over_members(reverse(List, Back), List, Members, reversed(Members, Back)) :- var(Back), ground(List).
over_members(append(List, Tail, Whole), List, Members, appended(Members, Tail, Whole)) :-
    var(Whole), ground(List-Tail), is_complete(Tail).
over_members(append(Front, Back, Whole), Whole, Members, parted(Members, Front, Back)) :-
    var(Front), ground(Whole), \+ is_list(Whole).
over_members(append(Lists, Whole), Lists, Members, concatenated(Members, Whole)) :- ground(Lists).
over_members(list_to_set(List, Set), List, Members, firsts(Members, Set)) :- ground(List).

is_any_item(List, Index) :- ground(List), \+ is_list(List), ( var(Index) ; integer(Index), Index > 0 ), !.

has_plain_items(List, Items) :-
    ground(List), findall(Own, members(List, Own, [], _), [Members]), pairs_keys(Members, Items), \+ is_symbolic(Items).

has_items_clumped(List) :- has_plain_items(List, Items), is_clumped(Items).

is_clumped(Items) :- clumped(Items, Runs), pairs_keys(Runs, Each), is_set(Each).

keyed_by_itself(Item-Condition, (Item-Item)-Condition).

item_at(First, Members, Index, Item, _, C0, C) :-
    (   var(Index)
    ->  append(Before, [Own-Holds | _], Members), both(C0, Holds, C1), equal(Own, Item, C1, C2),
        count_of(Before, Count), lift(Index is Count + First, C2, C)
    ;   Place is Index + 1 - First, pairs_values(Members, Conditions), at_least(Conditions, Place, Enough),
        both(C0, Enough, C1), picked(Place, Members, Own), equal(Own, Item, C1, C)
    ).

% The items differ, so there is one answer at most.
selected(Members, Item, Rest, _, C0, C) :-
    findall(Case, one_of(Members, Item, _, [], Case), Cases), either(Cases, Some), both(C0, Some, C1),
    findall(Own-Stays,
            ( member(Own-Holds, Members), ( equal(Own, Item, [], Same) -> negation(Same, Not), both(Holds, Not, Stays) ; Stays = Holds ) ),
            Others),
    open_list(Others, List), equal(List, Rest, C1, C).

% Members with one key stand together.
grouped(Way, Members, Groups, _, C0, C) :-
    findall(Key-(Item-Holds), member((Key-Item)-Holds, Members), Keyed), group_pairs_by_key(Keyed, Runs),
    findall((Key-Group)-Some,
            ( member(Key-Run, Runs), pairs_values(Run, Conditions), either(Conditions, Some),
              ( Way == counted -> count_of(Run, Group) ; open_list(Run, Group) )
            ),
            Found),
    open_list(Found, List), equal(List, Groups, C0, C).

one_of(Members, Item, _, C0, C) :- member(Own-Condition, Members), both(C0, Condition, C1), equal(Own, Item, C1, C).

length_of(List, Members, Length, _, C0, C) :-
    ( is_open_list(List), bounds(List, Count, Count) -> true ; count_of(Members, Count) ), equal(Count, Length, C0, C).

last_of(Members, Item, _, C0, C) :-
    pairs_values(Members, Conditions), either(Conditions, Some), both(C0, Some, C1),
    reverse(Members, Back), picked(1, Back, Last), equal(Last, Item, C1, C).

neighbours(Members, A, B, _, C0, C) :-
    append(_, [Own-Holds | Later], Members), both(C0, Holds, C1), equal(Own, A, C1, C2),
    first(Later, [], some(Next), Follows), both(C2, Follows, C3), equal(Next, B, C3, C).

sum_of(Members, Sum, Run, C0, C) :- foldl(summed(Run), Members, 0-C0, Total-C1), equal(Total, Sum, C1, C).

summed(Run, Item-Condition, Sum-C0, More-C) :-
    picked(1, [Item-Condition, 0-[]], Added), computed(Run, Sum + Added, More, C0, C).

extreme_of(Way, Members, Extreme, Run, C0, C) :-
    foldl(further(Run, Way), Members, []-C0, Found-C1), equal(Found, [Best], C1, C2), equal(Best, Extreme, C2, C).

further(Run, Way, Item-Condition, Best-C0, Better-C) :-
    picked(1, [[Item]-Condition, []-[]], Rival), lift(Run, operations:better(Way, Best, Rival, Better), C0, C).

better(_, Best, [], Best) :- !.
better(_, [], Rival, Rival) :- !.
better(max, [A], [B], [Most]) :- !, Most is max(A, B).
better(min, [A], [B], [Least]) :- !, Least is min(A, B).
better(Order, [A], [B], [Best]) :- ( call(Order, B, A) -> Best = B ; Best = A ).

% Items with very many cases, such as chords, are compared two by two.
all_differ(Members, _, C0, C) :-
    member(Large-_, Members), combinations(Large, Count), few_combinations(Few), Count > Few, !,
    findall(Same,
            ( append(_, [Item-Holds | Later], Members), one_of(Later, Item, _, Holds, Same) ),
            Repeats),
    ( either(Repeats, Some) -> negation(Some, None), both(C0, None, C) ; C = C0 ).
all_differ(Members, _, C0, C) :-
    findall(Plain-Case, ( member(Item-Condition, Members), forced(Item, Plain, Condition, Case) ), Cases),
    keysort(Cases, Sorted), group_pairs_by_key(Sorted, Groups),
    findall(Twice, ( member(_-Conditions, Groups), at_least(Conditions, 2, Twice) ), Repeats),
    ( either(Repeats, Some) -> negation(Some, None), both(C0, None, C) ; C = C0 ).

in_order(Copies, Members, Sorted, _, C0, C) :- sorted(Members, Copies, List), equal(List, Sorted, C0, C).

by_key(Path, Order, Members, Sorted, _, C0, C) :-
    findall(Key-(Shown-Case),
            ( member(Item-Condition, Members), with_plain_key(Path, Item, Key, Shown, Condition, Case) ), Keyed),
    ( memberchk(Order, [@<, @=<]) -> Way = (@=<) ; Way = (@>=) ),
    sort(1, Way, Keyed, Ordered), group_pairs_by_key(Ordered, Groups),
    findall(Item-Case,
            ( member(_-Equals, Groups),
              ( Order == Way -> member(Item-Case, Equals) ; first(Equals, [], some(Item), Case) )
            ),
            Found),
    open_list(Found, List), equal(List, Sorted, C0, C).

% Path leads through the arguments of Item to its key.
with_plain_key([], Item, Key, Key, C0, C) :- forced(Item, Key, C0, C).
with_plain_key([Place | Path], Item, Key, Shown, C0, C) :-
    ( is_value(Item) -> forced(Item, Term, C0, C1) ; spine(Item, Term, C0, C1) ),
    ( compound(Term), compound_name_arguments(Term, Name, Parts), nth1(Place, Parts, Part, Others) -> true ; give_up(sorting) ),
    with_plain_key(Path, Part, Key, Plain, C1, C), nth1(Place, Plains, Plain, Others), compound_name_arguments(Shown, Name, Plains).

reversed(Members, Back, _, C, C) :- reverse(Members, Reversed), open_list(Reversed, Back).

appended(Members, Tail, Whole, _, C0, C) :- members(Tail, More, C0, C), append(Members, More, All), open_list(All, Whole).

parted(Members, Front, Back, _, C0, C) :-
    append(Before, After, Members),
    (   After = [Item-Holds | Later] -> both(C0, Holds, C1), open_list(Later, Rest), Own = [Item | Rest]
    ;   Own = [], C1 = C0
    ),
    equal(Own, Back, C1, C2), open_list(Before, First), equal(First, Front, C2, C).

concatenated(Lists, Whole, _, C0, C) :-
    findall(Item-Case,
            ( member(List-Holds, Lists), members(List, Members, Holds, Given), member(Item-Own, Members),
              both(Given, Own, Case)
            ),
            All),
    open_list(All, Joined), equal(Joined, Whole, C0, C).

firsts(Members, Set, _, C0, C) :-
    findall(Item-Case,
            ( append(Before, [Item-Own | _], Members),
              findall(Same, one_of(Before, Item, _, [], Same), Earlier),
              ( either(Earlier, Some) -> negation(Some, New), both(Own, New, Case) ; Case = Own )
            ),
            Found),
    open_list(Found, List), equal(List, Set, C0, C).

%!  collected(+Collector, +Members, +C0, -C) is nondet.
%   Members are the answers of the collector's goal, as findall/3 would list them.
collected(findall(List, Tail), Members, C0, C) :-
    open_list(Members, Found),
    (   Tail == [] -> equal(Found, List, C0, C)
    ;   spine(Found, Plain, C0, C1), append(Plain, Tail, Whole), equal(Whole, List, C1, C)
    ).
collected(count(Count), Members, C0, C) :- count_of(Members, Found), equal(Found, Count, C0, C).
collected(groups(Order, Witness, List), Members, C0, C) :-
    findall(Plain-(Item-Case), ( member((Own-Item)-Condition, Members), forced(Own, Plain, Condition, Case) ), Keyed),
    ( ground(Keyed) -> true ; give_up(unbound_members) ),
    keysort(Keyed, Sorted), group_pairs_by_key(Sorted, Groups), member(Shared-Group, Groups),
    equal(Shared, Witness, C0, C1), pairs_values(Group, Conditions), either(Conditions, Some), both(C1, Some, C2),
    ( Order == sorted -> sorted(Group, once, Found) ; open_list(Group, Found) ),
    equal(Found, List, C2, C).

% These only move items about. They run with a variable for each item, which is then unified with it.
parts_of(member(_, _), [item, list]).
parts_of(append(_, _, _), [list, list, list]).
parts_of(select(_, _, _), [item, list, list]).
parts_of(select(_, _, _, _), [item, list, item, list]).
parts_of(nextto(_, _, _), [item, item, list]).
parts_of(prefix(_, _), [list, list]).
parts_of(same_length(_, _), [list, list]).
parts_of(permutation(_, _), [list, list]).
parts_of(reverse(_, _), [list, list]).
parts_of(last(_, _), [list, item]).
parts_of(length(_, _), [list, number]).
parts_of(nth0(_, _, _), [number, list, item]).
parts_of(nth1(_, _, _), [number, list, item]).
parts_of(nth0(_, _, _, _), [number, list, item, list]).
parts_of(nth1(_, _, _, _), [number, list, item, list]).
parts_of(functor(_, _, _), [term, number, number]).
parts_of(arg(_, _, _), [number, term, item]).
parts_of(Term =.. _, [term, list]) :- nonvar(Term).

by_structure(Goal, Kinds, Run, C0, C) :-
    Goal =.. [Name | Arguments], foldl(generalised, Kinds, Arguments, Generals, Pairs-C0, []-C1),
    General =.. [Name | Generals], runnable(Run, General, Runnable), call(Runnable),
    pairs_keys_values(Pairs, Variables, Items), foldl(equal, Variables, Items, C1, C).

generalised(item, Item, Variable, [Variable-Item | Pairs]-C, Pairs-C).
generalised(number, Number, Plain, Pairs-C0, Pairs-C) :- forced(Number, Plain, C0, C).
generalised(list, List, General, Pairs0-C0, Pairs-C) :- spine(List, Plain, C0, C), with_variables(Plain, General, Pairs0, Pairs).
generalised(term, Term, Plain, Pairs-C0, Pairs-C) :-
    ( is_value(Term) -> forced(Term, Plain, C0, C) ; spine(Term, Plain, C0, C) ).

with_variables(List, General, Pairs, Rest) :-
    (   nonvar(List), List = [Item | Items]
    ->  General = [Variable | Variables], Pairs = [Variable-Item | More], with_variables(Items, Variables, More, Rest)
    ;   General = List, Pairs = Rest
    ).

                /*******************************
                *          PRIMITIVES          *
                *******************************/

%!  value_primitive(+Primitive, +C0, -C) is nondet.
%   As assume/3, but pitches, times and choices give a value instead of an answer for each case.
value_primitive(Goal, C0, C) :-
    (   Goal = related(Relation, A, B, Asked), ground(A-B), told_by_chord(Relation, A, B, Found)
    ->  equal(Found, Asked, C0, C)
    ;   reading(Goal, Read, Found, Asked)
    ->  as_values(Read, Closed), lift(Closed, C0, C1), equal(Found, Asked, C1, C)
    ;   Goal = chosen(Key, Asked)
    ->  choice_table(Own, Index, Entries, Made), equal(Own, Key, C0, C1), both(C1, Made, C2),
        value_of(choice(Index), Entries, Found), equal(Found, Asked, C2, C)
    ;   forced(Goal, Plain, C0, C1), assume(Plain, context(slots, none), Assumed),
        exclude(always_holds, Assumed, New), both(C1, New, C)
    ).

reading(pitched(Relation, X, Asked), score:pitched(Relation, Pitch, Found), Found, Asked) :- of_note(pitch, X, Pitch).
reading(related(Relation, A, B, Asked), score:related(Relation, From, To, Found), Found, Asked) :-
    of_note(pitch, A, From), of_note(pitch, B, To).
reading(timed(Relation, N, Asked), once(call(Relation, Span, Found)), Found, Asked) :- of_note(span, N, Span).

% The pitch or the span of X. It fails for the highest or lowest pitch of a voice, which is best split at once.
of_note(What, X, Value) :-
    (   is_value(X)
    ->  (   picked_from(X, K, Members) -> true
        ;   K = 1, findall(Term-Case, case_of(X, Term, Case), Members)
        ),
        remembered(of_note(What, X), Value, picked_of_note(What, X, K, Members, Value))
    ;   X = '$note'(Id)
    ->  (   known(Id, _, Span, Pitch) -> ( What == pitch -> Value = Pitch ; Value = Span )
        ;   remembered(of_note(What, X), Value, ( slot_table(What, X, Key, Entries), value_of(Key, Entries, Value) ))
        )
    ;   What == pitch, atom(X), Value = X
    ).

picked_of_note(What, X, K, Members, Value) :-
    (   What == pitch, forall(case_of(X, Term, _), atom(Term)) -> Value = X
    ;   pairs_keys_values(Members, Notes, Conditions), maplist(of_note(What), Notes, Values),
        pairs_keys_values(Mapped, Values, Conditions), picked(K, Mapped, Value)
    ).
