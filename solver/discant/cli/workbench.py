"""`discant workbench`."""

from contextlib import suppress
from typing import Any

from discant.cli.browser import open_in_browser
from discant.cli.terminal import complain, flush, say, show
from discant.server.workbench.api import workbench


def run_workbench(as_json: bool, no_browser: bool = False, **given: Any) -> int:
    with workbench(**given) as server, suppress(KeyboardInterrupt):
        if as_json:
            show({"url": server.url, "teacher_url": server.teacher_url})
        elif server.teacher_url:
            say(f"For the students: {server.url}\nFor you alone:    {server.teacher_url}")
        else:
            say(server.url)
        flush()
        if not no_browser:
            complain("leave this running while the workbench is in use, and end it with Ctrl-C")
            open_in_browser(server.teacher_url or server.url)
        server.serve_forever()
    return 0
