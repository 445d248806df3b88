"""Constraint and logic programming for music.

Names are imported on first use, so that the command line can start Prolog before NumPy loads.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from discant.errors import DiscantError, InputError, LimitReached, PrologMissing, RuleError
    from discant.formats.writing import write_score
    from discant.induction.learned import Learned, LearnedRule
    from discant.jobs.candidates import Candidate, why_not
    from discant.jobs.chanting import Realisation, Realisations, chant, chant_all
    from discant.jobs.checking import Checked, Finding, Report, check, check_all
    from discant.jobs.composing import Composition, Compositions, compose
    from discant.jobs.converting import convert
    from discant.jobs.discovering import Occurrence, Pattern, Patterns, patterns
    from discant.jobs.fuguing import Fugue, Fugues, fugue
    from discant.jobs.learning import learn
    from discant.jobs.querying import Answered, query, query_all
    from discant.jobs.reasons import Conflict
    from discant.jobs.repairing import Change, Repair, repair
    from discant.jobs.rulebook import rules, try_examples
    from discant.jobs.solving import Result, Solution, count, solve
    from discant.jobs.sources import read_score, read_scores
    from discant.jobs.templating import template
    from discant.jobs.training import Training, train
    from discant.jobs.varying import vary, vary_stepwise
    from discant.music.pitch import Pitch
    from discant.music.score import Note, PlacedNote, Score, Voice
    from discant.pages.results import write_page
    from discant.variation.results import Variation, Variations
    from discant.variation.session import Session

__version__ = "0.1.0"
__all__ = [
    "Answered",
    "Candidate",
    "Change",
    "Checked",
    "Composition",
    "Compositions",
    "Conflict",
    "DiscantError",
    "Finding",
    "Fugue",
    "Fugues",
    "InputError",
    "Learned",
    "LearnedRule",
    "LimitReached",
    "Note",
    "Occurrence",
    "Pattern",
    "Patterns",
    "Pitch",
    "PlacedNote",
    "PrologMissing",
    "Realisation",
    "Realisations",
    "Repair",
    "Report",
    "Result",
    "RuleError",
    "Score",
    "Session",
    "Solution",
    "Training",
    "Variation",
    "Variations",
    "Voice",
    "chant",
    "chant_all",
    "check",
    "check_all",
    "compose",
    "convert",
    "count",
    "fugue",
    "learn",
    "patterns",
    "query",
    "query_all",
    "read_score",
    "read_scores",
    "repair",
    "rules",
    "solve",
    "template",
    "train",
    "try_examples",
    "vary",
    "vary_stepwise",
    "why_not",
    "write_page",
    "write_score",
]  # fmt: skip

_HOMES = {
    "errors": ("DiscantError", "InputError", "LimitReached", "PrologMissing", "RuleError"),
    "formats.writing": ("write_score",),
    "jobs.checking": ("Checked", "Finding", "Report", "check", "check_all"),
    "jobs.candidates": ("Candidate", "why_not"),
    "jobs.chanting": ("Realisation", "Realisations", "chant", "chant_all"),
    "induction.learned": ("Learned", "LearnedRule"),
    "jobs.discovering": ("Occurrence", "Pattern", "Patterns", "patterns"),
    "jobs.fuguing": ("Fugue", "Fugues", "fugue"),
    "jobs.learning": ("learn",),
    "jobs.templating": ("template",),
    "jobs.composing": ("Composition", "Compositions", "compose"),
    "jobs.converting": ("convert",),
    "jobs.repairing": ("Change", "Repair", "repair"),
    "pages.results": ("write_page",),
    "jobs.querying": ("Answered", "query", "query_all"),
    "jobs.reasons": ("Conflict",),
    "jobs.rulebook": ("rules", "try_examples"),
    "jobs.solving": ("Result", "Solution", "count", "solve"),
    "jobs.sources": ("read_score", "read_scores"),
    "jobs.training": ("Training", "train"),
    "jobs.varying": ("vary", "vary_stepwise"),
    "variation.results": ("Variation", "Variations"),
    "variation.session": ("Session",),
    "music.pitch": ("Pitch",),
    "music.score": ("Note", "PlacedNote", "Score", "Voice"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"discant.{module}"), name)
        raise AttributeError(f"module 'discant' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
