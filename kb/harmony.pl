:- module(harmony, [pulse_length/2, know_chords/1, planned_chord/2, harmonised/2, sequence_to/7]).
:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(pitch).
:- use_module(score).

/** <module> The chords of a major or minor key: under a melody, and in sequences

A chord's notes, and the scale that goes with it, are given as perfect fifths
above C. The first note is its root. Costs are in bits.
*/

:- dynamic planned/3.   % From, To, Notes

%!  pulse_length(+Metre, -Quarters)
%   The beat that is felt: three of the written ones in 3/8, 6/8 or 6/4.
pulse_length(Count/Unit, Quarters) :-
    ( Count mod 3 =:= 0, ( Count > 3 ; Unit >= 8 ) -> Beats = 3 ; Beats = 1 ),
    Quarters is 4 * Beats rdiv Unit.

%!  know_chords(+Chords)
%   The harmony that the piece in hand is to have, as [From, To, Notes].
know_chords(Chords) :-
    retractall(planned(_, _, _)),
    forall(member([From, To, Notes], Chords), assertz(planned(From, To, Notes))).

planned_chord(Time, Notes) :- planned(From, To, Notes), From =< Time, Time < To, !.

% chord(Mode, Name, Degrees, Cost). A degree may be sharp(D) or flat(D).
chord(_, i, [1, 3, 5], 0).
chord(_, iv, [4, 6, 1], 0.4).
chord(_, vi, [6, 1, 3], 1).
chord(major, ii, [2, 4, 6], 0.4).
chord(major, iii, [3, 5, 7], 2.5).
chord(major, v, [5, 7, 2], 0).
chord(major, v7, [5, 7, 2, 4], 0.4).
chord(major, vii, [7, 2, 4], 1.5).
chord(major, v_of_ii, [6, sharp(1), 3, 5], 5.5).
chord(major, v_of_iv, [1, 3, 5, flat(7)], 5.5).
chord(major, v_of_v, [2, sharp(4), 6, 1], 5).
chord(major, v_of_vi, [3, sharp(5), 7, 2], 5.5).
chord(minor, ii, [2, 4, 6], 0.9).
chord(minor, iii, [3, 5, 7], 1.5).
chord(minor, minor_v, [5, 7, 2], 2).
chord(minor, vii, [7, 2, 4], 2).
chord(minor, v, [5, sharp(7), 2], 0).
chord(minor, v7, [5, sharp(7), 2, 4], 0.4).
chord(minor, vii7, [sharp(7), 2, 4, 6], 1.4).
chord(minor, major_iv, [4, sharp(6), 1], 5).
chord(minor, neapolitan, [flat(2), 4, 6], 6).
chord(minor, v_of_iv, [1, sharp(3), 5, 7], 5.5).
chord(minor, v_of_v, [2, sharp(4), sharp(6), 1], 5).

% Beside a chord's own notes and the key's, these may pass over it.
passing(minor, i, [sharp(7)]).
passing(minor, v, [sharp(6)]).
passing(minor, v7, [sharp(6)]).

% The cost of a root that rises by so many steps, or falls by the rest of the octave.
root_moves(0, 0.5).
root_moves(1, 0.7).
root_moves(2, 2.5).
root_moves(3, 0).
root_moves(4, 1).
root_moves(5, 0.6).
root_moves(6, 2.5).

%!  chord_in(+Tonic, +Mode, ?Name, -Notes, -Scale)
chord_in(Tonic, Mode, Name, Notes, Scale) :-
    chord(Mode, Name, Degrees, _),
    maplist(fifths(Tonic, Mode), Degrees, Notes),
    findall(Fifths,
            ( ( between(1, 7, Degree) ; passing(Mode, Name, More), member(Degree, More) ),
              fifths(Tonic, Mode, Degree, Fifths), \+ ( member(Note, Notes), (Note - Fifths) mod 7 =:= 0 )
            ),
            Others),
    append(Notes, Others, Scale).

fifths(Tonic, Mode, sharp(Degree), Fifths) :- !, fifths(Tonic, Mode, Degree, Plain), Fifths is Plain + 7.
fifths(Tonic, Mode, flat(Degree), Fifths) :- !, fifths(Tonic, Mode, Degree, Plain), Fifths is Plain - 7.
fifths(Tonic, Mode, Degree, Fifths) :-
    ( Mode == major -> Flattest = -1 ; Flattest = -4 ),
    Fifths is Tonic + (2 * (Degree - 1) - Flattest) mod 7 + Flattest.

rise(From, To, Steps) :- Steps is 4 * (To - From) mod 7.

                /*******************************
                *        UNDER A MELODY        *
                *******************************/

