"""The default time limit, and the bounds of the numbers that commands take."""

import math

from discant.errors import InputError

TIME_LIMIT = 120.0
MOST_RESULTS = 1_000_000


def check_numbers(**numbers: float | None) -> None:
    for name, number in numbers.items():
        least = 0 if name in ("min_distance", "seed") else 1e-9
        most = MOST_RESULTS if name in ("top", "sample") else math.inf
        if number is not None and not least <= number <= most:
            bounds = ("above 0" if least else "0 or more") + (
                f" and at most {most:,}" if most < math.inf else ""
            )
            raise InputError(f"{name.replace('_', ' ')} must be {bounds}, not {number}")
