:- module(operators, [read_with_operators/4, constraint_operators/1]).
:- use_module(library(lists)).
:- use_module(library(modules)).

/** <module> Reading with operators that nothing else ever sees
*/

%!  read_with_operators(+Operators, +Stream, -Term, +Options)
%   Of two op/3 for one name, the later holds.
read_with_operators(Operators, Stream, Term, Options) :-
    in_temporary_module(Module, operators:declare(Operators, Module), read_term(Stream, Term, [module(Module) | Options])).

declare(Operators, Module) :-
    forall(( member(op(Priority, Type, Names), Operators), member(Name, Names) ), op(Priority, Type, Module:Name)).

%!  constraint_operators(-Operators)
%   Those of library(clpfd), which is too slow to load for its syntax alone.
constraint_operators([ op(760, yfx, [#<==>]), op(750, xfy, [#==>]), op(750, yfx, [#<==]), op(740, yfx, [#\/]),
                       op(730, yfx, [#\]), op(720, yfx, [#/\]), op(710, fy, [#\]),
                       op(700, xfx, [#>, #<, #>=, #=<, #=, #\=, in, ins]), op(450, xfx, [..]) ]).
