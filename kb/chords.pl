:- module(chords,
          [ load_harmony/1, load_chords/1, chord_place/3, place_at/4, places_during/3, chord_is/5,
            kept_to_chord/2, written_numeral/2, figures_at/2, figured_place/4, figures_ask/3, is_figured/0
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(figures).
:- use_module(modes, [signature/3]).
:- use_module(numerals).
:- use_module(pitch).
:- use_module(score, [known/4, setting/1, sounding/3]).

/** <module> The chords, numerals and figures of the score under study

A reading is reading(Tonic, Mode, Numeral). A chord's place has one, or several for the solver
to choose from. Notes are counted in perfect fifths above C.
*/

:- dynamic
    chord_place/3,      % From, To, Readings
    place_in_stretch/4, % Stretch of four quarters, From, To, Readings
    kept_to_chord/2,    % Note, From: it is unknown, and can only be a note of whichever chord is chosen there
    written_numeral/2,  % Time, Numeral
    figures_at/2,       % Time, Figures
    figured_place/4,    % Stretch, From, To, asked(Written, Allowed), or unfigured(Allowed)
    known_chord/4.      % Numeral, Tonic, Mode, what chord_is/5 gives

%!  load_harmony(+Json)
%   That of the loaded score. Each list arrives as text, and times as ticks.
load_harmony(Json) :-
    maplist(retractall, [written_numeral(_, _), figures_at(_, _), figured_place(_, _, _, _)]),
    maplist(rows(Json), [chords, numerals, figures], [Chords, Numerals, Figures]),
    load_chords(Chords),
    forall(member([Tick, Text], Numerals), ( quarters(Tick, Time), atom_string(Numeral, Text), assertz(written_numeral(Time, Numeral)) )),
    ( Figures = [_ | _] -> load_figures(Figures, Json.signatures) ; true ).

rows(Json, Key, Rows) :- ( get_dict(Key, Json, Text) -> term_string(Rows, Text) ; Rows = [] ).

quarters(Ticks, Quarters) :- setting(ticks(PerQuarter)), Quarters is Ticks rdiv PerQuarter.

stretch(From, To, Stretch) :- First is floor(From) div 4, Last is (ceiling(To) - 1) div 4, between(First, Last, Stretch).

                /*******************************
                *            CHORDS            *
                *******************************/

%!  load_chords(+Rows)
%   Each is [From, To, Readings], with ticks, and with [Tonic, Mode, Numeral] as strings.
load_chords(Rows) :-
    retractall(chord_place(_, _, _)), retractall(place_in_stretch(_, _, _, _)), retractall(kept_to_chord(_, _)),
    forall(member([Start, End, Texts], Rows),
           (   quarters(Start, From), quarters(End, To), maplist(reading, Texts, Readings),
               assertz(chord_place(From, To, Readings)),
               forall(stretch(From, To, Stretch), assertz(place_in_stretch(Stretch, From, To, Readings)))
           )).

reading(Texts, reading(Tonic, Mode, Numeral)) :- maplist(atom_string, [Tonic, Mode, Numeral], Texts).

%!  place_at(+Time, -From, -To, -Readings) is semidet.
place_at(Time, From, To, Readings) :-
    Stretch is floor(Time) div 4, place_in_stretch(Stretch, Start, End, Found), Start =< Time, Time < End, !,
    From = Start, To = End, Readings = Found.

%!  places_during(+Onset, +End, -Starts)
places_during(Onset, End, Starts) :-
    findall(From, ( stretch(Onset, End, Stretch), place_in_stretch(Stretch, From, To, _), From < End, Onset < To ), All),
    sort(All, Starts).

%!  chord_is(+Tonic, +Mode, +Numeral, -Meaning, -Notes) is semidet.
%   Meaning is as for numeral_means/3, but counted from C. Notes lists Note-Factor, from the root up.
chord_is(Tonic, Mode, Numeral, Meaning, Notes) :-
    (   known_chord(Numeral, Tonic, Mode, Found) -> true
    ;   numeral_means(Mode, Numeral, meaning(Away, Degree, Above, Quality, Inversion)),
        named_fifths(Tonic, Home), Centre is Home + Away, Root is Home + Above, quality_factors(Quality, Factors),
        findall(Note-Factor, ( member(Factor-Fifths, Factors), Note is Root + Fifths ), All),
        Found = meaning(Centre, Degree, Root, Quality, Inversion)-All, assertz(known_chord(Numeral, Tonic, Mode, Found))
    ),
    Found = Meaning-Notes.

                /*******************************
                *            FIGURES           *
                *******************************/

is_figured :- figures_at(_, _), !.

%!  figures_ask(+Time, -From, -Asked) is semidet.
%   From that time on, the figures have asked(Written, Allowed): the notes that must sound, and all that may.
%   Over a bass note without a figure it is unfigured(Allowed).
figures_ask(Time, From, Asked) :-
    Stretch is floor(Time) div 4, figured_place(Stretch, Start, End, Found), Start =< Time, Time < End, !,
    From = Start, Asked = Found.

% Signatures lists [Tick, Sharps], the latest first. A score without one has that of its key.
load_figures(Rows, Signatures) :-
    findall(Time-Holds,
            ( member([Tick, Holds, Signs], Rows), quarters(Tick, Time), maplist(figure, Signs, Figures),
              assertz(figures_at(Time, Figures))
            ),
            Marked),
    setting(voices(Bass)), findall(Onset-false, ( known(_, Bass, span(Onset, _, _, _, _, _, _), _), \+ figures_at(Onset, _) ), Bare),
    append(Marked, Bare, All), sort(All, Starts), place_figures(Starts, Signatures, none-[]).

figure([Number, Sign], Figure) :-
    (   memberchk(Sign-Name, ["#"-sharp, "b"-flat, "n"-natural, "##"-double_sharp, "bb"-double_flat, "+"-raised])
    ->  Figure =.. [Name, Number]
    ;   Figure = Number
    ).

place_figures([], _, _).
place_figures([From-Holds | Later], Signatures, Before) :-
    setting(voices(Voice)),
    (   sounding(Voice, From, '$note'(Id)), known(Id, _, span(_, End, _, _, _, _, _), Pitch), spelled(Pitch, _, _, _, Bass)
    ->  ( Later = [Next-_ | _] -> To is min(Next, End) ; To = End ),
        once(( member([Tick, Written], Signatures), quarters(Tick, Since), Since =< From )),
        ( integer(Written) -> Sharps = Written ; setting(mode(Final, Mode)), signature(Final, Mode, Own) -> Sharps = Own ; Sharps = 0 ),
        asked_over(Id-Bass, From, Holds, Sharps, Before, Asked, Notes),
        forall(stretch(From, To, Stretch), assertz(figured_place(Stretch, From, To, Asked))), Now = Id-Notes
    ;   Now = Before
    ),
    place_figures(Later, Signatures, Now).

% Over one bass note, an implied note keeps the accidental that it had.
asked_over(Id-Bass, Time, Holds, Sharps, Earlier-Held, Asked, Notes) :-
    ( figures_at(Time, Figures) -> Asked = asked(Required, Notes) ; Figures = [], Asked = unfigured(Notes) ),
    figures_call_for(Figures, Bass, Sharps, Written, Implied), pairs_values(Written, Required), pairs_values(Implied, Usual),
    (   Holds == true -> exclude(same_letter_among(Required), Held, Others)
    ;   Earlier == Id -> maplist(as_before(Held), Usual, Others)
    ;   Others = Usual
    ),
    append([[Bass], Required, Others], All), sort(All, Notes).

same_letter_among(Notes, Note) :- member(Other, Notes), (Other - Note) mod 7 =:= 0, !.

as_before(Held, Note, Kept) :- ( member(Kept, Held), (Kept - Note) mod 7 =:= 0 -> true ; Kept = Note ).
