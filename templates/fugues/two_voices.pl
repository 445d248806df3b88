% The plan of a fugue in two voices, section by section.
%
% The first voice is the one that suits the subject's register.

title("Fugue").
voice_count(2).

instrument(soprano, oboe).
instrument(bass, bassoon).

% The exposition.
entry(first, subject, tonic).
entry(second, answer, tonic).

% A cadence in the relative key, and both voices have the subject there.
episode(4, head, [first, second]).
cadence(relative).
entry(first, subject, relative).
entry(second, answer, relative).

% Entries in other keys, the second of them upside down, and a cadence in the dominant.
episode(4, countersubject, [first, second]).
entry(first, subject, subdominant).
episode(4, tail, [first]).
entry(second, inversion, dominant).
cadence(dominant).

% The return: a stretto, the subject at half its speed, and the close over a pedal.
stretto(first, second).
episode(2, countersubject, [soprano]).
entry(bass, augmentation, tonic).
pedal(4, head, [soprano]).
cadence.
