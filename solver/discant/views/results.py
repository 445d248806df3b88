"""The JSON of any command's result."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from discant.checking.report import Report
from discant.formats.json_forms import Json
from discant.music.rule import Rule
from discant.music.score import Score
from discant.solving.results import Result
from discant.tasks.analyse.api import Analysed, Analysis
from discant.tasks.chant.api import Realisations
from discant.tasks.check.api import Checked
from discant.tasks.compose.api import Compositions
from discant.tasks.fugue.api import Fugues
from discant.tasks.learn.learned import Learned
from discant.tasks.originality.api import Originality
from discant.tasks.patterns.api import Patterns
from discant.tasks.query.api import Answered
from discant.tasks.rules.api import Trial
from discant.tasks.rules.profiling import RuleProfile
from discant.tasks.study.api import Study
from discant.tasks.train.api import Training
from discant.tasks.vary.results import Variations
from discant.tasks.why_not.api import Candidate
from discant.views import (
    analyse,
    chant,
    check,
    compose,
    convert,
    fugue,
    learn,
    originality,
    patterns,
    query,
    rules,
    solve,
    study,
    train,
    vary,
    why_not,
)

_Forms = dict[type, Callable[[Any], Json]]
_OF_ONE: _Forms = {
    int: lambda total: {"count": total},
    str: lambda text: {"template": text},
    Score: convert.json_form,
    Report: lambda report: check.json_form([Checked("score", report)]),
    Training: train.json_form,
    Learned: learn.json_form,
    Analysis: analyse.json_form,
    Patterns: patterns.json_form,
    Compositions: compose.json_form,
    Originality: originality.json_form,
    Fugues: fugue.json_form,
    Variations: vary.json_form,
    Study: study.json_form,
}
_OF_A_LIST: _Forms = {
    Analysed: analyse.files_json,
    Checked: check.json_form,
    dict: lambda answers: query.json_form([Answered("", answers)]),
    Answered: query.json_form,
    Candidate: why_not.json_form,
    Rule: rules.json_form,
    Trial: rules.trials_json,
    RuleProfile: rules.profile_json,
}


def to_json(result: object) -> str:
    """What a command's function gave, as the command prints it with `--json`.

    Only the `_all` functions keep the names of scores' files. An empty list is a query without answers.
    """
    if isinstance(result, Result):
        return "".join(solve.json_pieces(result, with_costs=lambda _: True))
    if isinstance(result, Realisations):
        result = [result]
    if isinstance(result, list | Iterator):
        result = list(result)
        if result and isinstance(result[0], Realisations):
            return "".join(chant.json_pieces(result))
        form = _OF_A_LIST.get(type(result[0]) if result else dict)
    else:
        form = _OF_ONE.get(type(result))
    if not form:
        raise TypeError(f"this {type(result).__name__} is not the result of a command")
    return json.dumps(form(result)) + "\n"
