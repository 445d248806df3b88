% Three voices and more: the chords that they make, at the start, on the way and at the close.

:- extends('basics.pl').

%!  first_chord
%   The first chord stands on the cantus's note, with its third, fifth or octave above.
forbid(first_chord, [N, Firm]) :-
    many_voices, cantus(Firm), first_note(Firm), against(Firm, N), first_note(N), out_of_chord(N, Firm).

% N is no part of the triad on Root, or is its third or fifth with nothing below.
out_of_chord(N, Root) :- steps(Root, N, Steps), Above is Steps mod 7, \+ memberchk(Above, [0, 2, 4]).
out_of_chord(N, Root) :-
    \+ octave(N, Root), direction(Root, N, down), onset(N, Time),
    \+ ( sounding(_, Time, Lower), direction(N, Lower, down) ).

message(first_chord, "With the {voice 1}'s {1}, the first chord does not stand on {2}. Put that note lowest, with its third, fifth or octave above.").
breaks(first_chord, "D5 C5; cantus: D4 E4; Bb3 A3").
breaks(first_chord, "D5 C5; cantus: D4 E4; F3 A3").
keeps(first_chord, "F4 G4; cantus: D4 E4; D3 C3").

%!  last_chord
%   The last chord stands on the final. In a mode it has a major third or none; a minor key may keep its own.
forbid(last_chord, [N, Firm]) :-
    many_voices, cantus(Firm), last_note(Firm), against(Firm, N), last_note(N), out_of_chord(N, Firm).
forbid(last_chord, [N, Firm]) :-
    many_voices, \+ mode(_, minor), cantus(Firm), last_note(Firm), against(Firm, N), last_note(N),
    semitones(Firm, N, Semitones), Semitones mod 12 =:= 3.

message(last_chord, [N, Firm], "Raise {1} to {raised 1}, or leave the third out: in a mode, the last chord has no minor third.") :-
    \+ out_of_chord(N, Firm).
message(last_chord, "With the {voice 1}'s {1}, the last chord does not stand on {2}. Put that note lowest, with its third, fifth or octave above.").
breaks(last_chord, "G4 F4; cantus: E4 D4; C#4 D4", [mode(d, dorian)]).
keeps(last_chord, "G4 F#4; cantus: E4 D4; C#4 D4").
keeps(last_chord, "G4 F4; cantus: E4 D4; C#4 D4", [key(d, minor)]).

%!  no_leading_note
%   When the cantus falls a whole tone to its final, another voice has the leading note against it.
forbid(no_leading_note, [Second, Final]) :-
    many_voices, falls_to_final(Second, Final), semitones(Second, Final, -2),
    \+ ( against(Second, N), seventh_degree(N, Final) ).
forbid(no_leading_note, [Second, Final, Flat]) :-
    many_voices, falls_to_final(Second, Final), semitones(Second, Final, -2), against(Second, Flat), seventh_degree(Flat, Final),
    \+ ( against(Second, N), semitones(Final, N, Semitones), Semitones mod 12 =:= 11 ).

seventh_degree(N, Final) :- steps(Final, N, Steps), Steps mod 7 =:= 6.

falls_to_final(Second, Final) :- cantus(Final), last_note(Final), next(Second, Final), steps(Second, Final, -1).

message(no_leading_note, [_, _, _], "Raise the {voice 3}'s {3} to {raised 3}: as the cantus falls from {1} to {2}, the cadence needs its leading note.").
message(no_leading_note, "No voice has the leading note when the cantus falls from {1} to {2}. Give one the note a semitone below {2}.").
breaks(no_leading_note, "C5 D5; cantus: E4 D4; A3 D3").
keeps(no_leading_note, "C#5 D5; cantus: E4 D4; A3 D3").

%!  full_cadence
%   At the close, one voice rises by step to the final as the cantus falls to it.
prefer(full_cadence, 5, [Second, Final]) :-
    many_voices, falls_to_final(Second, Final),
    struck_with(Final, B), octave(B, Final), next(A, B), steps(A, B, 1).

breaks(full_cadence, "C#5 D5; cantus: E4 D4; A3 D3").
keeps(full_cadence, "C#5 A4; cantus: E4 D4; A3 D3").

%!  firm_bass
%   The firmest close has the bass go from the fifth degree to the final.
prefer(firm_bass, 3, [A, B]) :- in_bass(B), last_note(B), next(A, B), degree(A, 5, 0), degree(B, 1, 0).

breaks(firm_bass, "C#5 D5; cantus: E4 D4; A3 D3").
keeps(firm_bass, "G4 F#4; cantus: E4 D4; C#4 D4").

%!  loose_ending
%   The top voice, and any that has the leading note, reach the last chord by a step at most.
avoid(loose_ending, 3, [A, B]) :-
    many_voices, exercise, counterpoint(B), last_note(B), next(A, B), ( voice(A, 1) ; leading_note(A) ), leap(A, B).

