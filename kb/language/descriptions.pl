:- module(descriptions, [described/1]).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- autoload(choices, [key_text/2]).
:- use_module(rule_sets).

/** <module> The rules and choices of the set in use, as `rules` lists them
*/

%!  described(-Row)
%   Row is [Name, File, Line, Family, Weight, Heads, Clauses, Comments, Messages, Examples, Quiet].
described([Name, File, Line, Word, Weight, Heads, Clauses, Comments, Messages, Examples, Quiet]) :-
    rule(Name, Definition, Weight), Definition = defined(at(File, Line), _, Family), functor(Family, Word, _),
    findall([Kind, Shown],
            ( proof_goal(Definition, Kind, Amount, _, Goal), clause(Goal, _), Kind \== excuse,
              ( number(Amount) -> Shown = Amount ; Shown = varies )
            ),
            Heads),
    rule_text(Name, Clauses, Comments),
    findall(Text, annotation(Name, message, message(Text)), Messages),
    findall([Kind, Score, Options, In, At],
            ( annotation(Name, example, example(Kind, Score, Options, at(In, At))),
              \+ ( Kind == breaks, excepted_elsewhere(Name, In) ), \+ expects_a_cantus(In)
            ),
            Examples),
    findall(Bits, ( annotation(Name, quiet, quiet(Cost)), Bits is float(Cost) ), Quiet).
described([Name, File, Line, choice, written, [[choice, varies]], Clauses, [Comment], [], [], []]) :-
    findall(Word-(Text-(Place-Above)), ( choice_text(Key, Place, Text, Above), key_text(Key, Word) ), All),
    pairs_keys(All, Words), list_to_set(Words, Keys), member(Word, Keys),
    findall(Text, member(Word-(Text-_), All), Clauses), memberchk(Word-(_-(at(File, Line)-Above)), All),
    ( rule(Word, _, _) -> format(atom(Name), "choice(~w)", [Word]) ; Name = Word ),
    ( Above == "" -> Comment = "An unknown that is not a note." ; Comment = Above ).
