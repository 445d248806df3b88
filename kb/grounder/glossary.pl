:- module(glossary, [with_glossary/2, abridged/4]).
:- use_module(conditions).
:- use_module(shapes).
:- autoload(values, [node_parts/3]).

/** <module> Proofs as Python gets them

Thousands of proofs are made of few parts. So each part is sent once, as an entry of a glossary,
and is known by its number from then on. An entry only names those before it:

  - ["charge", Kind, Amount, Share];
  - ["notes" | Subjects], where a subject is a note's id, [Voice, K] or [Voice, "highest"];
  - ["mask", its hexadecimal digits];
  - ["definition", Groups of conditions | the kind and data of a node];
  - [the kind of a literal, Mask, how many shapes it skips | Subjects, or a definition].

A condition lists its literals, and a proof is [Charge, Notes | Condition].
*/

:- meta_predicate with_glossary(-, 0).

%!  with_glossary(-Glossary, :Goal) is nondet.
with_glossary(Glossary, Goal) :-
    setup_call_cleanup(trie_new(Glossary), Goal, trie_destroy(Glossary)).

%!  abridged(+Proofs, +Glossary, -Rows, -Entries)
%   Entries are those that are new.
abridged(Proofs, Glossary, Rows, Entries) :- phrase(rows(Proofs, Glossary, Rows), Entries).

rows([], _, []) --> [].
rows([proof(_, Kind, Amount, Notes)-Condition | Proofs], Glossary, [Row | Rows]) -->
    numbers([charge(Kind, Amount), notes(Notes) | Condition], Glossary, Row), rows(Proofs, Glossary, Rows).

numbers([], _, []) --> [].
numbers([Part | Parts], Glossary, [Number | Numbers]) -->
    (   { trie_lookup(Glossary, Part, Number) } -> []
    ;   entry(Part, Glossary, Entry), [Entry], { trie_property(Glossary, value_count(Number)), trie_insert(Glossary, Part, Number) }
    ),
    numbers(Parts, Glossary, Numbers).

entry(charge(Kind, Charge), _, ["charge", Word, Shown, Share]) -->
    { ( Charge = share(Share, Amount) -> true ; Share = 0, Amount = Charge ), atom_string(Kind, Word),
      ( rational(Amount, Top, Bottom) -> format(string(Shown), "~d/~d", [Top, Bottom]) ; Shown = Amount )
    }.
entry(notes(Notes), _, ["notes" | Subjects]) --> { subjects(Notes, Subjects) }.
entry(mask(Mask), _, ["mask", Digits]) --> { format(string(Digits), "~16r", [Mask]) }.
entry(definition(Id), Glossary, ["definition", Numbers | Data]) -->
    { once(defined(Id, Definition)),
      ( is_list(Definition) -> Groups = [Definition], Data = [] ; once(node_parts(Definition, Groups, Data)) )
    },
    groups(Groups, Glossary, Numbers).
entry(Key-Mask, Glossary, [Word, MaskNumber, Skipped | Subjects]) -->
    { compound_name_arguments(Key, Kind, Arguments), atom_string(Kind, Word),
      ( Key = shape(Note) -> shapes_of(Note, _, Skipped-_) ; Skipped = 0 )
    },
    (   { Arguments = [Id], is_defined(Kind) }
    ->  numbers([mask(Mask), definition(Id)], Glossary, [MaskNumber | Subjects])
    ;   numbers([mask(Mask)], Glossary, [MaskNumber]), { subjects(Arguments, Subjects) }
    ).

is_defined(some).
is_defined(count).
is_defined(node).

groups([], _, []) --> [].
groups([Group | Groups], Glossary, [Own | Later]) --> conditions(Group, Glossary, Own), groups(Groups, Glossary, Later).

conditions([], _, []) --> [].
conditions([Condition | Conditions], Glossary, [Own | Later]) -->
    numbers(Condition, Glossary, Own), conditions(Conditions, Glossary, Later).

subjects([], []).
subjects([Term | Terms], [Subject | Subjects]) :- subject(Term, Subject), subjects(Terms, Subjects).

subject('$note'(Id), Id) :- !.
subject('$relative'(Voice, _, K), [Voice, K]) :- !.
subject('$extreme'(Which, Voice), [Voice, Word]) :- !, atom_string(Which, Word).
subject(Choice, Choice).
