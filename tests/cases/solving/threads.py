"""Prints `finished` if threads get the same results as one thread. With an argument, it tries every function."""

import faulthandler
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import discant

CANTUS, FAULTY = "D4 F4 E4 D4", "A4 C5 C#5 D5; D4 F4 E4 D4"


def scores(result):
    return [(each.score, each.cost) for each in result.solutions]


def written(extension):
    with tempfile.TemporaryDirectory() as folder:
        discant.convert(FAULTY, path := Path(folder, f"score{extension}"))
        return (
            discant.read_score(path).voices
            if extension == ".musicxml"
            else path.read_text().count('class="note"')
        )


calls = [
    lambda: scores(discant.solve(CANTUS, top=1)),
    lambda: scores(discant.chant("antiphon", sample=1)),
    lambda: discant.check(FAULTY, rules="palestrina").findings,
    lambda: discant.count(CANTUS, rules="none"),
    lambda: discant.query("interval(d4, X, p5)"),
]
if sys.argv[1:]:
    calls += [
        lambda: scores(discant.solve("fux_dorian", voices=3, top=1)),
        lambda: discant.solve("? ? G4 ?; D4 F4 E4 D4").conflict,
        lambda: scores(discant.solve(CANTUS, engine="cpsat", top=1)),
        lambda: scores(discant.repair(FAULTY)),
        lambda: discant.why_not(FAULTY, 2),
        lambda: discant.learn(Path(__file__).with_name("constant_literal")).text,
        lambda: discant.template("music21:bach/bwv180.7"),
        lambda: discant.patterns("music21:bach/bwv180.7").patterns,
        lambda: scores(discant.fugue("C4/2 G4/2 | E4/2 D4/2 | C4", seed=1)),
        lambda: scores(discant.vary("C4/4 D4/4 E4/2", toward="C4/4 E4/4 G4/2")),
        lambda: discant.rules("large_leap"),
        lambda: written(".musicxml"),
        lambda: written(".svg"),
        lambda: written(".html"),
    ]

faulthandler.dump_traceback_later(60 * len(calls), exit=True)
with ThreadPoolExecutor(8) as pool:
    together = list(pool.map(lambda call: call(), [call for call in calls for _ in range(2)]))
for number, call in enumerate(calls):
    assert together[2 * number] == together[2 * number + 1] == call(), number
print("finished")
