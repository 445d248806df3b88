"""The page on which a listener rates a generation."""

import io
import zipfile
from itertools import count

from jinja2 import ChoiceLoader, PackageLoader

from discant.errors import InputError
from discant.formats.engraving.appearance import PLAIN
from discant.formats.html.page import LOADER, TEMPLATES, Panel, drawn, render
from discant.formats.wording import plural, sentence
from discant.formats.writing import WRITERS
from discant.tasks.vary.history import BEST, WORST
from discant.tasks.vary.session import Session
from discant.views.pages.vary import variations_page

EXPORTS = {".musicxml": "MusicXML", ".mid": "MIDI", ".txt": "text"}

_TEMPLATES = TEMPLATES.overlay(loader=ChoiceLoader([PackageLoader("discant.server", "."), LOADER]))


class RatingPage:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._melody = drawn(Panel("", session.melody, intervals=False), count(1))

    def html(self) -> str:
        session, seeds = self._session, count(3)
        candidates = [
            (each, drawn(Panel("", each.score, intervals=False), seeds)) for each in session.candidates
        ]
        return _TEMPLATES.get_template("rating.html").render(
            session=session,
            title=session.melody.title or "Variations",
            lines=[sentence(session.summary), *(f"Note: {remark}." for remark in session.remarks)],
            melody=self._melody,
            candidates=candidates,
            ratings=range(WORST, BEST + 1),
            exports=EXPORTS,
            state=self.state(),
        )

    def state(self) -> dict[str, object]:
        """What may change while a page is open."""
        file, favourites = self._session.file, self._session.favourites
        noun = "favourite" if any(each.favourite for each in favourites) else "best rated variation"
        return {
            "round": self._session.round,
            "favourites": f"{plural(len(favourites), noun)}." if favourites else "",
            "saving": f"Each rating is saved at once in {file}." if file else "Ratings are not being saved.",
        }

    def favourites_html(self) -> str:
        return render(variations_page(self._session.result()))

    def archive(self, extension: str) -> bytes:
        if not (favourites := self._session.favourites):
            raise InputError("there are no favourites yet; rate a melody, or keep one")
        with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for rank, favourite in enumerate(favourites, 1):
                archive.writestr(f"favourite-{rank}{extension}", WRITERS[extension](favourite.score, PLAIN))
        return data.getvalue()
