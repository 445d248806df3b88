:- module(licensing, [licence_needs/1, licences_taken/1, licence_text/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../vocabulary', [note/1]).
:- use_module(licences).
:- use_module(phrasing).

/** <module> Finding the licences of licences.pl in the loaded score, and writing them out

A licence or a circumstance is known by its number, and by the text of the values that its words name.
*/

%!  licence_needs(-Needs)
%   For each licence in turn: its kind, the exercises that it needs, and the circumstances that may
%   limit it, each with the chance that an exercise keeps to it unasked.
licence_needs(Needs) :-
    findall([Kind, Exercises, Limits],
            ( licence(Kind, Exercises, _, _, _, _),
              findall([Number, Chance], ( numbered(circumstance(_, Kinds, _, _, _), Number), memberchk(Kind-Chance, Kinds) ), Limits)
            ),
            Needs).

numbered(Fact, Number) :- call_nth(Fact, Nth), Number is Nth - 1.

%!  licences_taken(-Found)
%   Found is [Licences, Circumstances, Grave]. A licence comes with the notes that it lists and all that it looks at.
licences_taken([Licences, Circumstances, Grave]) :-
    findall([Number, Values, Listed, Seen],
            ( numbered(licence(_, _, Words, Notes, Condition, _), Number),
              parts(Condition, Goals), term_variables(Notes-Goals, Variables),
              maplist(holds, Goals),
              values_text(Words, Values), places(Notes, Listed), places(Variables, Seen)
            ),
            All),
    sort(All, Licences),
    findall([Place, Number, Values],
            ( numbered(circumstance(Words, _, Note, Condition, _), Number), note(Note), once(licences:Condition),
              places([Note], [Place]), values_text(Words, Values)
            ),
            Circumstances),
    findall(Places, ( grave(Notes), places(Notes, Places) ), Grave).

parts(Condition, Goals) :- comma_list(Condition, Goals).

holds(Goal) :- ( Goal = {Inner} -> licences:Inner ; licences:Goal ).

places(Terms, Places) :- findall(Place, ( member(Term, Terms), nonvar(Term), Term = '$note'(Place) ), Places).

values(Words, Values) :- term_variables(Words, Values).

values_text(Words, Text) :-
    findall(Value, ( is_list(Words), member(Part, Words), compound(Part), arg(1, Part, Value) ), Values),
    format(string(Text), "~q", [Values]).

%!  licence_text(+Licence, +Circumstances, -Text)
%   Text is [Words, the variables of its notes, the goals of its body].
licence_text([Number, Values], Circumstances, [Said, Listed, Lines]) :-
    once(numbered(licence(_, _, Words, Notes, Condition, Names), Number)), given(Words, Values),
    Notes = [First | _], maplist(narrowing(First), Circumstances, Phrases, Conditions, MoreNames),
    maplist(parts, [Condition | Conditions], Nested), append(Nested, All), exclude(subsumes_term({_}), All, Goals),
    append([Names | MoreNames], AllNames), name_variables(Notes-Goals, AllNames),
    maplist(phrase_text, [Words | Phrases], Texts), atomic_list_concat(Texts, ', ', Said),
    maplist(goal_text, Notes, Listed), maplist(goal_text, Goals, Lines).

narrowing(Note, [Number, Values], Words, Condition, Names) :-
    once(numbered(circumstance(Words, _, Note, Condition, Names), Number)), given(Words, Values).

given(Words, Text) :- values(Words, Values), term_string(Values, Text).
