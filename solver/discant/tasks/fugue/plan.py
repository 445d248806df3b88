"""The plan of a fugue, from the facts of a template."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from discant.errors import InputError, blaming, suggestion
from discant.prolog.facts import Fact
from discant.tasks.fugue.rules import VOICES

USAGES = {
    "title": 'title("...")',
    "instrument": "instrument(soprano, oboe)",
    "entry": "entry(alto, subject, tonic) or, with only one countersubject, entry(alto, answer, relative, 1)",
    "episode": "episode(4, head, [soprano, alto])",
    "stretto": "stretto(soprano, bass)",
    "cadence": "cadence.",
}
TURNS = ("first", "second", "third")
FRAGMENTS = ("head", "tail", "countersubject")
MOST_SECTIONS = 60
LONGEST_EPISODE = 12


class Entry(NamedTuple):
    voice: str
    form: str
    key: str
    countersubjects: int = 2


class Episode(NamedTuple):
    chords: int
    fragment: str
    voices: Sequence[str]


class Stretto(NamedTuple):
    leader: str
    follower: str


Section = Entry | Episode | Stretto


@dataclass(frozen=True)
class Plan:
    sections: Sequence[Section]
    """The cadence follows them."""
    instruments: Mapping[str, tuple[str, int]]
    """For each voice, a name and its MIDI program."""
    title: str


def plan_from(facts: Sequence[Fact], name: str, keys: Sequence[str], programs: Mapping[str, int]) -> Plan:
    sections: list[Section] = []
    instruments, title, closed = {}, "", False
    for fact in facts:
        with blaming(fact.place):
            match fact.name, fact.arguments:
                case "title", [str(title)]:
                    pass
                case "instrument", [voice, instrument]:
                    chosen = _one_of(instrument, list(programs), "instrument")
                    instruments[_one_of(voice, VOICES, "voice")] = chosen.replace("_", " "), programs[chosen]
                case "cadence", [] if not closed:
                    closed = True
                case _ if closed and fact.name not in ("title", "instrument"):
                    raise InputError("nothing follows the cadence; move it to the end")
                case _:
                    sections.append(_section(fact, keys))
                    if not isinstance(sections[0], Entry) or len(sections) > MOST_SECTIONS:
                        raise InputError(
                            f"a fugue opens with an entry, and has at most {MOST_SECTIONS} sections"
                        )
    if not sections:
        raise InputError(f"{name}: it has no entry; write one like entry(alto, subject, tonic).")
    return Plan(sections, instruments, title)


def _section(fact: Fact, keys: Sequence[str]) -> Section:
    def voice(word: Any) -> str:
        return _one_of(word, (*VOICES, *TURNS), "voice")

    match fact.name, fact.arguments:
        case "entry", [who, form, key, *count] if count in ([], [0], [1], [2]):
            return Entry(
                voice(who), _one_of(form, ("subject", "answer"), "form"), _one_of(key, keys, "key"), *count
            )
        case "episode", [int(chords), fragment, [_, *_] as voices] if isinstance(voices, list):
            if not 1 <= chords <= LONGEST_EPISODE:
                raise InputError(f"an episode has 1 to {LONGEST_EPISODE} chords")
            return Episode(chords, _one_of(fragment, FRAGMENTS, "fragment"), [*map(voice, voices)])
        case "stretto", [leader, follower]:
            if leader == follower:
                raise InputError("a stretto needs two different voices")
            return Stretto(voice(leader), voice(follower))
    raise InputError(f"write this as {USAGES[fact.name]}")


def _one_of(word: Any, known: Sequence[str], kind: str) -> str:
    if not isinstance(word, str) or word not in known:
        shown = word if isinstance(word, str) else "this"
        raise InputError(f"{shown} is no {kind}; there are {', '.join(known)}{suggestion(shown, known)}")
    return word
