:- module(directives, [is_directive/1, directive_of/3, example_options/3, largest_weight/1]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../pitch').
:- use_module(mistakes).
:- autoload(refusals, [refused_directive/2]).

/** <module> The directives of a rule file, and the options of its examples
*/

largest_weight(1000000).

is_directive(clause(Term, _, _, _)) :- nonvar(Term), Term = (:- _).

%!  directive_of(+Clauses, ?Directive, -Place)
%   Directive is extends(Name), drop(Name), weight(Name, Weight), quiet(Name, Cost), replaceable(Names),
%   declare(Key, Value), operators(List), tabled(Indicators) or empty(Indicators).
directive_of(Clauses, Directive, Place) :-
    member(Clause, Clauses), is_directive(Clause),
    Clause = clause((:- Goals), _, Source, _),
    place(Source, _, Place),
    conjunct(Goals, Written),
    meaning(Written, Place, Meaning),
    Directive = Meaning.

conjunct(Goals, Goal) :-
    (   nonvar(Goals), Goals = (A, B) -> ( conjunct(A, Goal) ; conjunct(B, Goal) ) ; Goal = Goals ).

meaning(Written, Place, Meaning) :-
    (   ground(Written), directive(Written, Found)
    ->  Meaning = Found
    ;   callable(Written), refused_directive(Written, Reason)
    ->  mistake(Place, "the directive ~W is not allowed: ~w", [Written, [quoted(true), numbervars(true), max_depth(6)], Reason])
    ;   callable(Written), functor(Written, Name, _, _), usage(Name, Usage)
    ->  mistake(Place, "write this directive as :- ~w.", [Usage])
    ;   findall(Known, usage(Known, _), Names), atomic_list_concat(Names, ', ', All),
        ( callable(Written) -> functor(Written, Name, _, _) ; Name = Written ),
        mistake(Place, "the directive ~q is not allowed; a rule file may use ~w", [Name, All], Name, Names)
    ).

usage(extends, 'extends(fux) or :- extends("other.pl")').
usage(drop, 'drop(rule_name)').
usage(weight, 'weight(rule_name, hard), or with a number from 0 to 1000000').
usage(quiet, 'quiet(rule_name), or for costs up to 1.5 only :- quiet(rule_name, 1.5)').
usage(replaceable, 'replaceable([rule_name, other_rule]) or :- replaceable(all)').
usage(scale, 'scale([c, d, e, fs, gs]) or :- scale(chromatic)').
usage(metre, 'metre(3/4)').
usage(range, 'range(c4, c5), or for one voice :- range(2, c3, c4)').
usage(rhythms, 'rhythms([[2, 1], [rest(1), 1, tie(1)]]), in quarters').
usage(species_counterpoint, species_counterpoint).
usage(tonal, tonal).
usage(equal_voices, equal_voices).
usage(imitation, imitation).
usage(table, 'table path/2, or for a grammar :- table tune//0').
usage(dynamic, 'dynamic motif/1').
usage(op, 'op(700, xfx, above), with a priority from 0 to 1200').

directive(extends(Name), extends(Text)) :- ( atom(Name) ; string(Name) ), atom_string(Name, Text).
directive(extends([A | B]), extends(Texts)) :- is_list(B), maplist(atomic, [A | B]), maplist(atom_string, [A | B], Texts).
directive(drop(Name), drop(Name)) :- atom(Name).
directive(weight(Name, Weight), weight(Name, Weight)) :-
    atom(Name),
    ( Weight == hard -> true ; number(Weight), largest_weight(Most), Weight >= 0, Weight =< Most ).
directive(quiet(Name), Meaning) :- largest_weight(Most), directive(quiet(Name, Most), Meaning).
directive(quiet(Name, Cost), quiet(Name, Cost)) :- atom(Name), number(Cost), Cost >= 0.
directive(replaceable(Names), replaceable(Names)) :- ( Names == all -> true ; is_list(Names), maplist(atom, Names) ).
directive(scale(Scale), declare(scale, Scale)) :-
    (   Scale == chromatic -> true
    ;   Scale = [_ | _], is_list(Scale), forall(member(Name, Scale), ( atom(Name), pitch_name(Name, _, _) ))
    ).
directive(meter(Metre), Meaning) :- directive(metre(Metre), Meaning).
directive(metre(Count/Unit), declare(metre, [Count, Unit])) :-
    integer(Count), between(1, 64, Count), memberchk(Unit, [1, 2, 4, 8, 16, 32]).
directive(range(Low, High), Meaning) :- directive(range(0, Low, High), Meaning).
directive(range(Voice, Low, High), declare(range(Voice), [Low, High])) :-
    integer(Voice), Voice >= 0, is_pitch(Low), is_pitch(High), \+ direction_between(Low, High, down).
directive(rhythms(Rhythms), declare(rhythms, Rhythms)) :-
    Rhythms = [_ | _], is_list(Rhythms), maplist(rhythm, Rhythms).
directive(species_counterpoint, declare(species_counterpoint, true)).
directive(tonal, declare(tonal, true)).
directive(equal_voices, declare(equal_voices, true)).
directive(imitation, declare(imitation, true)).
directive(discontiguous(_), nothing).
directive(multifile(_), nothing).
directive(encoding(utf8), nothing).
directive(table(Written), tabled(Indicators)) :- indicators(Written, Indicators, []).
directive(dynamic(Written), empty(Indicators)) :- indicators(Written, Indicators, []).
directive(op(Priority, Type, Written), operators([op(Priority, Type, Names)])) :-
    integer(Priority), between(0, 1200, Priority), memberchk(Type, [xfx, xfy, yfx, fy, fx, xf, yf]),
    ( is_list(Written) -> Names = Written ; Names = [Written] ),
    forall(member(Name, Names), ( atom(Name), \+ memberchk(Name, [',', '|', '[]', {}, '.']) )).
directive(module(Name, Exports), operators(Operators)) :-
    atom(Name), is_list(Exports), include(subsumes_term(op(_, _, _)), Exports, Written),
    maplist(exported_operator, Written, Operators).
directive(use_module(library(Name)), nothing) :-
    memberchk(Name, [ lists, apply, aggregate, yall, pairs, ordsets, assoc, sort, occurs, error, dif, clpfd, clp/clpfd,
                      solution_sequences, dcg/basics, tabling, apply_macros ]).
directive(use_module(Library, Imports), nothing) :-
    directive(use_module(Library), _), ( Imports = except(Names) -> true ; Names = Imports ),
    is_list(Names), \+ memberchk(_ as _, Names).
directive(ensure_loaded(Library), nothing) :- directive(use_module(Library), _).

exported_operator(Written, Operator) :- directive(Written, operators([Operator])).

indicators([]) --> [].
indicators([First | Rest]) --> indicators(First), indicators(Rest).
indicators((First, Rest)) --> indicators(First), indicators(Rest).
indicators(Name/Arity) --> { atom(Name), integer(Arity), between(0, 100, Arity) }, [Name/Arity].
indicators(Name//Count) --> { integer(Count), Count >= 0, Arity is Count + 2 }, indicators(Name/Arity).

rhythm(Rhythm) :-
    is_list(Rhythm), append(Body, [Last], Rhythm),
    forall(member(Cell, Body), ( Cell = rest(Length) -> positive(Length) ; positive(Cell) )),
    ( ( Last = rest(End) ; Last = tie(End) ) -> positive(End) ; positive(Last) ).

positive(Length) :- rational(Length), Length > 0, denominator(Length) =< 96.

%!  example_options(+Given, +Place, -Options)
%   Options lists [Name, Text] for the optional third argument of an example.
example_options([], _, []).
example_options([Given], Place, Options) :-
    ( is_list(Given) -> List = Given ; List = [Given] ),
    maplist(example_option(Place), List, Options).

example_option(Place, Option, [Name, Text]) :-
    (   ground(Option), option_parts(Option, Written, Values), maplist(atomic, Values),
        memberchk(Written-Name, [ species-species, mode-mode, key-mode,
                                  cantus-cantus_voice, cantus_voice-cantus_voice ])
    ->  atomic_list_concat(Values, ' ', Text)
    ;   mistake(Place, "an example's options are like [species(2), mode(d, dorian), cantus_voice(1)], \c
                        not ~q", [Option])
    ).

option_parts(Option, Name, [Value]) :- ( Option = (Name = Value) ; Option = Name-Value ; Option = Name:Value ), !.
option_parts(Option, Name, Values) :- compound(Option), compound_name_arguments(Option, Name, Values).
