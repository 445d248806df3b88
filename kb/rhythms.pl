:- module(rhythms, [pulse_length/2, bar_rhythm/4, offered_rhythms/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(score, [bar_span/4]).

/** <module> The rhythms that the solver may give a free bar

A rhythm lists lengths in quarters. rest(L) is a rest, and tie(L) a note that
is tied over the bar line. Rule files choose among these, or declare their own.
*/

%!  pulse_length(+Metre, -Quarters)
%   The beat that is felt: three of the written ones in 3/8, 6/8 or 6/4.
pulse_length(Count/Unit, Quarters) :-
    ( Count mod 3 =:= 0, ( Count > 3 ; Unit >= 8 ) -> Beats = 3 ; Beats = 1 ),
    Quarters is 4 * Beats rdiv Unit.

%!  bar_rhythm(?Species, +Metre, ?Place, ?Rhythm)
%   Rhythm fills the first, an inner, the penultimate or the last bar of that species.
%   ?- bar_rhythm(4, 4/4, first, [rest(2), tie(2)]).
bar_rhythm(Species, Count/Unit, Place, Rhythm) :-
    between(1, 5, Species),
    Length is 4 * Count rdiv Unit,
    (   memberchk(Count, [3, 9]) -> Beats = 3 ; Beats = 2 ),
    member(Place, [first, inner, penultimate, last]),
    figure(Species, Beats, Place, Simple), in_metre(Count, Simple, Figure),
    Quarter is Length rdiv (2 * Beats),
    maplist(scaled(Quarter), Figure, Rhythm).

% In compound metres a beat has three parts: the two notes of a half become three, or in 12/8 those of a quarter.
in_metre(Count, Simple, Figure) :-
    (   memberchk(Count, [6, 9]) -> in_threes(Simple, 1, Figure)
    ;   Count == 12 -> in_threes(Simple, 1r2, Figure)
    ;   Figure = Simple
    ).

in_threes([], _, []).
in_threes([Short, Short | Simple], Short, [Third, Third, Third | Figure]) :- !,
    Third is 2 * Short rdiv 3, in_threes(Simple, Short, Figure).
in_threes([1, 1r2, 1r2 | Simple], 1, [4r3, 2r3 | Figure]) :- !, in_threes(Simple, 1, Figure).
in_threes([Cell | Simple], Short, [Cell | Figure]) :- in_threes(Simple, Short, Figure).

scaled(By, rest(Length), rest(Scaled)) :- !, Scaled is Length * By.
scaled(By, tie(Length), tie(Scaled)) :- !, Scaled is Length * By.
scaled(By, Length, Scaled) :- Scaled is Length * By.

% Figures are written for bars of two or three half notes.
figure(Species, Beats, Place, [Whole]) :-
    ( Place == last -> true ; Species == 1 ),
    Whole is 2 * Beats.
figure(Species, Beats, penultimate, Figure) :-
    Species > 1, figure(Species, Beats, inner, Figure), \+ memberchk(tie(_), Figure).
figure(Species, 2, Place, Figure) :- duple(Species, Place, Figure).
figure(Species, 3, Place, Figure) :- triple(Species, Place, Figure).

duple(2, first, [rest(2), 2]).
duple(2, first, [2, 2]).
duple(2, inner, [2, 2]).
duple(3, first, [1, 1, 1, 1]).
duple(3, inner, [1, 1, 1, 1]).
duple(4, first, [rest(2), tie(2)]).
duple(4, first, [rest(2), 2]).
duple(4, inner, [2, tie(2)]).
duple(4, inner, [2, 2]).
duple(5, first, [rest(2), tie(2)]).
duple(5, first, [rest(2), 2]).
duple(5, inner, Figure) :-
    member(Opening, [[2], [1, 1], [1, 1r2, 1r2]]),
    member(Rest, [[tie(2)], [2], [1, 1], [1, 1r2, 1r2]]),
    append(Opening, Rest, Figure),
    Figure \== [1, 1r2, 1r2, 1, 1r2, 1r2].

triple(2, first, [rest(2), 2, 2]).
triple(2, first, [2, 2, 2]).
triple(2, inner, [2, 2, 2]).
triple(3, first, [1, 1, 1, 1, 1, 1]).
triple(3, inner, [1, 1, 1, 1, 1, 1]).
triple(4, Place, [Opening, 2, Last]) :- triple_opening(Place, Opening), member(Last, [tie(2), 2]).
triple(Species, penultimate, [2, 4]) :- member(Species, [4, 5]).
triple(5, first, [rest(2), 2, Last]) :- member(Last, [tie(2), 2]).
triple(5, inner, Figure) :-
    member(Opening, [[2], [1, 1], [1, 1r2, 1r2]]),
    member(Middle, [[2], [1, 1]]),
    member(Rest, [[tie(2)], [2], [1, 1]]),
    append([Opening, Middle, Rest], Figure).

triple_opening(first, rest(2)).
triple_opening(inner, 2).

                /*******************************
                *      THE BARS OF A SCORE     *
                *******************************/

%!  offered_rhythms(+Source, -Offers)
%   Source is species(Number), free or declared(Rhythms). Offers lists offer(Place, Bars, Rhythms): those
%   bars of the loaded score may take those rhythms, in that place. Beside the places of
%   bar_rhythm/4 there is the entry of a voice that has been silent so far.
offered_rhythms(Source, Offers) :-
    findall(kind(Metre, Part, Length)-Bar,
            ( bar_span(Bar, Metre, From, To), Length is To - From, part_of_bar(Bar, Metre, Length, Part) ), Pairs),
    keysort(Pairs, Sorted), group_pairs_by_key(Sorted, Kinds),
    findall(offer(Place, Bars, Rhythms),
            ( member(Kind-Bars, Kinds), member(Place, [first, entry, inner, penultimate, last]),
              findall(Rhythm, offered(Source, Kind, Place, Rhythm), Found), list_to_set(Found, Rhythms)
            ),
            Offers).

% An upbeat is the tail of a full bar, and any other odd bar is the head of one.
part_of_bar(Bar, Count/Unit, Length, Part) :-
    (   Length =:= 4 * Count rdiv Unit -> Part = whole ; Bar =:= 0 -> Part = tail ; Part = head ).

offered(declared(Rhythms), kind(Metre, Part, Length), _, Rhythm) :-
    (   member(Rhythm, Rhythms), total(Rhythm, Length)
    *-> true
    ;   Metre = Count/Unit, Full is 4 * Count rdiv Unit,
        member(Whole, Rhythms), total(Whole, Full), excerpt(Part, Length, Whole, Rhythm)
    ).
% Where no note of its species fits, a voice waits out an upbeat, and holds one note through any other bar.
offered(species(Species), kind(Metre, Part, Length), Place, Rhythm) :-
    (   draws_on(Place, Part, Usual), bar_rhythm(Species, Metre, Usual, Whole), excerpt(Part, Length, Whole, Rhythm),
        Rhythm \= [rest(_)]
    *-> true
    ;   Part == tail, Species > 1, Place \== last
    ->  Rhythm = [rest(Length)]
    ;   Rhythm = [Length]
    ).
% With no cantus to mark the bars, a florid voice may start on the downbeat, and has long notes too.
offered(free, Kind, Place, Rhythm) :-
    Kind = kind(Metre, Part, Length),
    (   offered(species(5), Kind, Place, Rhythm), ( Part \== whole ; \+ restless(Metre, Length, Rhythm) )
    ;   Place == first, Part == whole, offered(free, Kind, inner, Rhythm)
    ;   Place \== last, Part == whole, long_figure(Metre, Shares), maplist(scaled(Length), Shares, Rhythm)
    ).

long_figure(_, [1]).
long_figure(Count/_, Shares) :-
    ( memberchk(Count, [3, 9]) -> Shares = [2r3, 1r3] ; Count == 6 -> Shares = [5r6, 1r6] ; Shares = [3r4, 1r4] ).

% Two voices that both have every figure are restless, and slow to solve. These end a bar on its
% shortest notes, or have sixteenths in a bar of 3/4.
restless(Count/_, Length, Rhythm) :-
    Count < 6,
    (   last(Rhythm, Last), number(Last), 8 * Last =< Length
    ;   member(Cell, Rhythm), number(Cell), 12 * Cell =< Length
    ).

draws_on(Place, Part, Usual) :-
    (   ( Place == entry ; Place == first, Part == tail ) -> member(Usual, [first, inner]) ; Usual = Place ).

% A rest may be cut, but not a note.
excerpt(whole, _, Rhythm, Rhythm).
excerpt(head, Length, Whole, Head) :- head(Length, Whole, Head).
excerpt(tail, Length, Whole, Tail) :- reverse(Whole, Backward), head(Length, Backward, Head), reverse(Head, Tail).

head(Length, [Cell | Cells], Head) :-
    cell_length(Cell, Own),
    (   Own < Length -> Left is Length - Own, Head = [Cell | More], head(Left, Cells, More)
    ;   Own =:= Length -> Head = [Cell]
    ;   Cell = rest(_), Head = [rest(Length)]
    ).

total(Rhythm, Length) :- maplist(cell_length, Rhythm, Lengths), sum_list(Lengths, Sum), Sum =:= Length.

cell_length(Cell, Length) :- ( compound(Cell) -> arg(1, Cell, Length) ; Length = Cell ).
