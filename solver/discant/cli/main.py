"""The `discant` command."""

import atexit
import io
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from importlib import import_module
from pathlib import Path
from threading import Thread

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

_WITH_OWN_MODULE = ("analyse", "check", "query", "study", "vary", "workbench")
_WITHOUT_ARRAYS = ("check", "query", "convert")
_SEARCHING = ("solve", "count", "why_not", "repair")
INTERRUPTED, PIPE_CLOSED = 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    replace_closed_streams()
    if arguments is not None:
        return _exit_status(arguments, is_whole_process=False)
    statuses: list[int] = []
    atexit.register(_end_at_once, statuses)  # handlers that are registered later run before it
    statuses.append(_exit_status(sys.argv[1:], is_whole_process=True))
    return statuses[0]


def _end_at_once(statuses: Sequence[int]) -> None:
    """Python would first take every module and object apart. After a crash it still does."""
    if statuses:
        with suppress(OutputLost):
            flush()
        os._exit(statuses[0])


def _exit_status(arguments: Sequence[str], is_whole_process: bool) -> int:
    try:
        try:
            return _run(arguments, is_whole_process)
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
    if command not in ("train", "convert", "patterns", "originality", "study"):
        start_prolog_early(may_fork=is_whole_process)
    if is_whole_process and command not in _WITHOUT_ARRAYS:
        keep_freed_arrays()
    if is_whole_process and command in _SEARCHING and "rules" not in given:
        _load_usual_rules_meanwhile()
    module = import_module(f"discant.cli.{command if command in _WITH_OWN_MODULE else 'commands'}")
    if "cantus_voice" in given:
        from discant.setting.options import parse_cantus_voice

        given["cantus_voice"] = parse_cantus_voice(given["cantus_voice"])
    with one_job(), showing_rule_warnings():
        if "-" in arguments:
            require_input()
        note_input(Path("/dev/stdin"))
        status: int = getattr(module, f"run_{command}")(**given)
    return status


def _load_usual_rules_meanwhile() -> None:
    """Prolog has a core to itself while NumPy and the engines are imported."""
    from discant.prolog.rule_files import load_rules
    from discant.prolog.worker import prolog
    from discant.setting.options import Options

    def load() -> None:
        with suppress(DiscantError), prolog() as worker:  # the command will meet the same error
            load_rules(worker, Options.rules)

    Thread(target=load, daemon=True).start()
