% Words that the files on harmony share. This file has no rules.

:- extends('../topics/basics.pl').

soprano(N) :- voice(N, 1).
bass(N) :- voices(Lowest), Lowest > 1, voice(N, Lowest).
inner(N) :- voices(Lowest), Last is Lowest - 1, between(2, Last, Voice), voice(N, Voice).
outer_note(N) :- soprano(N) ; bass(N).

% A figured bass is given, so its own line is not judged.
written(N) :- voices(Lowest), ( figured_bass -> Last is Lowest - 1 ; Last = Lowest ), between(1, Last, Voice), voice(N, Voice).

% B follows A, and does not start a new phrase.
in_phrase(A, B) :- next(A, B), onset(A, Since), onset(B, Time), \+ ( fermata(Pause), Since =< Pause, Pause < Time ).

% The chord After follows Chord in one phrase.
leads_to(Chord, After) :- next_chord(Chord, After), \+ closes_phrase(Chord).

% N sounds as the chord starts; as it ends.
opens(Chord, N) :- chord_span(Chord, From, _), sounding(_, From, N).
closes(Chord, N) :- during(N, Chord), chord_span(Chord, _, To), ends_at(N, End), End >= To.

ends_at(N, End) :- onset(N, Start), duration(N, Length), End is Start + Length.

% There are three voices or more, and none rests as the chord starts.
has_every_voice(Chord) :- voices(Count), Count > 2, chord_span(Chord, From, _), forall(between(1, Count, Voice), sounding(Voice, From, _)).

% And it lasts a beat or more.
is_full(Chord) :- has_every_voice(Chord), chord_span(Chord, From, To), sounding(1, From, Top), bar(Top, Bar), pulse(Bar, Pulse), To - From >= Pulse.

% A note of that name may sound as the chord starts: the figures say so, or else the chord has it.
has_room_for(Chord, Name) :-
    chord_span(Chord, From, _), ( figures_allow(From, Names) -> member(Name, Names) ; chord_note(Chord, _, Name) ).

% The chord is a dominant or a leading-note chord, applied or not, and Name is its leading note.
leading_note_of(Chord, Name) :-
    chord_degree(Chord, Degree), quality(Chord, Quality),
    (   Degree == 5 -> \+ memberchk(Quality, [minor, minor_seventh]), chord_note(Chord, third, Name)
    ;   Degree == 7, memberchk(Quality, [diminished, half_diminished_seventh, diminished_seventh]), root(Chord, Name)
    ).

same_root(A, B) :- root(A, Root), root(B, Root).

% The note name Upper is so many letter names above Lower, from 0 to 6.
names_apart(Lower, Upper, Steps) :- atom_concat(Lower, 4, A), atom_concat(Upper, 4, B), steps(A, B, Distance), Steps is Distance mod 7.

six_four(Chord) :- inversion(Chord, 2), \+ chord_note(Chord, seventh, _).

is_quick(N) :- duration(N, Length), bar(N, Bar), pulse(Bar, Pulse), Length < Pulse.
