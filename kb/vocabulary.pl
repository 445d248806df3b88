:- module(vocabulary,
          [ note/1, cantus/1, counterpoint/1, voice/2,
            onset/2, duration/2, bar/2, position/2, beat/2, strong/1, tied/1, first_note/1, last_note/1,
            lasts/2, on_quarter/2, quarters_left/2, fermata/1,
            sounding/3, lowest/2, outer/1,
            pitch/2, midi/2, pitch_class/2, set_class/2, interval_vector/2,
            interval/3, simple_interval/3, steps/3, axis/3, semitones/3, direction/3,
            step/2, leap/2, consonant/2, dissonant/2, perfect/2, imperfect/2,
            motion/5, suspension/4, climax/1, compass/2, highest_pitch/2, lowest_pitch/2,
            species/2, mode/2, degree/3, leading_note/1, in_scale/1, ficta/2,
            pulse/1, pulse/2, on_pulse/1, outside_chord/1, chord_member/2,
            voices/1, cantus_voice/1, bars/1, metre/1, bar_length/1, range/3, asked/2,
            metre/2, bar_start/2, bar_length/2
          ]).
:- reexport(score, [next/2, together/2, chosen/2]).
:- reexport(modes, [mode_name/1, mode_scale/3, signature/3, ficta/4, voice_range/3]).
:- reexport(pitch, [interval_word/2]).
:- reexport(rhythms, [bar_rhythm/4]).
:- reexport(cantus_firmi).
:- reexport(answers).
:- reexport(chord_words).
:- reexport(template, except([know_template/2, template_clause/2, template_head/2])).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(score, except([next/2, together/2, chosen/2, sounding/3])).
:- use_module(modes, [degree_of/4, standing/4]).
:- use_module(planned_chords, [planned_chord/2]).
:- use_module(rhythms, [pulse_length/2]).
:- use_module(pitch).
:- use_module(set_classes).

/** <module> What rule files and queries can say about music

Everything exported here is open to rule files; docs/vocabulary.md describes it.
The grounder interprets these clauses as it does a user's helpers, so each
definition serves checking and solving alike.
*/

                /*******************************
                *            SETTING           *
                *******************************/

voices(Count) :- setting(voices(Count)).
cantus_voice(Voice) :- setting(cantus(Voice)).
bars(Count) :- setting(bars(Count)).
metre(Metre) :- setting(metre(Metre)).
bar_length(Quarters) :- setting(bar_length(Quarters)).
species(Voice, Species) :- setting(species(Voice, Species)).
mode(Final, Name) :- setting(mode(Final, Name)).
fermata(Time) :- setting(fermata(Time)).
range(Voice, Lowest, Highest) :- setting(range(Voice, Lowest, Highest)).
asked(Key, Value) :- setting(asked(Key, Given)), ( Given = [Top, Bottom] -> Value is Top rdiv Bottom ; Value = Given ).

metre(Bar, Metre) :- bar_span(Bar, Metre, _, _).
bar_start(Bar, Time) :- bar_span(Bar, _, Time, _).
bar_length(Bar, Quarters) :- bar_span(Bar, _, From, To), Quarters is To - From.

voice_number(Voice) :- voices(Count), between(1, Count, Number), Voice = Number.

outer(Voice) :- voices(Count), sort([1, Count], Outer), member(Voice, Outer).

                /*******************************
                *        NOTES AND TIME        *
                *******************************/

note(N) :- all_voices(Voices), note_in(Voices, N).
cantus(N) :- setting(cantus(Voice)), note_in([Voice], N).
counterpoint(N) :- setting(counterpoints(Voices)), note_in(Voices, N).

all_voices(Voices) :- voices(Count), numlist(1, Count, Voices).

voice(N, Voice) :-
    ( var(Voice) -> given(N), voice_number(Voice) ; true ),
    note_in([Voice], N).

given(N) :- ( var(N) -> note(N) ; true ).

onset(N, Time) :- given(N), timed(span_onset, N, Time).
duration(N, Length) :- given(N), timed(span_duration, N, Length).
bar(N, Bar) :- given(N), timed(span_bar, N, Bar).
position(N, Position) :- bar(N, Position).
beat(N, Quarter) :- given(N), timed(span_beat, N, Quarter).
strong(N) :- given(N), timed(span_strong, N, true).
tied(N) :- given(N), timed(span_tied, N, true).
first_note(N) :- given(N), timed(span_opens, N, true).
last_note(N) :- given(N), timed(span_closes, N, true).
lasts(N, Quarters) :- given(N), timed(span_lasts, N, Quarters).
on_quarter(N, Number) :- given(N), timed(span_quarter, N, Number).
quarters_left(N, Quarters) :- given(N), timed(span_left, N, Quarters).

