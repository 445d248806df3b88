:- module(setting, [settle/2, candidates/4]).
:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(cantus_firmi).
:- use_module(modes).
:- use_module(pitch).
:- use_module(score).

/** <module> What a score leaves unsaid: its cantus, species, mode and ranges

Each is taken from the user where given, and otherwise read from the notes.
*/

%!  settle(+Given, +Open)
%   Completes the loaded score's setting. Given lists what the user said, as
%   cantus(V), species(V, S), mode(Final, Name), scale(Names) and
%   range(V, Low, High); Final or Name may be unbound. It may add what the file
%   hints at: signature(Sharps) and hint(Final, Name). Open lists the voices
%   with unknowns, those with most first; an unknown note has the pitch `?`.
settle(Given, Open) :-
    setting(voices(Count)), numlist(1, Count, Voices),
    (   memberchk(cantus(Cantus), Given) -> true ; guess_cantus(Voices, Open, Cantus) ),
    (   selectchk(Cantus, Voices, Others) -> set(cantus(Cantus)) ; Others = Voices ),
    set(counterpoints(Others)),
    forall(member(Voice, Voices),
           (   (   memberchk(species(Voice, Species), Given) -> true
               ;   guess_species(Voice, Cantus, Species)
               ),
               set(species(Voice, Species))
           )),
    ignore(memberchk(mode(Final, Mode), Given)),
    guide(Guide),
    guess_mode(Guide, Open, Given, Final, Mode),
    set(mode(Final, Mode)),
    forall(( member(Fact, Given), ( Fact = scale(_) ; Fact = range(_, _, _) ) ), set(Fact)).

% The voice that tells the mode and the register.
guide(Voice) :- ( setting(cantus(Cantus)) -> Voice = Cantus ; setting(voices(Voice)) ).

line(Voice, Pitches) :- findall(Pitch, ( known(_, Voice, _, Pitch), is_pitch(Pitch) ), Pitches).

                /*******************************
                *            CANTUS            *
                *******************************/

guess_cantus([_], _, none) :- !.
guess_cantus(Voices, Open, Cantus) :-
    subtract(Voices, Open, Written),
    (   Written == []
    ->  last(Open, Cantus)
    ;   map_list_to_pairs(likeness, Written, Ranked), max_member(_-Likeliest, Ranked),
        ( Open == [], florid(Likeliest) -> Cantus = none ; Cantus = Likeliest )
    ).

% Where even the plainest voice rests or is florid, or three voices rest, the score is a
% composition and has no cantus.
florid(Voice) :-
    findall(Length, ( known(_, Voice, span(Onset, End, _, _, _, _, false), _), Length is End - Onset ), Lengths),
    msort(Lengths, Sorted), clumped(Sorted, Kinds), pairs_values(Kinds, Counts), max_list(Counts, Commonest),
    length(Lengths, Notes), Odd is Notes - Commonest,
    (   setting(voices(2))
    ->  Kinds = [_, _, _ | _], Notes >= 12, 5 * Odd > Notes
    ;   Odd > 2 ; Notes >= 5, ( late(Voice) ; rests(Voice) )
    ).
florid(_) :- aggregate_all(set(Voice), rests(Voice), [_, _, _ | _]).

rests(Voice) :- known(Id, Voice, span(_, _, _, _, _, _, false), _), \+ next('$note'(Id), _).
late(Voice) :- known(_, Voice, span(Onset, _, _, _, _, true, _), _), Onset > 0.

% The plainest rhythm, then a cantus that we know, then the shape of one, then the lowest voice.
likeness(Voice, likeness(Plain, Famous, Shaped)) :-
    line(Voice, Pitches), length(Pitches, Notes),
    aggregate_all(count, ( known(_, Voice, span(_, _, _, Beat, _, _, _), _), Beat \== 1 ), OffBeat),
    ( Notes =:= 0 -> Plain = -inf ; Plain is -OffBeat ),
    ( famous(Pitches, _) -> Famous = 1 ; Famous = 0 ),
    aggregate_all(sum(Weight), shaped(Pitches, Weight), Shaped).

