"""Who is listening, and how far each has come."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from discant.errors import InputError
from discant.server.journal import Journal
from discant.server.serving import new_secret
from discant.server.study.answer_file import AnswerFile
from discant.server.study.forms import Cells
from discant.server.study.stimuli import Stimulus

MOST_LISTENERS = 5000


class Sitting(NamedTuple):
    """One listener's."""

    name: str
    token: str
    """The listener's page knows it."""
    seed: str
    """It never leaves the server."""
    background: Cells

    def alias(self, stimulus: Stimulus) -> str:
        """All that the page knows a piece by. Sorting by it gives the listener's order."""
        return hashlib.sha256(f"{self.seed} {stimulus.name} {stimulus.fingerprint}".encode()).hexdigest()[:24]


class Sittings:
    def __init__(self, stimuli: Sequence[Stimulus], file: AnswerFile, folder: Path) -> None:
        self.stimuli, self._file = stimuli, file
        self._check_same_pieces(Journal(folder / "pieces.jsonl", "study"))
        self._journal = Journal(folder / "listeners.jsonl", "study")
        try:
            self.by_token = {entry["token"]: Sitting(**entry) for entry in self._journal.read()}
        except (KeyError, TypeError):
            raise InputError(f"{self._journal.path} is damaged; mend or remove it") from None

    def _check_same_pieces(self, journal: Journal) -> None:
        """Answers to different music would be averaged as one."""
        now = {each.name.casefold(): each.fingerprint for each in self.stimuli}
        before, *_ = journal.read() or [now]
        if answered := {stimulus for _, stimulus in self._file.answered}:
            changed = answered - now.keys() or {name for name, _ in now.items() ^ before.items()}
            if changed:
                raise InputError(
                    f"{self._file.path} has answers to other pieces, or at another --tempo or --bars: "
                    f"{min(changed)} differs. Serve the same test again, or name another file"
                )
        journal.rewrite([now])

    def begin(self, background: Cells) -> Sitting:
        """Names are random, so that the files of several computers can be joined."""
        if len(self.by_token) >= MOST_LISTENERS:
            raise InputError(f"the test has reached its limit of {MOST_LISTENERS:,} listeners")
        sitting = Sitting(f"L{secrets.token_hex(5)}", new_secret(), new_secret(), background)
        self._journal.append(sitting._asdict())
        self.by_token[sitting.token] = sitting
        return sitting

    def remaining(self, sitting: Sitting) -> list[Stimulus]:
        unheard = (each for each in self.stimuli if not self._file.has(sitting.name, each.name))
        return sorted(unheard, key=sitting.alias)

    def position(self, sitting: Sitting) -> int:
        return len(self.stimuli) - len(self.remaining(sitting)) + 1

    def record(self, sitting: Sitting, stimulus: Stimulus, answer: Cells) -> None:
        about = {
            "time": datetime.now(UTC).isoformat(timespec="seconds"),
            "listener": sitting.name,
            "stimulus": stimulus.name,
            "source": stimulus.source,
            "position": self.position(sitting),
        }
        self._file.add(about | sitting.background | answer)
