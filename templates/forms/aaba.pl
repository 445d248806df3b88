% Song form in sixteen bars. It names no metre, and takes the corpus's.

title("Song").
bars(16).

span(a, 1, 4).
span(a, 5, 8).
span(b, 9, 12).
span(a, 13, 16).

phrase_end(4).
phrase_end(12).
