% Four-part harmony as the textbooks teach it, in major and minor keys.
%
% What they all forbid is an error, and what they advise against is a warning with a
% cost in bits. Gains only rank the correct ways of writing a passage.

:- tonal.

:- extends('harmony/voices.pl').
:- extends('harmony/motion.pl').
:- extends('harmony/labels.pl').
:- extends('harmony/doubling.pl').
:- extends('harmony/tendencies.pl').
:- extends('harmony/progression.pl').
:- extends('harmony/flow.pl').
