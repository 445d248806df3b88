"""Parts in MusicXML, each with the notes that it holds. The fuzzer damages them too."""

from xml_snippets import FOUR_FOUR, attributes, move, note

CHORD, TWO_STAVES = "<chord/>", attributes("<staves>2</staves>")
TRIPLET = "<type>quarter</type><time-modification><actual-notes>3</actual-notes><normal-notes>2</normal-notes></time-modification>"
REPEAT = attributes("<measure-style><measure-repeat type='start'>{}</measure-repeat></measure-style>")


def place(voice, staff=1):
    return f"<voice>{voice}</voice><staff>{staff}</staff>"


def transpose(semitones, more="", number=""):
    return f"<transpose {number}><chromatic>{semitones}</chromatic>{more}</transpose>"


def direction(content, sound=""):
    return f"<direction><direction-type>{content}</direction-type>{sound}</direction>"


NOTES = {
    "a cue chord": (note("C4", 2, before="<cue/>") + note("E4", 2, before="<cue/>" + CHORD) + note("D4", 2), "D4@2+2"),
    "a small note sounds": (note("C4", 4, "<type size='cue'>whole</type>"), "C4@0+4"),
    "a grace note takes no time": (note("D4", None, before="<grace/>") + note("C4"), "C4@0+4"),
    "forward": (move(1) + note("C4", 1) + move(2) + "|" + note("D4"), "C4@1+1 D4@4+4"),
    "a backup past the bar line": (note("E4") + "|" + note("F4") + move(-9) + note("D4"), "E4@0+4 F4@4+4; D4@4+4"),
    "a sign within a chord": (note("E4") + direction("<words>p</words>") + note("C4", before=CHORD), "E4@0+4; C4@0+4"),
    "new and decimal divisions": (note("C4", 2) + attributes("<divisions>2.5</divisions>") + note("D4", 5), "C4@0+2 D4@2+2"),
    "a length by its type alone": (note("C4", None, "<type>half</type><dot/>") + note("D4", 1), "C4@0+3 D4@3+1"),
    "rounded tuplets": (
        attributes("<divisions>256</divisions>") + note("C5", 170, TRIPLET) + note("D5", 170, TRIPLET) + note("E5", 171, TRIPLET)
        + note("F5", 512) + move(-512) + note("F4", 512),
        "C5@0+2/3 D5@2/3+2/3 E5@4/3+2/3 F5@2+2; F4@2+2",
    ),
    "ties as sound": (note("C4", 4, "<tie type='start'/>") + "|" + note("C4", 4, "<tie type='stop'/>"), "C4@0+8"),
    "ties as curves": ("|".join(note("C4", 4, f"<notations><tied type='{kind}'/></notations>") for kind in ("start", "continue", "stop")), "C4@0+12"),
    "let ring is no tie": (note("C4", 2, "<notations><tied type='let-ring'/></notations>") + note("C4", 2), "C4@0+2 C4@2+2"),
    "an accidental without alter": (note("C4", 4, "<accidental>sharp</accidental>"), "C#4@0+4"),
    "an octave line only moves the picture": (direction("<octave-shift type='down' size='8'/>") + note("C6"), "C6@0+4"),
    "a voice that crosses staves": (
        TWO_STAVES + note("E5", 4, place(1)) + move(-4) + note("C3", 1, place(5, 2)) + note("G3", 1, place(5, 2)) + note("E4", 2, place(5, 1)),
        "E5@0+4; C3@0+1 G3@1+1 E4@2+2",
    ),
    "one voice number on both staves": ("|".join([TWO_STAVES + note("E5", 4, "<voice>1</voice>") + move(-4) + note("C3", 4, place(1, 2))] * 2), "E5@0+4 E5@4+4; C3@0+4 C3@4+4"),
    "a chord's notes without a staff": (TWO_STAVES + note("E3", 4, place(5, 2)) + note("C3", before=CHORD), "; E3@0+4; C3@0+4"),
    "one staff transposes": (attributes("<staves>2</staves>", transpose(-7, number="number='2'")) + note("G4", 4, place(1)) + move(-4) + note("G4", 4, place(2, 2)), "G4@0+4; C4@0+4"),
    "a change of instrument": (attributes(transpose(-2)) + note("D4") + "|" + attributes(transpose(-3)) + note("Eb4"), "C4@0+4 C4@4+4"),
    "a transposition that respells": (attributes(transpose(-2, "<diatonic>-2</diatonic>")) + note("C5"), "A#4@0+4"),
    "repeated bars that are left empty": (note("C4") + "|" + note("D4") + "|" + REPEAT.format(2) + note("r") + "|" + note("r"), "C4@0+4 D4@4+4 C4@8+4 D4@12+4"),
    "repeated bars that are written out": (note("C4") + "|" + REPEAT.format(1) + note("C4"), "C4@0+4 C4@4+4"),
    "an empty bar": (note("C4") + "||" + note("D4"), "C4@0+4 D4@8+4"),
    "a whole rest in 3/4": (attributes(FOUR_FOUR.replace(">4</beats", ">3</beats")) + note("C4", 3) + "|" + note("r") + "|" + note("D4", 3), "C4@0+3 D4@6+3"),
    "an ossia": (attributes("<staves>2</staves><staff-details number='1'><staff-type>ossia</staff-type></staff-details>") + note("E5", 4, place(1)) + move(-4) + note("C5", 4, place(2, 2)), "C5@0+4"),
}  # fmt: skip
