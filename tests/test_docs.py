"""Runs the examples in the README and the docs.

A `console` block holds commands and their output, in which ... stands for anything. A `pycon` block is a
doctest. A block whose first line names a file, as in ```prolog house.pl, is saved under that name.
A drawing on a page must be what one of the page's commands writes, under the same file name.
"""

import doctest
import re
import shlex
from pathlib import Path

import pytest

import discant
from places import ROOT

PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page):
    return re.findall(
        r"^```(\w+) ?(\S*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(kind in ("console", "pycon") for kind, _, _ in blocks(page))],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_examples_give_what_the_page_shows(page, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "110")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    names = {}
    for kind, name, text in blocks(page):
        if name:
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        elif kind == "pycon":
            test, report = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0), []
            doctest.DocTestRunner(optionflags=FLAGS).run(test, out=report.append, clear_globs=False)
            assert not report, "".join(report)
            names = test.globs
        elif kind == "console":
            for line, expected in re.findall(
                r"^\$ (?:\./run )?discant (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE
            ):
                _, output, complaints = command(*shlex.split(line))
                shown = output + complaints
                assert doctest.OutputChecker().check_output(expected, shown, FLAGS), f"{line}\n{shown}"
    for picture in re.findall(r"!\[[^]]*\]\(([^)]+\.svg)\)", page.read_text(encoding="utf-8")):
        drawn = tmp_path / Path(picture).name
        assert drawn.read_bytes() == (page.parent / picture).read_bytes(), f"{picture} is out of date"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_to_headings_find_them(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)\)", page.read_text(encoding="utf-8"))
    assert [
        f"{target}#{anchor}"
        for target, anchor in links
        if anchor not in anchors(page.parent / (target or page.name))
    ] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"](docs/{page.name})" not in readme] == []


def test_the_reference_covers_the_vocabulary():
    sources = ((ROOT / f"kb/{name}.pl").read_text() for name in ("vocabulary", "chord_words"))
    exported = " ".join(re.search(r"module\(\w+,(.*?)\]\)", text, re.DOTALL)[1] for text in sources)
    page = (ROOT / "docs/vocabulary.md").read_text(encoding="utf-8")
    assert [name for name in re.findall(r"(\w+)/[1-9]", exported) if f"`{name}(" not in page] == []


def test_the_python_page_covers_the_functions():
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    assert [name for name in discant.__all__ if name.islower() and f"`{name}(" not in page] == []
