from math import comb

import discant


def test_a_sum_over_a_long_voice_is_counted():
    rule = "forbid(own, []) :- aggregate_all(sum(M), (voice(N, 1), midi(N, M)), S), S mod 7 =\\= 3."
    notes = 150
    expected = sum(comb(notes, ds) for ds in range(notes + 1) if (60 * notes + 2 * ds) % 7 == 3)
    assert discant.count("?/1 " * notes, rules=rule, range="C4:D4", mode="C major") == expected
