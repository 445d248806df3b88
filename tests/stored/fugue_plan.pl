title("Fughetta").
instrument(soprano, flute).
instrument(alto, viola).
instrument(bass, cello).

entry(bass, subject, tonic).
entry(alto, answer, tonic).
entry(soprano, subject, tonic).
episode(2, head, [alto, soprano]).
cadence.
