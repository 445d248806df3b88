:- module(planned_chords, [know_chords/1, planned_chord/2, notes_and_scale/3, sequence_to/7]).
:- use_module(library(aggregate)).
:- use_module(library(lists)).
:- use_module(chords, [chord_is/5]).
:- use_module(numerals).

/** <module> The chords that a fugue is to follow while it is written, and those of its sequences

A chord's notes, and the scale that goes with it, are given as perfect fifths
above C. The first note is its root. Costs are in bits.
*/

:- dynamic planned/3.   % From, To, Notes

%!  know_chords(+Chords)
%   The harmony that the piece in hand is to have, as [From, To, Notes].
know_chords(Chords) :-
    retractall(planned(_, _, _)),
    forall(member([From, To, Notes], Chords), assertz(planned(From, To, Notes))).

planned_chord(Time, Notes) :- planned(From, To, Notes), From =< Time, Time < To, !.

%!  notes_and_scale(+Key, +Numeral, -Chord)
%   Key is [Tonic, Mode], with the tonic in fifths. Chord is [Notes, Scale].
notes_and_scale([Tonic, Mode], Numeral, [Notes, Scale]) :-
    chord_is(c, Mode, Numeral, Meaning, Factors), findall(Note, ( member(Above-_, Factors), Note is Tonic + Above ), Notes),
    findall(Note,
            ( ( between(1, 7, Degree), scale_fifths(Mode, Degree, Above) ; also_passes(Mode, Meaning, Above) ),
              Note is Tonic + Above, \+ ( member(Own, Notes), (Own - Note) mod 7 =:= 0 )
            ),
            Others),
    append(Notes, Others, Scale).

% In minor, the leading note may pass over the tonic chord, and the raised sixth over the dominant.
also_passes(minor, meaning(0, 1, _, minor, _), 5).
also_passes(minor, meaning(0, 5, _, Quality, _), 3) :- memberchk(Quality, [major, dominant_seventh]).

%!  sequence_to(+Kind, +Key, +Count, +Before, -Cost, -Step, -Chords)
%   Count chords, as [Notes, Scale], follow the root Before and end on the dominant of Key.
%   Each pair lies Step letter names above the one before. Kind is a row of episode_sequence/3.
sequence_to([Early, Late, Rarity], Key, Count, Before, Cost, Step, Chords) :-
    Step is (Early + Late + 3) mod 7 - 3, Key = [_, Mode],
    findall(Chord,
            ( between(1, Count, Place), Left is Count - Place,
              Degree is (4 - Late * ((Left + 1) // 2) - Early * (Left // 2)) mod 7 + 1,
              ( Left =:= 0 -> Numeral = 'V7' ; plain_triads(Mode, Triads), nth1(Degree, Triads, Numeral) ),
              notes_and_scale(Key, Numeral, Chord)
            ),
            Chords),
    Chords = [[[Root | _], _] | _], Rise is 4 * (Root - Before) mod 7, entry_cost(Rise, Entry),
    aggregate_all(count, ( member([[Low, _, High], _], Chords), Low - High =:= 6 ), Diminished),
    ( Early == Late -> Cost is Rarity + Entry ; Cost is Rarity + Entry + 1.5 * Diminished ).

plain_triads(major, ['I', ii, iii, 'IV', 'V', vi, viio]).
plain_triads(minor, [i, iio, 'III', iv, v, 'VI', 'VII']).

% Of a first root that lies so many steps above the one before.
entry_cost(Rise, Cost) :- nth0(Rise, [0.5, 0.7, 2.5, 0, 1, 0.6, 2.5], Cost).
