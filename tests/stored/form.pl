title("In the form of score").
metre(4/4).
key(c, major).
bars(4).
density(6).

span(a, 1, 2).
span(a, 3, 4).

phrase_end(4:1, 4).
