:- module(aspects, [described_situation/1, observed/2]).
:- use_module(library(apply)).
:- use_module(library(aggregate)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module('../vocabulary').
:- use_module(phrasing, [goal_text/2]).

/** <module> What rules that are learned from scores may talk about

A situation finds a few notes. Its aspects are those notes, or pairs of them,
and a rule adds tests of some of their traits. All of it is plain vocabulary.
*/

:- dynamic values_known/3.  % Hash, the aspect's name and notes, Values

%!  situation(?Words, ?Reach, ?Notes, ?Goal, ?Aspects)
%   Reach is far if a weight on it would slow the solver down.
situation("a note of the counterpoint", near, ['Note' = A], counterpoint(A), [note(A, "it"), height(A, "it")]).
situation("a move of the counterpoint", near, ['From' = A, 'To' = B], (counterpoint(A), next(A, B)),
          [move(A, B, "it"), note(A, "its first note"), note(B, "its second note")]).
situation("two voices together", near, ['Lower' = L, 'Upper' = U], together(L, U),
          [sound(L, U, "their interval"), order(L, U), place(L, "the lower note"), place(U, "the upper note")]).
situation("a note of the counterpoint against another voice", near, ['Note' = A, 'Other' = O], (counterpoint(A), Against),
          [sound(O, A, "their interval"), note(A, "the counterpoint's note")]) :-
    against(A, O, Against).
situation("two sonorities in a row", near, ['Lower' = L, 'Upper' = U, 'NextLower' = M, 'NextUpper' = V], motion(L, U, M, V, _),
          [ sound(L, U, "the first"), sound(M, V, "the second"), motion(L, U, M, V),
            move(U, V, "the upper voice's move"), move(L, M, "the lower voice's move"),
            place(M, "the second lower note"), place(V, "the second upper note") ]).
situation("a move of the counterpoint into a sonority", near, ['From' = A, 'To' = B, 'Other' = O],
          (counterpoint(A), next(A, B), Against), [move(A, B, "the move"), sound(O, B, "the sonority"), place(B, "the new note")]) :-
    against(B, O, Against).
situation("a move of the counterpoint out of a sonority", near, ['From' = A, 'To' = B, 'Other' = O],
          (counterpoint(A), next(A, B), Against),
          [move(A, B, "the move"), sound(O, A, "the sonority"), place(A, "the note it leaves"), place(B, "the new note")]) :-
    against(A, O, Against).
situation("two moves of the counterpoint in a row", near, ['First' = A, 'Second' = B, 'Third' = C],
          (counterpoint(A), next(A, B), next(B, C)),
          [move(A, B, "the first"), move(B, C, "the second"), move(A, C, "their sum"), turn(A, B, C), place(C, "the third note")]).
situation("three moves of the counterpoint in a row", far, ['First' = A, 'Second' = B, 'Third' = C, 'Fourth' = D],
          (counterpoint(A), next(A, B), next(B, C), next(C, D)),
          [ move(A, B, "the first"), move(B, C, "the second"), move(C, D, "the third"), move(A, D, "their sum"),
            move(A, C, "the sum of the first two"), move(B, D, "the sum of the last two") ]).
situation("three sonorities in a row", far,
          ['Lower1' = L1, 'Upper1' = U1, 'Lower2' = L2, 'Upper2' = U2, 'Lower3' = L3, 'Upper3' = U3],
          (motion(L1, U1, L2, U2, _), motion(L2, U2, L3, U3, _)),
          [sound(L1, U1, "the first"), sound(L2, U2, "the second"), sound(L3, U3, "the third"), chain([L1-U1, L2-U2, L3-U3])]).
situation("four sonorities in a row", far,
          [ 'Lower1' = L1, 'Upper1' = U1, 'Lower2' = L2, 'Upper2' = U2, 'Lower3' = L3, 'Upper3' = U3,
            'Lower4' = L4, 'Upper4' = U4 ],
          (motion(L1, U1, L2, U2, _), motion(L2, U2, L3, U3, _), motion(L3, U3, L4, U4, _)),
          [ sound(L1, U1, "the first"), sound(L2, U2, "the second"), sound(L3, U3, "the third"), sound(L4, U4, "the fourth"),
            chain([L1-U1, L2-U2, L3-U3, L4-U4]) ]).
situation("a whole counterpoint", far, ['Last' = A], (counterpoint(A), last_note(A)), [line(A)]).
situation("a repeated climax in the counterpoint", far, ['Climax' = A, 'Again' = B],
          (counterpoint(A), climax(A), voice(A, Voice), voice(B, Voice), climax(B), A \== B), []).

against(Note, Other, ( together(Other, Note) ; together(Note, Other) )).

%!  trait(+Aspect, ?Subject, ?Test, ?Price)
%   Test is holds(Goal, Words), equal(Goal, Value, Kind), or Op(Goal, Name = Variable, Number, Kind).
%   Kind says how a value is spoken. Of two tests that explain the same, the cheaper is taken.
trait(place(N, Subject), Subject, holds(Goal, Words), 1) :-
    member(Goal-Words, [ first_note(N)-"the first of its voice", last_note(N)-"the last of its voice",
                         strong(N)-"on the downbeat", tied(N)-"tied over the bar line", cantus(N)-"in the cantus" ]).
trait(note(N, Subject), Subject, Test, Price) :- trait(place(N, Subject), Subject, Test, Price).
trait(note(N, Subject), Subject, Test, Price) :-
    member(Test-Price, [ holds(leading_note(N), "the leading note")-1, holds(in_scale(N), "in the mode")-1,
                         equal(degree(N, D, _), D, degree)-1.1, equal(pitch_class(N, C), C, class)-1.3,
                         equal(lasts(N, Q), Q, length)-1.1, equal(on_quarter(N, B), B, quarter)-1.2 ]).
trait(height(N, Subject), Subject, Test, 1.4) :-
    member(Test, [equal(pitch(N, P), P, pitch), >(midi(N, M), 'Midi' = M, M, above), <(midi(N, M), 'Midi' = M, M, below)]).
trait(move(A, B, Subject), Subject, Test, Price) :-
    member(Test-Price, [ holds(step(A, B), "a step")-1, holds(leap(A, B), "a leap")-1,
                         equal(direction(A, B, D), D, way)-1, >(steps(A, B, S), 'Steps' = S, abs(S), wider)-1.05,
                         =:=(steps(A, B, S), 'Steps' = S, abs(S), size)-1.1, equal(interval(A, B, I), I, interval)-1.15,
                         equal(steps(A, B, S), S, steps)-1.2 ]).
trait(line(N), "its range", Test, 1) :-
    Goal = (voice(N, V), compass(V, S)), member(Test, [>(Goal, 'Steps' = S, S, wider), <(Goal, 'Steps' = S, S, narrower)]).
trait(line(N), Subject, >((voice(N, V), aggregate_all(count, (voice(A, V), Counted), C)), 'Count' = C, C, more), 1.2) :-
    member(Subject-Counted, [ "its number of leaps"-(next(A, B), leap(A, B)),
                              "its number of repeated notes"-(next(A, B), steps(A, B, 0)) ]).
trait(turn(A, B, C), "the second", holds((direction(A, B, Way), direction(B, C, Way)), "in the direction of the first"), 1.2).
trait(sound(L, U, Subject), Subject, Test, Price) :-
    member(Test-Price, [ holds(dissonant(L, U), "dissonant")-1, holds(perfect(L, U), "a perfect consonance")-1,
                         holds(imperfect(L, U), "an imperfect consonance")-1, equal(simple_interval(L, U, I), I, simple)-1,
                         =:=(steps(L, U, S), 'Steps' = S, abs(S) mod 7, compound)-1.1,
                         >(steps(L, U, S), 'Steps' = S, abs(S), wider)-1.1, equal(interval(L, U, I), I, interval)-1.2 ]).
trait(order(L, U), "the upper voice", holds(direction(L, U, down), "below the lower"), 1).
trait(motion(L, U, M, V), "the motion", equal(motion(L, U, M, V, Kind), Kind, word), 1.05).
trait(chain([L-U | Rest]), "each", holds((steps(L, U, S), Same), "the same interval"), 1.5) :- same_steps(Rest, S, Same).

same_steps([L-U], S, steps(L, U, S)) :- !.
same_steps([L-U | Rest], S, (steps(L, U, S), Same)) :- same_steps(Rest, S, Same).

traits(Aspects, Traits, Notes) :-
    findall(Notes-t(Subject, Test, Price), ( member(Aspect, Aspects), trait(Aspect, Subject, Test, Price) ), Found),
    maplist(sharing(Notes), Found, Traits).

sharing(Notes, Notes-Trait, Trait).

%!  observed(+Reaches, -Rows)
%   For each situation in turn: a row of its traits' values for each time that it occurs in the score.
observed(Reaches, Rows) :-
    retractall(values_known(_, _, _)),
    situation(_, Reach, Notes, Goal, Aspects), maplist(measurable(Notes), Aspects, Measurable),
    findall(Values, ( memberchk(Reach, Reaches), Goal, foldl(add_values, Measurable, Values, []) ), Rows).

% An aspect has the same values in every situation, whatever it is called there.
measurable(Notes, Aspect, Key-Traits) :- Aspect =.. Parts, exclude(string, Parts, Key), traits([Aspect], Traits, Notes).

add_values(Key-Traits, Values, Later) :-
    term_hash(Key, Hash),
    (   values_known(Hash, Key, Own) -> true
    ;   maplist(value, Traits, Own), assertz(values_known(Hash, Key, Own))
    ),
    append(Own, Later, Values).

value(t(_, holds(Goal, _), _), Value) :- !, ( \+ Goal -> Value = 0 ; Value = 1 ).
value(t(_, Test, _), Value) :- findall(Found, once(measured(Test, Found)), All), ( All = [Value] -> true ; Value = "" ).

measured(equal(Goal, Value, _), Value) :- Goal.
measured(Test, Value) :- Test =.. [_, Goal, _, Number, _], Goal, Value is Number.

%!  described_situation(-Description)
%   Goals are text, in which Value stands for the value that a rule asks for.
described_situation([Words, Reach, Names, Text, Described]) :-
    situation(Words, Reach, Notes, Goal, Aspects), traits(Aspects, Traits, Notes),
    maplist(named, Notes, Names),
    named_text(Goal, Text), maplist(described_trait, Traits, Described).

named(Name = '$VAR'(Name), Name).

described_trait(t(Subject, Test, Price), [Subject, Form, Text, Kind, Price]) :-
    copy_term(Test, Own),
    (   Own = holds(Goal, Kind) -> Form = holds
    ;   Own = equal(Goal, '$VAR'('Value'), Kind) -> Form = equal
    ;   Own =.. [Form, First, Name = '$VAR'(Name), Number, Kind],
        Comparison =.. [Form, Number, '$VAR'('Value')], Goal = (First, Comparison)
    ),
    named_text(Goal, Text).

named_text(Goal, Text) :-
    copy_term(Goal, Own), term_singletons(Own, Singles), maplist(=('$VAR'('_')), Singles),
    ( sub_term(Part, Own), subsumes_term(voice(_, _), Part) -> Names = ['Voice', 'A', 'B'] ; Names = ['Same'] ),
    term_variables(Own, Others), maplist(named, Pairs, Names), append(Used, _, Pairs), maplist(arg(2), Used, Others), !,
    goal_text(Own, Text).
