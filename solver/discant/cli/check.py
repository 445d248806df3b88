"""`discant check`."""

from argparse import Namespace
from collections import Counter
from itertools import groupby

from discant.checking.report import UNANSWERED, Report
from discant.cli.arguments import setting_options
from discant.cli.marking import GRADEBOOK, INDEX, KINDS, check_json, marking_folder, save_marking
from discant.cli.outputs import output_of
from discant.cli.terminal import complain, progress_line, say, say_json
from discant.formats.tables import aligned
from discant.formats.wording import bar_list, plural
from discant.parallel import all_cores
from discant.tasks.check.api import Checked, check_all


def run_check(options: Namespace) -> int:
    output = output_of(options.output, KINDS)
    if output and output.kind == "/":
        marking_folder(output).reserve([INDEX, GRADEBOOK])
    with progress_line() as progress:
        files = list(
            check_all(
                *options.scores,
                against=options.against,
                template=options.template,
                model=options.model,
                processes=all_cores(),
                progress=progress,
                **setting_options(options),
            )
        )
    for number, each in enumerate(files):
        if not each.report:
            complain(each.error)
        elif not options.json:
            _show(each.label, each.report, first=not number)
    if options.json:
        say_json(check_json(files))
    elif len(files) > 1:
        _summarise(files)
    if output:
        with progress_line() as progress:
            save_marking(files, output, progress)
    return max(int(bool(each.report.errors)) if each.report else 2 for each in files)


def _show(name: str, report: Report, first: bool) -> None:
    bits = "" if report.bits_per_note is None else f"{report.bits_per_note:.2f} bits a note"
    say(f"{'' if first else chr(10)}{name}: {bits or report.setting}")
    for remark in report.score.remarks:
        say(f"  note: {remark}")
    unit = "position" if report.score.underlay else "bar"
    for finding in report.findings:
        by_voice = groupby(
            sorted(finding.notes, key=lambda note: (note.voice, note.onset)), lambda note: note.voice
        )
        notes = "; ".join(f"voice {voice}: {' '.join(str(n.pitch) for n in own)}" for voice, own in by_voice)
        say(f"  {bar_list(finding.bars, unit)}: {finding.severity}: {finding.message}")
        say(f"      {finding.rule}{f' ({notes})' if notes else ''}")
    say(report.tally)


def _summarise(files: list[Checked]) -> None:
    reports = [each.report for each in files if each.report]
    say("\n" + "\n".join(aligned([("file", "errors", "warnings", ""), *map(_row, files)])))
    marked = [report for report in reports if not report.untouched]
    faulty = sum(bool(report.errors) for report in marked)
    tally = f"{len(marked) - faulty} without errors, {faulty} with, {len(files) - len(reports)} unreadable"
    untouched = f", {len(reports) - len(marked)} {UNANSWERED}" if len(marked) < len(reports) else ""
    say(f"{plural(len(files), 'score')}: {tally}{untouched}")
    broken = Counter(
        rule for report in marked for rule in dict.fromkeys(error.rule for error in report.errors)
    )
    if broken:
        say("Most often broken: " + ", ".join(f"{rule} ({count})" for rule, count in broken.most_common(5)))


def _row(each: Checked) -> tuple[str, int | str, int | str, str]:
    if not each.report or each.report.untouched:
        return each.label, UNANSWERED if each.report else "unreadable", "", ""
    return each.label, len(each.report.errors), len(each.report.warnings), each.report.unfinished
