"""`discant check`."""

from argparse import Namespace
from itertools import groupby

from discant.cli.arguments import setting_options
from discant.cli.terminal import bar_list, complain, plural, say, say_json
from discant.errors import InputError
from discant.formats.json_forms import Json, placed_json
from discant.jobs.checking import Finding, Report, check
from discant.jobs.sources import expand, name_of


def run_check(options: Namespace) -> int:
    files: list[Json] = []
    status = 0

    def refuse(name: str, error: InputError) -> None:
        nonlocal status
        status = 2
        files.append({"file": name, "error": str(error)})
        complain(str(error))

    for given in options.scores:
        try:
            sources = list(expand(given))
        except InputError as error:
            refuse(given, error)
            continue
        for source in sources:
            try:
                report = check(source, **setting_options(options))
            except InputError as error:
                refuse(name_of(source), error)
                continue
            status = max(status, int(bool(report.errors)))
            files.append(_report_json(name_of(source), report))
            if not options.json:
                _show(name_of(source), report, first=len(files) == 1)
    if options.json:
        say_json({"files": files})
    return status


def _show(name: str, report: Report, first: bool) -> None:
    say(f"{'' if first else chr(10)}{name}: {report.setting}")
    for finding in report.findings:
        by_voice = groupby(
            sorted(finding.notes, key=lambda note: (note.voice, note.onset)), lambda note: note.voice
        )
        notes = "; ".join(f"voice {voice}: {' '.join(str(n.pitch) for n in own)}" for voice, own in by_voice)
        say(f"  {bar_list(finding.bars)}: {finding.severity}: {finding.message}")
        say(f"      {finding.rule}{f' ({notes})' if notes else ''}")
    say(f"{plural(len(report.errors), 'error')}, {plural(len(report.warnings), 'warning')}")


def _report_json(name: str, report: Report) -> Json:
    return {
        "file": name,
        "findings": [_finding_json(finding) for finding in report.findings],
        "gains": [_finding_json(finding) for finding in report.gains],
        "cost": report.cost,
        "key": report.setting.key,
        "species": report.setting.species,
        "cantus_voice": report.setting.cantus_voice,
    }


def _finding_json(finding: Finding) -> Json:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "notes": [placed_json(note) for note in finding.notes],
        "cost": finding.cost,
    }
