:- module(spelling, [reads_spelling/0]).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(rule_sets).
:- use_module(sandbox).

/** <module> Whether the rules in use can tell G sharp from A flat

It follows every name that a rule mentions, since a name may be called through
maplist/3 or call/2. So it may say yes in vain, but never says no wrongly.
*/

reads_spelling :-
    findall(Stored, rule(_, defined(_, Stored, _), _), Rules),
    reaches_spelling(Rules, Rules).

reaches_spelling([Name | Waiting], Seen) :-
    findall(Part, ( body_of(Name, Body), sub_term(Part, Body), callable(Part) ), Parts),
    (   member(Part, Parts), asks_about(Part, Relation), \+ by_key_number(Relation)
    ->  true
    ;   findall(Next, ( member(Part, Parts), functor(Part, Word, _, _), meant_by(Word, Next) ), Found),
        sort(Found, Named), subtract(Named, Seen, New),
        append(New, Waiting, Later), append(New, Seen, All), reaches_spelling(Later, All)
    ).

body_of(Name, Body) :-
    member(Module, [rule_code, vocabulary, answers]),
    current_predicate(Module:Name/Arity), functor(Head, Name, Arity),
    \+ predicate_property(Module:Head, imported_from(_)), \+ predicate_property(Module:Head, foreign),
    clause(Module:Head, Body).

meant_by(Word, Word) :- atom(Word).
meant_by(Word, Stored) :- helper(Word, _, _, Stored).

asks_about(pitched(Relation, _, _), Relation).
asks_about(related(Relation, _, _, _), Relation).

by_key_number(Relation) :- memberchk(Relation, [midi_of, class_of, semitones_between, direction_between]).
