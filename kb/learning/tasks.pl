:- module(tasks, [load_task/4, whole_relation/3, called/6, constant_text/2, covered/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../language/mistakes').
:- use_module('../language/reader').
:- use_module('../language/rule_sets', [forget_rules/0]).
:- use_module('../language/sandbox').
:- use_module(bias).
:- use_module(programs).

/** <module> A learning task: its background as plain Prolog in the sandbox, and its constants by number

The files are numbered: 0 is bk.pl, 1 bias.pl, 2 exs.pl and 3 the learned program.
*/

:- dynamic
    constant/2,     % Number, Term
    numbered/3,     % Hash, Term, Number
    relation/4,     % Number, Name, Arguments, Goal
    example/1.

most_answers(200 000).
inferences_a_call(1 000 000).

%!  load_task(+Background, +Bias, +Examples, -Description)
load_task(Background, Bias, Examples, [Heads, Bodies, Signatures, Limits, Rows, Doubtful]) :-
    forget_rules, forget_programs, flag(constants, _, 0),
    maplist(retractall, [constant(_, _), numbered(_, _, _), relation(_, _, _, _), example(_)]),
    load_plain(0, Background, Known), convlist(doubtful_capital, Known, Doubtful),
    load_bias(Bias),
    findall([Text, Arity], ( declared_predicate(head_pred, Name, Arity), head_is_new(Name, Arity), quoted(Name, Text) ), Heads),
    findall(Name/Arity, declared_predicate(body_pred, Name, Arity), Listed), list_to_set(Listed, Indicators),
    findall([Text, Arity, Number],
            ( nth0(Number, Indicators, Name/Arity), quoted(Name, Text),
              ( memberchk([Text, Arity], Heads) -> true ; know_relation(Number, Name, Arity) )
            ),
            Bodies),
    findall([Kind, Text, Words],
            ( member(Kind, [type, direction]), biased(Kind, [Pool, Tuple]), pooled(Pool, Name), quoted(Name, Text),
              tuple_items(Tuple, Items), maplist(quoted, Items, Words)
            ),
            Signatures),
    findall([Name, Shown],
            ( member(Name, [max_vars, max_body, max_clauses]), biased(Name, [Value]),
              ( integer(Value) -> Shown = Value ; quoted(Value, Shown) )
            ),
            Limits),
    read_clauses(2, Examples, lenient, Clauses, _),
    convlist(example_row, Clauses, Rows).

declared_predicate(Kind, Name, Arity) :-
    biased(Kind, [Pool, Arity]), pooled(Pool, Name),
    (   atom(Name), integer(Arity), between(0, 100, Arity) -> true
    ;   mistake(at(1, 0), "~w(~q, ~q) needs a name and a number of arguments", [Kind, Name, Arity])
    ).

head_is_new(Name, Arity) :-
    (   ( helper(Name, Arity, plain(background), Stored), functor(Goal, Stored, Arity), clause(rule_code:Goal, _) ; reserved(Name/Arity) )
    ->  mistake(at(1, 0), "the head_pred ~q is already defined, in bk.pl or by Prolog", [Name/Arity])
    ;   true
    ).

know_relation(Number, Name, Arity) :-
    length(Arguments, Arity), Call =.. [Name | Arguments],
    catch(resolve_body(plain(background), at(1, 0), Call, _, Goal), mistake(Place, _, Asked, Known),
          mistake(Place, "bk.pl does not define the body_pred ~q", [Name/Arity], Asked, Known)),
    assertz(relation(Number, Name, Arguments, Goal)).

example_row(Clause, [Line, Positive, Text, Numbers]) :-
    Clause = clause(Term, _, Source, _),
    \+ ignorable(Term), no_capital(Clause),
    place(Source, _, Place), Place = at(_, Line),
    (   ground(Term), Term =.. [Sign, Example], nth0(Positive, [neg, pos], Sign), callable(Example)
    ->  Example =.. [Name | Arguments], quoted(Name, Text), maplist(number_of, Arguments, Numbers),
        assertz(example(Example))
    ;   mistake(Place, "an example is pos(...) or neg(...), without variables", [])
    ).

                /*******************************
                *            TABLES            *
                *******************************/

number_of(Term, Number) :-
    term_hash(Term, Hash),
    (   numbered(Hash, Term, Known) -> Number = Known
    ;   flag(constants, Number, Number + 1), assertz(numbered(Hash, Term, Number)), assertz(constant(Number, Term))
    ).

constant_text(Number, Text) :- constant(Number, Term), quoted(Term, Text).

%!  whole_relation(+Number, -IsFacts, -Rows)
%   Rows is none if the predicate cannot be called with nothing bound.
whole_relation(Number, IsFacts, Rows) :-
    relation(Number, Name, Arguments, Goal), length(Arguments, Arity),
    ( helper(Name, Arity, plain(background), _), \+ has_rule(Name/Arity) -> IsFacts = 1 ; IsFacts = 0 ),
    most_answers(Most), outcome(Arguments, Goal, Most, Outcome),
    ( Outcome = answers(Answers) -> maplist(maplist(number_of), Answers, Rows) ; Rows = none ).

outcome(Arguments, Goal, Most, Outcome) :-
    inferences_a_call(Budget),
    catch(( call_with_inference_limit(findall(Arguments, limit(Most, ( Goal, small(Arguments) )), Answers), Budget, Result),
            (   ( Result == inference_limit_exceeded ; length(Answers, Most) ) -> Outcome = trouble("does not end")
            ;   \+ ground(Answers) -> Outcome = trouble("leaves an argument unbound")
            ;   sort(Answers, Sorted), Outcome = answers(Sorted)
            )
          ),
          Error, ( caught(Error, Text) -> Outcome = trouble(Text) ; throw(Error) )),
    !.

% A relation over lists can have answers that grow for ever.
small(Term) :- ( term_size(Term, Size), Size < 3000, acyclic_term(Term) -> true ; throw(error(resource_error(size), _)) ).

caught(mistake(at(_, Line), Message, _, _), Text) :- format(string(Text), "goes wrong at line ~w: ~w", [Line, Message]).
caught(error(_, _), "does not end").

%!  called(+Number, +Bound, +Calls, -Rows, -Done, -Trouble)
%   The answers to the first Done calls. Trouble says what was wrong with the next, if there is one.
called(Number, Bound, Calls, Rows, Done, Trouble) :- called(Calls, Number, Bound, Rows, 0, Done, Trouble).

called([], _, _, [], Done, Done, "").
called([Call | Calls], Number, Bound, Rows, Count, Done, Trouble) :-
    relation(Number, _, Arguments, Goal),
    maplist(bind(Arguments), Bound, Call),
    ( same_length(Bound, Arguments) -> Asked = once(Goal) ; Asked = Goal ),
    outcome(Arguments, Asked, 2000, Outcome),
    (   Outcome = answers(Answers)
    ->  maplist(maplist(number_of), Answers, Own), append(Own, Later, Rows),
        Next is Count + 1, called(Calls, Number, Bound, Later, Next, Done, Trouble)
    ;   Outcome = trouble(Trouble), Rows = [], Done = Count
    ).

bind(Arguments, Position, Number) :- nth0(Position, Arguments, Term), constant(Number, Term), !.

%!  covered(+Program, -Covered)
%   Runs the text of a program. Covered lists the examples that it proves, by their constants.
%   It is a mistake if the program breaks a constraint of the bias.
covered(Program, Covered) :-
    load_plain(3, Program, Clauses), keeps_constraints(Clauses),
    once(example(Some)), functor(Some, Name, Arity), functor(Example, Name, Arity), Example =.. [_ | Arguments],
    resolve_body(plain(background), at(3, 1), Example, _, Goal),
    findall(Numbers, ( example(Example), once(Goal), maplist(number_of, Arguments, Numbers) ), Covered).
