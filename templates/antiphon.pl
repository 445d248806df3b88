% A short antiphon, to show each part of the notation. The contour is invented: it is not from León.

title("Benedictus Dominus").
range(c4, d5).
range(verse, f4, d5).

text("Be-ne-dic-tus Do-mi-nus De-us Is-ra-el").
contour("o(d4)-oh-ohl.oh-o [close: oh-ohl-ol] [verse: ohhl-ol] [close]").

% Shared variables tie single notes: the verse starts on the pitch that ends the first word.
event(9, [pitch:A]), event(17, [pitch:A, range(f4, a4)]).
fixed(29, d4).

%!  wide_leap
%   The melody leaps no further than a fourth.
forbid(wide_leap, [A, B]) :- next(A, B), steps(A, B, Steps), abs(Steps) > 3.
