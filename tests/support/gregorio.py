"""The notes of a gabc file, as gregorio reads them."""

import re
import shutil
import subprocess

import pytest


def places(score):
    return [note.pitch.place for note in score.voices[0].notes]


def gregorio(text):
    """The notes that gregorio finds, as letter names above C0, and its complaints."""
    program = shutil.which("gregorio") or pytest.skip("gregorio is not on the PATH")
    done = subprocess.run(
        [program, "-W", "-F", "dump", "-s", "-S"],
        input=text,
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    found, bottom = [], None
    signs = r"^ *(?:initial_key|clef) +\d* *\(?([cf])b?(\d)|\(GRE_NOTE\)\s+pitch +(\w)\s+shape +\d+ \((\w+)"
    for clef, line, letter, shape in re.findall(signs, done.stdout, re.MULTILINE):
        if clef:
            bottom = {"c": 35, "f": 31}[clef] - 3 - 2 * (int(line) - 1)
        elif shape not in ("S_FLAT", "S_NATURAL", "S_SHARP"):
            found.append(bottom + "abcdefghijklmnp".index(letter))
    return found, done.stderr
