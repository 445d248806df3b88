"""A command loads only what it uses."""

import subprocess
import sys

import pytest

import discant
from discant.cli.arguments import parser

NEVER = ["multiprocessing", "importlib.metadata", "music21", "ortools", "discant.formats.musicxml.writer"]
EXERCISE = "A4 D5 C#5 D5; D4 F4 E4 D4"


@pytest.mark.parametrize(
    ("arguments", "idle"),
    [
        (["query", "true"], ["numpy", "discant.formats.reading"]),
        (["check", EXERCISE], ["numpy", "discant.formats.reading"]),
        (["check", "exercise.musicxml"], ["numpy", "discant.formats.mei", "discant.formats.cache"]),
        (
            ["solve", "D4 F4 E4 D4"],
            ["numpy.random", "logging", "difflib", "discant.formats.sheets", "discant.checking.report"],
        ),
    ],
)
def test_modules_that_a_command_does_without(arguments, idle, tmp_path):
    discant.convert(EXERCISE, tmp_path / "exercise.musicxml")
    code = "import sys; from discant.cli.main import main; assert main() == 0; print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code, *arguments], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    loaded = set(done.stdout.splitlines()[-1].split())
    assert "discant.prolog.worker" in loaded
    assert not loaded & {*NEVER, *idle}


def test_a_parser_for_one_command_reads_it_as_the_whole_does():
    line = ["why-not", "fux_dorian", "--bar", "2", "--metre", "3/2"]
    assert parser("why-not").parse_args(line) == parser().parse_args(line)
