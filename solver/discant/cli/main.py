"""The `discant` command."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path

from discant.cli.arguments import parser
from discant.cli.terminal import (
    OutputLost,
    complain,
    flush,
    put,
    replace_closed_streams,
    require_input,
    showing_rule_warnings,
)
from discant.errors import DiscantError, InputError, LimitReached
from discant.formats.inputs import note_input, one_job
from discant.memory import collect_seldom, keep_freed_arrays
from discant.prolog.process import start_prolog_early

_WITH_OWN_MODULE = ("check", "query", "vary")
_WITHOUT_ARRAYS = ("check", "query", "convert")
INTERRUPTED, PIPE_CLOSED = 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    replace_closed_streams()
    try:
        try:
            return _run(sys.argv[1:] if arguments is None else arguments, is_whole_process=arguments is None)
        except DiscantError as error:
            complain(str(error))
            return error.exit_status
        except MemoryError:
            complain("out of memory; give more notes, fewer bars or a narrower range")
            return LimitReached.exit_status
        except KeyboardInterrupt:
            complain("interrupted")
            return INTERRUPTED
        except OSError as error:
            flush()
            complain(f"{error.filename or 'reading or writing failed'}: {error.strerror or error}")
            return InputError.exit_status
        finally:
            flush()
    except OutputLost as lost:
        if isinstance(lost.__cause__, BrokenPipeError):
            return PIPE_CLOSED
        complain(str(lost))
        return InputError.exit_status


def _run(arguments: Sequence[str], is_whole_process: bool) -> int:
    try:
        with redirect_stdout(help_text := io.StringIO()):  # argparse would hide a failure to write it
            given = vars(parser(*arguments[:1]).parse_args(arguments))
    finally:
        put([help_text.getvalue()] if help_text.tell() else [])
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would take Prolog's core
    collect_seldom()
    sys.set_int_max_str_digits(0)  # counts run to thousands of digits
    command = given.pop("command").replace("-", "_")
    if command not in ("train", "convert", "patterns"):
        start_prolog_early(may_fork=is_whole_process)
    if is_whole_process and command not in _WITHOUT_ARRAYS:
        keep_freed_arrays()
    module = import_module(f"discant.cli.{command if command in _WITH_OWN_MODULE else 'commands'}")
    if "cantus_voice" in given:
        from discant.setting.options import parse_cantus_voice

        given["cantus_voice"] = parse_cantus_voice(given["cantus_voice"])
    with one_job(), showing_rule_warnings():
        if "-" in arguments:
            require_input()
        note_input(Path("/dev/stdin"))
        status: int = getattr(module, f"run_{command}")(**given)
    if is_whole_process:
        gc.freeze()  # or Python would search all that is left for cycles as it ends
    return status
