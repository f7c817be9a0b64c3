"""A small weighted graph: a burst's terms, or the categories around a query."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen

from storyjudge import Candidate, Explorer
from storyjudge.kinds import Kind
from storyjudge_app.explore.view import View
from storyjudge_app.shell import Shell

_MOST_NODES = 30
_ROUNDS = 150


def _layout(weights: Any) -> Any:
    """Points in the unit square. Nodes repel, and edges pull in proportion to their weight."""
    turns = np.arange(len(weights)) * 2 * math.pi / len(weights)
    points = np.column_stack([np.cos(turns), np.sin(turns)])
    for heat in np.linspace(0.2, 0.002, _ROUNDS):
        apart = points[:, None] - points[None]
        distance = np.linalg.norm(apart, axis=2) + 1e-6
        push = (apart * (0.3 / distance**2 - weights * distance)[..., None]).sum(axis=1) - 0.04 * len(weights) * points
        points += heat * push / (np.linalg.norm(push, axis=1, keepdims=True) + 1e-9)
    return (points - points.min(axis=0)) / (np.ptp(points, axis=0) + 1e-9)


class Graph(View):
    title = "Graph"

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._candidates: Sequence[Candidate] = []
        self._network: list[Any] = []

    @staticmethod
    def fits(kind: Kind, candidates: Sequence[Candidate]) -> bool:
        return bool(candidates) and not {"edges", "related"}.isdisjoint(candidates[0].details)

    def load(self, explorer: Explorer, candidates: Sequence[Candidate]) -> None:
        self._candidates, self._network = candidates, explorer.findings.get("network", [])
        self.update()

    def edges(self) -> list[Any]:
        if not 0 <= self.current < len(self._candidates):
            return []
        found = self._candidates[self.current]
        around = {found.fields.get("query"), *found.details.get("related", [])}
        return list(found.details.get("edges") or (edge for edge in self._network if around.issuperset(edge[:2])))

    def paintEvent(self, event: QPaintEvent) -> None:
        edges, palette = sorted(self.edges(), key=lambda edge: -edge[2]), self.palette()
        nodes = {
            name: at for at, name in enumerate(list(dict.fromkeys(n for edge in edges for n in edge[:2]))[:_MOST_NODES])
        }
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), palette.base())
            if not nodes:
                painter.drawText(
                    self.rect(), Qt.AlignmentFlag.AlignCenter, "There are no connections to draw for this one."
                )
                return
            weights = np.zeros((len(nodes),) * 2)
            for one, other, weight in edges:
                if one in nodes and other in nodes:
                    weights[nodes[one], nodes[other]] = weights[nodes[other], nodes[one]] = weight / (edges[0][2] or 1)
            places = [
                QPointF(70 + x * (self.width() - 140), 30 + y * (self.height() - 60)) for x, y in _layout(weights)
            ]
            for one, other in zip(*np.triu(weights).nonzero(), strict=True):
                ink = QColor(palette.accent().color())
                ink.setAlphaF(0.15 + 0.5 * weights[one, other])
                painter.setPen(QPen(ink, 0.6 + 3.5 * weights[one, other]))
                painter.drawLine(places[one], places[other])
            painter.setBrush(palette.highlight())
            for name, at in nodes.items():
                box = QRectF(self.fontMetrics().boundingRect(name)).adjusted(-8, -3, 8, 3)
                box.moveCenter(places[at])
                painter.setPen(palette.accent().color())
                painter.drawRoundedRect(box, 9, 9)
                painter.setPen(palette.text().color())
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)
