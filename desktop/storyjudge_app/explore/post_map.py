"""Posts as points, with like ones near each other."""

from collections.abc import Sequence
from statistics import median

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF

from storyjudge import Candidate, Explorer
from storyjudge.kinds import Kind
from storyjudge_app.explore.view import View
from storyjudge_app.shell import Shell

_FEW_POINTS, _MOST_POINTS = 2000, 15_000
_MOST_LABELS = 40
_MARGIN = 24
_GOLDEN_ANGLE = 137  # Neighbours in rank get hues far apart.


class PostMap(View):
    title = "Map of posts"

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.points: list[list[list[float]]] = []
        self._labels: list[str] = []

    @staticmethod
    def fits(kind: Kind, candidates: Sequence[Candidate]) -> bool:
        return bool(candidates) and "points" in candidates[0].details

    def load(self, explorer: Explorer, candidates: Sequence[Candidate]) -> None:
        every = 1 + sum(len(cluster.article_ids) for cluster in candidates) // _MOST_POINTS
        self.points = [cluster.details["points"][::every] for cluster in candidates]
        self._labels = [", ".join(cluster.details["terms"][:2]) for cluster in candidates[:_MOST_LABELS]]
        self.update()

    def place(self, x: float, y: float) -> QPointF:
        return QPointF(_MARGIN + x * (self.width() - 2 * _MARGIN), _MARGIN + y * (self.height() - 2 * _MARGIN))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().base())
            size = 3 if sum(map(len, self.points)) > _FEW_POINTS else 5
            for at, points in enumerate(self.points):
                colour = (
                    QColor.fromHsl((215 + at * _GOLDEN_ANGLE) % 360, 150, 140, 210)
                    if len(points) > 1
                    else QColor(140, 140, 140, 140)
                )
                painter.setPen(QPen(self.palette().text(), size + 3) if at == self.current else QPen(colour, size))
                painter.drawPoints(QPolygonF([self.place(*point) for point in points]))
            taken: list[QRectF] = []
            for text, points in zip(self._labels, self.points, strict=False):
                box = QRectF(self.fontMetrics().boundingRect(text)).adjusted(-4, 0, 4, 0)
                box.moveCenter(self.place(*map(median, zip(*points, strict=True))))
                box.moveLeft(max(0, min(box.left(), self.width() - box.width())))
                if text and len(points) > 1 and not any(box.intersects(other) for other in taken):
                    taken.append(box)
                    paper = QColor(self.palette().base().color())
                    paper.setAlpha(215)
                    painter.fillRect(box, paper)
                    painter.setPen(self.palette().text().color())
                    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        distances = (
            ((self.place(*point) - event.position()).manhattanLength(), at)
            for at, points in enumerate(self.points)
            for point in points
        )
        if nearest := min(distances, default=None):
            self.picked.emit(nearest[1])
