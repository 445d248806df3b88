:- module(chord_words,
          [ chord_at/2, next_chord/2, chord_span/3, numeral/2, local_key/3, root/2, quality/2, inversion/2,
            chord_degree/2, points_to/2, chord_note/3, note_name/2, during/2, chord_factor/3,
            non_chord_tone/2, non_chord_tone/3, closes_phrase/1, cadence_at/2, cadence_key/3,
            given_numeral/2, figure/2, figured_bass/0, figured/3, figures_allow/2
          ]).
:- use_module(library(lists)).
:- use_module(chords).
:- use_module(numerals, [named_fifths/2]).
:- use_module(pitch).
:- use_module(rhythms, [pulse_length/2]).
:- use_module(score, [bar_span/4, chosen/2, known/4, near/3, next/2, starts_at/2, note_in/2, pitched/3, related/4, setting/1, sounding/3, timed/3]).

/** <module> The vocabulary of chords

A chord is chord(Onset, Tonic, Mode, Numeral). The grounder interprets these clauses
as it does those of vocabulary.pl, so they also hold of chords that are still to be chosen.
*/

                /*******************************
                *        CHORDS IN TIME        *
                *******************************/

chord_at(Time, Chord) :-
    (   nonvar(Time) -> number(Time), place_at(Time, From, _, Readings), heard(From, Readings, Chord)
    ;   some_chord(Chord), Chord = chord(Time, _, _, _)
    ).

heard(From, Readings, chord(From, Tonic, Mode, Numeral)) :-
    (   Readings = [Only] -> Only = reading(Tonic, Mode, Numeral)
    ;   chosen('$chord'(From), reading(Tonic, Mode, Numeral))
    ).

some_chord(Chord) :- ( var(Chord) -> chord_place(From, _, Readings), heard(From, Readings, Chord) ; true ).

chord_span(Chord, From, To) :- some_chord(Chord), place_of(Chord, From, To).

place_of(chord(From, _, _, _), From, To) :- place_at(From, _, To, _).

next_chord(A, B) :-
    (   var(A), nonvar(B) -> place_before(B, From, Readings), heard(From, Readings, A)
    ;   chord_span(A, _, To), place_at(To, To, _, Readings), heard(To, Readings, B)
    ).

place_before(chord(To, _, _, _), From, Readings) :- chord_place(From, To, Readings).

                /*******************************
                *        WHAT A CHORD IS       *
                *******************************/

numeral(Chord, Numeral) :- some_chord(Chord), Chord = chord(_, _, _, Numeral).
local_key(Chord, Tonic, Mode) :- some_chord(Chord), Chord = chord(_, Tonic, Mode, _).
root(Chord, Name) :- some_chord(Chord), means(Chord, meaning(_, _, Root, _, _)), named_fifths(Name, Root).
quality(Chord, Quality) :- some_chord(Chord), means(Chord, meaning(_, _, _, Quality, _)).
inversion(Chord, Inversion) :- some_chord(Chord), means(Chord, meaning(_, _, _, _, Inversion)).
chord_degree(Chord, Degree) :- some_chord(Chord), means(Chord, meaning(_, Degree, _, _, _)).
points_to(Chord, Name) :- some_chord(Chord), means(Chord, meaning(Centre, _, _, _, _)), named_fifths(Name, Centre).
chord_note(Chord, Factor, Name) :- some_chord(Chord), notes_of(Chord, Notes), member(Note-Factor, Notes), named_fifths(Name, Note).

means(chord(_, Tonic, Mode, Numeral), Meaning) :- chord_is(Tonic, Mode, Numeral, Meaning, _).
notes_of(chord(_, Tonic, Mode, Numeral), Notes) :- chord_is(Tonic, Mode, Numeral, _, Notes).

                /*******************************
                *       NOTES AND CHORDS       *
                *******************************/

some_note(N) :- ( var(N) -> setting(voices(Count)), numlist(1, Count, Voices), note_in(Voices, N) ; true ).

note_name(N, Name) :- some_note(N), pitched(name_of, N, Name).

name_of(Pitch, Name) :- spelled(Pitch, Name, _, _, _).

