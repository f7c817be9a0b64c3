"""The gazetteer, for judges: from a name to a point, and from a point to a name."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from storyjudge import StoryjudgeError
from storyjudge.model.fields import Record
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import line_edit
from storyjudge_app.widgets.dialogs import SearchDialog
from storyjudge_app.widgets.tables import LazyTable
from storyjudge_engine.progress import Progress

_SHOWN = 30
_SAME_POINT_DEGREES = 0.05
_PRECISIONS = {"town": "town", "country": "country"}  # Any other level of the gazetteer is a region.


def search_places(text: str, limit: int, progress: Progress) -> list[Record]:
    """As values of a place field. It may take seconds, so it is for a job."""
    from storyjudge_engine.places.gazetteer import open_gazetteer

    return [
        {"name": place.label, "lat": place.lat, "lon": place.lon, "precision": _PRECISIONS.get(place.level, "region")}
        for place in open_gazetteer(progress).search(text, limit)
    ]


class PlaceNames(QObject):
    """Names for points. Until one has been looked up, its coordinates stand in for it."""

    found = Signal()

    def __init__(self, parent: QObject, shell: Shell) -> None:
        super().__init__(parent)
        self._shell = shell
        self._names: dict[tuple[float, float], str] = {}
        self._wanted: set[tuple[float, float]] = set()

    def of(self, record: Record) -> str:
        point = record["lat"], record["lon"]
        if point not in self._names and point not in self._wanted:
            self._wanted.add(point)
            self._shell.read(self, partial(_name_points, self._wanted - self._names.keys()), self._keep)
        return self._names.get(point, f"{point[0]:.2f}, {point[1]:.2f}")

    def _keep(self, names: dict[tuple[float, float], str]) -> None:
        self._names |= names
        self.found.emit()


def _name_points(points: set[tuple[float, float]], _: object, progress: Progress) -> dict[tuple[float, float], str]:
    from storyjudge_engine.places.gazetteer import open_gazetteer

    names = {}
    for point in points:
        place = open_gazetteer(progress).nearest(*point)
        is_there = math.dist(point, (place.lat, place.lon)) < _SAME_POINT_DEGREES
        names[point] = place.label if is_there else f"{point[0]:.2f}, {point[1]:.2f}, nearest to {place.label}"
    return names


class PlaceSearch(SearchDialog):
    def __init__(self, parent: QWidget, shell: Shell, text: str, chosen: Callable[[Record], object]) -> None:
        search = line_edit("Place", text, "Paris, Texas")
        super().__init__(parent, "Find the place", "Use this place", search, LazyTable("Places"), self._choose)
        self._shell, self._chosen = shell, chosen
        self._found: list[Record] = []
        search.textChanged.connect(lambda _: self._search())
        self.resize(640, 420)
        self._search()

    def _search(self) -> None:
        text = self.text.text()

        def show(found: list[Record]) -> None:
            self._found = found
            self.table.fill(
                {"Place": 0, "Latitude": 8, "Longitude": 8},
                len(found),
                lambda at: [
                    found[at]["name"],
                    *(f"{found[at][name]:.3f}" for name in ("lat", "lon")),
                ],
            )

        show([])  # Return must never take a place that was found for other letters.
        self._shell.read(
            self,
            lambda _, progress: search_places(text, _SHOWN, progress),
            show,
            self.complain,
            title="Opening the gazetteer",
        )

    def _choose(self) -> None:
        if not self._found:
            raise StoryjudgeError("No place of that name was found.")
        self._chosen(self._found[self.table.row])
