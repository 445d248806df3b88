:- module(pitch,
          [ spelled/5, is_pitch/1, natural_order/2, pitch_name/3,
            midi_of/2, class_of/2,
            steps_between/3, semitones_between/3, direction_between/3,
            interval_between/3, simple_interval_between/3,
            kind_of_move/3, kind_of_sound/3, is_interval/1, interval_word/2, axis_between/3
          ]).

/** <module> Spelled pitches and the intervals between them

A pitch is an atom: c4 is middle C, fs4 the F sharp above, bb3 the B flat below.
The relations between two pitches here are functions of both. vocabulary.pl
lifts them to notes and runs them in every direction.
*/

letter(c, 0, 0, 0).     % letter, steps and semitones above C, fifths above C
letter(d, 1, 2, 2).
letter(e, 2, 4, 4).
letter(f, 3, 5, -1).
letter(g, 4, 7, 1).
letter(a, 5, 9, 3).
letter(b, 6, 11, 5).

accidental(bb, -2).
accidental(b, -1).
accidental('', 0).
accidental(s, 1).
accidental(ss, 2).

%!  pitch_name(?Name, ?Letter, ?Fifths)
%   Name, a pitch without octave such as fs, has letter number Letter (C is 0)
%   and lies Fifths perfect fifths above C.
pitch_name(Name, Number, Fifths) :-
    letter(Letter, Number, _, Natural),
    accidental(Sign, Alteration),
    atom_concat(Letter, Sign, Name),
    Fifths is Natural + 7 * Alteration.

%!  spelled(?Pitch, ?Name, ?Place, ?Midi, ?Fifths)
%   Pitch has Name and is Place letter names above C0. Enumerates upward.
term_expansion(spellings, Facts) :-
    findall(spelled(Pitch, Name, Place, Midi, Fifths),
            ( between(0, 9, Octave),
              letter(Letter, Number, Semitones, Natural),
              accidental(Sign, Alteration),
              atom_concat(Letter, Sign, Name),
              atom_concat(Name, Octave, Pitch),
              Place is 7 * Octave + Number,
              Midi is 12 * (Octave + 1) + Semitones + Alteration,
              Fifths is Natural + 7 * Alteration
            ),
            Facts).

spellings.

is_pitch(Term) :- atom(Term), spelled(Term, _, _, _, _).

%!  natural_order(+Pitch, -Key)
%   Keys sort pitches from low to high, and enharmonic ones by letter.
natural_order(Pitch, Midi-Place) :- spelled(Pitch, _, Place, Midi, _).

midi_of(Pitch, Midi) :- spelled(Pitch, _, _, Midi, _).
class_of(Pitch, Class) :- midi_of(Pitch, Midi), Class is Midi mod 12.

steps_between(A, B, Steps) :-
    spelled(A, _, From, _, _), spelled(B, _, To, _, _),
    Steps is To - From.

semitones_between(A, B, Semitones) :-
    midi_of(A, From), midi_of(B, To),
    Semitones is To - From.

direction_between(A, B, Direction) :-
    semitones_between(A, B, Semitones),
    Sign is sign(Semitones),
    direction(Sign, Direction).

direction(-1, down).
direction(0, same).
direction(1, up).

%!  kind_of_move(+A, +B, -Kind)
%   Kind is step or leap; fails for two pitches on one letter name.
kind_of_move(A, B, Kind) :-
    steps_between(A, B, Steps),
    Steps =\= 0,
    ( abs(Steps) =:= 1 -> Kind = step ; Kind = leap ).

%!  kind_of_sound(+A, +B, -Kind)
%   Kind is perfect, imperfect or dissonant. The fourth is dissonant.
kind_of_sound(A, B, Kind) :-
    measured(A, B, Quality, Steps),
    Simple is Steps mod 7,
    ( consonance(Simple, Quality, Found) -> Kind = Found ; Kind = dissonant ).

consonance(0, p, perfect).
consonance(4, p, perfect).
consonance(2, min, imperfect).
consonance(2, maj, imperfect).
consonance(5, min, imperfect).
consonance(5, maj, imperfect).

%!  interval_between(+A, +B, -Interval)
%   ?- interval_between(a5, d4, p12).
interval_between(A, B, Interval) :-
    measured(A, B, Quality, Steps),
    Number is Steps + 1,
    atom_concat(Quality, Number, Interval).

%!  simple_interval_between(+A, +B, -Interval)
%   Compound intervals lose their octaves: p12 is p5, p15 is p8, p1 stays p1.
simple_interval_between(A, B, Interval) :-
    measured(A, B, Quality, Steps),
    ( Steps =:= 0 -> Number = 1 ; Number is (Steps - 1) mod 7 + 2 ),
    atom_concat(Quality, Number, Interval).

% On the line of fifths a quality covers a fixed stretch, whatever the number.
measured(A, B, Quality, Steps) :-
    spelled(A, _, PlaceA, _, FifthsA), spelled(B, _, PlaceB, _, FifthsB),
    Steps is abs(PlaceB - PlaceA),
    (   Steps =:= 0
    ->  Fifths is abs(FifthsB - FifthsA)
    ;   Fifths is sign(PlaceB - PlaceA) * (FifthsB - FifthsA)
    ),
    quality(Fifths, Quality).

quality(Fifths, Quality) :-
    (   abs(Fifths) =< 1 -> Quality = p
    ;   Fifths > 5 -> Times is (Fifths + 1) // 7, doubled(Times, a, ug, Quality)
    ;   Fifths < -5 -> Times is (1 - Fifths) // 7, doubled(Times, d, im, Quality)
    ;   Fifths > 0 -> Quality = maj
    ;   Quality = min
    ).

% aug, aaug, ...; dim, ddim, ...
doubled(0, _, Word, Word) :- !.
doubled(Times, Initial, Rest, Word) :-
    atom_concat(Initial, Rest, Longer),
    Fewer is Times - 1,
    doubled(Fewer, Initial, Longer, Word).

%!  is_interval(@Term)
%   Term names an interval that two pitches can make.
is_interval(Term) :-
    atom(Term),
    between(-20, 20, Fifths),
    quality(Fifths, Quality),
    atom_concat(Quality, Digits, Term),
    atom_number(Digits, Number),
    integer(Number), between(1, 70, Number),
    (Number - 1) mod 7 =:= (4 * Fifths) mod 7,
    ( Number =:= 1 -> Fifths >= 0 ; true ),
    !.

%!  interval_word(?Word, ?Steps)
%   ?- interval_word(fifth, 4).
interval_word(Word, Steps) :-
    nth0(Steps, [ unison, second, third, fourth, fifth, sixth, seventh, octave, ninth, tenth, eleventh, twelfth,
                  thirteenth, fourteenth, fifteenth ], Word).

%!  axis_between(+A, +B, -Axis)
%   By their letters, the two pitches lie equally far from a white key, or from two neighbouring ones.
%   ?- axis_between(c4, f4, d4/e4).
axis_between(A, B, Axis) :-
    spelled(A, _, One, _, _), spelled(B, _, Other, _, _), Below is (One + Other) // 2, Above is One + Other - Below,
    white_key(Below, Low), white_key(Above, High), ( Low == High -> Axis = Low ; Axis = Low/High ).

white_key(Place, Pitch) :- Letter is Place mod 7, Octave is Place // 7, nth0(Letter, [c, d, e, f, g, a, b], Name), atom_concat(Name, Octave, Pitch).
