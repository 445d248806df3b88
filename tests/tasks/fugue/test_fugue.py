import json
from fractions import Fraction
from itertools import pairwise, permutations

import mido
import pytest

import composed
import discant
from discant.tasks.fugue.breeding import END, LINK, REST, Bin, spans_of
from fugue_measures import of_kind, within
from places import ROOT
from subjects import SUBJECTS, subject

EXPOSITION = "entry(first, subject, tonic). entry(second, answer, tonic). cadence.\n"
ALONE = "entry(alto, subject, tonic).\n"


def moves(notes):
    return [(b.pitch.place - a.pitch.place, b.onset - a.onset) for a, b in pairwise(notes)]


@pytest.fixture(scope="module")
def whole():
    return discant.fugue(subject(16))


def test_a_whole_fugue_keeps_the_rules(whole, tmp_path):
    score = whole.solutions[0].score
    discant.write_score(score, tmp_path / "fugue.mid")
    assert discant.check(tmp_path / "fugue.mid", rules="fugue").errors == []
    assert composed.parallels(score)[0] == 0
    assert [voice.notes[-1].pitch.name for voice in score.voices] == ["G", "B", "G"]
    assert [voice.notes[-2].pitch.name for voice in score.voices] == ["F#", "C", "D"]
    assert max(abs(v.notes[-1].pitch.midi - v.notes[-2].pitch.midi) for v in score.voices) <= 7
    assert composed.consonant_beats(score) > 0.7
    assert [m.program for m in mido.MidiFile(tmp_path / "fugue.mid") if m.type == "program_change"] == [
        68,
        71,
        70,
    ]


def test_entries_stand_where_they_are_labelled(whole, tmp_path):
    (piece,) = whole.solutions
    entries = [passage for passage in piece.passages if passage.kind == "subject"]
    assert [str(note.pitch) for note in piece.subject[:5]] == ["D4", "Eb4", "G3", "F#3", "G3"]
    assert [note.pitch.name for note in piece.answer[:5]] == ["G", "Bb", "D", "C#", "D"]
    assert all(moves(within(piece, entry)) == moves(piece.subject) for entry in entries)
    assert [[note.pitch.name for note in within(piece, entry)[:4]] for entry in entries[2:4]] == [["F", "G", "Bb", "A"], ["G", "Ab", "C", "B"]]  # fmt: skip
    leader, follower = (passage for passage in piece.passages if passage.detail.endswith("in stretto"))
    assert leader.start < follower.start < leader.end
    discant.write_page(whole, tmp_path / "fugue.html")
    assert (tmp_path / "fugue.html").read_text().count('data-label="S"') == len(entries)


def test_episodes_are_sequences(rule_file):
    plan = "entry(alto, subject, tonic). episode(4, head, [soprano, alto]). entry(bass, subject, relative)."
    piece = written(rule_file, plan)
    (episode,) = of_kind(piece, "episode")
    heads = [n for v in (1, 2) for line in [within(piece, episode, v)] for n in range(len(line)) if moves(line[n : n + 3]) == moves(piece.subject[:3])]  # fmt: skip
    assert len(heads) >= 4


def test_the_countersubjects_invert(whole):
    (piece,) = whole.solutions
    third = [passage for passage in piece.passages if passage.kind == "subject"][1]
    lines = [within(piece, third, voice) for voice in (1, 2, 3)]
    for order in permutations(lines):
        voices = []
        for line, octave in zip(order, (7, 5, 3), strict=True):
            up = octave - line[0].pitch.octave - 1
            voices.append(
                discant.Voice(
                    tuple(discant.Note(n.pitch.moved(7 * up, 12 * up), n.onset, n.duration) for n in line)
                )
            )
        report = discant.check(discant.Score(tuple(voices), third.end + 12), rules="fugue")
        inside = [
            e for e in report.errors if all(third.start < n.onset < lines[2][-1].onset for n in e.notes)
        ]
        assert inside == []