shaped(Pitches, Weight) :-
    length(Pitches, Notes), Notes >= 7, Pitches = [First | _], append(_, [Second, Last], Pitches),
    steps_between(Second, Last, -1),
    ( class_of(First, Class), class_of(Last, Class) -> Weight = 2 ; Weight = 1 ).
shaped(Pitches, 3) :-
    setting(voices(Bass)), Bass > 2, line(Bass, Lowest),
    last(Pitches, Last), last(Lowest, Foot), class_of(Last, Class), class_of(Foot, Class).

% The pitches are a known cantus in that mode, on any final.
famous(Pitches, Mode) :-
    outline(Pitches, Outline),
    cantus_firmus(_, _, Mode, Known), outline(Known, Outline).

outline([First | Rest], Outline) :- maplist(semitones_between(First), Rest, Outline).

                /*******************************
                *            SPECIES           *
                *******************************/

% One odd bar in a long exercise is a slip; more make it florid. Among three voices or
% more, one in whole notes may split several.
guess_species(Cantus, Cantus, 1) :- !.
guess_species(Voice, Cantus, 1) :-
    known(_, Voice, _, _),
    forall(known(_, Voice, span(Onset, _, _, _, _, _, _), _),
           ( sounding(Cantus, Onset, '$note'(Id)), known(Id, _, span(Onset, _, _, _, _, _, _), _) )),
    !.
guess_species(Voice, _, Species) :-
    findall(Bar-Kind, ( known(_, Voice, Span, _), kind_of_note(Span, Bar, Kind) ), Pairs),
    sort(Pairs, Sorted), group_pairs_by_key(Sorted, Bars), pairs_values(Bars, Kinds),
    length(Kinds, Count),
    ( Count >= 8 -> Slips = 1 ; Slips = 0 ),
    (   setting(voices(Voices)), Voices > 2,
        include(==([whole]), Kinds, Wholes), length(Wholes, Plain), 5 * Plain >= 3 * Count
    ->  Species = 1
    ;   member(Species-Allowed, [1-[whole], 3-[quarter], 2-[half], 4-[half, tie], 2-[half, whole]]),
        exclude(subset_of(Allowed), Kinds, Odd), length(Odd, Wrong), Wrong =< Slips,
        \+ ( Species == 2, include(memberchk(tie), Kinds, [_, _ | _]) )
    ->  true
    ;   Species = 5
    ).

subset_of(All, Some) :- subset(Some, All).

kind_of_note(span(Onset, End, Bar, Beat, LastBar, _, false), Bar, Kind) :-
    measure(Bar, Quarter, Count), Length is Quarter * Count,
    Halves is (End - Onset) rdiv (2 * Quarter),
    (   Beat == 1, End - Onset >= Length -> Kind = whole
    ;   LastBar > Bar, Halves == 2 -> Kind = tie
    ;   LastBar > Bar -> Kind = other
    ;   Halves == 1 -> Kind = half
    ;   Halves == 1r2 -> Kind = quarter
    ;   Kind = other
    ).

                /*******************************
                *             MODE             *
                *******************************/

guess_mode(_, _, _, Final, Mode) :- nonvar(Final), nonvar(Mode), !.
guess_mode(Guide, Open, Given, Final, Mode) :-
    line(Guide, Pitches),
    (   nonvar(Final) -> true
    ;   ( known(_, Guide, span(_, _, _, _, _, _, true), Last), is_pitch(Last) ; Pitches = [Last | _] )
    ->  spelled(Last, Final, _, _, _)
    ;   ( var(Mode) -> Final = d ; once(signature(Final, Mode, 0)) )
    ),
    (   nonvar(Mode) -> true
    ;   findall(rank(Misfits, Unknown, Rarity)-Name,
                ( member(Name, [dorian, phrygian, lydian, mixolydian, aeolian, ionian]),
                  misfits(Pitches, Final, Name, Misfits),
                  ( \+ memberchk(Guide, Open), famous(Pitches, Name) -> Unknown = 0 ; Unknown = 1 ),
                  rarity(Final, Name, Rarity)
                ),
                Ranked),
        keysort(Ranked, [rank(Least, _, Rarity)-Plainest | Rest]),
        findall(Name, member(rank(Least, _, _)-Name, Rest), Rivals),
        (   written_mode(Given, Pitches, Final, [Plainest | Rivals], Mode) -> true
        ;   heard_mode(Guide, Final, Plainest, Rarity, Rivals, Mode)
        )
    ).

