"""The process that calls the Python functions of either checkout.

It reads runs as JSON. For each but the first it prints a line: the seconds and the answers.
"""

import json
import os
import sys
import time
from pathlib import Path

import answers

import discant

CORES = len(os.sched_getaffinity(0))


def result_of(command, arguments, options):
    """The same work as the command does."""
    page = options.pop("output") if str(options.get("output")).endswith(".html") else None
    try:
        result = _called(command, arguments, options)
    except discant.LimitReached:
        return None
    if page:
        discant.write_page(result[0] if command == "check" else result, page)
    return result


def _called(command, arguments, options):
    match command:
        case "check" if Path(arguments[0]).is_dir():
            return [each.report for each in discant.check_all(*arguments, **options, processes=CORES)]
        case "check":
            return [discant.check(*arguments, **options)]
        case "query" if "score" in options:
            files = discant.query_all(*arguments, options["score"], processes=CORES)
            return sum(len(each.answers) for each in files)
        case "query":
            return len(discant.query(*arguments))
        case "learn":
            return discant.learn(good=[options["good"]], bad=[options["bad"]], processes=CORES)
        case "train" | "compose":
            options["processes"] = CORES
    return getattr(discant, command.replace("-", "_"))(*arguments, **options)


def main():
    sys.set_int_max_str_digits(0)
    for number, run in enumerate(json.loads(sys.argv[1])):
        started = time.perf_counter()
        results = [(call[0], result_of(*call)) for call in run]
        seconds = time.perf_counter() - started
        found = [
            None if result is None else answers.of_result(command, result) for command, result in results
        ]
        print(json.dumps([seconds, found] if number else None), flush=True)


if __name__ == "__main__":
    main()