def test_the_first_countersubject_moves_where_the_subject_holds(whole):
    (piece,) = whole.solutions
    for beat in range(int(piece.answer[0].onset) + 1, int(piece.answer[-1].onset)):
        theirs, ours = (
            sum(beat <= n.onset < beat + 1 for n in line) for line in (piece.answer, piece.countersubjects[0])
        )
        assert ours in {1: (2, 3), 2: (1, 4), 3: (1,)}[theirs]


def test_answers_agree_with_bachs():
    def fourths(number):
        answers = discant.query("answer(N, I)", subject(number), key=SUBJECTS[number][0])
        return [place for place, answer in enumerate(answers, 1) if answer["I"] == "p4"]

    assert [number for number, row in SUBJECTS.items() if fourths(number) != row[3]] == [10, 19]


@pytest.mark.parametrize(
    ("options", "rules", "names"),
    [
        ({}, "", "G C E D B"),
        ({"answer": "real"}, "", "G D E D B"),
        ({"answer": "third"}, "", "A E F E C"),
        ({}, "answer(N, p4) :- note(N).", "F C D C A"),
    ],
)
def test_kinds_of_answer(options, rules, names, rule_file):
    result = discant.fugue("C4/4 G4/4 A4/4 G4/4 | E4", template=rule_file(ALONE + rules), **options)
    assert " ".join(note.pitch.name for note in result.solutions[0].answer) == names


def test_the_grid_links_ends_and_rests():
    genome = (
        Bin(60, LINK),
        Bin(99, END),
        Bin(62, LINK),
        Bin(64, REST),
        Bin(65, END),
        Bin(67, LINK),
        Bin(1, LINK),
    )
    assert spans_of(genome) == ((0, 2, 60), (2, 1, 62), (4, 1, 65), (5, 2, 67))


def test_a_subject_evolves_under_its_rule_file(rule_file, command):
    fitness = rule_file(
        ":- extends(fugue_subject).\navoid(high, 9, [N]) :- note(N), direction(a4, N, up).", "low.pl"
    )
    status, output, _ = command("fugue", "--key", "D minor", "--population", 8, "--generations", 30, "--subject-rules", fitness, "--template", rule_file(ALONE), "--json")  # fmt: skip
    result = json.loads(output)
    best, notes = [each["best"] for each in result["fitness"]], result["solutions"][0]["subject"]
    assert (status, len(best), sorted(best)) == (0, 31, best)
    assert best[-1] > best[0] + 100
    assert max(note["midi"] for note in notes) <= 69
    assert all(Fraction(note["onset"]) * 4 % 1 == 0 and note["onset"] < 16 for note in notes)


@pytest.mark.parametrize(
    ("rules", "obstacle", "conflict"),
    [
        ("forbid(no_sharp, [N]) :- pitch_class(N, 6).", "answered", {"no_sharp"}),
        ("forbid(thirds, [A, B]) :- together(A, B), onset(A, T), T > 8, imperfect(A, B).\nforbid(others, [A, B]) :- together(A, B), onset(A, T), T > 8, \\+ imperfect(A, B).", "accompanied", {"thirds", "others"}),
    ],
)  # fmt: skip
def test_an_impossible_subject_gets_the_rules_and_bars(rules, obstacle, conflict, rule_file, command):
    line = (
        "fugue",
        "--subject",
        "C4/2 B3/2 | C4/2 D4/2 | E4/4 r/4 r/2",
        "--template",
        rule_file(EXPOSITION + rules),
    )
    status, output, _ = command(*line)
    result = json.loads(command(*line, "--json")[1])
    assert (status, result["status"], {part["rule"] for part in result["conflict"]}) == (
        1,
        "unsatisfiable",
        conflict,
    )
    assert f"cannot be {obstacle}" in output
    assert all(part["bars"] for part in result["conflict"])


