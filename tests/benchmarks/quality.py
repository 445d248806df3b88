"""How the best-ranked lines compare with Fux's, and how his own solutions rank among random valid ones.

DISCANT_CORPORA=folder ./run python tests/benchmarks/quality.py
"""

import sys
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

import discant
from corpora import fux_solutions
from line_measures import FUX_RANGES, measures
from melodies import FUX, OTHERS

DRAWS = 1000


def lines():
    cantus_firmi = FUX + [cantus for cantus in OTHERS if len(cantus.split()) >= 10]
    print(
        f"Medians of the best line above and below {len(cantus_firmi)} cantus firmi, with Fux's least and most"
    )
    print(f"| Species | {' | '.join(FUX_RANGES)} |\n|{'---|' * (len(FUX_RANGES) + 1)}")
    for species in range(1, 6):
        found = [
            measures(
                discant.solve(cantus, species=species, below=below, top=1).solutions[0].score, int(below)
            )
            for cantus in cantus_firmi
            for below in (False, True)
        ]
        cells = [
            "{:.2g} ({:.2g} to {:.2g})".format(median(line[name] for line in found), *ranges[species])
            if species in ranges
            else ""
            for name, ranges in FUX_RANGES.items()
        ]
        print(f"| {species} | {' | '.join(cells)} |", flush=True)


def ranks(solutions):
    print(f"\nShare of {DRAWS} uniformly drawn valid lines that cost more than Fux's own: median (least)")
    print("| Species | Exercises | Whole cost | Style model alone | Rules alone |\n|---|---|---|---|---|")
    for species in range(1, 6):
        shares = [_shares(entry, score) for entry, score in solutions if entry["species"] == [species]]
        cells = " | ".join(
            f"{median(column):.1%} ({min(column):.1%})" for column in zip(*shares, strict=True)
        )
        print(f"| {species} | {len(shares)} | {cells} |", flush=True)


def _shares(entry, score):
    options = {"species": entry["species"][0], "cantus_voice": entry["cantus_index"] + 1}
    own = _parts(discant.solve(score, **options).solutions[0])
    cantus = discant.Score((score.voices[entry["cantus_index"]],), score.length)
    drawn = [_parts(each) for each in discant.solve(cantus, sample=DRAWS, uniform=True, **options).solutions]
    return [sum(other[part] > own[part] for other in drawn) / DRAWS for part in range(3)]


def _parts(solution):
    style = sum(cost for name, cost in solution.costs.items() if name.startswith("style:"))
    return solution.cost, style, solution.cost - style


if __name__ == "__main__":
    lines()
    if solutions := fux_solutions():
        ranks(solutions)
    else:
        print("\nSet DISCANT_CORPORA to rank Fux's own solutions.")
