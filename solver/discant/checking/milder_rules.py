"""Telling a user of `fux` that `textbook` would suit a tonal exercise better."""

from dataclasses import replace

from discant.checking.report import Report, check_loaded
from discant.formats.wording import listed
from discant.prolog.rule_files import load_rules, name_of_rules
from discant.prolog.worker import prolog
from discant.setting.options import Options

_TONAL_MODES = ("major", "minor", "ionian", "aeolian")


def with_word_of_textbook(report: Report, options: Options) -> Report:
    """The same report, unless `textbook` accepts something in which `fux` has found an error."""
    setting = report.setting
    is_tonal = setting.cantus_voice and setting.mode in _TONAL_MODES
    charged = [error for error in report.errors if error.notes and error.rule in report.rules]
    if not (is_tonal and charged and name_of_rules(options.suited_to(report.score).rules) == "fux"):
        return report
    with prolog() as worker:
        rules = load_rules(worker, "textbook")
        worker.load_score(report.score, setting)
        milder = check_loaded(worker, report.score, setting, rules)
    found = {finding.rule for finding in milder.findings}
    blamed = {note for error in milder.errors for note in error.notes if note.voice != setting.cantus_voice}
    allowed = [error.rule for error in charged if error.rule not in found and blamed.isdisjoint(error.notes)]
    if not allowed:
        return report
    remark = f"most classes today allow what fux calls {listed(allowed)} here; try --rules textbook"
    return replace(report, score=report.score.remarking(remark))
