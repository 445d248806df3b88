"""The header `signature`, for figures that follow another signature than their key's."""

import re

from discant.errors import InputError
from discant.formats.wording import plural
from discant.music.keys import parse_mode, signature_of
from discant.music.score import Score


def parse_signature(text: str) -> int:
    """Sharps, or flats when negative."""
    found = re.fullmatch(r"none|0|([0-7])\s*(?:(sharps?|#)|flats?|b)", text.strip().lower())
    if not found:
        raise InputError(f"{text!r} is not a key signature; write one like '1 flat', '2 sharps' or 'none'")
    return int(found[1] or 0) * (1 if found[2] else -1)


def signature_text(score: Score) -> str | None:
    """None unless the score needs it."""
    if not score.figures or score.sharps is None:
        return None
    final, mode = parse_mode(score.key) if score.key else (None, None)
    if final and mode and signature_of(final, mode) == score.sharps:
        return None
    return plural(abs(score.sharps), "sharp" if score.sharps > 0 else "flat") if score.sharps else "none"
