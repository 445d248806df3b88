"""What a score states about its setting, as named fields that every format can carry."""

import re
from collections.abc import Mapping
from dataclasses import replace

from discant.music.exercises import empty_bars
from discant.music.score import MOST_BARS, Score


def stated_fields(score: Score) -> dict[str, str]:
    """`bars` says that its empty bars are rests, and not blanks to fill or gaps between exercises."""
    has_rests = not score.may_have_blanks and any(empty_bars(score, voice) for voice in score.voices)
    fields = {
        "key": score.key,
        "scale": score.scale,
        "rules": score.rules,
        "choose": score.choose,
        "cantus": "none" if score.without_cantus else None,
        "bars": str(score.bars) if has_rests and not any(voice.unknowns for voice in score.voices) else None,
    }
    return {name: value for name, value in fields.items() if value}


def with_stated_fields(score: Score, fields: Mapping[str, str]) -> Score:
    score = replace(
        score,
        key=fields.get("key") or None,
        scale=fields.get("scale") or None,
        rules=fields.get("rules", "").strip().lower() or None,
        choose=fields.get("choose", "").strip() or None,
        without_cantus=fields.get("cantus", "").lower() == "none",
    )
    bars = fields.get("bars", "")
    if not re.fullmatch("[0-9]{1,5}", bars) or not score.bars <= int(bars) <= MOST_BARS:
        return score
    silent = (int(bars) - score.bars) * score.metre_at(score.length).length
    return replace(score, length=score.barlines[-1] + silent if silent else score.length, rests_stand=True)
