% The rhythms that today's schools add to those of Fux.

:- extends('../topics/rhythm.pl').

:- weight(opening_rest, 5).
:- weight(leaping_eighths, 9).

% Three notes to the bar, or six; in triple time also a long note and a short one; and one tie in first species.
usual_today(N) :- in_species(N, [2]), ( lasts(N, 4r3) ; two_of_three_beats(N) ).
usual_today(N) :- in_species(N, [3]), ( lasts(N, 2r3) ; triple, half(N) ).
usual_today(N) :- in_species(N, [4, 5]), triple, accented(N), lasts(N, Length), memberchk(Length, [3, 4, 5, 6]).
usual_today(N) :- in_species(N, [1]), strong(N), tied(N), quarters_left(N, Bar), Two is 2 * Bar, lasts(N, Two).
usual_today(N) :- last_note(N), strong(N).
usual_today(N) :- leads_to_close(N), accented(N), lasts(N, Length), Length >= 2, \+ in_species(N, [1]).

% Any other rhythm in the last bar but one, or in fifth species, as long as it has no very short notes.
liberty(N) :- ( leads_to_close(N) ; in_species(N, [5]), \+ last_note(N) ), lasts(N, Length), Length >= 1r3.

leads_to_close(N) :- counterpoint(N), \+ last_note(N), ( in_cadence(N) ; tied(N), next(N, After), in_cadence(After) ).

allow(wrong_rhythm, [N]) :- counterpoint(N), ( usual_today(N) ; liberty(N) ).
breaks(wrong_rhythm, "A4/2 B4/4 C5/4 | D5/2 A4/2 | B4/2 C#5/2 | D5; D4 F4 E4 D4", [species(2)]).
keeps(wrong_rhythm, "C5 B4 A4~ A4 C5 B4 C5; cantus: C4 D4 F4 D4 E4 D4 C4").

%!  free_rhythm
%   Some schools allow other rhythms at the cadence, and in fifth species.
avoid(free_rhythm, 4, [N]) :-
    exercise, species(Voice, Species), voice(N, Voice), counterpoint(N), liberty(N), \+ usual_today(N),
    ( Species == 1 -> out_of_step(N), \+ licensed(N) ; \+ fits(Species, N) ).

message(free_rhythm, [N], Text) :-
    voice(N, Voice), species(Voice, Species), allows(Species, Notes),
    format(string(Text), "The rhythm at {1} is freer than some schools allow. Strictly, species ~d has ~w.", [Species, Notes]).
breaks(free_rhythm, "A4/4. B4/8 C5/2 | B4/2 C#5/2 | D5; F4 E4 D4", [species(5)]).
keeps(free_rhythm, "A4/4 B4/4 C5/2 | B4/2 C#5/2 | D5; F4 E4 D4", [species(5)]).

%!  ties_in_first_species
%   First species has one tie at most.
at_most(ties_in_first_species, 1, [N]) :- two_voices, in_species(N, [1]), tied(N), \+ last_note(N).
:- weight(ties_in_first_species, 4).

message(ties_in_first_species, "{1} is one of several tied notes. First species moves with the cantus, and has one tie at most.").
breaks(ties_in_first_species, "G4~ G4 A4~ A4 B4 C5; cantus: C4 E4 F4 C4 D4 C4").
keeps(ties_in_first_species, "C5 B4 A4~ A4 B4 C5; cantus: C4 D4 F4 C4 D4 C4").
