"""However a real file lays an exercise out, it gives the findings of the clean score."""

import json
import random

import mido
import pytest
import verovio
from music21 import converter

import discant
from notating import FIRST, FOURTH, findings_of, lines_of, moved, musicxml, on_own_staves

TENOR = "<clef><sign>G</sign><line>2</line><clef-octave-change>-1</clef-octave-change></clef>"


def transposing(steps, semitones, octaves=0):
    return f"<transpose><diatonic>{steps}</diatonic><chromatic>{semitones}</chromatic><octave-change>{octaves}</octave-change></transpose>"


def held(line):
    return [*line[:-1], (*line[-1][:2], 8)]


LAYOUTS = {
    "two staves": lambda a, b: on_own_staves(a, b),
    "one staff": lambda a, b: musicxml([[[a, b]]]),
    "one staff, lower voice first": lambda a, b: musicxml([[[b, a]]]),
    "grand staff": lambda a, b: musicxml([[[a], [b]]]),
    "grand staff, one of them empty": lambda a, b: musicxml([[[a, b], [[]]]]),
    "tenor clef": lambda a, b: on_own_staves(a, b, attributes={1: TENOR}),
    "tenor clef that transposes": lambda a, b: on_own_staves(a, moved(b, 7, 12), attributes={1: TENOR + transposing(0, 0, -1)}),
    "clarinet and horn": lambda a, b: on_own_staves(moved(a, 1, 2), moved(b, 4, 7), attributes={0: transposing(-1, -2), 1: transposing(-4, -7)}),
    "2/2": lambda a, b: on_own_staves(a, b, metre=(2, 2)),
    "4/2": lambda a, b: on_own_staves(a, b, metre=(4, 2)),
    "4/2 in breves": lambda a, b: on_own_staves(moved(a, stretch=2), moved(b, stretch=2), metre=(4, 2)),
    "tied last note": lambda a, b: on_own_staves(held(a), held(b)),
    "breve in a long last bar": lambda a, b: on_own_staves(held(a), held(b), lengths={a[-1][1] // 4 + 1: 8}),
    "numbered from 57": lambda a, b: on_own_staves(a, b, first=57),
    "empty bars after": lambda a, b: on_own_staves(a, b, bars=32),
    "empty bars before": lambda a, b: on_own_staves(moved(a, later=8), moved(b, later=8)),
    "a double bar inside": lambda a, b: on_own_staves(a, b, doubles=[4]),
    "C major by default": lambda a, b: on_own_staves(a, b, key="<fifths>0</fifths><mode>major</mode>"),
}  # fmt: skip


def saved(folder, text, name="x.musicxml"):
    (folder / name).write_text(text)
    return folder / name


@pytest.mark.parametrize("clean", [FIRST, FOURTH], ids=["first", "fourth"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout, clean, tmp_path):
    expected = findings_of(clean)
    assert "error" in {severity for _, severity, _ in expected}
    path = saved(tmp_path, LAYOUTS[layout](*lines_of(clean)))
    assert findings_of(path) == expected
    verovio.enableLog(verovio.LOG_OFF)
    toolkit = verovio.toolkit()
    toolkit.loadFile(str(path))
    if layout not in ("tenor clef", "tenor clef that transposes"):
        assert findings_of(saved(tmp_path, toolkit.getMEI(), "x.mei")) == expected


@pytest.mark.parametrize(
    "clean",
    [FIRST, "D4 A4 G4 C#4 D4; D4 F4 E4 A3 D4", "r/2 A4/2~ A4/2 D5/2~ D5/2 C#5/2 D5; D4 F4 E4 D4",
     "r/2 A4/2~ A4/2 B4/2~ B4/2 G4/2 A4/2 D5/2~ D5/2 C#5/2 D5; D4 D4 G4 F4 E4 D4",
     "r/2 Bb4/2~ Bb4/2 G5/2~ G5/2 F#5/2 G5; G4 Bb4 A4 G4",
     "cantus: D4 F4 E4 D4; r/2 D3/2 A3/2 B3/2 C4/2 C#4/2 D4"],
)  # fmt: skip
def test_voices_written_as_chords(clean, tmp_path):
    upper, lower = lines_of(clean)
    assert lines_of(saved(tmp_path, musicxml([[[upper + lower]]]))) == [upper, lower]


def test_an_empty_staff_is_filled_by_solve_and_left_out_by_check(tmp_path):
    cantus = lines_of(FIRST)[1]
    path = saved(tmp_path, on_own_staves(cantus, [], bars=20))
    assert (
        discant.solve(path, species=2, top=1).solutions[0].cost
        == discant.solve("fux_dorian", species=2, below=True, top=1).solutions[0].cost
    )
    assert discant.count(path, cantus_voice=2) == discant.count("fux_dorian")
    assert findings_of(path) == findings_of("fux_dorian")
    assert "staff 2 is empty" in discant.check(path).score.remarks[0]


def test_solve_continues_a_counterpoint_and_matches_a_final_breve(tmp_path):
    upper, cantus = lines_of(FIRST)
    notes = (
        discant.solve(saved(tmp_path, on_own_staves(upper[:2], held(cantus))), top=1)
        .solutions[0]
        .score.voices[0]
        .notes
    )
    assert [note.pitch for note in notes[:2]] == [note[0] for note in upper[:2]]
    assert [note.duration for note in notes] == [4] * 10 + [8]


@pytest.mark.parametrize("gap", [0, 8])
def test_several_exercises(gap, tmp_path, command):
    first, fourth = lines_of(FIRST), lines_of(FOURTH)
    lines = [a + moved(b, later=44 + gap) for a, b in zip(first, fourth, strict=True)]
    path = saved(tmp_path, on_own_staves(*lines, doubles=[] if gap else [11]))
    assert [findings_of(f"{path}#{n}") for n in (1, 2)] == [findings_of(FIRST), findings_of(FOURTH)]
    files = json.loads(command("check", path, "--json")[1])["files"]
    assert [(each["exercise"], each["species"]) for each in files] == [(1, [1, 1]), (2, [1, 4])]
    with pytest.raises(discant.InputError, match=r"2 exercises.*#1"):
        discant.repair(path)


@pytest.mark.parametrize(
    ("key", "mode"),
    [("<fifths>0</fifths>", "dorian"), ("<fifths>-1</fifths>", "aeolian"), ("<fifths>-1</fifths><mode>minor</mode>", "minor")],
)  # fmt: skip
def test_the_key_signature_chooses_among_modes_that_fit(key, mode, tmp_path):
    path = saved(tmp_path, on_own_staves(*lines_of("A4 A4 C#5 D5; D4 F4 E4 D4"), key=key))
    assert discant.check(path).setting.mode == mode


@pytest.mark.parametrize("shift", [(0, 0), (3, 5), (1, 2), (-1, -2), (2, 4), (-2, -4)])
@pytest.mark.parametrize("clean", [FIRST, FOURTH], ids=["first", "fourth"])
def test_midi_is_spelled_in_its_key(clean, shift, tmp_path):
    lines = [moved(line, *shift) for line in lines_of(clean)]
    converter.parse(on_own_staves(*lines), format="musicxml").write("midi", tmp_path / "x.mid")
    assert lines_of(tmp_path / "x.mid") == lines


@pytest.mark.parametrize("one_track", [False, True])
@pytest.mark.parametrize(("hold", "jitter"), [(0.95, 0), (0.9, 20), (1.02, 10), (0.8, 0), (0.5, 0)])
def test_played_midi_is_snapped(hold, jitter, one_track, tmp_path):
    chance, lines, file = (
        random.Random(1),
        lines_of(FIRST if one_track else FOURTH),
        mido.MidiFile(ticks_per_beat=480),
    )
    for line in [lines[0] + lines[1]] if one_track else lines:
        events = []
        for pitch, onset, length in line:
            start = max(0, round(480 * onset) + chance.randint(-jitter, jitter))
            events += [(start, 70, pitch.midi), (start + round(480 * length * hold) - 1, 0, pitch.midi)]
        track, now = file.add_track(), 0
        for time, velocity, midi in sorted(events):
            track.append(mido.Message("note_on", note=midi, velocity=velocity, time=time - now))
            now = time
    file.save(tmp_path / "x.mid")
    assert lines_of(tmp_path / "x.mid") == lines


def test_midi_follows_the_key_that_the_user_names(tmp_path):
    discant.convert("Db5 F5 Gb5; Gb4 Ab4 Gb4", path := tmp_path / "x.mid")
    path.write_bytes(path.read_bytes().replace(b"Discant", b"Another"))  # without our own records
    finals = [
        discant.check(tmp_path / "x.mid", key=key).score.voices[1].notes[-1].pitch.name
        for key in ("Gb major", "F# major")
    ]
    assert finals == ["Gb", "F#"]


def test_fuxs_files_give_the_findings_of_his_solutions(corpora):
    from corpora import fux_solutions

    scores = {
        int(entry["figure"]): score
        for n in (2, 3, 4)
        for entry, score in fux_solutions(n)
        if entry["figure"].isdigit()
    }
    paths = sorted(corpora.glob("fux/files/*"))
    assert len(paths) == 14
    for path in paths:
        assert discant.check(path).findings == discant.check(scores[int(path.stem)]).findings, path.name


def test_fuxs_solutions_survive_one_midi_channel(fux, tmp_path):
    for entry, score in fux:
        discant.write_score(score, tmp_path / "x.mid")
        file = mido.MidiFile(tmp_path / "x.mid")
        file.tracks = [
            mido.MidiTrack(
                m.copy(channel=0) if hasattr(m, "channel") else m for m in mido.merge_tracks(file.tracks)
            )
        ]
        file.save(tmp_path / "x.mid")
        cantus = lines_of(score)[entry["cantus_index"]]
        if entry["species"] != [1]:  # whole notes that cross cannot be told apart
            assert cantus in lines_of(tmp_path / "x.mid"), entry["figure"]


def test_exercises_in_other_keys_stay_apart_in_midi(tmp_path):
    second = "B4 D#5 E5; E4 F#4 E4"
    discant.convert("A4 Bb4 C#5 D5 || B4 D#5 E5; D4 G4 E4 D4 || E4 F#4 E4", tmp_path / "x.mid")
    assert lines_of(f"{tmp_path}/x.mid#2") == lines_of(second)


def test_a_cantus_in_half_notes():
    assert discant.check("r/4 A4/4~ A4/4 D5/4~ D5/4 C#5/4 D5/2; D4/2 F4/2 E4/2 D4/2").setting.species == (
        4,
        1,
    )


def test_fuxs_solutions_survive_one_staff(fux, tmp_path):
    for entry, score in fux:
        lines = lines_of(score)
        assert lines_of(saved(tmp_path, musicxml([[lines]]))) == lines, entry["figure"]
        if entry["species"] != [1]:
            assert lines_of(saved(tmp_path, musicxml([[[lines[0] + lines[1]]]]))) == lines, entry["figure"]
