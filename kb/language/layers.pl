:- module(layers, [rule_origins/2, outline/4, restore_vocabulary/1]).
:- use_module(library(lists)).
:- use_module('../vocabulary', []).
:- use_module(directives).
:- use_module(mistakes).
:- use_module(rule_sets).
:- use_module(sandbox).

/** <module> What it takes to lay one rule set over another, as --rules A --rules B does
*/

%!  rule_origins(+File, -Rules)
%   Rules lists [Name, DefiningFile, Line] for each rule that the linked File has.
rule_origins(File, Rules) :-
    findall([Name, Origin, Line], ( rule(File, Name, Definition, _), arg(1, Definition, at(Origin, Line)) ), Rules).

%!  outline(+File, -Count, -Rules, -Dropped)
%   File has been read, and has Count clauses. Rules are those that it defines itself, as above.
outline(File, Count, Rules, Dropped) :-
    rule_sets:read_file(File, Clauses, _), length(Clauses, Count),
    findall([Name, File, Line],
            ( member(clause(Term, _, Source, _), Clauses), defines(Term, Name), place(Source, _, at(_, Line)) ),
            Rules),
    findall(Name, directive_of(Clauses, drop(Name), _), Dropped).

%!  restore_vocabulary(+File)
%   File forgets the helpers that hide a word of the vocabulary. A set that knows nothing of
%   the one before it must keep its meaning.
restore_vocabulary(File) :-
    module_property(vocabulary, exports(Words)),
    forall(member(Name/Arity, Words), retractall(helper(Name, Arity, File, _))).