during(N, Chord) :-
    (   nonvar(N), var(Chord)
    ->  timed(span_places, N, Starts), member(From, Starts), chord_at(From, Chord)
    ;   chord_span(Chord, From, To),
        (   nonvar(N) -> timed(span_meets(From, To), N, true)
        ;   sounding(_, From, N)
        ;   starts_within(From, To, Voice, Later), note_in([Voice], Later), N = Later
        )
    ).

starts_within(From, To, Voice, '$note'(Id)) :- near(From, To, Near), member(Id-Voice, Near), starts_at(Id, Onset), From < Onset, Onset < To.

span_places(span(Onset, End, _, _, _, _, _), Starts) :- places_during(Onset, End, Starts).
span_meets(From, To, span(Onset, End, _, _, _, _, _), true) :- Onset < To, From < End.

chord_factor(N, Chord, Factor) :- during(N, Chord), notes_of(Chord, Notes), pitched(factor_among(Notes), N, Factor).

factor_among(Notes, Pitch, Factor) :- spelled(Pitch, _, _, _, Fifths), memberchk(Fifths-Factor, Notes).

                /*******************************
                *    NOTES OUTSIDE THE CHORD   *
                *******************************/

% A long note is named for the first chord that it lies outside.
non_chord_tone(N, Kind) :- some_note(N), once(non_chord_tone(N, _, Found)), Kind = Found.

non_chord_tone(N, Chord, Kind) :-
    during(N, Chord), place_of(Chord, From, To), \+ kept_to_chord(N, From),
    notes_of(Chord, Notes), \+ pitched(factor_among(Notes), N, _), ornament(N, From, To, Found), Kind = Found.

% What N is, if it lies outside a chord that lasts from From to To.
ornament(N, From, To, Kind) :-
    timed(span_times, N, Onset-End),
    (   ( Onset < From ; Onset =:= From, comes(N, same) )
    ->  ( ( End > To ; End =:= To, goes(N, same) ) -> Kind = pedal ; Kind = suspension )
    ;   End < To, next(N, Again), related(move, N, Again, same) -> ornament(Again, From, To, Kind)
    ;   End =:= To, Onset > From, goes(N, same) -> Kind = anticipation
    ;   comes(N, step(Way)), goes(N, step(Onward)) -> ( Way == Onward -> Kind = passing ; Kind = neighbour )
    ;   goes(N, step(_)) -> Kind = appoggiatura
    ;   comes(N, step(_)), goes(N, leap) -> Kind = escape
    ;   Kind = free
    ).

span_times(span(Onset, End, _, _, _, _, _), Onset-End).

comes(N, How) :- next(Before, N), related(move, Before, N, How).
goes(N, How) :- next(N, After), related(move, N, After, How).

% A chromatic semitone counts as a step.
move(A, B, How) :-
    steps_between(A, B, Steps), direction_between(A, B, Way),
    ( Way == same -> How = same ; abs(Steps) =< 1 -> How = step(Way) ; How = leap ).

                /*******************************
                *           CADENCES           *
                *******************************/

closes_phrase(Chord) :- some_chord(Chord), place_of(Chord, From, To), ends_phrase(From, To).

% It is the last before a rest or the end, or the last to start under a fermata's note.
ends_phrase(From, To) :-
    (   \+ place_at(To, _, _, _) -> true
    ;   setting(fermata(Time)), Time < To, Time + 16 > From, fermata_end(Time, End), From < End, End =< To
    ->  true
    ).

% A fermata lasts as long as the longest written note that starts with it.
fermata_end(Time, End) :-
    near(Time, Time, Near),
    findall(Until, ( member(Id-_, Near), known(Id, _, span(Time, Until, _, _, _, _, _), _) ), Ends),
    ( max_member(End, Ends) -> true ; place_at(Time, _, End, _) ).

cadence_at(Time, Kind) :-
    chord_place(Time, To, Readings),
    (   ends_phrase(Time, To)
    ->  heard(Time, Readings, Last), approach(Last, Before), cadence(Before, Last, Found), Kind = Found
    ;   Kind = authentic, closes_in_passing(Time, Readings)
    ).

