:- module(rule_sets,
          [ forget_rules/0, read_rule_file/3, link_rule_file/3, use_rule_file/1, written/3, inherited/2,
            rule/3, rule/4, proof_goal/5, weighed/5, declaration/2, annotation/3, rule_text/3, store/6,
            choice_goal/4, choice_text/4, message_goal/5, excepted_elsewhere/2, expects_a_cantus/1, defines/2,
            store_resolved/3, operators_of/2
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../template', [template_clause/2]).
:- autoload(allowances, [excepted_clause/4, unless_allowed/3, check_allowance/4]).
:- autoload(choices, [check_key/3, check_independent/2]).
:- use_module(directives).
:- use_module(mistakes).
:- autoload(namesakes, [is_plain_helper/3]).
:- use_module(reader).
:- autoload(refusals, [refused/2]).
:- use_module(sandbox).
:- reexport(sandbox, [tabled/1]).
:- autoload(tables, [make_tabled/1]).

/** <module> Rule files, their scopes and what they inherit

A file is known by a number, which also names its scope. Files are first read,
so that the caller can fetch those they extend, and then linked, parents first.
Clauses are stored in the module rule_code under names that include their file.
*/

:- dynamic
    read_file/3,    % File, Clauses, Comments
    file_text/3,    % File, Text, the syntax error that inherited operators may yet mend or none
    linked/1,
    operator/2,     % Scope, op(Priority, Type, Names)
    listed/4,       % Scope, Name, defined(Place, StoredName, Family), Weight: the rule as its own file has it
    allowance/3,    % Scope, Name, File: the file has exceptions to the rule
    excepted/3,     % Scope, Name, Definition: the rule with those exceptions
    has_choices/2,  % Scope, File: the file's choices hold in the scope
    choice_clause/6,% File, Key, Resolved body, Place, Text, Comment
    key_asked/2,    % Key, Place: of a chosen/2
    noted/3,        % Scope, Name, message(Text), special_messages(File), quiet(Cost), replaceable or example(Kind, Score, Options, Place)
    declared/3,     % Scope, Key, Value
    rule_clause/4,  % File, Name, Text, Comment
    allow_clause/3, % File, Name, Text
    message_clause/3,% File, Name, Place
    stored/1,
    in_use/1.

forget_rules :-
    forget_tables,
    forall(retract(stored(Name/Arity)), ( functor(Head, Name, Arity), retractall(rule_code:Head) )),
    maplist(retractall, [ read_file(_, _, _), linked(_), listed(_, _, _, _), allowance(_, _, _), excepted(_, _, _),
                          has_choices(_, _), choice_clause(_, _, _, _, _, _), key_asked(_, _), noted(_, _, _),
                          declared(_, _, _), rule_clause(_, _, _, _), allow_clause(_, _, _), in_use(_), helper(_, _, _, _),
                          message_clause(_, _, _), file_text(_, _, _), operator(_, _), tabled(_), in_recursion(_, _, _) ]).

%!  read_rule_file(+File, +Text, -Parents)
%   Parents lists [Name, Line] for each file that File extends.
read_rule_file(File, Text, Parents) :-
    read_clauses(File, Text, rules([], Trouble), Clauses, Comments),
    findall([Name, Line], directive_of(Clauses, extends(Name), at(_, Line)), Parents),
    ( Parents == [] -> raise(Trouble) ; true ),
    assertz(read_file(File, Clauses, Comments)), assertz(file_text(File, Text, Trouble)).

raise(Trouble) :- ( Trouble == none -> true ; throw(Trouble) ).

%!  operators_of(+Scope, -Operators)
operators_of(Scope, Operators) :- findall(Operator, operator(Scope, Operator), Operators).

% A file may ask for a choice that only a file which extends it gives, so keys are checked last.
use_rule_file(File) :-
    assertz(in_use(File)),
    forall(retract(key_asked(Key, Place)), sandbox_of_rules:asks_for_choice(Key, Place)),
    forall(( has_choices(File, Origin), choice_clause(Origin, _, Body, Place, _, _) ), check_independent(Body, Place)).

sandbox_of_rules:asks_for_choice(Key, Place) :-
    (   in_use(_) -> findall(Known, choice_text(Known, _, _, _), Keys), check_key(Key, Keys, Place)
    ;   assertz(key_asked(Key, Place))
    ).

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
rule(Scope, Name, Definition, Weight) :-
    listed(Scope, Name, Own, Weight),
    ( excepted(Scope, Name, Found) -> Definition = Found ; Definition = Own ).

annotation(Name, Kind, Note) :- in_use(File), noted(File, Name, Note), functor(Note, Kind, _).
declaration(Key, Value) :- in_use(File), declared(File, Key, Value).

%!  excepted_elsewhere(+Name, +File)
%   A file that builds on File has an exception to the rule, which File's examples cannot foresee.
excepted_elsewhere(Name, File) :- in_use(Scope), allowance(Scope, Name, Origin), \+ allowance(File, Name, Origin).

%!  expects_a_cantus(+File)
%   The set in use looks for no cantus, but File's examples were written for one that does.
expects_a_cantus(File) :- declaration(equal_voices, _), \+ declared(File, equal_voices, _).

%!  message_goal(+Name, ?Notes, -Text, -Place, -Goal)
%   Goal runs one file's clauses of message/3 for the rule. The files that were linked last come first.
message_goal(Name, Notes, Text, Place, Goal) :-
    annotation(Name, special_messages, special_messages(File)), once(message_clause(File, Name, Place)),
    stored_goal(message, File, Name, [Notes, Text], Goal).

%!  rule_text(+Name, -Clauses, -Comments)
%   The rule as written with its exceptions, and the comments that may describe it.
rule_text(Name, Clauses, Comments) :-
    rule(Name, defined(at(File, _), _, _), _),
    findall(Text,
            ( rule_clause(File, Name, Text, _)
            ; in_use(Scope), allowance(Scope, Name, Origin), allow_clause(Origin, Name, Text)
            ),
            Clauses),
    once(rule_clause(File, Name, _, Above)),
    read_file(File, _, All),
    format(string(Heading), " ~w", [Name]),
    findall(Comment, ( member(Comment, All), once(sub_string(Comment, _, _, _, Heading)) ), Comments0),
    Comments = [Above | Comments0].

%!  choice_goal(-Key, -Value, -Goal, -Place)
%   The set in use has choices, the first of them at Place. Goal gives each key with each of its values.
choice_goal(Key, Value, Goal, Place) :-
    in_use(Scope), once(choice_text(_, Place, _, _)),
    stored_goal(choices, Scope, all, [Key, Value], Goal).

%!  choice_text(-Key, -Place, -Text, -Comment)
%   A clause of choice/2 in the set in use, with the key in its head.
choice_text(Key, Place, Text, Comment) :-
    in_use(Scope), has_choices(Scope, File), choice_clause(File, Key, _, Place, Text, Comment).

stored_name(Kind, File, Name, Stored) :- atomic_list_concat([Kind, File, Name], ' ', Stored).

stored_goal(Kind, File, Name, Arguments, rule_code:Goal) :-
    stored_name(Kind, File, Name, Stored), Goal =.. [Stored | Arguments].

%!  proof_goal(+Definition, -Kind, -Amount, -Notes, -Goal)
%   Goal proves the rule as written.
proof_goal(defined(_, Stored, _), Kind, Amount, Notes, rule_code:Goal) :-
    Goal =.. [Stored, Kind, Amount, Notes].

%!  weighed(+Weight, +Kind, +Amount, -NewKind, -NewAmount)
%   A proof after weight/2. A weighted at_most or at_least keeps its limit.
weighed(Weight, Kind, Amount, NewKind, NewAmount) :-
    (   ( Weight == written ; Kind == at_most ; Kind == at_least ; Kind == excuse ) -> NewKind = Kind, NewAmount = Amount
    ;   Weight == hard -> NewKind = forbid, NewAmount = 0
    ;   NewAmount = Weight, ( Kind == prefer -> NewKind = prefer ; NewKind = avoid )
    ).

sandbox_of_rules:rule_goal(Scope, Head, (Goal, rule_sets:weighed(Weight, Kind0, Amount0, Kind, Amount))) :-
    head(Head, Kind, Name, Amount, Notes),
    rule(Scope, Name, Definition, Weight),
    proof_goal(Definition, Kind0, Amount0, Notes, Goal).
sandbox_of_rules:rule_goal(Scope, require(Name, Notes, Failed), (Goal, rule_code:Test)) :-
    listed(Scope, Name, defined(at(File, _), _, _), _),
    stored_name(require, File, Name, Stored), stored(Stored/2), stored_goal(require, File, Name, [Notes, Failed], Goal),
    allowances(Scope, Name, Allowances), unless_allowed(Allowances, Notes, Test).
sandbox_of_rules:rule_goal(Scope, allow(Name, Notes), Goal) :-
    allowance(Scope, Name, File), stored_goal(allow, File, Name, [Notes], Goal).
sandbox_of_rules:rule_goal(Scope, choice(Key, Value), Goal) :-
    has_choices(Scope, File), stored_goal(choice, File, own, [Key, Value], Goal).

allowances(Scope, Name, Allowances) :-
    findall(Stored, ( allowance(Scope, Name, File), stored_name(allow, File, Name, Stored) ), Allowances).

head(forbid(Name, Notes), forbid, Name, 0, Notes).
head(avoid(Name, Cost, Notes), avoid, Name, Cost, Notes).
head(prefer(Name, Gain, Notes), prefer, Name, Gain, Notes).
head(at_most(Name, Limit, Notes), at_most, Name, Limit, Notes).
head(at_least(Name, Limit, Notes), at_least, Name, Limit, Notes).

family(forbid, _, penalty).
family(avoid, _, penalty).
family(prefer, _, prefer).
family(at_most, _, at_most).
family(at_least, Limit, at_least(Limit)).

                /*******************************
                *            LINKING           *
                *******************************/

%!  link_rule_file(+File, +Parents, +IsTemplate)
%   Parents lists [File, Line]; where two differ, the later one holds. A template's
%   events are left out, so that event/2 is the vocabulary's, which knows them all.
link_rule_file(File, Parents, IsTemplate) :-
    inherit_operators(File, Parents), read_file(File, All, _),
    ( IsTemplate == true -> exclude(is_event, All, Clauses) ; Clauses = All ),
    forall(member([Parent, _], Parents), inherit_helpers(File, Parent)),
    findall(Name, directive_of(Clauses, drop(Name), _), Dropped),
    forall(member([Parent, Line], Parents),
           (   findall(Name, is_replaced(Name, Parent, Parents, Clauses), Replaced), append(Dropped, Replaced, Without),
               inherit_rules(at(File, Line), Parent, Without)
           )),
    forall(directive_of(Clauses, drop(Name), Place), must_inherit(Name, Parents, Place)),
    exclude(is_directive, Clauses, Definitions),
    namesakes(File, Definitions, Namesakes),
    maplist(classify(Namesakes), Definitions, Items),
    forall(member(Item, Items), declare(File, Item)),
    forall(( directive_of(Clauses, empty(Indicators), _), member(Indicator, Indicators) ), declare_empty(File, Indicator)),
    forall(member(Item, Items), define(File, Item)),
    apply_tables(File, Clauses),
    forall(directive_of(Clauses, Directive, Place), apply_directive(Directive, File, Place)),
    apply_allowances(File), gather_choices(File), assertz(linked(File)).

% A replaceable rule gives way to one of the same name in these clauses, or in another of the Parents.
is_replaced(Name, Parent, Parents, Clauses) :-
    noted(Parent, Name, replaceable),
    once(( member(clause(Term, _, _, _), Clauses), defines(Term, Name)
         ; member([Other, _], Parents), listed(Other, Name, Definition, _), \+ listed(Parent, Name, Definition, _),
           \+ noted(Other, Name, replaceable)
         )).

%!  defines(+Term, -Name)
%   Term is a clause of the rule Name.
defines(Term, Name) :-
    nonvar(Term), ( Term = (Head :- _) -> true ; Head = Term ),
    compound(Head), compound_name_arguments(Head, Kind, [Written, _ | _]), atom(Written),
    memberchk(Kind, [forbid, avoid, prefer, at_most, at_least, require]), Name = Written.

inherit_operators(File, Parents) :-
    forall(( member([Parent, _], Parents), operator(Parent, Operator) ), add_operator(File, Operator)),
    operators_of(File, Operators), retract(file_text(File, Text, Earlier)),
    (   Operators == [] -> raise(Earlier)
    ;   read_clauses(File, Text, rules(Operators, Trouble), Clauses, Comments), raise(Trouble),
        retractall(read_file(File, _, _)), assertz(read_file(File, Clauses, Comments))
    ).

add_operator(File, Operator) :- retractall(operator(File, Operator)), assertz(operator(File, Operator)).

% A helper that is declared dynamic may have no clauses. It then hides only a library's predicate.
declare_empty(File, Name/Arity) :-
    (   ( reserved(Name/Arity) ; helper(Name, Arity, File, _) ; vocabulary_word(File, Name/Arity) ; is_head(Name/Arity) ) -> true
    ;   helper_name(File, Name, Stored), assertz(helper(Name, Arity, File, Stored)), dynamic(rule_code:Stored/Arity)
    ).

apply_tables(File, Clauses) :-
    findall(Stored/Arity-Place,
            ( directive_of(Clauses, tabled(Indicators), Place), member(Name/Arity, Indicators),
              helper_name(File, Name, Stored),
              (   helper(Name, Arity, File, Stored) -> true
              ;   findall(Known, ( helper(Own, Count, File, As), helper_name(File, Own, As), format(atom(Known), "~w/~w", [Own, Count]) ), Names),
                  mistake(Place, "only a helper of this file can be tabled, and it has no ~w/~w", [Name, Arity], Name/Arity, Names)
              )
            ),
            Found),
    sort(1, @<, Found, Helpers),
    ( Helpers == [] -> true ; make_tabled(Helpers) ).

helper_name(File, Name, Stored) :- format(atom(Stored), "~w ~w", [File, Name]).

% The heads that this file has as plain helpers. Files that are read but not yet linked extend it.
namesakes(File, Clauses, Namesakes) :-
    maplist(arg(1), Clauses, Terms),
    findall(Name/Arity,
            ( member(Name/Arity, [require/3, at_least/3, allow/2, choice/2, message/3]), functor(Head, Name, Arity),
              once(( member(Term, Terms), nonvar(Term), ( Term = Head ; Term = (Head :- _) ) )),
              retractall(helper(Name, Arity, File, _)),
              findall(Heir, ( read_file(Other, Read, _), Other \== File, \+ linked(Other), maplist(arg(1), Read, Heir) ), Heirs),
              is_plain_helper(Name/Arity, Terms, Heirs)
            ),
            Namesakes).

apply_allowances(File) :-
    forall(( setof(Origin, allowance(File, Name, Origin), _), listed(File, Name, Own, _) ),
           (   allowances(File, Name, Allowances), stored_name(excepted, File, Name, Stored),
               forall(excepted_clause(Own, Allowances, Arguments, Body), store_resolved(Stored, Arguments, Body)),
               Own = defined(Place, _, Family), assertz(excepted(File, Name, defined(Place, Stored, Family)))
           )).

gather_choices(File) :-
    stored_name(choices, File, all, Stored),
    forall(sandbox_of_rules:rule_goal(File, choice(Key, Value), Goal), store_resolved(Stored, [Key, Value], Goal)).

is_event(clause(Term, _, _, _)) :- template_clause(Term, [event(_, _) | _]).

inherit_helpers(File, Parent) :-
    forall(helper(Name, Arity, Parent, Stored), replace(helper(Name, Arity, File, _), Stored)),
    forall(declared(Parent, Key, Value), replace(declared(File, Key, _), Value)),
    forall(has_choices(Parent, Origin), add(has_choices(File, Origin))).

add(Fact) :- ( call(Fact) -> true ; assertz(Fact) ).

% Replaces the facts that match, whatever their last argument.
replace(Fact, Value) :-
    retractall(Fact), functor(Fact, _, Arity), arg(Arity, Fact, Value), assertz(Fact).

inherit_rules(at(File, Line), Parent, Dropped) :-
    forall(( listed(Parent, Name, Definition, Weight), \+ memberchk(Name, Dropped) ),
           (   listed(File, Name, Other, _), Other \== Definition
           ->  mistake(at(File, Line), "two extended files define a rule ~q; drop it, or rename one", [Name])
           ;   ( rule(File, Name, _, _), Weight == written -> true ; reweigh(File, Name, Definition, Weight) ),
               forall(noted(Parent, Name, Note), note(File, Name, Note)),
               forall(allowance(Parent, Name, Origin), add(allowance(File, Name, Origin)))
           )).

reweigh(File, Name, Definition, Weight) :- replace(listed(File, Name, Definition, _), Weight).

note(File, Name, message(Text)) :- !,
    retractall(noted(File, Name, message(_))), assertz(noted(File, Name, message(Text))).
note(File, Name, quiet(Cost)) :- !, retractall(noted(File, Name, quiet(_))), assertz(noted(File, Name, quiet(Cost))).
note(File, Name, Note) :- add(noted(File, Name, Note)).

must_inherit(Name, Parents, Place) :-
    findall(Known, ( member([Parent, _], Parents), rule(Parent, Known, _, _) ), Names),
    (   memberchk(Name, Names) -> true
    ;   mistake(Place, "no inherited rule is named ~q", [Name], Name, Names)
    ).

must_exist(Name, File, Place, Definition) :-
    (   atom(Name), listed(File, Name, Found, _) -> Definition = Found
    ;   findall(Known, rule(File, Known, _, _), Names),
        mistake(Place, "no rule is named ~q", [Name], Name, Names)
    ).

classify(Namesakes, clause(Term, Positions, Source, Comment), item(What, Body, BodyPositions, Source, Place)) :-
    place(Source, _, Place),
    (   nonvar(Term), Term = (Head :- Body) -> argument_position(2, Positions, BodyPositions)
    ;   Head = Term, Body = true, BodyPositions = none
    ),
    (   callable(Head), \+ ( compound(Head), compound_name_arity(Head, _, 0) ) -> true
    ;   mistake(Place, "~q cannot be the head of a clause", [Head])
    ),
    functor(Head, Functor, Arity),
    (   memberchk(Functor/Arity, Namesakes) -> What = helper(Head)
    ;   head(Head, Kind, Name, Amount, Notes)
    ->  What = rule(Kind, Name, Amount, Notes, Comment)
    ;   Head = require(Name, Notes, Goal)
    ->  ( BodyPositions == none -> HeadPositions = Positions ; argument_position(1, Positions, HeadPositions) ),
        argument_position(3, HeadPositions, GoalPositions),
        What = requirement(Name, Notes, Goal, GoalPositions, Comment)
    ;   ( Head = allow(_, _) ; Head = message(_, _, _) ) -> What = Head
    ;   Head = choice(Key, Value) -> What = choice(Key, Value, Comment)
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
misused(=>, 2, Advice) :- refused(=>, Reason), string_concat("rules with => are not allowed; ", Reason, Advice).
misused(?-, 1, 'nothing runs when a rule file is loaded; try goals with discant query').
misused(Name, Arity, 'this is a directive, so start the line with :-') :-
    memberchk(Name/Arity, [extends/1, drop/1]).
misused(Name, Arity, 'Prolog reserves this name; choose another') :- reserved(Name/Arity).

declare(File, item(helper(Head), _, _, _, _)) :-
    functor(Head, Name, Arity),
    helper_name(File, Name, Stored),
    replace(helper(Name, Arity, File, _), Stored).
declare(File, item(rule(Kind, Name, Amount, Notes, _), _, _, _, Place)) :-
    check_name(Name, Place), largest_weight(Most),
    (   Kind == at_least, \+ ( integer(Amount), between(0, Most, Amount) )
    ->  mistake(Place, "the second argument of at_least must be a whole number from 0 to ~d, written in the head", [Most])
    ;   ( var(Amount) ; number(Amount) ) -> true
    ;   mistake(Place, "the second argument of ~w must be a number, not ~q", [Kind, Amount])
    ),
    check_notes(Notes, last, Kind, Place),
    family(Kind, Amount, Family),
    (   rule(File, Name, defined(at(Origin, _), _, Earlier), _)
    ->  (   Origin \== File
        ->  mistake(Place, "the rule ~q is inherited; write :- drop(~q). to replace it", [Name, Name])
        ;   Earlier = at_least(Other), Kind == at_least, Other \== Amount
        ->  mistake(Place, "the rule ~q has two limits, ~w and ~w; give each its own name", [Name, Other, Amount])
        ;   Earlier \== Family
        ->  mistake(Place, "~q is already the name of another kind of rule", [Name])
        ;   true
        )
    ;   stored_name(rule, File, Name, Stored),
        assertz(listed(File, Name, defined(Place, Stored, Family), written))
    ).
declare(File, item(requirement(Name, Notes, _, _, _), _, _, _, Place)) :-
    check_notes(Notes, second, require, Place),
    declare(File, item(rule(forbid, Name, 0, Notes, _), _, _, _, Place)).
declare(_, item(allow(Name, Notes), _, _, _, Place)) :- check_name(Name, Place), check_notes(Notes, last, allow, Place).
declare(File, item(choice(_, _, _), _, _, _, _)) :- add(has_choices(File, File)).
declare(_, item(message(Name, Notes, _), _, _, _, Place)) :- check_name(Name, Place), check_notes(Notes, second, message, Place).
declare(_, item(note(_), _, _, _, _)).

check_name(Name, Place) :- ( atom(Name) -> true ; mistake(Place, "a rule's name must be a word such as wide_leap", []) ).

check_notes(Notes, Which, Kind, Place) :-
    (   ( var(Notes) ; Notes == [] ; Notes = [_ | _] ) -> true
    ;   mistake(Place, "the ~w argument of ~w must be a list of notes", [Which, Kind])
    ).

define(File, item(helper(Head), Body, Positions, Source, _)) :-
    Head =.. [Name | Arguments], length(Arguments, Arity),
    helper(Name, Arity, File, Stored),
    store(File, Stored, Arguments, Body, Positions, Source).
define(File, item(rule(Kind, Name, Amount, Notes, Comment), Body, Positions, Source, _)) :-
    listed(File, Name, defined(_, Stored, _), _),
    store(File, Stored, [Kind, Amount, Notes], Body, Positions, Source),
    Source = source(_, _, _, Text),
    assertz(rule_clause(File, Name, Text, Comment)).
define(File, item(requirement(Name, Notes, Goal, GoalPositions, Comment), Body, Positions, Source, Place)) :-
    Broken = (Body, \+ Goal),
    Joined = term_position(0, 0, 0, 0, [Positions, term_position(0, 0, 0, 0, [GoalPositions])]),
    define(File, item(rule(forbid, Name, 0, Notes, Comment), Broken, Joined, Source, Place)),
    stored_name(require, File, Name, Stored), store(File, Stored, [Notes, Goal], Broken, Joined, Source).
define(File, item(allow(Name, Notes), Body, Positions, Source, Place)) :-
    must_exist(Name, File, Place, _), check_allowance(Name, Notes, Body, Place),
    stored_name(allow, File, Name, Stored), store(File, Stored, [Notes], Body, Positions, Source),
    Source = source(_, _, _, Text), assertz(allow_clause(File, Name, Text)), add(allowance(File, Name, File)).
define(File, item(choice(Key, Value, Comment), Body, Positions, Source, Place)) :-
    resolve_body(File, Source, Body, Positions, Resolved),
    stored_name(choice, File, own, Stored), store_resolved(Stored, [Key, Value], Resolved),
    Source = source(_, _, _, Text), assertz(choice_clause(File, Key, Resolved, Place, Text, Comment)).
define(File, item(message(Name, Notes, Text), Body, Positions, Source, Place)) :-
    must_exist(Name, File, Place, _),
    stored_name(message, File, Name, Stored), store(File, Stored, [Notes, Text], Body, Positions, Source),
    ( message_clause(File, Name, _) -> true ; asserta(noted(File, Name, special_messages(File))) ),
    assertz(message_clause(File, Name, Place)).
define(File, item(note(Fact), _, _, _, Place)) :-
    Fact =.. [Kind, Name, Text | Rest],
    must_exist(Name, File, Place, _),
    (   ( string(Text) ; atom(Text) ) -> atom_string(Text, String)
    ;   mistake(Place, "the second argument of ~w must be text in double quotes", [Kind])
    ),
    (   Kind == message
    ->  Note = message(String),
        forall(( noted(File, Name, special_messages(Origin)), Origin \== File ), retract(noted(File, Name, special_messages(Origin))))
    ;   example_options(Rest, Place, Options), Note = example(Kind, String, Options, Place)
    ),
    note(File, Name, Note).

store(File, Stored, Arguments, Body, Positions, Source) :-
    resolve_body(File, Source, Body, Positions, Resolved), store_resolved(Stored, Arguments, Resolved).

store_resolved(Stored, Arguments, Resolved) :-
    Head =.. [Stored | Arguments], length(Arguments, Arity),
    add(stored(Stored/Arity)),
    assertz(rule_code:(Head :- Resolved)).

apply_directive(weight(Name, Weight), File, Place) :- !,
    must_exist(Name, File, Place, Definition),
    (   Weight == hard, Definition = defined(_, _, prefer)
    ->  mistake(Place, "~q is a gain, and cannot be hard", [Name])
    ;   once(retract(listed(File, Name, _, _))), assertz(listed(File, Name, Definition, Weight)),
        retractall(noted(File, Name, quiet(_)))
    ).
apply_directive(quiet(Name, Cost), File, Place) :- !, must_exist(Name, File, Place, _), note(File, Name, quiet(Cost)).
apply_directive(replaceable(Names), File, Place) :- !,
    forall(( Names == all -> listed(File, Name, _, _) ; member(Name, Names), must_exist(Name, File, Place, _) ), note(File, Name, replaceable)).
apply_directive(declare(Key, Value), File, _) :- !, replace(declared(File, Key, _), Value).
apply_directive(operators(Operators), File, _) :- !, forall(member(Operator, Operators), add_operator(File, Operator)).
apply_directive(_, _, _).
