:- module(dependence, [rules_read/1, rule_reads/2, goal_reads/2, named_in_rules/2]).
:- use_module(library(aggregate)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module('../pitch').
:- use_module(rule_sets).
:- use_module(sandbox).

/** <module> What the rules in use can depend on

It follows every name that a rule mentions, since a name may be called through
maplist/3 or call/2. So it may say yes in vain, but never says no wrongly.
*/

%!  rules_read(+Aspect)
%   Some rule may read the key, the chords, the species, the names of intervals, or the spelling that tells G sharp from A flat.
rules_read(chords) :- !, once(( rule_part(Part), calls_chord_word(Part) )).
rules_read(Aspect) :-
    findall(Stored, ( rule(_, defined(_, Stored, _), _) ; choice_goal(_, _, _:Goal, _), functor(Goal, Stored, _) ), Rules),
    reaches(Aspect, Rules, Rules).

%!  rule_reads(+Name, +Aspect)
%   The same of one rule. Aspect may also be choices, or subject for the words that read a fugue's subject.
rule_reads(Name, Aspect) :- rule(Name, defined(_, Stored, _), _), reaches(Aspect, [Stored], [Stored]).

%!  goal_reads(+Goal, +Aspect)
%   The same of a query. The rules' choices are made before it runs, so they count too.
goal_reads(Goal, Aspect) :-
    (   choice_goal(_, _, _, _), rules_read(Aspect) -> true
    ;   findall(Name, ( sub_term(Part, Goal), callable(Part), functor(Part, Word, _, _), meant_by(Word, Name) ), Found),
        sort(Found, Names), reaches(Aspect, Names, Names)
    ).

rule_part(Part) :-
    current_predicate(rule_code:Name/Arity), functor(Head, Name, Arity), predicate_property(rule_code:Head, dynamic),
    clause(rule_code:Head, Body), sub_term(Part, Body), compound(Part).

% Chords add unknowns to a score, so a term that only has the name of such a word, as in chosen(root(1), R), must not count.
calls_chord_word(vocabulary:Goal) :- names_chord_word(Goal, 0).
calls_chord_word(Part) :-
    compound_name_arguments(Part, closure, [_, Closure | Extra]),
    (   var(Closure) -> length(Extra, Count), rule_part(Other), arg(_, Other, Handed), names_chord_word(Handed, Count)
    ;   sub_term(Inner, Closure), ( Inner == Closure -> between(0, 3, Count) ; Count = 0 ), names_chord_word(Inner, Count)
    ).

% With so many more arguments.
names_chord_word(Goal, More) :-
    callable(Goal), functor(Goal, Name, Given, _), Arity is Given + More, \+ memberchk(Name, [note_name, figure, figured, figured_bass, figures_allow]),
    module_property(chord_words, exports(Words)), memberchk(Name/Arity, Words).

reaches(Aspect, [Name | Waiting], Seen) :-
    findall(Part, ( body_of(Name, Body), sub_term(Part, Body), callable(Part) ), Parts),
    (   member(Part, Parts), reads(Part, Aspect)
    ->  true
    ;   findall(Next, ( member(Part, Parts), functor(Part, Word, _, _), meant_by(Word, Next) ), Found),
        sort(Found, Named), subtract(Named, Seen, New),
        append(New, Waiting, Later), append(New, Seen, All), reaches(Aspect, Later, All)
    ).

body_of(Name, Body) :-
    member(Module, [rule_code, vocabulary, answers, chord_words]),
    current_predicate(Module:Name/Arity), functor(Head, Name, Arity),
    \+ predicate_property(Module:Head, imported_from(_)), \+ predicate_property(Module:Head, foreign),
    clause(Module:Head, Body).

meant_by(Word, Word) :- atom(Word).
meant_by(Word, Stored) :- helper(Word, _, _, Stored).
meant_by(rule_holds, Stored) :- rule(_, _, defined(_, Stored, _), _).

reads(Goal, choices) :- functor(Goal, chosen, _, _), \+ subsumes_term(chosen('$chord'(_), _), Goal).
reads(Goal, chords) :- functor(Goal, Name, _, _), memberchk(Name, [chord_place, place_at, places_during]).
reads(known(_, _, _, _), subject).
reads(mode(_, _), key).
reads(Goal, key) :- reads(Goal, chords).
reads(species(_, _), species).
reads(related(Relation, _, _, _), intervals) :- ( Relation == interval_between ; Relation == simple_interval_between ).
reads(pitched(Relation, _, _), spelling) :- \+ by_key_number(Relation).
reads(related(Relation, _, _, _), spelling) :- \+ by_key_number(Relation).

by_key_number(Relation) :- atom(Relation), memberchk(Relation, [midi_of, class_of, semitones_between, direction_between]).

%!  named_in_rules(-Widest, -Names)
%   On the line of fifths: the span of the widest interval that a rule file names, and the pitches that it names.
named_in_rules(Widest, Names) :-
    findall(Word,
            ( current_predicate(rule_code:Name/Arity), functor(Head, Name, Arity),
              predicate_property(rule_code:Head, dynamic), clause(rule_code:Head, Body),
              sub_term(Word, Head-Body), atom(Word)
            ),
            All),
    sort(All, Words),
    findall(Fifths, ( member(Word, Words), spelled(Word, _, _, _, Fifths) ), Names),
    aggregate_all(max(abs(Fifths)),
                  ( Fifths = 0 ; spelled(Pitch, _, _, _, Fifths), interval_between(c1, Pitch, Word), memberchk(Word, Words) ),
                  Widest).
