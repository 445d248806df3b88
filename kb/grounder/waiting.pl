:- module(waiting, [with_constraints_delayed/3, ready_constraint/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- autoload(open_lists, [possible_items/2]).
:- autoload(values, [case_of/3, is_open_list/1, is_value/1]).

/** <module> dif/2 and clpfd, as tests that wait until their variables have values

A constraint is tried after each later goal of its conjunction. It must be ready
before a goal that could tell that it has waited, and at the end.
*/

:- op(760, yfx, #<==>), op(750, xfy, #==>), op(750, yfx, #<==), op(740, yfx, #\/), op(730, yfx, #\),
   op(720, yfx, #/\), op(710, fy, #\), op(700, xfx, [#>, #<, #>=, #=<, #=, #\=, in, ins]), op(450, xfx, ..).

%!  with_constraints_delayed(+Goals, +Module, -Delayed)
%   Delayed has '$constraints'(try or must, Waiting) in their place. Waiting lists Done-Constraint.
with_constraints_delayed(Goals, Module, Delayed) :- delayed(Goals, Module, [], Delayed).

delayed([], _, Waiting, Last) :- ( Waiting == [] -> Last = [] ; Last = ['$constraints'(must, Waiting)] ).
delayed([Goal | Goals], Module, Waiting, Delayed) :-
    (   nonvar(Goal), Goal = sandbox_of_rules:constraint(_, _, Constraint)
    ->  append(Waiting, [_-Constraint], More), Delayed = ['$constraints'(try, More) | Rest], delayed(Goals, Module, More, Rest)
    ;   Waiting == []
    ->  Delayed = [Goal | Rest], delayed(Goals, Module, [], Rest)
    ;   is_pure(Goal, Module, [])
    ->  Delayed = [Goal, '$constraints'(try, Waiting) | Rest], delayed(Goals, Module, Waiting, Rest)
    ;   Delayed = ['$constraints'(apart_from(Goal), Waiting), Goal, '$constraints'(try, Waiting) | Rest],
        delayed(Goals, Module, Waiting, Rest)
    ).

% It has the same answers whether its variables are tested before or after it.
is_pure(Goal, Module, Callers) :-
    nonvar(Goal),
    (   Goal = Inner:Bare -> is_pure(Bare, Inner, Callers)
    ;   ( Goal = (A, B) ; Goal = (A ; B) ) -> is_pure(A, Module, Callers), is_pure(B, Module, Callers)
    ;   Goal = checked(_, Inner, Bare) -> is_pure(Bare, Inner, Callers)
    ;   functor(Goal, Name, Arity), predicate_property(Module:Goal, implementation_module(Home)),
        (   ( Module == vocabulary ; memberchk(Name/Arity, Callers) ) -> true
        ;   Home == rule_code
        ->  functor(Head, Name, Arity), forall(clause(rule_code:Head, Body), is_pure(Body, Module, [Name/Arity | Callers]))
        ;   Home == apply -> memberchk(Name, [maplist, foldl]), is_pure_closure(Goal, Callers)
        ;   memberchk(Name, [ true, fail, =, is, <, >, =<, >=, =:=, =\=, constraint, member, between, append, select,
                              nth0, nth1, nextto, length, reverse, last ])
        )
    ).

is_pure_closure(Mapping, Callers) :-
    Mapping =.. [Name, sandbox_of_rules:closure(Where, Closure) | Lists], nonvar(Closure),
    same_length(Lists, Extra), memberchk(Name, [maplist, foldl]),
    \+ \+ ( sandbox_of_rules:runnable(Where, Closure, Extra, Goal), is_pure(Goal, rule_code, Callers) ).

%!  ready_constraint(+Waiting, -Done, -Goal) is semidet.
%   Goal does in plain Prolog what the first constraint does that need wait no longer.
ready_constraint(Waiting, Done, Goal) :- member(Done-Constraint, Waiting), var(Done), plain(Constraint, Plain), !,
    ( ( Constraint = dif(_, _) ; is_whole(Constraint) ) -> Goal = Plain ; Goal = clpfd:Constraint ).

% Ordinary arithmetic agrees with clpfd on whole numbers, except in powers and division.
is_whole(Term) :-
    (   var(Term) -> true
    ;   number(Term) -> integer(Term)
    ;   is_value(Term) -> forall(case_of(Term, Each, _), is_whole(Each))
    ;   is_open_list(Term) -> possible_items(Term, Items), maplist(is_whole, Items)
    ;   Term = Base^Exponent -> is_whole(Base), integer(Exponent), Exponent >= 0
    ;   Term =.. [Name | Parts], \+ memberchk(Name, [/, **, rdiv]), maplist(is_whole, Parts)
    ).

plain(A #= B, A is B) :- var(A), ground(B).
plain(A #= B, B is A) :- var(B), ground(A).
plain(sum(Items, #=, Sum), sum_list(Items, Sum)) :- var(Sum), ground(Items).
plain(Truth #<==> Test, (Goal -> Truth = 1 ; Truth = 0)) :- var(Truth), ground(Test), test(Test, Goal).
plain(Test #<==> Truth, Goal) :- var(Truth), ground(Test), plain(Truth #<==> Test, Goal).
plain(scalar_product(Factors, Items, #=, Sum), Sum is Total) :-
    var(Sum), ground(Factors-Items), is_list(Items), foldl(with_product, Factors, Items, 0, Total).
plain(element(Index, Items, Item), nth1(Index, Items, Item)) :- var(Item), ground(Index-Items).
plain(zcompare(Order, A, B), compare(Order, A, B)) :- ground(A-B).
plain(global_cardinality(Items, Counts), has_counts(Items, Counts)) :-
    ground(Items), is_list(Counts), forall(member(Pair, Counts), ( nonvar(Pair), Pair = Key-_, ground(Key) )).
plain(Constraint, Goal) :- ground(Constraint), ( test(Constraint, Goal) -> true ; Goal = clpfd:Constraint ).

with_product(Factor, Item, Sum, Sum + Factor * Item).

test(Truth, Truth =:= 1) :- ( integer(Truth) ; Truth = '$value'(_, _) ).
test(dif(A, B), A \== B).
test(Test, Goal) :- Test =.. [Name, A, B], relation(Name, Plain), Goal =.. [Plain, A, B].
test(Number in Domain, Goal) :- within(Domain, Number, Goal).
test(Numbers ins Domain, \+ ( member(Number, Numbers), \+ Goal )) :- within(Domain, Number, Goal).
test(all_different(Items), is_set(Items)).
test(all_distinct(Items), is_set(Items)).
test(sum(Items, Name, Limit), ( sum_list(Items, Sum), Goal )) :- relation(Name, Plain), Goal =.. [Plain, Sum, Limit].
test(scalar_product(Factors, Items, Name, Limit), Goal) :-
    is_list(Factors), is_list(Items), foldl(with_product, Factors, Items, 0, Sum), relation(Name, Plain), Goal =.. [Plain, Sum, Limit].
test(chain(Items, Name), \+ ( nextto(A, B, Items), \+ Goal )) :- relation(Name, Plain), Goal =.. [Plain, A, B].
test(lex_chain(Lists), \+ ( nextto(A, B, Lists), A @> B )).
test(element(Index, Items, Item), ( nth1(Index, Items, Item) -> true )).
test(tuples_in(Tuples, Allowed), \+ ( member(Tuple, Tuples), \+ member(Tuple, Allowed) )).
test(global_cardinality(Items, Counts), has_counts(Items, Counts)).
test(label(_), true).
test(labeling(_, _), true).
test(#\ A, \+ Goal) :- test(A, Goal).
test(A #/\ B, ( First, Second )) :- test(A, First), test(B, Second).
test(A #\/ B, ( First -> true ; Second )) :- test(A, First), test(B, Second).
test(A #==> B, ( First -> Second ; true )) :- test(A, First), test(B, Second).
test(A #<== B, Goal) :- test(B #==> A, Goal).
test(A #<==> B, ( First -> Second ; \+ Second )) :- test(A, First), test(B, Second).
test(A #\ B, Goal) :- test(#\ (A #<==> B), Goal).

relation(#=, =:=).
relation(#\=, =\=).
relation(#<, <).
relation(#>, >).
relation(#=<, =<).
relation(#>=, >=).

within(A \/ B, Number, ( First -> true ; Second )) :- !, within(A, Number, First), within(B, Number, Second).
within(Low..High, Number, ( Above, Below )) :- !,
    ( Low == inf -> Above = true ; Above = (Number >= Low) ), ( High == sup -> Below = true ; Below = (Number =< High) ).
within(Only, Number, Number =:= Only).
