% The contour of a pitched chant.
title("Small").
range(f4, a4).
text("Al-le-lú-ia a-men").
contour("o(f4)-oh-oll-ol ohh-ol(f4)").
