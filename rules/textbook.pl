% Species counterpoint as it is taught today, in major and minor keys.
%
% The schools of Salzer and Schachter, of Kennan, and of Gallon and Bitsch differ in much. What all of them
% forbid is an error. What only some of them forbid is a warning, and the rest of fux's rules still hold.

:- extends(fux).
:- tonal.

:- extends('textbook/dissonance.pl').
:- extends('textbook/melody.pl').
:- extends('textbook/motion.pl').
:- extends('textbook/rhythm.pl').
:- extends('textbook/cadence.pl').
:- extends('textbook/key.pl').
