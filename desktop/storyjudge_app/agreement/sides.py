"""Answers side by side, with every value in full."""

from collections.abc import Hashable, Mapping, Sequence

from PySide6.QtCore import QRect, QSize, Qt, QTimer
from PySide6.QtGui import QResizeEvent

from storyjudge.kinds.ways.entries import Aspect
from storyjudge.model.results import Cell
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.place_search import PlaceNames
from storyjudge_app.widgets.tables import LazyTable

_NARROWEST = 14  # Characters. With many answers, the table scrolls sideways.
_MOST_ABREAST = 4
_PADDING = 18  # Pixels, on both sides of a cell together.


def _widths(names: Sequence[str], lines: Sequence[Aspect]) -> dict[str, int]:
    """The spare room goes to the longer texts: the values or, as in a story, the headlines that the lines are about."""
    if len(names) > _MOST_ABREAST:
        return {"": 2 * _NARROWEST} | dict.fromkeys(names, _NARROWEST)
    if any(len(cell) > _NARROWEST for line in lines for cell in line.cells):
        return {"": _NARROWEST} | dict.fromkeys(names, 0)
    return {"": 0} | dict.fromkeys(names, _NARROWEST if len(names) <= 2 else _NARROWEST // 2)


class Sides(LazyTable):
    def __init__(self, shell: Shell) -> None:
        super().__init__("The answers side by side")
        self.lines: Sequence[Aspect] = []
        self.setWordWrap(True)
        self.setShowGrid(True)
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

        self.fill(_widths(names, lines), len(lines), cells, None)
        self._soon.start()

    def _refit(self) -> None:
        self.redraw()
        self._fit_rows()

    def _fit_rows(self) -> None:
        """Qt's own estimate leaves out the padding, and so loses the last words."""
        metrics, wrapping = self.fontMetrics(), Qt.TextFlag.TextWordWrap
        for at in range(len(self.lines)):
            heights = []
            for number in range(self.rows.columnCount()):
                room = QRect(0, 0, self.columnWidth(number) - _PADDING, 0)
                heights.append(metrics.boundingRect(room, wrapping, self.rows.index(at, number).data()).height())
            self.setRowHeight(at, max(heights) + _PADDING // 2)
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
