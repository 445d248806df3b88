"""A rule learned from scores, written for people."""

import re
import textwrap
from collections.abc import Collection, Sequence
from itertools import chain, count
from typing import NamedTuple

from discant.errors import InputError
from discant.formats.text.writer import voice_lines
from discant.formats.wording import sentence
from discant.music.score import COMMON_TIME, PlacedNote, Score
from discant.music.setting import Setting
from discant.prolog.requests.learning import Body
from discant.prolog.scores import name_atom
from discant.prolog.worker import Worker
from discant.tasks.learn.observing import Observed
from discant.tasks.learn.situations import Situation, Test

_FILLERS = {"a", "an", "the", "of", "its", "on", "than", "voice", "counterpoint", "consonance", "row"}
_NUMBERS = {"two", "three", "four", "whole"}
_WIDTH = 100
_MOST_SHOWN = 8


class Idea(NamedTuple):
    """A rule's body."""

    situation: Situation
    tests: tuple[Test, ...]


class Wording(NamedTuple):
    name: str
    description: str
    clause: str

    def text(self, evidence: str, example: str = "") -> str:
        comment = textwrap.fill(self.description, _WIDTH, initial_indent="%   ", subsequent_indent="%   ")
        lines = [f"%!  {self.name}", comment, self.clause, f"% {evidence}" if evidence else "", example]
        return "\n".join(filter(None, lines))


def worded(worker: Worker, idea: Idea, weight: float | None, taken: Collection[str]) -> Wording:
    """A ban if it has no weight; a weight below 0 is a gain."""
    situation, tests = idea.situation, sorted(idea.tests, key=lambda test: (test.trait, str(test.value)))
    phrases = [_phrase(worker, situation, test) for test in tests]
    keywords = [as_name(phrase) for _, phrase in phrases]
    if len(keywords) > 1 and len(set(keywords)) == 1:
        keywords = [keywords[0], "twice" if len(keywords) == 2 else "again_and_again"]
    if len(keywords) == 1:
        telling = (word for word in situation.words.split() if word not in _FILLERS | _NUMBERS)
        keywords.append(next(telling, None) or phrases[0][0].split()[-1])
    stem = "_".join(keywords) or "_".join(word for word in situation.words.split() if word not in _FILLERS)
    stem = stem if stem[0].isalpha() else f"note_{stem}"
    name = unused_name(stem, taken)
    where = " and ".join(f"{subject} is {phrase}" for subject, phrase in phrases)
    goals = _goals(situation, tests)
    narrower = [goal for goal in goals if goal.startswith(situation.goal.removesuffix("_)"))]
    words = situation.words + (f", where {where}" if where else "")
    body = list(dict.fromkeys([*(narrower or [situation.goal]), *goals]))
    return weighted(name, Body(words, list(situation.notes), body), weight)


def weighted(name: str, body: Body, weight: float | None) -> Wording:
    """A cost only ranks: that a style seldom does something is no reason for a warning."""
    if weight is None:
        verdict, head = "Forbidden", f"forbid({name}"
    elif weight > 0:
        verdict, head = "Avoided", f"avoid({name}, {weight:g}"
    else:
        verdict, head = "Preferred", f"prefer({name}, {abs(weight):g}"
    text = clause(head, body.notes, body.goals)
    if weight is not None and weight > 0:
        text += f"\n:- quiet({name})."
    return Wording(name, sentence(f"{verdict}: {body.words}"), text)


def as_name(phrase: str) -> str:
    words = re.findall(r"[a-z\d]+", re.sub(r"\(.*\)", "", phrase).lower())
    return "_".join(word for word in words if word not in _FILLERS)


def unused_name(stem: str, taken: Collection[str]) -> str:
    return next(each for each in chain([stem], (f"{stem}_{n}" for n in count(2))) if each not in taken)


def clause(head: str, notes: Sequence[str], goals: Sequence[str]) -> str:
    """`head` is what comes before the list of notes."""
    return f"{head}, [{', '.join(notes)}]) :-\n    " + ",\n    ".join(goals) + "."


def commented(text: str) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent="% ", subsequent_indent="% ", break_on_hyphens=False)


def example_of(score: Observed, notes: Collection[PlacedNote]) -> str:
    """Such as `anna.xml, bar 3: A4 B4 A4 against D4`. The counterpoint comes first."""
    if not notes:
        return score.label
    voices = sorted({note.voice for note in notes}, key=lambda voice: (voice != score.line, voice))
    in_time = sorted(notes, key=lambda note: note.onset)[:_MOST_SHOWN]
    lines = (" ".join(str(note.pitch) for note in in_time if note.voice == voice) for voice in voices)
    return f"{score.label}, bar {in_time[0].bar}: {' against '.join(filter(None, lines))}"


def _phrase(worker: Worker, situation: Situation, test: Test) -> tuple[str, str]:
    trait = situation.traits[test.trait]
    words = trait.kind if trait.form == "holds" else worker.in_words(trait.kind, test.value)
    return trait.subject, f"not {words}" if test.negated else words


def _goals(situation: Situation, tests: Sequence[Test]) -> list[str]:
    """Each test gets variables of its own."""
    goals, used = [], dict[str, int]()
    for trait, value, negated in tests:
        goal = situation.traits[trait].goal
        for name in {*re.findall(r"\b[A-Z]\w*", goal)} - {*situation.notes, "Value"}:
            used[name] = used.get(name, 0) + 1
            goal = re.sub(rf"\b{name}\b", f"{name}{used[name]}" if used[name] > 1 else name, goal)
        goal = re.sub(r"\bValue\b", str(value).replace("/", "r"), goal)
        goals.append(goal if not negated else f"\\+ ( {goal} )" if "), " in goal else f"\\+ {goal}")
    return goals


def example_fact(name: str, score: Score, setting: Setting) -> str:
    """Empty if text cannot hold the score."""
    try:
        lines = [" ".join(line.split()) for line in voice_lines(score, [""] * len(score.voices))]
    except InputError:
        return ""
    species = ",".join(
        str(own) for voice, own in enumerate(setting.species, 1) if voice != setting.cantus_voice
    )
    options = [f"species({species})", f"mode({name_atom(setting.final)}, {setting.mode})"]
    if setting.cantus_voice:
        options.append(f"cantus_voice({setting.cantus_voice})")
    text = "; ".join(lines if score.metre == COMMON_TIME else [f"metre: {score.metre}", *lines])
    return f'breaks({name},\n       "{text}",\n       [{", ".join(options)}]).'
