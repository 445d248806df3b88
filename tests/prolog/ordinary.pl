% Plain Prolog, which must give the same answers to case/2 as a rule file and in swipl.
:- module(ordinary, [case/2, op(650, xfx, above)]).
:- use_module(library(clpfd)).
:- use_module(library(dcg/basics)).
:- use_module(library(lists), [member/2, append/3]).
:- use_module(library(assoc)).
:- use_module(library(solution_sequences)).
:- op(200, xfy, [then, (~>)]).
:- dynamic nothing/1, element/3.
:- discontiguous case/2.
:- table path/2, sum_of//1, even/1, odd/1, through_closure/2, nested//0.

e above c.
g above e.

edge(c, g). edge(g, d). edge(d, c). edge(d, a).
size(c, 3). size(g, 1). size(d, 3). size(a, -1). size(a, -1).
in_bar(1, c, 2). in_bar(2, d, 1). in_bar(1, e, 4). in_bar(2, d, 1). in_bar(2, f, -1).

case(operators, [A, B]) :- A above B.
case(operators, Rest) :- a then b ~> c = a then Rest0, Rest0 =.. Rest.
case(dynamic, X) :- ( nothing(X) ; element(1, [5], X) ; X = none ).
case(bar, X) :- ( X = 1 | X = 2 ).

rising --> [].
rising --> [up], rising.
arch(Height) --> run(up, Height), run(down, Height).
run(_, 0) --> [].
run(Way, Count) --> [Way], run(Way, Less), { Count is Less + 1 }.
peek(X), [X] --> [X].
swap, [B, A] --> [A, B].
first_of(X) --> [X], !.
first_of(none) --> [].
no_rest --> \+ [rest], [_].
many(_) --> [].
many(Part) --> Part, many(Part).
each(_, []) --> [].
each(Part, [X | Xs]) --> call(Part, X), each(Part, Xs).
doubled(X) --> [X, X].
either(X) --> ( [a] -> { X = first } ; [b] *-> { X = second } ; { X = third } ).
pitch_text(Letter, Octave) --> [Code], { char_code(Letter, Code) }, ( "s" | "b" | [] ), integer(Octave).
choice --> [yes] | [no].

case(grammar, Height) :- phrase(arch(Height), [up, up, down, down]).
case(grammar, Rest) :- phrase(rising, [up, up, down], Rest).
case(grammar_generates, Line) :- length(Line, 4), phrase((rising, many([down] ; [same])), Line).
case(pushback, X-Rest) :- phrase((peek(X), swap), [a, b, c], Rest).
case(grammar_cut, X-Rest) :- phrase(first_of(X), [a, b], Rest).
case(cut_in_phrase, X-Y) :- member(X, [1, 2]), phrase((( [Y] ; { Y = none } ), !), [a], _).
case(cut_in_phrase, last).
case(grammar_negation, X) :- member(X, [rest, c]), phrase(no_rest, [X]).
case(grammar_call, Xs) :- phrase(each(doubled, Xs), [a, a, b, b]).
case(grammar_lambda, Xs) :- phrase(each([X, [X | T], T]>>true, Xs), [a, b]).
case(grammar_condition, X) :- member(L, [[a], [b], []]), phrase(either(X), L).
case(condition_in_phrase, X) :- ( phrase(([a] -> { X = 1 }), [a]) ; X = 2 ).
case(grammar_text, L-O) :- phrase(pitch_text(L, O), `fs4`).
case(grammar_basics, A-B) :- phrase((string(A), [b], remainder(B), eos), [a, b, c, b]).
case(grammar_late, Rest) :- member(Body, [[], {true}, [up], rising, (rising, [down]), "a"]), phrase(Body, [up, down], Rest).
case(grammar_closure, Good) :- include(phrase(choice), [[yes], [maybe], [no]], Good).
case(grammar_in_bagof, Hs) :- bagof(H, phrase((run(up, H), rising), [up, up]), Hs).

path(A, C) :- path(A, B), edge(B, C).
path(A, B) :- edge(A, B).
sum_of(Sum) --> sum_of(Left), [+, Right], { Sum is Left + Right }.
sum_of(N) --> [N].
even(0).
even(N) :- before(odd, N).
odd(N) :- even(M), M < 6, N is M + 1.
before(Kind, N) :- call(Kind, M), N is M + 1.
through_closure(A, B) :- edge(A, B).
through_closure(A, C) :- maplist(through_closure, [A, B], [B, C]).
nested --> [x].
nested --> both(nested), [y].
both(Part) --> Part, Part.

case(table, Paths) :- findall(A-B, path(A, B), All), msort(All, Paths).
case(table_grammar, Sum) :- phrase(sum_of(Sum), [1, +, 2, +, 4]).
case(table_mutual, Evens) :- findall(N, even(N), All), msort(All, Evens).
case(table_closure, Ends) :- setof(B, through_closure(g, B), Ends).
case(table_combinator, Line) :- member(Line, [[x, x, y], [x, y], [x, x, y, x, y]]), phrase(nested, Line).

