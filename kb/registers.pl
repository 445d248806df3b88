:- module(registers, [candidates/2, candidates_among/3, parts/1, place_in_choir/4]).
:- use_module(library(aggregate)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(modes).
:- use_module(pitch).
:- use_module(score).

/** <module> Who sings each voice, and the pitches that the solver may give it

Heights are counted in letter names above C0, and called places.
*/

%!  candidates(+Voice, -Pitches)
%   The solver chooses the unknown notes of Voice from Pitches, low to high.
candidates(Voice, Pitches) :- in_register(Voice, available, Pitches).

%!  candidates_among(+Voice, +Names, -Pitches)
%   The same, with these names in place of the scale. They are counted in perfect fifths above C.
candidates_among(Voice, Names, Pitches) :- in_register(Voice, named_among(Names), Pitches).

in_register(Voice, Offered, Pitches) :-
    (   setting(range(Voice, Lowest, Highest))
    ->  findall(Pitch, ( call(Offered, Pitch, _), within(Pitch, Lowest, Highest) ), Found)
    ;   default_places(Voice, Foot, Top),
        findall(Pitch, ( call(Offered, Pitch, Place), between(Foot, Top, Place), \+ strains(Voice, Pitch) ), Found)
    ),
    map_list_to_pairs(natural_order, Found, Keyed), keysort(Keyed, Sorted), pairs_values(Sorted, Pitches).

named_among(Names, Pitch, Place) :- member(Fifths, Names), spelled(Pitch, _, Place, Midi, Fifths), Midi =< 127.

within(Pitch, Lowest, Highest) :- \+ direction_between(Lowest, Pitch, down), \+ direction_between(Highest, Pitch, up).

available(Pitch, Place) :-
    (   setting(scale(Scale))
    ->  ( Scale == chromatic -> chromatic_scale(Names) ; sort(Scale, Names) ),
        spelled(Pitch, Name, Place, Midi, _), memberchk(Name, Names)
    ;   setting(mode(Final, Mode)), setting(voices(Count)),
        spelled(Pitch, _, Place, Midi, _), standing(Final, Mode, Pitch, Standing),
        Standing \== foreign, ( Standing == chord -> Count > 2 ; true )
    ),
    Midi =< 127.

% The range always takes in the voice's given notes.
default_places(Voice, Foot, Top) :-
    setting(guide(Guide)), setting(voices(Count)),
    home(Guide, Home, Low, High),
    (   Count > 2, Voice \== Guide
    ->  choir_register(Voice, Guide, Home, Low, High, Foot0, Top0)
    ;   Count == 2, setting(equal_voices), \+ setting(cantus(_))
    ->  duet_register(Voice, Home, Foot0, Top0)
    ;   Side is sign(Guide - Voice), register(Side, Home, Low, High, Foot0, Top0)
    ),
    (   singer(Voice, Part) -> moved_into(Part, Foot0, Top0, Foot1, Top1) ; Foot1 = Foot0, Top1 = Top0 ),
    places(Voice, Own),
    aggregate_all(min(P), ( P = Foot1 ; member(Place, Own), P is Place - 1 ), Foot),
    aggregate_all(max(P), ( P = Top1 ; member(Place, Own), P is Place + 1 ), Top).

% An accidental takes the note just past its singer's range.
strains(Voice, Pitch) :-
    spelled(Pitch, _, Place, _, _), voice_range(Part, Lowest, Highest), part_places(Part, Foot, Top),
    memberchk(Place, [Foot, Top]), \+ within(Pitch, Lowest, Highest), places(Voice, []), singer(Voice, Part).

places(Voice, Places) :-
    findall(Place, ( known(_, Voice, _, Pitch), spelled(Pitch, _, Place, _, _) ), Places).

% Home is the final nearest to the guide's last note. With no notes it lies from G3 to F4,
% or in a choir low in the guide's part.
home(Guide, Home, Low, High) :-
    setting(mode(Final, _)), once(pitch_name(Final, Letter, _)),
    places(Guide, Places),
    (   last(Places, Last) -> true
    ;   singer(Guide, Part) -> part_places(Part, Foot, _), Last is Foot + 4
    ;   Last = 28
    ),
    Home is Last - 3 + (Letter - Last + 3) mod 7,
    min_list([Home | Places], Low), max_list([Home | Places], High).

% A counterpoint has room to cadence at the unison and at the octave, and stays
% among singers' notes as far as that allows.
register(0, Home, _, _, Foot, Top) :- Foot is Home - 2, Top is Home + 7.
register(1, Home, Low, High, Foot, Top) :-
    part_places(soprano, _, Ceiling),
    Foot is min(Home, Low + 2) - 1,
    Top is max(max(Home + 8, High + 2), min(Ceiling, max(Home + 9, High + 5))).
register(-1, Home, Low, High, Foot, Top) :-
    part_places(bass, Floor, _),
    Top is max(Home + 1, High - 2),
    Foot is min(min(Home - 7, Low - 2), max(Floor, min(Home - 9, Low - 5))).

% Of two equal voices, each spans an eleventh round its own notes, or lies beside the one that has more.
duet_register(Voice, Home, Foot, Top) :-
    Other is 3 - Voice, places(Voice, Own), places(Other, Others), length(Own, Few), length(Others, Many),
    (   Many > Few, ( Few == 0 ; Many >= 3 ) -> round_notes(Others, Low, High), beside(Voice, Low, High, Foot, Top)
    ;   Few > 0 -> round_notes(Own, Foot, Top)
    ;   Middle is Home + 4, within_reach(soprano, Middle, Low, High),
        ( Voice == 1 -> Foot = Low, Top = High ; beside(Voice, Low, High, Foot, Top) )
    ).

within_reach(Part, Middle, Foot, Top) :- Low is Middle - 5, High is Middle + 5, moved_into(Part, Low, High, Foot, Top).

round_notes(Places, Foot, Top) :-
    min_list(Places, Low), max_list(Places, High), part_places(bass, Floor, _), part_places(soprano, _, Ceiling),
    Middle is max(Floor + 5, min(Ceiling - 5, (Low + High + 1) // 2)),
    Foot is min(Low, Middle - 5), Top is max(High, Middle + 5).

% As far away as the interval that the user has chosen, or else from a fourth to an octave.
beside(Voice, Low, High, Foot, Top) :-
    (   setting(asked(interval, Name)), interval_word(Name, Steps)
    ->  ( Voice == 1 -> Shift = Steps ; Shift is -Steps ), Foot is Low + Shift, Top is High + Shift
    ;   Voice == 1 -> part_places(soprano, _, Ceiling), Foot is Low + 3, Top is max(High + 2, min(High + 7, Ceiling + 2))
    ;   part_places(bass, Floor, _), Foot is min(Low - 2, max(Low - 7, Floor - 2)), Top is High - 4
    ).

% In a choir the voices lie about a fourth apart, or closer where singers' notes run out.
% Each spans a tenth, or a quick voice or the bass an eleventh. The bass reaches the final an octave down.
choir_register(Voice, Guide, Home, Low, High, Foot, Top) :-
    setting(voices(Bass)), Middle is (Low + High) rdiv 2,
    (   Voice < Guide
    ->  part_places(soprano, _, Edge), Outermost = 1
    ;   part_places(bass, Edge, _), Outermost = Bass
    ),
    Gap is max(2, min(4, (abs(Edge - Middle) - 4) rdiv abs(Guide - Outermost))),
    Centre is round(Middle + Gap * (Guide - Voice)),
    ( setting(species(Voice, 1)), Voice < Bass -> Span = 9 ; Span = 10 ),
    (   Voice == Bass
    ->  Foot is min(max(Centre - 5, Edge), min(Home - 7, Low - 2 - 2 * (Bass - Guide))), Top is Foot + Span
    ;   Voice == 1
    ->  Top is max(min(Centre + Span - 5, Edge), High + 5), Foot is Top - Span
    ;   Top is Centre + 5, Foot is Top - Span
    ).

moved_into(Part, Foot0, Top0, Foot, Top) :-
    part_places(Part, Floor, Ceiling),
    Shift is max(0, Floor - Foot0) - max(0, Top0 - Ceiling),
    Foot is Foot0 + Shift, Top is Top0 + Shift.

                /*******************************
                *           THE CHOIR          *
                *******************************/

part_places(Part, Foot, Top) :-
    voice_range(Part, Lowest, Highest), spelled(Lowest, _, Foot, _, _), spelled(Highest, _, Top, _, _).

%!  choir(?Parts)
%   Who may sing three voices or more, from the top.
choir([soprano, alto, tenor]).
choir([soprano, alto, bass]).
choir([alto, tenor, bass]).
choir([soprano, alto, tenor, bass]).
choir([soprano, soprano, alto, tenor, bass]).
choir([soprano, soprano, alto, tenor, tenor, bass]).
choir([soprano, soprano, alto, alto, tenor, tenor, bass]).
choir([soprano, soprano, alto, alto, tenor, tenor, bass, bass]).
choir([soprano, soprano, soprano, alto, alto, tenor, tenor, bass, bass]).

%!  part_named(?Word, ?Part)
%   A voice whose name starts with Word is sung by Part.
part_named(Part, Part) :- voice_range(Part, _, _).
part_named(treble, soprano).
part_named(superius, soprano).
part_named(altus, alto).
part_named(mezzo, alto).
part_named(baritone, bass).
part_named(bassus, bass).

%!  place_in_choir(+Pitches, +Word, +Voices, -Voice)
%   Of so many voices, Voice is the one that Word names, or else whose range fits a cantus with these pitches.
place_in_choir(Pitches, Word, Voices, Voice) :-
    findall(Place, ( member(Pitch, Pitches), spelled(Pitch, _, Place, _, _) ), Places),
    ( part_named(Word, Part) -> Named = [Voice-Part] ; Named = [] ),
    best_choir(Places, Named, Voices, Voice, _).

%!  parts(-Parts)
%   Who sings each voice of the settled score. Fails for fewer than three voices, or more than a choir has.
parts(Parts) :-
    setting(guide(Guide)), setting(voices(Voices)), places(Guide, Places),
    findall(Voice-Part, named_part(Voice, Part), Named), best_choir(Places, Named, Voices, Guide, Parts).

named_part(Voice, Part) :- setting(name(Voice, Word)), part_named(Word, Part).

% Voice keeps to the range of Part. One without a name does not, where the guide is far from fitting its own part.
singer(Voice, Part) :-
    parts(Parts), setting(guide(Guide)), nth1(Guide, Parts, Own), places(Guide, Places),
    (   named_part(Voice, Named) -> Part = Named
    ;   misfit(Places, Own, Beyond-_), Beyond =< 1, nth1(Voice, Parts, Part)
    ).

% The voices' names hold, and the cantus fits its part. Where there is a choice, a voice lies below
% the cantus that reaches the octave of its last note.
best_choir(Places, Named, Voices, Voice, Parts) :-
    findall(rank(Renamed, Misfit, Lowest, Cramped)-(Voice-Parts),
            ( length(Parts, Voices), choir(Parts), nth1(Voice, Parts, Part), misfit(Places, Part, Misfit),
              aggregate_all(count, ( member(Number-Own, Named), \+ nth1(Number, Parts, Own) ), Renamed),
              last(Parts, Bottom), part_places(Bottom, Floor, _),
              ( last(Places, Last), Last - 7 < Floor -> Cramped = 1 ; Cramped = 0 ),
              ( Voice == Voices -> Lowest = 1 ; Lowest = 0 )
            ),
            Ranked),
    keysort(Ranked, [_-(Voice-Parts) | _]).

% How many steps the notes go beyond the part's range, and how far they lie from its middle.
misfit([], _, 0-0) :- !.
misfit(Places, Part, Beyond-OffCentre) :-
    part_places(Part, Foot, Top), min_list(Places, Low), max_list(Places, High),
    Beyond is max(0, Foot - Low) + max(0, High - Top),
    OffCentre is abs(Low + High - Foot - Top).
