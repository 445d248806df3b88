"""Every mazurka's noteheads against verovio's. It stops at a file in which they differ.

./run python tests/benchmarks/reading.py
"""

import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

import discant
from noteheads import on_time, own_noteheads, verovio_noteheads

if __name__ == "__main__":
    folder = Path(os.environ.get("DISCANT_CORPORA") or sys.exit("set DISCANT_CORPORA")) / "mazurkas"
    paths, alike, total = sorted(folder.glob("*.krn")), 0, 0
    for path in paths:
        heads, (score,) = own_noteheads(path), discant.read_scores(path, whole=True)
        print(f"{path.name}: {len(heads):,}", file=sys.stderr)
        alike, total = alike + on_time(heads, verovio_noteheads(path)[1]), total + len(heads)
        assert sum(n.duration for v in score.voices for n in v.notes) == sum(h.duration for h in heads)
    print(f"{total:,} noteheads in {len(paths)} files agree in pitch, and {alike / total:.1%} in onset")
