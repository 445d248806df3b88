"""The tunes of music21's ABC corpus, as we read them and as abc2midi plays them."""

import re
import subprocess
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

from discant import InputError
from discant.formats.midi.events import read_sequences
from discant.formats.reading import read_notation
from discant.music.playing import played_out

AS_WRITTEN = "%%MIDI ratio 3 1\n%%MIDI chordattack 0\n"
"""Otherwise it plays > as a triplet, and spreads chords."""


def corpus_tunes():
    """Each with its file's name and its number there."""
    for path in sorted((Path(find_spec("music21").origin).parent / "corpus").rglob("*.abc")):
        for number, tune in enumerate(re.split(r"(?m)^(?=X:)", path.read_text("latin-1"))[1:], 1):
            yield f"{path.parent.name}/{path.name}#{number}", tune


def our_notes(tune):
    (score,) = read_notation(tune.encode(), ".abc", "tune")
    return sorted((n.onset, n.pitch.midi, n.end) for voice in played_out(score).voices for n in voice.notes)


def their_notes(tune, folder):
    """None if it writes no file."""
    source, played = folder / "tune.abc", folder / "tune.mid"
    source.write_text(re.sub(r"(?m)^(?=K:)", AS_WRITTEN, tune, count=1) + "\n", "utf-8")
    played.unlink(missing_ok=True)
    command = ["abc2midi", source, "-silent", "-NGRA", "-NFER", "-NGUI", "-o", played]
    subprocess.run(command, capture_output=True, check=False)
    if not played.exists():
        return None
    notes = []
    for track in read_sequences(played.read_bytes())[0]:
        held = {}
        for time, _, key, is_down in track.keys:
            if is_down:
                held.setdefault(key, []).append(time)
            elif held.get(key):
                notes.append((held[key].pop(0), key, time))
    return sorted(notes)


def agree(ours, theirs):
    """In every pitch, and within a sixteenth of a quarter in every start and end."""
    if theirs is None or Counter(note[1] for note in ours) != Counter(note[1] for note in theirs):
        return False
    pairs = zip(*(sorted(notes, key=lambda note: note[1]) for notes in (ours, theirs)), strict=True)
    return all(abs(float(a[n]) - float(b[n])) < 1 / 16 for a, b in pairs for n in (0, 2))


def in_music(pattern, replacement=""):
    """A rewriting of the lines that are neither fields nor comments."""
    lines = re.compile(r"(?m)^(?![A-Za-z]:(?![|:])|%).+")
    return lambda tune: lines.sub(lambda line: re.sub(pattern, replacement, line[0]) or "%", tune)


def without_repeats(tune):
    return in_music(r"(:*\[?\|[|\]]*:*|::+)(\s*\[?\d[\d,-]*)?", "|")(in_music(r"\[\d[\d,-]*")(tune))


without_ornaments = in_music(
    r'("[^"]*"|\[[A-Z]:[^]]*\]|!(?:D\.[CS]\.|fine|segno|coda)!)|![^!|\s]*!|[~.H-NP-RT-Wuv]', r"\1"
)

KINDS = {
    "it swings hornpipes": lambda tune: re.sub(r"(?m)^R:.*", "%", tune),
    "it plays ornaments and staccato": without_ornaments,
    "it plays parts in the order of P:": lambda tune: re.sub(r"(?m)^P:.*", "%", tune),
    "we follow D.C. and D.S.": in_music(r'"[^"]*"|![^!|\s]*!|[SO]'),
    "the two pair repeat signs and endings differently": without_repeats,
    "it ignores > between unequal notes, and after chords": in_music("[<>]"),
    "without grace notes, it forgets their accidentals": in_music(r"\{[^}]*\}"),
    "it gives a chord's notes one length, and skips +chords+": in_music(
        r"[\[+]([_^=]*[A-Ga-g][,'/\d]*)[^]+]*[\]+]", r"\1"
    ),
    "it drops notes after a ! that breaks a line": in_music("!"),
    "tuplets: it counts 3/4 as compound, or one starts within another": in_music(r"\(\d[:\d]*"),
}
"""Each cause of difference, with a rewriting that takes it out of a tune."""


def verdict(tune, folder):
    """`same`, or the last of the causes that must be taken out, in their order, before the two agree."""
    try:
        ours = our_notes(tune)
    except InputError:
        return "we refuse it"
    if agree(ours, their_notes(tune, folder)):
        return "same"
    for kind, rewrite in KINDS.items():
        if (plainer := rewrite(tune)) != tune:
            tune = plainer
            if agree(our_notes(tune), their_notes(tune, folder)):
                return kind
    return "unexplained"
