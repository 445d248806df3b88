from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import pytest

import discant
from discant.harmony.hearing import chords_of, hear
from discant.harmony.training import settled_in_a_key
from discant.music.chords import Numeral
from discant.music.keys import Key
from discant.music.score import FreeBar, Voice
from discant.prolog.worker import prolog

HYMN = "metre: 4/4\nC5/4 C5/4 B4/4 A4/4 | G4/4 C5/4 D5/4 E5/4^ | E5/4 E5/4 E5/4 D5/4 | C5/4 F5/4 E5/4 D5/4^ | C5/4 D5/4 E5/4 D5/4 | C5/4 A4/4 B4/4 C5/4^"
TUNES = [
    HYMN,
    "metre: 3/4\nG4/4 G4/4 A4/4 | F#4/4. G4/8 A4/4 | B4/4 B4/4 C5/4 | B4/4. A4/8 G4/4 | A4/4 G4/4 F#4/4 | G4/2.",
    "metre: 6/8\nC5/4 D5/8 E5/4 C5/8 | F5/4 E5/8 D5/4. | E5/4 C5/8 D5/4 B4/8 | C5/2.",
    "metre: 2/2\nA4/2 B4/2 | C5/2 D5/2 | C5/2 B4/2 | A4/2 G#4/2 | A4/1",
]


def heard(text, given=None, **changes):
    """With `given`, the one voice is that of four."""
    score = replace(discant.read_score(text), **changes)
    if given is not None:
        voices = [Voice((), tuple(FreeBar(line) for line in score.barlines[:-1]))] * 4
        voices[given] = score.voices[0]
        score = replace(score, voices=tuple(voices))
    with prolog() as worker:
        return hear(worker, score, settled_in_a_key(worker, score))


def numerals(places):
    return " ".join(place.readings[0].numeral for place in places)


@pytest.mark.parametrize("tune", TUNES)
def test_a_plan_fits_its_tune(tune):
    score, places = discant.read_score(tune), heard(tune, 0).best()
    assert all(a.end == b.onset for a, b in pairwise(places))
    with prolog() as worker:
        entries = {(entry.mode, entry.numeral): entry for entry in worker.catalogue()}
        roots = {chord.onset: chord.root for chord in chords_of(worker, replace(score, chords=places))}
    struck, outer = {note.onset: note.pitch.fifths for note in score.voices[0].notes}, []
    for onset, _, ((key, numeral),) in places:
        entry = entries[key.mode, numeral]
        if onset in struck:
            assert struck[onset] - key.tonic.fifths in entry.notes
            outer.append((struck[onset], struck[onset] - key.tonic.fifths - entry.notes[entry.inversion]))
        if onset in score.fermatas:
            assert (entry.inversion, len(entry.notes)) == (0, 3)
    assert not [a for a, b in pairwise(outer) if a[0] != b[0] and a[1] == b[1] in (0, 1)]
    assert places[-1].readings[0].numeral in ("I", "i")
    assert roots[places[-1].onset].name == score.voices[0].notes[-1].pitch.name


def test_figures_decide_and_a_suspension_is_no_chord():
    hearing = heard("C3/4 E3/4{6} F3/4{65} F#3/4{65} | G3/2{4 3} C3/2", -1)
    assert numerals(hearing.best()) == "I I6 ii65 V65/V V V I I"
    assert hearing.offers(5, 20) == hearing.best()


def test_offers_are_priced_so_that_the_best_is_cheapest():
    hearing = heard(HYMN, 0)
    offers = hearing.offers(4, 6)
    assert [place._replace(readings=place.readings[:1]) for place in offers] == list(hearing.best())
    assert max(len(place.readings) for place in offers) == 4
    alone, in_a_row = hearing.bits(offers)
    cheapest = alone[0]
    for matrix, costs in zip(in_a_row, alone[1:], strict=True):
        cheapest = (cheapest[:, None] + matrix).min(axis=0) + costs
    assert cheapest.min() == pytest.approx(
        sum(each[0] for each in alone) + sum(each[0, 0] for each in in_a_row)
    )


def test_a_plan_can_be_held_to_one_key():
    hearing, home = (
        heard("key: C major; E5/4 D5/4 C5/4 B4/4 | A4/4 B4/4 A4/2^ | G4/4 E5/4 D5/4 D5/4 | C5^", 0),
        Key.parse("C major"),
    )
    assert {place.readings[0].key for place in hearing.best()} != {home}
    assert {place.readings[0].key for place in hearing.in_key(home).best()} == {home}


def test_numerals_need_no_model(monkeypatch):
    monkeypatch.setattr("discant.harmony.hearing.harmony_model", None)
    assert numerals(heard("E5/2 D5/4 C5/4 | C5\nC3/2{I} G2/2{vi} | C3{I}").best()) == "I vi I"


def test_a_numeral_that_means_nothing_is_refused():
    with pytest.raises(discant.InputError, match="bar 2: V99 is not a numeral"):
        heard("E5 D5\nC3 G2", numerals=(Numeral(Fraction(4), "V99"),))


def test_no_chord_covers_a_rest():
    assert [place[:2] for place in heard("E5/2 r/2 | C5\nC3/2 r/2 | C3").best()] == [(0, 2), (4, 8)]
