"""Bans learned from 100 good and 100 bad exercises, judged on others. examples/sfoil/experiment.py is the rest.

./run python tests/benchmarks/learning.py
"""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

import discant
from measuring import prepare, run_command
from teacher import HOUSE_RULES, exercises, lines

if __name__ == "__main__":
    prepare()
    print("| House rule | Time | Rules | Unseen bad rejected | Unseen good rejected |\n|---|---|---|---|---|")
    for house in HOUSE_RULES:
        with tempfile.TemporaryDirectory() as name:
            folder, seen = Path(name), set()
            for kind, scores in zip(("good", "bad"), exercises(folder, house, 100, seed=1), strict=True):
                (folder / kind).mkdir()
                seen |= {str(lines(score)) for score in scores}
                for number, score in enumerate(scores):
                    discant.write_score(score, folder / kind / f"{number}.txt")
            seconds, _, output = run_command(
                "learn", "--good", folder / "good", "--bad", folder / "bad", "-o", folder / "x.pl"
            )
            unseen = (
                [s for s in own if str(lines(s)) not in seen]
                for own in exercises(folder, house, 100, seed=2)[::-1]
            )
            cells = [
                f"{sum(bool(discant.check(s, rules=folder / 'x.pl').errors) for s in own)} of {len(own)}"
                for own in unseen
            ]
            print(f"| {house} | {seconds:.1f} s | {len(output['rules'])} | {' | '.join(cells)} |", flush=True)
