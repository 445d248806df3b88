"""The plan of a fugue, from the facts of a template."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from discant.errors import InputError, blaming, suggestion
from discant.prolog.facts import Fact
from discant.tasks.fugue.rules import USUAL_VOICES, VOICES

USAGES = {
    "title": 'title("...")',
    "voice_count": "voice_count(4)",
    "instrument": "instrument(soprano, oboe)",
    "entry": "entry(alto, subject, tonic) or, with only one countersubject, entry(alto, answer, relative, 1)",
    "episode": "episode(4, head, [soprano, alto]) or, with no other voice, episode(4, head, [alto, bass], 0)",
    "pedal": "pedal(4, head, [soprano, alto])",
    "stretto": "stretto(soprano, bass)",
    "cadence": "cadence. or, within the fugue, cadence(relative)",
}
TURNS = ("first", "second", "third", "fourth")
FORMS = ("subject", "answer", "inversion", "augmentation")
FRAGMENTS = ("head", "tail", "countersubject")
MOST_SECTIONS = 60
LONGEST_EPISODE = 12


class Entry(NamedTuple):
    voice: str
    form: str
    key: str
    companions: int = len(TURNS) - 1
    """The most voices that go with it."""


class Episode(NamedTuple):
    chords: int
    fragment: str
    voices: Sequence[str]
    companions: int = len(TURNS) - 1
    """The most voices that go with those."""
    has_pedal: bool = False


class Stretto(NamedTuple):
    leader: str
    follower: str


class InnerCadence(NamedTuple):
    key: str


Section = Entry | Episode | Stretto | InnerCadence


@dataclass(frozen=True)
class Plan:
    sections: Sequence[Section]
    """The cadence follows them."""
    instruments: Mapping[str, tuple[str, int]]
    """For each voice, a name and its MIDI program."""
    title: str
    voices: Sequence[str]


def plan_from(
    facts: Sequence[Fact],
    name: str,
    keys: Sequence[str],
    programs: Mapping[str, int],
    count: int | None = None,
) -> Plan:
    """`count` is the number of voices that the user asks for."""
    sections: list[Section] = []
    voices = _voices(facts, count)
    instruments, title, closed = {}, "", False
    for fact in facts:
        with blaming(fact.place):
            match fact.name, fact.arguments:
                case "title", [str(title)]:
                    pass
                case "voice_count", _:
                    pass
                case "instrument", [voice, instrument]:
                    chosen = _one_of(instrument, list(programs), "instrument")
                    instruments[_one_of(voice, VOICES[4], "voice")] = (
                        chosen.replace("_", " "),
                        programs[chosen],
                    )
                case "cadence", [] if not closed:
                    closed = True
                case _ if closed and fact.name not in ("title", "instrument"):
                    raise InputError("nothing follows the cadence; move it to the end")
                case _:
                    sections.append(_section(fact, keys, voices))
                    if not isinstance(sections[0], Entry) or len(sections) > MOST_SECTIONS:
                        raise InputError(
                            f"a fugue opens with an entry, and has at most {MOST_SECTIONS} sections"
                        )
    if not sections:
        raise InputError(f"{name}: it has no entry; write one like entry(alto, subject, tonic).")
    return Plan(sections, instruments, title, voices)


def _voices(facts: Sequence[Fact], count: int | None) -> Sequence[str]:
    for fact in (fact for fact in facts if fact.name == "voice_count"):
        with blaming(fact.place):
            if fact.arguments not in [[known] for known in VOICES]:
                raise InputError("write this as voice_count(2), voice_count(3) or voice_count(4)")
            if count and [count] != fact.arguments:
                raise InputError(f"this plan is for {fact.arguments[0]} voices, not {count}")
            (count,) = fact.arguments
    return VOICES[count] if count else USUAL_VOICES


def _section(fact: Fact, keys: Sequence[str], names: Sequence[str]) -> Section:
    def voice(word: Any) -> str:
        known = (*names, *TURNS[: len(names)])
        if word in (*VOICES[4], *TURNS) and word not in known:
            raise InputError(
                f"{word} is no voice of a fugue in {len(names)}, which has {', '.join(names)}; "
                "--voices or voice_count(N) gives it more"
            )
        return _one_of(word, known, "voice")

    counts = [[], *([count] for count in range(len(TURNS)))]
    match fact.name, fact.arguments:
        case "entry", [who, form, key, *count] if count in counts:
            return Entry(voice(who), _one_of(form, FORMS, "form"), _one_of(key, keys, "key"), *count)
        case "episode" | "pedal", [int(chords), fragment, list([_, *_]) as voices, *count] if count in counts:
            if not 1 <= chords <= LONGEST_EPISODE:
                raise InputError(f"an episode or a pedal has 1 to {LONGEST_EPISODE} chords")
            episode = Episode(chords, _one_of(fragment, FRAGMENTS, "fragment"), [*map(voice, voices)], *count)
            if fact.name == "pedal" and not set(voices) <= set(names[:-1]):
                raise InputError(f"the bass holds the pedal, so name only {', '.join(names[:-1])}")
            return episode._replace(has_pedal=fact.name == "pedal")
        case "cadence", [key]:
            return InnerCadence(_one_of(key, keys, "key"))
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
