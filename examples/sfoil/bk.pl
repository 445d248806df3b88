% Thirteen notes of C major, twelve intervals and three qualities.

height(c4, 60). height(d4, 62). height(e4, 64). height(f4, 65). height(g4, 67). height(a4, 69). height(b4, 71).
height(c5, 72). height(d5, 74). height(e5, 76). height(f5, 77). height(g5, 79). height(a5, 81).

span(0, unison). span(1, minor_second). span(2, major_second). span(3, minor_third). span(4, major_third).
span(5, fourth). span(6, tritone). span(7, fifth). span(8, minor_sixth). span(9, major_sixth).
span(10, seventh). span(11, seventh). span(12, octave).

% Notes more than an octave apart have no interval.
is_interval(A, B, Interval) :- height(A, X), height(B, Y), Span is abs(Y - X), span(Span, Interval).

% B is higher than A.
is_interval1(A, B, Interval) :- height(A, X), height(B, Y), Y > X, Span is Y - X, span(Span, Interval).

is_quality(unison, perfect). is_quality(fifth, perfect). is_quality(octave, perfect).
is_quality(minor_third, imperfect). is_quality(major_third, imperfect).
is_quality(minor_sixth, imperfect). is_quality(major_sixth, imperfect).
is_quality(minor_second, dissonant). is_quality(major_second, dissonant). is_quality(fourth, dissonant).
is_quality(tritone, dissonant). is_quality(seventh, dissonant).
