"""XML, plain or zipped, as a tree of elements, and the numbers that stand in it."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import lru_cache
from xml.etree import ElementTree
from xml.parsers import expat

from discant.errors import InputError
from discant.formats.sheets.sizes import refuse_oversize

MOST_XML_BYTES = 30_000_000
_LONGEST_ENTITY = 20


def parse_xml(data: bytes) -> ElementTree.Element:
    """Its elements' names lose their namespaces."""
    refuse_oversize(notes=data.count(b"<pitch>") + data.count(b" pname="), XML_tags=data.count(b"<"))
    data = re.sub(rb"\A(?:\xef\xbb\xbf|\s)+", b"", data)
    try:
        _refuse_growing_entities(data)
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, expat.ExpatError) as error:
        line = error.position[0] if isinstance(error, ElementTree.ParseError) else error.lineno
        if _breaks_utf8(data, line):
            raise InputError(f"line {line}: not UTF-8 text; save the file as UTF-8") from None
        raise InputError(f"not XML, or cut short: {error}") from None
    except (LookupError, ValueError) as error:
        raise InputError(f"cannot use its encoding ({error}); save the file as UTF-8") from None
    for element in root.iter():
        if "}" in element.tag:
            element.tag = element.tag.rpartition("}")[2]
    return root


def _breaks_utf8(data: bytes, line: int) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError as error:
        return data.startswith(b"<") and data.count(b"\n", 0, error.start) + 1 == line
    return False


class _PastTheDeclarations(Exception):
    pass


def _refuse_growing_entities(data: bytes) -> None:
    """An entity may stand for a letter or a word. Longer ones could unfold far past the limit on size."""

    def declared(name: str, _: bool, value: str | None, *__: str | None) -> None:
        if value and (len(value) > _LONGEST_ENTITY or "&" in value or "<" in value):
            raise InputError(f"its XML defines the abbreviation &{name:.20}; which is too long to unfold")

    def started(*_: object) -> None:
        raise _PastTheDeclarations

    parser = expat.ParserCreate()
    parser.EntityDeclHandler, parser.StartElementHandler = declared, started
    with suppress(_PastTheDeclarations):
        parser.Parse(data)


@contextmanager
def opened_archive(data: bytes, kind: str) -> Iterator[zipfile.ZipFile]:
    """`kind` says what the file should have been."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, OSError, RuntimeError, ValueError) as error:
        raise InputError(f"not {kind}, or cut short: {error}") from None


def unpacked(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > MOST_XML_BYTES:
        raise InputError(f"it unpacks to more than the limit of {MOST_XML_BYTES // 10**6} MB")
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("it is not zipped in the usual way, with Deflate")
    with archive.open(name) as member:
        return member.read(MOST_XML_BYTES)


def words_of(element: ElementTree.Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


@lru_cache(maxsize=1000)
def decimal(text: str | None, what: str, signed: bool = False) -> Fraction:
    """`what` names the number in a message."""
    number = (text or "").strip()
    if not number:
        raise InputError(f"{what} is missing")
    if not re.fullmatch(r"[-+]?([0-9]{1,12}(\.[0-9]{0,20})?|\.[0-9]{1,20})", number):
        raise InputError(f"{what} is {number[:20]!r}, which is not a usable number")
    if Fraction(number) < 0 and not signed:
        raise InputError(f"{what} is {number}, which is below zero")
    return Fraction(number)


@lru_cache(maxsize=1000)
def integer(text: str | None, what: str, least: int, most: int) -> int:
    number = decimal(text, what, signed=True)
    if number.denominator > 1 or not least <= number <= most:
        raise InputError(
            f"{what} is {str(text).strip()}, but must be a whole number from {least} to {most:,}"
        )
    return int(number)
