"""Making a draft of whatever a user starts from."""

import re
from collections.abc import Mapping
from dataclasses import replace
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from discant.clock import Clock
from discant.errors import InputError
from discant.formats.engraving.appearance import fitting_clef
from discant.formats.files import decode, read_text
from discant.formats.json_forms import Json
from discant.formats.reading import MOST_BYTES, read_notation
from discant.formats.text.reader import parse_scores
from discant.formats.text.writer import score_text
from discant.formats.wording import passed_over
from discant.music.editing import reopened, slots_of
from discant.music.exercises import with_blanks_open
from discant.music.score import FreeBar, Metre, Score, Voice
from discant.prolog.rule_files import load_rules
from discant.prolog.rule_sources import RuleSource, RuleText, each_source, is_shipped_name, shipped_sets
from discant.prolog.worker import prolog
from discant.server.workbench.drafts import MOST_BARS, MOST_VOICES, Draft, check_size
from discant.setting.options import Options
from discant.setting.settling import settle
from discant.setting.sources import ScoreSource, read_scores
from discant.setting.stating import with_setting
from discant.solving.task import blank_without_chords
from discant.tasks.learn.extending import extending
from discant.tasks.query.api import query


class Opened(NamedTuple):
    draft: Draft
    remarks: list[str]
    length: str | None = None
    """Of the first note to be entered, in quarters."""


def opened(source: ScoreSource, options: Options, voices: int | None = None, below: bool = False) -> Opened:
    """Its key, cantus, species and clefs are written into it, so that they do not change as notes come."""
    with prolog() as worker:
        score, options, rules = options.read_suited(worker, source)
        check_size(score)
        lost = [
            name
            for name, has in (
                ("slurs", score.slurs),
                ("repeats", score.route),
                ("grace notes", any(v.graces for v in score.voices)),
                ("lyrics", score.underlay),
            )
            if has
        ]
        bare = tuple(replace(voice, graces=()) for voice in score.voices)
        score = with_blanks_open(replace(score, voices=bare, slurs=(), route=(), underlay=None))
        score = _with_begun_bars_open(score) if score.may_have_blanks else score
        is_lone = len(score.voices) == 1 and not score.voices[0].unknowns
        wants_more = is_lone and bool(
            voices or below or rules.is_species or rules.reads_chords or rules.is_imitative
        )
        offered: dict[int, Voice] = {}
        if wants_more or any(voice.unknowns for voice in score.voices):
            blank = blank_without_chords(score, replace(options, meter=None), voices, below, Clock())
            score = blank.score
            offered = {
                each.number: Voice((), range=(each.candidates[0], each.candidates[-1]))
                for each in blank.voices
            }
        else:
            score = with_setting(worker, score, settle(worker, score, options, rules), rules)
    has_two_staves = len(score.voices) == 4 and (
        any(voice.shares_staff for voice in score.voices) or rules.reads_chords
    )
    clefs = (
        replace(
            v,
            shares_staff=False,
            clef=(not has_two_staves and v.clef)
            or fitting_clef([v if v.notes and not v.unknowns else replace(offered.get(n, v), name=v.name)]),
        )
        for n, v in enumerate(score.voices, 1)
    )
    text, (rules_text, folder) = (
        score_text(replace(score, voices=tuple(clefs), rules=None)),
        _rule_file(options.rules),
    )
    draft = Draft(text, rules_text, str(folder), on_two_staves=has_two_staves)
    has_blanks = any(voice.unknowns for voice in draft.score.voices)
    return Opened(
        replace(draft, task=text * has_blanks),
        [*(re.sub(r"; --\w.*", "", remark) for remark in score.remarks), *passed_over(lost)],
        usual_length(draft.score),
    )


def _with_begun_bars_open(score: Score) -> Score:
    """A notation program fills the bar in which the writing stopped with rests."""
    for number in range(1, len(score.voices) + 1):
        for slot, following in pairwise(slots_of(score, number)):
            if slot.kind == "rest" and following.kind == "free" and score.offset(slot.start):
                score = reopened(score, number, (slot.start, slot.end))
    return score


def usual_length(score: Score) -> str | None:
    """That of the first note of a bar, in the species of the first voice that is to be written."""
    species = next((voice.species for voice in score.voices if voice.free_bars), None)
    answers = query(f"bar_rhythm({species}, {score.metre}, inner, [Length | _])") if species else []
    return str(answers[0]["Length"]) if answers else None


