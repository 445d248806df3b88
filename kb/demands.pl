:- module(demands, [chord_tag/2, demand/4, phrase_demands/3, figure_demands/4, ban/3]).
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
  | is     | It has the Tag                               |
  | not    | It lacks the Tag, or has no bass among Notes |
  | key    | Its key has the tonic in Notes, and the mode Tag |

Notes are counted in perfect fifths above C.
*/

bits(firm, 200).
bits(strong, 40).
bits(plain_note, 7).
bits(plain_bass, 7).
bits(ends_in_named_key, 6).
bits(outside_named_key, 0.2).

asks(Kind, Tag, Notes, Weight, [Word, Text, Notes, Bits]) :- atom_string(Kind, Word), atom_string(Tag, Text), bits(Weight, Bits).

%!  chord_tag(+Meaning, -Tag)
chord_tag(meaning(_, _, _, Quality, 2), six_four) :- quality_factors(Quality, [_, _, _]).
chord_tag(meaning(Centre, Degree, _, Quality, 2), odd_six_four) :- quality_factors(Quality, [_, _, _]), Centre-Degree \== 0-1.
chord_tag(meaning(0, _, _, Quality, 0), restful) :- memberchk(Quality, [major, minor]).
chord_tag(meaning(0, Degree, _, Quality, 0), final) :- memberchk(Degree-Quality, [1-major, 1-minor, 5-major]).
chord_tag(meaning(_, Degree, _, Quality, Inversion), tendency_in_bass) :-
    once(( Inversion =:= 3 ; Degree-Inversion == 5-1, Quality \== minor ; Degree-Inversion == 7-0, Quality \== major )).

                /*******************************
                *           THE NOTES          *
                *******************************/

%!  demand(+At, +Moment, +Figured, -Demand) is nondet.
%   At is at(Position, Part, Beat, NamedKey, Before), and Figured has the demands of the figures.
demand(_, Moment, _, Demand) :-
    is_open(Moment), Moment = moment(From, To, _, [Lowest | Upper], _, _),
    ( Tone = Lowest, Kind = bass ; member(Tone, Upper), Kind = has ),
    Tone = tone(Onset, End, _, pitch(Note, _, _), moves(_, Goes, Next)),
    (   is_step(Goes), End < To, ( Onset < From ; 2 * (End - From) =< To - From ) -> Notes = [Note, Next]
    ;   Notes = [Note]
    ),
    asks(Kind, '', Notes, firm, Demand).
% In written music, a note is heard in the chord unless it is quick, or could be a suspension or a pedal.
demand(at(_, _, Beat, _, _), Moment, _, Demand) :-
    \+ is_open(Moment), Moment = moment(From, _, _, [Lowest, Second | Upper], _, _),
    ( Tone = Lowest, Kind-Weight = bass-plain_bass ; member(Tone, [Lowest, Second | Upper]), Kind-Weight = has-plain_note ),
    Tone = tone(From, End, _, pitch(Note, _, _), moves(Comes, Goes, _)), End - From >= Beat, Comes-Goes \== same-down,
    asks(Kind, '', [Note], Weight, Demand).

                /*******************************
                *      A PLAN OF HARMONIES     *
                *******************************/

demand(at(Position, Part, _, _, _), Moment, [], Demand) :-
    is_open(Moment),
    (   Position == close, \+ outer_tone(bass, Moment, _), asks(is, restful, [], strong, Demand)
    ;   Position == closed, asks(is, restful, [], strong, Demand)
    ;   is_close(Position), Part == last, asks(is, final, [], strong, Demand)
    ;   ( memberchk(Position, [two, three, four]), \+ arg(3, Moment, weak) -> Tag = odd_six_four ; Tag = six_four ),
        asks(not, Tag, [], strong, Demand)
    ;   outer_tone(top, Moment, Top), tone_name(Top, Note), asks(not, tendency_in_bass, [Note], strong, Demand)
    ).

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
%   A written phrase stays in the named key if all its notes do.
phrase_demands(Tonic-Mode, Phrase, [Demand]) :-
    forall(member(_-Moment, Phrase),
           ( \+ is_open(Moment), forall(known_tone(Moment, Tone), belongs(Mode, Tonic, Tone)) )),
    !, asks(key, Mode, [Tonic], strong, Demand).
phrase_demands(_, _, []).

belongs(major, Tonic, Tone) :- tone_name(Tone, Note), Above is Note - Tonic, between(-1, 5, Above).
belongs(minor, Tonic, tone(_, _, _, pitch(Note, _, _), moves(_, Goes, _))) :-
    Above is Note - Tonic, ( memberchk(Above, [-4, -3, -1, 0, 1, 2, 5]) -> true ; memberchk(Above-Goes, [3-up, -2-down]) ).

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

% Notes that make no chord hold suspensions, and the chord is that of their resolution.
chord_notes(Notes, Coming, Bass-Next, Chord) :-
    (   is_chord(Notes) -> Chord = Notes
    ;   member(Count, [1, 2, 3]), resolved(Notes, Count, Coming, Bass-Next, All), sort(All, Chord), is_chord(Chord) -> true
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
%   Ban is [Kind, Notes, Bits]. Kind is bass, for a move between the two Notes; root, for keeping it; or change, for any.
ban(Earlier-Before, Position-Moment, [Word, Notes, Bits]) :-
    is_open(Moment), arg(2, Before, Time), arg(1, Moment, Time), banned(Earlier-Before, Position-Moment, Kind, Notes),
    atom_string(Kind, Word), bits(strong, Bits).

% Parallel octaves and fifths with the top voice.
banned(_-Before, _-Moment, bass, [From, To]) :-
    \+ ( outer_tone(bass, Before, _), outer_tone(bass, Moment, _) ),
    outer_tone(top, Before, tone(_, _, Voice, _, _)), outer_tone(top, Moment, Top), tone_name(Top, Second),
    known_tone(Before, tone(_, _, Voice, pitch(First, _, _), _)), First =\= Second,
    member(Below, [0, 1]), From is First - Below, To is Second - Below.
% A chord is not held from a weak beat over the bar line, except from a phrase's upbeat.
banned(Earlier-moment(_, _, Accent, _, _, _), Position-moment(_, _, downbeat, _, _, _), root, []) :-
    \+ memberchk(Accent, [downbeat, strong]), \+ memberchk(Earlier, [opening, close, closed]), Position \== closed, \+ is_figured.
% The last chord of a phrase stays.
banned(_, closed-Moment, change, []) :- \+ is_figured, \+ ( outer_tone(bass, Moment, _), lowest_is_struck(Moment) ).