% Untransposed modes are the likeliest, then G dorian, and then the major and minor keys.
rarity(Final, Mode, Rarity) :-
    (   signature(Final, Mode, 0) -> Rarity = 0
    ;   Final-Mode == g-dorian -> Rarity = 1
    ;   memberchk(Mode, [ionian, aeolian]) -> Rarity = 2
    ;   signature(Final, Mode, Sharps) -> Rarity is 3 + abs(Sharps)
    ;   Rarity = 12
    ).

misfits(Pitches, Final, Mode, Misfits) :-
    msort(Pitches, Sorted), clumped(Sorted, Counts),
    aggregate_all(sum(Weight * Count),
                  ( member(Pitch-Count, Counts), standing(Final, Mode, Pitch, Standing),
                    memberchk(Standing-Weight, [foreign-3, chord-3, cadence-1, anywhere-1])
                  ),
                  Misfits).

% A file's key holds when the music ends on it and nearly all fits it. Its signature chooses among modes that fit.
written_mode(Given, Pitches, Final, _, Mode) :-
    memberchk(hint(Final, Mode), Given), mode_name(Mode),
    misfits(Pitches, Final, Mode, Misfits), length(Pitches, Notes), 4 * Misfits =< Notes.
written_mode(Given, _, Final, Fitting, Mode) :-
    memberchk(signature(Sharps), Given), Sharps =\= 0,
    member(Mode, Fitting), signature(Final, Mode, Sharps).

% A cantus seldom has all seven degrees. The other voices choose among the modes
% that fit it, but a single stray accidental does not transpose a natural mode.
% Early leading notes make a minor key of an aeolian mode with several sharps or flats.
heard_mode(Guide, Final, Plainest, Rarity, Rivals, Mode) :-
    setting(bars(Bars)),
    findall(Pitch-Early,
            ( known(_, Voice, span(_, _, Bar, _, _, _, _), Pitch), Voice \== Guide,
              ( Bar < Bars - 2 -> Early = true ; Early = false )
            ),
            All),
    msort(All, Sorted), clumped(Sorted, Notes),
    strays(Notes, Final, Plainest, Strays),
    ( Rarity =:= 0 -> Margin = 1 ; Margin = 0 ),
    (   memberchk(aeolian, [Plainest | Rivals]), signature(Final, aeolian, Sharps), abs(Sharps) >= 2
    ->  append(Rivals, [minor], Others)
    ;   Others = Rivals
    ),
    (   aggregate_all(min(Count, Name), ( member(Name, Others), strays(Notes, Final, Name, Count) ),
                      min(Fewest, Rival)),
        Fewest + Margin < Strays
    ->  Mode = Rival
    ;   Mode = Plainest
    ).

strays(Notes, Final, Mode, Strays) :-
    aggregate_all(sum(Count),
                  ( member((Pitch-Early)-Count, Notes), standing(Final, Mode, Pitch, Standing),
                    ( Standing == foreign ; Early == true, memberchk(Standing, [cadence, chord]) )
                  ),
                  Strays).

                /*******************************
                *     PITCHES TO CHOOSE FROM   *
                *******************************/

%!  candidates(+Voice, -Lowest, -Highest, -Pitches)
%   The solver chooses the unknown notes of Voice from Pitches, low to high.
candidates(Voice, Lowest, Highest, Pitches) :-
    (   setting(range(Voice, Lowest, Highest))
    ->  midi_of(Lowest, Foot), midi_of(Highest, Top),
        findall(Pitch, ( available(Pitch, _, Midi), between(Foot, Top, Midi) ), Found)
    ;   default_places(Voice, Foot, Top),
        findall(Pitch, ( available(Pitch, Place, _), between(Foot, Top, Place) ), Found)
    ),
    map_list_to_pairs(natural_order, Found, Keyed), keysort(Keyed, Sorted), pairs_values(Sorted, Pitches),
    (   var(Lowest), Pitches = [Lowest | _] -> last(Pitches, Highest) ; true ).

