"""Answers side by side, with every value in full."""

from collections.abc import Hashable, Mapping, Sequence

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QResizeEvent

from storyjudge.kinds.ways.entries import Aspect
from storyjudge.model.results import Cell
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.place_search import PlaceNames
from storyjudge_app.widgets.tables import LazyTable

_NARROWEST = 14  # Characters. With many answers, the table scrolls sideways.
_MOST_ABREAST = 4


class Sides(LazyTable):
    def __init__(self, shell: Shell) -> None:
        super().__init__("The answers side by side")
        self.lines: Sequence[Aspect] = []
        self.setWordWrap(True)
        self.setShowGrid(True)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setVerticalScrollMode(LazyTable.ScrollMode.ScrollPerPixel)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tint(lambda at: self.lines[at].disputed)
        self._place_names = PlaceNames(self, shell)
        self._place_names.found.connect(self._refit)
        self._soon = QTimer(self, singleShot=True, interval=0)  # Once the columns have their widths.
        self._soon.timeout.connect(self._fit_rows)

    def show_lines(self, names: Sequence[str], lines: Sequence[Aspect], picks: Mapping[Hashable, str]) -> None:
        """`picks` has, by a line's key, the name of the answer that is ticked on it."""
        self.lines = lines

        def cells(at: int) -> list[Cell]:
            line = lines[at]
            texts = list(line.cells)
            for number, point in enumerate(line.points):
                if point:
                    texts[number] = self._place_names.of(point)
            ticked = (
                f"✓ {text}" if picks.get(line.key) == name else text for name, text in zip(names, texts, strict=True)
            )
            return [f"≠ {line.label}" if line.disputed else line.label, *ticked]

        width = 0 if len(names) <= _MOST_ABREAST else _NARROWEST
        self.fill({"": _NARROWEST} | dict.fromkeys(names, width), len(lines), cells, None)
        self._soon.start()

    def _refit(self) -> None:
        self.redraw()
        self._fit_rows()

    def _fit_rows(self) -> None:
        least = self.verticalHeader().defaultSectionSize()
        for at in range(len(self.lines)):
            self.setRowHeight(at, max(least, self.sizeHintForRow(at) + 6))
        self.updateGeometry()
        if self.row >= 0:
            self.scrollTo(self.currentIndex())

    def sizeHint(self) -> QSize:
        height = self.horizontalHeader().sizeHint().height() + self.verticalHeader().length() + 4
        return QSize(super().sizeHint().width(), height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._soon.start()
