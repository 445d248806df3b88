% A sixteen-bar mazurka: a period whose halves start alike, a middle on a repeated figure, and the close again.

title("Mazurka").
metre(3/4).
bars(16).

span(head, 1, 2).
span(head, 5, 6).
span(answer, 5, 8).
span(answer, 13, 16).
span(middle, 9, 9).
span(middle, 11, 11).

phrase_end(4, 1).
phrase_end(8:2).
phrase_end(12, 1).
