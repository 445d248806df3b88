% The rhythm of each species.

:- extends('basics.pl').

%!  wrong_rhythm
%   Each species keeps to its notes: one against one, halves, quarters, or syncopated halves.
%   In triple time, the leading note may last to the end of its bar. Fifth species mixes them all,
%   with eighths on weak quarters. The last note fills its bar.
%   Among three voices or more, any may split a whole note, hold one, or take a tie at the cadence.
forbid(wrong_rhythm, [N]) :- in_species(N, [1]), out_of_step(N), \+ licensed(N).
forbid(wrong_rhythm, [N]) :-
    exercise, species(Voice, Species), Species > 1, voice(N, Voice), counterpoint(N),
    (   last_note(N) -> \+ ( strong(N), \+ short_of_a_bar(N) ), \+ fills_short_last_bar(N)
    ;   \+ fits(Species, N), \+ ( many_voices, cadential(N) )
    ).

% N does not start with each note of the cantus that it meets, or ends the exercise too soon.
out_of_step(N) :-
    against(N, Firm), cantus(Firm),
    ( \+ struck_with(N, Firm) ; last_note(N), short_of_a_bar(N), \+ short_of_a_bar(Firm) ).

licensed(N) :- many_voices, \+ last_note(N), ( half(N) ; strong(N), lasts(N, 6) ; cadential(N) ).
cadential(N) :- ( whole_bar(N) ; syncope(N, 4) ), next(N, After), ( last_note(After) ; next(After, Last), last_note(Last) ).

short_of_a_bar(N) :- lasts(N, Quarters), quarters_left(N, Left), Quarters < Left.
fills_short_last_bar(N) :-
    bars(Last), metre(Last, Count/Unit), bar_length(Last, Length), Length * Unit < 4 * Count, strong(N), duration(N, Length).
whole_bar(N) :- strong(N), lasts(N, Quarters), quarters_left(N, Quarters).
half(N) :- lasts(N, 2), accented(N).
syncope(N, Quarters) :- quarters_left(N, 2), lasts(N, Quarters).

fits(2, N) :- half(N) ; ( whole_bar(N) ; two_of_three_beats(N) ), next(N, Last), last_note(Last).
fits(3, N) :- lasts(N, 1) ; compound, lasts(N, 2r3).
fits(4, N) :- half(N) ; syncope(N, 4) ; fits(2, N).
fits(5, N) :- half(N) ; whole_bar(N) ; syncope(N, 4) ; syncope(N, 3) ; strong(N), lasts(N, 3) ; two_of_three_beats(N).
fits(5, N) :- lasts(N, 1), on_quarter(N, Number), integer(Number).
fits(5, N) :- eighth(N), on_quarter(N, Number), floor(Number) mod 2 =:= 0.
fits(5, N) :- compound, ( lasts(N, 2r3) ; accented(N), lasts(N, 4r3) ; member(Length, [8r3, 10r3]), syncope(N, Length) ).

compound :- metre(Count/_), Count > 3, Count mod 3 =:= 0.
triple :- metre(Count/_), memberchk(Count, [3, 9]).
two_of_three_beats(N) :- triple, accented(N), lasts(N, 4), \+ tied(N).

% What each species allows.
allows(1, "one note against each note of the cantus").
allows(2, "two equal notes to the bar, or three in triple time").
allows(3, "four equal notes to the bar, or six in triple and compound time").
allows(4, "half bars, or in triple time single beats, with the last of each bar tied over").
allows(5, "in 4/4 halves, quarters, pairs of eighths on a weak quarter, and a half tied over the bar line, and the like in other metres").

message(wrong_rhythm, [N], "The last note, {1}, should start on the downbeat and fill its bar.") :- last_note(N).
message(wrong_rhythm, [N], Text) :-
    voice(N, Voice), species(Voice, Species), allows(Species, Notes),
    format(string(Text), "{1} does not fit the rhythm of species ~d, which has ~w.", [Species, Notes]).
message(wrong_rhythm, "{1} does not fit the rhythm of its species.").
breaks(wrong_rhythm, "A4/2 B4/4 C5/4 | D5; D4 F4", [species(2)]).
breaks(wrong_rhythm, "A4/8 B4/8 C5/4 D5/2 | D5; D4 F4", [species(5)]).
breaks(wrong_rhythm, "A4 A4/2 D5/2 C5; D4 F4 E4", [species(1)]).
keeps(wrong_rhythm, "metre: 3/4; r/4 G4/4 C5/4~ | C5/4 B4/2 | C5/2.; E4/2. D4/2. C4/2.", [species(4)]).
keeps(wrong_rhythm, "A4/2 C5/2 | D5/2; F4 | D4/2", [species(2), cantus_voice(2)]).
keeps(wrong_rhythm, "A4/4 B4/8 C5/8 D5/2~ | D5/2 C5/2 | D5; D4 E4 D4", [species(5)]).

