"""Asking the knowledge base for the major or minor key of a piece."""

from typing import Literal

from discant.music.keys import Key
from discant.music.pitch import parse_name
from discant.music.score import Score
from discant.prolog.scores import Timeline, written_key_facts
from discant.prolog.worker import prolog


def find_key(score: Score, kind: Literal["tonal", "subject"] = "tonal", mode: str | None = None) -> Key:
    """The opening counts most in a fugue's `subject`. This replaces the score that the worker holds."""
    notes = Timeline(score).score_json(enumerate(score.in_order()))
    with prolog() as worker:
        tonic, found = worker.ask(
            "key", score=notes, kind=kind, given=[["mode", None, mode], *written_key_facts(score)]
        )
    return Key(parse_name(tonic), found)
