:- module(setting, [settle/2]).
:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(keys).
:- use_module(pitch).
:- use_module(score).

/** <module> What a score leaves unsaid: its cantus, species and key

Each is taken from the user where given, and otherwise read from the notes.
*/

%!  settle(+Given, +Open)
%   Completes the loaded score's setting. Given lists what the user said, as
%   cantus(V), species(V, S), mode(Final, Name), scale(Names) and
%   range(V, Low, High); Final or Name may be unbound. It may add what the file
%   hints at, signature(Sharps) and hint(Final, Name), and what the rule set is for,
%   species_counterpoint, equal_voices and tonal. Open lists the voices with unknowns, those
%   with most first; an unknown note has the pitch `?`.
settle(Given, Open) :-
    setting(voices(Count)), numlist(1, Count, Voices), subtract(Voices, Open, Written),
    (   memberchk(cantus(Cantus), Given) -> true ; guess_cantus(Written, Open, Given, Cantus) ),
    (   selectchk(Cantus, Voices, Others) -> set(cantus(Cantus)) ; Others = Voices ),
    set(counterpoints(Others)),
    guide(Cantus, Written, Open, Guide), set(guide(Guide)),
    forall(member(Voice, Voices),
           (   (   memberchk(species(Voice, Species), Given) -> true
               ;   memberchk(equal_voices, Given), Voice \== Cantus -> Species = 5
               ;   guess_species(Voice, Cantus, Species)
               ),
               set(species(Voice, Species))
           )),
    ignore(memberchk(mode(Final, Mode), Given)),
    ( nonvar(Final), nonvar(Mode) -> true ; kind_of_music(Guide, Given, Kind), find_key(Kind, Given, Final, Mode) ),
    set(mode(Final, Mode)),
    forall(( member(Fact, Given), ( Fact = scale(_) ; Fact = range(_, _, _) ; Fact = equal_voices ; Fact = asked(_, _) ) ), set(Fact)).

% The voice that tells the register, and the mode of an exercise: the cantus, or else
% the lowest written voice, or else the one with the fewest unknowns.
guide(Cantus, Written, Open, Guide) :-
    (   Cantus \== none -> Guide = Cantus ; last(Written, Guide) -> true ; last(Open, Guide) ).

% A cantus, a few notes, a plain line and the long notes of early polyphony tell their mode by their last note.
kind_of_music(Guide, Given, Kind) :-
    (   memberchk(tonal, Given)
    ->  (   memberchk(species_counterpoint, Given), ( setting(cantus(_)) ; setting(voices(1)) ) -> Kind = tonal_exercise(Guide)
        ;   Kind = tonal
        )
    ;   ( setting(cantus(_)), \+ florid(Guide) ; few_notes ; setting(voices(1)), \+ florid(Guide) ; stile_antico(Given) )
    ->  Kind = exercise(Guide)
    ;   Kind = piece
    ).

few_notes :- line(_, Pitches), length(Pitches, Notes), Notes < 16.

stile_antico(Given) :-
    \+ ( memberchk(signature(Sharps), Given), \+ memberchk(Sharps, [0, -1]) ),
    \+ in_phrases,
    lengths(_, Lengths), include(=<(2), Lengths, Long), length(Lengths, Notes), length(Long, Slow), 2 * Slow >= Notes.

% Fermatas part it into phrases, as in a hymn.
in_phrases :- aggregate_all(count, setting(fermata(_)), Fermatas), Fermatas > 1.

% Of every note but the last. Notes that fill their bars are alike, though the metre changes.
lengths(Voice, Lengths) :-
    findall(Length,
            ( known(_, Voice, span(Onset, End, Bar, _, _, _, false), _),
              ( Bar > 0, bar_span(Bar, _, Onset, End) -> setting(bar_length(Length)) ; Length is End - Onset )
            ),
            Lengths).

                /*******************************
                *            CANTUS            *
                *******************************/

guess_cantus(Written, Open, Given, Cantus) :-
    (   ( setting(voices(1)) ; memberchk(equal_voices, Given) ) -> Cantus = none
    ;   memberchk(tonal, Given), \+ memberchk(species_counterpoint, Given) -> Cantus = none
    ;   include(has_notes, Written, Sounding), Sounding \== []
    ->  map_list_to_pairs(likeness, Sounding, Ranked), max_member(_-Likeliest, Ranked),
        ( Open == [], ( florid(Likeliest) ; in_phrases ) -> Cantus = none ; Cantus = Likeliest )
    ;   memberchk(species_counterpoint, Given), last(Open, Voice), mostly_given(Voice) -> Cantus = Voice
    ;   Cantus = none
    ).

has_notes(Voice) :- known(_, Voice, _, _), !.

% A cantus may have a few notes left open.
mostly_given(Voice) :-
    line(Voice, Pitches), length(Pitches, Given), setting(bars(Bars)),
    aggregate_all(count, known(_, Voice, _, _), Notes), 2 * Given > max(Bars, Notes).

% Where even the plainest voice rests or is florid, or three voices rest, the score is a
% composition and has no cantus.
florid(Voice) :-
    rhythm(Voice, Notes, Kinds, Odd), setting(voices(Voices)),
    (   Voices =< 2
    ->  Notes >= 12, ( Kinds >= 3, 5 * Odd > Notes ; Kinds >= 2, rests(Voice) ; Voices == 1, Odd > 2 )
    ;   Odd > 2 ; Notes >= 5, ( late(Voice) ; rests(Voice) ) ; setting(bars(Bars)), Notes >= 12, Notes > 2 * Bars
    ).
