:- module(choices, [check_key/3, key_text/2, check_independent/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(mistakes).
:- use_module(sandbox).

/** <module> Mistakes in the use of choice/2 and chosen/2
*/

%!  check_key(?Key, +Keys, +Place)
%   Some head of choice/2, of which Keys lists the first arguments, can match the Key of a chosen/2.
check_key(Key, Keys, Place) :-
    (   ( var(Key) ; \+ \+ memberchk(Key, Keys) ) -> true
    ;   key_text(Key, Word), maplist(key_text, Keys, Known),
        mistake(Place, "no choice has the key ~w; choice(Key, Value) lists the values that chosen/2 may give",
                [Word], Word, Known)
    ).

key_text(Key, Word) :-
    copy_term_nat(Key, Copy), term_variables(Copy, Variables), maplist(=('$VAR'('_')), Variables),
    format(atom(Word), "~W", [Copy, [quoted(true), numbervars(true), spacing(next_argument), max_depth(8)]]).

%!  check_independent(+Resolved, +Place)
%   The body of a choice does not reach chosen/2.
check_independent(Body, Place) :-
    (   reaches_chosen([Body], [])
    ->  mistake(Place, "the values of a choice cannot depend on chosen/2; list them all, \c
                        and forbid the combinations that you do not want", [])
    ;   true
    ).

reaches_chosen([Body | Waiting], Seen) :-
    findall(Goal, called(Body, Goal), Goals),
    (   member(Goal, Goals), Goal = chosen(_, _) -> true
    ;   findall(Name/Arity, ( member(Goal, Goals), functor(Goal, Name, Arity, _) ), Found),
        sort(Found, Called), subtract(Called, Seen, New), append(New, Seen, All),
        findall(Next, ( member(Name/Arity, New), stored_body(Name, Arity, Next) ), Bodies),
        append(Bodies, Waiting, Later), reaches_chosen(Later, All)
    ).

stored_body(Name, Arity, Body) :-
    current_predicate(rule_code:Name/Arity), functor(Head, Name, Arity),
    predicate_property(rule_code:Head, implementation_module(rule_code)), clause(rule_code:Head, Body).

called(Body, Goal) :-
    sub_term(Part, Body), callable(Part),
    (   Part = rule_holds(Scope, Head)
    ->  nonvar(Head), sandbox_of_rules:rule_goal(Scope, Head, Inner), called(Inner, Goal)
    ;   compound(Part), compound_name_arguments(Part, closure, [Where, Closure | _])
    ->  ground(Where), nonvar(Closure), between(0, 7, Count), length(Extra, Count),
        catch(sandbox_of_rules:resolve_closure(Where, Closure, Extra, Inner), mistake(_, _, _, _), fail),
        called(Inner, Goal)
    ;   Part = vocabulary:Word
    ->  nonvar(Word), Goal = Word
    ;   \+ functor(Part, chosen, _, _), Goal = Part
    ).