span_onset(span(Onset, _, _, _, _, _, _), Onset).
span_duration(span(Onset, End, _, _, _, _, _), Length) :- Length is End - Onset.
span_bar(span(_, _, Bar, _, _, _, _), Bar).
span_beat(span(_, _, _, Beat, _, _, _), Beat).
span_opens(span(_, _, _, _, _, Opens, _), Opens).
span_closes(span(_, _, _, _, _, _, Closes), Closes).
span_strong(Span, true) :- span_quarter(Span, 1).
span_tied(Span, true) :-
    Span = span(_, _, Bar, _, LastBar, _, _),
    ( LastBar > Bar -> true ; span_lasts(Span, Quarters), span_left(Span, Left), Quarters > Left ).

% Counterpoint measures any bar as four quarters, or six in triple time, and a bar of 4/2 as two.
span_lasts(Span, Quarters) :- measured_length(Span, Quarters).
span_quarter(span(_, _, Bar, Beat, _, _, _), Number) :-
    measure(Bar, Quarter, Count), Gone is (Beat - 1) rdiv Quarter,
    Number is Gone - Count * floor(Gone rdiv Count) + 1.
span_left(Span, Quarters) :-
    span_bar(Span, Bar), measure(Bar, _, Count), span_quarter(Span, Number), Quarters is Count + 1 - Number.

sounding(Voice, Time, N) :-
    ( var(Time) -> moment(Time) ; number(Time) ),
    (   var(Voice), nonvar(N) -> voice(N, Voice) ; true ),
    score:sounding(Voice, Time, N).

% Of two notes at one pitch, that of the voice written lower counts. The solver says which voices have no chords.
lowest(Time, N) :-
    sounding(Voice, Time, N),
    \+ ( voice_number(Other), Other \== Voice,
         sounding(Other, Time, Rival),
         ( direction(N, Rival, down) ; Other > Voice, direction(N, Rival, same) )
       ),
    \+ ( \+ setting(single_line(Voice)), sounding(Voice, Time, Mate), direction(N, Mate, down) ).

                /*******************************
                *      PITCH AND INTERVALS     *
                *******************************/

% An open argument ranges over the score's notes, or over all pitches when
% there is no score or the other argument is a pitch.
sound(X) :-
    (   nonvar(X) -> true
    ;   voices(_) -> note(X)
    ;   spelled(X, _, _, _, _)
    ).

sounds(A, B) :-
    (   nonvar(A), nonvar(B) -> true
    ;   atom(A) -> spelled(B, _, _, _, _)
    ;   atom(B) -> spelled(A, _, _, _, _)
    ;   sound(A), sound(B)
    ).

pitch(N, Pitch) :- sound(N), pitched(spelling, N, Pitch).
midi(N, Number) :- sound(N), pitched(midi_of, N, Number).
pitch_class(N, Class) :- sound(N), pitched(class_of, N, Class).

set_class(Notes, Form) :- class_bits(Notes, Bits), classes_in(Bits, Set), prime_form(Set, Found), Found = Form.
interval_vector(Notes, Vector) :- class_bits(Notes, Bits), classes_in(Bits, Set), interval_counts(Set, Found), Found = Vector.

% As one number, a set of unknown notes has a case for each set of classes, whatever their order.
class_bits(Notes, Bits) :- foldl(vocabulary:with_class, Notes, 0, Bits).
with_class(N, Bits0, Bits) :- pitch_class(N, Class), Bits is Bits0 \/ (1 << Class).
classes_in(Bits, Set) :- findall(Class, ( between(0, 11, Class), getbit(Bits, Class) =:= 1 ), Set).

spelling(Pitch, Pitch) :- is_pitch(Pitch).

interval(A, B, Interval) :- sounds(A, B), related(interval_between, A, B, Interval).
simple_interval(A, B, Interval) :- sounds(A, B), related(simple_interval_between, A, B, Interval).
steps(A, B, Steps) :- sounds(A, B), related(steps_between, A, B, Steps).
axis(A, B, Axis) :- sounds(A, B), related(axis_between, A, B, Axis).
semitones(A, B, Semitones) :- sounds(A, B), related(semitones_between, A, B, Semitones).
direction(A, B, Direction) :- sounds(A, B), related(direction_between, A, B, Direction).
step(A, B) :- sounds(A, B), related(kind_of_move, A, B, step).
leap(A, B) :- sounds(A, B), related(kind_of_move, A, B, leap).
perfect(A, B) :- sounds(A, B), related(kind_of_sound, A, B, perfect).
imperfect(A, B) :- sounds(A, B), related(kind_of_sound, A, B, imperfect).
dissonant(A, B) :- sounds(A, B), related(kind_of_sound, A, B, dissonant).
consonant(A, B) :- sounds(A, B), related(agreeing, A, B, true).

agreeing(A, B, true) :- kind_of_sound(A, B, Kind), Kind \== dissonant.

                /*******************************
                *        PLACE IN THE MODE     *
                *******************************/

degree(N, Degree, Alteration) :-
    mode(Final, Mode), sound(N),
    pitched(degree_of(Final, Mode), N, Degree/Alteration).

leading_note(N) :- mode(Final, _), sound(N), pitched(degree_of(Final, major), N, 7/0).

