"""Taking one line of single notes out of a score."""

from itertools import pairwise, takewhile

from discant.errors import InputError
from discant.formats.wording import bar_list, plural
from discant.music.score import Note, Score, Voice

MOST_NOTES = 128
MOST_BARS = 64


def single_line(score: Score, voice: int | None = None, bars: int | None = None) -> Score:
    """One voice, as a singer would take it. The remarks say what was left out."""
    count, remarks = len(score.voices), list(score.remarks)
    if voice is not None and not 1 <= voice <= count:
        raise InputError(f"there is no voice {voice}; voices count from 1 at the top to {count}")
    if bars is not None and bars < 1:
        raise InputError(f"--bars {bars}: the melody needs at least one bar")
    number = voice or next((n for n, each in enumerate(score.voices, 1) if each.notes), 1)
    given = score.voices[number - 1] if count else Voice(())
    staff = [] if voice else list(takewhile(lambda each: each.shares_staff, score.voices[number:]))
    if staff:
        remarks.append(f"took the top line of voices {number}-{number + len(staff)}; --voice picks one")
    elif count > 1 and voice is None:
        remarks.append(f"took voice {number} of {count}; --voice picks another")
    end = score.length
    if bars is not None and bars < score.bars:
        end = score.bar_span(bars)[1] - score.pickup
    notes = [note for each in (given, *staff) for note in each.notes if note.onset < end]
    unknown = [bar.onset for bar in given.free_bars if bar.onset < end]
    if unknown := unknown + [note.onset for note in notes if not note.pitch]:
        raise InputError(f"bar {score.bar_at(min(unknown))} has a ?; solve fills those in")
    if not notes:
        raise InputError(
            f"voice {number} has no notes" + f" before bar {(bars or 0) + 1}" * bool(given.notes)
        )

    line = _highest(notes)
    if hidden := sorted({score.bar_at(note.onset) for note in set(notes) - set(line)}):
        remarks.append(f"took the top note of the chords in {bar_list(hidden)}")
    if given.graces:
        remarks.append(f"left out {plural(len(given.graces), 'grace note')}")
    length = score.bar_before(end)
    if len(line) > MOST_NOTES or length > MOST_BARS:
        raise InputError(
            f"the melody has {plural(len(line), 'note')} in {plural(length, 'bar')}, and the limits are "
            f"{MOST_NOTES} and {MOST_BARS}; take its opening with --bars"
        )
    ends = [*(note.onset for note in line[1:]), end]
    line = [Note(n.pitch, n.onset, min(n.end, stop) - n.onset) for n, stop in zip(line, ends, strict=True)]
    return Score(
        (Voice(tuple(line), clef=given.clef),),
        end,
        score.metre,
        tuple(change for change in score.metre_changes if change[0] < end),
        score.title,
        score.key,
        score.sharps,
        bar_starts=tuple(time for time in score.bar_starts if time < end),
        key_hint=score.key_hint,
        spelled=score.spelled,
        remarks=tuple(remarks),
    )


def _highest(notes: list[Note]) -> list[Note]:
    """The top of each chord, but not what moves under a held note. Legato may overlap a little."""

    def midi(note: Note) -> int:
        return note.pitch.midi if note.pitch else 0

    ordered = sorted(notes, key=lambda note: (note.onset, -midi(note)))
    line = ordered[:1]
    for before, note in pairwise(ordered):
        covered = midi(note) < midi(line[-1]) and line[-1].end >= note.end
        if note.onset != before.onset and not covered:
            line.append(note)
    return line
