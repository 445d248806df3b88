"""Keys against published analyses of Bach's chorales, and spelling against the scores' own."""

import csv
import os
import re
from dataclasses import replace
from pathlib import Path

import discant
from discant.music.spelling import spell, spelled_in_key

CORPORA = Path(os.environ["DISCANT_CORPORA"])


def analysed_chorales():
    """Each score's name, and the keys in which its analysis opens and closes."""
    folder = CORPORA / "harmony/analyses"
    for row in csv.DictReader((folder / "index.csv").read_text().splitlines()):
        bars = [
            line for line in (folder / row["analysis"]).read_text().splitlines() if re.match(r"m\d+ ", line)
        ]
        keys = [
            f"{tonic.upper()}{sign.replace('-', 'b')} {'major' if tonic.isupper() else 'minor'}"
            for tonic, sign in re.findall(r" ([A-Ga-g])([#b-]?):", " ".join(bars))
        ]
        yield row["score"], keys[0], keys[-1]


def key_of(score):
    (answer,) = discant.query("mode(F, M)", score)
    return f"{answer['F'][0].upper()}{answer['F'][1:].replace('s', '#')} {answer['M']}"


def as_key_numbers(score, signed):
    voices = tuple(
        replace(v, notes=tuple(replace(n, pitch=spell(n.pitch.midi)) for n in v.notes)) for v in score.voices
    )
    score = replace(score, voices=voices, spelled=False)
    return score if signed else replace(score, sharps=0, signature_changes=(), key_hint=None)


def spelling_figures(name, scores):
    for signed in (True, False):
        right = total = 0
        for score in scores:
            pairs = zip(
                score.placed_notes(),
                spelled_in_key(as_key_numbers(score, signed)).placed_notes(),
                strict=True,
            )
            matches = [written == spelled for written, spelled in pairs]
            right, total = right + sum(matches), total + len(matches)
        print(f"{name}, {'with' if signed else 'without'} signatures: {right / total:.2%} of {total:,} notes")


def main():
    chorales = [(discant.read_scores(name, whole=True)[0], *keys) for name, *keys in analysed_chorales()]
    versions = {
        "as the files are": lambda score: score,
        "signature alone": lambda score: replace(score, key_hint=None),
        "notes alone": lambda score: replace(score, key_hint=None, sharps=None, fermatas=()),
        "soprano alone": lambda score: replace(
            score, key_hint=None, sharps=None, voices=score.voices[:1], slurs=()
        ),
    }
    for name, version in versions.items():
        found = [(key_of(version(score)), first, last) for score, first, last in chorales]
        opening, either = (sum(key in keys[:n] for key, *keys in found) for n in (1, 2))
        print(
            f"{name}: of {len(found)}, {opening} in the opening key, {either} in the opening or the closing key"
        )
    spelling_figures("chorales", [score for score, *_ in chorales])
    mazurkas = sorted(CORPORA.glob("mazurkas/*.krn"))
    spelling_figures("mazurkas", [discant.read_scores(path, whole=True)[0] for path in mazurkas])


if __name__ == "__main__":
    main()