% An authentic cadence is in the key of its last chord, also if that is named as a degree of another key.
cadence_key(Time, Tonic, Mode) :-
    cadence_at(Time, Kind), chord_at(Time, Last), local_key(Last, Local, LocalMode), root(Last, Root), quality(Last, Quality),
    (   Kind == authentic, Root \== Local, memberchk(Quality, [major, minor]) -> Tonic = Root, Mode = Quality
    ;   Tonic = Local, Mode = LocalMode
    ).

% Where the music runs on, only a full close counts: a held dominant in the bass goes to the tonic on a downbeat,
% and the top voice comes to the tonic by step.
closes_in_passing(Time, Readings) :-
    setting(voices(Lowest)), Lowest > 1, sounding(Lowest, Time, Bass), timed(span_on_downbeat(Time), Bass, true),
    next(Held, Bass), timed(span_is_broad, Held, true),
    sounding(1, Time, Top), timed(span_on_downbeat(Time), Top, true), comes(Top, step(_)),
    heard(Time, Readings, Last), chord_factor(Bass, Last, root), chord_factor(Top, Last, root),
    next_chord(Before, Last), means(Before, meaning(Centre, 5, _, Quality, _)), is_dominant(5, Quality),
    chord_factor(Held, Before, root), means(Last, meaning(_, _, Centre, Ending, _)), memberchk(Ending, [major, minor]).

span_on_downbeat(Time, span(Onset, _, _, Beat, _, _, _), true) :- Onset =:= Time, Beat =:= 1.

% Two beats, or a whole bar.
span_is_broad(span(Onset, End, Bar, _, _, _, _), true) :-
    bar_span(Bar, Metre, From, To), pulse_length(Metre, Pulse), End - Onset >= min(2 * Pulse, To - From).

% The nearest chord before, on another root. A cadence's last chord may be struck up to three times.
approach(Last, Before) :- approach(Last, 3, Before).

approach(Chord, Left, Before) :-
    Left > 0, next_chord(Earlier, Chord),
    ( root(Earlier, Root), root(Chord, Root) -> Fewer is Left - 1, approach(Earlier, Fewer, Before) ; Before = Earlier ).

cadence(Before, Last, Kind) :-
    means(Before, meaning(Centre, Degree, From, Quality, _)), means(Last, meaning(_, Final, To, Ending, Inversion)),
    (   Final =:= 5, memberchk(Ending, [major, dominant_seventh]) -> Kind = half
    ;   is_dominant(Degree, Quality), To =:= Centre -> Kind = authentic
    ;   is_dominant(Degree, Quality), Degree =:= 5, Steps is 4 * (To - From) mod 7, memberchk(Steps-Inversion, [1-0, 6-1])
    ->  Kind = deceptive
    ;   Final =:= 1, Inversion =:= 0, memberchk(Degree, [2, 4]) -> Kind = plagal
    ).

is_dominant(5, Quality) :- \+ memberchk(Quality, [minor, minor_seventh]).
is_dominant(7, Quality) :- memberchk(Quality, [diminished, half_diminished_seventh, diminished_seventh]).

                /*******************************
                *     NUMERALS AND FIGURES     *
                *******************************/

given_numeral(Time, Numeral) :- written_numeral(Time, _), chord_at(Time, chord(_, _, _, Numeral)).

figured_bass :- is_figured.

figure(N, Figures) :-
    setting(voices(Bass)),
    (   var(N) -> figures_at(Time, Figures), sounding(Bass, Time, N)
    ;   note_in([Bass], N), timed(span_figures, N, All), member(Figures, All)
    ).

span_figures(span(Onset, End, _, _, _, _, _), All) :-
    findall(Figures, ( figures_at(Time, Figures), Onset =< Time, Time < End ), All).

figured(From, To, Names) :-
    figured_place(Stretch, From, To, Asked), Stretch =:= floor(From) div 4,
    ( Asked = asked(Notes, _) -> names_of(Notes, Names) ; Names = [] ).

figures_allow(Time, Names) :-
    ( var(Time) -> figured(Time, _, _) ; true ),
    figures_ask(Time, _, Asked), ( Asked = asked(_, Notes) -> true ; Asked = unfigured(Notes) ), names_of(Notes, Names).

names_of(Notes, Names) :- findall(Name, ( member(Note, Notes), named_fifths(Name, Note) ), Names).