@pytest.mark.parametrize(
    ("options", "plan", "message"),
    [
        ({"subject": "C4 D4"}, ALONE, "3 to 100 notes"),
        ({"subject": "C4 [D4 F4] E4"}, ALONE, "bar 2 has a chord"),
        ({"subject": "C5 D5 E5; C4 B3 C4"}, ALONE, "one line"),
        ({"subject": "C4 D4 " * 10}, ALONE, "at most 48 beats"),
        ({"population": 1}, ALONE, "2 or more"),
        ({}, "episode(2, head, [alto]).", ":1: a fugue opens with an entry"),
        ({}, "entry(tenor, subject, tonic).", "tenor is no voice"),
        ({}, ALONE + "entry(bass, subject, relativ).", ":2: relativ is no key"),
        ({}, ALONE + "cadence. " + ALONE, "nothing follows the cadence"),
        ({}, ALONE + "subject_grid(16, 1).", "nothing uses subject_grid"),
        ({}, ALONE + "cadense.", "Did you mean cadence?"),
    ],
)
def test_bad_input_names_its_cause(options, plan, message, rule_file):
    with pytest.raises(discant.InputError) as error:
        discant.fugue(template=rule_file(plan), **options)
    assert message in str(error.value)


def written(rule_file, plan, rules="", number=16):
    options = {"template": rule_file(plan), "rules": rule_file(":- extends(fugue).\n" + rules, "own.pl")}
    return discant.fugue(subject(number), **options).solutions[0]


@pytest.mark.thorough
def test_the_example_changes_an_entry_the_stretto_and_the_cadence(whole):
    (usual,) = whole.solutions
    (own,) = discant.fugue(subject(16), rules=ROOT / "examples/fugue_style/spacious.pl").solutions

    def opening(piece):
        return [(entry.voice, entry.start) for entry in of_kind(piece, "subject", "answer")[:2]]

    def stretto(piece):
        leader, follower = (passage for passage in piece.passages if passage.detail.endswith("in stretto"))
        return follower.kind, follower.start - leader.start

    assert (opening(usual), opening(own)) == ([(2, 0.5), (1, 6.5)], [(3, 0.5), (2, 8.5)])
    assert (stretto(usual), stretto(own)) == (("subject", 2), ("answer", 1))
    assert [voice.notes[-1].pitch.name for voice in own.score.voices] == ["G", "Bb", "G"]
    assert own.report.errors == []


@pytest.mark.parametrize(("rules", "pitch"), [("", "D5"), ("first_entry_leeway(0).", "D4")])
def test_the_octave_of_the_first_entry(rules, pitch, rule_file):
    result = discant.fugue("D5/4 C5/4 B4/4 A4/4 | G4", key="G", template=rule_file(ALONE + rules))
    assert str(result.solutions[0].subject[0].pitch) == pitch


def test_a_rule_file_decides_which_strettos_are_allowed(rule_file):
    plan = ALONE + "stretto(soprano, bass)."
    assert of_kind(written(rule_file, plan), "stretto")
    assert not of_kind(written(rule_file, plan, "stretto_delay(0, 1r10)."), "stretto")


def test_a_plan_overrides_the_rule_file_and_may_ask_for_the_mode(rule_file):
    plagal = """cadence_free_voice(none).
        cadence_formula([1, tie, tie, tie, 1], [5, 3, 6, tie, Third], [3, 1, 4, tie, 1]) :-
            ( mode(_, minor) -> Third = 3 ; Third = 5 )."""
    piece = written(rule_file, ALONE + plagal, "cadence_free_voice(bass).")
    ends = [[note.pitch.name for note in voice.notes[-2:]] for voice in piece.score.voices]
    assert ends == [["G", "G"], ["Eb", "Bb"], ["C", "G"]]


def test_a_rule_file_adds_an_interval_for_the_answer(rule_file):
    piece = written(rule_file, ALONE, "answer(N, second) :- note(N). answer_interval(second, 1, 2).")
    assert [note.pitch.name for note in piece.answer[:4]] == ["E", "F", "A", "G#"]


def test_the_grid_and_range_of_an_evolved_subject(rule_file):
    fitness = rule_file(
        ":- extends(fugue_subject).\nsubject_grid(16, 1r2). subject_pitches(60, 67).", "own.pl"
    )
    (piece,) = discant.fugue(template=rule_file(ALONE), subject_rules=fitness, generations=5).solutions
    assert all(60 <= n.pitch.midi <= 67 and n.onset * 2 % 1 == 0 and n.end <= 8 for n in piece.subject)