case(dif, A-B) :- dif(A, B), member(A, [1, 2]), member(B, [1, 2]).
case(dif, Xs) :- Xs = [_, _], maplist(dif(c), Xs), maplist([X]>>member(X, [c, d]), Xs).
case(clpfd, Xs) :- Xs = [A, B, C], Xs ins 0..4, all_different(Xs), sum(Xs, #=, 6), A #< B, C #\= 2, label(Xs).
case(clpfd_options, [A, B]) :- A in 1..3 \/ 7, B #= A * 2 mod 5, B #>= 1, A #=< 7, labeling([max(B), down], [A, B]).
case(clpfd_reified, X-B) :- X in 59..62, X #> 60 #<==> B, #\ X #= 59 #\/ B #= 1, indomain(X).
case(clpfd_distinct, none) :- \+ ( length(Xs, 3), Xs ins 1..2, all_distinct(Xs) ).
case(clpfd_domain, Low-High) :- X #> 3, X #< 9, fd_inf(X, Low), fd_sup(X, High).
case(transpose, Columns) :- transpose([[1, 2], [3, 4]], Columns).

case(format, A) :- format(atom(A), "~w-~a ~q~t~20|~2f~~ ~d ~s~*c", [f(x), b, 'C', 1.5, 7, `ok`, 2, 0'!]).
case(format, S) :- format(string(S), '~`-t~w~6+', one).
case(format, C) :- format(codes(C), `~8r`, [9]).
case(term_to_atom, A) :- term_to_atom(f('A', "b", 1 + 2), A).

template(count, _, _).
template(sum(N * N), _, N).
template(max(N), _, N).
template(min(N - 1), _, N).
template(max(N, K), K, N).
template(min(N, K), K, N).
template(bag(K), K, _).
template(set(K-N), K, N).
template(r(max(N), min(N), count), _, N).
template(r(sum(N), bag(N), count), _, N).
template(r(max(N, K), count), K, N).

case(aggregate_all, R) :- template(T, K, N), aggregate_all(T, size(K, N), R).
case(aggregate_all_of_none, R) :- template(T, K, N), aggregate_all(T, ( size(K, N), N > 9 ), R), ground(R).
case(aggregate_all_apart, R) :- template(T, K, N), aggregate_all(T, Bar, in_bar(Bar, K, N), R).
case(aggregate, Bar-R) :- template(T, K, N), aggregate(T, K^N^in_bar(Bar, K, N), R).
case(aggregate_free, Bar-K-R) :- aggregate(sum(N + 1), in_bar(Bar, K, N), R).
case(aggregate_apart, Bar-R) :- template(T, K, N), aggregate(T, K, N^in_bar(Bar, K, N), R).
case(aggregate_written, R) :- aggregate_all(span(min(N), max(N * 2), set(K)), size(K, N), R).
case(aggregate_within_setof, Rs) :- setof(R, N^K^aggregate_all(max(N + 1), size(K, N), R), Rs).
case(setof_late, Ks) :- Goal = N^size(K, N), setof(K, Goal, Ks).

case(limit, X) :- limit(3, between(1, inf, X)).
case(limit, X) :- member(Count, [0, infinite]), limit(Count, ( member(X, [a, b]), ! )).
case(offset, X) :- limit(2, offset(2, between(1, inf, X))).
case(call_nth, K-Nth) :- ( Nth = 2 ; true ), call_nth(size(K, _), Nth).
case(distinct, K-N) :- ( distinct(size(K, N)) ; distinct(N, size(K, N)) ).
case(order_by, Bar-K-N) :- order_by([desc(Bar), asc(N)], in_bar(Bar, K, N)).
case(foreach, X) :- foreach(member(Y, [1, 2]), dif(X, Y)), between(1, 3, X).
case(foreach, X) :- foreach(member(Ys, [[1, 2], [2, 3]]), member(X, Ys)).

by_size(Order, A, B) :- once(size(A, X)), once(size(B, Y)), compare(Order, X, Y).
no_larger(A, B) :- by_size(Order, A, B), Order \== (>).

case(predsort, Sorted) :- permutation([c, g, d, a], Keys), predsort(by_size, Keys, Sorted).
case(extremes, Max-Min) :- permutation([c, g, d], Keys), max_member(no_larger, Max, Keys), min_member(no_larger, Min, Keys).
case(foldl, S) :- foldl([A, B, C, S0, S1]>>(S1 is S0 + A * B * C), [1, 2], [3, 4], [5, 6], 0, S).
case(scanl, Sums) :- scanl(plus, [1, 2, 3], 0, Sums).
case(partition, [L, E, G]) :- partition([X, O]>>compare(O, X, 2), [3, 1, 2, 0], L, E, G).
case(pairs, T) :- map_list_to_pairs(size, [c, g], Pairs), transpose_pairs(Pairs, T).
case(ordsets, [I, D]) :- ord_intersection([a, b], [b, c], I), ord_symdiff([a, b], [b, c], D).
case(assoc, L) :- list_to_assoc([b-1, a-2], A0), put_assoc(c, A0, 5, A1), map_assoc(succ, A1, A), assoc_to_list(A, L).
case(types, X) :- member(X, [1, -1, a]), is_of_type(nonneg, X), must_be(integer, X).

case(lambda_copies, done) :- maplist([X]>>(X = _Own), [1, 2]).
case(lambda_copies, Y) :- maplist([X]>>(X = Y), [1, 2]), Y = free.
case(lambda_shares, Y) :- member(Xs, [[1, 1], [1, 2]]), maplist({Y}/[X]>>(X = Y), Xs).
case(lambda_without_parameters, Y) :- maplist({Y}/size(Y), [3]).
case(lambda_with_more_arguments, Zs) :- maplist([X]>>plus(X), [1, 2], [3, 4], Zs).
case(lambda_of_a_closure, N) :- call([G]>>G, size(g), N).
case(lambda_as_a_goal, N) :- >>([X, Y], succ(X, Y), 1, N).
case(lambda_leaves_constraints, done) :- dif(Y, 1), call([X]>>(X = Y), 1).
case(call_with_seven, S) :- call([A, B, C, D, E, F, G]>>(G is A + B + C + D + E + F), 1, 2, 3, 4, 5, 6, S).
