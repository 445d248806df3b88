:- module(rule_sets,
          [ forget_rules/0, read_rule_file/3, link_rule_file/3, use_rule_file/1, written/3, inherited/2,
            rule/3, rule/4, proof_goal/5, weighed/5, declaration/2, annotation/3, rule_text/3, store/6
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../template', [template_clause/2]).
:- use_module(directives).
:- use_module(mistakes).
:- use_module(reader).
:- use_module(sandbox).

/** <module> Rule files, their scopes and what they inherit

A file is known by a number, which also names its scope. Files are first read,
so that the caller can fetch those they extend, and then linked, parents first.
Clauses are stored in the module rule_code under names that include their file.
*/

:- dynamic
    read_file/3,    % File, Clauses, Comments
    rule/4,         % Scope, Name, defined(Place, StoredName, Family), Weight
    noted/3,        % Scope, Name, message(Text) or example(Kind, Score, Options, Place)
    declared/3,     % Scope, Key, Value
    rule_clause/4,  % File, Name, Text, Comment
    stored/1,
    in_use/1.

forget_rules :-
    forall(retract(stored(Name/Arity)), ( functor(Head, Name, Arity), retractall(rule_code:Head) )),
    maplist(retractall, [ read_file(_, _, _), rule(_, _, _, _), noted(_, _, _), declared(_, _, _),
                          rule_clause(_, _, _, _), in_use(_), helper(_, _, _, _) ]).

%!  read_rule_file(+File, +Text, -Parents)
%   Parents lists [Name, Line] for each file that File extends.
read_rule_file(File, Text, Parents) :-
    read_clauses(File, Text, strict, Clauses, Comments),
    assertz(read_file(File, Clauses, Comments)),
    findall([Name, Line], directive_of(Clauses, extends(Name), at(_, Line)), Parents).

use_rule_file(File) :- assertz(in_use(File)).

%!  written(-Term, -Line, -Text)
%   A clause of the file in use, with the comment above it.
written(Term, Line, Text) :-
    in_use(File), read_file(File, Clauses, _),
    member(clause(Term, _, source(_, Line, _, Own), Comment), Clauses),
    ( Comment == "" -> Text = Own ; format(string(Text), "~w~n~w", [Comment, Own]) ).

%!  inherited(-Term, -Place)
%   A clause of a file that the one in use extends.
inherited(Term, Place) :-
    read_file(File, Clauses, _), \+ in_use(File),
    member(clause(Term, _, Source, _), Clauses), place(Source, _, Place).

sandbox_of_rules:outer_scope(File) :- in_use(File).

%!  rule(?Name, -Definition, -Weight)
%   A rule of the set in use. Weight is written, hard or a number.
rule(Name, Definition, Weight) :- in_use(File), rule(File, Name, Definition, Weight).
annotation(Name, Kind, Note) :- in_use(File), noted(File, Name, Note), functor(Note, Kind, _).
declaration(Key, Value) :- in_use(File), declared(File, Key, Value).

%!  rule_text(+Name, -Clauses, -Comments)
%   The rule as written, and the comments that may describe it.
rule_text(Name, Clauses, Comments) :-
    rule(Name, defined(at(File, _), _, _), _),
    findall(Text, rule_clause(File, Name, Text, _), Clauses),
    once(rule_clause(File, Name, _, Above)),
    read_file(File, _, All),
    format(string(Heading), " ~w", [Name]),
    findall(Comment, ( member(Comment, All), once(sub_string(Comment, _, _, _, Heading)) ), Comments0),
    Comments = [Above | Comments0].

%!  proof_goal(+Definition, -Kind, -Amount, -Notes, -Goal)
%   Goal proves the rule as written.
proof_goal(defined(_, Stored, _), Kind, Amount, Notes, rule_code:Goal) :-
    Goal =.. [Stored, Kind, Amount, Notes].

%!  weighed(+Weight, +Kind, +Amount, -NewKind, -NewAmount)
%   A proof after weight/2. A weighted at_most keeps its limit.
weighed(written, Kind, Amount, Kind, Amount) :- !.
weighed(_, at_most, Limit, at_most, Limit) :- !.
weighed(hard, _, _, forbid, 0) :- !.
weighed(Gain, prefer, _, prefer, Gain) :- !.
weighed(Cost, _, _, avoid, Cost).

sandbox_of_rules:rule_goal(Scope, Head, (Goal, rule_sets:weighed(Weight, Kind0, Amount0, Kind, Amount))) :-
    head(Head, Kind, Name, Amount, Notes),
    rule(Scope, Name, Definition, Weight),
    proof_goal(Definition, Kind0, Amount0, Notes, Goal).

head(forbid(Name, Notes), forbid, Name, 0, Notes).
head(avoid(Name, Cost, Notes), avoid, Name, Cost, Notes).
head(prefer(Name, Gain, Notes), prefer, Name, Gain, Notes).
head(at_most(Name, Limit, Notes), at_most, Name, Limit, Notes).

family(forbid, penalty).
family(avoid, penalty).
family(prefer, prefer).
family(at_most, at_most).

                /*******************************
                *            LINKING           *
                *******************************/

%!  link_rule_file(+File, +Parents, +IsTemplate)
%   Parents lists [File, Line]; where two differ, the later one holds. A template's
%   events are left out, so that event/2 is the vocabulary's, which knows them all.
link_rule_file(File, Parents, IsTemplate) :-
    read_file(File, All, _),
    ( IsTemplate == true -> exclude(is_event, All, Clauses) ; Clauses = All ),
    forall(member([Parent, _], Parents), inherit_helpers(File, Parent)),
    findall(Name, directive_of(Clauses, drop(Name), _), Dropped),
    forall(member([Parent, Line], Parents), inherit_rules(at(File, Line), Parent, Dropped)),
    forall(directive_of(Clauses, drop(Name), Place), must_inherit(Name, Parents, Place)),
    exclude(is_directive, Clauses, Definitions),
    maplist(classify, Definitions, Items),
    forall(member(Item, Items), declare(File, Item)),
    forall(member(Item, Items), define(File, Item)),
    forall(directive_of(Clauses, Directive, Place), apply_directive(Directive, File, Place)).

is_event(clause(Term, _, _, _)) :- template_clause(Term, [event(_, _) | _]).

inherit_helpers(File, Parent) :-
    forall(helper(Name, Arity, Parent, Stored), replace(helper(Name, Arity, File, _), Stored)),
    forall(declared(Parent, Key, Value), replace(declared(File, Key, _), Value)).

% Replaces the facts that match, whatever their last argument.
replace(Fact, Value) :-
    retractall(Fact), functor(Fact, _, Arity), arg(Arity, Fact, Value), assertz(Fact).

inherit_rules(at(File, Line), Parent, Dropped) :-
    forall(( rule(Parent, Name, Definition, Weight), \+ memberchk(Name, Dropped) ),
           (   rule(File, Name, Other, _), Other \== Definition
           ->  mistake(at(File, Line), "two extended files define a rule ~q; drop it, or rename one", [Name])
           ;   ( rule(File, Name, _, _), Weight == written -> true ; reweigh(File, Name, Definition, Weight) ),
               forall(noted(Parent, Name, Note), note(File, Name, Note))
           )).

reweigh(File, Name, Definition, Weight) :- replace(rule(File, Name, Definition, _), Weight).

note(File, Name, message(Text)) :- !,
    retractall(noted(File, Name, message(_))), assertz(noted(File, Name, message(Text))).
note(File, Name, Note) :- ( noted(File, Name, Note) -> true ; assertz(noted(File, Name, Note)) ).

must_inherit(Name, Parents, Place) :-
    findall(Known, ( member([Parent, _], Parents), rule(Parent, Known, _, _) ), Names),
    (   memberchk(Name, Names) -> true
    ;   mistake(Place, "no inherited rule is named ~q", [Name], Name, Names)
    ).

must_exist(Name, File, Place, Definition) :-
    (   atom(Name), rule(File, Name, Found, _) -> Definition = Found
    ;   findall(Known, rule(File, Known, _, _), Names),
        mistake(Place, "no rule is named ~q", [Name], Name, Names)
    ).

classify(clause(Term, Positions, Source, Comment), item(What, Body, BodyPositions, Source, Place)) :-
    place(Source, _, Place),
    (   nonvar(Term), Term = (Head :- Body) -> argument_position(2, Positions, BodyPositions)
    ;   Head = Term, Body = true
    ),
    (   callable(Head), \+ ( compound(Head), compound_name_arity(Head, _, 0) ) -> true
    ;   mistake(Place, "~q cannot be the head of a clause", [Head])
    ),
    functor(Head, Functor, Arity),
    (   head(Head, Kind, Name, Amount, Notes)
    ->  What = rule(Kind, Name, Amount, Notes, Comment)
    ;   memberchk(Functor/Arity, [message/2, breaks/2, breaks/3, keeps/2, keeps/3])
    ->  ( Body == true -> What = note(Head) ; mistake(Place, "~w must be a plain fact", [Functor]) )
    ;   misused(Functor, Arity, Advice)
    ->  mistake(Place, "~w/~w: ~w", [Functor, Arity, Advice])
    ;   What = helper(Head)
    ).

misused(forbid, _, 'write forbid(Name, Notes)').
misused(avoid, _, 'write avoid(Name, Cost, Notes)').
misused(prefer, _, 'write prefer(Name, Gain, Notes)').
misused(at_most, _, 'write at_most(Name, Times, Notes)').
misused(',', 2, 'a clause cannot start with several goals; is there a full stop where a comma should be?').
misused(:, 2, 'rule files cannot name modules').
misused(Name, Arity, 'this is a directive, so start the line with :-') :-
    memberchk(Name/Arity, [extends/1, drop/1]).
misused(Name, Arity, 'Prolog reserves this name; choose another') :- reserved(Name/Arity).

declare(File, item(helper(Head), _, _, _, Place)) :-
    functor(Head, Name, Arity),
    not_a_misspelt_rule(Head, Place),
    format(atom(Stored), "~w ~w", [File, Name]),
    replace(helper(Name, Arity, File, _), Stored).
declare(File, item(rule(Kind, Name, Amount, Notes, _), _, _, _, Place)) :-
    (   atom(Name) -> true ; mistake(Place, "a rule's name must be a word such as wide_leap", []) ),
    (   ( var(Amount) ; number(Amount) ) -> true
    ;   mistake(Place, "the second argument of ~w must be a number, not ~q", [Kind, Amount])
    ),
    (   ( var(Notes) ; Notes == [] ; Notes = [_ | _] ) -> true
    ;   mistake(Place, "the last argument of ~w must be a list of notes", [Kind])
    ),
    family(Kind, Family),
    (   rule(File, Name, defined(at(Origin, _), _, Earlier), _)
    ->  (   Origin \== File
        ->  mistake(Place, "the rule ~q is inherited; write :- drop(~q). to replace it", [Name, Name])
        ;   Earlier \== Family
        ->  mistake(Place, "~q is already the name of another kind of rule", [Name])
        ;   true
        )
    ;   format(atom(Stored), "rule ~w ~w", [File, Name]),
        assertz(rule(File, Name, defined(Place, Stored, Family), written))
    ).
declare(_, item(note(_), _, _, _, _)).

% forbidd(x, [N]) :- ... would otherwise be a helper that nothing calls.
not_a_misspelt_rule(Head, Place) :-
    (   Head =.. [Name, First | Rest], atom(First), last(Rest, Notes), is_list(Notes),
        Notes = [Note | _], var(Note),
        member(Kind, [forbid, avoid, prefer, at_most]), one_slip(Name, Kind)
    ->  mistake(Place, "unknown kind of rule ~w", [Name], Name, [Kind])
    ;   true
    ).

one_slip(A, B) :-
    atom_chars(A, As), atom_chars(B, Bs),
    ( select(_, As, Bs) ; select(_, Bs, As) ; select(_, As, Common), select(_, Bs, Common) ).

define(File, item(helper(Head), Body, Positions, Source, _)) :-
    Head =.. [Name | Arguments], length(Arguments, Arity),
    helper(Name, Arity, File, Stored),
    store(File, Stored, Arguments, Body, Positions, Source).
define(File, item(rule(Kind, Name, Amount, Notes, Comment), Body, Positions, Source, _)) :-
    rule(File, Name, defined(_, Stored, _), _),
    store(File, Stored, [Kind, Amount, Notes], Body, Positions, Source),
    Source = source(_, _, _, Text),
    assertz(rule_clause(File, Name, Text, Comment)).
define(File, item(note(Fact), _, _, _, Place)) :-
    Fact =.. [Kind, Name, Text | Rest],
    must_exist(Name, File, Place, _),
    (   ( string(Text) ; atom(Text) ) -> atom_string(Text, String)
    ;   mistake(Place, "the second argument of ~w must be text in double quotes", [Kind])
    ),
    (   Kind == message -> Note = message(String)
    ;   example_options(Rest, Place, Options), Note = example(Kind, String, Options, Place)
    ),
    note(File, Name, Note).

store(File, Stored, Arguments, Body, Positions, Source) :-
    resolve_body(File, Source, Body, Positions, Resolved),
    Head =.. [Stored | Arguments], length(Arguments, Arity),
    ( stored(Stored/Arity) -> true ; assertz(stored(Stored/Arity)) ),
    assertz(rule_code:(Head :- Resolved)).

apply_directive(weight(Name, Weight), File, Place) :- !,
    must_exist(Name, File, Place, Definition),
    (   Weight == hard, Definition = defined(_, _, prefer)
    ->  mistake(Place, "~q is a gain, and cannot be hard", [Name])
    ;   once(retract(rule(File, Name, _, _))), assertz(rule(File, Name, Definition, Weight))
    ).
apply_directive(declare(Key, Value), File, _) :- !, replace(declared(File, Key, _), Value).
apply_directive(_, _, _).
