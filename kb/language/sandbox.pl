:- module(sandbox_of_rules,
          [ resolve_body/5, helper/4, reserved/1, grounding/0, swallowed/0 ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module('../vocabulary', []).
:- use_module(builtins).
:- use_module(constants).
:- use_module(mistakes).

/** <module> Binding each goal of a rule file to something that it may call

A goal is a control construct, a helper of the file's scope, vocabulary or an
allowed built-in; anything else is a mistake. Goals that are only known when the
rule runs go through the same resolver then. The result is plain Prolog, which
checking runs as it is and the grounder interprets.
*/

:- dynamic
    helper/4,       % Name, Arity, Scope, Name in the module rule_code
    tabled/1,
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
    (   builtin(Name/Arity, system, _) -> true
    ;   memberchk(Name, [',', ;, ->, *->, \+, !, :, :-, -->, =>, ?-, '|', '[|]', call, >>]) -> true
    ;   memberchk(Name/Arity, [once/1, ignore/1, not/1, forall/2])
    ).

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
control((A -> B), [A-RA, B-RB], (RA -> RB)).
control((A *-> B), [A-RA, B-RB], (RA *-> RB)).
control(\+ A, [A-RA], \+ RA).
control(not(A), [A-RA], \+ RA).
control(once(A), [A-RA], (RA -> true)).
control(ignore(A), [A-RA], (RA -> true ; true)).
control(forall(A, B), [A-RA, B-RB], \+ (RA, \+ RB)).

resolve_call(Name, Arity, Arguments, _, Scope-_, _, rule_code:Goal) :-
    helper(Name, Arity, Scope, Stored), !,
    Goal =.. [Stored | Arguments].
resolve_call(call, _, [Closure | Extra], _, Where, _, sandbox_of_rules:Goal) :- !,
    length(Extra, Count), Count =< 5,
    check_closure(Closure, Count, Where),
    Goal =.. [closure, Where, Closure | Extra].
resolve_call(Name, Arity, Arguments, _, Scope-_, _, sandbox_of_rules:rule_holds(Scope, Head)) :-
    Scope \= plain(_),
    memberchk(Name/Arity, [forbid/2, avoid/3, prefer/3, at_most/3, at_least/3, require/3, allow/2, choice/2]), !,
    Head =.. [Name | Arguments].
resolve_call(Name, Arity, Arguments, _, Scope-Place, env(_, _, Body), vocabulary:Goal) :-
    vocabulary_word(Scope, Name/Arity), !,
    Goal =.. [Name | Arguments],
    check_constants(Goal, Body, Place),
    ( Goal = chosen(Key, _) -> asks_for_choice(Key, Place) ; true ).
resolve_call(Name, Arity, Arguments, Position, Where, Env, Resolved) :-
    builtin(Name/Arity, Module, Kind),
    Goal =.. [Name | Arguments],
    resolve_builtin(Kind, Module, Goal, Position, Where, Env, Resolved).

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
    ( memberchk(Name, [include, exclude, partition]) -> Count = 1 ; length(Lists, Count) ),
    check_closure(Closure, Count, Where),
    Resolved =.. [Name, sandbox_of_rules:closure(Where, Closure) | Lists].
resolve_builtin(collecting, _, aggregate_all(Spec, Inner, Result), Position, _-Place, Env, Resolved) :-
    nonvar(Spec), tally(Spec, Place, Simple, Evaluate), !,
    argument(2, Inner, Position, branch, Env, Goal),
    Resolved = aggregate:aggregate_all(Simple, (Goal, Evaluate), Result).
resolve_builtin(collecting, Module, Goal, Position, _-Place, Env, Resolved) :-
    Goal =.. [Name, Template, Quantified | Rest],
    quantifiers(Quantified, Inner, Wrapped, sandbox_of_rules:certain(Place, Name, Safe)),
    argument(2, Inner, Position, branch, Env, Safe),
    Collect =.. [Name, Template, Wrapped | Rest],
    (   Name == aggregate_all, \+ ( nonvar(Template), memberchk(Template, [sum(_), bag(_), set(_)]) )
    ->  mistake(Place, "aggregate_all/3 takes count, max, min, sum, bag or set", [])
    ;   Name == findall
    ->  Resolved = sandbox_of_rules:checked(Place, Module, Collect)
    ;   Resolved = sandbox_of_rules:ordering(Place, Module, Collect)
    ).

tally(count, _, count, true).
tally(Spec, Place, Simple, sandbox_of_rules:checked(Place, system, Value is Expression)) :-
    Spec =.. [Name, Expression | Witness],
    memberchk(Name, [max, min]), ( Witness == [] ; Witness = [_] ),
    Simple =.. [Name, Value | Witness].

quantifiers(Goal, Inner, Variable^Wrapped, Core) :-
    nonvar(Goal), Goal = Variable^Rest, !,
    quantifiers(Rest, Inner, Wrapped, Core).
quantifiers(Goal, Goal, Core, Core).

unknown_goal(Name/Arity, Scope, Place) :-
    findall(Word,
            ( ( helper(Known, Count, Scope, _) ; vocabulary_word(Scope, Known/Count) ; builtin(Known/Count, _, _) ),
              format(atom(Word), "~w/~w", [Known, Count])
            ),
            Words),
    format(atom(Asked), "~w/~w", [Name, Arity]),
    (   current_predicate(system:Name/Arity), \+ ( helper(Name, _, Scope, _) ; vocabulary_word(Scope, Name/_) )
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

% An inherited helper may be handed a closure that only the user's file knows.
runnable(Scope-Place, Closure, Extra, Goal) :-
    (   var(Closure) -> mistake(Place, "a goal is still a variable when it is called", []) ; true ),
    catch(resolve_closure(Scope-Place, Closure, Extra, Goal), mistake(_, _, _, _),
          ( outer_scope(Outer), resolve_closure(Outer-Place, Closure, Extra, Goal) )).

resolve_closure(Where, Lambda, Extra, Goal) :-
    nonvar(Lambda), Lambda = (Head >> _), !,
    (   nonvar(Head), Head = Free/_
    ->  copy_term(Lambda, (Free/Parameters >> Body))
    ;   copy_term(Lambda, (Parameters >> Body))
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

% A note that is only known as "the k-th after another" has no place in an order.
placed(Term) :-
    (   grounding, sub_term(Part, Term), compound(Part), Part = '$relative'(_, _)
    ->  throw(refine(slots))
    ;   true
    ).

certain(Place, Name, Goal) :-
    (   grounding -> placed(Goal), certain_answer(Place, Name, Goal) ; call(Goal) ).
