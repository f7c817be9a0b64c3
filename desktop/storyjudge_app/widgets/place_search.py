"""Finding a place in the gazetteer, for a judge who corrects one."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QWidget

from storyjudge import StoryjudgeError
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import line_edit
from storyjudge_app.widgets.dialogs import FormDialog
from storyjudge_app.widgets.tables import LazyTable
from storyjudge_engine.progress import Progress

_SHOWN = 30


class PlaceSearch(FormDialog):
    """`chosen` gets the fields `place`, `lat` and `lon`."""

    def __init__(self, parent: QWidget, shell: Shell, text: str, chosen: Callable[[dict[str, Any]], object]) -> None:
        super().__init__(parent, "Find the place", "Use this place", self._choose)
        self._shell, self._chosen = shell, chosen
        self._found: list[dict[str, Any]] = []
        self.text, self.places = line_edit("Place", text, "Paris, Texas"), LazyTable("Places")
        self.text.textChanged.connect(lambda _: self._search())
        self.places.doubleClicked.connect(lambda _: self.accept())
        self.places.entered_row.connect(lambda _: self.accept())
        self.form.addRow(self.text)
        self.form.addRow(self.places)
        self.resize(640, 420)
        self._search()

    def _search(self) -> None:
        text = self.text.text()

        def search(_: object, progress: Progress) -> list[dict[str, Any]]:
            from storyjudge_engine.places.gazetteer import open_gazetteer

            gazetteer = open_gazetteer(progress)
            return [
                {"place": [[name] for name in place.names], "lat": place.lat, "lon": place.lon}
                for place in gazetteer.search(text, _SHOWN)
            ]

        def show(found: list[dict[str, Any]]) -> None:
            self._found = found
            self.places.fill(
                {"Place": 0, "Latitude": 8, "Longitude": 8},
                len(found),
                lambda at: [
                    ", ".join(name for (name,) in found[at]["place"]),
                    *(f"{found[at][name]:.3f}" for name in ("lat", "lon")),
                ],
            )

        show([])  # Return must never take a place that was found for other letters.
        self._shell.read(self, search, show, self.complain, title="Opening the gazetteer")

    def _choose(self) -> None:
        if not self._found:
            raise StoryjudgeError("No place of that name was found.")
        self._chosen(self._found[self.places.row])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self.text.hasFocus():
            QApplication.sendEvent(self.places, event)
            event.accept()
        else:
            super().keyPressEvent(event)
