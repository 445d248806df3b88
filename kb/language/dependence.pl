:- module(dependence, [rules_read/1]).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(rule_sets).
:- use_module(sandbox).

/** <module> What the rules in use can depend on

It follows every name that a rule mentions, since a name may be called through
maplist/3 or call/2. So it may say yes in vain, but never says no wrongly.
*/

%!  rules_read(+Aspect)
%   Some rule may read the key, the species, or the spelling that tells G sharp from A flat.
rules_read(Aspect) :-
    findall(Stored, rule(_, defined(_, Stored, _), _), Rules),
    reaches(Aspect, Rules, Rules).

reaches(Aspect, [Name | Waiting], Seen) :-
    findall(Part, ( body_of(Name, Body), sub_term(Part, Body), callable(Part) ), Parts),
    (   member(Part, Parts), reads(Part, Aspect)
    ->  true
    ;   findall(Next, ( member(Part, Parts), functor(Part, Word, _, _), meant_by(Word, Next) ), Found),
        sort(Found, Named), subtract(Named, Seen, New),
        append(New, Waiting, Later), append(New, Seen, All), reaches(Aspect, Later, All)
    ).

body_of(Name, Body) :-
    member(Module, [rule_code, vocabulary, answers]),
    current_predicate(Module:Name/Arity), functor(Head, Name, Arity),
    \+ predicate_property(Module:Head, imported_from(_)), \+ predicate_property(Module:Head, foreign),
    clause(Module:Head, Body).

meant_by(Word, Word) :- atom(Word).
meant_by(Word, Stored) :- helper(Word, _, _, Stored).

reads(mode(_, _), key).
reads(species(_, _), species).
reads(pitched(Relation, _, _), spelling) :- \+ by_key_number(Relation).
reads(related(Relation, _, _, _), spelling) :- \+ by_key_number(Relation).

by_key_number(Relation) :- atom(Relation), memberchk(Relation, [midi_of, class_of, semitones_between, direction_between]).
