% The plan of a fugue in three voices, section by section.
%
% The first voice is the one that suits the subject's register, and the second and third enter after it.

title("Fugue").

instrument(soprano, oboe).
instrument(alto, clarinet).
instrument(bass, bassoon).

% The exposition, with a short link back to the tonic.
entry(first, subject, tonic).
entry(second, answer, tonic).
episode(2, tail, [second, first]).
entry(third, subject, tonic).

% Episodes lead to entries in related keys.
episode(6, head, [soprano, alto]).
entry(second, subject, relative).
episode(4, countersubject, [bass, soprano]).
entry(first, subject, subdominant).
episode(4, tail, [alto, bass]).

% The return, and the close.
stretto(second, third).
episode(4, head, [alto, soprano]).
cadence.
