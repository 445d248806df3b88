"""`learn --good --rules fux` on made-up schools: what it excuses in unseen exercises, and the rhythms that it teaches.

./run python tests/benchmarks/learning_schools.py [licences | rhythm] [SEED]
"""

import random
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

import discant
import schools

CLASS, FLORID = 77, 12
UNSEEN_CANTUS = ("fux_dorian", "fux_aeolian", "fux_ionian")


def errors(score, rules):
    return {error.rule for error in discant.check(score, rules=rules).errors}


def learned_from(scores, folder):
    """The rule file, and the seconds of one process that it took."""
    (folder / "good").mkdir()
    for number, score in enumerate(scores):
        discant.write_score(schools.as_handed_in(score), folder / "good" / f"{number}.musicxml")
    start = time.monotonic()
    discant.learn(good=folder / "good", rules="fux", output=folder / "school.pl")
    return folder / "school.pl", time.monotonic() - start


def licences(seed):
    print(
        "| School | Time | Unseen rejected by `fux` | After | Planted parallels found | Planted wrong notes found |"
    )
    print("|---|---|---|---|---|---|")
    for school in schools.SCHOOLS:
        scores, chance = schools.a_class(school, CLASS, seed), random.Random(seed)
        with tempfile.TemporaryDirectory() as name:
            rules, seconds = learned_from(scores[::2], Path(name))
            unseen = scores[1::2]
            found = {each: [errors(schools.as_handed_in(s), each) for s in unseen] for each in ("fux", rules)}
            before, after = (sum(map(bool, own)) for own in found.values())
            planted = [
                schools.as_handed_in(s) for each in unseen if (s := schools.with_parallels(each, chance))
            ]
            caught = sum(any(rule.startswith("parallel_") for rule in errors(s, rules)) for s in planted)
            passed = [each for each, own in zip(unseen, found[rules], strict=True) if not own]
            spoilt = [schools.as_handed_in(schools.with_wrong_note(each, chance)) for each in passed]
            noticed = sum(bool(errors(each, rules)) for each in spoilt)
        cells = [
            f"{before} of {len(unseen)}",
            after,
            f"{caught} of {len(planted)}",
            f"{noticed} of {len(spoilt)}",
        ]
        print(f"| {school} | {seconds:.0f} s | {' | '.join(map(str, cells))} |", flush=True)


def rhythm(seed):
    print(
        "| School | Time | Samples: before | After | Best lines: before | After | The school's own samples |"
    )
    print("|---|---|---|---|---|---|---|")
    for school, text in schools.RHYTHM_SCHOOLS.items():
        scores = schools.exercises(text, FLORID, seed, species=[5], metres=["4/4"])

        def distance(rules, scores=scores, **wanted):
            results = (
                discant.solve(cantus, rules=rules, species=5, seed=seed, **wanted) for cantus in UNSEEN_CANTUS
            )
            return schools.rhythm_distance(
                scores, [each.score for result in results for each in result.solutions]
            )

        with tempfile.TemporaryDirectory() as name:
            rules, seconds = learned_from(scores, Path(name))
            cells = [
                distance(each, **wanted) for wanted in ({"sample": 30}, {"top": 3}) for each in ("fux", rules)
            ]
        cells.append(distance(text, sample=30, model="none"))
        print(f"| {school} | {seconds:.0f} s | {' | '.join(f'{cell:.0%}' for cell in cells)} |", flush=True)


if __name__ == "__main__":
    for part in (licences, rhythm):
        if sys.argv[1:2] in ([], [part.__name__]):
            part(int(sys.argv[2]) if sys.argv[2:] else 1)
