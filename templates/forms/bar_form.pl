% A chorale in bar form, AAB: two phrases, the same again, and three new ones. The last closes as A does.

title("Chorale").
metre(4/4).
upbeat(1).
bars(14).

span(a, 1, 4).
span(a, 5, 8).
span(close, 3:4, 4:4).
span(close, 13:4, 14:4).

phrase_end(2:3, 1).
phrase_end(4:3, 1).
phrase_end(10:3, 1).
phrase_end(12:3, 1).
