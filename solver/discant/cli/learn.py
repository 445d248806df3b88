"""`discant learn`."""

from argparse import Namespace

from discant.cli.arguments import setting_options
from discant.cli.terminal import complain, progress_line, say, say_json
from discant.formats.wording import plural
from discant.parallel import all_cores
from discant.tasks.learn.api import learn
from discant.tasks.learn.covering import Coverage


def run_learn(options: Namespace) -> int:
    given = {name: getattr(options, name) for name in ("good", "bad", "output", "seed", "time_limit")}
    with progress_line() as progress:
        learned = learn(
            options.folder, processes=all_cores(), progress=progress, **given, **setting_options(options)
        )
    for reason in learned.skipped:
        complain(f"skipped {reason}")
    if options.json:
        rules = [
            {"name": rule.name, "text": rule.text, "coverage": _json(rule.coverage)} for rule in learned.rules
        ]
        figures = {
            "coverage": _json(learned.coverage),
            "held_out": _json(learned.held_out),
            "ranked_higher": learned.ranked_higher,
        }
        say_json(
            {
                "program": learned.text,
                "rules": rules,
                **figures,
                "remarks": learned.remarks,
                "skipped": learned.skipped,
            }
        )
    else:
        remarks = list(learned.remarks)
        say(learned.text.rstrip() if learned.rules else f"Nothing was learned: {remarks.pop(0)}")
        for remark in remarks:
            say(f"% note: {remark}")
        if learned.rules and options.output:
            say(f"% Saved {plural(len(learned.rules), 'rule')}.")
    return 2 if learned.skipped else int(not learned.rules)


def _json(coverage: Coverage | None) -> dict[str, float] | None:
    return {**coverage._asdict(), "accuracy": round(coverage.accuracy, 4)} if coverage else None
