% A responsory: initium, repetendum, verse, and the repetendum again (I-R-V-R).
% The text is from the first chapter of John. The contour is invented: it is not from León.

title("Fuit homo missus a Deo").
range(c4, d5).
range(verse, e4, d5).

% Initium
text("Fu-it ho-mo mis-sus a De-o cu-i no-men e-rat Io-han-nes").
contour("o(d4)-oh ohl.oh-ol ohhl.oh-o oh [cadence: ohl.ohhl.ol-ohl]").
contour("o-oh ohh.oll-ol oh-ohl oh-ohl.ohh.oll-ol").

% Repetendum
text("ut om-nes cre-de-rent per il-lum").
contour("[r: o ohh-ol oh-ohhl.ohl.oh-oll ohl [cadence]]").

% Verse, on a reciting tone
text("Hic ve-nit in tes-ti-mo-ni-um ut tes-ti-mo-ni-um per-hi-be-ret de lu-mi-ne").
contour("[verse: o(a4) ohl-ol oh e-e-ohl-ol-oh o e-e-oh-ol-e o-oh-ohl-ol oh ohhl.ol-oh-oll]").

text("ut om-nes cre-de-rent per il-lum").
contour("[r](d4)").

%!  wide_leap
%   The melody leaps no further than a fifth.
forbid(wide_leap, [A, B]) :- next(A, B), steps(A, B, Steps), abs(Steps) > 4.
