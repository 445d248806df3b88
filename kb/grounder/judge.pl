:- module(judge, [judged/4]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(library(prolog_wrap)).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../language/dependence', [rule_reads/2]).
:- use_module('../language/findings').
:- use_module('../language/rule_sets').
:- use_module('../score', [known/4, replace_notes/2]).
:- autoload(open_choices, [choose/1]).
:- use_module(unknowns).

/** <module> Running the lazy rules as plain Prolog, on candidates for the unknowns

A candidate is candidate(Notes, Bits). Notes lists n(Slot, Shape, Pitch) by their
numbers, and Bits is for choose/1.
*/

:- dynamic read_so_far/1.

most_explained(40).

%!  judged(+Names, +Explained, +Candidates, -Judgements)
%   Each lists [Name, Weight, Findings, Readings] for the rules that find something. If Explained is
%   true, each of the Readings lists all that some proof of an error has read: notes' pitches and choices.
judged(Names, Explained, Candidates, Judgements) :-
    findall(known(Id, Voice, Span, Pitch), known(Id, Voice, Span, Pitch), Given),
    ( Explained == true -> include(can_be_traced, Names, Traced) ; Traced = [] ),
    foldl(judgement(Names, Traced, Given), Candidates, Judgements, none, _).

can_be_traced(Name) :- \+ sandbox_of_rules:tabled(_), \+ rule_reads(Name, subject).

judgement(Names, Traced, Given, candidate(Notes, Bits), Judgement, Before, Rhythm) :-
    maplist(written, Notes, Own, Rhythm), append(Given, Own, All), msort(All, Known),
    ( Rhythm == Before -> replace_notes(Known, same_rhythm) ; replace_notes(Known, new_rhythm) ),
    ( Bits == [] -> true ; choose(Bits) ),
    findall([Name, Weight, Found, Readings],
            ( member(Name, Names), rule(Name, _, Weight), findings(Name, Findings), Findings \== [],
              findall([word(Kind), Amount, []], member(found(Kind, Amount, _), Findings), Found),
              ( memberchk(Name, Traced), memberchk(found(forbid, _, _), Findings) -> readings(Name, Readings) ; Readings = [] )
            ),
            Judgement).

written(n(Id, Shape, Index), known(Id, Voice, Span, Pitch), Id-Shape) :-
    slot(Id, Voice, _, _), once(shape(Shape, Voice, _, Span)), open_voice(Voice, Pitches), nth0(Index, Pitches, Pitch), !.

readings(Name, Readings) :-
    rule(Name, Definition, Weight), Definition = defined(Place, _, _), proof_goal(Definition, Kind, _, _, Goal),
    most_explained(Most),
    Search = findall(Reading,
                     limit(Most, ( traced(Goal, judge, [], Read), weighed(Weight, Kind, 0, forbid, _), sort(Read, Reading) )),
                     Found),
    setup_call_cleanup(watch_reading, catch(watched(Name, Place, 5 000 000, Search), _, Found = []), stop_watching),
    sort(Found, Readings).

watch_reading :-
    wrap_predicate(score:pitch_of(Sound, _), reading, Pitch, ( judge:notice(Sound), Pitch )),
    wrap_predicate(score:extreme(_, Voice, _), reading, Extreme, ( judge:notice(voice(Voice)), Extreme )),
    wrap_predicate(score:chosen(Key, _), reading, Chosen, ( judge:notice(choice(Key)), Chosen )).

stop_watching :- forall(member(Indicator, [pitch_of/2, extreme/3, chosen/2]), unwrap_predicate(score:Indicator, reading)).

notice(What) :- forall(( read_of(What, Read), \+ read_so_far(Read) ), assertz(read_so_far(Read))).

read_of('$note'(Id), [word(note), Id]).
read_of(voice(Voice), [word(note), Id]) :- known(Id, Voice, _, _).
read_of(choice(Key), [word(choice), Index]) :- open_choice(Index, Key, _, _).

% A proof needs what its own steps have read. A step that may have cut others off needs what those read too.
traced(Module:Goal, _, Read0, Read) :- !, traced(Goal, Module, Read0, Read).
traced((A, B), Module, Read0, Read) :- !, traced(A, Module, Read0, Read1), traced(B, Module, Read1, Read).
traced((A ; B), Module, Read0, Read) :- A \= (_ -> _), A \= (_ *-> _), !,
    ( traced(A, Module, Read0, Read) ; traced(B, Module, Read0, Read) ).
traced(Goal, Module, Read0, Read) :-
    predicate_property(Module:Goal, implementation_module(Home)), memberchk(Home, [rule_code, vocabulary]),
    \+ ( clause(Home:Goal, Body), sub_term(Part, Body), Part == ! ),
    !,
    clause(Home:Goal, Body), traced(Body, Home, Read0, Read).
traced(Goal, Module, Read0, Read) :-
    retractall(read_so_far(_)), findall(Goal, Module:Goal, Answers), findall(Own, read_so_far(Own), Read, Read0),
    member(Goal, Answers).
