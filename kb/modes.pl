:- module(modes,
          [ mode_name/1, ficta/4, mode_scale/3, degree_of/4, standing/4, signature/3,
            chromatic_scale/1, diatonic_scale/1, voice_range/3
          ]).
:- use_module(library(lists)).
:- use_module(pitch).

/** <module> Modes, ficta, scales and the ranges of voices

A mode is a final, which is a pitch name such as d or bb, and a mode name.
*/

% A mode is seven neighbours on the line of fifths. This many lie below the final.
flat_side(dorian, 3).
flat_side(phrygian, 5).
flat_side(lydian, 0).
flat_side(mixolydian, 2).
flat_side(aeolian, 4).
flat_side(ionian, 1).
flat_side(locrian, 6).
flat_side(major, 1).
flat_side(minor, 4).

mode_name(Name) :- flat_side(Name, _).

%!  ficta(?Mode, ?Degree, ?Alteration, ?Use)
%   Mode admits Degree raised (1) or lowered (-1), only at the final cadence,
%   anywhere, or as the major third of a chord of three voices or more.
ficta(dorian, 7, 1, cadence).
ficta(dorian, 6, -1, anywhere).
ficta(lydian, 4, -1, anywhere).
ficta(mixolydian, 7, 1, anywhere).
ficta(aeolian, 7, 1, cadence).
ficta(aeolian, 6, 1, cadence).
ficta(minor, 7, 1, anywhere).
ficta(minor, 6, 1, anywhere).
ficta(Mode, 3, 1, chord) :- member(Mode, [dorian, phrygian, aeolian, minor]).

%!  signature(?Final, ?Mode, ?Sharps)
%   The mode's key signature has Sharps sharps, or flats when negative.
signature(Final, Mode, Sharps) :-
    pitch_name(Final, _, Fifths),
    flat_side(Mode, Below),
    Sharps is Fifths - Below + 1,
    abs(Sharps) =< 8.

%!  mode_scale(?Final, ?Mode, ?Names)
%   ?- mode_scale(g, dorian, [g, a, bb, c, d, e, f]).
mode_scale(Final, Mode, Names) :-
    signature(Final, Mode, _),
    findall(Degree-Name, ( pitch_name(Name, _, _), atom_concat(Name, 4, Pitch), degree_of(Final, Mode, Pitch, Degree/0) ), Pairs),
    keysort(Pairs, Sorted), findall(Name, member(_-Name, Sorted), Names).

%!  degree_of(+Final, +Mode, +Pitch, -Place)
%   Place is Degree/Alteration: cs5 in D dorian is 7/1.
degree_of(Final, Mode, Pitch, Degree/Alteration) :-
    atom_concat(Final, 0, Lowest),
    spelled(Lowest, _, Letter, _, Home),
    spelled(Pitch, _, Place, _, Fifths),
    flat_side(Mode, Below),
    Degree is (Place - Letter) mod 7 + 1,
    Alteration is (Fifths - Home + Below) div 7.

%!  standing(+Final, +Mode, +Pitch, -Standing)
%   Pitch is natural to the mode, ficta (cadence, anywhere or chord), or foreign.
standing(Final, Mode, Pitch, Standing) :-
    degree_of(Final, Mode, Pitch, Degree/Alteration),
    (   Alteration =:= 0 -> Standing = natural
    ;   ficta(Mode, Degree, Alteration, Use) -> Standing = Use
    ;   Standing = foreign
    ).

chromatic_scale([c, cs, d, eb, e, f, fs, g, ab, a, bb, b]).

%!  diatonic_scale(+Names)
%   The names are the seven of one mode.
diatonic_scale(Names) :-
    findall(Fifths, (member(Name, Names), pitch_name(Name, _, Fifths)), All),
    sort(All, [Flattest, _, _, _, _, _, Sharpest]),
    Sharpest - Flattest =:= 6.

%!  voice_range(?Voice, ?Lowest, ?Highest)
voice_range(soprano, c4, a5).
voice_range(alto, f3, d5).
voice_range(tenor, c3, a4).
voice_range(bass, f2, d4).
