"""The worker process: SWI-Prolog, through pyswip, serving requests on standard input and output.

It runs as a script in the knowledge base's folder, so that no path is ever quoted for Prolog.
"""

import resource
from contextlib import suppress

from pyswip import Prolog

MOST_BYTES = 2 * 2**30
"""Prolog limits its stacks, but not the atoms that a runaway rule builds."""

if __name__ == "__main__":
    with suppress(ValueError):  # the system's own limit is lower
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    list(Prolog.query("set_prolog_flag(optimise, true), use_module(server), serve"))
