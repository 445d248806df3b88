"""A class: its task, its students' drafts, and what they hand in."""

import re
import time
import unicodedata
from dataclasses import asdict, replace
from functools import partial
from itertools import count
from pathlib import Path

from discant.errors import InputError
from discant.formats.files import write_whole
from discant.server.journal import Journal
from discant.server.serving import new_secret
from discant.server.workbench.commands import Rights
from discant.server.workbench.desk import written
from discant.server.workbench.drafts import Draft
from discant.server.workbench.lanes import Lanes
from discant.server.workbench.opening import Opened
from discant.server.workbench.seat import Seat
from discant.server.workbench.work import Work

OWN_FOLDER = ".workbench"
"""Hidden, so that `check` passes over it."""
MOST_STUDENTS, LONGEST_NAME = 500, 60


class Classroom:
    def __init__(self, folder: Path, task: Opened, lanes: Lanes) -> None:
        """The task's rules may change from one run to the next, but not its score."""
        if not task.draft.task:
            raise InputError(
                "the task has nothing left to write; give a cantus, a tune, a bass, or a score with ? in it"
            )
        self.folder, self.task, self._length, self.lanes = folder, task.draft, task.length, lanes
        self._register = Journal(folder / OWN_FOLDER / "class.jsonl")
        self.rights = Rights(owns_task=False, findings=True, hints=False)
        self.seats: dict[str, Seat] = {}
        """By each student's secret."""
        self.files: dict[str, Path] = {}
        entries = self._register.read()
        if not entries:
            write_whole(folder / OWN_FOLDER / "task.txt", written(self.task, ".txt"))
            self._register.append({"task": self.task.text})
        elif entries[0]["task"] != self.task.text:
            raise InputError(f"{folder} holds the work of a class on another task; name another folder")
        for entry in entries[1:]:
            if "rights" in entry:
                self._grant(**entry["rights"])
            else:
                self._seat(**entry["student"])

    def join(self, typed: str) -> str:
        """Returns the new student's secret. A name that is taken gets a number."""
        name = " ".join("".join(c for c in unicodedata.normalize("NFC", typed) if c.isprintable()).split())
        if not 0 < len(name) <= LONGEST_NAME:
            raise InputError(f"give a name of up to {LONGEST_NAME} letters")
        if len(self.seats) >= MOST_STUDENTS:
            raise InputError(f"a class has up to {MOST_STUDENTS} students")
        stem = re.sub(r"[^\w -]", "_", name).strip(" -")[:50] or "student"
        taken = {path.stem.casefold() for path in (*self.files.values(), *self.folder.iterdir())}
        suffix = next(
            each for n in count(1) if (stem + (each := f" ({n})" * (n > 1))).casefold() not in taken
        )
        student = {"secret": new_secret(), "name": name + suffix, "file": f"{stem}{suffix}.txt"}
        self._register.append({"student": student})
        self._seat(**student)
        return student["secret"]

    def allow(self, findings: bool, hints: bool) -> None:
        self._register.append({"rights": (rights := {"findings": findings, "hints": hints})})
        self._grant(**rights)
        for seat in self.seats.values():
            seat.work.tell()

    def _grant(self, findings: bool, hints: bool) -> None:
        """Hints would give the findings away."""
        self.rights.findings, self.rights.hints = findings, hints and findings

    def _seat(self, secret: str, name: str, file: str) -> None:
        work = _StudentsWork(self.folder / OWN_FOLDER / f"{len(self.seats) + 1}.jsonl", self.task)
        if work.is_empty:
            work.change(self.task, length=self._length)
        self.files[secret] = self.folder / file
        self.seats[secret] = Seat(
            work, self.rights, self.lanes, name, partial(_hand_in, work, self.files[secret])
        )


class _StudentsWork(Work):
    """It is always held to the task's rules as they are now."""

    def __init__(self, path: Path, task: Draft) -> None:
        self._rules = {name: asdict(task)[name] for name in ("rules", "folder")}
        super().__init__(path)

    @property
    def draft(self) -> Draft:
        own = super().draft
        return own if (own.rules, own.folder) == tuple(self._rules.values()) else replace(own, **self._rules)


def _hand_in(work: Work, path: Path) -> None:
    write_whole(path, written(work.draft, ".txt"))
    work.note(handed_in={"time": time.time(), "text": work.draft.text})
