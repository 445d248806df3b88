:- module(answers, [answer/2, restated/2]).
:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(modes).
:- use_module(pitch).
:- use_module(score).

/** <module> How a fugue answers its subject, and restates it in the other mode

The subject is the top voice of the score. An answer is real when every note
goes up a fifth. It is tonal when some go up a fourth, so that the dominant,
or the key of the dominant, is answered by the tonic.
*/

%!  answer(?Note, ?Interval)
%   The answer has Note a p5, a p4 or, as a leading note, an aug4 higher.
answer(Note, Interval) :-
    subject(Notes, Degrees),
    findall(Place, by_fourth(Notes, Degrees, Place), Fourths),
    nth1(Index, Notes, Note),
    (   Index =:= 2, turns_below(Degrees, Found) -> Interval = Found
    ;   memberchk(Index, Fourths) -> Interval = p4
    ;   Interval = p5
    ).

% The opening dominant's lower neighbour becomes the tonic's leading note: 5 4 5 is answered by 1 7 1.
turns_below([dominant, sharp_fourth, dominant | _], p4).
turns_below([dominant, 4, dominant | _], Interval) :- ( setting(mode(_, major)) -> Interval = aug4 ; Interval = p4 ).

subject(Notes, Degrees) :-
    setting(mode(Final, _)),
    findall('$note'(Id)-Degree, ( known(Id, 1, _, Pitch), is_pitch(Pitch), role(Final, Pitch, Degree) ), Pairs),
    pairs_keys_values(Pairs, Notes, Degrees).

role(Final, Pitch, Role) :-
    degree_of(Final, major, Pitch, Degree),
    (   memberchk(Degree-Role, [1/0-tonic, 5/0-dominant, 7/0-leading, 4/1-sharp_fourth]) -> true
    ;   Degree = Role/_
    ).

% A subject that opens on the dominant is answered from the tonic.
by_fourth(_, Degrees, Place) :-
    append(Head, _, Degrees), Head = [_ | _], maplist(==(dominant), Head), length(Head, Place).

% So is its return to the dominant, when that leaps to the tonic: 5 6 5 1.
by_fourth(_, [dominant, _, dominant, tonic | _], 3).
by_fourth(_, Degrees, 3) :- turns_below(Degrees, _).

% A leap from the opening tonic to the dominant becomes one from the dominant to the tonic: 1 5, or 1 7 1 5.
by_fourth(_, Degrees, Place) :-
    Degrees = [tonic | _], append(Head, [tonic | Rest], Degrees), length(Head, Before),
    ( Before =< 3 -> subset(Head, [tonic, leading, 2, 3]) ; maplist(==(tonic), Head) ),
    append(Dominants, _, Rest), Dominants = [_ | _], maplist(==(dominant), Dominants),
    length(Dominants, Count), Place is Before + 1 + Count.

% The same through the third, unless the arpeggio runs on to the octave: 1 3 5.
by_fourth(_, [tonic, 3, dominant, Next | _], 3) :- Next \== tonic.

% A head that goes by the leading note to the dominant is in the dominant's key: 1 7 6 5, or 1 7 1 2 5.
by_fourth(_, [tonic, Seventh | Rest], Place) :-
    memberchk(Seventh, [leading, 7]),
    once(append(Between, [dominant | _], Rest)), memberchk(Between, [[], [6], [tonic, 2]]),
    length(Between, Count), Last is Count + 3, between(2, Last, Place).

% A subject that moves to the dominant's key is answered by one that comes home. It turns at the rest
% before the new key shows, or else at the first leading note or dominant.
by_fourth(Notes, Degrees, Place) :-
    modulates(Degrees, Shows),
    (   aggregate_all(max(Index), ( between(2, Shows, Index), nth1(Index, Notes, N), \+ next(_, N) ), Turn) -> true
    ;   between(2, Shows, Turn), nth1(Turn, Degrees, Degree), memberchk(Degree, [leading, dominant, sharp_fourth]) -> true
    ),
    length(Degrees, Last), between(Turn, Last, Place).

% It ends on a note of the dominant chord, and the dominant's own leading note has not been taken back.
modulates(Degrees, Shows) :-
    last(Degrees, Last), memberchk(Last, [dominant, leading, 7, 2]),
    append(Before, [sharp_fourth | After], Degrees), \+ memberchk(sharp_fourth, After),
    \+ memberchk(4, After),
    length(Before, Count), Shows is Count + 1.

%!  restated(?Note, ?Semitones)
%   In the other mode on the same tonic, Note lies so much higher. A chromatic step stays as it is.
restated('$note'(Id), Semitones) :-
    setting(mode(Final, Mode)),
    known(Id, 1, _, Pitch), degree_of(Final, Mode, Pitch, Degree),
    findall(Other, ( next('$note'(Id), '$note'(After)), degree_at(After, Other) ), Next),
    findall(Other, ( next('$note'(Before), '$note'(Id)), degree_at(Before, Other) ), Previous),
    (   Degree = Number/Alteration, ( member(Number/Another, Next) ; member(Number/Another, Previous) ), Another \== Alteration
    ->  Semitones = 0
    ;   findall(Other, ( next('$note'(Id), Between), next(Between, '$note'(Later)), degree_at(Later, Other) ), Then),
        append(Next, Then, Onward), changes(Mode, Degree, Onward, Change) -> Semitones = Change
    ;   Semitones = 0
    ).

degree_at(Id, Degree) :- setting(mode(Final, Mode)), known(Id, _, _, Pitch), degree_of(Final, Mode, Pitch, Degree).

% The third argument lists the next two degrees. In the minor, 6 and 7 stay raised on their way up.
changes(minor, Degree/0, _, 1) :- memberchk(Degree, [3, 6, 7]).
changes(minor, 2/(-1), _, 1).
changes(major, 3/0, _, -1).
changes(major, 6/0, Onward, -1) :- \+ ( Onward = [7/0 | Rest], Rest \= [6/0] ).
changes(major, 7/0, [6/0 | Rest], -1) :- Rest \= [7/0].
changes(major, Degree/1, _, -1) :- memberchk(Degree, [2, 5]).
