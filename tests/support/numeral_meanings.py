"""Asking plain SWI-Prolog what numerals mean."""

import json
import subprocess

from discant.music.marks import each_with_key
from places import ROOT


def meanings(numerals):
    """By mode and numeral, the root and the notes in fifths above the tonic, as kb/numerals.pl has them."""
    asked = sorted({(each.key.mode, each.text) for each in each_with_key(numerals)})
    goal = """set_stream(user_input, encoding(utf8)), read(Asked), forall(member([M, N], Asked), (
        atom_string(Mode, M), atom_string(Numeral, N),
        (   numeral_means(Mode, Numeral, meaning(_, _, Root, Quality, _))
        ->  quality_factors(Quality, Factors), findall(F, (member(_-Above, Factors), F is Root + Above), Notes),
            print([Root, Notes])
        ;   write(null)
        ), nl))"""
    command = ["swipl", "-q", "-g", goal, "-t", "halt", ROOT / "kb/numerals.pl"]
    text = json.dumps(asked, ensure_ascii=False) + ".\n"
    answers = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True).stdout
    return dict(zip(asked, map(json.loads, answers.splitlines()), strict=True))
