"""The worker process: SWI-Prolog, through pyswip, serving requests on standard input and output."""

import ctypes
import os
import resource
from contextlib import suppress

from discant.prolog.compiled import Installation, compile_in_background, opened_state, state_entry
from discant.prolog.folders import KNOWLEDGE_BASE

MOST_BYTES = 2 * 2**30
"""Prolog limits its stacks, but not the atoms that a runaway rule builds."""


def serve() -> None:
    """It works in the knowledge base's folder, so that no path is ever quoted for Prolog."""
    os.environ["LC_ALL"] = "C.UTF-8"
    try:
        entry = state_entry()
    except (OSError, RuntimeError):  # such as a user without a home
        entry = None
    os.chdir(KNOWLEDGE_BASE)
    if state := entry and opened_state(entry):
        _start_from(*state)
    from pyswip import Prolog, core

    if entry and not state:
        compile_in_background(entry, Installation(core._path, core.SWI_HOME_DIR or ""))
    with suppress(ValueError):  # the system's own limit is lower
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    loading = "true" if state else "use_module(server)"
    list(Prolog.query(f"set_prolog_flag(optimise, true), {loading}, server:serve"))


def _start_from(installation: Installation, descriptor: int) -> None:
    """pyswip cannot name a saved state, but it takes over a Prolog that has been started."""
    global _arguments  # Prolog goes on pointing at them
    os.environ.update(installation.variables)
    words = ["./", "-x", f"/dev/fd/{descriptor}", "-q", "--nosignals", f"--home={installation.home}"]
    _arguments = (ctypes.c_char_p * (len(words) + 1))(*map(os.fsencode, words), None)
    ctypes.CDLL(installation.library, mode=ctypes.RTLD_GLOBAL).PL_initialise(len(words), _arguments)


_arguments: object = None

if __name__ == "__main__":
    serve()
