"""An event's toll by outlet over time. A click on a figure, or an arrow key, opens its sentence."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QPushButton, QToolTip, QWidget

from storyjudge import ReportedFigure, Toll
from storyjudge.model.colours import DARK_SERIES, LIGHT_SERIES
from storyjudge_app.explore.time_axis import time_ticks
from storyjudge_app.widgets.basics import button, column, label, row, tooltip
from storyjudge_engine.text.dates import main_period, to_datetime

_OUTLETS_NAMED = 4
_MOST_JOINED = 30  # Among more figures, the lines of the outlets are a tangle.
_OWN = "as listed"
_DOT, _REACH = 4, 10  # Pixels.
_CORNERS = (12, 4, 3, 4)  # A disc, a square, a triangle and a diamond repeat what the colours say.


def _caption(figure: ReportedFigure) -> str:
    when = "no date" if figure.time is None else f"{to_datetime(figure.time):%d %b %Y %H:%M} UTC"
    return f"{figure.value:,} from {figure.outlet}, {when}"


def _round_top(highest: int) -> int:
    """An even number with few digits, so that the middle of the axis is round too."""
    unit = 10 ** max(0, len(str(highest)) - 2)
    step = 2 * unit if highest < 20 * unit else 10 * unit
    return int(max(2, math.ceil(highest / step) * step))


class TollPlot(QWidget):
    opened = Signal(object)  # A ReportedFigure.

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Chart: the toll by outlet over time")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.show_toll(Toll("", "", None, []))

    def show_toll(self, toll: Toll) -> None:
        self.toll, self.current = toll, -1
        times = [figure.time for figure in toll.figures if figure.time is not None]
        self._period = main_period(times) if times else (0, -1)
        self._top = _round_top(max([toll.value or 0, *(figure.value for figure in toll.figures)]))
        self._outlets = [name for name, _ in Counter(figure.outlet for figure in toll.figures).most_common()]
        self.update()

    def _box(self) -> QRectF:
        metrics = self.fontMetrics()
        left = metrics.horizontalAdvance(f"{self._top:,}") + 16
        legend = min(self.width() // 3, max(map(metrics.horizontalAdvance, [_OWN, *self._legend()])) + 32)
        return QRectF(left, 12, self.width() - left - legend, self.height() - metrics.height() - 18)

    def _legend(self) -> list[str]:
        others = len(self._outlets) - _OUTLETS_NAMED
        return [*self._outlets[:_OUTLETS_NAMED], f"{others:,} more"] if others > 1 else self._outlets

    def _is_on_axis(self, figure: ReportedFigure) -> bool:
        return figure.time is not None and self._period[0] <= figure.time <= self._period[1]

    def _axis_width(self) -> float:
        """Figures with no date, or a stray one, stand in a row to the right of the axis."""
        dated = sum(map(self._is_on_axis, self.toll.figures))
        return self._box().width() * (1 if dated == len(self.toll.figures) else 0.7 if dated else 0)

    def _x(self, time: float) -> float:
        start, end = self._period
        share = (time - start) / (end - start) if end > start else 0.5
        return self._box().left() + 2 * _DOT + share * (self._axis_width() - 4 * _DOT)

    def _y(self, value: float) -> float:
        return self._box().bottom() - self._box().height() * value / self._top

    def places(self) -> list[QPointF]:
        box, axis = self._box(), self._axis_width()
        apart = [at for at, figure in enumerate(self.toll.figures) if not self._is_on_axis(figure)]
        aside = {
            at: box.left() + axis + (box.width() - axis) * (nth + 0.5) / len(apart) for nth, at in enumerate(apart)
        }
        return [
            QPointF(aside[at] if at in aside else self._x(figure.time or 0), self._y(figure.value))
            for at, figure in enumerate(self.toll.figures)
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(self.palette().accent().color() if self.hasFocus() else self.palette().mid().color())
            painter.setBrush(self.palette().base())
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            self._paint_axes(painter)
            places, figures = self.places(), self.toll.figures
            for rank, outlet in reversed(list(enumerate(self._outlets))):
                own = [at for at, figure in enumerate(figures) if figure.outlet == outlet]
                if rank < _OUTLETS_NAMED and len(figures) <= _MOST_JOINED:
                    painter.setPen(QPen(self._colour(rank, 110), 1))
                    painter.drawPolyline(QPolygonF([places[at] for at in own if self._is_on_axis(figures[at])]))
                for at in own:
                    self._paint_dot(painter, places[at], rank)
            self._paint_legend(painter)
            if self.current >= 0:
                painter.setPen(QPen(self.palette().text(), 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawEllipse(places[self.current], 2 * _DOT, 2 * _DOT)

    def _paint_axes(self, painter: QPainter) -> None:
        box, metrics, palette = self._box(), self.fontMetrics(), self.palette()
        for value in (0, self._top // 2, self._top):
            painter.setPen(palette.alternateBase().color())
            painter.drawLine(QPointF(box.left(), self._y(value)), QPointF(box.right(), self._y(value)))
            painter.setPen(palette.placeholderText().color())
            left = box.left() - 6 - metrics.horizontalAdvance(f"{value:,}")
            painter.drawText(QPointF(left, self._y(value) + metrics.ascent() / 3), f"{value:,}")
        axis = self._axis_width()
        most = max(1, int(axis / metrics.horizontalAdvance("00 Mmm 00:00 ")) + 1)
        ticks = (
            [(self._x(time), text) for time, text in time_ticks(self._period[0], self._period[1], most)] if axis else []
        )
        if axis < box.width():
            ticks.append((box.left() + (axis + box.width()) / 2, "other dates" if axis else "no dates"))
        taken = 0.0
        for x, text in ticks:
            width = metrics.horizontalAdvance(text)
            if (left := max(4.0, x - width / 2)) > taken:
                painter.drawText(QPointF(left, self.height() - metrics.descent() - 2), text)
                taken = left + width + 6
        if self.toll.value is not None:
            painter.setPen(QPen(palette.text(), 1, Qt.PenStyle.DashLine))
            painter.drawLine(
                QPointF(box.left(), self._y(self.toll.value)), QPointF(box.right(), self._y(self.toll.value))
            )

    def _paint_legend(self, painter: QPainter) -> None:
        left, metrics = self._box().right() + 12, self.fontMetrics()
        for rank, name in enumerate(self._legend()):
            middle = 13 + rank * (metrics.height() - 1)
            self._paint_dot(painter, QPointF(left, middle), rank)
            painter.setPen(self.palette().text().color())
            text = metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(self.width() - left - 12))
            painter.drawText(QPointF(left + 10, middle + metrics.ascent() / 3), text)
        if self.toll.value is not None:
            middle = 13 + len(self._legend()) * (metrics.height() - 1)
            painter.drawText(QPointF(left + 10, middle + metrics.ascent() / 3), _OWN)
            painter.setPen(QPen(self.palette().text(), 1, Qt.PenStyle.DashLine))
            painter.drawLine(QPointF(left - 5, middle), QPointF(left + 6, middle))

    def _colour(self, rank: int, alpha: int) -> QColor:
        is_dark = self.palette().base().color().lightnessF() < 0.5
        colour = QColor((DARK_SERIES if is_dark else LIGHT_SERIES)[rank if rank < _OUTLETS_NAMED else -1])
        colour.setAlpha(alpha)
        return colour

    def _paint_dot(self, painter: QPainter, place: QPointF, rank: int) -> None:
        corners, size = (_CORNERS[rank], _DOT + 0.7) if rank < _OUTLETS_NAMED else (_CORNERS[0], _DOT - 1)
        turns = (math.tau * (corner + 0.5 * (rank in (1, 2))) / corners for corner in range(corners))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self._colour(rank, 220))
        painter.drawPolygon(QPolygonF([place + QPointF(math.sin(turn), math.cos(turn)) * size for turn in turns]))

    def _near(self, position: QPointF) -> list[int]:
        """The nearest figure, and those that it hides."""
        apart = [(place - position).manhattanLength() for place in self.places()]
        return [at for at, length in enumerate(apart) if length <= min(_REACH, min(apart) + 2)]

    def open(self, at: int) -> None:
        self.current = at
        self.setAccessibleDescription(_caption(self.toll.figures[at]))
        self.opened.emit(self.toll.figures[at])
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if near := self._near(event.position()):
            self.open(near[(near.index(self.current) + 1) % len(near)] if self.current in near else near[0])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setCursor(
            Qt.CursorShape.PointingHandCursor if self._near(event.position()) else Qt.CursorShape.ArrowCursor
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        last = len(self.toll.figures) - 1
        moves = {Qt.Key.Key_Left: self.current - 1, Qt.Key.Key_Right: self.current + 1}
        moves |= {Qt.Key.Key_Home: 0, Qt.Key.Key_End: last}
        if event.key() in moves and last >= 0:
            self.open(max(0, min(moves[Qt.Key(event.key())], last)))
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (near := self._near(QPointF(event.pos()))):
            figure = self.toll.figures[near[0]]
            QToolTip.showText(event.globalPos(), tooltip(f"{_caption(figure)}: “{figure.sentence}”"), self)
            return True
        return super().event(event)


class TollChart(QWidget):
    """The plot, under a button for each count."""

    def __init__(self) -> None:
        super().__init__()
        self.plot, hint = TollPlot(), label("Click a figure", "muted")
        hint.setMinimumWidth(1)
        self.tolls: Sequence[Toll] = []
        self._buttons: list[QPushButton] = []
        self._heading = row(None, hint, spacing=4)
        self.setLayout(column(self._heading, self.plot, spacing=3))

    def show_tolls(self, tolls: Sequence[Toll]) -> None:
        self.tolls = tolls
        for old in self._buttons:
            self._heading.removeWidget(old)
            old.hide()
            old.deleteLater()
        self._buttons = [button(toll.label, partial(self.choose, toll.name), role="label") for toll in tolls]
        for at, new in enumerate(self._buttons):
            new.setCheckable(True)
            self._heading.insertWidget(at, new)
        self.setVisible(bool(tolls))
        if tolls:
            outlets = max(len({figure.outlet for figure in toll.figures}) for toll in tolls)
            lines = max(4, min(outlets, _OUTLETS_NAMED + 1) + 1)  # Its legend must fit.
            self.plot.setFixedHeight(lines * self.fontMetrics().height() + 8)
            self.choose(tolls[0].name)

    def choose(self, name: str) -> None:
        if chosen := next((toll for toll in self.tolls if toll.name == name), None):
            self.plot.show_toll(chosen)
            for toll, own in zip(self.tolls, self._buttons, strict=True):
                own.setChecked(toll is chosen)
