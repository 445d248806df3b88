% For `vary`: a melody in the major is recast in the dorian mode, and the minor has no leading note.

:- extends(melody).

parallel_mode(major, dorian).
parallel_mode(minor, major).

% This replaces the harmonic minor's raised seventh.
scale_alteration(minor, 7, 0).
