"""Our ABC and **kern readers against abc2midi and verovio.

./run python tests/benchmarks/plain_readers.py abc2midi   every tune of music21's corpus, by kind of difference
./run python tests/benchmarks/plain_readers.py verovio    whether verovio could read these formats for us
"""

import os
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

import verovio

from abc2midi import corpus_tunes, their_notes, verdict, without_ornaments
from discant import InputError
from discant.formats.kern import read_kern
from discant.formats.reading import read_notation
from noteheads import XML_ID


def against_abc2midi(folder):
    for kind, count in Counter(verdict(tune, folder) for _, tune in corpus_tunes()).most_common():
        print(f"{count:6,}  {kind}")


def verovio_keys(text):
    """The MIDI key of each note, apart from grace notes."""
    toolkit = verovio.toolkit()
    toolkit.setOptions({"breaks": "none", "expandNever": True})
    if not toolkit.loadData(text):
        return set()
    notes = ElementTree.fromstring(toolkit.getMEI()).iterfind(".//{*}note")
    return {toolkit.getMIDIValuesForElement(n.get(XML_ID)).get("pitch") for n in notes if not n.get("grace")}


def against_verovio(folder):
    verovio.enableLog(verovio.LOG_OFF)
    counts = Counter()
    for _, tune in list(corpus_tunes())[::50]:
        try:
            (score,) = read_notation(tune.encode(), ".abc", "tune")
        except InputError:
            continue
        played = {key for _, key, _ in their_notes(without_ornaments(tune), folder) or ()}
        counts["tunes"] += 1
        counts["ours"] += played == {note.pitch.midi for voice in score.voices for note in voice.notes}
        try:
            with ProcessPoolExecutor(1) as apart:
                counts["verovio's"] += played == apart.submit(verovio_keys, tune).result()
        except BrokenProcessPool:
            counts["verovio ends the process"] += 1
    print("ABC tunes whose set of pitches is abc2midi's:", dict(counts))
    texts = [path.read_text() for path in sorted(Path(os.environ["DISCANT_CORPORA"]).glob("mazurkas/*.krn"))]
    toolkit = verovio.toolkit()
    toolkit.setOptions({"breaks": "none"})
    for name, read in ("ours", read_kern), ("verovio", lambda t: toolkit.loadData(t) and toolkit.getMEI()):
        start = time.process_time()
        for text in texts:
            read(text)
        print(f"{len(texts)} mazurkas, {name}: {time.process_time() - start:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        {"abc2midi": against_abc2midi, "verovio": against_verovio}[sys.argv[1]](Path(scratch))
