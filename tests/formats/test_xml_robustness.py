"""Damaged, over-size and oddly encoded files give a score or one clear line."""

import io
import zipfile

import pytest

import discant
from discant.formats.reading import read_notation
from fuzzing import rarer_outcome
from reading import CASES, pitches
from thoroughness import THOROUGH
from xml_fuzzing import damaged
from xml_snippets import attributes, mei, note, partwise


def test_damage_gives_a_sound_score_or_a_clear_refusal():
    def read_and_check(data):
        for score in read_notation(data, ".xml", "x"):
            assert list(score.barlines) == sorted(set(score.barlines))
            assert all(0 <= n.onset < n.end <= score.length for v in score.voices for n in v.notes)

    count = 100_000 if THOROUGH else 600
    assert rarer_outcome(read_and_check, damaged(seed=0, count=count), longest_message=200) > count / 10


def doubling_copies():
    beams = (
        f"<beam xml:id='b{n + 1}'><beam copyof='#b{n}'/><beam copyof='#b{n}'/></beam>" for n in range(40)
    )
    return mei("<beam xml:id='b0'>{c4:4}</beam>" + "".join(beams))


OVER_SIZE = {
    "notes": (lambda: partwise(note("C4") * 50_001), "more than 50,000 notes"),
    "tags": (lambda: partwise("<a/>" * 3_000_001), "more than 3,000,000 XML tags"),
    "parts": (lambda: partwise(*[note("C4")] * 33), "more than 32 voices"),
    "bars": (lambda: partwise("|" * 50_000), "more than 50,000 bars"),
    "a chord": (lambda: partwise(note("C4", before="<chord/>") * 501), "more than 500 notes start at once"),
    "fractions": (lambda: partwise("".join(attributes(f"<divisions>{n}</divisions>") + note("C4") for n in range(1, 999))), "too finely"),
    "entities": (lambda: "<!DOCTYPE a [<!ENTITY a 'la'><!ENTITY b '&a;&a;'>]><a>&b;</a>", "abbreviation &b;"),
    "long rests": (lambda: mei("{c4:1}" + "| <multiRest num='50000'/>" * 99), "more than 50,000 bars"),
    "copies": (doubling_copies, "its copies come to more than"),
}  # fmt: skip


@pytest.mark.parametrize("kind", OVER_SIZE)
def test_limits(kind, monkeypatch):
    monkeypatch.setattr("discant.formats.mei.markup._MOST_COPIED", 1000)
    make, cause = OVER_SIZE[kind]
    with pytest.raises(discant.InputError, match=cause):
        read_notation(make().encode(), ".xml", "x")


def test_a_damaged_archive_is_refused_or_read():
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("META-INF/container.xml", "<container><rootfile full-path='s.xml'/></container>")
        archive.writestr("s.xml", partwise(note("C4")), zipfile.ZIP_DEFLATED)
    data, refused = packed.getvalue(), 0
    for index in range(len(data)):
        for byte in 12, 255:
            try:
                assert (
                    pitches(read_notation(data[:index] + bytes([byte]) + data[index + 1 :], ".mxl", "x")[0])
                    == "C4"
                )
            except discant.InputError:
                refused += 1
    assert refused > len(data) / 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1", "windows-1252"])
def test_xml_in_the_encoding_that_it_declares(encoding):
    text = partwise(note("C4"), head="<movement-title>Bourrée</movement-title>")
    data = f"<?xml version='1.0' encoding='{encoding.removesuffix('-sig')}'?>{text}".encode(encoding)
    assert read_notation(data, ".xml", "x")[0].title == "Bourrée"


@pytest.mark.parametrize(
    ("extension", "data", "place"),
    [
        (".abc", (CASES / "latin1.abc").read_bytes(), "x:2"),
        (".abc", "X:1\nK:C\nC|".encode("utf-16"), "x:1"),
        (".krn", b"**kern\n4c\n*-\n!!!OTL: Bourr\xe9e\n", "x:4"),
        (".gabc", b"name: a;\n%%\n(c4) c\xe6(f)li(g)\n", "x:3"),
        (
            ".xml",
            b"<score-partwise>\n<movement-title>Bourr\xe9e</movement-title></score-partwise>",
            "x: line 2",
        ),
    ],
)
def test_text_that_is_not_utf8_is_refused_at_its_line(extension, data, place):
    with pytest.raises(discant.InputError, match=f"{place}: not UTF-8 text"):
        read_notation(data, extension, "x")


@pytest.mark.parametrize(
    ("extension", "data"),
    [
        (".abc", b"X:1\rT:Bourr\xc3\xa9e\rC:H\xe4ndel\rK:C\rC| % d\xe9but\r"),
        (".krn", b"!!!COM: H\xe4ndel\n!!!OTL: Bourr\xc3\xa9e\n**kern\n!d\xe9but\n4c\n*-\n"),
    ],
)
def test_the_encoding_of_comments_does_not_matter(extension, data):
    (score,) = read_notation(data, extension, "x")
    assert (score.title, pitches(score)) == ("Bourrée", "C4")
