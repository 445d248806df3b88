:- module(phrasing, [name_variables/2, goal_text/2, phrase_text/2, spoken/2, length_name/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).

/** <module> The goals of a learned rule as Prolog text, and its values in words
*/

%!  name_variables(+Term, +Names)
%   A variable that occurs once becomes _. Names lists Name = Variable, and the first name of a variable holds.
name_variables(Term, Names) :-
    term_singletons(Term, Singles), maplist(=('$VAR'('_')), Singles), maplist(name_variable, Names).

name_variable(Name = Variable) :- ignore(Variable = '$VAR'(Name)).

goal_text(Goal, Text) :- with_output_to(string(Text), write_goal(Goal)).

write_goal((A, B)) :- !, write_goal(A), write(', '), write_goal(B).
write_goal((A ; B)) :- !, write('( '), write_goal(A), write(' ; '), write_goal(B), write(' )').
write_goal(\+ Goal) :- !,
    ( Goal = (_, _) -> write('\\+ ( '), write_goal(Goal), write(' )') ; write('\\+ '), write_goal(Goal) ).
write_goal(Goal) :-
    Goal =.. [Op, A, B], current_op(_, _, Op), !, write_goal(A), format(" ~w ", [Op]), write_goal(B).
write_goal(Goal) :- write_term(Goal, [numbervars(true), quoted(true), spacing(next_argument)]).

%!  phrase_text(+Words, -Text)
%   Words is a string, or a list of strings and of values such as interval(maj6).
phrase_text(Words, Text) :-
    (   is_list(Words) -> maplist(phrase_text, Words, Parts), joined(Parts, Text)
    ;   string(Words) -> Text = Words
    ;   Words =.. KindAndValue, spoken(KindAndValue, Text)
    ).

joined(Parts, Text) :- atomic_list_concat(Parts, Atom), atom_string(Atom, Text).

%!  spoken(+KindAndValue, -Words)
spoken([interval, Name], Words) :-
    member(Short-Long, [maj-major, min-minor, aug-augmented, dim-diminished, p-perfect]),
    atom_concat(Short, Digits, Name), atom_number(Digits, Size), Steps is Size - 1, size_name(Steps, Noun), !,
    ( Short == p, Steps mod 7 =:= 0 -> with_article(Noun, Words) ; atomic_list_concat([Long, Noun], ' ', Both), with_article(Both, Words) ).
spoken([simple, Name], Words) :- !, spoken([interval, Name], Plain), format(string(Words), "~w (or its compound)", [Plain]).
spoken([size, Steps], Words) :- size_name(Steps, Noun), !, with_article(Noun, Words).
spoken([compound, Steps], Words) :- !, spoken([size, Steps], Plain), format(string(Words), "~w (or its compound)", [Plain]).
spoken([wider, Steps], Words) :- !, spoken([size, Steps], Size), format(string(Words), "wider than ~w", [Size]).
spoken([narrower, Steps], Words) :- !, spoken([size, Steps], Size), format(string(Words), "narrower than ~w", [Size]).
spoken([steps, Steps], Words) :- !,
    Count is abs(Steps), spoken([size, Count], Size),
    ( Steps > 0 -> Way = " up" ; Steps < 0 -> Way = " down" ; Way = "" ), format(string(Words), "~w~w", [Size, Way]).
spoken([way, Way], Words) :- memberchk(Way-Words, [up-upward, down-downward, same-'a repetition']), !.
spoken([class, Class], Words) :- nth0(Class, ['C', 'C sharp', 'D', 'E flat', 'E', 'F', 'F sharp', 'G', 'G sharp', 'A', 'B flat', 'B'], Words), !.
spoken([species, Number], Words) :- !, nth1(Number, [first, second, third, fourth, fifth], Nth), format(string(Words), "~w species", [Nth]).
spoken([alteration, Semitones], Words) :- !, ( Semitones > 0 -> Words = ", raised" ; Words = ", lowered" ).
spoken([number, Number], Words) :- !,
    rational(Number, Top, Bottom), Whole is Top // Bottom, Part is Top mod Bottom,
    (   Part =:= 0 -> format(string(Words), "~d", [Whole])
    ;   Whole =:= 0 -> format(string(Words), "~d/~d", [Part, Bottom])
    ;   format(string(Words), "~d ~d/~d", [Whole, Part, Bottom])
    ).
spoken([note, Quarters], Words) :- !,
    (   length_name(Quarters, Name) -> with_article(Name, Words)
    ;   spoken([number, Quarters], Number), format(string(Words), "a note of ~w quarters", [Number])
    ).
spoken([Kind, Value], Words) :-
    (   memberchk(Kind-Form, [ degree-"degree ~w of the mode", length-"~w quarters long", quarter-"on quarter ~w",
                               above-"above MIDI note ~w", below-"below MIDI note ~w", size-"~w steps", more-"more than ~w" ])
    ->  true
    ;   Form = "~w"
    ),
    format(string(Words), Form, [Value]).

length_name(Quarters, Name) :-
    memberchk(Quarters-Name, [ 1r4-sixteenth, 1r2-eighth, 3r4-'dotted eighth', 1-quarter, 3r2-'dotted quarter', 2-half,
                               3-'dotted half', 4-whole, 6-'dotted whole' ]).

size_name(Steps, Name) :-
    nth0(Steps, [ unison, second, third, fourth, fifth, sixth, seventh, octave, ninth, tenth, eleventh, twelfth,
                  thirteenth, fourteenth, 'double octave' ], Name).

with_article(Noun, Words) :-
    ( sub_atom(Noun, 0, 1, _, First), memberchk(First, [a, e, o]) -> Article = an ; Article = a ),
    format(string(Words), "~w ~w", [Article, Noun]).
