"""Unfinished answers are marked as far as they go."""

from random import Random

import pytest

import discant
from melodies import OTHERS
from thoroughness import sampled

CANTUS = "D4 F4 E4 D4 G4 F4 A4 G4 F4 E4 D4"
TASK = f"alto species=1: A4 ? ? ? ? ? ? ? ? ? ?; cantus: {CANTUS}"


def errors(report):
    return [(finding.rule, finding.bars) for finding in report.errors]


def as_file(text, path):
    discant.convert(text, path)
    return path


@pytest.mark.parametrize("task", [TASK, TASK.replace("A4 ?", "? ?"), TASK.replace("species=1: A4", "species=2: A4/2 ?/2")])  # fmt: skip
@pytest.mark.parametrize("extension", [".txt", ".musicxml"])
def test_an_untouched_assignment_is_unanswered(task, extension, tmp_path):
    handed_back = as_file(task, tmp_path / f"task{extension}")
    for against in (task, handed_back):
        report = discant.check(handed_back, against=against)
        assert (errors(report), report.untouched, report.tally) == ([("unanswered", [])], True, "unanswered")


def test_an_untouched_assignment_is_known_without_the_task(tmp_path):
    report = discant.check(as_file(TASK.replace("A4 ?", "? ?"), tmp_path / "task.musicxml"))
    assert (errors(report), report.tally) == ([("unanswered", [])], "unanswered")


@pytest.mark.parametrize("blank", ["?", "r"])
@pytest.mark.parametrize("extension", [".txt", ".musicxml"])
def test_a_half_finished_answer_has_its_own_errors(blank, extension, tmp_path):
    answer = as_file(f"A4 C5 G4 A4 B4 {' '.join(blank * 6)}; {CANTUS}", tmp_path / f"answer{extension}")
    report = discant.check(answer, against=TASK)
    assert errors(report) == [("parallel_fifths", [1, 2]), ("unanswered", [])]
    assert (report.unanswered_bars, report.untouched) == ((6, 7, 8, 9, 10, 11), False)
    assert report.errors[1].message == "Voice 1 has not been written in bars 6-11."


def test_a_dissonance_before_a_gap_may_yet_resolve():
    task = "species=2: ? ? ? ?; D4 F4 E4 D4"
    assert errors(discant.check("A4/2 G4/2 | ? | ? | ?; D4 F4 E4 D4", against=task)) == [("unanswered", [])]
    assert ("struck_dissonance", [2]) in errors(discant.check("A4/2 B4/2 | G4/2 A4/2 | ? | ?; D4 F4 E4 D4", against=task))  # fmt: skip


@pytest.mark.parametrize("seed", sampled(range(60), 9))
def test_what_is_found_in_a_part_is_found_in_the_whole(seed):
    random = Random(seed)
    cantus, species = random.choice(OTHERS), random.randint(1, 3)
    length, bars = ["", "/2", "/4"][species - 1], len(cantus.split())
    pitches = ["D4", "E4", "F4", "G4", "A4", "B4", "C5", "D5"]
    line = [" ".join(random.choice(pitches) + length for _ in range(2 ** (species - 1))) for _ in range(bars)]
    first = random.randint(1, bars - 2)
    gap = range(first, random.choice([first + 1, bars]))
    task = f"species={species}: {'? ' * bars}; cantus: {cantus}"
    whole, part = (
        {
            (finding.rule, finding.severity, note)
            for finding in discant.check(f"{' '.join(written)}; {cantus}", against=task).findings
            for note in finding.notes
        }
        for written in (line, ["?" if bar in gap else notes for bar, notes in enumerate(line)])
    )
    assert part <= whole
    assert {each for each in whole if each[1] == "error" and each[2].bar < first - 4} <= part


def test_a_class_lists_what_is_unanswered(command, tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "class/idle.txt").write_text(TASK)
    (tmp_path / "class/slow.txt").write_text(f"A4 A4 G4 ? ? ? ? ? ? ? ?; {CANTUS}")
    status, output, _ = command("check", tmp_path / "class", "--against", TASK)
    rows = [line.split()[1:] for line in output.splitlines()[-4:-2]]
    assert (status, rows) == (1, [["unanswered"], ["1", "1", "bars", "4-11", "unanswered"]])


@pytest.mark.parametrize("text", ["", "\n\n", "% my rules\n"])
def test_an_empty_rule_file_is_refused(text, rule_file):
    with pytest.raises(discant.RuleError, match=r"mine\.pl: the file holds no rules"):
        discant.check("A4 C5; D4 F4", rules=rule_file(text))


def test_a_file_of_settings_alone_says_that_it_checks_nothing(rule_file):
    (remark,) = discant.check("A4 C5; D4 F4", rules=rule_file(":- scale(chromatic).")).score.remarks
    assert remark.endswith("mine.pl has no rule, so nothing was checked")
