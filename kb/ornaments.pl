:- module(ornaments, [ornament_option/5]).
:- use_module(library(lists)).
:- use_module(chord_words).
:- use_module(numerals).
:- use_module(pitch).
:- use_module(score).

/** <module> The ornaments for which a plain setting has room
*/

%!  ornament_option(-Kind, -First, -Second, -Length, -Pitch)
%   A note of that Length and Pitch may stand between the two notes with those ids. A suspension takes its time
%   from the second, and any other ornament from the first.
ornament_option(Kind, First, Second, Length, Pitch) :-
    next('$note'(First), '$note'(Second)),
    known(First, Voice, span(Onset, End, _, _, _, _, _), From), known(Second, _, span(_, Until, _, _, _, _, _), To),
    \+ ( setting(fermata(Pause)), Onset =< Pause, Pause < End ),
    chord_at(Onset, Chord), chord_at(End, After), steps_between(From, To, Steps),
    (   Kind = suspension, Steps =:= -1, Pitch = From, \+ is_leading_note(From, Chord),
        suspends('$note'(Second), From, After), part_of(Voice, Until - End, Length)
    ;   part_of(Voice, End - Onset, Length), between_notes(Kind, Steps, From, To, Chord-After, Pitch),
        \+ ( Kind == skip, closes_phrase(After) )
    ).

% The bass stays off the beat, where a new note of it would make a new chord.
part_of(Voice, Whole, Part) :-
    Length is Whole, memberchk(Length-Usual, [1-1r2, 3r2-1r2, 2-1, 3-1]), ( setting(voices(Voice)) -> Part = 1r2 ; Part = Usual ).

is_leading_note(Pitch, Chord) :- points_to(Chord, Tonic), named_fifths(Tonic, Home), spelled(Pitch, _, _, _, Fifths), Fifths =:= Home + 5.

% The 4-3, 7-6, 9-8 and 2-3, on a strong beat or in a dominant or a sixth chord, and not at the end of a phrase.
suspends(N, Held, Chord) :-
    \+ closes_phrase(Chord), spelled(Held, Name, _, _, _), \+ chord_note(Chord, _, Name), \+ chord_note(Chord, seventh, _),
    chord_factor(N, Chord, Factor), inversion(Chord, Inversion), N = '$note'(Id), known(Id, Voice, span(_, _, Bar, Beat, _, _, _), _),
    ( setting(voices(Voice)) -> Factor == third, Beat =:= 3 ; memberchk(Factor-Inversion, [third-0, root-0, root-1]) ),
    ( Beat =:= 1 -> true ; bar_span(Bar, 4/4, _, _), Beat =:= 3 -> true ; Inversion =:= 1 -> true ; chord_degree(Chord, 5) ).
suspends(N, Held, Chord) :-
    quality(Chord, dominant_seventh), inversion(Chord, 0), \+ closes_phrase(Chord), chord_factor(N, Chord, third),
    spelled(Held, Name, _, _, _), points_to(Chord, Name).

between_notes(passing, Steps, From, To, Chords, Pitch) :- abs(Steps) =:= 2, Way is sign(Steps), step_between(From, Way, To, Chords, Pitch).
% Below the root of a dominant, a neighbour would sound as a seventh that rises.
between_notes(neighbour, 0, From, From, Chord-After, Pitch) :-
    member(Way, [-1, 1]), \+ ( Way < 0, chord_degree(Chord, 5), root(Chord, Root), spelled(From, Root, _, _, _) ),
    step_between(From, Way, From, Chord-After, Pitch).
between_notes(skip, Steps, From, To, Chord-_, Pitch) :-
    Size is abs(Steps), memberchk(Size, [1, 3, 4]), spelled(From, _, Place, _, _), Middle is Place + 2 * sign(Steps),
    chord_note(Chord, Factor, Name), spelled(Pitch, Name, Middle, _, _), chord_degree(Chord, Degree),
    \+ memberchk(Factor-Degree, [seventh-_, third-5, root-7]),
    ( Size =:= 4 -> true ; is_second(Pitch, To) ).

% It has the accidental of the chords around it, or else of the key, as long as that leaves two plain steps.
step_between(From, Way, To, Chord-After, Pitch) :-
    spelled(From, _, Place, _, _), Middle is Place + Way,
    once(( likely_name(Chord, After, To, Name), spelled(Pitch, Name, Middle, _, _), is_second(From, Pitch), is_second(Pitch, To) )),
    \+ ( chord_note(Chord, _, Other), Other \== Name, spelled(_, Other, Middle, _, _) ).

likely_name(Chord, After, _, Name) :- ( chord_note(Chord, _, Name) ; chord_note(After, _, Name) ).
likely_name(_, After, To, Name) :-
    local_key(After, Tonic, _), spelled(To, Tonic, _, _, Home), Leading is Home + 5, named_fifths(Name, Leading).
likely_name(_, After, _, Name) :-
    local_key(After, Tonic, Mode), named_fifths(Tonic, Home),
    ( between(1, 7, Degree), scale_fifths(Mode, Degree, Above) ; member(Above, [3, 5]) ), Fifths is Home + Above, named_fifths(Name, Fifths).

is_second(A, B) :- interval_between(A, B, Interval), memberchk(Interval, [min2, maj2]).
