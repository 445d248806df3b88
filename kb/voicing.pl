:- module(voicing, [names_for/5, voicings/4]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(chords).
:- use_module(numerals).
:- use_module(pitch).
:- use_module(registers, [candidates_among/3]).
:- use_module(score, [setting/1]).

/** <module> The pitches that the solver may give a note, where the rules read chords

Names are counted in perfect fifths above C.
*/

%!  voicings(+Voice, +Spans, -Pitches, -Names)
%   Pitches are the voice's, from low to high. For each From-To of Spans, Names lists those that a note there may have.
voicings(Voice, Spans, Pitches, Names) :-
    maplist(names_in_span(Voice), Spans, Names), append(Names, All), sort(All, Used), candidates_among(Voice, Used, Pitches).

names_in_span(Voice, Onset-End, Names) :-
    findall(Name,
            ( place_at(Onset, _, _, Readings), member(Reading, Readings), names_for(Voice, Onset, End, Reading, Own), member(Name, Own) ),
            All),
    sort(All, Names).

%!  names_for(+Voice, +Onset, +End, +Reading, -Names)
%   A note has a name that the figures allow, or else one of its chord. One that is shorter than its chord
%   may also have another of the key. The bass starts a chord with the note of its inversion.
names_for(Voice, Onset, End, reading(Tonic, Mode, Numeral), Names) :-
    chord_is(Tonic, Mode, Numeral, meaning(_, _, _, _, Inversion), Notes), findall(Name, member(Name-_, Notes), Own),
    place_at(Onset, From, To, _),
    (   setting(voices(Voice)), Voice > 1, Onset =:= From -> nth0(Inversion, Own, Lowest), Names = [Lowest]
    ;   figures_ask(Onset, _, Asked) -> ( Asked = asked(_, Names) -> true ; Asked = unfigured(Names) )
    ;   Onset =:= From, End >= To -> Names = Own
    ;   named_fifths(Tonic, Home),
        findall(Name, ( between(1, 7, Degree), scale_fifths(Mode, Degree, Above), Name is Home + Above,
                        \+ ( member(Note, Own), (Note - Name) mod 7 =:= 0 ) ),
                Others),
        append(Own, Others, Names)
    ).
