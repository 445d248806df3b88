"""What the solver may write in a voice: its pitches, and the rhythms of its free bars."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from discant.errors import InputError, blaming
from discant.grounding.rhythm_graph import Rhythm, rhythm_graph
from discant.grounding.view import OpenVoice
from discant.music.score import Note, Score, Voice
from discant.prolog.rule_files import RuleSet, parse_rhythm
from discant.prolog.worker import Worker
from discant.solving.begun_bars import endings
from discant.solving.imitated_rhythms import Imitator

MOST_BARS = 1000
MOST_PITCHES = 64

Offers = Mapping[tuple[int, str], list[Rhythm]]
"""The rhythms for each bar and each place that it may have in a voice, as kb/rhythms.pl gives them."""


def check_solvable(score: Score) -> None:
    if score.bars > MOST_BARS:
        raise InputError(f"{score.bars:,} bars is more than the {MOST_BARS:,} that can be solved at once")


def open_voice(worker: Worker, score: Score, number: int, rules: RuleSet, final_bar: int,
               vary: Callable[[int, list[Rhythm]], list[Rhythm]] = lambda _, usual: usual,
               written: Sequence[Note] = (), delay: Fraction | None = None) -> OpenVoice:  # fmt: skip
    """The choices of a voice of the settled score. `vary` may change the rhythms that a bar is offered.

    Under rules of imitation, it is given room to enter after the `delay`.
    """
    pitches, rows = worker.candidates(number)
    if not 0 < len(pitches) <= MOST_PITCHES:
        raise InputError(
            f"voice {number}: its range holds {len(pitches)} notes of the scale, not 1 to {MOST_PITCHES}"
        )
    _check_declared_rhythms(score, rules)
    parsed = [(place, bars, list(map(parse_rhythm, rhythms))) for place, (bars, rhythms) in rows]
    offers = {(bar, place): rhythms for place, bars, rhythms in parsed for bar in bars}
    voice = score.voices[number - 1]
    entry = score.bar_at(written[0].onset) if written else _entry_bar(voice, score, offers)
    places = {final_bar - 1: "penultimate", entry: "entry", score.first_bar: "first", final_bar: "last"}
    imitator = Imitator(score, voice, entry, delay) if rules.is_imitative and not written else None

    begun = {
        bar: free
        for free in voice.free_bars
        if score.bar_span(bar := score.bar_at(free.onset))[0] < free.onset
    }

    def rhythms_of_bar(bar: int) -> list[Rhythm]:
        usual = offers[bar, places.get(bar, "inner")]
        if imitator and bar < final_bar:
            entering = offers[bar, "entry"] if imitator.may_enter_inside(bar) else []
            usual = list(dict.fromkeys([*usual, *entering, *imitator.rhythms(bar)]))
        if bar in begun:
            usual = endings(score, voice, begun[bar], [usual, offers[bar, "inner"] * (bar != final_bar)])
        if offered := vary(bar, usual):
            return offered
        start, end = score.music_span(bar)
        name = f"bar {bar}" if bar else "the upbeat"
        raise InputError(
            f"no rhythm of {rules.name} fills {name}, in {score.metre_at(start)}; "
            f"add one whose lengths add up to {end - start}"
        )

    with blaming(f"voice {number}"):
        unbroken = imitator.unbroken_bars if imitator and ("rhythms", 0) not in rules.declared else ()
        struck = _fermatas_to_strike(score, voice, written)
        graph = rhythm_graph(voice, score, rhythms_of_bar, struck, unbroken)
        opened = OpenVoice(number, pitches, graph, written)
        if opened.has_chords:
            _check_room(opened, score)
    return opened


def _check_room(voice: OpenVoice, score: Score) -> None:
    """Across a free bar, two chords may be tied in one rhythm and not in another."""
    reached, pending, cramped = {0}, [0], []
    while pending:
        if not (edges := voice.graph.edges[pending.pop()]):
            return
        for shape, after in edges:
            if not voice.has_room(shape):
                cramped.append(shape)
            elif after not in reached:
                reached.add(after)
                pending.append(after)
    chord = max(cramped, key=lambda shape: shape.onset)
    notes = " ".join(str(shape.given or "?") for shape in chord.with_mates())
    raise InputError(
        f"bar {score.bar_at(chord.onset)}: the range {voice.candidates[0]}:{voice.candidates[-1]} has "
        f"no room for the chord [{notes}], whose notes go from low to high; give the voice a wider range"
    )


def _entry_bar(voice: Voice, score: Score, offers: Offers) -> int | None:
    """Its first free bar that can hold a note, unless it has sounded before."""
    for free in voice.free_bars:
        if voice.notes and voice.notes[0].onset < free.onset:
            break
        bar = score.bar_at(free.onset)
        if any(cell.kind != "rest" for rhythm in offers[bar, "entry"] for cell in rhythm):
            return bar
    return None


def _fermatas_to_strike(score: Score, voice: Voice, written: Sequence[Note]) -> list[Fraction]:
    """A fermata needs a note to stand on. These have none but the one that this voice is to start."""
    if not score.fermatas:
        return []
    own = {bar.onset for bar in voice.free_bars} | {note.onset for note in written}
    tied_to = {note.end for note in voice.notes if note.runs_on}
    tied_to |= {score.bar_span(score.bar_at(bar.onset))[1] for bar in voice.free_bars if bar.runs_on}
    given = {note.onset for each in score.voices for note in each.notes}
    return sorted(own.intersection(score.fermatas) - tied_to - given)


def _check_declared_rhythms(score: Score, rules: RuleSet) -> None:
    """A rhythm that fills no bar of the score is a slip."""
    declared = rules.declared.get(("rhythms", 0), [])
    if not declared:
        return
    metres = dict.fromkeys([score.metre, *(metre for _, metre in score.metre_changes)])
    lengths = {end - start for start, end in map(score.music_span, score.bar_numbers)}
    lengths |= {metre.length for metre in metres}
    for rhythm in map(parse_rhythm, declared):
        if (total := sum(cell.length for cell in rhythm)) not in lengths:
            bars = " or ".join(map(str, metres))
            raise InputError(f"{rules.name}: a rhythm of {total} quarters does not fill a bar of {bars}")
