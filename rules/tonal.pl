% Any texture in a major or minor key: it only has to end at home.

:- extends('topics/harmony.pl').
