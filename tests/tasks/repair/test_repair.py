import json
import random
from dataclasses import replace
from itertools import combinations, product

import pytest

import discant
from notating import FIRST, FOURTH
from thoroughness import sampled

PITCHES = ["F4", "G4", "A4", "Bb4", "B4", "C5", "C#5", "D5"]
OPTIONS = {"range": "F4:D5", "species": 1, "mode": "D dorian", "cantus_voice": 2}
CANTUS = "D4 F4 G4 E4 D4"


@pytest.mark.parametrize("seed", sampled(range(2), 2))
@pytest.mark.thorough
def test_the_fewest_changes_and_the_least_cost_agree_with_brute_force(seed):
    chance = random.Random(seed)
    line = ["A4", "A4", "B4", "C#5", "D5"]
    for index in chance.sample(range(5), 2):
        line[index] = chance.choice(PITCHES)
    for size in range(4):
        tries = (
            [dict(zip(places, pitches, strict=True)).get(n, old) for n, old in enumerate(line)]
            for places in combinations(range(5), size)
            for pitches in product(*([p for p in PITCHES if p != line[n]] for n in places))
        )
        reports = (discant.check(f"{' '.join(each)}; {CANTUS}", **OPTIONS) for each in tries)
        if costs := [report.cost for report in reports if not report.errors]:
            break
    result = discant.repair(f"{' '.join(line)}; {CANTUS}", model=None, **OPTIONS)
    assert (result.status, len(result.changes(result.solutions[0])), result.solutions[0].cost) == (
        "optimal",
        size,
        min(costs),
    )


def test_one_wrong_note_in_fuxs_solutions_takes_one_change(fux):
    chance, repaired = random.Random(2), 0
    for entry, score in (solutions := sampled(fux[::3], 2)):
        index = 1 - entry["cantus_index"]
        options = {"species": entry["species"][0], "cantus_voice": entry["cantus_index"] + 1}
        notes = list(score.voices[index].notes)
        place = chance.randrange(1, len(notes) - 1)
        notes[place] = replace(
            notes[place], pitch=notes[place].pitch.moved(0, 1 if notes[place].pitch.name in "ABE" else -1)
        )
        faulty = replace(
            score,
            voices=tuple(
                replace(v, notes=tuple(notes)) if n == index else v for n, v in enumerate(score.voices)
            ),
        )
        result = discant.repair(faulty, **options)
        best = result.solutions[0]
        assert len(result.changes(best)) == bool(result.report.errors)
        assert best.score.voices[1 - index].notes == score.voices[1 - index].notes
        assert discant.check(best.score).errors == []
        repaired += bool(result.report.errors)
    assert repaired > 0.6 * len(solutions)


@pytest.mark.parametrize(
    ("score", "species", "mended"),
    [
        ("D5/2 A4/2~ A4/2 D5/2~ D5/2 C#5/2 D5", 4, "r/2 A4/2~ A4/2 D5/2~ D5/2 C#5/2 D5"),
        ("A4~ A4/2 D5/2~ D5/2 C#5/2 D5", 4, "r/2 A4/2~ A4/2 D5/2~ D5/2 C#5/2 D5"),
        ("A4 r C#5 D5", 1, "A4 A4 C#5 D5"),
        ("A4 A4 C#5 D5/2 r/2", 1, "A4 A4 C#5 D5"),
    ],
)
def test_rhythm_is_mended(score, species, mended):
    result = discant.repair(f"{score}; D4 F4 E4 D4", species=species)
    assert discant.check(result.solutions[0].score).errors == []
    assert len(result.changes(result.solutions[0])) <= 2
    assert [(n.onset, n.duration) for n in result.solutions[0].score.voices[0].notes] == [
        (n.onset, n.duration) for n in discant.read_score(mended).voices[0].notes
    ]


@pytest.mark.parametrize(("engine", "score"), [("sweep", FIRST), ("cpsat", f"A4 C5 B4 C#5 D5; {CANTUS}")])
def test_alternatives_come_by_changes_and_then_by_cost(engine, score):
    result = discant.repair(score, top=6 if engine == "sweep" else 4, engine=engine)
    ranks = [(len(result.changes(each)), each.cost) for each in result.solutions]
    assert ranks == sorted(ranks)
    assert (ranks[0][0], ranks[-1][0]) == (1, 2)


def test_json_shows_the_changes(command):
    status, output, _ = command("repair", FOURTH, "--json")
    (solution,) = json.loads(output)["solutions"]
    assert status == 0
    assert {change["voice"] for change in solution["changes"]} == {2}
    assert all(change["new"] in solution["voices"][1] for change in solution["changes"] if change["new"])


def test_no_repair_has_a_reason(rule_file):
    result = discant.repair("A4 A4; D4 F4", rules=rule_file("forbid(no_f, [N]) :- cantus(N), pitch(N, f4)."))
    assert (result.status, [(part.rule, part.bars) for part in result.conflict]) == (
        "unsatisfiable",
        [("no_f", (2,))],
    )
