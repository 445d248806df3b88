"""Building MusicXML. An underscore in the name of an attribute or a field is written as a hyphen."""

from xml.etree.ElementTree import Element, SubElement

from discant.music.pitch import LETTERS, Pitch


def add(parent: Element, tag: str, text: object = None, /, **attributes: str) -> Element:
    child = SubElement(parent, tag, {name.replace("_", "-"): value for name, value in attributes.items()})
    child.text = None if text is None else str(text)
    return child


def add_fields(parent: Element, /, **fields: object) -> None:
    """An element of text for each, but those that are None."""
    for name, text in fields.items():
        if text is not None:
            SubElement(parent, name.replace("_", "-")).text = str(text)


def add_pitch(note: Element, pitch: Pitch) -> None:
    add_fields(add(note, "pitch"), step=LETTERS[pitch.letter], alter=pitch.alteration, octave=pitch.octave)


def add_direction(measure: Element) -> Element:
    return add(add(measure, "direction", placement="above"), "direction-type")
