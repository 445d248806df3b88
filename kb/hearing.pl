:- module(hearing, [situations/2, catalogue/2, reading_means/2]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(chords, [chord_is/5]).
:- use_module(demands).
:- use_module(keys, [find_key/4]).
:- use_module(moments).
:- use_module(numerals).
:- use_module(score, [setting/1]).

/** <module> What the model of harmony is told: the chords there are, and the situation at each moment

The model has only numbers for the words that it gets here, so a changed word needs a new training.
Notes are counted in perfect fifths above C, and words are strings.
*/

%!  catalogue(+Others, -Rows)
%   The usual numerals, and Others, which are Mode-Numeral. Notes are counted from the tonic.
catalogue(Others, Rows) :-
    findall(Mode-Numeral, usual_numeral(Mode, Numeral), Usual), append(Usual, Others, Both), list_to_set(Both, All),
    findall([Kind, Text, Stem, Sort, Inversion, Notes, Foreign, Tags],
            ( member(Mode-Numeral, All), chord_is(c, Mode, Numeral, Meaning, Factors),
              Meaning = meaning(Centre, _, Root, Quality, Inversion), findall(Note, member(Note-_, Factors), Notes),
              ( memberchk(Quality, [french_sixth, german_sixth]) -> Foreign = Notes ; exclude(is_native(Mode), Notes, Foreign) ),
              Factors = [_, Third-_, Fifth-_ | _], Lower is Third - Root, Upper is Fifth - Root,
              format(string(Stem), "~w ~w ~w ~w ~w", [Mode, Centre, Root, Lower, Upper]),
              findall(Tag, ( tag(Mode-Numeral, Meaning, Usual, Name), atom_string(Name, Tag) ), Tags),
              maplist(atom_string, [Mode, Numeral, Quality], [Kind, Text, Sort])
            ),
            Rows).

tag(_, Meaning, _, Tag) :- chord_tag(Meaning, Tag).
tag(minor-_, meaning(0, 1, _, major, _), _, picardy).
tag(Numeral, _, Usual, unusual) :- \+ memberchk(Numeral, Usual).

%!  reading_means(+Reading, -Meaning) is det.
%   Of [Mode, Numeral]: the root above the tonic, the quality and the inversion, or nothing if it is no numeral.
reading_means([Mode, Numeral], Meaning) :-
    ( numeral_means(Mode, Numeral, meaning(_, _, Root, Quality, Inversion)) -> Meaning = [Root, Quality, Inversion] ; Meaning = [] ).

%!  situations(+Asked, -Reply)
%   Asked is asked(KeyIsGiven, Sharps, FreeBars, Numerals), with the last two as moments/5 takes them.
situations(asked(IsGiven, Sharps, FreeBars, Numerals), [Ticks, [Tonic, Kind], Signatures, Rows]) :-
    home_key(IsGiven, Sharps, Tonic, Mode), atom_string(Mode, Kind),
    moments(FreeBars, Numerals, Ticks, Beat, Moments), phrases(Moments, Beat, Phrases),
    key_signature(Tonic, Mode, Own), signatures(Moments, Own, Signatures),
    ( integer(Sharps) -> Signed = Sharps ; Signed = Own ),
    ( last(Moments, Last) -> outer_anchors(final, Last, Finals) ; Finals = [] ),
    atomics_to_string([home, Mode], Home), atomics_to_string([signature, Mode], Signature),
    ( IsGiven == true -> Named = Tonic-Mode ; Named = none ),
    ( Named == none, may_go_anywhere(Phrases) -> Anchors = [] ; Anchors = [[Home, Tonic], [Signature, Signed] | Finals] ),
    Piece = piece(Ticks, Beat, Named, Anchors),
    phrase_rows(Phrases, first, Piece, none, Rows).

atomics_to_string(Parts, Text) :- atomic_list_concat(Parts, ' ', Atom), atom_string(Atom, Text).

                /*******************************
                *             KEYS             *
                *******************************/

home_key(IsGiven, Sharps, Tonic, Mode) :-
    setting(mode(Final, Church)),
    (   IsGiven \== true, \+ memberchk(Church, [major, minor]),
        ( integer(Sharps) -> Written = [signature(Sharps)] ; Written = [] ),
        find_key(tonal, Written, Name, Mode), memberchk(Mode, [major, minor])
    ->  named_fifths(Name, Tonic)
    ;   heard_as(Church, Shift, Mode), named_fifths(Final, Fifths), Tonic is Fifths + Shift
    ), !.

% A phrygian final is heard as the dominant of a minor key.
heard_as(phrygian, -1, minor) :- !.
heard_as(Church, 0, Mode) :- ( memberchk(Church, [major, ionian, lydian, mixolydian]) -> Mode = major ; Mode = minor ).

key_signature(Tonic, Mode, Sharps) :- ( Mode == major -> Sharps = Tonic ; Sharps is Tonic - 3 ).

% The keys to choose from: those near home, and those whose notes occur. Each is [Major, Minor], of one signature.
signatures(Moments, Own, Keys) :-
    findall(Note, ( member(Moment, Moments), known_tone(Moment, Tone), tone_name(Tone, Note) ), All),
    Low is Own - 1, High is Own + 5, min_list([Low | All], Flattest), max_list([High | All], Sharpest),
    From is min(Own, max(-7, min(Own - 2, Flattest))), To is max(Own, min(7, max(Own + 2, Sharpest - 5))),
    findall([Sharps, Minor], ( between(From, To, Sharps), Minor is Sharps + 3 ), Keys).

% One written phrase may be an example of modulation, which has no home key.
may_go_anywhere([Phrase]) :- forall(member(_-Moment, Phrase), view(Moment, full)).

outer_anchors(Label, Moment, Anchors) :-
    findall([Text, Note],
            ( member(Side, [top, bass]), outer_tone(Side, Moment, Tone), tone_name(Tone, Note), atomics_to_string([Label, Side], Text) ),
            Anchors).

                /*******************************
                *          EACH MOMENT         *
                *******************************/

phrase_rows([], _, _, _, []).
phrase_rows([Phrase | Later], Order, Piece, Before, Rows) :-
    ( Later == [] -> Part = last ; Part = Order ),
    Piece = piece(_, _, Named, Anchors), last(Phrase, _-Goal), outer_anchors(goal, Goal, Goals), append(Goals, Anchors, All),
    phrase_demands(Named, Phrase, Shared),
    moment_rows(Phrase, around(Piece, Part, All, Shared), Before, Last, Rows, Rest),
    phrase_rows(Later, middle, Piece, Last, Rest).

moment_rows([], _, Last, Last, Rows, Rows).
moment_rows([Placed | Later], Around, Before, Last, [Row | Rows], Rest) :-
    moment_row(Placed, Around, Before, Row), moment_rows(Later, Around, Placed, Last, Rows, Rest).

moment_row(Position-Moment, around(piece(Ticks, Beat, Named, _), Part, Anchors, Shared), Before, Row) :-
    Moment = moment(From, To, Accent, _, _, Written),
    Row = [From, To, Starts, Freedom, Words, Numeral, Top, Bass, Sounds, Anchors, Demands, Bans],
    ( starts_place(Before, Position-Moment) -> Starts = true ; Starts = false ),
    ( Written = written(Numeral, _) -> true ; Numeral = -1 ),
    ( figure_demands(Moment, Ticks, Beat, Figured) -> true ; Figured = [] ),
    ( Written == none, Figured == [], is_open(Moment) -> Freedom = true ; Freedom = false ),
    view(Moment, View), ( lowest_is_struck(Moment) -> Footing = struck ; Footing = held ),
    maplist(atom_string, [View, Accent, Position, Part, Footing], Words),
    outer_line(top, Moment, Top), outer_line(bass, Moment, Bass),
    findall(Sound, sound(Moment, Beat, Sound), Sounds),
    (   Written == none
    ->  findall(Demand, demand(at(Position, Part, Beat, Named, Before), Moment, Figured, Demand), Own),
        append([Shared, Figured, Own], Demands), findall(Ban, ban(Before, Position-Moment, Ban), Bans)
    ;   Demands = [], Bans = []
    ).

% A place starts here even if the chord stays.
starts_place(none, _).
starts_place(Earlier-Before, Position-Moment) :-
    Before = moment(_, End, _, _, _, _), Moment = moment(From, _, Accent, _, _, Written),
    (   End < From
    ;   Written = written(_, starts)
    ;   is_open(Moment)
    ;   is_open(Before)
    ;   Written == none, ( Accent == downbeat, lowest_is_struck(Moment) ; is_close(Earlier), \+ is_close(Position) )
    ).

% Which of the voices tell of the chord.
view(Moment, View) :-
    (   \+ is_open(Moment), Moment = moment(_, _, _, [_, _, _ | _], _, _) -> View = full
    ;   outer_tone(top, Moment, _) -> ( outer_tone(bass, Moment, _) -> View = outer ; View = top )
    ;   outer_tone(bass, Moment, _) -> View = bass
    ;   View = none
    ).

outer_line(Side, Moment, Line) :-
    ( outer_tone(Side, Moment, tone(_, _, _, pitch(Note, Place, _), _)) -> Line = [Note, Place] ; Line = [] ).

% Each known note that sounds in the moment: its name, the next one's, and its situation.
sound(Moment, Beat, [Note, Next | Words]) :-
    Moment = moment(From, _, _, Tones, Later, _), Tone = tone(Onset, End, _, pitch(Note, _, _), moves(Comes, Goes, Next)),
    ( member(Tone, Tones), ( Onset =:= From -> Timing = struck ; Timing = held ) ; member(Tone, Later), Timing = later ),
    ( outer_tone(bass, Moment, Outer), same_line(Timing, Outer, Tone) -> Voice = bass
    ; outer_tone(top, Moment, Outer), same_line(Timing, Outer, Tone) -> Voice = top
    ; Voice = inner
    ),
    Left is End - max(From, Onset),
    ( 2 * Left < Beat -> Length = quick ; Left < Beat -> Length = short ; Left =:= Beat -> Length = beat ; Length = long ),
    maplist(atom_string, [Voice, Timing, Length, Comes, Goes], Words).

same_line(later, tone(_, _, Voice, _, _), tone(_, _, Voice, _, _)) :- !.
same_line(_, Tone, Tone).