def test_rules_that_do_not_extend_fugue_build_it_in_the_usual_way(rule_file):
    (piece,) = discant.fugue(subject(16), template=rule_file(EXPOSITION), rules="none").solutions
    assert [(entry.voice, entry.start) for entry in of_kind(piece, "subject", "answer")] == [
        (2, 0.5),
        (1, 6.5),
    ]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("crossing_cost(high).", "own.pl:2: argument 1 of crossing_cost must be a number from 0 to 1000, not high"),
        ("entry_delay(_).", "own.pl:2: argument 1 of entry_delay must be a whole number from 0 to 8, not _"),
        ("stretto_delay(1r2).", "own.pl:2: write this like stretto_delay(0, 3r4)"),
        ("entry_delay(1) :- fail.", "own.pl:2: entry_delay has no answer"),
        ("entry_order(alto, alto, bass, 0).", "own.pl:2: entry_order must name each voice once"),
        ("cadence_formula([1, 1], [1, 1], [1, 1]).", "argument 1 of cadence_formula must be five of the degrees"),
        ("free_rhythm(running, 2, 0, [1r2]).", "must be shares that add up to 1"),
        ("free_rhythm(holding, 2, 0, [1]).", "is missing: free_rhythm(running, 2,"),
        ("stretto_form(subject, mediant, 0).", "related_key has no key named mediant"),
        ("answer(N, p6) :- note(N).", "answer/2 must give one of p5, p4, aug4 for each note"),
    ],
)  # fmt: skip
def test_a_wrong_redefinition_names_its_cause(rules, message, rule_file):
    with pytest.raises(discant.RuleError) as error:
        written(rule_file, ALONE + "stretto(soprano, bass).", rules)
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("key", "notes", "changes"),
    [
        ("C major", "C4 E4 A4 B4 C5 B4 A4 G4", [0, -1, 0, 0, 0, -1, -1, 0]),
        ("C major", "G4 A4 B4 A4 G4", [0, -1, -1, -1, 0]),
        ("A minor", "A4 C5 F4 G#4 G4 F#4 E4", [0, 1, 1, 0, 0, 0, 0]),
    ],
)
def test_a_subject_in_the_other_mode(key, notes, changes):
    assert [answer["S"] for answer in discant.query("restated(N, S)", notes, key=key)] == changes


@pytest.mark.parametrize(
    ("notes", "key", "answer"),
    [
        ("G4/8 F4/8 G4/4 C4/4 A4/4 G4/2", "C major", "C B C G E D"),
        ("G4/8 F#4/8 G4/4 C4/4 Ab4/4 Eb4/2", "C minor", "C B C G Eb Bb"),
        ("C4/4 E4/4 C4/4 G4/4 E4/2", "C major", "G B G C B"),
        ("D4/4 A4/4 F4/4 E4/4 D4/2", "D dorian", "A D C B A"),
    ],
)
def test_textbook_answers(notes, key, answer, rule_file):
    (piece,) = discant.fugue(notes, key=key, template=rule_file(ALONE)).solutions
    assert " ".join(note.pitch.name for note in piece.answer) == answer


def test_a_legato_midi_subject_is_one_line(tmp_path, rule_file):
    notes = (
        discant.Note(discant.Pitch.parse(p), Fraction(n), Fraction(5, 4))
        for n, p in enumerate(["C4", "D4", "F4", "E4"])
    )
    discant.write_score(discant.Score((discant.Voice(tuple(notes)),), Fraction(5)), tmp_path / "played.mid")
    path = tmp_path / "played.mid"
    path.write_bytes(path.read_bytes().replace(b"Discant", b"Another"))  # without our own records
    result = discant.fugue(path, template=rule_file(ALONE))
    assert [(note.onset, note.duration) for note in result.solutions[0].subject[:3]] == [
        (0, 1),
        (1, 1),
        (2, 1),
    ]
    assert "took the key to be C major; --key names another" in result.remarks
