:- module(refusals, [refused/2, refused_directive/2]).
:- use_module(library(lists)).

/** <module> The Prolog that rule files may not use, and what to write in its place
*/

%!  refused(+Name, -Reason)
refused(Name, Reason) :- reason(Names, Reason), memberchk(Name, Names), !.

reason([assert, asserta, assertz, retract, retractall, abolish, recorda, recordz, recorded, erase],
       "a rule cannot change the database. Write the facts in the file, or gather them with findall/3").
reason([nb_setval, nb_getval, b_setval, b_getval, nb_current, flag, gensym],
       "rules have no global variables. Pass the value as an argument, or use choice/2").
reason([setarg, nb_setarg, nb_linkarg], "a rule cannot change a term in place. Use foldl/4 or aggregate_all/3").
reason([write, writeln, writeq, print, write_term, write_canonical, nl, tab, put_char, format, print_message, portray_clause, debug],
       "a rule cannot print. Give it a message/2, try goals with discant query, or make text with format(atom(A), Format, Arguments)").
reason([consult, ensure_loaded, use_module, load_files, include],
       "a rule cannot load files. Take over another rule file with the line :- extends(\"other.pl\").").
reason([read, read_term, atom_to_term, term_from_atom, sformat, read_term_from_atom],
       "a rule cannot read terms. atom_number/2 and atomic_list_concat/3 take text apart").
reason([catch, throw, catch_with_backtrace, setup_call_cleanup, call_cleanup, assertion],
       "rules have no exceptions. Test first, as in ( Y =\\= 0 -> Z is X / Y ; Z = 0 ), or use must_be/2").
reason([freeze, when, put_attr, get_attr], "the only goals that can wait are dif/2 and the constraints such as #=").
reason([random, random_between, random_member, random_permutation, get_time],
       "a rule must give the same answer every time. For varied music, solve with --sample").
reason([clause, current_predicate, current_op, predicate_property], "a rule cannot look at the program. Call the helper itself").
reason([tnot], "write \\+ for a negation").
reason([findnsols], "write findall(X, limit(N, Goal), List)").
reason([apply], "write call/N").
reason([^], "X^Goal belongs in bagof/3, setof/3 and aggregate/3, and a lambda is written [X]>>Goal").
reason([\, +\], "a lambda is written [X]>>Goal, or {Shared}/[X]>>Goal").
reason([=>], "write the clause with :- and, if the first match must be the only one, a cut").
reason(['$append'], "a list in a grammar must be complete, as in [A, B]").
reason([op, table, dynamic, discontiguous], "this is a directive, so give it a line of its own that starts with :-").

%!  refused_directive(+Directive, -Reason)
refused_directive(Directive, Reason) :-
    functor(Directive, Name, _, _),
    (   memberchk(Name, [use_module, ensure_loaded]), Directive =.. [_, Library | _], subsumes_term(library(_), Library)
    ->  Reason = "rules cannot use this library, or rename what it has; the rule language's page lists those that they can"
    ;   Name == (table), compound(Directive), arg(1, Directive, Tabled), has_mode(Tabled)
    ->  Reason = "tabling with modes or options is not supported; write :- table path/3. and take the best answer with aggregate_all/3"
    ;   directive_reason(Names, Found), memberchk(Name, Names) -> Reason = Found
    ).

has_mode(Tabled) :-
    compound(Tabled),
    (   ( Tabled = (A, B) ; Tabled = [A | B] ) -> ( has_mode(A) ; has_mode(B) ) ; Tabled \= _/_, Tabled \= _//_ ).

directive_reason([consult, ensure_loaded, use_module, load_files, include, '[|]'],
                 "take over another rule file with :- extends(\"other.pl\").").
directive_reason([initialization], "nothing runs when a rule file is loaded. Try goals with discant query").
directive_reason([set_prolog_flag], "flags are fixed. Text in double quotes is a string, and in back quotes a list of codes").
directive_reason([style_check], "start the name of a variable that occurs once with _").