florid(_) :- aggregate_all(set(Voice), rests(Voice), [_, _, _ | _]).

% Before its last, the voice has so many notes of so many lengths, and Odd of them differ from the commonest.
rhythm(Voice, Notes, Kinds, Odd) :-
    lengths(Voice, Lengths), msort(Lengths, Sorted), clumped(Sorted, Clumps), pairs_values(Clumps, Counts),
    length(Lengths, Notes), length(Clumps, Kinds), max_list([0 | Counts], Commonest), Odd is Notes - Commonest.

rests(Voice) :- known(Id, Voice, span(_, _, _, _, _, _, false), _), \+ next('$note'(Id), _).
late(Voice) :- known(_, Voice, span(Onset, _, _, _, _, true, _), _), Onset > 0.
stops_early(Voice) :-
    known(_, Voice, span(_, End, _, _, _, _, true), _), once(( moment(Later), Later >= End )).

% The plainest rhythm, then a cantus that we know, then the shape of one, then the lowest voice.
likeness(Voice, likeness(Plain, Even, Famous, Shaped)) :-
    line(Voice, Pitches),
    aggregate_all(count, ( known(_, Voice, span(_, _, _, Beat, _, _, _), _), Beat \== 1 ), OffBeat), Plain is -OffBeat,
    rhythm(Voice, _, _, Odd), aggregate_all(count, ( late(Voice) ; rests(Voice) ; stops_early(Voice) ), Rests), Even is -(Odd + Rests),
    ( famous(Pitches, _) -> Famous = 1 ; Famous = 0 ),
    aggregate_all(sum(Weight), shaped(Pitches, Weight), Shaped).

shaped(Pitches, Weight) :-
    length(Pitches, Notes), Notes >= 7, Pitches = [First | _], append(_, [Second, Last], Pitches),
    steps_between(Second, Last, -1),
    ( class_of(First, Class), class_of(Last, Class) -> Weight = 2 ; Weight = 1 ).
shaped(Pitches, 3) :-
    setting(voices(Bass)), Bass > 2, line(Bass, Lowest),
    last(Pitches, Last), last(Lowest, Foot), class_of(Last, Class), class_of(Foot, Class).

                /*******************************
                *            SPECIES           *
                *******************************/

% The cadence may have any rhythm. One odd bar in a long exercise is a slip; more make it florid. Among three voices or
% more, one in whole notes may split several.
guess_species(Cantus, Cantus, 1) :- !.
guess_species(Voice, Cantus, 1) :-
    known(_, Voice, _, _),
    forall(known(_, Voice, span(Onset, _, _, _, _, _, _), _),
           ( sounding(Cantus, Onset, '$note'(Id)), known(Id, _, span(Onset, _, _, _, _, _, _), _) )),
    !.
guess_species(Voice, _, Species) :-
    kinds_by_bar(Voice, inf, Every), length(Every, Written),
    setting(bars(Bars)), Cadence is Bars - 1, kinds_by_bar(Voice, Cadence, Before),
    ( Before = [_, _, _ | _] -> Kinds = Before ; Kinds = Every ), length(Kinds, Count),
    ( Written >= 8 -> Slips = 1 ; Slips = 0 ),
    (   setting(voices(Voices)), Voices > 2,
        include(==([whole]), Kinds, Wholes), length(Wholes, Plain), 5 * Plain >= 3 * Count
    ->  Species = 1
    ;   member(Species-Allowed, [1-[whole], 3-[quarter], 2-[half], 4-[half, tie], 2-[half, whole]]),
        exclude(subset_of(Allowed), Kinds, Odd), length(Odd, Wrong), Wrong =< Slips,
        \+ ( Species == 2, include(memberchk(tie), Kinds, [_, _ | _]) )
    ->  true
    ;   Species = 5
    ).

% Of the notes that end before that bar.
kinds_by_bar(Voice, Limit, Kinds) :-
    findall(Bar-Kind, ( known(_, Voice, Span, _), arg(5, Span, LastBar), LastBar < Limit, kind_of_note(Span, Bar, Kind) ), Pairs),
    sort(Pairs, Sorted), group_pairs_by_key(Sorted, Bars), pairs_values(Bars, Kinds).

subset_of(All, Some) :- subset(Some, All).

% A note that fills the upbeat suits any species.
kind_of_note(Span, Bar, Kind) :-
    Span = span(Onset, End, Bar, Beat, LastBar, _, false), \+ ( Bar == 0, bar_span(Bar, _, Onset, End) ),
    measure(Bar, Quarter, Count), Length is Quarter * Count,
    measured_length(Span, Quarters), Halves is Quarters rdiv 2,
    (   Beat == 1, End - Onset >= Length -> Kind = whole
    ;   LastBar > Bar, ( Halves == 2 ; Halves == 3, Count == 6 ) -> Kind = tie
    ;   LastBar > Bar -> Kind = other
    ;   Halves == 2, setting(bars(Last)), Bar =:= Last - 1 -> Kind = half
    ;   memberchk(Halves, [1, 2r3]) -> Kind = half
    ;   memberchk(Halves, [1r2, 1r3]) -> Kind = quarter
    ;   Kind = other
    ).
