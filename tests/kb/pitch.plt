:- use_module(library(plunit)).
:- use_module('../../kb/pitch').
:- use_module('../../kb/modes').
:- use_module('../../kb/rhythms').
:- use_module('../../kb/cantus_firmi').

:- begin_tests(pitch).

test(spelling_decides_the_interval, Names == [aug4, dim5, aug1, dim2]) :-
    maplist(interval_between, [f4, b3, c4, cs4], [b4, f4, cs4, db4], Names).

test(compound_intervals_lose_their_octaves, Names == [p5, p8, p1, min3]) :-
    maplist(simple_interval_between, [d4, d4, d4, d4], [a5, d6, d4, f5], Names).

test(the_fourth_is_dissonant, Kinds == [dissonant, perfect, imperfect, dissonant]) :-
    maplist(kind_of_sound, [c4, c4, c4, c4], [f4, g4, ab4, gs4], Kinds).

test(octaves_change_between_b_and_c, Numbers == [60, 59]) :- maplist(midi_of, [bs3, cb4], Numbers).

test(only_real_intervals_have_names, Names == [p12, min2, aaug4]) :-
    include(is_interval, [p12, p3, min2, min5, m3, aaug4, dim1, maj0], Names).

:- end_tests(pitch).

:- begin_tests(modes).

test(a_transposed_mode, all(Scale == [[g, a, bb, c, d, e, f]])) :- mode_scale(g, dorian, Scale).

test(a_scale_names_its_mode, all(Mode == [aeolian, minor])) :- mode_scale(a, Mode, [a, b, c, d, e, f, g]).

test(ficta, Standings == [natural, cadence, anywhere, chord]) :-
    maplist(standing(d, dorian), [b4, cs5, bb4, fs4], Standings).

test(phrygian_has_no_leading_note, Standing == foreign) :- standing(e, phrygian, ds5, Standing).

test(each_cantus_is_in_its_mode, forall(cantus_firmus(_, Final, Mode, Pitches))) :-
    forall(member(Pitch, Pitches), standing(Final, Mode, Pitch, natural)).

:- end_tests(modes).

:- begin_tests(rhythms).

test(every_rhythm_fills_its_bar,
     [forall(( member(Metre-Length, [4/4-4, 3/2-6, 6/8-3]), bar_rhythm(_, Metre, _, Rhythm) )), Total == Length]) :-
    foldl([Cell, Sum0, Sum]>>(( Cell =.. [_, Part] -> true ; Part = Cell ), Sum is Sum0 + Part), Rhythm, 0, Total).

:- end_tests(rhythms).
