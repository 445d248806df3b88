"""In a long score, a helper that says something of the whole is asked only once."""

import discant


def line(bars):
    return " ".join(["C4", "D4", "E4"][bar % 3] for bar in range(bars))


def bars_found(score, rules):
    return [finding.bars[0] for finding in discant.check(score, rules=rules).errors]


def test_a_dear_helper_may_be_asked_at_every_note(rule_file):
    """Asked anew each time, it would pass the limit on a rule's inferences."""
    rules = rule_file("""
        middle(Bar) :- forall(between(1, 400000, Count), succ(Count, _)), bars(Last), Bar is Last // 2.
        forbid(in_the_middle, [N]) :- note(N), middle(Bar), bar(N, Bar).
    """)
    assert bars_found(line(200), rules) == [100]
    assert bars_found(line(300), rules) == [150]


def test_a_call_that_is_cut_short_leaves_no_answers_out(rule_file):
    rules = rule_file("""
        marked(Bar) :- member(Bar, [3, 20, 55]).
        forbid(first_mark, [N]) :- note(N), once(marked(Bar)), bar(N, Bar).
        forbid(any_mark, [N]) :- note(N), marked(Bar), bar(N, Bar).
    """)
    assert bars_found(line(60), rules) == [3, 3, 20, 55]


def test_endless_open_and_many_answers_are_given_as_ever(rule_file):
    rules = rule_file("""
        counted(Number) :- between(1, inf, Number).
        other_than_two(Number) :- dif(Number, 2).
        late(Bar) :- between(50, 60, Bar).
        forbid(seventh, [N]) :- note(N), once(( counted(Number), Number > 6 )), bar(N, Number).
        forbid(early, [N]) :- note(N), other_than_two(Bar), bar(N, Bar), Bar < 4.
        forbid(too_late, [N]) :- note(N), late(Bar), bar(N, Bar).
    """)
    assert bars_found(line(60), rules) == [1, 3, 7, *range(50, 61)]
