"""Writing test files without Discant's own writers: plain MusicXML, as notation programs lay it out."""

from fractions import Fraction
from itertools import pairwise

import discant

DIVISIONS = 4
TYPES = {0.5: "eighth", 3: "half", 1: "quarter", 2: "half", 4: "whole", 8: "breve"}
# A slip in each: parallel fifths into bar 4, and a suspension that rises.
FIRST = "A4 A4 B4 A4 B4 C5 C5 B4 D5 C#5 D5; D4 F4 E4 D4 G4 F4 A4 G4 F4 E4 D4"
FOURTH = "cantus: D4 F4 E4 D4 G4 F4 E4 D4; r/2 D3/2~ D3/2 D4/2~ D4/2 E4/2 F3/2 G3/2~ G3/2 Bb3/2~ Bb3/2 D4/2~ D4/2 C#4/2 D4"


def lines_of(text):
    """For each voice, (pitch, onset, duration)."""
    return [
        [(n.pitch, n.onset, n.duration) for n in voice.notes] for voice in discant.read_score(text).voices
    ]


def findings_of(source, **options):
    return [
        (f.rule, f.severity, [(n.voice, n.bar, str(n.pitch)) for n in f.notes])
        for f in discant.check(source, **options).findings
    ]


def moved(line, steps=0, semitones=0, later=0, stretch=1):
    return [
        (pitch.moved(steps, semitones), onset * stretch + later, length * stretch)
        for pitch, onset, length in line
    ]


def _note(pitch, length, voice, staff, chord=False, ties=()):
    what = (
        f"<pitch><step>{pitch.name[0]}</step><alter>{pitch.alteration}</alter><octave>{pitch.octave}</octave></pitch>"
        if pitch
        else "<rest/>"
    )
    marks = "".join(f'<tie type="{kind}"/>' for kind in ties)
    return f"<note>{'<chord/>' * chord}{what}<duration>{length * DIVISIONS}</duration>{marks}<voice>{voice}</voice><type>{TYPES[length]}</type><staff>{staff}</staff><notations>{marks.replace('tie', 'tied')}</notations></note>"


def _layer(notes, start, end, voice, staff):
    """Notes that overlap become chords, with ties where one is held."""
    cuts = sorted({start, end, *(t for _, on, length in notes for t in (on, on + length) if start < t < end)})
    xml = ""
    for a, b in pairwise(cuts):
        sounding = sorted({n for n in notes if n[1] <= a < n[1] + n[2]}, key=lambda n: n[0].midi)
        for index, (pitch, on, length) in enumerate(sounding):
            xml += _note(
                pitch, b - a, voice, staff, index > 0, ["stop"] * (on < a) + ["start"] * (on + length > b)
            )
        xml += "" if sounding else _note(None, b - a, voice, staff)
    return xml


def musicxml(
    parts,
    metre=(4, 4),
    attributes=None,
    first=1,
    doubles=(),
    bars=None,
    lengths=None,
    title="",
    key="<fifths>0</fifths>",
):
    """A part is a list of staves, a staff a list of layers, and a layer a list of notes."""
    usual = Fraction(4 * metre[0], metre[1])
    total = max(on + length for part in parts for staff in part for layer in staff for _, on, length in layer)
    body = ""
    for p, part in enumerate(parts):
        body += f'<part id="P{p}">'
        start, bar = Fraction(0), 0
        while start < total or bar < (bars or 0):
            length = (lengths or {}).get(bar + 1, usual)
            body += f'<measure number="{first + bar}">'
            if not bar:
                body += f"<attributes><divisions>{DIVISIONS}</divisions><key>{key}</key><time><beats>{metre[0]}</beats><beat-type>{metre[1]}</beat-type></time>"
                body += f"<staves>{len(part)}</staves>{(attributes or {}).get(p, '')}</attributes>"
            layers = [
                _layer(layer, start, start + length, 4 * s + v, s + 1)
                for s, staff in enumerate(part)
                for v, layer in enumerate(staff, 1)
            ]
            body += f"<backup><duration>{length * DIVISIONS}</duration></backup>".join(layers)
            start, bar = start + length, bar + 1
            body += (
                '<barline location="right"><bar-style>light-light</bar-style></barline>' * (bar in doubles)
                + "</measure>"
            )
        body += "</part>"
    names = "".join(
        f'<score-part id="P{p}"><part-name>Piano</part-name></score-part>' for p in range(len(parts))
    )
    return f'<?xml version="1.0"?><score-partwise version="4.0"><work><work-title>{title}</work-title></work><part-list>{names}</part-list>{body}</score-partwise>'


def on_own_staves(*lines, **options):
    return musicxml([[[line]] for line in lines], **options)