available(Pitch, Place, Midi) :-
    (   setting(scale(Scale))
    ->  ( Scale == chromatic -> chromatic_scale(Names) ; sort(Scale, Names) ),
        spelled(Pitch, Name, Place, Midi, _), memberchk(Name, Names)
    ;   setting(mode(Final, Mode)), setting(voices(Count)),
        spelled(Pitch, _, Place, Midi, _), standing(Final, Mode, Pitch, Standing),
        Standing \== foreign, ( Standing == chord -> Count > 2 ; true )
    ),
    Midi =< 127.

% In letter names above C0. The range always takes in the voice's given notes.
default_places(Voice, Foot, Top) :-
    guide(Guide),
    home(Guide, Home, Low, High),
    (   setting(voices(Count)), Count > 2, Voice \== Guide
    ->  choir_register(Voice, Guide, Home, Low, High, Foot0, Top0)
    ;   Side is sign(Guide - Voice), register(Side, Home, Low, High, Foot0, Top0)
    ),
    places(Voice, Own),
    aggregate_all(min(P), ( P = Foot0 ; member(Place, Own), P is Place - 1 ), Foot),
    aggregate_all(max(P), ( P = Top0 ; member(Place, Own), P is Place + 1 ), Top).

places(Voice, Places) :-
    findall(Place, ( known(_, Voice, _, Pitch), spelled(Pitch, _, Place, _, _) ), Places).

% Home is the final nearest to the guide's last note; with no notes, from G3 to F4.
home(Guide, Home, Low, High) :-
    setting(mode(Final, _)), once(pitch_name(Final, Letter, _)),
    places(Guide, Places),
    ( last(Places, Last) -> true ; Last = 28 ),
    Home is Last - 3 + (Letter - Last + 3) mod 7,
    min_list([Home | Places], Low), max_list([Home | Places], High).

% A counterpoint has room to cadence at the unison and at the octave, and stays
% among singers' notes as far as that allows.
register(0, Home, _, _, Foot, Top) :- Foot is Home - 2, Top is Home + 7.
register(1, Home, Low, High, Foot, Top) :-
    voice_range(soprano, _, Limit), spelled(Limit, _, Ceiling, _, _),
    Foot is min(Home, Low + 2) - 1,
    Top is max(max(Home + 8, High + 2), min(Ceiling, max(Home + 9, High + 5))).
register(-1, Home, Low, High, Foot, Top) :-
    voice_range(bass, Limit, _), spelled(Limit, _, Floor, _, _),
    Top is max(Home + 1, High - 2),
    Foot is min(min(Home - 7, Low - 2), max(Floor, min(Home - 9, Low - 5))).

% In a choir the voices lie about a fourth apart, or closer where singers' notes run out.
% Each spans a tenth, or a quick voice or the bass an eleventh. The bass reaches the final an octave down.
choir_register(Voice, Guide, Home, Low, High, Foot, Top) :-
    setting(voices(Bass)), Middle is (Low + High) rdiv 2,
    (   Voice < Guide
    ->  voice_range(soprano, _, Limit), Outermost = 1
    ;   voice_range(bass, Limit, _), Outermost = Bass
    ),
    spelled(Limit, _, Edge, _, _),
    Gap is max(2, min(4, (abs(Edge - Middle) - 4) rdiv abs(Guide - Outermost))),
    Centre is round(Middle + Gap * (Guide - Voice)),
    ( setting(species(Voice, 1)), Voice < Bass -> Span = 9 ; Span = 10 ),
    (   Voice == Bass
    ->  Foot is min(max(Centre - 5, Edge), min(Home - 7, Low - 2 - 2 * (Bass - Guide))), Top is Foot + Span
    ;   Voice == 1
    ->  Top is max(min(Centre + Span - 5, Edge), High + 5), Foot is Top - Span
    ;   Top is Centre + 5, Foot is Top - Span
    ).
