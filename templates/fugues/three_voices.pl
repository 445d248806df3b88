% The plan of a fugue in three voices, section by section.
%
% The first voice is the one that suits the subject's register, and the second and third enter after it.

title("Fugue").
voice_count(3).

instrument(soprano, oboe).
instrument(alto, clarinet).
instrument(bass, bassoon).

% The exposition, with a short link back to the tonic.
entry(first, subject, tonic).
entry(second, answer, tonic).
episode(2, tail, [second, first]).
entry(third, subject, tonic).

% A cadence in the relative key, and a fresh start in two voices while the third rests.
episode(3, head, [soprano, alto]).
cadence(relative).
entry(second, subject, relative, 1).
episode(4, countersubject, [third, second], 0).

% Entries in other keys, the second of them upside down, and a cadence in the dominant.
entry(first, subject, subdominant).
episode(4, tail, [second, first]).
entry(third, inversion, dominant, 1).
cadence(dominant).

% The return: a stretto, the subject at half its speed, and the close over a pedal.
stretto(second, third).
episode(2, countersubject, [alto, soprano], 0).
entry(bass, augmentation, tonic).
pedal(4, head, [soprano, alto, alto, soprano]).
cadence.
