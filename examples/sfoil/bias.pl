type(segment, (note, note, note, note)).
type(bad, (note, note, note, note)).

body_pred(is_interval, 3).
body_pred(is_interval1, 3).
body_pred(is_quality, 2).
type(is_interval, (note, note, interval)).
type(is_interval1, (note, note, interval)).
type(is_quality, (interval, quality)).

max_vars(9).
max_body(12).
