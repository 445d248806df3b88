"""Finding a stretto: a second entry that starts before the first is over."""

from fractions import Fraction
from itertools import product
from math import ceil

from discant.music.keys import Key
from discant.music.score import Note
from discant.tasks.fugue.lines import Line, height, in_octave, nearest_octave
from discant.tasks.fugue.rules import FugueRules
from discant.tasks.fugue.statements import Statements

_MOST_DELAYS = 10


def best_stretto(
    statements: Statements, leader: int, follower: int, line: Line
) -> tuple[list[Note], str, Key] | None:
    """The follower's notes, form and key."""
    rules, (least, most) = statements.rules, statements.rules["stretto_delay"]
    length, time = line[-1].onset - line[0].onset, line[0].onset - statements.subject[0].onset
    stride = rules.pulse * ceil(length / rules.pulse / _MOST_DELAYS)
    bars = rules.metre.length * ceil(length / rules.metre.length / _MOST_DELAYS)
    every = {step * n for step in (stride, bars) for n in range(1, _MOST_DELAYS + 1)}
    delays = sorted(delay for delay in every if least <= delay / length <= most)
    rules.worker.know_chords([])
    ways = [
        (_delay_cost(rules, delay, length) + cost, delay, form, key_name)
        for delay, (form, key_name, cost) in product(delays, rules.tables["stretto_form"])
    ]
    found: list[tuple[float, list[Note], str, Key]] = []
    for own_cost, delay, form, key_name in sorted(ways, key=lambda way: way[0]):
        if any(cost <= own_cost for cost, *_ in found):
            break
        second, key = statements.of(form, rules.related_key(key_name), time + delay)
        second, upward = nearest_octave(second, rules.middle(follower)), 1 if follower < leader else -1
        are_close = abs(leader - follower) == 1 and abs(rules.middle(leader) - rules.middle(follower)) < 12
        if are_close and upward * (height(second) - height(line)) < rules["stretto_clearance"]:
            second = in_octave(second, upward)
        report = rules.judge_part([second, line] if follower < leader else [line, second])
        between = [f for f in (*report.findings, *report.gains) if len({note.voice for note in f.notes}) > 1]
        cost = sum(finding.cost for finding in between) * rules.pulse / (line[-1].end - second[0].onset)
        if cost <= rules["stretto_cost_limit"] and not report.errors:
            found.append((cost + own_cost, second, form, key))
    return min(found, key=lambda each: each[0])[1:] if found else None


def _delay_cost(rules: FugueRules, delay: Fraction, length: Fraction) -> float:
    offbeat = rules["stretto_offbeat_cost"] if delay % rules.metre.period else 0
    return float(rules["stretto_delay_cost"] * delay / length + offbeat)
