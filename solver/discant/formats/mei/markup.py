"""An MEI tree made plain: copies are written out, and of an editor's alternatives one is kept."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from discant.errors import InputError
from discant.music.score import MOST_NOTES

ID = "{http://www.w3.org/XML/1998/namespace}id"
_MOST_COPIED = 2 * MOST_NOTES
_MUSIC = {"section", "ending", "measure", "staff", "layer", "beam", "tuplet", "graceGrp", "bTrem",
          "fTrem", "chord", "note", "rest", "space"}  # fmt: skip
_ALTERNATIVES = {"app", "rdgGrp", "choice", "subst"}
_PREFERRED = {"lem", "corr", "reg", "expan", "add"}
_WRAPPERS = _PREFERRED | {"rdg", "sic", "orig", "abbr", "supplied", "unclear", "damage", "restore", "cpMark"}
_KINDS = {
    "lyrics": "verse syl refrain",
    "dynamics": "dynam hairpin",
    "ornaments": "trill mordent turn ornam",
    "tremolos": "bTrem fTrem",
    "articulations": "artic breath caesura",
    "playing marks": "arpeg gliss pedal harpPedal fing fingGrp bend lv",
    "tempo marks": "tempo",
    "rehearsal marks": "reh",
    "other signs": "bracketSpan line curve metaMark",
    "annotations": "annot",
    "lists of sections": "expansion",
    "editor's gaps": "gap",
}
_KIND_OF_TAG = {tag: kind for kind, tags in _KINDS.items() for tag in tags.split()}
_KIND_OF_ATTRIBUTE = {
    "syl": "lyrics",
    "artic": "articulations",
    "ornam": "ornaments",
    "coll": "octave doublings",
}


def target(element: Element, attribute: str) -> str:
    """The id to which the attribute points."""
    return element.get(attribute, "").strip().partition(" ")[0].removeprefix("#")


def within(element: Element, *tags: str) -> Iterator[Element]:
    """The outermost elements of those kinds."""
    for child in element:
        if child.tag in tags:
            yield child
        elif len(child):
            yield from within(child, *tags)


def write_out_copies(root: Element) -> None:
    """Fill each element that only says `copyof` or `sameas`."""
    copier = _Copier({name: each for each in root.iter() if (name := each.get(ID))})
    for element in [each for each in root.iter() if "copyof" in each.attrib or "sameas" in each.attrib]:
        copier.fill(element)


class _Copier:
    def __init__(self, named: dict[str, Element]) -> None:
        self._named, self._copied = named, 0
        self._filling: set[Element] = set()

    def fill(self, element: Element) -> None:
        link = "copyof" if "copyof" in element.attrib else "sameas"
        is_bare = not ({"pname", "dur"} <= element.attrib.keys() if element.tag == "note" else len(element))
        if link not in element.attrib or not (is_bare or link == "copyof"):
            return
        name = target(element, link)
        original = self._named.get(name)
        if original is None or element in self._filling:
            if is_bare and element.tag in _MUSIC and not {"pname", "dur"} & element.attrib.keys():
                cause = "is not in the file" if original is None else "leads back to it"
                raise InputError(f"a <{element.tag}> is a copy of #{name:.40}, which {cause}")
            return
        self._filling.add(element)
        for each in [original] if len(element) else list(original.iter()):
            self.fill(each)
        self._filling.remove(element)
        inherited = {key: value for key, value in original.items() if key != ID} | element.attrib
        element.attrib = {key: value for key, value in inherited.items() if key not in ("copyof", "sameas")}
        if not len(element):
            names = {each.get(ID) for each in original.iter()}
            suffix = f"~{self._copied}"
            element.extend([self._copy(child, names, suffix) for child in original])

    def _copy(self, original: Element, names: set[str | None], suffix: str) -> Element:
        """Its ids are new, and ties and slurs within it point to those."""
        self._copied += 1
        if self._copied > _MOST_COPIED:
            raise InputError(f"its copies come to more than {_MOST_COPIED:,} elements")
        copy = Element(original.tag, original.attrib)
        copy.text, copy.tail = original.text, original.tail
        for attribute in ID, "startid", "endid":
            if attribute in original.attrib and (name := target(original, attribute)) in names:
                copy.set(attribute, name + suffix)
        copy.extend([self._copy(child, names, suffix) for child in original])
        return copy


def choose_readings(parent: Element, passed_over: set[str]) -> None:
    """Keep the editor's own reading, or else the first, and note all that a score will not hold."""
    parent[:] = [kept for child in parent for kept in _chosen(child, passed_over)]
    for child in parent:
        if kind := _KIND_OF_TAG.get(child.tag):
            passed_over.add(kind)
        passed_over.update(
            _KIND_OF_ATTRIBUTE[name] for name in child.attrib.keys() & _KIND_OF_ATTRIBUTE.keys()
        )
        if child.tag == "annot":
            child.clear()
        elif len(child) and child.tag != "label":
            choose_readings(child, passed_over)


def _chosen(element: Element, passed_over: set[str], restored: bool = False) -> list[Element]:
    if element.tag == "del" and not restored:
        passed_over.add("other readings")
        return []
    if element.tag == "ossia":
        regular = [each for each in element if each.tag in ("staff", "layer")]
        is_marked = len(regular) < len(element)
        kept = regular if is_marked else [each for each in regular if each.get("n")][:1] or regular[:1]
    elif element.tag in _ALTERNATIVES:
        preferred = [each for each in element if each.tag in _PREFERRED or each.find("lem") is not None]
        kept = preferred if element.tag == "subst" else (preferred or list(element))[:1]
    elif element.tag in _WRAPPERS or element.tag == "del":
        kept = list(element)
    else:
        return [element]
    if len(kept) < len(element):
        passed_over.add("other readings")
    return [each for child in kept for each in _chosen(child, passed_over, element.tag == "restore")]