in_scale(N) :-
    sound(N),
    (   setting(scale(Names))
    ->  pitched(named_in(Names), N, true)
    ;   degree(N, _, 0)
    ).

named_in(Names, Pitch, true) :-
    (   Names == chromatic -> true ; spelled(Pitch, Name, _, _, _), memberchk(Name, Names) ).

ficta(N, Use) :-
    \+ setting(scale(_)),
    mode(Final, Mode), sound(N),
    pitched(standing(Final, Mode), N, Use),
    memberchk(Use, [cadence, anywhere, chord]).

                /*******************************
                *       PULSE AND HARMONY      *
                *******************************/

pulse(Quarters) :- metre(Metre), pulse_length(Metre, Quarters).
pulse(Bar, Quarters) :- metre(Bar, Metre), pulse_length(Metre, Quarters).
on_pulse(N) :- given(N), timed(span_on_pulse, N, true).

span_on_pulse(span(_, _, Bar, Beat, _, _, _), true) :-
    pulse(Bar, Pulse), Pulses is (Beat - 1) rdiv Pulse, integer(Pulses).

outside_chord(N) :- chord_member(N, none).
chord_member(N, Place) :- given(N), timed(span_chord, N, Chord), pitched(place_in(Chord), N, Place).

span_chord(Span, Chord) :- span_onset(Span, Onset), planned_chord(Onset, Chord).
place_in(Chord, Pitch, Place) :- spelled(Pitch, _, _, _, Fifths), ( nth1(Place, Chord, Fifths) -> true ; Place = none ).

                /*******************************
                *          WHOLE LINES         *
                *******************************/

climax(N) :-
    voice(N, Voice),
    extreme(highest, Voice, Top),
    related(direction_between, N, Top, same).

highest_pitch(Voice, Pitch) :- voice_number(Voice), extreme(highest, Voice, Top), pitched(spelling, Top, Pitch).
lowest_pitch(Voice, Pitch) :- voice_number(Voice), extreme(lowest, Voice, Foot), pitched(spelling, Foot, Pitch).

compass(Voice, Steps) :-
    voice_number(Voice),
    extreme(lowest, Voice, Foot), extreme(highest, Voice, Top),
    related(steps_between, Foot, Top, Steps).

                /*******************************
                *           TWO VOICES         *
                *******************************/

motion(L1, U1, L2, U2, Kind) :-
    (   atom(L1) -> true ; successive(L1, U1, L2, U2) ),
    direction(L1, L2, Below), direction(U1, U2, Above),
    (   Below == same -> Above \== same, Kind = oblique
    ;   Above == same -> Kind = oblique
    ;   Below \== Above -> Kind = contrary
    ;   steps(L1, L2, Steps), steps(U1, U2, Steps) -> Kind = parallel
    ;   Kind = similar
    ).

successive(L1, U1, L2, U2) :-
    (   var(L1), var(U1), \+ ( var(L2), var(U2) )
    ->  together(L2, U2), stays_or_moves(L1, L2), stays_or_moves(U1, U2), together(L1, U1)
    ;   together(L1, U1), stays_or_moves(L1, L2), stays_or_moves(U1, U2), together(L2, U2)
    ),
    (   L1 == L2 -> U1 \== U2
    ;   U1 == U2 -> true
    ;   onset(L2, Time), onset(U2, Time)
    ).

stays_or_moves(A, B) :- ( var(A) -> ( next(A, B) ; A = B ) ; ( A = B ; next(A, B) ) ).

suspension(Against, Held, Resolution, From-To) :-
    (   nonvar(Against), var(Held) -> meets(Against, Held) ; given(Held), meets(Held, Against) ),
    onset(Against, Struck), onset(Held, Prepared), Prepared < Struck,
    dissonant(Held, Against),
    resolution(Held, Against, Resolution),
    related(figure, Held, Against, From-To).

meets(N, Other) :- ( together(N, Other) ; together(Other, N) ).

% The resolution may be put off to the next accent, by one weak note or two equal ones.
resolution(Held, Against, Resolution) :-
    next(Held, Next),
    (   ornament(Next, After), resolves(Held, Against, After)
    ->  Resolution = After
    ;   resolves(Held, Against, Next), Resolution = Next
    ).

ornament(N, After) :-
    on_quarter(N, Number), Past is Number - 1 - 2 * floor((Number - 1) rdiv 2), Past > 0,
    Left is 2 - Past, Half is Left rdiv 2,
    (   lasts(N, Left), next(N, After)
    ;   lasts(N, Half), next(N, Second), lasts(Second, Half), next(Second, After)
    ).

resolves(Held, Against, N) :- steps(Held, N, -1), meets(N, Against), consonant(N, Against).

% A ninth above is 9-8, but any second below is 2-3.
figure(Held, Against, From-To) :-
    steps_between(Against, Held, Steps),
    Number is abs(Steps) mod 7 + 1,
    (   Steps < 0 -> From = Number, To is From + 1
    ;   Number =< 2, Steps >= 7 -> From is Number + 7, To is From - 1
    ;   From = Number, To is From - 1
    ).