%!  opening_rest
%   Fourth species opens with a half rest. Second and fifth species may, and third species
%   may open with a quarter rest. First species has none. In a choir, a voice may wait a bar longer.
%   Any voice may enter in an upbeat.
forbid(opening_rest, [N]) :-
    cantus_voice(_), species(Voice, Species), voice(N, Voice), counterpoint(N), first_note(N), \+ bar(N, 0),
    memberchk(Species-Rests, [1-[0], 2-[0, 4r3, 2], 3-[0, 2r3, 1], 4-[2, 4], 5-[0, 2r3, 1, 2]]),
    \+ ( ( bar(N, 1) ; many_voices, Species > 1, bar(N, 2) ), on_quarter(N, Number), Rest is Number - 1, memberchk(Rest, Rests) ).

message(opening_rest, [N], Text) :-
    voice(N, Voice), species(Voice, Species),
    memberchk(Species-Entry, [1-"with the cantus", 2-"with the cantus, or after a rest as long as one of its notes",
                              3-"with the cantus, or after a rest as long as one of its notes", 4-"after a rest of half a bar, or a beat in triple time"]),
    format(string(Text), "{1} enters at the wrong time. Species ~d starts ~w.", [Species, Entry]).
message(opening_rest, "{1} enters at the wrong time. Start on the downbeat of the first bar, or after a quarter or a half rest.").
breaks(opening_rest, "D5/2 A4/2~ | A4/2 D5/2 | C5; D4 F4 E4", [species(4)]).
keeps(opening_rest, "upbeat: 1; A4/4 | A4 | C5; D4/4 | F4 | E4", [species(1)]).
keeps(opening_rest, "r/2 A4/2~ | A4/2 D5/2 | C5; D4 F4 E4", [species(4)]).

%!  rest_inside
%   Once it has entered, the counterpoint sings to the end without a rest.
%   In a choir, a chain of syncopes may take breath for half a bar.
forbid(rest_inside, [N]) :- exercise, counterpoint(N), \+ last_note(N), \+ next(N, _), \+ takes_breath(N).
forbid(rest_inside, [N]) :- counterpoint(N), last_note(N), cantus(Last), last_note(Last), \+ against(N, Last).

takes_breath(N) :-
    many_voices, in_species(N, [4]), half(N), \+ strong(N), voice(N, Voice), onset(N, Start), duration(N, Half),
    Again is Start + 2 * Half, sounding(Voice, Again, _).

message(rest_inside, "The {voice 1} rests after {1}. Once it has entered, it sings on to the end.").
breaks(rest_inside, "A4 r G4; D4 F4 E4").
keeps(rest_inside, "A4 A4 G4; D4 F4 E4").

%!  late_entry
%   Entering after a half rest lets the cantus be heard first.
prefer(late_entry, 2, [N]) :- in_species(N, [2, 5]), first_note(N), \+ strong(N).

breaks(late_entry, "r/2 A4/2 | D5; D4 F4").
keeps(late_entry, "D4/2 A4/2 | D5; D4 F4").

%!  broken_chain
%   In fourth species every upbeat is tied over, unless there is no other way.
avoid(broken_chain, Cost, [N]) :-
    in_species(N, [4]), next(N, After), strong(After), \+ last_note(After),
    ( next(Before, N), tied(Before) -> Cost = 6 ; Cost = 10 ).

message(broken_chain, "{1} is not tied over, which breaks the chain of syncopes. Tie it wherever the next bar allows.").
breaks(broken_chain, "r/2 A4/2 | D5/2 C5/2 | B4; D4 F4 G4", [species(4)]).
keeps(broken_chain, "r/2 A4/2~ | A4/2 D5/2 | C5; D4 F4 E4", [species(4)]).

%!  leaping_eighths
%   Eighths come in pairs that move by step.
forbid(leaping_eighths, [A, B]) :- in_species(A, [5]), eighth(A), next(A, B), eighth(B), \+ step(A, B).

message(leaping_eighths, "The eighths {1} and {2} are {interval 1 2} apart. Eighths move by step.").
breaks(leaping_eighths, "A4/4 B4/8 D5/8 A4/2 | G4; D4 E4").
keeps(leaping_eighths, "A4/4 B4/8 C5/8 D5/2 | C5; D4 E4").

%!  abrupt_eighths
%   A pair of eighths is reached and left by step.
avoid(abrupt_eighths, 6, [A, B]) :-
    in_species(A, [5]), next(A, B), \+ step(A, B),
    ( eighth(A) -> \+ eighth(B) ; eighth(B) ).

message(abrupt_eighths, "{1} does not go to {2} by step. Reach and leave the quickest notes by step.").
breaks(abrupt_eighths, "F4/4 B4/8 C5/8 D5/2 | C5; D4 E4").
keeps(abrupt_eighths, "A4/4 B4/8 C5/8 D5/2 | C5; D4 E4").

%!  busy_eighths
%   Eighths are an ornament, and lose their effect when only one note parts two pairs.
avoid(busy_eighths, 4, [A, B]) :-
    in_species(A, [5]), eighth(A), next(A, Between), \+ eighth(Between), next(Between, B), eighth(B).

