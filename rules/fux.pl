% Species counterpoint in two or more voices, as Fux writes it in Gradus ad Parnassum.
%
% What he never does is an error. Textbook rules that his own solutions break are
% warnings with a cost in bits, and what makes a line worth singing is a gain.

:- species_counterpoint.

:- extends('topics/mode.pl').
:- extends('topics/melody.pl').
:- extends('topics/line.pl').
:- extends('topics/motion.pl').
:- extends('topics/dissonance.pl').
:- extends('topics/rhythm.pl').
:- extends('topics/cadence.pl').
:- extends('topics/chords.pl').
:- extends('topics/cantus.pl').

% A teacher's file may have rules of its own by these names.
:- replaceable([overlap, near_parallels, leap_to_unison, looping, treading]).
