:- module(completions, [known_word/3]).
:- use_module(library(lists)).
:- use_module(directives, []).
:- use_module(intents, []).
:- use_module(sandbox).

/** <module> The words that an editor offers in a rule file
*/

%!  known_word(-Name, -Arity, -Kind)
%   Kind is head, directive, word for the vocabulary, or helper for those of the set in use.
known_word(Name, Arity, head) :- intents:head_usage(Name/Arity, _).
known_word(Name, Arity, directive) :-
    directives:usage(Name, _), clause(directives:directive(Written, _), _), functor(Written, Name, Arity).
known_word(Name, Arity, word) :- module_property(vocabulary, exports(Words)), member(Name/Arity, Words).
known_word(Name, Arity, helper) :- sandbox_of_rules:outer_scope(File), helper(Name, Arity, File, _).
