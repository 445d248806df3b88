"""The `discant` command."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from discant.cli.arguments import parser
from discant.cli.terminal import complain
from discant.errors import DiscantError
from discant.prolog.worker import prolog

_MODULES = {"count": "solve", "repair": "solve", "template": "chant"}
INTERRUPTED, PIPE_CLOSED = 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would take Prolog's core
    gc.set_threshold(200_000)  # compiling rules makes many small objects and no cycles
    sys.set_int_max_str_digits(0)  # counts run to thousands of digits
    try:
        command = options.command.replace("-", "_")
        if command not in ("train", "convert", "patterns"):
            with prolog():  # starts while the command's modules load
                pass
        module = import_module(f"discant.cli.{_MODULES.get(command, command)}")
        status: int = getattr(module, f"run_{command}")(options)
        sys.stdout.flush()
    except DiscantError as error:
        complain(str(error))
        return error.exit_status
    except MemoryError:
        complain("out of memory; give more notes, fewer bars or a narrower range")
        return 3
    except KeyboardInterrupt:
        complain("interrupted")
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    return status
