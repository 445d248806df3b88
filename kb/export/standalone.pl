:- module(standalone, [standalone_text/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(readutil)).

/** <module> The knowledge base and the loaded score as one text, which plain SWI-Prolog can load

The text has the source of each module that is needed, as it stands in its file. Only the
directives that name other files of the knowledge base are rewritten, into imports.
*/

%!  standalone_text(+Labels, +RuleSteps, -Text)
%   Labels are facts for the user. RuleSteps are the goals that loaded a rule set, if one is wanted.
standalone_text(Labels, Steps, Text) :-
    with_needed([toplevel], [], Base), ( Steps == [] -> Sources = Base ; with_needed([rule_access], Base, Sources) ),
    with_output_to(string(Text),
                   ( forall(member(Source, Sources), write_module(Source)),
                     write_score(Base, Labels), write_rules(Steps)
                   )).

                /*******************************
                *            MODULES           *
                *******************************/

% Each comes after those that it needs.
with_needed(Names, Earlier, Sources) :-
    module_property(standalone, file(Here)), maplist(file_beside(Here), Names, Files),
    foldl(add_source([]), Files, Earlier, Sources).

add_source(Waiting, File, Before, After) :-
    (   ( memberchk(File, Waiting) ; memberchk(source(File, _, _, _), Before) ) -> After = Before
    ;   read_source(File, Source), Source = source(_, _, _, Loads), maplist(arg(2), Loads, Needed),
        foldl(add_source([File | Waiting]), Needed, Before, Middle), append(Middle, [Source], After)
    ).

file_beside(File, Spec, Other) :-
    absolute_file_name(Spec, Other, [relative_to(File), file_type(prolog), access(read)]).

% Loads lists load(From-To, File, Directive) for each directive that names a file of ours.
read_source(File, source(File, Module, Text, Loads)) :-
    use_module(File, []), module_property(Module, file(File)), !,
    read_file_to_string(File, Text, [encoding(utf8)]),
    setup_call_cleanup(open_string(Text, Stream), findall(Load, load_in(Stream, File, Module, Load), Loads), close(Stream)).

load_in(Stream, File, Module, load(From-To, Other, Directive)) :-
    repeat,
    read_term(Stream, Term, [module(Module), subterm_positions(Positions)]),
    (   Term == end_of_file -> !, fail
    ;   Term = (:- Directive), Directive =.. [Kind, Spec | _], memberchk(Kind, [use_module, reexport, autoload]),
        Spec \= library(_), file_beside(File, Spec, Other), arg(1, Positions, From), arg(2, Positions, To)
    ).

% The module is loaded from the rest of the file, or passed over if another score has brought it already.
% Under the name of the whole file, loading that again would wipe a part of the module.
write_module(source(File, Module, Text, Loads)) :-
    file_base_name(File, Name), variant_sha1(Text, Hash), sub_atom(Hash, 0, 8, _, Version),
    atomic_list_concat([discant, Version, Name], /, Id),
    format("~n:- Id = ~q, prolog_load_context(stream, Rest),~n", [Id]),
    format("   (   source_file_property(Id, module(_))~n"),
    format("   ->  once(( repeat, read_line_to_string(Rest, Line), memberchk(Line, [\"end_of_file.\", end_of_file]) ))~n"),
    format("   ;   stream_property(Rest, file_name(Here)), set_stream(Rest, file_name(Id)),~n"),
    format("       load_files(Id, [stream(Rest), imports([])]), set_stream(Rest, file_name(Here))~n   ).~n"),
    foldl(write_load(Text), Loads, 0, Done), sub_string(Text, Done, _, 0, Rest),
    format("~w~n:- set_module(~q:base(system)).~nend_of_file.~n", [Rest, Module]).

% Where two modules need each other, the later has not exported anything yet.
write_load(Text, load(From-To, File, Directive), Done, To) :-
    Length is From - Done, sub_string(Text, Done, Length, _, Before),
    module_property(Module, file(File)), module_property(Module, exports(Exports)),
    Directive =.. [Kind, _ | Options], imports(Options, Exports, Chosen), msort(Chosen, Words),
    ( Kind == reexport -> Also = ", export(Word)" ; Also = "" ),
    format("~w:- forall(lists:member(Word, ~W), ( ~q:export(Word), import(~q:Word)~w ))",
           [Before, Words, [quoted(true), spacing(next_argument)], Module, Module, Also]).

imports([], Exports, Exports).
imports([except(Left)], Exports, Words) :- !, subtract(Exports, Left, Words).
imports([Words], _, Words).

                /*******************************
                *        SCORE AND RULES       *
                *******************************/

write_score(Sources, Labels) :-
    format("~n%%%% THE SCORE~n"),
    forall(( member(source(_, Module, _, _), Sources), stored_in(Module, Head), Head \= offered(_) ),
           (   nl, write_clause((:- retractall(Module:Head))),
               forall(clause(Module:Head, Body), ( Body == true -> write_clause(Module:Head) ; write_clause(Module:(Head :- Body)) ))
           )),
    nl, forall(member(Label, Labels), write_clause(discant_toplevel:Label)),
    nl, write_clause((:- discant_toplevel:offer_vocabulary)).

stored_in(Module, Head) :-
    setof(Name/Arity, current_predicate(Module:Name/Arity), Known), member(Name/Arity, Known),
    \+ sub_atom(Name, 0, _, _, $), functor(Head, Name, Arity), predicate_property(Module:Head, dynamic),
    \+ predicate_property(Module:Head, imported_from(_)), \+ predicate_property(Module:Head, tabled).

write_rules([]) :- !.
write_rules(Steps) :-
    format("~n%%%% THE RULES~n~n"),
    forall(member(Step, Steps), write_step(Step)), write_clause((:- discant_rules:offer_rules)).

write_step(read_rule_file(File, Text, _)) :- !,
    split_string(Text, "\n", "", [First | Lines]),
    format(":- discant_rules:read_lines(~q, [~n    ~q", [File, First]),
    forall(member(Line, Lines), format(",~n    ~q", [Line])), format("]).~n").
write_step(Goal) :- write_clause((:- discant_rules:Goal)).

write_clause(Clause) :-
    ( Clause = (:- Goal) -> write(':- '), Term = Goal ; Term = Clause ),
    \+ \+ ( numbervars(Term, 0, _, [singletons(true)]),
            write_term(Term, [quoted(true), numbervars(true), spacing(next_argument), fullstop(true), nl(true)])
          ).
