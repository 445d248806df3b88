% A sacrificium in three parts, each followed by the repetendum (I-R-II-R-III-R). The third lies higher,
% as in a Gregorian offertory. The text is from Exodus 24. The contour is invented: it is not from León.

title("Sanctificavit Moyses").
range(d4, d5).
range(third, g4, g5).

% I
text("Sanc-ti-fi-ca-vit Mo-y-ses al-ta-re Do-mi-no").
contour("o(g4)-oh-o-ohl.ohh-ol ohhl.oh-ol-ohl oh-[turn: ohl.ohhl.oll.oh]-ol ohh.oll-ohl-ol").

% R
text("in o-do-rem su-a-vi-ta-tis al-le-lu-ia").
contour("[r: o oh-ohhl.ol-ol o-oh-ohl-ohh.oll.oh-ol oh-ohl-[turn]-[melisma: ohh.oll.ohl.oh.oll].[melisma].ohl(g4)]").

% II
text("Of-fe-rens su-per il-lud ho-lo-cau-sta et im-mo-lans vic-ti-mas").
contour("ohl.oh-o-ol oh-o ohhl-ol o-oh-[turn]-ol o ohh-ol-ohl ohhl.oll-oh-ol").

text("in o-do-rem su-a-vi-ta-tis al-le-lu-ia").
contour("[r]").

% III
text("Fe-cit sa-cri-fi-ci-um ves-per-ti-num Do-mi-no De-o").
contour("[third: ohh.ohl-o oh-e-ohhl.oh-ol-ol o-oh-[climb: ohh.ol.ohh.oll].[climb].ohl-ol ohl.oh-o-oll ohhl.oll-ol]").

text("in o-do-rem su-a-vi-ta-tis al-le-lu-ia").
contour("[r]").

%!  wide_leap
%   The melody leaps no further than a fifth.
forbid(wide_leap, [A, B]) :- next(A, B), steps(A, B, Steps), abs(Steps) > 4.
