"""The processor time that it takes to read or refuse files near the limit of 3 MB, each of one odd kind.

./run python tests/benchmarks/refusing.py
"""

import struct
import time

from discant import InputError
from discant.formats.reading import read_notation

SIZE = 2_900_000
FILLINGS = {
    ".abc": ("X:1\nM:4/4\nK:C\nC", "", ["ABcd|", "Z9999|", "z", "|", "(", "-", "[A:", '"a"', "!", "{", "\nw:a", "\n+:a", "\nK:D", "\nX:1\nK:C\nCZ9999Z9999"]),
    ".krn": ("**kern\n", "*-\n", ["4c\n", "4r\n", "4c ", "=\n", "*>A\n", "(4c\n", "4c\n*-\n**kern\n" + "00000c\n" * 1000]),
    ".gabc": ("%%\n(c4) a(g)", "", ["a(g)", "<v>", "[", "(<alt>", "<i>", "<sp>", "(,)"]),
    ".volpiano": ("1---g", "", ["g", "6-", "3", "-", "\na"]),
    ".csv": ("0,60,60,1,0\n", "", ["0,60,60,1,0\n", "1", ","]),
}  # fmt: skip


def files():
    for extension, (opening, closing, fillings) in FILLINGS.items():
        for filling in fillings:
            yield extension, filling, (opening + filling * (SIZE // len(filling)) + closing).encode()
    for filling in b"\0\x3c\x40\x10\x3c\0", b"\x01\x3c\0", b"\0\xb0\x07\x40":
        track = b"\0\x90\x3c\x40" + filling * (SIZE // len(filling))
        yield ".mid", filling, b"MThd\0\0\0\6\0\0\0\1\1\xe0MTrk" + struct.pack(">L", len(track)) + track


if __name__ == "__main__":
    for extension, filling, data in files():
        start = time.process_time()
        try:
            outcome = f"{len(read_notation(data, extension, 'x'))} read"
        except InputError as error:
            outcome = str(error)
        print(
            f"{time.process_time() - start:5.1f} s  {extension} {filling[:20]!r}: {outcome[:70]}", flush=True
        )
