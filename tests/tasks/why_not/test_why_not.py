from collections import Counter

import pytest

import discant
from notating import FIRST

SHORT = "D4 F4 G4 E4 D4"


@pytest.mark.parametrize("species", [1, 2, 4])
def test_completions_agree_with_listing_them(species):
    options = {"species": species, "range": "F4:D5"}
    every = discant.solve(SHORT, all=True, engine="backtrack", **options).solutions
    listed = Counter(
        (n.onset, n.pitch) for each in every for n in each.score.voices[0].notes if 8 <= n.onset < 12
    )
    candidates = discant.why_not(SHORT, 3, **options)
    assert {(c.onset, c.pitch): c.completions for c in candidates if c.completions} == listed
    assert all(bool(c.excluded_by) != bool(c.completions) for c in candidates)


def test_the_rules_named_are_enough_and_each_is_needed(rule_file):
    names = [rule.name for rule in discant.rules()]

    def solvable(pitch, kept):
        rules = rule_file(
            ":- extends(fux).\n" + "".join(f":- drop({name}).\n" for name in names if name not in kept)
        )
        return discant.count(f"? ? ? {pitch} ?; {SHORT}", rules=rules, range="F4:D5", mode="D dorian") > 0

    excluded = [c for c in discant.why_not(SHORT, 4, range="F4:D5") if c.excluded_by]
    assert {c.jointly for c in excluded} == {True, False}
    for each in excluded:
        assert not solvable(each.pitch, each.excluded_by)
        for name in each.excluded_by:
            assert (
                solvable(each.pitch, set(each.excluded_by) - {name})
                if each.jointly
                else not solvable(each.pitch, [name])
            )


def test_errors_elsewhere_are_not_blamed_on_a_note():
    by_pitch = {str(c.pitch): c for c in discant.why_not(FIRST, 8)}
    assert (by_pitch["B4"].written, by_pitch["B4"].excluded_by, by_pitch["B4"].completions) == (True, (), 0)
    assert by_pitch["C5"].excluded_by == ("struck_dissonance",)
    assert [str(c.pitch) for c in discant.why_not(FIRST, 3) if c.completions] == ["G4"]


def test_a_written_note_among_unknowns_is_freed():
    counts = {str(c.pitch): c.completions for c in discant.why_not(f"? A4 ? ? ?; {SHORT}", 2)}
    assert counts["A4"] == discant.count(f"? A4 ? ? ?; {SHORT}")
    assert sum(counts.values()) == discant.count(SHORT)


def test_a_bar_that_is_not_there(command):
    assert command("why-not", FIRST, "--bar", 12) == (
        2,
        "",
        "discant: there is no bar 12; the score has bars 1 to 11\n",
    )
