:- module(programs,
          [ forget_programs/0, load_plain/3, load_clauses/2, declare_predicate/4, has_rule/1, ignorable/1,
            head_and_body/3, tuple_items/2, quoted/2, no_capital/1, doubtful_capital/2
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../language/mistakes').
:- use_module('../language/reader').
:- use_module('../language/rule_sets', [store/6]).
:- use_module('../language/sandbox').

/** <module> The files of a learning task, as plain Prolog in the sandbox
*/

:- dynamic has_rule/1.      % Name/Arity

forget_programs :- retractall(has_rule(_)).

%!  load_plain(+File, +Text, -Clauses)
%   Adds Text to the background.
load_plain(File, Text, Clauses) :-
    read_clauses(File, Text, lenient, Clauses, _), load_clauses(plain(background), Clauses).

load_clauses(Scope, Clauses) :-
    forall(member(Clause, Clauses), declare(Scope, Clause)),
    forall(( member(Clause, Clauses), Clause \= clause((:- _), _, _, _) ), define(Scope, Clause)).

ignorable(Term) :-
    nonvar(Term), Term = (:- Directive), nonvar(Directive),
    memberchk(Directive, [discontiguous(_), style_check(_), use_module(library(_)), use_module(library(_), _)]).

declare(Scope, clause(Term, _, Source, _)) :-
    place(Source, _, Place),
    (   ignorable(Term) -> true
    ;   nonvar(Term), Term = (:- Directive)
    ->  (   ground(Directive), Directive = dynamic(Tuple), tuple_items(Tuple, Items), maplist(indicator, Items)
        ->  forall(member(Name/Arity, Items), declare_predicate(Scope, Name, Arity, Place))
        ;   subsumes_term(table(_), Directive)
        ->  mistake(Place, "tabling is not supported; leave this out, or write the answers as facts", [])
        ;   mistake(Place, "this directive cannot be run: a task is only facts and pure rules", [])
        )
    ;   head_and_body(Term, Head, _), callable(Head), \+ ( compound(Head), compound_name_arity(Head, _, 0) )
    ->  functor(Head, Name, Arity), declare_predicate(Scope, Name, Arity, Place)
    ;   mistake(Place, "this is not a clause", [])
    ).

indicator(Name/Arity) :- atom(Name), integer(Arity), between(0, 100, Arity).

declare_predicate(Scope, Name, Arity, Place) :-
    (   helper(Name, Arity, Scope, _) -> true
    ;   reserved(Name/Arity), \+ ( current_predicate(system:Name/Arity), functor(Head, Name, Arity), \+ predicate_property(system:Head, iso) )
    ->  mistake(Place, "~w/~w: Prolog reserves this name; choose another", [Name, Arity])
    ;   format(atom(Stored), "~w ~w", [Scope, Name]), assertz(helper(Name, Arity, Scope, Stored)),
        dynamic(rule_code:Stored/Arity)
    ).

head_and_body(Term, Head, Body) :- ( nonvar(Term), Term = (Head :- Body) -> true ; Head = Term, Body = true ).

define(Scope, clause(Term, Positions, Source, _)) :-
    head_and_body(Term, Head, Body), Head =.. [Name | Arguments], length(Arguments, Arity),
    ( Body == true -> true ; argument_position(2, Positions, BodyPositions) ),
    ( ( Body == true, ground(Head) ; has_rule(Name/Arity) ) -> true ; assertz(has_rule(Name/Arity)) ),
    helper(Name, Arity, Scope, Stored),
    store(Scope, Stored, Arguments, Body, BodyPositions, Source).

quoted(Term, Text) :- format(string(Text), "~W", [Term, [quoted(true), priority(999)]]).

tuple_items(Tuple, Items) :-
    (   is_list(Tuple) -> Items = Tuple
    ;   nonvar(Tuple), Tuple = (First, Rest) -> Items = [First | More], tuple_items(Rest, More)
    ;   Items = [Tuple]
    ).

                /*******************************
                *    NAMES THAT ARE VARIABLES  *
                *******************************/

%!  no_capital(+Clause)
%   It is a mistake if a variable of the head gets no value from the body.
no_capital(Clause) :-
    Clause = clause(Term, _, Source, _),
    (   \+ ground(Term), named_clause(Clause, Head, Body, Names), member(Name = Variable, Names),
        \+ sub_atom(Name, 0, _, _, '_'), occurs(Variable, Head), \+ occurs(Variable, Body)
    ->  place(Source, _, Place), downcase_atom(Name, Lower),
        mistake(Place, "~w starts with a capital, and a capital makes a variable; write ~w, or '~w' in quotes",
                [Name, Lower, Name])
    ;   true
    ).

%!  doubtful_capital(+Clause, -LineAndName)
%   A fact such as loud(Trumpet), which holds of everything.
doubtful_capital(Clause, [Line, Name]) :-
    Clause = clause(Term, _, source(_, Line, _, _), _), \+ ground(Term),
    named_clause(Clause, Head, true, Names), Head =.. [_ | Arguments], \+ ( member(Part, Arguments), compound(Part) ),
    member(Name = Variable, Names), atom_length(Name, Length), Length > 2, \+ sub_atom(Name, 0, _, _, '_'),
    include(==(Variable), Arguments, [_]), !.

named_clause(clause(_, _, source(_, _, _, Text), _), Head, Body, Names) :-
    term_string(Term, Text, [variable_names(Names)]), head_and_body(Term, Head, Written), Body = Written.

occurs(Variable, Term) :- term_variables(Term, Variables), member(Same, Variables), Same == Variable, !.
