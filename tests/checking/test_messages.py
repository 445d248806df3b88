"""Messages that name intervals and depend on the notes, quiet costs, and merged findings."""

import random
import re
from dataclasses import replace

import pytest
from music21 import interval, pitch

import discant
from discant.formats.wording import interval_name
from discant.prolog.rule_sources import shipped_sets
from thoroughness import sampled

LEAPS = "avoid(jump, 2, [A, B]) :- next(A, B), leap(A, B).\n"


def messages(score, rules):
    return [finding.message for finding in discant.check(score, rules=rules).findings]


def test_intervals_have_music21s_names():
    chance = random.Random(0)
    for _ in range(300):
        names = [
            f"{chance.choice('CDEFGAB')}{chance.choice(['', '', '#', '-'])}{chance.choice('34')}"
            for _ in "ab"
        ]
        low, high = sorted(map(pitch.Pitch, names), key=lambda each: (each.diatonicNoteNum, each.midi))
        theirs = re.sub(
            "perfect (?=unison|octave)", "", interval.Interval(low, high).niceName.lower().replace("-", " ")
        )
        if not theirs.startswith("triply"):
            assert interval_name(*map(discant.Pitch.parse, names)).split(" ", 1)[1] == theirs


def test_fields_name_the_interval_and_the_altered_note():
    rules = LEAPS + 'message(jump, "{interval 1 2}, {simple interval 1 2}, {raised 1}, {lowered 2}").'
    assert messages("Bb3 D5", rules) == ["a major tenth, a major third, B3, Db5"]


def test_the_first_message_whose_condition_holds_is_taken():
    rules = LEAPS + (
        'message(jump, [A, B], "Down to {2}.") :- direction(A, B, down).\n'
        'message(jump, [A, B], Text) :- steps(A, B, Steps), Steps > 3, format(string(Text), "~d steps.", [Steps]).\n'
        'message(jump, "A jump.").'
    )
    assert messages("C4 E4 D4 A4 G4 C4", rules) == ["A jump.", "4 steps.", "Down to C4."]


def test_a_plain_message_replaces_all_that_were_taken_over():
    rules = ':- extends(fux).\nmessage(wrong_cadence, "Ours.").'
    assert "Ours." in messages("A4 C5 D5; D4 E4 D4", rules)


def test_a_helper_named_message_stays_a_helper():
    rules = "message(a, b, c).\nforbid(any, [N]) :- message(a, _, _), first_note(N)."
    assert messages("C4 D4", rules) == ["Any."]


def test_a_message_that_is_no_text_is_refused():
    with pytest.raises(discant.RuleError, match="must be text"):
        messages("C4 E4", LEAPS + "message(jump, [_, _], 3).")


def test_overlapping_findings_are_one_and_keep_their_cost():
    report = discant.check("C4 E4 G4 A4 F4", rules=LEAPS)
    assert [(finding.bars, finding.cost) for finding in report.findings] == [([1, 2, 3], 4), ([4, 5], 2)]
    assert report.findings[0].message == "Jump. It happens again at G4."
    assert report.cost == 6


def test_errors_come_first():
    report = discant.check("C4 E4 F4", rules=LEAPS + "forbid(end, [N]) :- last_note(N).")
    assert [finding.severity for finding in report.findings] == ["error", "warning"]


@pytest.mark.parametrize(
    ("directives", "warnings"),
    [
        (":- quiet(jump).", 0),
        (":- quiet(jump, 2).", 0),
        (":- quiet(jump, 1).", 1),
        (":- quiet(jump), weight(jump, 2).", 1),
    ],
)
def test_a_quiet_cost_ranks_and_does_not_warn(directives, warnings):
    rules = LEAPS + directives
    report = discant.check("C4 E4", rules=rules)
    assert (len(report.warnings), len(report.ranking_costs), report.cost) == (warnings, 1 - warnings, 2)
    assert discant.solve("C4 E4", rules=rules, model="none", voices=1).solutions[0].cost == 2


@pytest.mark.parametrize("name", sorted(set(shipped_sets()) - {"none"}))
def test_every_field_of_every_message_is_filled(name):
    for rule in sampled(discant.rules(name), 1 if name in ("fux", "harmony") else 12):
        for example in (each for each in rule.examples if each.breaks and not each.options):
            report = discant.check(example.score, rules=name)
            assert not [finding.message for finding in report.findings if "{" in finding.message]


@pytest.mark.parametrize("names", [("1", "2"), ("Piano", "Piano")])
def test_a_name_that_tells_no_voice_apart_is_not_used(names):
    score = discant.read_score("A4 C5 C#5 D5; D4 F4 E4 D4")
    named = tuple(replace(voice, name=name) for voice, name in zip(score.voices, names, strict=True))
    assert "the counterpoint and the cantus" in discant.check(replace(score, voices=named)).errors[0].message
