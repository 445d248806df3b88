"""What examples/gallery.md says. Run this file to draw its pictures again: `gallery_page.py [PROBLEM...]`."""

import re
import shlex
import subprocess
import sys

from places import ROOT

EXAMPLES = ROOT / "examples"
PAGE = (EXAMPLES / "gallery.md").read_text(encoding="utf-8")
PROBLEMS = re.findall(r"^\$ discant count examples/(\w+)/", PAGE, re.MULTILINE)


def shown(command, problem):
    """The page's arguments for `count` or `solve`, and the line of output below them."""
    line, output = re.search(
        rf"^\$ discant ({command} examples/{problem}/.*)\n(.*)", PAGE, re.MULTILINE
    ).groups()
    return shlex.split(line), output


def rule_files(path):
    """The file, and those that it extends."""
    bases = re.findall(r'extends\("(.*?)"\)', path.read_text(encoding="utf-8"))
    return [path, *(each for base in bases for each in rule_files(path.parent / base))]


def picture(problem):
    return ROOT / f"docs/images/{problem}.svg"


if __name__ == "__main__":
    for problem in sys.argv[1:] or PROBLEMS:
        *arguments, _ = shown("solve", problem)[0]
        subprocess.run([sys.executable, "-m", "discant", *arguments, picture(problem)], cwd=ROOT, check=True)
