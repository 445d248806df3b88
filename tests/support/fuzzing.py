"""Damaging a sample file at random, to see that a reader only ever reads it or refuses it."""

import random
import re
from collections import Counter

from discant import InputError

_ODD_BYTES = b"\0\t\n\r \"'%&()*+,-./019:;<=>@[\\]^_{|}~\x7f\x80\xff"
_ODD_WORDS = [b"0", b"00", b"-1", b"7", b"255", b"99999", b"1e999", b"1/0", b"9" * 5000, "²".encode(), "٣".encode(), "İ".encode(), "ſ".encode()]  # fmt: skip  # noqa: RUF001


def mutated(samples, rounds):
    """Each is one of the samples after one to four slips."""
    chance = random.Random(0)
    for _ in range(rounds):
        data = chance.choice(samples)
        for _ in range(chance.choice((1, 1, 2, 4))):
            data = _slip(data, chance) if data else data
        yield data


def _slip(data, chance):
    start, other = chance.randrange(len(data)), chance.randrange(len(data))
    end = start + chance.choice((1, 1, 2, 5, 20))
    match chance.randrange(9):
        case 0:
            return data[:start] + data[end:]
        case 1:
            return data[:start] + data[start:end] * chance.choice((2, 3, 50)) + data[end:]
        case 2:
            return data[:start] + data[other : other + end - start] + data[start:]
        case 3:
            return data[:start] + bytes([chance.choice(_ODD_BYTES)]) + data[start + chance.randrange(2) :]
        case 4:
            return data[:start] + bytes([chance.randrange(256)]) + data[start + 1 :]
        case 5:
            return data[:start] + data[other : other + 1] + data[start + 1 :]
        case 6 if numbers := list(re.finditer(rb"[0-9]+", data)):
            number = chance.choice(numbers)
            return data[: number.start()] + chance.choice(_ODD_WORDS) + data[number.end() :]
        case 7:
            lines = data.split(b"\n")
            lines[chance.randrange(len(lines))] = chance.choice([b"", *lines])
            return b"\n".join(lines)
    return data[:start] if chance.random() < 0.3 else data[:start] + chance.choice(_ODD_WORDS) + data[start:]


def rarer_outcome(read, files, longest_message=300):
    """How many were read or refused, whichever is fewer. Any other end is an error that shows the file."""
    outcomes = Counter()
    for data in files:
        try:
            read(data)
            outcomes["read"] += 1
        except InputError as error:
            assert "\n" not in str(error) and len(str(error)) < longest_message, (data, error)
            outcomes["refused"] += 1
        except Exception as error:
            error.add_note(f"reading {data!r}")
            raise
    return min(outcomes["read"], outcomes["refused"])
