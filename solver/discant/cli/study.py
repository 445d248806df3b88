"""`discant study`: two folders are served, and a file of answers is reported on."""

import json
import shlex
from contextlib import suppress
from typing import Any

import discant
from discant.cli.browser import open_in_browser
from discant.cli.terminal import complain, flush, say, show
from discant.errors import InputError
from discant.formats.wording import plural
from discant.views.saving import output_of, save
from discant.views.study import json_form, lines


def run_study(as_json: bool, answers: str, output: str | None = None, **given: Any) -> int:
    if "made" not in given:
        return _report(as_json, answers, output, **given)
    if "exclusions" in given:
        raise InputError("--no-exclusions is for the report: discant study answers.csv --no-exclusions")
    if output is None:
        raise InputError("say where the answers go, as in -o answers.csv")
    return _serve(as_json, answers, output, **given)


def _report(as_json: bool, answers: str, output: str | None, exclusions: bool = True, **others: Any) -> int:
    if others:
        raise InputError(f"--{min(others).replace('_', '-')} is for serving a test, which takes two folders")
    found = discant.study(answers, exclusions=exclusions)
    if target := output_of(output, (".html", ".json")):
        save(target, found, lambda: json.dumps(json_form(found)) + "\n", scores={})
    show(json_form(found) if as_json else lines(found))
    return 0


def _serve(as_json: bool, real: str, output: str, no_browser: bool = False, **given: Any) -> int:
    with (
        discant.serve_study(real, output=output, on_trouble=complain, **given) as server,
        suppress(KeyboardInterrupt),
    ):
        if as_json:
            show({"url": server.url, "stimuli": server.stimuli, "remarks": server.remarks})
        else:
            say(server.url)
            for remark in server.remarks:
                complain(f"note: {remark}")
            complain(
                f"serving {plural(len(server.stimuli), 'piece')} until Ctrl-C; "
                f"for the report, run: discant study {shlex.quote(output)}"
            )
        flush()
        if not no_browser:
            open_in_browser(server.url)
        server.serve_forever()
    return 0
