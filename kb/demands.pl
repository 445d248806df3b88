:- module(demands, [chord_tag/2, is_native/2, demand/4, phrase_demands/3, figure_demands/4, ban/3]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(chords, [figures_ask/3, is_figured/0]).
:- use_module(moments).
:- use_module(numerals, [quality_factors/2]).

/** <module> What a chord must be at a moment, whatever the model of harmony has learned

A demand is [Kind, Tag, Notes, Bits], and a chord that fails it costs so many bits.

  | has    | It has one of the Notes                      |
  | bass   | Its inversion has one of them in the bass    |
  | within | It has no other notes; each costs the bits   |
  | heard  | Those of its notes that are foreign to its key are among them |
  | is     | It has the Tag                               |
  | not    | It lacks the Tag, or has no bass among Notes |
  | key    | Its key has the tonic in Notes, and the mode Tag |

Notes are counted in perfect fifths above C.
*/

bits(firm, 200).
bits(strong, 40).
bits(plain_note, 7).
bits(plain_bass, 7).
bits(block_chord, 8).
bits(unheard_accidental, 6).
bits(opens_on_tonic, 4).
bits(ends_at_rest, 6).
bits(weak_approach, 1.5).
bits(weak_final_approach, 5).
bits(plain_triad, 0.4).
bits(weak_chord, 2.5).
bits(ends_on_tonic, 2.5).
bits(ends_on_own_tonic, 10).
bits(bass_leap, 0.7).
bits(ends_in_named_key, 6).
bits(outside_named_key, 0.2).

asks(Kind, Tag, Notes, Weight, [Word, Text, Notes, Bits]) :- atom_string(Kind, Word), atom_string(Tag, Text), bits(Weight, Bits).

%!  chord_tag(+Meaning, -Tag)
chord_tag(meaning(_, _, _, Quality, 2), six_four) :- quality_factors(Quality, [_, _, _]).
chord_tag(meaning(Centre, Degree, _, Quality, 2), odd_six_four) :- quality_factors(Quality, [_, _, _]), Centre-Degree \== 0-1.
chord_tag(meaning(0, _, _, Quality, 0), restful) :- memberchk(Quality, [major, minor]).
chord_tag(meaning(0, Degree, _, Quality, 0), final) :- memberchk(Degree-Quality, [1-major, 1-minor, 5-major]).
chord_tag(meaning(_, Degree, _, Quality, Inversion), cadential) :-
    once(( Degree-Inversion == 5-0, memberchk(Quality, [major, dominant_seventh]) ; Degree =:= 4, Quality-Inversion == minor-1 )).
chord_tag(meaning(0, 1, _, Quality, 0), home) :- memberchk(Quality, [major, minor]).
chord_tag(meaning(0, 1, _, Quality, _), tonic) :- memberchk(Quality, [major, minor]).
chord_tag(meaning(_, Degree, _, Quality, Inversion), weak) :-
    once(( memberchk(Degree, [3, 6]), Inversion > 0, quality_factors(Quality, [_, _, _]) ; Quality-Inversion == diminished-0 )).
chord_tag(meaning(_, Degree, _, Quality, Inversion), tendency_in_bass) :-
    once(( Inversion =:= 3 ; Degree-Inversion == 5-1, Quality \== minor ; Degree-Inversion == 7-0, Quality \== major )).

%!  is_native(+Mode, +Note)
%   The note, counted from the tonic, is in the major scale, or in the natural or harmonic minor.
is_native(major, Note) :- between(-1, 5, Note).
is_native(minor, Note) :- once(( between(-4, 2, Note) ; Note =:= 5 )).

                /*******************************
                *           THE NOTES          *
                *******************************/

%!  demand(+At, +Moment, +Figured, -Demand) is nondet.
%   At is at(Position, Part, Beat, NamedKey, Before), and Figured has the demands of the figures.
demand(_, Moment, Figured, Demand) :-
    is_open(Moment), Moment = moment(From, To, _, [Lowest | Upper], _, _),
    ( Tone = Lowest, Kind = bass ; member(Tone, Upper), Kind = has ),
    Tone = tone(Onset, End, _, pitch(Note, _, _), moves(_, Goes, Next)),
    (   memberchk(["within", _, Chord, _], Figured), \+ memberchk(Note, Chord) -> Kind == bass, Notes = [Note, Next]
    ;   is_step(Goes), End < To, ( Onset < From ; 2 * (End - From) =< To - From ) -> Notes = [Note, Next]
    ;   Notes = [Note]
    ),
    asks(Kind, '', Notes, firm, Demand).
% In written music, a note is heard in the chord unless it is quick, or could be a suspension or a pedal.
demand(at(_, _, Beat, _, _), Moment, _, Demand) :-
    \+ is_open(Moment), Moment = moment(From, _, _, [Lowest, Second | Upper], _, _),
    ( Tone = Lowest, Kind-Weight = bass-plain_bass ; member(Tone, [Lowest, Second | Upper]), Kind-Weight = has-plain_note ),
    Tone = tone(From, End, _, pitch(Note, _, _), moves(Comes, Goes, _)), End - From >= Beat, Comes-Goes \== same-down,
    ( asks(Kind, '', [Note], Weight, Demand) ; is_block(Moment, Beat), asks(Kind, '', [Note], block_chord, Demand) ).
% A chord that lacks a note, such as its third, is taken to have that of the key.
demand(at(_, _, Beat, _, _), Moment, [], Demand) :-
    \+ is_open(Moment), ( is_block(Moment, Beat) -> true ; Moment = moment(_, _, _, Tones, _, _), Tones \= [_, _, _ | _] ),
    findall(Note, ( known_tone(Moment, tone(_, _, _, pitch(Own, _, _), moves(Comes, Goes, Next))), ( Note = Own ; Comes-Goes == same-down, Note = Next ) ), All),
    sort(All, Notes), asks(heard, '', Notes, unheard_accidental, Demand).
% Written music mostly starts on its tonic, and ends on a tonic or a dominant.
demand(at(Position, Part, _, Named, Before), Moment, _, Demand) :-
    \+ is_open(Moment),
    (   Before == none, Named == none, arg(3, Moment, downbeat), asks(is, tonic, [], opens_on_tonic, Demand)
    ;   is_close(Position), Part == last, asks(is, final, [], ends_at_rest, Demand)
    ).

                /*******************************
                *      A PLAN OF HARMONIES     *
                *******************************/

% The likeliest plan would be duller than real ones, so a plain triad costs a little.
demand(at(Position, Part, _, _, Before), Moment, [], Demand) :-
    is_open(Moment),
    (   Position == close, \+ outer_tone(bass, Moment, _), asks(is, restful, [], strong, Demand)
    ;   Position == closed, asks(is, restful, [], strong, Demand)
    ;   is_close(Position), Part == last, asks(is, final, [], strong, Demand)
    ;   ( memberchk(Position, [two, three, four]), \+ arg(3, Moment, weak) -> Tag = odd_six_four ; Tag = six_four ),
        asks(not, Tag, [], strong, Demand)
    ;   Before == none, asks(is, home, [], opens_on_tonic, Demand)
    ;   Position == one, \+ outer_tone(bass, Moment, _), ( Part == last -> Weight = weak_final_approach ; Weight = weak_approach ),
        asks(is, cadential, [], Weight, Demand)
    ;   \+ is_close(Position), \+ outer_tone(bass, Moment, _), asks(not, restful, [], plain_triad, Demand)
    ;   \+ outer_tone(bass, Moment, _), asks(not, weak, [], weak_chord, Demand)
    ;   Position == close, Part == last, \+ outer_tone(bass, Moment, _),
        ( rises_by_semitone(Before, Moment) -> Weight = ends_on_own_tonic ; Weight = ends_on_tonic ), asks(is, home, [], Weight, Demand)
    ;   outer_tone(top, Moment, Top), tone_name(Top, Note), asks(not, tendency_in_bass, [Note], strong, Demand)
    ).

% The tune comes to the moment from a leading note.
rises_by_semitone(_-Before, Moment) :-
    outer_tone(top, Moment, Top), tone_name(Top, Note), arg(1, Top, Onset), Leading is Note + 5,
    known_tone(Before, tone(_, Onset, _, pitch(Leading, _, _), _)).

                /*******************************
                *         A NAMED KEY          *
                *******************************/

demand(at(Position, Part, _, Tonic-Mode, Before), Moment, _, Demand) :-
    (   ( Before == none ; Position == close, Part == last )
    ->  ( is_open(Moment), \+ is_figured -> Weight = strong ; Weight = ends_in_named_key )
    ;   Weight = outside_named_key
    ),
    asks(key, Mode, [Tonic], Weight, Demand).

%!  phrase_demands(+NamedKey, +Phrase, -Demands)
%   Those that hold throughout a phrase that is written out.
phrase_demands(Named, Phrase, Demands) :-
    (   member(_-Moment, Phrase), is_open(Moment) -> Demands = []
    ;   findall(Tone, ( member(_-Moment, Phrase), known_tone(Moment, Tone) ), Tones),
        findall(Demand, phrase_demand(Named, Tones, Demand), Demands)
    ).

% It stays in the named key if all its notes do.
phrase_demand(Tonic-Mode, Tones, Demand) :- maplist(belongs(Mode, Tonic), Tones), asks(key, Mode, [Tonic], strong, Demand).
% A major tonic belongs to a minor key only where the minor third is heard too.
phrase_demand(none, Tones, Demand) :-
    maplist(tone_name, Tones, All), sort(All, Notes),
    findall(Note, ( member(Note, Notes), Third is Note - 3, \+ memberchk(Third, Notes) ), Tonics),
    Tonics \== [], asks(not, picardy, Tonics, unheard_accidental, Demand).

belongs(major, Tonic, Tone) :- tone_name(Tone, Note), Above is Note - Tonic, between(-1, 5, Above).
belongs(minor, Tonic, tone(_, _, _, pitch(Note, _, _), moves(_, Goes, _))) :-
    Above is Note - Tonic, ( memberchk(Above, [-4, -3, -1, 0, 1, 2, 5]) -> true ; memberchk(Above-Goes, [3-up, -2-down]) ).

% All voices strike together, and hold for a beat or more.
is_block(moment(From, To, _, Tones, _, _), Beat) :-
    To - From >= Beat, Tones = [_, _, _ | _], forall(member(Tone, Tones), arg(1, Tone, From)).

is_step(up).
is_step(down).

                /*******************************
                *            FIGURES           *
                *******************************/

%!  figure_demands(+Moment, +Ticks, +Beat, -Demands) is semidet.
%   The figures stand for the voices that are unknown or missing. A quick bass note without a figure may be passing.
figure_demands(Moment, Ticks, Beat, Demands) :-
    is_figured, Moment = moment(From, To, Accent, Tones, _, _), ( is_open(Moment) -> true ; Tones \= [_, _, _ | _] ),
    outer_tone(bass, Moment, tone(_, End, _, pitch(Bass, _, _), moves(_, Goes, Next))),
    Time is From rdiv Ticks, figures_ask(Time, _, Asked),
    (   Asked = asked(_, Notes) -> true
    ;   End < To, is_step(Goes), Soon is End rdiv Ticks, figures_ask(Soon, _, asked(_, Notes)), \+ memberchk(Bass, Notes) -> true
    ;   Asked = unfigured(Notes), ( End - From >= Beat -> true ; \+ memberchk(Accent, [offbeat, between]) )
    ),
    findall(Note,
            ( between(1, 4, Part), Later is (From + (End - From) * Part rdiv 4) rdiv Ticks, figures_ask(Later, _, Then),
              ( Then = asked(_, After) ; Then = unfigured(After) ), member(Note, After)
            ),
            Coming),
    chord_notes(Notes, Coming, Bass-Next, Chord),
    findall(Demand, ( member(Note, Chord), asks(has, '', [Note], strong, Demand) ; asks(within, '', Chord, strong, Demand) ), Demands).

% Notes that make no chord hold suspensions, and the chord is that of their resolution. A fourth beside a fifth
% is one even if no figure shows where it goes.
chord_notes(Notes, Coming, Bass-Next, Chord) :-
    (   is_chord(Notes) -> Chord = Notes
    ;   member(Count, [1, 2, 3]), resolved(Notes, Count, Coming, Bass-Next, All), sort(All, Chord), is_chord(Chord) -> true
    ;   Fourth is Bass - 1, Fifth is Bass + 1, memberchk(Fifth, Notes), selectchk(Fourth, Notes, Chord) -> true
    ;   Chord = Notes
    ).

resolved([], 0, _, _, []).
resolved([Note | Notes], Count, Coming, Bass-Next, [Heard | Rest]) :-
    (   Heard = Note, Left = Count
    ;   Count > 0, Left is Count - 1, member(Step, [-2, 5]), Heard is Note + Step,
        ( Note =:= Bass -> Heard =:= Next ; memberchk(Heard, Coming) )
    ),
    resolved(Notes, Left, Coming, Bass-Next, Rest).

is_chord(Notes) :-
    member(Root, Notes), findall(Above, ( member(Note, Notes), Above is Note - Root ), Intervals),
    quality_factors(_, Factors), \+ memberchk(ninth-_, Factors), Factors = [_, third-Third | _], memberchk(Third, Intervals),
    forall(member(Above, Intervals), memberchk(_-Above, Factors)), !.

                /*******************************
                *      FROM CHORD TO CHORD     *
                *******************************/

%!  ban(+Before, +Placed, -Ban) is nondet.
%   Ban is [Kind, Notes, Bits]. Kind is bass, for its move between the two Notes; leap, for its move by none of those
%   intervals; root, for keeping the root; change, for any other reading; or a tag, for the bass leaving such a chord.
ban(Earlier-Before, Position-Moment, [Word, Notes, Bits]) :-
    is_open(Moment), arg(2, Before, Time), arg(1, Moment, Time), banned(Earlier-Before, Position-Moment, Kind, Notes),
    atom_string(Kind, Word), ( Kind == leap -> bits(bass_leap, Bits) ; bits(strong, Bits) ).

% Parallel octaves and fifths with the top voice.
banned(_-Before, _-Moment, bass, [From, To]) :-
    \+ ( outer_tone(bass, Before, _), outer_tone(bass, Moment, _) ),
    outer_tone(top, Before, tone(_, _, Voice, _, _)), outer_tone(top, Moment, Top), tone_name(Top, Second),
    known_tone(Before, tone(_, _, Voice, pitch(First, _, _), _)), First =\= Second,
    member(Below, [0, 1]), From is First - Below, To is Second - Below.
% A chord is not held from a weak beat over the bar line, except from a phrase's upbeat.
banned(Earlier-moment(_, _, Accent, _, _, _), Position-moment(_, _, downbeat, _, _, _), root, []) :-
    \+ memberchk(Accent, [downbeat, strong]), \+ memberchk(Earlier, [opening, close, closed]), Position \== closed, \+ is_figured.
% Within a phrase the bass had better move by step.
banned(_, Position-Moment, leap, [-5, -2, 2, 5]) :- \+ is_close(Position), Position \== opening, \+ outer_tone(bass, Moment, _).
% A six-four chord resolves over its own bass.
banned(_, _, six_four, []) :- \+ is_figured.
% The last chord of a phrase stays.
banned(_, closed-Moment, change, []) :- \+ is_figured, \+ ( outer_tone(bass, Moment, _), lowest_is_struck(Moment) ).
