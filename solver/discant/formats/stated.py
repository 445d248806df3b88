"""What a score states about its setting, as named fields that every format can carry."""

from collections.abc import Mapping
from dataclasses import replace

from discant.music.score import Score


def stated_fields(score: Score) -> dict[str, str]:
    fields = {"key": score.key, "scale": score.scale, "cantus": "none" if score.without_cantus else None}
    return {name: value for name, value in fields.items() if value}


def with_stated_fields(score: Score, fields: Mapping[str, str]) -> Score:
    return replace(
        score,
        key=fields.get("key") or None,
        scale=fields.get("scale") or None,
        without_cantus=fields.get("cantus", "").lower() == "none",
    )
