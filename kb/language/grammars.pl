:- module(grammars, [grammar_clause/5, grammar_goal/7]).
:- use_module(mistakes).

/** <module> Turning grammar rules and the bodies of phrase/3 into ordinary clauses and goals

What comes out goes through the sandbox like anything else.
*/

%!  grammar_clause(+Rule, ?Positions, +Place, -Clause, -ClausePositions)
grammar_clause(Rule, Positions, Place, Clause, ClausePositions) :-
    (   subsumes_term(((_, _) --> _), Rule) -> true ; Known = Positions ),  % a pushback would shift them
    (   catch(dcg_translate_rule(Rule, Known, Clause, ClausePositions), error(Error, _), faulty(Error, Place)) -> true
    ;   faulty(failed, Place)
    ).

faulty(Error, Place) :-
    (   ( Error = type_error(_, Part) ; Error = permission_error(_, _, Part) )
    ->  mistake(Place, "a grammar cannot have ~W here; put items in [ ] and goals in { }", [Part, [quoted(true), numbervars(true), max_depth(6)]])
    ;   mistake(Place, "write a grammar rule as name --> body", [])
    ).

%!  grammar_goal(+Body, ?Position, +Place, ?List, ?Rest, -Goal, -GoalPosition)
%   Goal is true when phrase(Body, List, Rest) is.
grammar_goal(Body, Position, Place, List, Rest, Goal, GoalPosition) :-
    grammar_clause((start --> Body), term_position(0, 0, 0, 0, [0-0, Position]), Place, Clause, Positions),
    ( Clause = (start(From, To) :- Translated) -> true ; Clause = start(From, To), Translated = true ),
    (   var(From), var(To), From \== To
    ->  From = List, To = Rest, Goal = Translated, argument_position(2, Positions, GoalPosition)
    ;   Goal = (From = List, To = Rest, Translated)
    ).
