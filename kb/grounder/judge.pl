:- module(judge, [judged/4]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module('../language/findings').
:- use_module('../language/rule_sets').
:- use_module('../score', [known/4, replace_notes/2]).
:- autoload('../language/dependence', [rule_reads/2]).
:- autoload(open_choices, [choose/1]).
:- autoload(readings, [while_tracing/1, readings/2]).
:- use_module(shapes, [shape/4]).
:- use_module(unknowns).

/** <module> Running the lazy rules as plain Prolog, on candidates for the unknowns

A candidate is candidate(Notes, Bits). Notes lists n(Slot, Shape, Pitch) by their
numbers, and Bits is for choose/1.
*/

%!  judged(+Names, +Explained, +Candidates, -Judgements)
%   Each lists [Name, Weight, Findings, Readings] for the rules that find something.
%   There are Readings, as readings/2 gives them, only if Explained is true.
judged(Names, Explained, Candidates, Judgements) :-
    findall(known(Id, Voice, Span, Pitch), known(Id, Voice, Span, Pitch), Given),
    ( Explained == true -> include(can_be_traced, Names, Traced) ; Traced = [] ),
    foldl(judgement(Names, Traced, Given), Candidates, Judgements, none, _).

% That an at_least is not met has no proof, and the words for a subject do not go through the primitives.
can_be_traced(Name) :- \+ rule(Name, defined(_, _, at_least(_)), _), \+ rule_reads(Name, subject).

judgement(Names, Traced, Given, candidate(Notes, Bits), Judgement, Before, Rhythm) :-
    maplist(written_note, Notes, Own, Rhythm), append(Given, Own, All), msort(All, Known),
    ( Rhythm == Before -> replace_notes(Known, same_rhythm) ; replace_notes(Known, new_rhythm) ),
    ( Bits == [] -> true ; choose(Bits) ),
    findall([Name, Weight, Found, Readings],
            ( member(Name, Names), rule(Name, _, Weight), findings(Name, Findings), Findings \== [],
              findall([word(Kind), Amount, []], member(found(Kind, Amount, _), Findings), Found),
              ( memberchk(Name, Traced) -> while_tracing(readings(Name, Readings)) ; Readings = [] )
            ),
            Judgement).

written_note(n(Id, Shape, Index), known(Id, Voice, Span, Pitch), Id-Shape) :-
    slot(Id, Voice, _, _), once(shape(Shape, Voice, _, Span)), open_voice(Voice, Pitches), nth0(Index, Pitches, Pitch), !.
