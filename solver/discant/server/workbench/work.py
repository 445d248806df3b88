"""One person's draft with its history. Every step is in the journal before anyone sees it."""

from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from discant.errors import InputError
from discant.server.journal import Entry, Journal
from discant.server.workbench.drafts import Draft

MOST_STEPS = 1000
"""That can be undone."""
_MOST_TABS = 50


class Work:
    """`notes` are small facts that are kept with it, and not undone."""

    def __init__(self, path: Path) -> None:
        self._journal = Journal(path)
        self._drafts: list[Draft] = []
        self._place = -1
        self._typist: str | None = None
        self.notes: dict[str, Any] = {}
        self.tabs: dict[str, Entry] = {}
        """Each one's latest command that made a change: its number, and the cursor after it."""
        self.revision = 0
        self.greeting = ""
        """For a page that opens before anything more has changed."""
        self.listeners: set[Callable[[str], None]] = set()
        """Each hears of a change, with anything that is to be said about it."""
        entries = self._journal.read()
        for entry in entries:
            self._apply(entry)
        self._entries = len(entries)

    @property
    def is_empty(self) -> bool:
        return not self._drafts

    @property
    def draft(self) -> Draft:
        return self._drafts[self._place]

    @property
    def can_undo(self) -> bool:
        return self._place > 0

    @property
    def can_redo(self) -> bool:
        return self._place < len(self._drafts) - 1

    def change(
        self,
        draft: Draft,
        tab: Entry | None = None,
        typist: str | None = None,
        remark: str = "",
        **notes: Any,
    ) -> None:
        """What one `typist` changes in a row is undone in one step."""
        old = asdict(self.draft) if self._drafts else {}
        fields = {name: value for name, value in asdict(draft).items() if old.get(name) != value}
        step = {"amend" if typist and typist == self._typist else "change": fields} if fields else {}
        self._record(step | ({"tab": tab} if tab else {}) | ({"notes": notes} if notes else {}), remark)
        self._typist = typist if fields else self._typist

    def step(self, way: int, tab: Entry | None = None) -> None:
        """-1 undoes, and 1 redoes."""
        if not (self.can_undo if way < 0 else self.can_redo):
            raise InputError(f"there is nothing to {'undo' if way < 0 else 'redo'}")
        self._typist = None
        self._record({"step": way, "tab": tab})

    def note(self, **notes: Any) -> None:
        self._record({"notes": notes})

    def tell(self, remark: str = "") -> None:
        for listener in list(self.listeners):
            listener(remark)

    def _record(self, entry: Entry, remark: str = "") -> None:
        self._journal.append(entry)
        self._apply(entry)
        self._entries, self.greeting = self._entries + 1, ""
        if self._entries > 5 * MOST_STEPS:
            self._shorten_journal()
        self.revision += bool(entry.keys() & {"change", "amend", "step"})
        self.tell(remark)

    def _apply(self, entry: Entry) -> None:
        if fields := entry.get("change") or entry.get("amend"):
            draft = replace(self.draft, **fields) if self._drafts else Draft(**fields)
            self._drafts = [*self._drafts[: self._place + ("change" in entry)], draft][-MOST_STEPS - 1 :]
            self._place = len(self._drafts) - 1
        self._place += entry.get("step", 0)
        self.notes |= entry.get("notes", {})
        if tab := entry.get("tab"):
            others = [(name, own) for name, own in self.tabs.items() if name != tab["name"]]
            self.tabs = dict([*others[-_MOST_TABS:], (tab["name"], tab)])

    def _shorten_journal(self) -> None:
        entries: list[Entry] = []
        before: Entry = {}
        for fields in map(asdict, self._drafts):
            entries.append(
                {
                    "change": {name: value for name, value in fields.items() if before.get(name) != value}
                    or fields
                }
            )
            before = fields
        entries.append({"step": self._place - len(self._drafts) + 1, "notes": self.notes})
        self._journal.rewrite([*entries, *({"tab": tab} for tab in self.tabs.values())])
        self._entries = len(entries)