%!  harmonised(+Key, -Chords)
%   The cheapest chords under the score, as [From, To, Notes, Scale]: one for each
%   pulse from its first note to its last. Key is [Tonic, Mode].
harmonised([Tonic, Mode], Chords) :-
    setting(metre(Metre)), pulse_length(Metre, Pulse),
    aggregate_all(min(Onset), known(_, _, span(Onset, _, _, _, _, _, _), _), Start),
    aggregate_all(max(End), known(_, _, span(_, End, _, _, _, _, _), _), Stop),
    First is floor(Start rdiv Pulse), Last is ceiling(Stop rdiv Pulse) - 1, numlist(First, Last, Pulses),
    findall(option(Notes, Scale, Cost), ( chord(Mode, Name, _, Cost), chord_in(Tonic, Mode, Name, Notes, Scale) ), Options),
    foldl(extended(Options, Pulse, Tonic), Pulses, [0-[]], Paths),
    aggregate_all(min(Total, Path),
                  ( member(Cost-Path, Paths), Path = [[_, _, [Root | _], _] | _], ( Root == Tonic -> Total = Cost ; Total is Cost + 2 ) ),
                  min(_, Backward)),
    reverse(Backward, Chords).

extended(Options, Pulse, Tonic, Number, Paths, Longer) :-
    From is Number * Pulse, To is From + Pulse,
    findall(Weight-Fifths, heard(From, To, Weight, Fifths), Heard),
    findall(Total-[[From, To, Notes, Scale] | Path],
            ( member(option(Notes, Scale, Rarity), Options),
              aggregate_all(sum(Misfit), ( member(Weight-Fifths, Heard), misfit(Notes, Scale, Weight, Fifths, Misfit) ), Misfits),
              aggregate_all(min(Cost, Before),
                            ( member(Spent-Before, Paths), change(Before, Notes, From, Tonic, Price), Cost is Spent + Price ),
                            min(Least, Path)),
              Total is Least + Rarity + Misfits
            ),
            Longer).

% A note counts for more when it is long, on the pulse, or next to a leap. A held one may be a suspension.
heard(From, To, Weight, Fifths) :-
    near(From, To, Near), member(Id-_, Near),
    known(Id, _, span(Onset, End, _, _, _, _, _), Pitch), Onset < To, From < End,
    spelled(Pitch, _, _, _, Fifths),
    Share is (min(End, To) - max(Onset, From)) / (To - From),
    (   Onset < From -> Weight is 3 * Share
    ;   ( Onset =:= From -> Accent = 2 ; Accent = 0 ),
        aggregate_all(count, leaps_beside(Id, Pitch), Leaps),
        Weight is 4 * Share + Accent + 1.5 * Leaps
    ).

leaps_beside(Id, Pitch) :-
    ( next('$note'(Id), '$note'(Other)) ; next('$note'(Other), '$note'(Id)) ),
    known(Other, _, _, Neighbour), kind_of_move(Pitch, Neighbour, leap).

misfit(Notes, Scale, Weight, Fifths, Misfit) :-
    \+ memberchk(Fifths, Notes),
    ( memberchk(Fifths, Scale) -> Misfit = Weight ; Misfit is Weight + 5 ).

% A piece opens on the tonic, and a chord is not held over a bar line.
change([], [Root | _], _, Tonic, Price) :- ( Root == Tonic -> Price = 0 ; Price = 2 ).
change([[_, _, [Before | _], _] | _], [Root | _], Time, _, Price) :-
    rise(Before, Root, Steps), root_moves(Steps, Cost), setting(bar_length(Bar)),
    ( Steps =:= 0, Bars is Time rdiv Bar, integer(Bars) -> Price is Cost + 1.5 ; Price = Cost ).

                /*******************************
                *           SEQUENCES          *
                *******************************/

%!  sequence_to(+Kind, +Key, +Count, +Before, -Cost, -Step, -Chords)
%   Count chords, as [Notes, Scale], follow the root Before and end on the dominant of Key.
%   Each pair lies Step letter names above the one before. Kind is a row of episode_sequence/3.
sequence_to([Early, Late, Rarity], [Tonic, Mode], Count, Before, Cost, Step, Chords) :-
    Step is (Early + Late + 3) mod 7 - 3,
    findall([Notes, Scale],
            ( between(1, Count, Place), Left is Count - Place,
              Degree is (4 - Late * ((Left + 1) // 2) - Early * (Left // 2)) mod 7 + 1,
              ( Left =:= 0 -> Name = v7 ; once(( chord(Mode, Name, [Degree, Third, _], _), integer(Third) )) ),
              chord_in(Tonic, Mode, Name, Notes, Scale)
            ),
            Chords),
    Chords = [[[Root | _], _] | _], rise(Before, Root, Steps), root_moves(Steps, Entry),
    aggregate_all(count, ( member([[Low, _, High], _], Chords), Low - High =:= 6 ), Diminished),
    ( Early == Late -> Cost is Rarity + Entry ; Cost is Rarity + Entry + 1.5 * Diminished ).