message(loose_ending, "The {voice 1} leaps {interval 1 2} from {1} to {2} in the last chord. Let it arrive by step.").
breaks(loose_ending, "C#5 F#5; cantus: E4 D4; A3 D3").
keeps(loose_ending, "C#5 D5; cantus: E4 D4; A3 D3").

%!  doubled_leading_note
%   Of three voices or more, two never strike a raised note together, nor any leading note at the cadence.
%   There they had better not share one at all, nor the raised third. In a key, no two voices should strike it together.
forbid(doubled_leading_note, [N, Other]) :-
    many_voices, counterpoint(N), leading_note(N), ( \+ in_scale(N) ; in_cadence(N) ),
    paired(N, Other), struck_with(N, Other), octave(N, Other).
avoid(doubled_leading_note, 4, [N, Other]) :-
    many_voices, counterpoint(N), in_cadence(N), ( leading_note(N) ; ficta(N, chord) ), paired(N, Other), octave(N, Other).
avoid(doubled_leading_note, 4, [N, Other]) :-
    ( in_a_key ; mode(_, ionian) ), counterpoint(N), leading_note(N), paired(N, Other), struck_with(N, Other), octave(N, Other).

message(doubled_leading_note, [N, _], "The {voice 1}'s {1} and the {voice 2}'s {2} double the leading note. Both would have to rise, in octaves, so give it to one voice only.") :-
    leading_note(N).
message(doubled_leading_note, "The {voice 1}'s {1} and the {voice 2}'s {2} double a raised third. Give it to one voice only.").
breaks(doubled_leading_note, "C#5 D5; cantus: E4 D4; C#4 D4").
breaks(doubled_leading_note, "C5 B4 G4; A3 B3 C4", [key(c, major)]).
keeps(doubled_leading_note, "C#5 D5; cantus: E4 D4; A3 D3").

%!  clashing_accidental
%   A note never sounds against its own altered form.
forbid(clashing_accidental, [N, Other]) :-
    many_voices, counterpoint(N), ficta(N, _), against(N, Other),
    simple_interval(N, Other, Interval), memberchk(Interval, [aug1, dim8, aug8]).

message(clashing_accidental, "The {voice 1}'s {1} sounds against the {voice 2}'s {2}. Give both the same accidental, or move one away.").
breaks(clashing_accidental, "G4/4 A4/4 B4/4 C#5/4 | D5; cantus: E4 D4; C4 D4").
keeps(clashing_accidental, "G4/4 A4/4 B4/4 C#5/4 | D5; cantus: E4 D4; E3 D3").

%!  full_chord
%   Each bar should sound a whole triad, best on its root, or at least a third.
prefer(full_chord, Gain, [Firm]) :-
    many_voices, cantus(Firm), degree(Firm, Own, _), voices(Bass),
    between(1, 7, Root), Third is (Root + 1) mod 7 + 1, Fifth is (Root + 3) mod 7 + 1,
    (   memberchk(Own, [Root, Third, Fifth]), \+ diminished(Root),
        sounds_degree(Firm, _, Third), sounds_degree(Firm, _, Fifth),
        ( sounds_degree(Firm, Bass, Root), Gain = 4.25 ; sounds_degree(Firm, _, Root), Gain = 2.5 )
    ;   memberchk(Own, [Root, Third]), sounds_degree(Firm, _, Third),
        ( sounds_degree(Firm, Bass, Root), Gain = 2.5 ; sounds_degree(Firm, _, Root), Gain = 1.25 )
    ).

diminished(Root) :- mode(Final, Mode), mode_scale(Final, Mode, Names), nth1(Root, Names, Name), signature(Name, locrian, Sharps),
    signature(Final, Mode, Sharps).

% The voice has that degree with the cantus's note. A syncopating voice is heard half a bar later.
sounds_degree(Firm, Voice, Degree) :-
    onset(Firm, Start), duration(Firm, Length), species(Voice, Species),
    ( Species >= 4 -> Time is Start + Length rdiv 2 ; Time = Start ),
    sounding(Voice, Time, N), degree(N, Degree, _).

breaks(full_chord, "A4; cantus: F4; D4").
keeps(full_chord, "A4; cantus: D4; D3").

%!  all_one_way
%   The voices should not all move in the same direction.
avoid(all_one_way, 2.5, [Before, Firm]) :-
    many_voices, cantus(Firm), next(Before, Firm), moves(Before, Firm, Way), onset(Firm, Time),
    forall(species(Voice, _), ( sounding(Voice, Time, B), onset(B, Time), next(A, B), direction(A, B, Way) )).

message(all_one_way, "All the voices move the same way, as the cantus goes from {1} to {2}. Let one stay, or go the other way.").
breaks(all_one_way, "D5 E5; cantus: A4 B4; F4 G4").
keeps(all_one_way, "D5 E5; cantus: A4 B4; F4 E4").
