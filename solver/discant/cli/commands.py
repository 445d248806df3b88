"""Running a command: call its function with the options that were given, and show what it returns.

Each returns the exit status, and loads only its own task and view.
"""

import json
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import discant
from discant.cli.arguments import defaults_of
from discant.cli.pieces import KINDS, MOST_FILES, deliver, named, piece_output, require_few_files
from discant.cli.progress import progress_line
from discant.cli.terminal import complain, put, rule_warnings, show
from discant.clock import Clock
from discant.errors import InputError
from discant.formats.engraving.appearance import PLAIN
from discant.formats.files import plan_to_write, write_whole
from discant.parallel import all_cores
from discant.prolog.rule_warnings import keeping_helpers
from discant.setting.options import SettingOptions
from discant.views.saving import output_of, save, unique_names

_EXIT = {"optimal": 0, "feasible": 0, "unsatisfiable": 1, "unknown": 3}
_GRACE = 1.0
"""Seconds past a given time limit, in which the costs of solutions are still broken down."""


def run_count(as_json: bool, **given: Any) -> int:
    without_effect = defaults_of(discant.solve).keys() - defaults_of(discant.count).keys()
    given = {name: value for name, value in given.items() if name not in without_effect}
    with progress_line() as progress:
        total = discant.count(**given, progress=progress)
    show({"count": total} if as_json else [str(total)])
    return 0 if total else 1


def run_solve(as_json: bool, output: str | None = None, **given: Any) -> int:
    if given.get("sample") and (target := output_of(output, KINDS)) and target.kind == "/":
        require_few_files(given["sample"])
    return _search(discant.solve, as_json, output, **given)


def run_harmonise(as_json: bool, output: str | None = None, **given: Any) -> int:
    return _search(discant.harmonise, as_json, output, **given)


def run_repair(as_json: bool, output: str | None = None, **given: Any) -> int:
    return _search(discant.repair, as_json, output, **given)


def _search(search: "Callable[..., discant.Result]", as_json: bool, output: str | None, **given: Any) -> int:
    from discant.views.solve import appearance, best_so_far, json_pieces, lines

    clock, streamed = Clock(given.get("time_limit")), "all" in given
    top = (defaults_of(search) | given)["top"]

    def with_costs(rank: int) -> bool:
        return not streamed and (rank == 1 or clock.remaining > -_GRACE)

    with piece_output(output, as_json, given.get("sample") or top) as target, progress_line() as progress:
        if progress and search is discant.solve:
            given["on_answer"] = lambda solution: progress.answer(best_so_far(solution))
        result = search(**given, progress=progress)
    if target:
        best = result.first(MOST_FILES + 1 if target.kind == "/" else 1)
        look = appearance(result, best[0]) if best and target.kind != "/" else PLAIN
        scores, is_answer = named([solution.score for solution in best], look), result.status != "unknown"
        save(target, result, lambda: "".join(json_pieces(result, with_costs)), scores, is_answer)
    if as_json:
        put(json_pieces(result, with_costs, streamed))
    else:
        show(lines(result, with_costs, top))
    if result.stopped:
        outcomes = {"optimal": "; the first is proved best", "feasible": "; these are the best found so far"}
        complain(result.stopped + outcomes.get(result.status, ""))
    return _EXIT[result.status]


def run_why_not(as_json: bool, **given: Any) -> int:
    from discant.views.why_not import json_form, lines

    with progress_line() as progress:
        candidates = discant.why_not(**given, progress=progress)
    show(json_form(candidates) if as_json else lines(candidates, given["bar"]))
    return 0


def run_convert(as_json: bool, path: str, **given: Any) -> int:
    from discant.views.convert import json_form, lines

    score = discant.convert(path=path, **given)
    show({"file": path, **json_form(score)} if as_json else lines(score, path))
    return 0


def run_rules(
    as_json: bool, name: str | None = None, test: bool = False, profile: str | None = None, **given: Any
) -> int:
    from discant.views.rules import (
        json_form,
        lines,
        profile_json,
        profile_lines,
        rule_lines,
        trial_lines,
        trials_json,
    )

    if profile is not None:
        if test:
            raise InputError("ask for --test or for --profile, not both")
        with progress_line() as progress:
            profiles = discant.profile_rules(profile, name, **given, progress=progress)
        _show_with_warnings(profile_json(profiles) if as_json else profile_lines(profiles))
        return 0
    if idle := sorted(given.keys() - {"rules"}):
        raise InputError(f"--{idle[0].replace('_', '-')} only applies with --profile")
    given = {option: value for option, value in given.items() if value}  # an empty name is none
    if test:
        trials = discant.try_examples(name, **given)
        _show_with_warnings(trials_json(trials) if as_json else trial_lines(trials))
        return int(not all(trial.passed for trial in trials))
    found = discant.rules(name, **given)
    if as_json:
        _show_with_warnings(json_form(found))
    elif [rule.name for rule in found] == [name]:
        _show_with_warnings(rule_lines(found[0]))
    else:
        _show_with_warnings(lines(found, shutil.get_terminal_size((120, 24)).columns))
    return 0


