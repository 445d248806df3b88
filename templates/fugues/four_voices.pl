% The plan of a fugue in four voices, section by section.
%
% The first voice is the one that suits the subject's register, and the others enter after it.
% All four sound together at the end of the exposition, in the cadences and at the close.

title("Fugue").
voice_count(4).

instrument(soprano, oboe).
instrument(alto, clarinet).
instrument(tenor, horn).
instrument(bass, bassoon).

% The exposition, with a short link back to the tonic.
entry(first, subject, tonic).
entry(second, answer, tonic).
episode(2, tail, [second, first]).
entry(third, subject, tonic).
entry(fourth, answer, tonic).

% A cadence in the relative key, and a fresh start in two voices.
episode(3, head, [soprano, alto], 1).
cadence(relative).
entry(second, subject, relative, 1).
episode(4, countersubject, [fourth, second], 0).

% Entries in other keys, the second of them upside down, and a cadence in the dominant.
entry(first, subject, subdominant, 2).
episode(4, tail, [second, first], 1).
entry(third, inversion, dominant, 2).
cadence(dominant).

% The return: a stretto, the subject at half its speed, and the close over a pedal.
stretto(second, fourth).
episode(2, countersubject, [alto, soprano], 1).
entry(bass, augmentation, tonic).
pedal(4, head, [soprano, tenor, alto]).
cadence.
