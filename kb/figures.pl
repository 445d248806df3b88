:- module(figures, [figures_call_for/5]).
:- use_module(library(apply)).
:- use_module(library(lists)).

/** <module> The notes that figures call for above a bass

A figure is a number, or sharp(N), flat(N), natural(N), double_sharp(N), double_flat(N) or raised(N).
Notes are counted in perfect fifths above C.
*/

%!  figures_call_for(+Figures, +Bass, +Sharps, -Written, -Implied)
%   Under a signature of so many Sharps. Both lists have Number-Note, with numbers from 2 to 8.
figures_call_for(Figures, Bass, Sharps, Written, Implied) :-
    maplist(note_above(Bass, Sharps), Figures, Written),
    findall(Number-Note,
            ( implied(Number, Figures), note_above(Bass, Sharps, Number, Number-Signed), sensible(Number, Bass, Written, Signed, Note) ),
            Implied).

note_above(Bass, Sharps, Figure, Simple-Note) :-
    number_of(Figure, Number), Simple is (Number - 2) mod 7 + 2,
    Natural is (Bass + 2 * (Number - 1) + 1) mod 7 - 1, Signed is (Natural - Sharps + 1) mod 7 + Sharps - 1,
    (   Figure = raised(_), Signed > Natural, Signed > Bass -> Note = Signed     % the stroke only reminds
    ;   Figure =.. [Sign, _] -> altered(Sign, Natural, Signed, Note)
    ;   Simple =:= 8 -> Note = Bass
    ;   Note = Signed
    ).

% Nobody means a diminished third or an augmented fifth without saying so, nor a diminished fifth over a major third.
sensible(3, Bass, _, Signed, Note) :- Signed - Bass < -3, !, Note is Signed + 7.
sensible(3, Bass, _, Signed, Note) :- Signed - Bass > 4, !, Note is Signed - 7.
sensible(5, Bass, _, Signed, Note) :- Signed - Bass > 1, !, Note is Signed - 7.
sensible(5, Bass, Written, Signed, Note) :- Signed - Bass < 1, ( Signed - Bass < -6 ; memberchk(3-Third, Written), Third - Bass =:= 4 ), !, Note is Signed + 7.
sensible(_, _, _, Note, Note).

number_of(Figure, Number) :- ( integer(Figure) -> Number = Figure ; arg(1, Figure, Number) ).

% Old prints cancel a flat of the signature with a sharp, and a sharp with a flat.
altered(sharp, Natural, Signed, Note) :- Note is min(Natural, Signed) + 7.
altered(flat, Natural, Signed, Note) :- Note is max(Natural, Signed) - 7.
altered(natural, Natural, _, Natural).
altered(double_sharp, Natural, _, Note) :- Note is Natural + 14.
altered(double_flat, Natural, _, Note) :- Note is Natural - 14.
altered(raised, _, Signed, Note) :- Note is Signed + 7.

% What goes without saying: the third and the fifth, unless a figure takes their place.
implied(3, Figures) :- none_of([2, 3, 4, 10, 11], Figures).
implied(5, Figures) :- none_of([5, 6, 12, 13], Figures), \+ inverted_seventh(Figures).
implied(6, Figures) :- none_of([6, 13], Figures), inverted_seventh(Figures).
implied(4, Figures) :- has(2, Figures), none_of([3, 4, 5], Figures).
implied(2, [Figure]) :- raised_fourth(Figure).

inverted_seventh(Figures) :-
    none_of([5, 7], Figures),
    once(( has(2, Figures) ; has(4, Figures), has(3, Figures) ; Figures = [Only], raised_fourth(Only) )).

raised_fourth(Figure) :- memberchk(Figure, [sharp(4), raised(4)]).

has(Number, Figures) :- member(Figure, Figures), number_of(Figure, Number), !.
none_of(Numbers, Figures) :- \+ ( member(Number, Numbers), has(Number, Figures) ).
