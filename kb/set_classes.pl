:- module(set_classes, [prime_form/2, interval_counts/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).

/** <module> What a set of pitch classes is, whatever its transposition or inversion

A set is an ordered list of numbers from 0 to 11, each at most once. Nothing here reads the score.
*/

%!  prime_form(+Set, ?Form)
%   Of all the transpositions and inversions of Set that start on 0, Form spans the least,
%   and among those lies closest to the left. That is Forte's convention.
%   ?- prime_form([2, 6, 9], [0, 3, 7]).
prime_form([], []).
prime_form([Class | Classes], Form) :-
    Set = [Class | Classes],
    findall(Span-Version,
            ( member(Start, Set), member(Way, [1, -1]),
              maplist(distance(Start, Way), Set, Distances), sort(Distances, Version), last(Version, Span)
            ),
            Versions),
    sort(Versions, [_-Prime | _]),
    Form = Prime.

distance(Start, Way, Class, Semitones) :- Semitones is Way * (Class - Start) mod 12.

%!  interval_counts(+Set, ?Vector)
%   Vector counts the pairs of Set that are 1, 2, ... 6 semitones apart, the shorter way round.
%   ?- interval_counts([0, 4, 7], [0, 0, 1, 1, 1, 0]).
interval_counts(Set, Vector) :-
    findall(Size, ( append(_, [Low | Higher], Set), member(High, Higher), Size is min(High - Low, 12 + Low - High) ), Sizes),
    maplist(occurrences(Sizes), [1, 2, 3, 4, 5, 6], Counts),
    Vector = Counts.

occurrences(Sizes, Size, Count) :- include(==(Size), Sizes, Same), length(Same, Count).
