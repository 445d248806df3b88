:- module(readings, [while_tracing/1, readings/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(library(prolog_wrap)).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../language/findings').
:- use_module('../language/rule_sets').
:- use_module('../language/sandbox', [forget_tables/0]).
:- use_module('../score', [known/4]).
:- use_module(unknowns).

/** <module> What each proof of a rule has read of a candidate

The proof holds in every candidate that agrees with this one in all that it has read:

  - pitch-Slot, shape-Slot: the pitch or the length of what starts there;
  - sound-Slot: whether a note starts there;
  - rhythm-0: the shapes of all slots;
  - choice-Index.
*/

:- dynamic read_so_far/1.
:- meta_predicate while_tracing(0).

most_explained(200).

%!  readings(+Name, -Readings)
%   Each is [Kind, Amount, Ids, Read], for some of the proofs. Call it within while_tracing/1.
readings(Name, Readings) :-
    rule(Name, Definition, Weight), Definition = defined(Place, _, _), proof_goal(Definition, Kind0, Amount0, Notes, Goal),
    most_explained(Most),
    Search = findall([word(Kind), Amount, Ids, Shown],
                     ( limit(Most, traced(Goal, readings, [], Read)), weighed(Weight, Kind0, Amount0, Kind, Amount),
                       sort(Notes, Set), maplist(arg(1), Set, Ids), sort(Read, Sorted), convlist(shown, Sorted, Shown)
                     ),
                     Found),
    catch(watched(Name, Place, 2 000 000, Search), endless(_, _), Found = []),
    sort(Found, Readings).

shown(Aspect-Number, [word(Aspect), Number]) :- ( memberchk(Aspect, [rhythm, choice]) ; slot(Number, _, _, _) ), !.

% A proof needs what its own steps have read. A step that may have cut others off needs what those read too.
traced(Module:Goal, _, Read0, Read) :- !, traced(Goal, Module, Read0, Read).
traced(true, _, Read, Read) :- !.
traced((A, B), Module, Read0, Read) :- !, traced(A, Module, Read0, Read1), traced(B, Module, Read1, Read).
traced((If -> Then ; Else), Module, Read0, Read) :- !,
    forget_reading,
    ( Module:If -> Branch = Then ; Branch = Else ),
    findall(Own, read_so_far(Own), Read1, Read0), traced(Branch, Module, Read1, Read).
traced((A ; B), Module, Read0, Read) :- A \= (_ *-> _), !,
    ( traced(A, Module, Read0, Read) ; traced(B, Module, Read0, Read) ).
traced(Goal, Module, Read0, Read) :-
    predicate_property(Module:Goal, implementation_module(Home)),
    (   Home == score, answer_needs(Goal, Needs)
    ->  score:Goal, append(Needs, Read0, Read)
    ;   memberchk(Home, [rule_code, vocabulary]), \+ predicate_property(Home:Goal, tabled),
        \+ ( clause(Home:Goal, Body), sub_term(Part, Body), Part == ! )
    ->  clause(Home:Goal, Body), traced(Body, Home, Read0, Read)
    ;   with_all_reading(Module:Goal, Own), append(Own, Read0, Read)
    ).

answer_needs(note_in(_, '$note'(Id)), [sound-Id]).
answer_needs(next('$note'(A), '$note'(B)), [shape-A, sound-B]).
answer_needs(together('$note'(A), '$note'(B)), [shape-A, shape-B]).
answer_needs(sounding(_, _, '$note'(Id)), [shape-Id]).

% Each answer comes with all that Goal has read since it was called.
with_all_reading(Goal, Read) :-
    Before = read([]), forget_reading,
    call(Goal),
    arg(1, Before, Earlier), findall(Own, read_so_far(Own), All, Earlier), sort(All, Read),
    ( true ; nb_setarg(1, Before, Read), forget_reading, fail ).

% An answer that comes from a table reads nothing.
forget_reading :- retractall(read_so_far(_)), forget_tables.

%!  while_tracing(:Goal)
while_tracing(Goal) :-
    Watched = [ pitch_of(_, _), timed(_, _, _), note_in(_, _), next(_, _), together(_, _), near(_, _, _),
                moment(_), extreme(_, _, _), chosen(_, _) ],
    setup_call_cleanup(forall(member(Head, Watched), wrap_predicate(score:Head, reading, Call, ( readings:notice(Head), Call ))),
                       once(Goal),
                       forall(member(Head, Watched), unwrap_predicate(score:Head, reading))).

notice(Goal) :- forall(( reads(Goal, Read), \+ read_so_far(Read) ), assertz(read_so_far(Read))).

% What decides all the answers of a call, as it stands before the call.
reads(pitch_of(Sound, _), pitch-Id) :- id_of(Sound, Id).
reads(timed(_, N, _), shape-Id) :- id_of(N, Id).
reads(note_in(_, N), Read) :- ( id_of(N, Id) -> Read = sound-Id ; Read = rhythm-0 ).
reads(next(A, B), Read) :-
    (   id_of(A, Id)
    ->  ( Read = shape-Id ; known(Id, Voice, span(_, End, _, _, _, _, _), _), slot(Next, Voice, End, _), Read = sound-Next )
    ;   id_of(B, Id)
    ->  ( Read = sound-Id ; slot_before(Id, Before), Read = shape-Before )
    ;   Read = rhythm-0
    ).
reads(together(A, B), Read) :-
    ( ( id_of(A, _) ; id_of(B, _) ) -> member(N, [A, B]), id_of(N, Id), Read = shape-Id ; Read = rhythm-0 ).
reads(near(From, To, _), shape-Id) :- slot_within(From, To, _, Id).
reads(moment(_), rhythm-0).
reads(extreme(_, Voice, _), pitch-Id) :- slot(Id, Voice, _, _).
reads(chosen(Key, _), choice-Index) :- open_choice(Index, Key, _, _).

id_of(N, Id) :- nonvar(N), N = '$note'(Id), nonvar(Id).

% In a single line, the note before leaves room for no other. Else any slot that is near might have been held.
slot_before(Id, Before) :-
    (   known(Id, Voice, _, _), score:setting(single_line(Voice)), score:follows(Before, Id) -> true
    ;   known(Id, Voice, span(Onset, _, _, _, _, _, _), _), Earlier is Onset - 1,
        slot_within(Earlier, Onset, Voice, Before), Before < Id
    ).

slot_within(From, To, Voice, Id) :- score:stretch(From, To, Stretch), score:in_stretch(Stretch, Id, Voice, _, _).
