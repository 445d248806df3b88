:- module(cantus_firmi, [cantus_firmus/4]).

/** <module> The cantus firmi of Fux's Gradus ad Parnassum (1725)
*/

%!  cantus_firmus(?Name, ?Final, ?Mode, ?Pitches)
cantus_firmus(fux_dorian, d, dorian, [d4, f4, e4, d4, g4, f4, a4, g4, f4, e4, d4]).
cantus_firmus(fux_phrygian, e, phrygian, [e4, c4, d4, c4, a3, a4, g4, e4, f4, e4]).
cantus_firmus(fux_lydian, f, lydian, [f3, g3, a3, f3, d3, e3, f3, c4, a3, f3, g3, f3]).
cantus_firmus(fux_mixolydian, g, mixolydian,
              [g3, c4, b3, g3, c4, e4, d4, g4, e4, c4, d4, b3, a3, g3]).
cantus_firmus(fux_aeolian, a, aeolian, [a3, c4, b3, d4, c4, e4, f4, e4, d4, c4, b3, a3]).
cantus_firmus(fux_ionian, c, ionian, [c4, e4, f4, g4, e4, a4, g4, e4, f4, e4, d4, c4]).
cantus_firmus(fux_ionian_short, c, ionian, [c4, d4, f4, e4, g4, f4, e4, d4, c4]).
