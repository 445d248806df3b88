"""Taking in a file, and its later versions without losing what was changed here."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from discant.errors import DiscantError
from discant.formats.wording import bar_list, sentence
from discant.music.merging import merged
from discant.server.workbench.drafts import parsed
from discant.server.workbench.lanes import Lane
from discant.server.workbench.opening import Opened
from discant.server.workbench.work import Work

PAUSE = 0.3
"""Seconds between looks at a file."""


def take(work: Work, opened: Opened, name: str = "") -> None:
    """What was there before can be had back by undoing."""
    remark = " ".join([f"Opened {name}."] * bool(name) + [*map(sentence, opened.remarks)])
    openings = work.notes.get("openings", 0) + 1
    work.change(
        opened.draft,
        remark=remark,
        name=name,
        original=opened.draft.text,
        length=opened.length,
        openings=openings,
        remarks=remark,
    )


def reload(work: Work, opened: Opened, name: str) -> None:
    if opened.draft.text == work.notes["original"]:
        return
    draft = work.draft
    score, contested, unplaced = merged(parsed(work.notes["original"]), draft.score, opened.draft.score)
    remarks = [f"{name} was saved again, and has been reloaded."]
    if contested:
        remarks.append(f"You had changed {bar_list(contested)} here too, and your notes are kept.")
    if unplaced:
        remarks.append(f"Your changes to {bar_list(unplaced)} no longer fit; Undo brings them back.")
    same_frame = draft.task and (parsed(draft.task).barlines, len(draft.score.voices)) == (
        score.barlines,
        len(score.voices),
    )
    task = draft.task if same_frame else ""
    work.change(
        replace(draft.with_score(score), task=task), remark=" ".join(remarks), original=opened.draft.text
    )


async def watch(work: Work, path: Path, lane: Lane, read: Callable[[], Opened]) -> None:
    """A file is read once it has stopped changing. Not while another has been opened in its place."""
    seen = taken = _state_of(path)
    while True:
        await asyncio.sleep(PAUSE)
        before, seen = seen, _state_of(path)
        if seen and seen == before != taken and work.notes.get("name") == path.name:
            taken = seen
            try:
                opened = await lane.run(lambda: read)
                if work.notes.get("name") == path.name:
                    reload(work, opened, path.name)
            except DiscantError as error:
                work.tell(f"The file has changed, but was not reloaded: {error}.")


def _state_of(path: Path) -> tuple[int, int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size, status.st_ino
    return None
