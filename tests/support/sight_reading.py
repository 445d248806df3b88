"""Reading pitches as a player would: from the places of the noteheads, the clefs, signatures, signs and ties."""

import re
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple
from xml.etree import ElementTree

import discant

SIGNS = {"flat-flat": -2, "flat": -1, "natural": 0, "sharp": 1, "double-sharp": 2}
GLYPHS = {"E264": -2, "E260": -1, "E261": 0, "E262": 1, "E263": 2}
"""Accidentals, by their code in SMuFL."""
CLEFS = {"E050": 32, "E07A": 32, "E052": 25, "E05C": 28, "E07B": 28, "E062": 24, "E07C": 24}
"""The place, in letter names above C0, of the line on which each stands."""


class Head(NamedTuple):
    time: tuple
    """The onset, and 0 for a grace note or 1."""
    place: int
    sign: int | None
    tied_from: object = None
    name: object = None


def sung(bars):
    """The pitch of each head of a staff that is not tied from another. A bar is its signature and its heads."""
    alterations = {}
    for signature, heads in bars:
        in_force = {}
        for _, together in groupby(sorted(heads, key=lambda head: head.time), lambda head: head.time):
            signs = defaultdict(set)
            for head in together:
                if head.tied_from is not None:
                    alterations[head.name] = alterations[head.tied_from]
                    continue
                if head.sign is None:
                    [alterations[head.name]] = in_force.get(head.place, [signature.get(head.place % 7, 0)])
                else:
                    alterations[head.name] = head.sign
                    signs[head.place].add(head.sign)
                yield head, discant.Pitch(head.place % 7, alterations[head.name], head.place // 7)
            in_force |= signs


def sounding(score):
    return Counter(
        (n.onset, n.pitch) for voice in score.voices for n in (*voice.notes, *voice.graces) if n.pitch
    )


def printed_in_musicxml(data):
    """Each onset and pitch, without a look at any <alter>."""
    found = Counter()
    for part in ElementTree.fromstring(data).iterfind("part"):
        divisions, time, signature, bars, ties = int(part.findtext(".//divisions")), Fraction(0), {}, [], {}
        for measure in part:
            if fifths := measure.findtext("attributes/key/fifths"):
                letters = "FCGDAEB"[: int(fifths)] if int(fifths) >= 0 else "BEADGCF"[: -int(fifths)]
                signature = {"CDEFGAB".index(letter): 1 if int(fifths) > 0 else -1 for letter in letters}
            bars.append((signature, heads := []))
            for element in measure:
                length = Fraction(int(element.findtext("duration", 0)), divisions)
                if element.find("chord") is None:
                    onset, time = time, time + (-length if element.tag == "backup" else length)
                if element.find("pitch") is not None:
                    place = "CDEFGAB".index(element.findtext("pitch/step")) + 7 * int(
                        element.findtext("pitch/octave")
                    )
                    sides, line = (
                        {tie.get("type") for tie in element.iter("tied")},
                        (element.findtext("voice"), place),
                    )
                    tied_from = ties[line, onset].pop(0) if "stop" in sides else None
                    if "start" in sides:
                        ties.setdefault((line, time), []).append(element)
                    sign = SIGNS.get(element.findtext("accidental"))
                    heads.append(Head((onset, bool(length)), place, sign, tied_from, element))
        found.update((head.time[0], pitch) for head, pitch in sung(bars))
    return found


def _parts(element, kind):
    return [each for each in element.iterfind(".//{*}g") if each.get("class", "").split()[:1] == [kind]]


def _glyphs(element):
    """Each with its x and y."""
    for use in element.iterfind(".//{*}use"):
        x, y = re.match(r"translate\((-?\d+), (-?\d+)", use.get("transform")).groups()
        yield use.get("{http://www.w3.org/1999/xlink}href")[1:5], int(x), int(y)


def _staff_bar(staff, state, ties):
    """`state` holds the clef and signature that the staff had in the bar before."""
    lines = [int(path.get("d").split()[1]) for path in staff.findall("{*}path")]

    def steps(y):
        return round(8 * (lines[-1] - y) / (lines[-1] - lines[0]))

    notes = {note: next(_glyphs(_parts(note, "notehead")[0])) for note in _parts(staff, "note")}
    clefs = sorted(
        (glyph for clef in _parts(staff, "clef") for glyph in _glyphs(clef)), key=lambda glyph: glyph[1]
    )

    def lowest_line(x):
        passed = [CLEFS[code] - steps(y) for code, at, y in clefs if at <= x]
        return passed[-1] if passed else state["clef"]

    for signature in _parts(staff, "keySig"):
        signs = list(_glyphs(signature))
        if not any(
            x < at for _, x, _ in notes.values() for _, at, _ in signs
        ):  # else it warns of the next line's
            state["signature"] = {(lowest_line(x) + steps(y)) % 7: GLYPHS[code] for code, x, y in signs}
    heads = []
    for note, (_, x, y) in notes.items():
        signs = [GLYPHS[code] for accidental in _parts(note, "accid") for code, _, _ in _glyphs(accidental)]
        name = note.get("id")
        _, numerator, denominator, _ = name.split("-")
        is_grace = "data-grace" in note.attrib
        time = (Fraction(int(numerator), int(denominator)), not is_grace)
        heads.append(Head(time, lowest_line(x) + steps(y), *signs or [None], ties.get(name), name))
    state["clef"] = lowest_line(float("inf"))
    return state.get("signature", {}), heads


def printed_in_svg(pages):
    """Each onset and pitch. The ids of the notes give only their onsets."""
    roots = [ElementTree.fromstring(page) for page in pages]
    drawn = [tie for root in roots for tie in _parts(root, "tie") if len(tie) and tie.get("data-endid")]
    ties = {tie.get("data-endid")[1:]: tie.get("data-startid")[1:] for tie in drawn}
    states, staves = defaultdict(dict), defaultdict(list)
    for system in (system for root in roots for system in _parts(root, "system")):
        for state in states.values():
            state.clear()
        for measure in _parts(system, "measure"):
            for number, staff in enumerate(_parts(measure, "staff")):
                staves[number].append(_staff_bar(staff, states[number], ties))
    return Counter((head.time[0], pitch) for bars in staves.values() for head, pitch in sung(bars))
