"""How often Palestrina breaks each rule of the set that bears his name.

./run python tests/benchmarks/palestrina.py [every how-manieth movement]
"""

import sys
from collections import Counter

import discant
from discant.parallel import all_cores
from discant.setting.sources import expand

if __name__ == "__main__":
    movements = list(expand("music21:palestrina"))[:: int(sys.argv[1]) if sys.argv[1:] else 10]
    reports = [
        each.report for each in discant.check_all(*movements, rules="palestrina", processes=all_cores())
    ]
    notes = sum(len(voice.notes) for report in reports for voice in report.score.voices)
    found = Counter((finding.severity, finding.rule) for report in reports for finding in report.findings)
    print(
        f"{len(movements)} movements, {notes:,} notes, {sum(bool(r.setting.cantus_voice) for r in reports)} with a cantus"
    )
    for severity in ("error", "warning"):
        rates = (
            f"`{rule}` {1000 * count / notes:.2f}"
            for (kind, rule), count in found.most_common()
            if kind == severity
        )
        print(f"\n{severity.capitalize()}s per 1,000 notes: {', '.join(rates)}")
    silent = [
        rule.name
        for rule in discant.rules("palestrina")
        if "gains" not in rule.effect and rule.name not in {name for _, name in found}
    ]
    print(f"\nNever found: {', '.join(f'`{name}`' for name in silent)}")