message(busy_eighths, "Eighths return at {2}, soon after those that end on {1}. Keep them for an ornament now and then.").
breaks(busy_eighths, "A4/4 B4/8 C5/8 D5/2~ | D5/4 C5/8 B4/8 C5/2 | D5; D4 E4 D4").
keeps(busy_eighths, "A4/4 B4/8 C5/8 D5/2 | C5/4 B4/4 G4/2 | A4; D4 E4 D4").

%!  syncope
%   Ties over the bar line give fifth species its flow.
prefer(syncope, 0.75, [N]) :- in_species(N, [5]), tied(N).

breaks(syncope, "r/2 A4/2~ | A4/4 B4/4 C5/4 D5/4 | E5; D4 F4 E4").
keeps(syncope, "r/2 G4/2 | A4/4 B4/4 C5/4 D5/4 | E5; E4 F4 E4").

%!  ornament
%   A pair of eighths that falls from a tied note is the typical ornament of fifth species.
prefer(ornament, 1.75, [Held, N]) :-
    in_species(Held, [5]), tied(Held), next(Held, N), eighth(N), \+ hurried(N), steps(Held, N, -1).

% In 3/4, the eighths of fifth species would be sixteenths.
hurried(N) :- triple, duration(N, Length), Length < 1r2.

breaks(ornament, "r/2 D5/2~ | D5/4 C5/8 B4/8 C5/2 | D5; F4 E4 D4").
keeps(ornament, "r/2 D5/2~ | D5/4 G4/4 C5/2 | D5; F4 E4 D4").

%!  halting_bar
%   A half note that ends a bar after quicker notes should be tied over, or the line stops short.
avoid(halting_bar, 2.5, [N]) :-
    exercise, in_species(N, [5]), half(N), \+ strong(N), next(Before, N), lasts(Before, Quarters), Quarters =< 1,
    next(N, After), strong(After), \+ last_note(After).

message(halting_bar, "The line stops short on {1}, a long note after quicker ones. Tie it over, or keep moving.").
breaks(halting_bar, "F4/4 G4/4 A4/2 | G4/2 C5/2 | D5; D4 E4 D4").
keeps(halting_bar, "F4/4 G4/4 A4/2~ | A4/2 G4/2 | F4; D4 E4 D4").

%!  plain_bar
%   In fifth species, a whole note, or two halves with no tie onward, falls back into an earlier species.
avoid(plain_bar, 2, [N]) :-
    exercise, in_species(N, [5]), next(N, After), \+ last_note(After),
    (   whole_bar(N)
    ;   half(N), \+ strong(N), next(Before, N), ( half(Before) ; lasts(Before, 4) )
    ).
:- quiet(plain_bar).

message(plain_bar, "The bar with {1} has only plain notes.").
breaks(plain_bar, "F4/2 A4/2 | G4/2 C5/2 | D5; D4 E4 D4", [species(5)]).
keeps(plain_bar, "F4/2 A4/4 B4/4 | G4/2 C5/2 | D5; D4 E4 D4", [species(5)]).

%!  same_rhythm
%   In fifth species, three ties in a row should not be reached in the same rhythm.
avoid(same_rhythm, 2.5, [A, C]) :-
    in_species(A, [5]), tie_to_tie(A, Lengths, B), tie_to_tie(B, Lengths, C).

% From one tied note to the next, at most a bar later, the notes have these lengths.
tie_to_tie(A, Lengths, B) :-
    member(Lengths, [[4], [3, 1], [3, 1r2, 1r2]]), tied(A), have_lengths(A, Lengths, B), tied(B).

have_lengths(N, [], N).
have_lengths(N, [Length | Rest], End) :- lasts(N, Length), next(N, After), have_lengths(After, Rest, End).

message(same_rhythm, "From the tied {1} on, two bars in a row have the same rhythm. Vary one of them.").
breaks(same_rhythm, "r/2 A4/2~ | A4/4 F4/4 D5/2~ | D5/4 G4/4 C5/2~ | C5/2 B4/2 | C5; D4 F4 E4 D4 C4").
keeps(same_rhythm, "r/2 A4/2~ | A4/4 F4/4 D5/2~ | D5/2 C5/2~ | C5/2 B4/2 | C5; D4 F4 E4 D4 C4").

%!  endless_quarters
%   In fifth species, two whole bars of quarters in a row fall back into third species.
avoid(endless_quarters, 1.5, [A, B]) :-
    in_species(A, [5]), strong(A), have_lengths(A, [1, 1, 1, 1, 1, 1, 1], B), quarter(B).

message(endless_quarters, "Eight quarters in a row run from {1} to {2}, as in third species. Put a half note or a tie among them.").
breaks(endless_quarters, "D4/4 E4/4 F4/4 G4/4 | A4/4 B4/4 C5/4 D5/4 | E5", [species(5)]).
keeps(endless_quarters, "D4/4 E4/4 F4/4 G4/4 | A4/4 B4/4 C5/2 | D5", [species(5)]).
