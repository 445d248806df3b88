:- module(score,
          [ load_score/1, clear_score/0, set/1, forget_setting/0, setting/1, span_from_json/2,
            index_note/4, known/4, bar_span/4, measure/3, measured_length/2, near/3, starts_at/2, is_note/1,
            note_in/2, next/2, together/2, sounding/3, moment/1,
            timed/3, pitched/3, related/4, extreme/3, chosen/2, make_choices/1, replace_notes/2
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(pitch).

/** <module> The score under study, and the primitives that read it

A note is '$note'(Id), and ids follow score order: by onset, then top voice
first, and in a chord from the lowest note up. Its time is span(Onset, End, Bar,
Beat, LastBar, Opens, Closes), where the last two say whether it starts first or
last in its voice.

All vocabulary rests on the ten primitives at the end of this file.
grounder/unknowns.pl gives the same ten for a score with unknowns.
*/

:- dynamic
    setting/1,
    known/4,        % Id, Voice, Span, Pitch
    follows/2,      % Id, Id
    starts_at/2,    % Id, Onset: of a note, known or not
    in_stretch/5,   % Stretch, Id, Voice, From, To
    found_near/4,   % a hash of the times, From, To, what near/3 gives
    found_overlaps/3,% Id, Side, what overlapping/3 gives
    onset_of_some/1,
    choice_made/2,  % Key, Value
    bar_span/4,     % Bar, Metre, From, To. An upbeat and a short last bar have their real lengths
    measure/3,      % Bar, the length that counts as a quarter in it, how many of those go from accent to accent
    bound/3.        % Voice, highest or lowest, Pitch

:- meta_predicate timed(2, +, ?), pitched(2, +, ?), related(3, +, +, ?).

clear_score :-
    forall(member(Fact, [ setting(_), known(_, _, _, _), follows(_, _), starts_at(_, _), in_stretch(_, _, _, _, _), found_near(_, _, _, _),
                          found_overlaps(_, _, _), onset_of_some(_), choice_made(_, _), bar_span(_, _, _, _), measure(_, _, _), bound(_, _, _) ]),
           retractall(Fact)).

set(Fact) :- assertz(setting(Fact)).

%!  make_choices(+Pairs)
%   From now on, chosen/2 gives each Key-Value of Pairs.
make_choices(Pairs) :-
    retractall(choice_made(_, _)), forall(member(Key-Value, Pairs), assertz(choice_made(Key, Value))).

% What settle/2 has set.
forget_setting :-
    forall(member(Fact, [cantus(_), guide(_), counterpoints(_), species(_, _), mode(_, _), scale(_), range(_, _, _),
                         equal_voices, asked(_, _)]),
           retractall(setting(Fact))).

%!  load_score(+Json)
%   Replaces the score. Times arrive as whole numbers of ticks, and the notes and the
%   bars each as the text of one list, which Prolog reads far faster than it does JSON.
load_score(Json) :-
    clear_score,
    _{ticks: Ticks, voices: Voices, bars: BarText, fermatas: Fermatas, names: Names, notes: NoteText} :< Json,
    term_string(Bars, BarText), term_string(Notes, NoteText),
    Bars = [[_, Count, Unit | _] | _], last(Bars, [Last | _]),
    Length is 4 * Count rdiv Unit,
    maplist(set, [ticks(Ticks), voices(Voices), metre(Count/Unit), bar_length(Length), bars(Last)]),
    maplist(add_bar, Bars),
    forall(( member(Tick, Fermatas), quarters(Tick, Pause) ), set(fermata(Pause))),
    forall(( nth1(Voice, Names, Name), atom_string(Word, Name) ), set(name(Voice, Word))),
    forall(member([Id, Voice, Pitch | Time], Notes), add_note(Id, Voice, Pitch, Time)),
    index_times, index_pitches.

%!  replace_notes(+Known, +Change)
%   Known lists known/4 in score order, for notes that index_note/4 has seen. Change is same_rhythm or new_rhythm.
replace_notes(Known, Change) :-
    retractall(known(_, _, _, _)), maplist(assertz, Known),
    ( Change == same_rhythm -> true ; index_times ), index_pitches.

add_bar([Bar, Beats, Unit, Start, End]) :-
    quarters(Start, From), quarters(End, To),
    assertz(bar_span(Bar, Beats/Unit, From, To)),
    ( memberchk(Beats, [3, 9]) -> Count = 6 ; Count = 4 ),
    ( Beats/Unit == 4/2 -> Quarter = 1 ; Quarter is 4 * Beats rdiv Unit rdiv Count ),
    assertz(measure(Bar, Quarter, Count)).

%!  measured_length(+Span, -Quarters)
%   Its length in the quarters of measure/3. Each bar measures the part that lies in it.
measured_length(span(Onset, End, Bar, _, LastBar, _, _), Quarters) :-
    measured_from(Bar, LastBar, Onset, End, Quarters).

measured_from(Bar, LastBar, From, To, Quarters) :-
    measure(Bar, Quarter, _),
    (   Bar < LastBar, Next is Bar + 1, bar_span(Next, _, Line, _)
    ->  measured_from(Next, LastBar, Line, To, Later), Quarters is (Line - From) rdiv Quarter + Later
    ;   Quarters is (To - From) rdiv Quarter
    ).

quarters(Ticks, Quarters) :- setting(ticks(PerQuarter)), Quarters is Ticks rdiv PerQuarter.

span_from_json([From, To, Bar, Offset, LastBar, Opens, Closes],
               span(Onset, End, Bar, Beat, LastBar, Opens, Closes)) :-
    quarters(From, Onset), quarters(To, End), quarters(Offset, Within),
    Beat is Within + 1.

add_note(Id, Voice, Name, Time) :-
    atom_string(Pitch, Name),
    span_from_json(Time, Span),
    assertz(known(Id, Voice, Span, Pitch)),
    Span = span(Onset, End, _, _, _, _, _),
    index_note(Id, Voice, Onset, End).

% Notes are indexed by the stretches of four quarters that they touch.
index_note(Id, Voice, From, To) :-
    ( found_near(_, _, _, _) -> retractall(found_near(_, _, _, _)) ; true ),
    Start is float(From), End is float(To), assertz(starts_at(Id, From)),
    forall(stretch(From, To, Stretch), assertz(in_stretch(Stretch, Id, Voice, Start, End))).

stretch(From, To, Stretch) :-
    First is floor(From) div 4, Last is max(First, (ceiling(To) - 1) div 4),
    between(First, Last, Stretch).

index_times :-
    retractall(follows(_, _)), retractall(onset_of_some(_)), retractall(found_overlaps(_, _, _)),
    forall(( known(A, Voice, span(_, End, _, _, _, _, _), _),
             Stretch is floor(End) div 4, Start is float(End), in_stretch(Stretch, B, Voice, Start, _),
             known(B, _, span(End, _, _, _, _, _, _), _)
           ),
           assertz(follows(A, B))),
    findall(Onset, known(_, _, span(Onset, _, _, _, _, _, _), _), Onsets),
    sort(Onsets, Moments),
    forall(member(Moment, Moments), assertz(onset_of_some(Moment))).

index_pitches :-
    retractall(bound(_, _, _)), setting(voices(Voices)),
    forall(( between(1, Voices, Voice),
             findall(Key-Pitch, ( known(_, Voice, _, Pitch), natural_order(Pitch, Key) ), Pitches),
             max_member(_-Highest, Pitches), min_member(_-Lowest, Pitches)
           ),
           ( assertz(bound(Voice, highest, Highest)), assertz(bound(Voice, lowest, Lowest)) )).

%!  near(+From, +To, -Notes)
%   Notes lists Id-Voice, in score order, for all that may sound between the two times.
near(From, To, Notes) :-
    term_hash(From-To, Hash),
    (   found_near(Hash, From, To, Found) -> true
    ;   Start is float(From), End is float(To),     % floats keep the order of times, and are far quicker to compare
        findall(Id-Voice, ( stretch(From, To, Stretch), in_stretch(Stretch, Id, Voice, Onset, Until), Onset =< End, Start =< Until ), All),
        sort(All, Found), assertz(found_near(Hash, From, To, Found))
    ),
    Notes = Found.

is_note(Term) :- nonvar(Term), ( Term = '$note'(_) -> true ; Term = '$relative'(_, _, _) ).

% Side compares the voice of B with that of A.
overlapping(A, Side, B) :-
    ( var(A) -> known(A, _, _, _) ; true ),
    (   found_overlaps(A, Side, Found) -> true
    ;   known(A, VoiceA, span(OnsetA, EndA, _, _, _, _, _), _), near(OnsetA, EndA, Near),
        findall(Other,
                ( member(Other-Voice, Near), compare(Side, Voice, VoiceA),
                  known(Other, _, span(Onset, End, _, _, _, _, _), _), OnsetA < End, Onset < EndA
                ),
                Found),
        assertz(found_overlaps(A, Side, Found))
    ),
    ( var(B) -> member(B, Found) ; memberchk(B, Found) ).

                /*******************************
                *          PRIMITIVES          *
                *******************************/

%!  note_in(+Voices, ?Note)
note_in([Voice], '$note'(Id)) :- !, known(Id, Voice, _, _).
note_in(Voices, '$note'(Id)) :- known(Id, Voice, _, _), memberchk(Voice, Voices).

%!  next(?A, ?B)
%   B follows A in one voice, with no rest between.
next(A, B) :- var(A), var(B), !, A = '$note'(Id), known(Id, _, _, _), next(A, B).
next('$note'(A), '$note'(B)) :- follows(A, B).

%!  together(?Lower, ?Upper)
%   The notes overlap in time, and Lower is in the voice that is written lower.
together('$note'(Lower), '$note'(Upper)) :-
    ( var(Lower), nonvar(Upper) -> overlapping(Upper, >, Lower) ; overlapping(Lower, <, Upper) ).

%!  sounding(?Voice, +Time, ?Note)
sounding(Voice, Time, '$note'(Id)) :-
    near(Time, Time, Near), member(Id-Voice, Near),
    known(Id, _, span(Onset, End, _, _, _, _, _), _),
    Onset =< Time, Time < End.

%!  moment(-Time)
%   Some note starts at Time.
moment(Time) :- onset_of_some(Time).

%!  timed(:Relation, +Note, ?Value)
%   Relation gives Value for the note's span.
timed(Relation, '$note'(Id), Value) :-
    known(Id, _, Span, _),
    call(Relation, Span, Found), !,
    Value = Found.

%!  pitched(:Relation, +Sound, ?Value)
%   Relation gives Value for the pitch of Sound, which is a note or a pitch.
pitched(Relation, Sound, Value) :-
    pitch_of(Sound, Pitch),
    call(Relation, Pitch, Found), !,
    Value = Found.

%!  related(:Relation, +SoundA, +SoundB, ?Value)
related(Relation, A, B, Value) :-
    pitch_of(A, PitchA), pitch_of(B, PitchB),
    call(Relation, PitchA, PitchB, Found), !,
    Value = Found.

%!  extreme(+Which, +Voice, -Sound)
%   Sound stands for the highest or the lowest pitch of Voice.
extreme(Which, Voice, Pitch) :- bound(Voice, Which, Pitch).

%!  chosen(?Key, ?Value)
chosen(Key, Value) :- choice_made(Key, Value).

pitch_of('$note'(Id), Pitch) :- !, known(Id, _, _, Pitch).
pitch_of(Pitch, Pitch) :- atom(Pitch).
