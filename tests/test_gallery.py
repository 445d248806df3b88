"""examples/gallery.md: its counts are right, and its rules and pictures are up to date."""

import re
from pathlib import Path

import pytest

import plain_counts
from gallery_page import EXAMPLES, PAGE, PROBLEMS, picture, rule_files, shown
from thoroughness import THOROUGH

SLOW = {"crab_canon", "tiling_canon", "isorhythm", "change_ringing"}
RUN = [problem for problem in PROBLEMS if THOROUGH or problem not in SLOW]


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("examples").symlink_to(EXAMPLES)


@pytest.mark.parametrize("problem", RUN)
@pytest.mark.thorough
def test_the_count_is_that_of_plain_python(problem, command):
    arguments, on_the_page = shown("count", problem)
    right = getattr(plain_counts, problem)()
    assert command(*arguments) == (0, f"{right}\n", "")
    assert int(on_the_page) == right and f"| {right:,} |" in PAGE


@pytest.mark.parametrize("problem", RUN)
def test_the_picture_is_of_the_best_solution(problem, command):
    arguments, _ = shown("solve", problem)
    status, output, complaints = command(*arguments)
    assert (status, complaints) == (0, "") and ("bits, proved best" in output) == (problem != "crab_canon")
    same = Path(arguments[-1]).read_bytes() == picture(problem).read_bytes()
    assert same, f"to draw it again: ./run python tests/support/gallery_page.py {problem}"


def test_the_page_shows_every_problem_with_its_rules():
    paths = list(EXAMPLES.glob("*/rules.pl"))
    assert sorted(PROBLEMS) == sorted(path.parent.name for path in paths)
    files = {file.read_text(encoding="utf-8") for path in paths for file in rule_files(path)}
    assert set(re.findall(r"^```prolog\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)) == files


def test_its_links_lead_somewhere():
    assert [link for link in re.findall(r"\]\(([^)#]+)", PAGE) if not (EXAMPLES / link).exists()] == []
    headings = [heading.lower().replace(" ", "-") for heading in re.findall(r"^## (.*)", PAGE, re.MULTILINE)]
    assert re.findall(r"\]\(#(.*?)\)", PAGE) == headings