def _show_with_warnings(shown: Mapping[str, object] | Iterable[str]) -> None:
    """A listing that is saved keeps the warnings. A terminal has just shown them."""
    if isinstance(shown, Mapping):
        show({**shown, "warnings": rule_warnings} if rule_warnings else shown)
    else:
        show([*shown, *(f"warning: {text}" for text in rule_warnings if not sys.stdout.isatty())])


def run_train(as_json: bool, scores: list[str], output: str | None = None, **given: Any) -> int:
    from discant.views.train import json_form, lines

    if output and Path(output).suffix.lower() != ".json":
        raise InputError(f"cannot write {output}: a model's extension must be .json")
    if output:
        plan_to_write(Path(output))
    with progress_line() as progress:
        training = discant.train(*scores, **given, processes=all_cores(), progress=progress)
    for reason in training.skipped:
        complain(f"skipped {reason}")
    if output:
        training.model.save(Path(output))
    show(json_form(training) if as_json else lines(training, output))
    return 2 if training.skipped else 0


def run_chant(as_json: bool, templates: list[str], output: str | None = None, **given: Any) -> int:
    import hashlib

    from discant.tasks.chant.api import template_files
    from discant.views.chant import json_pieces, lines

    # Chants for other templates may lie in the same folder, and are not stale.
    asked = os.fsencode("\n".join(sorted(map(os.path.realpath, templates))))
    target = output_of(output, KINDS, series=f"chants {hashlib.sha256(asked).hexdigest()[:16]}")
    names = unique_names([os.fspath(each) for each in template_files(templates)], ".gabc")
    if target and target.kind == "/":
        target.folder.reserve(names.values())
    elif target and target.kind not in (".json", ".html") and len(names) > 1:
        raise InputError(
            f"cannot write {target.path}: it would hold one chant of {len(names)}; "
            "name an .html file or a folder"
        )
    if len(names) > 1 and "rules" in given:
        with keeping_helpers():  # the templates may call them
            discant.rules(rules=given["rules"])  # other processes give no warnings
    with progress_line() as progress:
        files = list(discant.chant_all(*templates, **given, processes=all_cores(), progress=progress))
    if target:
        best = {names[each.file]: each.solutions[0] for each in files if each.solutions}
        scores = {name: (solution.score, solution.appearance) for name, solution in best.items()}
        is_answer = not any(each.error for each in files)
        save(target, files, lambda: "".join(json_pieces(files)), scores, is_answer)
    if as_json:
        put(json_pieces(files))
    for each in files:
        if each.error:
            complain(str(each.error))
        elif not as_json:
            show(lines(each))
    statuses = {each.error.exit_status if each.error else int(not each.solutions) for each in files}
    return 2 if 2 in statuses else max(statuses)


def run_template(as_json: bool, output: str | None = None, **given: Any) -> int:
    target = output_of(output, [".pl"])
    text = discant.template(**given)
    if target:
        write_whole(target.path, text.encode())
    if as_json or not target:
        show({"template": text} if as_json else [text.rstrip()])
    return 0


def run_learn(as_json: bool, **given: Any) -> int:
    from discant.views.learn import json_form, lines

    # An error lists these, in the order of the help.
    setting = {name: given.pop(name) for name in SettingOptions.__annotations__ if name in given}
    with progress_line() as progress:
        learned = discant.learn(**given, **setting, processes=all_cores(), progress=progress)
    for reason in learned.skipped:
        complain(f"skipped {reason}")
    show(json_form(learned) if as_json else lines(learned, saved="output" in given))
    return 2 if learned.skipped else int(not learned.rules)


def run_patterns(as_json: bool, output: str | None = None, **given: Any) -> int:
    from discant.views.patterns import json_form, lines

    target = output_of(output, (".html", ".json"))
    found = discant.patterns(**given)
    if target:
        save(target, found, lambda: json.dumps(json_form(found)) + "\n", scores={})
    show(json_form(found) if as_json else lines(found))
    return 0


def run_compose(as_json: bool, output: str | None = None, **given: Any) -> int:
    from discant.views.compose import json_form, lines

    count = (defaults_of(discant.compose) | given)["sample"]
    with piece_output(output, as_json, count) as target, progress_line() as progress:
        result = discant.compose(**given, processes=all_cores(), progress=progress)
    deliver(result, target, as_json, json_form, lines)
    return 0


def run_originality(as_json: bool, output: str | None = None, **given: Any) -> int:
    from discant.views.originality import json_form, lines

    target = output_of(output, (".html", ".json"))
    with progress_line() as progress:
        found = discant.originality(**given, processes=all_cores(), progress=progress)
    if target:
        save(target, found, lambda: json.dumps(json_form(found)) + "\n", scores={})
    show(json_form(found) if as_json else lines(found))
    return 0


def run_fugue(as_json: bool, output: str | None = None, **given: Any) -> int:
    from discant.views.fugue import json_form, lines

    with piece_output(output, as_json) as target, progress_line() as progress:
        result = discant.fugue(**given, progress=progress)
    deliver(result, target, as_json, json_form, lines)
    return int(not result.solutions)
