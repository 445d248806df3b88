"""A score with the vocabulary, as one file for plain SWI-Prolog."""

from pathlib import Path

from discant.checking.report import require_finished, settle_choices, with_heard_chords
from discant.errors import InputError, blaming
from discant.formats.files import plan_to_write, write_whole, writing
from discant.music.exercises import without_empty_staves
from discant.music.score import Score
from discant.prolog.rule_files import load_rules
from discant.prolog.rule_warnings import keeping_helpers
from discant.prolog.worker import prolog
from discant.setting.options import Options
from discant.setting.settling import settle
from discant.setting.sources import ScoreSource, name_of

_MARK = "% Discant knowledge base, format version "
_HEADER = f"""{_MARK}1.
%
% A score and the words to ask about it, for SWI-Prolog 9 or later. Discant is not needed. Start with
%
%     swipl THIS_FILE.pl
%     ?- mode(Tonic, Mode).
%     ?- next(A, B), leap(A, B), interval(A, B, Interval).
%     ?- aggregate_all(count, note(_), Notes).
%
% To list all the words:  ?- module_property(vocabulary, exports(Words)), print(Words).
% title/1 and voice_name/2 give the score's own text. Loading another such file replaces the score.
% Keep your own clauses in another file, since converting again replaces this one.
%
% First come the modules that define the words, each up to its end_of_file. The notes follow under THE SCORE.
"""
_ABOUT_RULES = """\
% THE RULES come last. You can call their helpers, and ask what they find:  ?- forbid(Rule, Notes).
"""


def write_knowledge_base(source: ScoreSource, path: Path, options: Options, with_rules: bool) -> Score:
    """The score is read and settled as for a query."""
    plan_to_write(path)
    with prolog() as worker, keeping_helpers():
        rules = load_rules(worker, options.rules)
        score = options.read(source, rules)
        _require_no_other_program(path)
        with blaming(name_of(source)):
            require_finished(score)
            score = without_empty_staves(score)
            setting = settle(worker, score, options, rules)
            score = with_heard_chords(worker, score, setting)
            settle_choices(worker, score, setting, rules)
        program = worker.standalone_text(score.title, [voice.name for voice in score.voices], with_rules)
    text = f"{_HEADER}{_ABOUT_RULES * with_rules}\n:- encoding(utf8).\n:- style_check(-singleton).\n{program}"
    write_whole(path, text.encode(errors="replace"))
    return score.remarking(f"the setting is {setting}", *setting.remarks)


def _require_no_other_program(path: Path) -> None:
    """Rule files and templates have the same extension, and are written by hand."""
    if not path.is_file():
        return
    with writing(path), path.open("rb") as file:
        start = file.read(len(_MARK))
    if start and start != _MARK.encode():
        raise InputError(
            f"cannot write {path}: it is not a converted score, and may be a rule file or a template; "
            "name another file, or delete it first"
        )
