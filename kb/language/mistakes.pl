:- module(mistakes, [mistake/3, mistake/5, place/3, argument_position/3, explain_error/3, error_words/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).

/** <module> Saying what is wrong with a rule file, and where

A place is at(File, Line). A source is source(File, Line, Start, Text): a
clause's text, which begins on Line at character Start.
*/

%!  mistake(+Place, +Format, +Arguments)
%!  mistake(+Place, +Format, +Arguments, +Word, +Known)
%   Gives up. The caller may suggest whichever of Known is nearest to Word.
mistake(Place, Format, Arguments) :- mistake(Place, Format, Arguments, '', []).

mistake(Place, Format, Arguments, Word, Known) :-
    worded(Format, Arguments, Message),
    throw(mistake(Place, Message, Word, Known)).

% A variable is shown as _, since its number in Prolog means nothing to the reader.
worded(Format, Arguments, Text) :-
    copy_term_nat(Arguments, Copy), term_variables(Copy, Variables), maplist(=('$VAR'('_')), Variables),
    format(string(Text), Format, Copy).

%!  place(+Source, ?Position, -Place)
%   The place of a subterm, or of its clause when Position is unknown.
place(at(File, Line), _, at(File, Line)).
place(source(File, First, Start, Text), Position, at(File, Line)) :-
    (   compound(Position), arg(1, Position, From), integer(From), From >= Start, Length is From - Start,
        sub_string(Text, 0, Length, _, Before)
    ->  split_string(Before, "\n", "", Lines), length(Lines, Count), Line is First + Count - 1
    ;   Line = First
    ).

%!  argument_position(+Index, ?Position, -Inner)
argument_position(Index, Position, Inner) :-
    (   var(Position) -> true
    ;   Position = parentheses_term_position(_, _, Content) -> argument_position(Index, Content, Inner)
    ;   Position = term_position(_, _, _, _, Arguments), nth1(Index, Arguments, Found) -> Inner = Found
    ;   true
    ).

%!  explain_error(+Place, +Goal, +Error)
%   Turns an error that a built-in raised into a mistake.
explain_error(Place, Goal, Error) :-
    functor(Goal, Name, Arity),
    error_words(Error, Words),
    mistake(Place, "~w/~w ~w", [Name, Arity, Words]).

%!  error_words(+Error, -Words)
%   What a goal did to raise Error, as the end of a sentence.
error_words(Error, Words) :- once(cause(Error, Format, Arguments)), worded(Format, Arguments, Words).

cause(instantiation_error, "was reached before its variables had values", []).
cause(not_allowed(Words), "~w", [Words]).
cause(format(Words), "was given a wrong format: ~w", [Words]).
cause(format_argument_type(Letter, Value), "cannot write ~W with ~~~w", [Value, [max_depth(6), numbervars(true)], Letter]).
cause(existence_error(Reset, _), "asked a tabled helper for all its answers from inside its own recursion", []) :-
    memberchk(Reset, [reset, reset/3]).
cause(type_error(free_of_attvar, _), "gave a tabled helper a variable on which dif/2 or a constraint still waits", []).
cause(domain_error(clpfd_expression, Value), Text, []) :- subsumes_term('$note'(_), Value), note_as_number(Text).
cause(domain_error(clpfd_expression, Value), "needs whole numbers, but got ~W", [Value, [max_depth(6), numbervars(true)]]).
cause(type_error(evaluable, '$note'/_), Text, []) :- note_as_number(Text).
cause(type_error(evaluable, '$relative'/_), Text, []) :- note_as_number(Text).
cause(type_error(evaluable, Name/_), "needs a number, but got ~q", [Name]).
cause(type_error(Type, Value), "needs a value of type ~w, but got ~W", [Type, Value, [max_depth(6), numbervars(true)]]).
cause(domain_error(Domain, Value), "needs ~w, but got ~W", [Domain, Value, [max_depth(6), numbervars(true)]]).
cause(evaluation_error(zero_divisor), "divided by zero", []).
cause(evaluation_error(undefined), "has no defined result", []).
cause(evaluation_error(_), "has a result that is too large or too small to work with", []).
cause(representation_error(acyclic_term), "got a term that contains itself", []).
cause(representation_error(_), "got a value that is out of its range", []).
cause(syntax_error(_), "got text that is no number", []).
cause(Error, "met a problem: ~w", [Words]) :-
    functor(Error, Kind, _), atomic_list_concat(Parts, '_', Kind), atomic_list_concat(Parts, ' ', Words).

note_as_number("needs a number, but got a note; midi/2 or onset/2 gives one").
