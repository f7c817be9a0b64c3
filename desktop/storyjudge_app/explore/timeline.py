"""The top stories through time: a row for each, and a dot for the articles of each moment."""

import math
from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent

from storyjudge import Candidate, Explorer, Project, Track
from storyjudge.kinds import Kind
from storyjudge_app.explore.time_axis import time_ticks
from storyjudge_app.explore.view import View
from storyjudge_app.shell import Shell
from storyjudge_engine.text.dates import main_period, to_datetime

_MOST_STORIES = 40
_TICKS = 7
_MARGIN = 22
_DOT_PIXELS = 7


class Timeline(View):
    title = "Timeline"

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.tracks: list[Track] = []
        self._count = 0
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @staticmethod
    def fits(kind: Kind, candidates: Sequence[Candidate]) -> bool:
        return kind.has_timeline and any(len(candidate.article_ids) > 1 for candidate in candidates)

    def load(self, explorer: Explorer, candidates: Sequence[Candidate]) -> None:
        def tracks(project: Project, _: object) -> list[Track]:
            found = explorer.on(project.articles).tracks(candidates, _MOST_STORIES)
            if not found:
                return []
            start, end = main_period(time for track in found for time in track.times)
            within = (one._replace(times=[time for time in one.times if start <= time <= end]) for one in found)
            # What lies wholly outside that period is no stray date, but a story of its own.
            return [inside if inside.times else whole for inside, whole in zip(within, found, strict=True)]

        def show(found: list[Track]) -> None:
            self.tracks = found
            self.update()

        self._count = len(candidates)
        show([])
        self.shell.read(self, tracks, show)

    def _row_height(self) -> int:
        return self.fontMetrics().height() + 20

    def _rows(self) -> list[Track]:
        """As many of the top stories as fit, in the order in which they began."""
        room = max(1, (self.height() - 3 * self.fontMetrics().height() - 4) // self._row_height())
        return sorted(self.tracks[:room], key=lambda track: track.times[0])

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, rows, line = self.palette(), self._rows(), self.fontMetrics().height()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), palette.base())
            if not rows:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "No dated articles to show.")
                return
            start, end = rows[0].times[0], max(track.times[-1] for track in rows)
            start, end = (start, end) if end > start else (start - 43200, end + 43200)
            scale = (self.width() - 2 * _MARGIN) / (end - start)
            self._paint_axis(painter, start, end)
            dots = [Counter(round((time - start) * scale / _DOT_PIXELS) for time in track.times) for track in rows]
            busiest, ink = max(9, *(max(row.values()) for row in dots)), QColor(palette.accent().color())
            ink.setAlpha(190)
            for number, (track, counts) in enumerate(zip(rows, dots, strict=True)):
                top = 2 * line + number * self._row_height()
                if track.position == self.current:
                    painter.fillRect(QRectF(0, top, self.width(), self._row_height()), palette.highlight())
                first, last = (_MARGIN + edge(counts) * _DOT_PIXELS for edge in (min, max))
                room = self.width() - _MARGIN
                text = self.fontMetrics().elidedText(
                    f"{track.title}  ({len(track.times):,})", Qt.TextElideMode.ElideMiddle, room
                )
                painter.setPen(palette.text().color())
                painter.drawText(
                    QPointF(min(first - 6, room + 10 - self.fontMetrics().horizontalAdvance(text)), top + line - 2),
                    text,
                )
                painter.setPen(ink)
                painter.drawLine(first, top + line + 9, last, top + line + 9)
                painter.setBrush(ink)
                for step, count in counts.items():
                    radius = max(2, 8 * math.sqrt(count / busiest))
                    painter.drawEllipse(QPointF(_MARGIN + step * _DOT_PIXELS, top + line + 9), radius, radius)

    def _paint_axis(self, painter: QPainter, start: float, end: float) -> None:
        line = self.fontMetrics().height()
        for time, text in time_ticks(start, end, _TICKS):
            x = round(_MARGIN + (self.width() - 2 * _MARGIN) * (time - start) / (end - start))
            width = self.fontMetrics().horizontalAdvance(text)
            painter.setPen(self.palette().alternateBase().color())
            painter.drawLine(x, 2 * line - 6, x, self.height() - line - 4)
            painter.setPen(self.palette().placeholderText().color())
            painter.drawText(max(6, min(x - width // 2, self.width() - width - 6)), line + 3, text)
        days = " to ".join(dict.fromkeys(to_datetime(time).date().isoformat() for time in (start, end)))
        more = (
            f"The top {len(self._rows())} of {self._count:,}; filter to see others. "
            if len(self._rows()) < self._count
            else ""
        )
        painter.drawText(_MARGIN - 6, self.height() - 6, f"{more}Articles from {days}.")

    def _pick(self, row: int) -> None:
        if 0 <= row < len(rows := self._rows()):
            self.picked.emit(rows[row].position)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pick(int(event.position().y() - 2 * self.fontMetrics().height()) // self._row_height())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        positions = [track.position for track in self._rows()]
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            step = 1 if event.key() == Qt.Key.Key_Down else -1
            self._pick(positions.index(self.current) + step if self.current in positions else 0)
        else:
            super().keyPressEvent(event)
