:- module(sandbox_of_rules,
          [ resolve_body/5, helper/4, reserved/1, vocabulary_word/2, is_head/1,
            grounding/0, swallowed/0, tabled/1, in_recursion/3, forget_tables/0 ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module('../vocabulary', []).
:- use_module(builtins).
:- autoload(collectors, [goal_argument/2, known_too_late/3, collected/6]).
:- use_module(constants).
:- autoload(grammars, [grammar_goal/7]).
:- use_module(mistakes).
:- autoload(refusals, [refused/2]).

/** <module> Binding each goal of a rule file to something that it may call

A goal is a control construct, a helper of the file's scope, vocabulary or an
allowed built-in; anything else is a mistake. Goals that are only known when the
rule runs go through the same resolver then. The result is plain Prolog, which
checking runs as it is and the grounder interprets.
*/

:- dynamic
    helper/4,       % Name, Arity, Scope, Name in the module rule_code
    tabled/1,       % Name/Arity in the module rule_code
    in_recursion/3, % Place, Stored/Arity, Table: a closure there calls the table of that helper
    grounding/0,    % the grounder is running
    swallowed/0.    % it met arithmetic without a result on some assumption

:- multifile
    rule_goal/3,    % Scope, Head, Goal: Goal proves a forbid/2 or the like
    outer_scope/1,  % the scope of the file that the user named
    asks_for_choice/2,  % Key, Place: told of each chosen/2
    certain_answer/3.

%!  resolve_body(+Scope, +Source, +Body, ?Positions, -Resolved)
resolve_body(Scope, Source, Body, Positions, Resolved) :-
    resolve(Body, Positions, top, env(Scope, Source, Body), Resolved).

%!  reserved(+Indicator)
%   A rule file cannot define this predicate.
reserved(Name/Arity) :-
    (   core(Name/Arity) -> true
    ;   memberchk(Name, [',', ;, ->, *->, \+, !, :, :-, -->, =>, ?-, '|', '[|]', call, >>]) -> true
    ;   memberchk(Name/Arity, [once/1, ignore/1, not/1, forall/2])
    ).

%!  forget_tables
%   A table is only true of one score, with its setting and choices.
forget_tables :- ( tabled(_) -> abolish_module_tables(rule_code) ; true ).

% Depth is top while a cut would cut the whole clause.
resolve(Goal, Position, _, Env, sandbox_of_rules:closure(Scope-Place, Goal)) :-
    var(Goal), !,
    located(Env, Position, Scope, Place).
resolve((A, B), Position, Depth, Env, (RA, RB)) :- !,
    argument(1, A, Position, Depth, Env, RA), argument(2, B, Position, Depth, Env, RB).
resolve(!, Position, Depth, Env, Cut) :- !,
    (   Depth == top -> Cut = !
    ;   located(Env, Position, _, Place), Cut = (sandbox_of_rules:cut_in_branch(Place), !)
    ).
resolve(Goal, Position, _, Env, Resolved) :-
    control(Goal, Parts, Resolved), !,
    foldl(part(Position, Env), Parts, 1, _).
resolve(Goal, Position, _, Env, Resolved) :-
    located(Env, Position, Scope, Place),
    (   \+ callable(Goal) -> mistake(Place, "~q is not a goal", [Goal])
    ;   compound(Goal), compound_name_arity(Goal, Name, 0) -> mistake(Place, "write ~q without ()", [Name])
    ;   Goal = _:_ -> mistake(Place, "rule files cannot name modules", [])
    ;   Goal =.. [Name | Arguments], length(Arguments, Arity),
        (   resolve_call(Name, Arity, Arguments, Position, Scope-Place, Env, Found)
        ->  Resolved = Found
        ;   unknown_goal(Name/Arity, Scope, Place)
        )
    ).

located(env(Scope, Source, _), Position, Scope, Place) :- place(Source, Position, Place).

argument(Index, Goal, Position, Depth, Env, Resolved) :-
    argument_position(Index, Position, Inner),
    resolve(Goal, Inner, Depth, Env, Resolved).

part(Position, Env, Goal-Resolved, Index, Next) :-
    argument(Index, Goal, Position, branch, Env, Resolved),
    Next is Index + 1.

control((A ; B), [A-RA, B-RB], (RA ; RB)) :- \+ ( nonvar(A), ( A = once(_) ; A = ignore(_) ) ), !.
control((A ; B), [A-RA, B-RB], ((RA, true) ; RB)).
control('|'(A, B), Parts, Resolved) :- control((A ; B), Parts, Resolved).
control((A -> B), [A-RA, B-RB], (RA -> RB)).
control((A *-> B), [A-RA, B-RB], (RA *-> RB)).
control(\+ A, [A-RA], \+ RA).
control(not(A), [A-RA], \+ RA).
control(once(A), [A-RA], (RA -> true)).
control(ignore(A), [A-RA], (RA -> true ; true)).
control(forall(A, B), [A-RA, B-RB], \+ (RA, \+ RB)).

resolve_call(Name, Arity, Arguments, _, Scope-Place, _, rule_code:Goal) :-
    helper(Name, Arity, Scope, Stored), !,
    ( in_recursion(Place, Stored/Arity, Table) -> Goal =.. [Table | Arguments] ; Goal =.. [Stored | Arguments] ).
resolve_call(Name, _, [Head, Body | Extra], Position, Where, Env, Resolved) :-
    Lambda =.. [Name, Head, Body], is_lambda(Lambda), !,
    resolve_call(call, _, [Lambda | Extra], Position, Where, Env, Resolved).
resolve_call(call, _, [Closure | Extra], _, Where, _, sandbox_of_rules:Goal) :- !,
    length(Extra, Count), Count =< 7,
    check_closure(Closure, Count, Where),
    Goal =.. [closure, Where, Closure | Extra].
resolve_call(Name, Arity, Arguments, _, Scope-_, _, sandbox_of_rules:rule_holds(Scope, Head)) :-
    Scope \= plain(_), is_head(Name/Arity), !,
    Head =.. [Name | Arguments].
resolve_call(Name, Arity, Arguments, _, Scope-Place, env(_, _, Body), vocabulary:Goal) :-
    vocabulary_word(Scope, Name/Arity), !,
    Goal =.. [Name | Arguments],
    check_constants(Goal, Body, Place),
    ( Goal = chosen(Key, _) -> asks_for_choice(Key, Place) ; true ).
resolve_call(Name, Arity, Arguments, Position, Where, Env, Resolved) :-
    allowed_builtin(Where, Name/Arity, Module, Kind), load_module(Module),
    Goal =.. [Name | Arguments],
    resolve_builtin(Kind, Module, Goal, Position, Where, Env, Resolved).

is_head(Indicator) :-
    memberchk(Indicator, [forbid/2, avoid/3, prefer/3, at_most/3, at_least/3, require/3, allow/2, choice/2]).

% The learner keeps answers as plain terms, so in its scopes no goal may wait.
allowed_builtin(Scope-_, Indicator, Module, Kind) :- builtin(Indicator, Module, Kind), \+ ( Kind == constraint, Scope = plain(_) ).

% A scope plain(_) has only what any Prolog has.
vocabulary_word(Scope, Indicator) :-
    Scope \= plain(_), module_property(vocabulary, exports(Words)), member(Indicator, Words).

resolve_builtin(plain, Module, Goal, _, _, _, Module:Goal).
resolve_builtin(checked, Module, Goal, _, _-Place, _, sandbox_of_rules:checked(Place, Module, Goal)) :-
    (   functor(Goal, Name, 2), memberchk(Name, [is, <, >, =<, >=, =:=, =\=]),
        sub_term(Part, Goal), callable(Part), functor(Part, Function, _),
        memberchk(Function, [random, random_float, cputime, realtime])
    ->  mistake(Place, "~w is not allowed: a rule must give the same answer every time", [Function])
    ;   true
    ).
resolve_builtin(ordering, Module, Goal, _, _-Place, _, sandbox_of_rules:ordering(Place, Module, Goal)).
resolve_builtin(mapping, Module, Goal, _, Where, _, Module:Resolved) :-
    Goal =.. [Name, Closure | Lists],
    closure_arguments(Name, Lists, Count), check_closure(Closure, Count, Where),
    Resolved =.. [Name, sandbox_of_rules:closure(Where, Closure) | Lists].
resolve_builtin(constraint, Module, Goal, _, _-Place, _, Resolved) :-
    Constraint = sandbox_of_rules:constraint(Place, Module, Goal),
    (   Goal = labeling(_, _)
    ->  load_module(guarded), Resolved = (sandbox_of_rules:checked(Place, guarded, Goal), Constraint)
    ;   Resolved = Constraint
    ).
resolve_builtin(grammar, _, Phrase, Position, Where, Env, Resolved) :-
    ( Phrase = phrase(Body, List) -> Rest = [] ; Phrase = phrase(Body, List, Rest) ),
    (   var(Body) -> when_called(Body, Phrase, Where, Resolved)
    ;   Where = _-Place, argument_position(1, Position, Inner),
        grammar_goal(Body, Inner, Place, List, Rest, Goal, GoalPosition),
        resolve(Goal, GoalPosition, branch, Env, Plain),
        (   sub_term(Cut, Body), Cut == ! -> Resolved = sandbox_of_rules:closure(Where, Goal)
        ;   ( Plain = (_ -> _) ; Plain = (_ *-> _) ) -> Resolved = (Plain, true)
        ;   Resolved = Plain
        )
    ).
resolve_builtin(collecting, _, Collector, Position, Where, Env, Resolved) :-
    goal_argument(Collector, Index), arg(Index, Collector, Argument), argument_position(Index, Position, Outer),
    quantifiers(Argument, Outer, Quantified, Written, Inner),
    resolve(Written, Inner, branch, Env, Goal),
    ( Collector = foreach(_, Test) -> argument(2, Test, Position, branch, Env, _) ; true ),
    (   known_too_late(Collector, Written, Variable) -> when_called(Variable, Collector, Where, Resolved)
    ;   collected(Collector, Where, Quantified, Written, Goal, Resolved)
    ).

closure_arguments(Name, Lists, Count) :-
    length(Lists, Length),
    ( memberchk(Name/Length-Own, [include/2-1, exclude/2-1, partition/3-1, partition/4-2, predsort/2-3]) -> Count = Own ; Count = Length ).

quantifiers(Goal, Position, [Variables | Quantified], Core, CorePosition) :-
    nonvar(Goal), Goal = Variables^Rest, !,
    argument_position(2, Position, Inner), quantifiers(Rest, Inner, Quantified, Core, CorePosition).
quantifiers(Goal, Position, [], Goal, Position).

% Goal is resolved when it is called, by which time Variable must have a value.
when_called(Variable, Goal, Where,
            ( var(Variable) -> sandbox_of_rules:closure(Where, Variable) ; sandbox_of_rules:closure(Where, Goal) )).

unknown_goal(Name/Arity, Scope, Place) :-
    findall(Word,
            ( ( helper(Known, Count, Scope, _) ; vocabulary_word(Scope, Known/Count) ; allowed_builtin(Scope-Place, Known/Count, _, _) ),
              format(atom(Word), "~w/~w", [Known, Count])
            ),
            Words),
    format(atom(Asked), "~w/~w", [Name, Arity]),
    (   refused(Name, Reason), \+ helper(Name, _, Scope, _), \+ ( Name == include, Arity > 1 )
    ->  mistake(Place, "~w is not allowed: ~w", [Asked, Reason])
    ;   current_predicate(system:Name/Arity), \+ ( helper(Name, _, Scope, _) ; vocabulary_word(Scope, Name/_) )
    ->  mistake(Place, "~w is not allowed: rules may only call pure predicates, \c
                        which touch no file, program or database", [Asked])
    ;   mistake(Place, "unknown predicate ~w", [Asked], Asked, Words)
    ).

                /*******************************
                *           CLOSURES           *
                *******************************/

% Reports what can be known to be wrong before the rule runs.
check_closure(Closure, Count, Where) :-
    (   var(Closure) -> true
    ;   length(Extra, Count), \+ \+ resolve_closure(Where, Closure, Extra, _)
    ).

closure(W, C) :- runnable(W, C, [], Goal), call(Goal).
closure(W, C, A) :- runnable(W, C, [A], Goal), call(Goal).
closure(W, C, A, B) :- runnable(W, C, [A, B], Goal), call(Goal).
closure(W, C, A, B, D) :- runnable(W, C, [A, B, D], Goal), call(Goal).
closure(W, C, A, B, D, E) :- runnable(W, C, [A, B, D, E], Goal), call(Goal).
closure(W, C, A, B, D, E, F) :- runnable(W, C, [A, B, D, E, F], Goal), call(Goal).
closure(W, C, A, B, D, E, F, G) :- runnable(W, C, [A, B, D, E, F, G], Goal), call(Goal).
closure(W, C, A, B, D, E, F, G, H) :- runnable(W, C, [A, B, D, E, F, G, H], Goal), call(Goal).

% An inherited helper may be handed a closure that only the user's file knows.
runnable(Scope-Place, Closure, Extra, Goal) :-
    (   var(Closure) -> mistake(Place, "a goal is still a variable when it is called", []) ; true ),
    catch(resolve_closure(Scope-Place, Closure, Extra, Goal), mistake(_, _, _, _),
          ( outer_scope(Outer), resolve_closure(Outer-Place, Closure, Extra, Goal) )).

is_lambda(_ >> _).
is_lambda(Free/_) :- nonvar(Free), memberchk(Free, [{}, {_}]).

resolve_closure(Where, Closure, Extra, sandbox_of_rules:Goal) :-
    var(Closure), !,
    Goal =.. [closure, Where, Closure | Extra].
resolve_closure(Where, Lambda, Extra, Goal) :-
    is_lambda(Lambda), !,
    (   Lambda = Free/_ -> Parameters = [], copy_term_nat(Lambda, Free/Body)
    ;   Lambda = (Head >> _), nonvar(Head), Head = Free/_
    ->  copy_term_nat(Lambda, (Free/Parameters >> Body))
    ;   copy_term_nat(Lambda, (Parameters >> Body))
    ),
    Where = _-Place,
    (   is_list(Parameters), same_length(Parameters, Taken), append(Taken, Rest, Extra)
    ->  resolve_closure(Where, Body, Rest, Inner), Goal = (Parameters = Taken, Inner)
    ;   mistake(Place, "the parameters of this lambda do not match its use", [])
    ).
resolve_closure(Scope-Place, Closure, Extra, Goal) :-
    (   Extra \== [], callable(Closure), Closure \= _:_
    ->  Closure =.. Given, append(Given, Extra, All), Whole =.. All
    ;   Whole = Closure
    ),
    resolve(Whole, _, branch, env(Scope, Place, true), Goal).

rule_holds(Scope, Head) :- rule_goal(Scope, Head, Goal), call(Goal).

                /*******************************
                *      WRAPPERS OF GOALS       *
                *******************************/

cut_in_branch(_).

checked(Place, Module, Goal) :-
    catch(Module:Goal, error(Error, Context), failed(Error, Context, Place, Goal)).

% The grounder tries assumptions that the rest of the rule may rule out.
failed(evaluation_error(_), _, _, _) :- grounding, !, ( swallowed -> true ; assertz(swallowed) ), fail.
failed(resource_error(What), Context, _, _) :- !, throw(error(resource_error(What), Context)).
failed(Error, _, Place, Goal) :- explain_error(Place, Goal, Error).

ordering(Place, Module, Goal) :- placed(Goal), checked(Place, Module, Goal).

constraint(Place, Module, Goal) :- checked(Place, Module, Goal).

% A note that is only known as "the k-th after another" has no place in an order.
placed(Term) :-
    (   grounding, sub_term(Part, Term), compound(Part), Part = '$relative'(_, _, _)
    ->  throw(refine(slots))
    ;   true
    ).

certain(Place, Name, Goal) :-
    (   grounding -> placed(Goal), certain_answer(Place, Name, Goal) ; call(Goal) ).
