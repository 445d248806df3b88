:- module(numerals, [numeral_means/3, usual_numeral/2, quality_factors/2, named_fifths/2, scale_fifths/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(pitch).

/** <module> What a Roman numeral means, and the numerals that Discant itself uses

Numerals are written as in RomanText. Notes are counted in perfect fifths above the
tonic, so the dominant is 1 and the leading note 5.
*/

:- dynamic meaning_known/3.

%!  quality_factors(?Quality, ?Factors)
%   Factors lists Factor-Fifths above the root, in the order of the inversions.
quality_factors(major,                    [root-0, third-4, fifth-1]).
quality_factors(minor,                    [root-0, third-(-3), fifth-1]).
quality_factors(diminished,               [root-0, third-(-3), fifth-(-6)]).
quality_factors(augmented,                [root-0, third-4, fifth-8]).
quality_factors(dominant_seventh,         [root-0, third-4, fifth-1, seventh-(-2)]).
quality_factors(major_seventh,            [root-0, third-4, fifth-1, seventh-5]).
quality_factors(minor_seventh,            [root-0, third-(-3), fifth-1, seventh-(-2)]).
quality_factors(half_diminished_seventh,  [root-0, third-(-3), fifth-(-6), seventh-(-2)]).
quality_factors(diminished_seventh,       [root-0, third-(-3), fifth-(-6), seventh-(-9)]).
quality_factors(minor_major_seventh,      [root-0, third-(-3), fifth-1, seventh-5]).
quality_factors(augmented_seventh,        [root-0, third-4, fifth-8, seventh-(-2)]).
quality_factors(augmented_major_seventh,  [root-0, third-4, fifth-8, seventh-5]).
quality_factors(dominant_ninth,           [root-0, third-4, fifth-1, seventh-(-2), ninth-2]).
quality_factors(dominant_minor_ninth,     [root-0, third-4, fifth-1, seventh-(-2), ninth-(-5)]).
quality_factors(italian_sixth,            [root-0, third-(-10), fifth-(-6)]).
quality_factors(german_sixth,             [root-0, third-(-10), fifth-(-6), seventh-(-9)]).
quality_factors(french_sixth,             [root-0, third-4, fifth-(-6), seventh-(-2)]).

%!  named_fifths(?Name, ?Fifths)
%   A note name, such as fs, lies so many fifths above C.
term_expansion(names, Facts) :- findall(named_fifths(Name, Fifths), pitch_name(Name, _, Fifths), Facts).
names.

%!  scale_fifths(+Mode, +Degree, -Fifths)
%   Of the major or the natural minor scale.
scale_fifths(Mode, Degree, Fifths) :-
    ( Mode == major -> Flattest = -1 ; Flattest = -4 ),
    Fifths is (2 * (Degree - 1) - Flattest) mod 7 + Flattest.

%!  numeral_means(+Mode, +Numeral, -Meaning) is semidet.
%   Meaning is meaning(Centre, Degree, Root, Quality, Inversion). The chord stands on that Degree of the
%   key whose tonic is Centre, which is 0 unless the chord is applied.
%
%   ?- numeral_means(major, 'V65/V', meaning(1, 5, 2, dominant_seventh, 1)).
numeral_means(Mode, Numeral, Meaning) :-
    (   meaning_known(Numeral, Mode, Found) -> true
    ;   atom(Numeral), atomic_list_concat([Own | Targets], /, Numeral),
        reverse(Targets, Outward), foldl(tonicised, Outward, 0-Mode, Centre-Local),
        spelled_chord(Own, Local, Degree, Above, Quality, Inversion), Root is Centre + Above,
        Found = meaning(Centre, Degree, Root, Quality, Inversion), assertz(meaning_known(Numeral, Mode, Found))
    ),
    Meaning = Found.

tonicised(Target, Centre0-Mode0, Centre-Mode) :-
    spelled_chord(Target, Mode0, _, Above, Quality, _), Centre is Centre0 + Above,
    ( quality_factors(Quality, [_, third-4 | _]) -> Mode = major ; Mode = minor ).

spelled_chord(Text, Mode, Degree, Root, Quality, Inversion) :-
    atom_chars(Text, Letters), once(phrase(chord(Mode, Degree, Root, Quality, Inversion), Letters)).

chord(Mode, 1, 0, Mode, 2) --> word('Cad64').
chord(_, 2, -5, major, Inversion) --> word('N'), figures(triad, Given), { Inversion is max(1, Given) }.
chord(_, 2, -5, major, 0) --> word('N53').
chord(_, Degree, Root, Quality, Inversion) -->
    { augmented_sixth(Name, Degree, Root, Quality, Size, Usual) }, word(Name),
    ( ( [] ; word('6') ), { Inversion = Usual } ; word('53'), { Inversion = 0 } ; figures(Size, Inversion) ).
chord(Mode, Degree, Root, Quality, Inversion) -->
    accidentals(Shift), roman(Degree, Case), mark(Case, Triad, Seventh), figures(Size, Inversion), changes,
    { root_of(Mode, Degree, Case, Shift, Root), quality_of(Size, Triad, Seventh, Mode, Degree, Root, Quality) }.

augmented_sixth('It', 4, 6, italian_sixth, triad, 1).
augmented_sixth('Ger', 4, 6, german_sixth, seventh(_), 1).
augmented_sixth('Fr', 2, 2, french_sixth, seventh(_), 2).

word(Word, Letters, Rest) :- atom_chars(Word, Own), append(Own, Rest, Letters).

accidentals(Shift) --> [Sign], { memberchk(Sign-Own, ['#'-1, b-(-1)]) }, accidentals(More), { Shift is Own + More }.
accidentals(0) --> [].

roman(Degree, Case) -->
    { nth1(Degree, [i, ii, iii, iv, v, vi, vii], Small), upcase_atom(Small, Capital) },
    ( word(Small), { Case = small } ; word(Capital), { Case = capital } ).

% The triad, and the seventh if the mark tells it.
mark(_, diminished, -9) --> [o].
mark(_, diminished, -2) --> ['\u00F8'].
mark(_, augmented, Seventh) --> [+], major_seventh(Seventh).
mark(capital, major, Seventh) --> major_seventh(Seventh).
mark(small, minor, Seventh) --> major_seventh(Seventh).

major_seventh(5) --> word(maj).
major_seventh(-2) --> [d].
major_seventh(_) --> [].

figures(Size, Inversion) --> { figures(Figures, Size, Inversion) }, word(Figures).

figures('', triad, 0).
figures('6', triad, 1).
figures('64', triad, 2).
figures('7', seventh(_), 0).
figures(b7, seventh(-2), 0).
figures('65', seventh(_), 1).
figures('43', seventh(_), 2).
figures('42', seventh(_), 3).
figures('9', ninth(_), 0).
figures(b9, ninth(-5), 0).
figures('54', triad, 0).                % a suspended fourth, an eleventh and a thirteenth count as outside the chord
figures('11', seventh(_), 0).
figures('13', seventh(_), 0).

% Notes that are added or left out, as in V7[no5], do not make it another chord.
changes --> [].
changes --> ['['], letters, [']'].

letters --> [] ; [_], letters.

% In minor, small vi and vii stand on the raised degrees. A sharp before them, or a flat before VI or VII, only reminds.
root_of(Mode, Degree, Case, Shift, Root) :-
    scale_fifths(Mode, Degree, Plain),
    (   Mode == minor, Degree >= 6
    ->  ( Case == small -> Raised is 1 + Shift - max(0, sign(Shift)) ; Raised is Shift + max(0, -sign(Shift)) )
    ;   Raised = Shift
    ),
    Root is Plain + 7 * Raised.

% Unless it is marked, a seventh is minor, but for that which the key gives a major or augmented triad.
quality_of(triad, Triad, _, _, _, _, Triad).
quality_of(seventh(Seventh), Triad, Marked, Mode, Degree, Root, Quality) :-
    (   nonvar(Seventh) -> true
    ;   nonvar(Marked) -> Seventh = Marked
    ;   Triad \== minor, Below is Degree + 6, scale_fifths(Mode, Below, Own), Own - Root =:= 5 -> Seventh = 5
    ;   Seventh = -2
    ),
    quality_factors(Triad, Factors), append(Factors, [seventh-Seventh], All), quality_factors(Quality, All).
quality_of(ninth(Ninth), major, Marked, Mode, Degree, Root, Quality) :-
    Marked \== 5,
    ( nonvar(Ninth) -> true ; Above is Degree + 1, scale_fifths(Mode, Above, Own), Ninth is Own - Root ),
    quality_factors(Quality, [_, _, _, _, ninth-Ninth]).
quality_of(ninth(_), Triad, Marked, Mode, Degree, Root, Quality) :-     % any other ninth is outside the chord
    quality_of(seventh(_), Triad, Marked, Mode, Degree, Root, Quality).

%!  usual_numeral(?Mode, ?Numeral)
%   Analysis and harmonisation choose among these.
usual_numeral(Mode, Numeral) :-
    member(Mode, [major, minor]), usual_chords(Mode, Target, Sizes, Stems),
    member(Stem, Stems), member(Size, Sizes), written_figures(Size, Figures),
    ( Target == home -> atom_concat(Stem, Figures, Numeral) ; atomic_list_concat([Stem, Figures, /, Target], Numeral) ).

written_figures(triad, Figures) :- member(Figures, ['', '6', '64']).
written_figures(seventh, Figures) :- member(Figures, ['7', '65', '43', '42']).
written_figures(as_written, '').

usual_chords(major, home, [triad, seventh], ['I', ii, iii, 'IV', 'V', vi, viio]).
usual_chords(major, home, [seventh], ['vii\u00F8', 'ii\u00F8']).
usual_chords(major, home, [triad], [i, iio, iv, v, 'bIII', 'bVI', 'bVII', 'V+']).
usual_chords(minor, home, [triad, seventh], [i, ii, 'III', 'III+', iv, 'IV', v, 'V', 'VI', 'VII', viio]).
usual_chords(minor, home, [seventh], ['ii\u00F8', 'vi\u00F8', 'vii\u00F8']).
usual_chords(minor, home, [triad], ['I', iio, vio]).
usual_chords(_, home, [as_written], ['N6', bII, 'It6', 'Ger65', 'Ger7', 'Fr43', 'V9']).
usual_chords(Mode, Target, [triad, seventh], ['V', viio]) :- applied_target(Mode, Target).
usual_chords(Mode, Target, [seventh], ['vii\u00F8']) :- applied_target(Mode, Target), upcase_atom(Target, Target).

applied_target(major, Target) :- member(Target, [ii, iii, 'IV', 'V', vi]).
applied_target(minor, Target) :- member(Target, ['III', iv, 'V', 'VI', 'VII']).