def _rule_file(rules: RuleSource) -> tuple[str, Path]:
    """A single file or text is opened as it is. Anything else is extended."""
    first, *others = each_source(rules)
    if others or is_shipped_name(first):
        return f"{extending(rules, Path.cwd())}\n".lstrip("\n"), Path.cwd()
    if isinstance(first, RuleText):
        return str(first), first.folder
    return read_text(Path(first)), Path(first).resolve().parent


def _examples() -> dict[str, Score]:
    text = files(__package__).joinpath("examples.txt").read_text(encoding="utf-8")
    return {score.title: score for score in parse_scores(text, "examples", None, Metre(4, 4))}


def beginnings() -> Json:
    """What the page offers to start from."""
    with prolog() as worker:
        cantus_firmi = {
            name: " ".join(map(str, pitches)) for name, (_, pitches) in worker.cantus_firmi().items()
        }
    return {"cantus_firmi": cantus_firmi, "examples": list(_examples()), "sets": [*shipped_sets(), "none"]}


def started(asked: Mapping[str, Any]) -> Opened:
    """From the page's form."""
    match asked:
        case {"kind": "example", "name": str(name)} if name in _examples():
            return opened(_examples()[name], Options())
        case {
            "kind": "cantus",
            "notes": str(notes),
            "rules": str(rules),
            "species": str(species),
            "voices": int(voices),
            "below": bool(below),
            "key": str(key),
        } if is_shipped_name(rules):
            return opened(_typed(notes), Options(rules, species, key=key or None), voices, below)
        case {"kind": "harmony", "notes": str(notes), "rules": str(rules), "key": str(key)} if (
            is_shipped_name(rules)
        ):
            return opened(_typed(notes), Options(rules, key=key or None))
        case {
            "kind": "empty",
            "rules": str(rules),
            "voices": int(voices),
            "bars": int(bars),
            "key": str(key),
            "metre": str(metre),
        } if is_shipped_name(rules):
            return _empty(voices, bars, Metre.parse(metre), Options(rules, key=key or "C major"))
    raise InputError("the request is not one that the page makes")


def _typed(notes: str) -> Score:
    """Notes or the name of a cantus, but never that of a file."""
    with prolog() as worker:
        known = worker.cantus_firmi()
    if notes in known:
        key, pitches = known[notes]
        notes = f"key: {key}; cantus: {' '.join(map(str, pitches))}"
    return parse_scores(notes, "the notes", None, Metre(4, 4))[0]


def _empty(voices: int, bars: int, metre: Metre, options: Options) -> Opened:
    if not (0 < voices <= min(8, MOST_VOICES) and 0 < bars <= MOST_BARS):
        raise InputError(f"an empty score has 1 to 8 voices, and 1 to {MOST_BARS} bars")
    with prolog() as worker:
        is_species = load_rules(worker, options.rules).is_species
    free = tuple(FreeBar(bar * metre.length) for bar in range(bars))
    names = [""] * (voices - 1) + ["cantus" if is_species and voices > 1 else ""]
    clefs = [None] * voices if voices != 2 or is_species else ["treble", "bass"]
    staves = tuple(Voice((), free, name, clef) for name, clef in zip(names, clefs, strict=True))
    return opened(Score(staves, bars * metre.length, metre), options)


def uploaded(name: str, data: bytes, current: Draft, keeps_rules: bool) -> Opened:
    """A rule file replaces the rules, and anything else the score. Of several, the first is taken."""
    extension = Path(name).suffix.lower()
    if extension == ".pl":
        return Opened(replace(current, rules=decode(data, name)), [])
    if extension == ".txt":
        scores = parse_scores(decode(data, name), name, None, Metre(4, 4))
    elif extension in MOST_BYTES:
        scores = read_notation(data, extension, name)
    else:
        raise InputError(f"{name}: export the score as MusicXML or MIDI, and open that")
    first, *others = [exercise for score in scores for exercise in read_scores(score, as_species=False)]
    rules = current.rule_source
    gives_way = type(rules) is str and (first.rules or rules in ("fux", "harmony"))
    is_own = keeps_rules or not gives_way
    if is_own and first.rules and not keeps_rules:
        first = first.remarking(f"the score names the rules {first.rules}, but yours are kept")
    result = opened(first, Options(current.rule_source) if is_own else Options())
    draft = replace(result.draft, rules=current.rules, folder=current.folder) if is_own else result.draft
    return Opened(
        draft,
        [f"this is the first of its {len(others) + 1} exercises"] * bool(others) + result.remarks,
        result.length,
    )
