:- module(values,
          [ forget_values/0, allow_seconds/1, remembered/3, value_of/3, case_of/3, is_value/1, is_open_list/1, is_symbolic/1,
            combinations/2, has_one_key/1, lifted/2, added/3, addends/2, picked/3, picked_from/3, node_parts/3, give_up/1
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(conditions).
:- use_module(unknowns, [pitch_count/2]).

/** <module> Values that depend on unknowns

'$value'(Key, Table) stands for whichever term the table gives for the state of
Key, which is a key of conditions.pl. A table lists Term-Mask, and is known by
its number. Goals are run on such values by trying every combination once, for
all places in the score alike. Only a test makes a condition.

A value of more than two notes gets a key node(Id), which Python computes from
other keys. A node is table(Keys, Tabulation), sum(A, B, Table), or
pick(K, Members, Terms): the K-th of some Item-Condition whose condition holds.
*/

:- dynamic
    (table)/2,      % Id, Entries
    tabulation/3,   % Id, the masks of each key's classes, the outcome of each combination
    picked_from/3.  % Value, K, Members

:- meta_predicate remembered(+, -, 0), lifted(0, -).

most_combinations(100 000).
most_outcomes(20 000).

forget_values :-
    maplist(retractall, [table(_, _), tabulation(_, _, _), picked_from(_, _, _)]),
    ( nb_current(known_of_values, Old) -> trie_destroy(Old) ; true ),
    trie_new(Trie), nb_setval(known_of_values, Trie).

%!  give_up(+Reason)
%   The rule cannot be compiled, and will be enforced lazily.
give_up(Reason) :- throw(refine(lazy(Reason))).

%!  allow_seconds(+Seconds)
%   Large tables take far longer than their inferences suggest, so a rule's time is limited too.
allow_seconds(Seconds) :- statistics(cputime, Now), Deadline is Now + Seconds, nb_setval(deadline_of_values, Deadline).

in_time :- statistics(cputime, Now), nb_getval(deadline_of_values, Deadline), ( Now < Deadline -> true ; give_up(effort) ).

remembered(Key, Value, Goal) :-
    nb_getval(known_of_values, Trie),
    (   trie_lookup(Trie, Key, Found) -> Value = Found
    ;   in_time, copy_term(Key, Asked), once(Goal), trie_update(Trie, Asked, Value)
    ).

is_value(Term) :- nonvar(Term), Term = '$value'(_, _).
is_open_list(Term) :- nonvar(Term), Term = '$list'(_, _).

%!  is_symbolic(+Term)
%   Some part of it depends on unknowns.
is_symbolic(Term) :- compound(Term), has_symbol(Term), !.

has_symbol('$value'(_, _)).
has_symbol('$list'(_, _)).
has_symbol(Term) :- arg(_, Term, Part), compound(Part), has_symbol(Part).

%!  value_of(?Key, +Entries, -Term)
%   Term is what each Term-Mask of Entries says, with their common structure spelled out.
value_of(Key, Entries, Term) :-
    Entries = [First-_ | Others],
    (   forall(member(Other-_, Others), Other == First)
    ->  Term = First
    ;   pairs_keys(Entries, Terms), common_functor(Terms, Name, Arity)
    ->  numlist(1, Arity, Places), maplist(part_of(Key, Entries), Places, Parts), compound_name_arguments(Term, Name, Parts)
    ;   keysort(Entries, Sorted), group_pairs_by_key(Sorted, Groups), maplist(united, Groups, Table),
        remembered(table(Table), Id, ( flag(tables, Id, Id + 1), assertz(table(Id, Table)) )),
        Term = '$value'(Key, Id)
    ).

part_of(Key, Entries, Place, Part) :- maplist(argument_of(Place), Entries, Parts), value_of(Key, Parts, Part).

argument_of(Place, Term-With, Part-With) :- arg(Place, Term, Part).

united(Term-Masks, Term-Mask) :- foldl(either_mask, Masks, 0, Mask).
either_mask(A, B, Mask) :- Mask is A \/ B.

common_functor([First | Others], Name, Arity) :-
    compound(First), compound_name_arity(First, Name, Arity), Arity > 0,
    \+ memberchk(Name, ['$note', '$value', '$list', '$whole']),
    forall(member(Other, Others), ( compound(Other), compound_name_arity(Other, Name, Arity) )).

%!  case_of(+Value, -Term, -Condition) is multi.
case_of('$value'(Key, Id), Term, [Key-Mask]) :- table(Id, Entries), member(Term-Mask, Entries).

                /*******************************
                *         RUNNING GOALS        *
                *******************************/

%!  combinations(+Term, -Count) is semidet.
%   How many cases lifted/2 would try. It fails for a term with an open list.
combinations(Term, Count) :-
    operands(Term, _, _, Operands), foldl(times_classes, Operands, 1, Count).

has_one_key(Term) :- operands(Term, _, [_], _).

times_classes(Operand, Count0, Count) :-
    pairs_keys(Operand, Ids), remembered(size(Ids), Size, ( classes(Ids, Classes), length(Classes, Size) )),
    Count is Count0 * Size.

% Template is Term with a variable for each value. An operand lists Table-Variable for the values of one key.
operands(Term, Template, Keys, Operands) :-
    holes(Term, Template, Holes, []),
    keysort(Holes, Sorted), group_pairs_by_key(Sorted, Groups), pairs_keys_values(Groups, Keys, Operands).

holes(Term, Template, Holes, Rest) :-
    (   \+ compound(Term) -> Template = Term, Holes = Rest
    ;   Term = '$value'(Key, Id) -> Holes = [Key-(Id-Template) | Rest]
    ;   Term \= '$list'(_, _),
        compound_name_arguments(Term, Name, Parts), foldl(holes, Parts, Templates, Holes, Rest),
        compound_name_arguments(Template, Name, Templates)
    ).

% Each class is Terms-Mask: the states of one key in which its tables give those terms.
classes([Id | Others], Classes) :-
    table(Id, Entries),
    (   Others == [] -> findall([Term]-Mask, member(Term-Mask, Entries), Classes)
    ;   classes(Others, Coarser),
        findall([Term | Terms]-Mask,
                ( member(Term-Own, Entries), member(Terms-Theirs, Coarser), Mask is Own /\ Theirs, Mask =\= 0 ),
                Classes)
    ).

%!  lifted(:Goal, -Condition) is nondet.
%   Runs a goal that does not read the score, and has no open list. Its variables get values.
lifted(Goal, Condition) :-
    operands(Goal, Template, Keys, Operands),
    (   Keys == []
    ->  call(Goal), Condition = []
    ;   term_variables(Goal, Outputs), layout(Keys, Layout),
        remembered(lifted(Layout, Operands, Template, Outputs), outcome(Tabulation, Key, Answers),
                   tabulated(Layout, Operands, Template, Outputs, Tabulation, Key, Answers)),
        Answers \== [], key_for(Layout, Keys, Tabulation, Key),
        member(Outputs-Condition, Answers)
    ).

layout([_], one) :- !.
layout([pitch(_), pitch(B)], pair(Columns)) :- !, pitch_count(B, Columns).
layout(_, node).

key_for(one, [Key], _, Key).
key_for(pair(_), [pitch(A), pitch(B)], _, pitches(A, B)).
key_for(node, Keys, Tabulation, node(Id)) :- identify(table(Keys, Tabulation), Id).

tabulated(Layout, Operands, Template, Outputs, Tabulation, Key, Answers) :-
    foldl(times_classes, Operands, 1, Count), most_combinations(Most),
    ( Count > Most -> give_up(combinations) ; true ),
    maplist(pairs_keys_values, Operands, Ids, Variables), maplist(classes, Ids, Classes),
    findall(Found, ( maplist(in_class, Variables, Classes), findall(Outputs, Template, Found) ), Rows),
    numbered(Rows, Codes, Outcomes), few_enough(Outcomes),
    maplist(pairs_values, Classes, Masks),
    outcome_masks(Layout, Masks, Codes, Tabulation, OutcomeMasks),
    pairs_keys_values(Cases, Outcomes, OutcomeMasks),
    length(Cases, All), answers_in_turn(Cases, All, Key, Answers).

few_enough(Outcomes) :- length(Outcomes, Count), most_outcomes(Most), ( Count > Most -> give_up(combinations) ; true ).

in_class(Terms, Classes) :- member(Terms-_, Classes).

% Distinct lists the rows as they first come, and Codes has each row's place in it.
numbered(Rows, Codes, Distinct) :-
    setup_call_cleanup(trie_new(Trie), numbered(Rows, Trie, 0, Codes, Distinct), trie_destroy(Trie)).

numbered([], _, _, [], []).
numbered([Row | Rows], Trie, Next, [Code | Codes], Distinct) :-
    (   trie_lookup(Trie, Row, Code) -> numbered(Rows, Trie, Next, Codes, Distinct)
    ;   Code = Next, Later is Next + 1, trie_insert(Trie, Row, Code), Distinct = [Row | More],
        numbered(Rows, Trie, Later, Codes, More)
    ).

outcome_masks(one, [Masks], Codes, none, ByCode) :- masks_by_code(Codes, Masks, ByCode).
outcome_masks(pair(Columns), [Rows, InRow], Codes, none, ByCode) :-
    findall(Mask, ( member(Row, Rows), row_starts(Row, Columns, Starts), member(Own, InRow), Mask is Starts * Own ), Masks),
    masks_by_code(Codes, Masks, ByCode).
outcome_masks(node, Masks, Codes, Id, ByCode) :-
    atomic_list_concat(Codes, ' ', Text),
    remembered(tabulation(Masks, Text), Id, ( flag(tables, Id, Id + 1), assertz(tabulation(Id, Masks, Text)) )),
    max_list(Codes, Last), findall(Mask, ( between(0, Last, Code), Mask is 1 << Code ), ByCode).

row_starts(0, _, 0) :- !.
row_starts(Rows, Columns, Starts) :-
    Row is lsb(Rows), Rest is Rows xor (1 << Row), row_starts(Rest, Columns, Others),
    Starts is Others \/ (1 << (Row * Columns)).

masks_by_code(Codes, Masks, ByCode) :-
    pairs_keys_values(Pairs, Codes, Masks), keysort(Pairs, Sorted), group_pairs_by_key(Sorted, Groups),
    maplist(united, Groups, United), pairs_values(United, ByCode).

% The first answers of all cases make one answer, then the second answers, and so on.
answers_in_turn(Cases, All, Key, Answers) :-
    findall(First-Mask, member([First | _]-Mask, Cases), Firsts),
    (   Firsts == []
    ->  Answers = []
    ;   (   ground(Firsts)
        ->  value_of(Key, Firsts, Outputs), pairs_values(Firsts, Masks), foldl(either_mask, Masks, 0, Any),
            ( length(Firsts, All) -> Condition = [] ; Condition = [Key-Any] ),
            Answers = [Outputs-Condition | Later]
        ;   foldl(by_itself(Key), Firsts, Answers, Later)
        ),
        findall(Rest-Mask, member([_ | Rest]-Mask, Cases), Rests),
        answers_in_turn(Rests, All, Key, Later)
    ).

by_itself(Key, Outputs-Mask, [Outputs-[Key-Mask] | Later], Later).

%!  added(+A, +B, -Sum) is semidet.
%   For values of two keys that are small whole numbers. Python adds them far faster than lifted/2 tries them.
added(A, B, '$value'(node(Id), Table)) :-
    A = '$value'(KeyA, TableA), B = '$value'(KeyB, TableB), KeyA \== KeyB, \+ layout([KeyA, KeyB], pair(_)),
    remembered(sum(TableA, TableB), Table, table_of_sums(TableA, TableB, Table)),
    identify(sum(A, B, Table), Id).

%!  addends(+Value, -Addends)
%   The values that added/3 has made it of.
addends(Value, Addends) :-
    (   Value = '$value'(node(Id), Table), defined(Id, sum(A, B, Table))
    ->  addends(A, First), addends(B, Second), append(First, Second, Addends)
    ;   Addends = [Value]
    ).

table_of_sums(TableA, TableB, Table) :-
    maplist(small_numbers, [TableA, TableB], [[LeastA | As], [LeastB | Bs]]),
    foldl(with_shifted(1, LeastA), As, 1, Bits), foldl(with_shifted(Bits, LeastB), Bs, Bits, Sums),
    Last is msb(Sums), findall(Sum, ( between(0, Last, Bit), getbit(Sums, Bit) =:= 1, Sum is LeastA + LeastB + Bit ), Terms),
    few_enough(Terms), numbered_table(Terms, Entries), value_of(_, Entries, '$value'(_, Table)).

small_numbers(Table, Numbers) :-
    table(Table, Entries), pairs_keys(Entries, Numbers), forall(member(Each, Numbers), ( integer(Each), abs(Each) < 100 000 )).

with_shifted(Bits, Least, Number, Sums0, Sums) :- Sums is Sums0 \/ (Bits << (Number - Least)).

numbered_table(Terms, Entries) :- findall(Each-Mask, ( nth0(Code, Terms, Each), Mask is 1 << Code ), Entries).

                /*******************************
                *      ONE OF SEVERAL TERMS    *
                *******************************/

%!  picked(+K, +Members, -Term)
%   Term is the item of the K-th Item-Condition that holds, where so many do. The items are ground.
picked(K, Members, Term) :-
    in_time, up_to_certain(Members, K, Possible), Skipped is K - 1,
    length(Before, Skipped), append(Before, Candidates, Possible), pairs_keys(Candidates, Items),
    (   sort(Items, [Only])
    ->  Term = Only
    ;   pairs_keys(Possible, All), common_functor(All, Name, Arity)
    ->  numlist(1, Arity, Places), maplist(picked_part(K, Possible), Places, Parts),
        compound_name_arguments(Term, Name, Parts)
    ;   K =:= 1, on_one_key(Possible, Key, -1, Entries)
    ->  value_of(Key, Entries, Term)
    ;   foldl(as_single_values, Possible, Plain, []),
        findall(Each, ( member(Item-_, Plain), term_of(Item, Each, _) ), Found), sort(Found, Terms),
        identify(pick(K, Plain, Terms), Id),
        numbered_table(Terms, Entries), value_of(node(Id), Entries, Term),
        ( picked_from(Term, _, _) -> true ; assertz(picked_from(Term, K, Plain)) )
    ).

picked_part(K, Members, Place, Part) :- maplist(argument_of(Place), Members, Parts), picked(K, Parts, Part).

up_to_certain(Members, K, Possible) :-
    (   ( Members == [] ; K =:= 0 ) -> Possible = []
    ;   Members = [Item-Condition | Rest], Possible = [Item-Condition | More],
        ( Condition == [] -> Left is K - 1 ; Left = K ), up_to_certain(Rest, Left, More)
    ).

term_of(Item, Term, Condition) :- ( is_value(Item) -> case_of(Item, Term, Condition) ; Term = Item, Condition = [] ).

% Left is the states of Key that no earlier member has taken.
on_one_key([], _, _, []).
on_one_key([Item-Condition | Members], Key, Left, Entries) :-
    ( Condition = [Key-Mask] -> true ; Condition == [], Mask = -1 ),
    ( Item = '$value'(Own, _) -> Own = Key ; \+ is_symbolic(Item) ),
    states_of(Key, Known), Open is Left /\ Mask /\ Known, Later is Left /\ \ Mask,
    findall(Term-Both,
            ( term_of(Item, Term, Case), ( Case = [_-Its] -> Both is Open /\ Its ; Both = Open ), Both =\= 0 ),
            Entries, More),
    on_one_key(Members, Key, Later, More).

states_of(some(_), 3) :- !.
states_of(pitch(X), States) :- !, pitch_count(X, Count), States is (1 << Count) - 1.
states_of(_, -1).

% An item with values inside becomes a member for each of its cases.
as_single_values(Item-Condition, Members, Rest) :-
    (   ( is_value(Item) ; \+ is_symbolic(Item) ) -> Members = [Item-Condition | Rest]
    ;   operands(Item, Template, Keys, Operands)
    ->  findall(Template-Case, foldl(in_some_case, Keys, Operands, Condition, Case), Members, Rest)
    ;   give_up(nested_lists)
    ).

in_some_case(Key, Operand, Condition, Case) :-
    pairs_keys_values(Operand, Ids, Terms), classes(Ids, Classes), member(Terms-Mask, Classes),
    both(Condition, [Key-Mask], Case).

%!  node_parts(+Node, -Groups, -Data)
%   How Python is to compute it. Each group lists conditions of which at most one holds, a table's
%   for each class of a key. A pick has two for each member: its own condition, and its item's cases.
node_parts(table(Keys, Id), Groups, ["table", Text]) :-
    tabulation(Id, Masks, Codes), atom_string(Codes, Text), maplist(class_conditions, Keys, Masks, Groups).
node_parts(sum(A, B, Table), Groups, ["sum" | Texts]) :-
    findall(Cases, ( member(Value, [A, B]), findall(Case, case_of(Value, _, Case), Cases) ), Groups),
    findall(Text,
            ( member('$value'(_, Own), [A, B, '$value'(_, Table)]), table(Own, Entries), pairs_keys(Entries, Numbers),
              atomic_list_concat(Numbers, ' ', Joined), atom_string(Joined, Text)
            ),
            Texts).
node_parts(pick(K, Members, Terms), Groups, ["pick", K, Codes]) :-
    foldl(member_groups(Terms), Members, Codes, Groups, []).

class_conditions(Key, Masks, Conditions) :- findall([Key-Mask], member(Mask, Masks), Conditions).

member_groups(Terms, Item-Condition, Codes, [[Condition], Cases | Later], Later) :-
    findall(Code-Case, ( term_of(Item, Term, Case), once(nth0(Code, Terms, Term)) ), Pairs),
    pairs_keys_values(Pairs, Codes, Cases).
