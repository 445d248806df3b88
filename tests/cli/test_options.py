import inspect
import subprocess
import sys
from dataclasses import fields
from typing import get_args

import pytest

import discant
from discant.cli.arguments import parser
from discant.setting.options import Options, SettingOptions

(NAMED,) = (action.choices for action in parser()._actions if action.dest == "command")
COMMANDS = {name: command for name, command in NAMED.items() if command.prog == f"discant {name}"}
FUNCTIONS = {
    "analyse": "analyse_all",
    "check": "check_all",
    "chant": "chant_all",
    "why-not": "why_not",
    "rules": "profile_rules",
}
ONLY_FLAGS = {
    "count": {"top", "min_distance", "sample", "uniform", "seed", "prove", "all", "model"},
    "query": {"scores", "count", "csv"},
    "rules": {"test", "profile"},
    "study": {"made", "style", "tempo", "bars", "host", "port", "no_browser"},
    "workbench": {"no_browser"},
    "vary": {"page", "terminal", "no_browser"},
}
ONLY_KEYWORDS = {"query": {"score"}, "rules": {"score"}, "vary": {"rater"}}


def keywords(function):
    names = set()
    for each in inspect.signature(function).parameters.values():
        names |= (
            set(get_args(each.annotation)[0].__annotations__)
            if each.kind == each.VAR_KEYWORD
            else {each.name}
        )
    return names


@pytest.mark.parametrize("name", COMMANDS)
def test_flags_and_keywords_agree(name):
    flags = {action.dest for action in COMMANDS[name]._actions} - {"help", "as_json", "output"}
    taken = keywords(getattr(discant, FUNCTIONS.get(name, name))) - {
        "progress",
        "on_answer",
        "processes",
        "output",
    }
    assert (flags - taken, taken - flags) == (ONLY_FLAGS.get(name, set()), ONLY_KEYWORDS.get(name, set()))


def test_the_setting_keeps_every_keyword():
    assert list(SettingOptions.__annotations__) == [field.name for field in fields(Options)]


def test_only_what_is_given_is_passed_on():
    given = vars(parser().parse_args(["solve", "fux_dorian", "--metre", "3/2", "--below"]))
    assert given == {
        "command": "solve",
        "as_json": False,
        "score": "fux_dorian",
        "meter": "3/2",
        "below": True,
    }


@pytest.mark.parametrize("name", COMMANDS)
def test_help_finds_its_defaults(name, capsys):
    with pytest.raises(SystemExit):
        parser().parse_args([name, "--help"])
    text = " ".join(capsys.readouterr().out.split())
    assert text.startswith(f"usage: discant {name}")
    assert "None" not in text
    assert "{default}" not in text


def test_help_follows_the_function(monkeypatch, capsys):
    monkeypatch.setitem(discant.solve.__kwdefaults__, "top", 7)
    with pytest.raises(SystemExit):
        parser().parse_args(["solve", "--help"])
    assert "how many of the best (default 7)" in " ".join(capsys.readouterr().out.split())


def test_parsing_comes_before_numpy():
    code = "import sys; from discant.cli.main import parser; parser().parse_args(['solve', 'x']); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
