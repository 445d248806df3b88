:- module(keys, [find_key/4, famous/2, line/2]).
:- use_module(library(aggregate)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(cantus_firmi).
:- use_module(modes).
:- use_module(pitch).
:- use_module(score).

/** <module> The key or mode of the loaded score

A key that the file names holds wherever the music bears it out. Otherwise an exercise is in
the mode of its last note, and a piece is in the key that its notes and its ends speak for.
*/

%!  find_key(+Kind, +Written, ?Final, ?Mode)
%   Kind is exercise(Voice), where Voice leads; tonal_exercise(Voice), which is major or minor unless it is
%   plainly modal; piece; tonal, for a piece that must be major or
%   minor; or subject, for a fugue's. Written may list the file's signature(Sharps) and
%   hint(Final, Mode). What is bound of Final and Mode stays.
find_key(_, _, Final, Mode) :- nonvar(Final), nonvar(Mode), !.
find_key(tonal_exercise(Voice), Written, Final, Mode) :- !,
    (   nonvar(Mode) -> find_key(exercise(Voice), Written, Final, Mode)
    ;   find_key(exercise(Voice), Written, Final, Church),
        (   major_or_minor(Key), mode_scale(Final, Key, [_, _, Third | _]), mode_scale(Final, Church, [_, _, Third | _]),
            \+ is_plainly_modal(Final, Church, Key)
        ->  Mode = Key
        ;   Mode = Church
        )
    ).
find_key(Kind, Written, Final, Mode) :-
    memberchk(hint(Final, Mode), Written), mode_name(Mode), is_borne_out(Kind, Final, Mode), !.
find_key(exercise(Voice), Written, Final, Mode) :- !,
    ( nonvar(Final) -> true ; final_of(Voice, Mode, Final) ),
    ( nonvar(Mode) -> true ; mode_of(Voice, Written, Final, Mode) ).
find_key(Kind, Written, Final, Mode) :-
    ( var(Mode) ; major_or_minor(Mode) ), known_pitch(_, _), !,
    ( Kind == piece, var(Mode) -> true ; Key = Mode ),
    likeliest_key(Kind, Written, Final, Key),
    ( var(Mode), plain_church_mode(Final, Key, Church) -> Mode = Church ; Mode = Key ).
find_key(Kind, Written, Final, Mode) :-
    ( Kind \== piece, var(Mode) -> Mode = major ; true ),
    setting(voices(Bottom)), find_key(exercise(Bottom), Written, Final, Mode).

major_or_minor(major).
major_or_minor(minor).

known_pitch(Voice, Pitch) :- known(_, Voice, _, Pitch), is_pitch(Pitch).

%!  line(?Voice, -Pitches)
%   The given pitches of a voice, or of all voices, in order.
line(Voice, Pitches) :- findall(Pitch, known_pitch(Voice, Pitch), Pitches).

%!  famous(+Pitches, ?Mode)
%   The pitches are a known cantus in that mode, on any final.
famous(Pitches, Mode) :-
    outline(Pitches, Outline),
    cantus_firmus(_, _, Mode, Known), outline(Known, Outline).

outline([First | Rest], Outline) :- maplist(semitones_between(First), Rest, Outline).

% The pitches that sound at the first onset, and at the last, from the lowest up.
opening_chord(Chord) :- once(known(_, _, span(Time, _, _, _, _, _, _), _)), chord_at(Time, Chord).
closing_chord(Chord) :- aggregate_all(max(Onset), moment(Onset), Time), chord_at(Time, Chord).

chord_at(Time, Chord) :-
    findall(Midi-Pitch, ( sounding(_, Time, '$note'(Id)), known(Id, _, _, Pitch), midi_of(Pitch, Midi) ), Pairs),
    keysort(Pairs, Sorted), pairs_values(Sorted, Chord).

is_degree(Final, Mode, Pitch, Degree) :- degree_of(Final, Mode, Pitch, Degree/0).

                /*******************************
                *     THE KEY OF THE FILE      *
                *******************************/

% Programs name a key unasked, mostly the major one of the signature. So a named key holds when the notes fit it,
% and the music ends on its tonic or does not plainly lie in another.
is_borne_out(Kind, Final, Mode) :-
    ( memberchk(Kind, [tonal, subject]) -> major_or_minor(Mode) ; true ),
    fits(Kind, Final, Mode),
    ends(Kind, First, Last),
    (   is_degree(Final, Mode, Last, 1) -> true
    ;   \+ is_unasked(Final, Mode, First, Last),
        (   opening_chord([_, _, _ | _]), Kind \= exercise(_)
        ->  ( is_degree(Final, Mode, Last, 5) ; is_degree(Final, Mode, First, 1), opens_on_triad(Final, Mode) )
        ;   \+ leads_away(Final, Mode, Last), ( in_triad(Final, Mode, First) ; in_triad(Final, Mode, Last) )
        )
    ).

% C major over long notes that end where they began, as in the phrygian and mixolydian modes.
is_unasked(c, major, First, Last) :-
    class_of(First, Class), class_of(Last, Class),
    once(known(_, _, span(Onset, End, _, _, _, _, _), _)), ( End - Onset >= 2 ; setting(cantus(_)) ).

% The last note is neither tonic nor dominant, and has a leading note from outside the key.
leads_away(Final, Mode, Last) :-
    \+ is_degree(Final, Mode, Last, 5), spelled(Last, _, _, _, Fifths), Leading is Fifths + 5,
    known_pitch(_, Pitch), spelled(Pitch, _, _, _, Leading), standing(Final, Mode, Pitch, foreign), !.

in_triad(Final, Mode, Pitch) :- is_degree(Final, Mode, Pitch, Degree), memberchk(Degree, [1, 3, 5]).

% A piece may modulate far, but it has the key's own third more often than the other.
fits(Kind, Final, Mode) :-
    line(_, All), length(All, Notes), msort(All, Sorted), clumped(Sorted, Counts),
    aggregate_all(sum(Count), ( member(Pitch-Count, Counts), standing(Final, Mode, Pitch, foreign) ), Foreign),
    ( Kind = exercise(_) -> 4 * Foreign =< Notes ; 2 * Foreign =< Notes ),
    aggregate_all(sum(Count * Sign),
                  ( member(Pitch-Count, Counts), degree_of(Final, Mode, Pitch, 3/Alteration),
                    ( Alteration =:= 0 -> Sign = 1 ; Sign = -1 ) ),
                  Lead),
    Lead >= -1.

opens_on_triad(Final, Mode) :- opening_chord(Chord), maplist(in_triad(Final, Mode), Chord).

% The first and last note of an exercise's leading voice, and of the bass.
ends(exercise(Voice), First, Last) :- line(Voice, Pitches), Pitches = [First | _], last(Pitches, Last).
ends(Kind, First, Last) :-
    \+ ( Kind = exercise(_), setting(voices(Voices)), Voices < 3 ),
    opening_chord([First | _]), closing_chord([Last | _]).

                /*******************************
                *           EXERCISES          *
                *******************************/

final_of(Voice, Mode, Final) :-
    (   ( known(_, Voice, span(_, _, _, _, _, _, true), Last), is_pitch(Last) ; known_pitch(Voice, Last) )
    ->  spelled(Last, Final, _, _, _)
    ;   var(Mode) -> Final = d
    ;   once(signature(Final, Mode, 0))
    ).

mode_of(Voice, Written, Final, Mode) :-
    line(Voice, Pitches),
    findall(rank(Misfits, Unknown, Rarity)-Name,
            ( member(Name, [dorian, phrygian, lydian, mixolydian, ionian, aeolian]),
              misfits(Pitches, Final, Name, Misfits),
              ( famous(Pitches, Name) -> Unknown = 0 ; Unknown = 1 ),
              rarity(Final, Name, Rarity)
            ),
            Ranked),
    keysort(Ranked, [rank(Least, _, _)-Plainest | Rest]),
    findall(Name, member(rank(Least, _, _)-Name, Rest), Rivals),
    (   memberchk(signature(Sharps), Written), Sharps =\= 0,
        member(Church, [Plainest | Rivals]), signature(Final, Church, Sharps)
    ->  true
    ;   heard_mode(Voice, Final, Plainest, Rivals, Church)
    ),
    ( sounds_minor(Voice, Final, Church) -> Mode = minor ; Mode = Church ).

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

% A cantus seldom has all seven degrees. The other voices choose among the modes
% that fit it, but a single stray accidental does not transpose a natural mode.
heard_mode(Cantus, Final, Plainest, Rivals, Mode) :-
    findall(Pitch-When, ( heard(Voice, Pitch, When), Voice \== Cantus ), All),
    msort(All, Sorted), clumped(Sorted, Notes),
    strays(Notes, Final, Plainest, Strays),
    ( signature(Final, Plainest, 0) -> Margin = 1 ; Margin = 0 ),
    (   aggregate_all(min(Count, Name), ( member(Name, Rivals), strays(Notes, Final, Name, Count) ),
                      min(Fewest, Rival)),
        Fewest + Margin < Strays
    ->  Mode = Rival
    ;   Mode = Plainest
    ).

heard(Voice, Pitch, When) :-
    setting(bars(Bars)), known(_, Voice, span(_, _, Bar, _, _, _, _), Pitch), is_pitch(Pitch),
    ( Bar < Bars - 2 -> When = early ; When = late ).

strays(Notes, Final, Mode, Strays) :-
    aggregate_all(sum(Count),
                  ( member((Pitch-When)-Count, Notes), standing(Final, Mode, Pitch, Standing),
                    ( Standing == foreign ; When == early, memberchk(Standing, [cadence, chord]) )
                  ),
                  Strays).

% Raised sevenths make a minor key. But the dorian and aeolian modes raise theirs at the cadence, as they
% stand or with one flat, and a major sixth that does not lead on is dorian. Fux's cantus firmi keep their modes.
sounds_minor(Cantus, Final, Mode) :-
    memberchk(Mode, [dorian, aeolian]), once(( member(Minor, [3/0, 6/0]), altered(Final, Minor, _, _) )),
    line(Cantus, Pitches), \+ ( famous(Pitches, Mode), signature(Final, Mode, 0) ),
    \+ ( Mode == dorian, major_sixth_by_itself(Final) ),
    (   signature(Final, Mode, Sharps), memberchk(Sharps, [0, -1])
    ->  ( altered(Final, 7/1, _, early) ; altered(Final, 7/1, Cantus, _) ),
        ( Mode == aeolian ; altered(Final, 6/0, _, _) ; \+ altered(Final, 7/0, _, _) )
    ;   altered(Final, 7/1, _, _), ( Mode == aeolian ; \+ famous(Pitches, dorian) )
    ), !.

altered(Final, Degree, Voice, When) :- heard(Voice, Pitch, When), degree_of(Final, minor, Pitch, Degree).

major_sixth_by_itself(Final) :-
    known(Id, _, _, Pitch), degree_of(Final, minor, Pitch, 6/1),
    \+ ( next('$note'(Id), '$note'(After)), known(After, _, _, Leading), degree_of(Final, minor, Leading, 7/1) ).

                /*******************************
                *            PIECES            *
                *******************************/

% How often each semitone above the tonic sounds (Albrecht and Shanahan, 2013).
profile(major, shares(0.238, 0.006, 0.111, 0.006, 0.137, 0.094, 0.016, 0.214, 0.009, 0.080, 0.008, 0.081)).
profile(minor, shares(0.220, 0.006, 0.104, 0.123, 0.019, 0.103, 0.012, 0.214, 0.062, 0.022, 0.061, 0.052)).

%!  weight(?Kind, ?Clue, ?Weight)
%   How much a clue speaks for a key. A subject may modulate, so its opening counts most.
weight(piece, notes(all), 1).
weight(piece, notes(opening), 0.32).
weight(piece, signature, 0.26).
weight(piece, dorian_signature, 0.25).
weight(piece, mixolydian_signature, 0.11).
weight(piece, named, 0.1).
weight(piece, opens_on_its_triad, 0.16).
weight(piece, ends_on(1), 0.35).
weight(piece, ends_on(5), 0.21).
weight(subject, notes(all), 0.55).
weight(subject, notes(first_half), 0.27).
weight(subject, notes(opening), 0.18).
weight(subject, signature, 0.6).
weight(subject, named, 0.1).
weight(subject, no_sign_is_heard, -0.25).
weight(subject, starts_on(1), 0.5).
weight(subject, starts_on(5), 0.42).
weight(subject, ends_on(1), 0.2).
weight(subject, ends_on(3), 0.2).
weight(subject, ends_on(5), 0.1).

likeliest_key(Kind, Written, Final, Mode) :-
    ( Kind == subject -> Weights = subject ; Weights = piece ),
    findall(Pitch-Length,
            ( known(_, _, span(Onset, End, _, _, _, _, _), Pitch), is_pitch(Pitch), Length is min(End - Onset, 4) ),
            Notes),
    findall(shares(Part, Shares), ( weight(Weights, notes(Part), _), part(Part, Notes, Own), shares(Own, Shares) ), Heard),
    opening_chord(First), closing_chord(Last),
    append([[first(First), last(Last)], Heard, Written], Evidence),
    memberchk(shares(all, All), Heard),
    aggregate_all(max(Support, Final-Mode),
                  ( possible_key(All, Final, Mode),
                    aggregate_all(sum(Weight * Degree),
                                  ( weight(Weights, Clue, Weight), once(clue(Clue, Evidence, Final, Mode, Degree)) ),
                                  Support)
                  ),
                  max(_, Final-Mode)).

part(all, Notes, Notes).
part(first_half, Notes, Half) :- length(Notes, All), Count is (All + 1) // 2, first(Count, Notes, Half).
part(opening, Notes, Opening) :- length(Notes, All), Count is min(All, max(5, All // 6)), first(Count, Notes, Opening).

first(Count, Notes, First) :- length(First, Count), append(First, _, Notes).

% For each place on the line of fifths, its share of the time.
shares(Notes, Shares) :-
    findall(Fifths-Length, ( member(Pitch-Length, Notes), spelled(Pitch, _, _, _, Fifths) ), Pairs),
    pairs_values(Pairs, Every), sum_list(Every, Total),
    keysort(Pairs, Sorted), group_pairs_by_key(Sorted, Groups),
    findall(Fifths-Share, ( member(Fifths-Lengths, Groups), sum_list(Lengths, Sum), Share is float(Sum / Total) ), Shares).

% One of the 24 keys, spelled as the notes are.
possible_key(_, Final, Mode) :- nonvar(Final), !, major_or_minor(Mode).
possible_key(Shares, Final, Mode) :-
    aggregate_all(sum(Fifths * Share), member(Fifths-Share, Shares), Mean),
    Flattest is max(-7, min(-4, round(Mean) - 8)), Sharpest is Flattest + 11,
    major_or_minor(Mode), signature(Final, Mode, Sharps), between(Flattest, Sharpest, Sharps).

clue(notes(Part), Evidence, Final, Mode, MeanLogLikelihood) :-
    memberchk(shares(Part, Shares), Evidence), profile(Mode, Profile), pitch_name(Final, _, Tonic),
    aggregate_all(sum(Share * log(Usual)),
                  ( member(Fifths-Share, Shares), Place is 7 * (Fifths - Tonic) mod 12 + 1, arg(Place, Profile, Usual) ),
                  MeanLogLikelihood).
clue(signature, Evidence, Final, Mode, 1) :- is_signed_as(Evidence, Final, Mode).
clue(dorian_signature, Evidence, Final, minor, 1) :- is_signed_as(Evidence, Final, dorian).
clue(mixolydian_signature, Evidence, Final, major, 1) :- is_signed_as(Evidence, Final, mixolydian).
clue(named, Evidence, Final, Mode, 1) :- memberchk(hint(Final, Mode), Evidence).
clue(starts_on(Degree), Evidence, Final, Mode, 1) :-
    memberchk(first([Bass | _]), Evidence), is_degree(Final, Mode, Bass, Degree).
clue(ends_on(Degree), Evidence, Final, Mode, 1) :-
    memberchk(last([Bass | _]), Evidence), is_degree(Final, Mode, Bass, Degree).
clue(opens_on_its_triad, _, Final, Mode, 1) :- opens_on_triad(Final, Mode).
clue(no_sign_is_heard, Evidence, Final, Mode, 1) :-
    memberchk(shares(all, Shares), Evidence), signature(Final, Mode, Sharps), Sharps =\= 0,
    \+ ( member(Fifths-_, Shares), \+ between(-1, 5, Fifths), Fifths >= Sharps - 1, Fifths =< Sharps + 5 ).

is_signed_as(Evidence, Final, Mode) :- memberchk(signature(Sharps), Evidence), signature(Final, Mode, Sharps).

% The music has notes outside the key's scale, but none outside this mode on the same tonic.
plain_church_mode(Final, Key, Mode) :-
    line(_, All), sort(All, Pitches),
    \+ keeps_to(Pitches, Final, Key),
    member(Key-Mode, [minor-dorian, minor-phrygian, major-mixolydian, major-lydian]),
    keeps_to(Pitches, Final, Mode).

keeps_to(Pitches, Final, Mode) :- forall(member(Pitch, Pitches), is_degree(Final, Mode, Pitch, _)).

% The note that tells the mode from the key comes more often than the key's own.
is_plainly_modal(Final, Church, Key) :-
    ( Church == dorian -> major_sixth_by_itself(Final) ; true ),
    aggregate_all(count, natural_only_in(Final, Church, Key), Modal),
    aggregate_all(count, natural_only_in(Final, Key, Church), Tonal),
    Modal > Tonal.

natural_only_in(Final, Mode, Other) :-
    known_pitch(_, Pitch), is_degree(Final, Mode, Pitch, _), \+ is_degree(Final, Other, Pitch, _).
