"""MuseScore's own files, which its command line turns into MusicXML."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from discant.errors import InputError
from discant.formats.files import read_bytes
from discant.formats.xml_tree import MOST_XML_BYTES, opened_archive, parse_xml, unpacked, words_of

MOST_SECONDS = 60
PROGRAM_VARIABLE = "DISCANT_MUSESCORE"
"""Names the program where it is not found by itself, as with an AppImage."""
_PROGRAMS = (
    "mscore4portable",
    "musescore4portable",
    "mscore4",
    "musescore4",
    "MuseScore4",
    "/Applications/MuseScore 4.app/Contents/MacOS/mscore",
    "~/Applications/MuseScore 4.app/Contents/MacOS/mscore",
    "mscore",
    "musescore",
    "mscore3",
    "musescore3",
    "mscore-portable",
    "musescore-portable",
    "MuseScore3",
    "/Applications/MuseScore 3.app/Contents/MacOS/mscore",
    "~/Applications/MuseScore 3.app/Contents/MacOS/mscore",
)
"""The newest first, since it opens the files of older ones."""


def find_musescore() -> str | None:
    """The program, if it is at hand."""
    named = os.environ.get(PROGRAM_VARIABLE)
    found = (shutil.which(str(Path(name).expanduser())) for name in ([named] if named else _PROGRAMS))
    return next((str(Path(program).absolute()) for program in found if program), None)


def exported_musicxml(data: bytes, extension: str) -> bytes:
    if not (program := find_musescore()):
        if named := os.environ.get(PROGRAM_VARIABLE):
            raise InputError(f"{PROGRAM_VARIABLE} names {named}, which is not a program")
        raise InputError(
            f"{extension} files are read through MuseScore, which was not found; "
            f"install it (or set {PROGRAM_VARIABLE} to its path), or export the score as MusicXML"
        )
    version = _saving_version(data, extension)
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, f"score{extension}"), Path(folder, "score.musicxml")
        source.write_bytes(data)
        _run([program, "-o", str(target), str(source)])
        if not target.exists():
            saved = f", which version {version:.12} saved," if version else ""
            raise InputError(
                f"{Path(program).name} could not open it; the file{saved} may be damaged or need a newer "
                "MuseScore. Export the score as MusicXML"
            )
        if target.stat().st_size > MOST_XML_BYTES:
            raise InputError(f"as MusicXML it is larger than the limit of {MOST_XML_BYTES // 10**6} MB")
        return read_bytes(target, MOST_XML_BYTES)


def _saving_version(data: bytes, extension: str) -> str:
    """Also keeps from MuseScore what is too large or cut short, of which it might read a part."""
    if extension == ".mscz":
        with opened_archive(data, "a MuseScore file") as archive:
            if not (scores := [name for name in archive.namelist() if name.endswith(".mscx")]):
                raise InputError("not a MuseScore file: it holds no score")
            data = unpacked(archive, min(scores, key=lambda name: name.count("/")))
    root = parse_xml(data)
    if root.tag != "museScore":
        raise InputError(f"its XML is <{root.tag:.40}>, and not <museScore>")
    return words_of(root.find("programVersion"))


def _run(command: list[str]) -> None:
    """Only on Linux does MuseScore need, and have, a way to run without a screen."""
    offscreen = {"QT_QPA_PLATFORM": "offscreen", "MU_QT_QPA_PLATFORM": "offscreen"}
    try:
        process = subprocess.Popen(
            command,
            env=os.environ | (offscreen if sys.platform == "linux" else {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    except OSError as error:
        raise InputError(f"cannot run {command[0]}: {error.strerror}") from None
    try:
        process.wait(MOST_SECONDS)
    except subprocess.TimeoutExpired:
        raise InputError(f"MuseScore took more than {MOST_SECONDS} s; export the score as MusicXML") from None
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)  # the command is often a script that starts the program
            process.wait()
