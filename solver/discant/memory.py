"""How a process that is all Discant's manages its memory. A user's own program is left as it is."""

import gc
import sys

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3
"""The numbers of these options in glibc's malloc.h."""
_MEGABYTE = 2**20


def collect_seldom() -> None:
    """Compiling rules and reading scores make many small objects and few cycles."""
    gc.set_threshold(200_000)


def keep_freed_arrays() -> None:
    """Otherwise glibc hands each large array back to the system, which must clear its pages for the next."""
    import ctypes

    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(_MMAP_THRESHOLD, 32 * _MEGABYTE)
        set_option(_TRIM_THRESHOLD, 128 * _MEGABYTE)
