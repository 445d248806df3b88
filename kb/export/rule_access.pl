:- module(discant_rules, [read_lines/2, offer_rules/0]).
:- use_module(library(lists)).
:- use_module('../language/guarded', []).
:- use_module('../language/layers').
:- use_module('../language/rule_library', []).
:- use_module('../language/queries', []).
:- use_module('../language/rule_sets').
:- use_module('../language/sandbox').
:- use_module(toplevel, [offer/2]).

/** <module> The helpers and findings of a rule set, at the prompt of an exported score
*/

read_lines(File, Lines) :- atomic_list_concat(Lines, '\n', Joined), atom_string(Joined, Text), read_rule_file(File, Text, _).

offer_rules :-
    once(sandbox_of_rules:outer_scope(Scope)),
    forall(( ( head(Name/Arity) ; helper(Name, Arity, Scope, _) ), functor(Head, Name, Arity) ),
           offer(Head, discant_rules:answer(Scope, Head))).

head(Head) :- member(Head, [forbid/2, avoid/3, prefer/3, at_most/3, at_least/3, require/3, allow/2, choice/2]).

% As a query runs it, and in the same sandbox.
answer(Scope, Goal) :-
    catch(( resolve_body(Scope, at(query, 1), Goal, _, Resolved), queries:as_findings(Resolved, Runnable), call(Runnable) ),
          mistake(_, Message, _, _),
          throw(error(format('~w', [Message]), _))).
