:- module(saved_state, [save_state/1, fingerprint/1, keep_rules/2, recall_rules/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- autoload('grounder/plans', [all_plans/1, adopt_plans/1]).
:- use_module(language/builtins).
:- use_module(language/rule_sets, []).
:- use_module(language/sandbox).

/** <module> The knowledge base and the shipped rule sets, compiled for the next start

A set is kept as the clauses that linking it has asserted, and the grounder's plans of them.
Python adds those files to the state as resources.
*/

%!  save_state(+Path)
%   What few commands need is left out, and is still loaded from its source.
save_state(Path) :-
    expand_file_name('{grounder,language}/*.pl', Files),
    forall(member(File, [registers, voicing, harmonic_rhythm, ornaments, definitions, hearing | Files]), use_module(File, [])),
    import_loaded,
    use_module(library(qsave), []),
    qsave:qsave_program(Path, [autoload(false), goal(true), toplevel(halt)]).

% Otherwise the first call of each would read its file again, to see what that exports.
import_loaded :-
    findall(Module:Head,
            ( module_property(Module, class(user)), module_property(Module, file(_)),
              predicate_property(Module:Head, undefined), predicate_property(Module:Head, autoload(File)), source_file(File)
            ),
            Heads),
    forall(member(Head, Heads), predicate_property(Head, defined)).

%!  fingerprint(-Hash)
%   Of the knowledge base's predicates and their sizes, to show that a state has come back as it was saved.
%   It does not if a module defines a predicate that it also imports.
fingerprint(Hash) :-
    findall(Module:Name/Arity-Clauses,
            ( module_property(Module, class(user)), module_property(Module, file(_)),
              current_predicate(Module:Name/Arity), \+ sub_atom(Name, 0, _, _, $), functor(Head, Name, Arity),
              \+ predicate_property(Module:Head, imported_from(_)), predicate_property(Module:Head, number_of_clauses(Clauses)),
              Clauses > 0
            ),
            Predicates),
    sort(Predicates, Sorted), variant_sha1(Sorted, Hash).

%!  keep_rules(+Path, +About)
%   Writes the linked set and any term About it. A set with tables cannot be kept, and leaves no file.
keep_rules(_, _) :- tabled(_), !.
keep_rules(Path, About) :-
    findall(Module, builtins:loaded(Module), Libraries),
    findall(rule_code:Name/Arity, helper(_, Arity, _, Name), Helpers), sort(Helpers, Declared),
    findall(Module:(Kept :- Body), ( linking_fills(Module:Head), clause(Module:Head, Body), kept(Head, Kept) ), Clauses),
    all_plans(Plans),
    setup_call_cleanup(open(Path, write, Stream, [type(binary)]),
                       fast_write(Stream, kept(About, Libraries, Declared, Clauses, Plans)),
                       close(Stream)).

% Only linking needs to know where each subterm was written, and that is half of a set's size.
kept(read_file(File, Read, Comments), read_file(File, Kept, Comments)) :- !,
    findall(clause(Term, _, Source, Above), member(clause(Term, _, Source, Above), Read), Kept).
kept(Head, Head).

linking_fills(Module:Head) :-
    member(Module, [rule_sets, sandbox_of_rules, rule_code]),
    current_predicate(Module:Name/Arity), \+ sub_atom(Name, 0, _, _, $), functor(Head, Name, Arity),
    predicate_property(Module:Head, dynamic), \+ predicate_property(Module:Head, imported_from(_)).

%!  recall_rules(+Name, -About) is semidet.
%   No rules may be loaded. It fails if the state does not keep the set.
recall_rules(Name, About) :-
    atomic_list_concat(['res://', Name, '.rules'], Resource), exists_file(Resource),
    setup_call_cleanup(open(Resource, read, Stream, [type(binary)]),
                       fast_read(Stream, kept(About, Libraries, Declared, Clauses, Plans)),
                       close(Stream)),
    maplist(load_module, Libraries), dynamic(Declared), maplist(assertz, Clauses), adopt_plans(Plans).
