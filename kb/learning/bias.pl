:- module(bias, [load_bias/1, biased/2, pooled/2, keeps_constraints/1]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module('../language/findings', [watched/4]).
:- use_module('../language/mistakes').
:- use_module('../language/reader').
:- use_module('../language/rule_sets', [store/6]).
:- use_module('../language/sandbox').
:- use_module(programs).

/** <module> The bias of a learning task. What cannot be honoured is refused
*/

% The last three only permit what the learner does anyway.
settings([ head_pred/2, body_pred/2, type/2, direction/2, max_vars/1, max_body/1, max_clauses/1,
           allow_singletons/0, non_datalog/0, enable_negation/0 ]).

impossible(enable_recursion, "finds no recursive programs").
impossible(enable_pi, "invents no predicates").

% How a constraint speaks of the learned program. Clauses and their variables count from 0.
program_words([clause/1, head_literal/4, body_literal/4, body_size/2, clause_var/2, var_type/3]).

load_bias(Text) :-
    read_clauses(1, Text, lenient, Read, _),
    partition(is_constraint, Read, Constraints, Others), exclude(is_ignorable, Others, Clauses),
    maplist(no_capital, Clauses),
    findall(Name/Arity,
            ( member(clause(Term, _, _, _), Read), ( subsumes_term((_ :- _), Term) -> arg(2, Term, Body) ; Term = (:- Body) ),
              sub_term(Goal, Body), ( atom(Goal) -> Name/Arity = Goal/0 ; compound(Goal), compound_name_arity(Goal, Name, Arity) )
            ),
            Called),
    sort(Called, Used), maplist(honoured(Used), Clauses),
    program_words(Words), forall(member(Name/Arity, Words), declare_predicate(plain(bias), Name, Arity, at(1, 0))),
    load_clauses(plain(bias), Clauses),
    maplist(load_constraint, Constraints).

is_ignorable(clause(Term, _, _, _)) :- ignorable(Term).
is_constraint(clause(Term, _, _, _)) :- subsumes_term((:- _), Term), \+ ignorable(Term), Term \= (:- dynamic(_)).

honoured(Used, clause(Term, _, Source, _)) :-
    head_and_body(Term, Head, _), place(Source, _, Place), settings(Settings),
    (   ( \+ callable(Head) ; Head = (:- _) ; compound(Head), compound_name_arity(Head, _, 0) ) -> true
    ;   impossible(Head, Reason)
    ->  mistake(Place, "learn ~w, so it cannot honour ~w; remove it to search without", [Reason, Head])
    ;   functor(Head, Name, Arity), \+ memberchk(Name/Arity, Settings), \+ memberchk(Name/Arity, Used)
    ->  findall(Known, ( member(Known/_, Settings), Known \== Name ), Names),
        mistake(Place, "learn cannot honour ~q; it knows head_pred/2, body_pred/2, type/2, direction/2, max_vars/1, \c
                        max_body/1 and max_clauses/1", [Name/Arity], Name, Names)
    ;   true
    ).

%!  biased(+Name, ?Arguments)
biased(Name, Arguments) :-
    length(Arguments, Arity), helper(Name, Arity, plain(bias), Stored), Goal =.. [Stored | Arguments],
    watched(Name, at(1, 1), 1 000 000, findall(Arguments, rule_code:Goal, All)),
    member(Arguments, All).

pooled(Pool, Name) :- ( nonvar(Pool), Pool = (A ; B) -> ( pooled(A, Name) ; pooled(B, Name) ) ; Name = Pool ).

                /*******************************
                *          CONSTRAINTS         *
                *******************************/

% In clingo the order of a body does not matter, so the tests go last.
load_constraint(clause((:- Body), _, Source, _)) :-
    tuple_items(Body, Goals), partition(is_test, Goals, Tests, Others), append(Others, Tests, Ordered),
    place(Source, _, Place), Place = at(_, Line),
    catch(( comma_list(Sorted, [true | Ordered]),
            load_clauses(plain(bias), [clause(('broken constraint'(Line) :- Sorted), _, Source, "")])
          ),
          mistake(_, Cause, _, _), mistake(Place, "learn cannot honour this constraint (~w); leave it out", [Cause])).

is_test(Goal) :-
    compound(Goal), compound_name_arity(Goal, Name, _),
    memberchk(Name, [\+, \=, =, ==, <, >, =<, >=, aggregate_all, length]).

%!  keeps_constraints(+Clauses)
%   It is a mistake if the program of these clauses breaks a constraint.
keeps_constraints(Clauses) :-
    forall(( nth0(Number, Clauses, clause(Term, _, _, _)), describes(Number, Term, Fact) ),
           ( Fact =.. [Name | Arguments], length(Arguments, Arity), helper(Name, Arity, plain(bias), Stored),
             store(plain(bias), Stored, Arguments, true, _, at(3, 1))
           )),
    forall(biased('broken constraint', [Line]),
           mistake(at(1, Line), "the best program breaks this constraint, and learn cannot search under \c
                                 constraints; leave it out, or narrow the body_preds or their types", [])).

describes(Number, Term, Fact) :-
    head_and_body(Term, Head, Body), ( Body == true -> Goals = [] ; tuple_items(Body, Goals) ),
    term_variables(Term, Variables),
    (   Fact = clause(Number)
    ;   length(Goals, Size), Fact = body_size(Number, Size)
    ;   nth0(Index, Variables, _), Fact = clause_var(Number, Index)
    ;   ( Word = head_literal, Goal = Head ; Word = body_literal, member(Goal, Goals) ),
        ( Goal = (\+ Literal) -> true ; Literal = Goal ),
        Literal =.. [Name | Arguments], length(Arguments, Arity), maplist(numbered(Variables), Arguments, Numbers),
        (   comma_list(Tuple, Numbers), Fact =.. [Word, Number, Name, Arity, Tuple]
        ;   biased(type, [Pool, Tuple]), pooled(Pool, Name), tuple_items(Tuple, Types), length(Types, Arity),
            nth0(Position, Types, Type), nth0(Position, Numbers, Index), Fact = var_type(Number, Index, Type)
        )
    ).

numbered(Variables, Argument, Number) :-
    ( nth0(Number, Variables, Same), Same == Argument -> true ; Number = constant(Argument) ).
