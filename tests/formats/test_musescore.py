"""MuseScore's own files, through the real program where it is installed and through a stand-in."""

import os
import subprocess
import sys

import pytest

import discant
from discant.formats.engraving.appearance import PLAIN
from discant.formats.musicxml import musescore
from discant.formats.musicxml.writer import to_musicxml
from discant.formats.reading import read_notation
from notating import FOURTH
from reading import pitches
from xml_snippets import note, partwise

SCORE = b"<museScore><programVersion>9.1</programVersion></museScore>"
needs_musescore = pytest.mark.skipif(not musescore.find_musescore(), reason="MuseScore is not installed")


def saved_by_musescore(musicxml, extension, folder):
    (source := folder / "x.musicxml").write_bytes(musicxml)
    command = [musescore.find_musescore(), "-o", target := folder / f"x{extension}", source]
    offscreen = {"QT_QPA_PLATFORM": "offscreen"} if sys.platform == "linux" else {}
    subprocess.run(command, env=os.environ | offscreen, check=True, capture_output=True, timeout=60)
    return target.read_bytes()


@needs_musescore
@pytest.mark.parametrize(
    ("text", "extension"),
    [
        (FOURTH, ".mscz"),
        ("title: Übung\nmeter: 3/4\nG4/12 A4/12 Bb4/12 F#4/2~ | F#4/4 G4/2; G3/2. | D3/4 r/4 G2/4", ".mscx"),
        ("key: D dorian\nupper range=C4:C5 species=2: ? ? ?\ncantus: D4 E4 D4", ".mscz"),
    ],
)
def test_a_saved_score_passes_through_musescore(text, extension, tmp_path, capfd):
    written = to_musicxml(discant.read_score(text), PLAIN)
    (before,) = read_notation(written, ".musicxml", "x")
    (after,) = read_notation(saved_by_musescore(written, extension, tmp_path), extension, "x")
    assert after == before
    assert after.remarks == () and capfd.readouterr() == ("", "")


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Puts a script on the path under MuseScore's name."""
    monkeypatch.delenv(musescore.PROGRAM_VARIABLE, raising=False)
    monkeypatch.setattr(musescore, "_PROGRAMS", ("mscore",))
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(code):
        (tmp_path / "mscore").write_text(f"#!{sys.executable}\nimport os, sys, time\n{code}\n")
        (tmp_path / "mscore").chmod(0o755)
        return tmp_path / "mscore"

    return install


def test_without_musescore_the_message_says_what_to_do(stand_in):
    assert musescore.find_musescore() is None
    with pytest.raises(
        discant.InputError, match=r"x: \.mscx files .* install it .* export the score as MusicXML"
    ):
        read_notation(SCORE, ".mscx", "x")


def test_the_program_gets_a_copy_and_prints_nothing(stand_in, monkeypatch, capfd):
    program = stand_in(
        f"assert open(sys.argv[3], 'rb').read() == {SCORE!r}; print('noise'); print('noise', file=sys.stderr)\n"
        f"open(sys.argv[2], 'w').write({partwise(note('C4'))!r})"
    )
    monkeypatch.setenv(
        musescore.PROGRAM_VARIABLE, str(program.rename(program.with_name("My Score.AppImage")))
    )
    assert pitches(read_notation(SCORE, ".mscx", "-x; y")[0]) == "C4"
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("code", "data", "extension", "cause"),
    [
        ("sys.exit(1)", SCORE, ".mscx", "mscore could not open it; the file, which version 9.1 saved,"),
        ("time.sleep(60)", SCORE, ".mscx", "took more than 0.3 s"),
        ("", SCORE[:-5], ".mscx", "not XML, or cut short"),
        ("", SCORE, ".mscz", "not a MuseScore file"),
    ],
)
def test_failures(code, data, extension, cause, stand_in, monkeypatch):
    stand_in(code)
    monkeypatch.setattr(musescore, "MOST_SECONDS", 0.3 if "sleep" in code else 60)
    with pytest.raises(discant.InputError, match=f"x: .*{cause}"):
        read_notation(data, extension, "x")
