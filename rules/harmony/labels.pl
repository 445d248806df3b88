% The notes agree with the numerals and the figures that are written under them.

:- extends('words.pl').

labelled(Chord) :- given_numeral(Time, _), chord_at(Time, Chord).

figured_for(N, Time) :- figures_allow(Time, Names), note_name(N, Name), memberchk(Name, Names).

%!  wrong_note
%   A note outside the chord of a written numeral is an ornament: it resolves, and gives way to a note of that chord.
forbid(wrong_note, [N]) :-
    labelled(Chord), non_chord_tone(N, Chord, Kind), chord_span(Chord, From, To), onset(N, Start), Start >= From,
    \+ ( Start > From, figured_for(N, Start) ),
    (   Kind == free
    ;   Start =:= From, ends_at(N, End), End >= To, \+ ( Kind == pedal, bass(N) ),
        \+ ( next_chord(Chord, After), same_root(Chord, After), next(N, Next), step(N, Next) )
    ).
forbid(wrong_note, [N]) :-
    labelled(Chord), chord_span(Chord, From, _), \+ ( opens(Chord, Struck), onset(Struck, From) ), non_chord_tone(N, Chord, pedal).

message(wrong_note, "The {voice 1}'s {1} is no note of {chord 1} in {key 1}.").
breaks(wrong_note, "key: C major; C5{I} C5{V}; E4 D4; G3 G3; C3 G2").
keeps(wrong_note, "key: C major; C5{I} C5/2{V} B4/2; E4 D4; G3 G3; C3 G2").

%!  wrong_inversion
%   The bass has the note that the written numeral gives it.
forbid(wrong_inversion, [N]) :-
    labelled(Chord), chord_span(Chord, From, _), voices(Lowest), sounding(Lowest, From, N), onset(N, From),
    inversion(Chord, Inversion), nth0(Inversion, [root, third, fifth, seventh], Wanted),
    chord_factor(N, Chord, Factor), Factor \== Wanted,
    \+ ( chord_factor(Other, Chord, Wanted), ( bass(Other) ; direction(N, Other, down) ) ).

message(wrong_inversion, "The bass has {1}, the {factor 1}, which makes another inversion than {chord 1}.").
breaks(wrong_inversion, "key: C major; C5{I}; G4; C4; E3").
keeps(wrong_inversion, "key: C major; C5{I6}; G4; C4; E3").

%!  missing_note
%   The root, seventh and ninth of a written numeral are heard.
forbid(missing_note, [N]) :-
    labelled(Chord), voices(Count), Count > 3, is_full(Chord), member(Factor, [root, seventh, ninth]), chord_note(Chord, Factor, Name),
    has_room_for(Chord, Name), \+ figured_bass, \+ chord_factor(_, Chord, Factor),
    \+ ( Factor == root, non_chord_tone(_, Chord, _) ),
    chord_span(Chord, From, _), sounding(Count, From, N).

message(missing_note, "{chord 1}, over {1}, lacks the root, seventh or ninth that its numeral names.").
breaks(missing_note, "key: C major; B4{V7}; G4; D4; G3").
keeps(missing_note, "key: C major; B4{V7}; F4; D4; G3").

%!  against_figures
%   Over a figured bass, each voice has a note that the figures allow, or moves to one by step.
forbid(against_figures, [N, Bass]) :-
    figured(From, To, _), voices(Lowest), sounding(Lowest, From, Bass), together(Bass, N), onset(N, Start), Start < To,
    ends_at(N, End), End > From, ( Start >= From ; figured(From, _, [_ | _]), End >= To ), \+ figured_for(N, From),
    \+ ( Start > From, next(Before, N), \+ leap(Before, N) ),
    \+ ( End < To, next(N, After), \+ leap(N, After) ),
    \+ passing_bass(Bass).

% It is quick, has no figure, and lies between two beats.
passing_bass(N) :- \+ on_pulse(N), \+ figure(N, _).

message(against_figures, "The {voice 1}'s {1} does not belong to the chord that the figures give over {2}.").
breaks(against_figures, "key: C major; B4; G4; C4; E3{6}").
keeps(against_figures, "key: C major; C5; G4; C4; E3{6}").

%!  figure_left_out
%   Each written figure is heard. Where there are more figures than upper voices, the fifth may go.
forbid(figure_left_out, [Bass]) :-
    figured(From, To, Names), voices(Lowest), sounding(Lowest, From, Bass), note_name(Bass, Foot), member(Name, Names),
    \+ ( length(Names, Figures), Figures >= Lowest, names_apart(Foot, Name, 4) ),
    \+ ( ( N = Bass ; together(Bass, N) ), onset(N, Start), Start < To, ends_at(N, End), End > From, note_name(N, Name) ).

message(figure_left_out, "A note that the figures ask for over {1} is missing.").
breaks(figure_left_out, "key: C major; B4; G4; D4; G3{7}").
keeps(figure_left_out, "key: C major; B4; F4; D4; G3{7}").
