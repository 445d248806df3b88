:- module(template,
          [ contour_letter/2, event/2, letter/2, possible/2, neume/2, syllable/3, word/2, stretch/3,
            know_template/2, template_clause/2, template_head/2
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).

/** <module> Chant templates: what their letters mean, and what is known of the one in use

Positions count from 1. In a chant, a note's bar is its position.
*/

:- dynamic event/2, letter/2, possible/2, neume/2, sung/3, word/2, stretch/3.

%!  contour_letter(?Letter, ?Direction)
%   A note with that letter may lie in that direction from the one before.
contour_letter(h, up).
contour_letter(l, down).
contour_letter(e, same).
contour_letter(b, up).
contour_letter(b, same).
contour_letter(p, down).
contour_letter(p, same).
contour_letter(o, up).
contour_letter(o, same).
contour_letter(o, down).

%!  template_clause(+Term, -Facts)
%   Term is a fact of a template, or several events that share their variables.
template_clause(Term, Facts) :-
    nonvar(Term),
    (   Term = (First, Rest)
    ->  nonvar(First), First = event(_, _), template_clause(Rest, More), Facts = [First | More]
    ;   compound(Term), compound_name_arity(Term, Name, _), fact(Name/_) -> Facts = [Term]
    ).

%!  template_head(+Term, -Name)
%   Term has the name and the arity of a template's fact.
template_head(Term, Name) :- compound(Term), compound_name_arity(Term, Name, Arity), fact(Name/Arity).

fact(Fact) :- memberchk(Fact, [title/1, text/1, contour/1, range/2, range/3, fixed/2, event/2]).

%!  syllable(?Position, ?Number, ?Text)
%   A given Text may be a word or a string.
syllable(Position, Number, Text) :-
    sung(Position, Number, Word), ( string(Text) -> atom_string(Word, Text) ; Text = Word ).

%!  know_template(+Events, +Stretches)
%   Replaces the template in use.
know_template(Events, Stretches) :-
    maplist(retractall, [ event(_, _), letter(_, _), possible(_, _), neume(_, _), sung(_, _, _),
                          word(_, _), stretch(_, _, _) ]),
    maplist(know_event, Events),
    forall(member([Name, From, To], Stretches), assertz(stretch(Name, From, To))).

know_event([Position, Letter, Low, High, Fixed, First, Pitches, Neume, Syllable, Word, Text]) :-
    findall(Feature,
            (   Letter \== o, Feature = Letter
            ;   member(Pitch, Fixed), Feature = pitch:Pitch
            ;   First < Position, Feature = same_as(First)
            ;   Feature = range(Low, High)
            ),
            Features),
    maplist(assertz, [ event(Position, Features), letter(Position, Letter), neume(Position, Neume),
                       sung(Position, Syllable, Text), word(Position, Word) ]),
    forall(member(Pitch, Pitches), assertz(possible(Position, Pitch))).
