:- module(guarded, []).
:- use_module(library(error), []).
:- use_module(library(lists)).
:- use_module(library(occurs)).

/** <module> Built-ins that are pure only with some arguments, and refuse the others

They are called through checked/3, which turns not_allowed(Words) into a mistake.
*/

:- redefine_system_predicate(format(_, _, _)).
:- redefine_system_predicate(term_to_atom(_, _)).
:- redefine_system_predicate(term_string(_, _)).

refuse(Words) :- throw(error(not_allowed(Words), _)).

format(Sink, Format, Given) :-
    (   nonvar(Sink), memberchk(Sink, [atom(_), string(_), codes(_), chars(_), codes(_, _), chars(_, _)]) -> true
    ;   refuse("may only write into atom(A), string(S), codes(C) or chars(C); message/2 gives a finding its text")
    ),
    text_to_string(Format, Text), string_chars(Text, Characters),
    ( is_list(Given) -> Arguments = Given ; Arguments = [Given] ),
    (   harmless(Characters, Arguments) -> system:format(Sink, Text, Arguments)
    ;   refuse("needs one argument for each directive, and numbers up to 1000 in them")
    ).

harmless([], []).
harmless([Character | Characters], Arguments) :-
    (   Character == (~)
    ->  column(Characters, [Letter | Rest], Arguments, Left),
        (   sub_atom('acdDefgiIqrRsw', _, 1, _, Letter) -> Left = [_ | Later]
        ;   sub_atom('nNt|+~', _, 1, _, Letter) -> Later = Left
        ;   atomic_list_concat(["may not use ~", Letter, "; write ~w or ~q"], Words), refuse(Words)
        ),
        harmless(Rest, Later)
    ;   harmless(Characters, Arguments)
    ).

column([* | Rest], Rest, Arguments, Left) :- !, Arguments = [Count | Left], integer(Count), between(0, 1000, Count).
column(['`', _ | Rest], Rest, Arguments, Arguments) :- !, Rest = [t | _].
column(Characters, Rest, Arguments, Arguments) :- digits(Characters, 0, Rest).

digits(Characters, Number, Rest) :-
    (   Characters = [Digit | More], sub_atom('0123456789', Value, 1, _, Digit)
    ->  Larger is 10 * Number + Value, Larger =< 1000, digits(More, Larger, Rest)
    ;   Rest = Characters
    ).

term_to_atom(Term, Atom) :- only_writes(Term, Atom), system:term_to_atom(Term, Atom).
term_string(Term, String) :- only_writes(Term, String), system:term_string(Term, String).

only_writes(Term, Text) :-
    (   nonvar(Term), var(Text) -> true
    ;   refuse("may only turn a term into new text; atom_number/2 and atomic_list_concat/3 take text apart")
    ).

must_be(Type, Value) :- of_values(Type), error:must_be(Type, Value).
is_of_type(Type, Value) :- of_values(Type), error:is_of_type(Type, Value).

of_values(Type) :-
    (   var(Type) -> refuse("needs a type, such as integer")
    ;   Type = list(Element) -> of_values(Element)
    ;   memberchk(Type, [stream, encoding, type]) -> refuse("may only test plain values")
    ;   true
    ).

labeling(Options, _) :-
    (   acyclic_term(Options), \+ ( sub_term(Option, Options), nonvar(Option), memberchk(Option, [random_value(_), random_variable(_)]) )
    ->  true
    ;   refuse("may not choose at random: a rule must give the same answer every time")
    ).

orders(Orders) :-
    (   is_list(Orders), Orders \== [], forall(member(Order, Orders), ( nonvar(Order), memberchk(Order, [asc(_), desc(_)]) ))
    ->  true
    ;   refuse("of order_by must be a list such as [asc(X), desc(Y)]")
    ).
