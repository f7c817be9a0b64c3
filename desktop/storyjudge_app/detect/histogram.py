"""Articles by day. Dragging across it picks a timeframe."""

from collections.abc import Mapping
from datetime import date, timedelta

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

_BAR_PIXELS = 3


class Histogram(QWidget):
    picked = Signal(str, str)  # The first and last days, or both empty for all.

    def __init__(self) -> None:
        super().__init__()
        self._counts: dict[date, int] = {}
        self._chosen, self._pressed = ("", ""), 0.0
        self.setAccessibleName("Articles by day")
        self.setToolTip("Drag across the days that you want. Click to take them all again.")
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setFixedHeight(4 * self.fontMetrics().height())

    def show_days(self, counts: Mapping[str, int]) -> None:
        self._counts = {date.fromisoformat(day): count for day, count in counts.items()}
        self.setVisible(len(counts) > 1)
        self.update()

    def show_chosen(self, since: str, until: str) -> None:
        self._chosen = since, until
        self.update()

    def _span(self) -> tuple[date, int]:
        return min(self._counts), (max(self._counts) - min(self._counts)).days + 1

    def _day_at(self, x: float) -> str:
        first, days = self._span()
        return (first + timedelta(min(days - 1, max(0, int(x / (self.width() - 1) * days))))).isoformat()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._counts:
            return
        (first, days), (since, until), palette = self._span(), self._chosen, self.palette()
        bars = min(days, self.width() // _BAR_PIXELS)
        heights, chosen = [0] * bars, [False] * bars
        for day, count in self._counts.items():
            heights[at := (day - first).days * bars // days] += count
            chosen[at] |= since <= day.isoformat() <= (until or "~")
        floor, width, tallest = self.height() - self.fontMetrics().height(), self.width() / bars, max(heights)
        with QPainter(self) as painter:
            for at, count in enumerate(heights):
                height = max(1.0, floor * count / tallest) * bool(count)
                painter.fillRect(
                    QRectF(at * width, floor - height, width - 1, height),
                    palette.accent() if chosen[at] else palette.mid(),
                )
            painter.setPen(palette.placeholderText().color())
            for day, side in ((first, Qt.AlignmentFlag.AlignLeft), (max(self._counts), Qt.AlignmentFlag.AlignRight)):
                painter.drawText(self.rect(), side | Qt.AlignmentFlag.AlignBottom, day.isoformat())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position().x()
        self.picked.emit("", "")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._counts:
            self.picked.emit(*sorted(map(self._day_at, (self._pressed, event.position().x()))))
