"""Small MusicXML and MEI documents, and scores as short text to compare them with."""

import re

import reading

FOUR_FOUR = "<time><beats>4</beats><beat-type>4</beat-type></time>"


def read(text):
    return reading.read(text, ".xml")


def shown(score):
    """Each note as `pitch@onset+length`, and `;` between voices."""
    return "; ".join(" ".join(f"{n.pitch}@{n.onset}+{n.duration}" for n in v.notes) for v in score.voices)


def note(pitch, duration=4, after="", before=""):
    """MusicXML. A pitch of `r` is a rest."""
    alter = pitch.count("#") - pitch.count("b")
    what = f"<pitch><step>{pitch[0]}</step>{f'<alter>{alter}</alter>' * bool(alter)}<octave>{pitch[-1]}</octave></pitch>"
    length = "" if duration is None else f"<duration>{duration}</duration>"
    return f"<note>{before}{'<rest/>' if pitch == 'r' else what}{length}{after}</note>"


def move(duration):
    tag = "forward" if duration > 0 else "backup"
    return f"<{tag}><duration>{abs(duration)}</duration></{tag}>"


def attributes(*children):
    return f"<attributes>{''.join(children)}</attributes>"


def partwise(*parts, head="", divisions=1):
    """`|` parts the measures of a part."""
    opening = attributes(f"<divisions>{divisions}</divisions>", FOUR_FOUR)
    bodies = (
        "".join(
            f'<measure number="{n}">{opening * (n == 1 and "<time>" not in bar)}{bar}</measure>'
            for n, bar in enumerate(part.split("|"), 1)
        )
        for part in parts
    )
    listed = "".join(
        f'<score-part id="P{n}"><part-name>V{n}</part-name></score-part>' for n in range(len(parts))
    )
    music = "".join(f'<part id="P{n}">{body}</part>' for n, body in enumerate(bodies))
    return f"<score-partwise>{head}<part-list>{listed}</part-list>{music}</score-partwise>"


def mei_notes(text):
    """`{c4:2 accid='s'}` is a half note; the octave and the length may be left out."""

    def written(found):
        octave, length = (
            f" {name}='{value}'" if value else "" for name, value in (("oct", found[2]), ("dur", found[3]))
        )
        return f"<note pname='{found[1]}'{octave}{length}{found[4]}/>"

    return re.sub(r"\{([a-g])(\d?):?(\w*)([^}]*)\}", written, text)


def mei_measures(music):
    """`|` parts measures, `;` staves and `&` layers. What follows `!` stands beside the staves."""
    measures = ""
    for bar in mei_notes(music).split("|"):
        notes, _, signs = bar.partition("!")
        staves = (
            "".join(f"<layer n='{n}'>{layer}</layer>" for n, layer in enumerate(staff.split("&"), 1))
            for staff in notes.split(";")
        )
        body = "".join(f"<staff n='{n}'>{staff}</staff>" for n, staff in enumerate(staves, 1))
        measures += f"<measure>{body}{signs}</measure>"
    return measures


def mei(music, score="", staves="<staffDef n='1'/>", metre="meter.count='4' meter.unit='4'"):
    measures = mei_notes(music) if "<measure" in music else mei_measures(music)
    return (
        f"<mei xmlns='http://www.music-encoding.org/ns/mei'><music><body><mdiv><score><scoreDef {metre} {score}>"
        f"<staffGrp>{staves}</staffGrp></scoreDef><section>{measures}</section></score></mdiv></body></music></mei>"
    )
