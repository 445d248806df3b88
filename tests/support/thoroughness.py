"""The slowest tests take a sample of their cases, or all of them when DISCANT_THOROUGH is set."""

import os

THOROUGH = bool(os.environ.get("DISCANT_THOROUGH"))


def sampled(cases, every):
    return list(cases)[:: 1 if THOROUGH else every]
