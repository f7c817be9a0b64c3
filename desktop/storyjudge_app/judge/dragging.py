"""Dragging articles and groups between the board's lists."""

from collections.abc import Callable

import orjson
from PySide6.QtCore import QEvent, QMimeData, QObject, QPoint, Qt
from PySide6.QtGui import QDrag, QDropEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication

MIME_TYPE = "application/x-storyjudge-articles"


def dragged(ids: list[str], whole_groups: bool) -> QMimeData:
    data = QMimeData()
    data.setData(MIME_TYPE, orjson.dumps([ids, whole_groups]))
    return data


class Dragging(QObject):
    """`picked` gives the selected articles; `dropped` takes them, whether they stand for groups, and the row hit."""

    def __init__(
        self,
        view: QAbstractItemView,
        picked: Callable[[], list[str]],
        whole_groups: bool,
        dropped: Callable[[list[str], bool, int], object] | None = None,
    ) -> None:
        super().__init__(view)
        self._view, self._picked, self._whole_groups, self._dropped = view, picked, whole_groups, dropped
        self._pressed: QPoint | None = None
        self._load: list[str] = []
        view.viewport().setAcceptDrops(bool(dropped))
        view.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent):
            return self._mouse(event)
        if isinstance(event, QDropEvent) and self._dropped and event.mimeData().hasFormat(MIME_TYPE):
            event.acceptProposedAction()
            if event.type() == QEvent.Type.Drop:
                ids, whole_groups = orjson.loads(bytes(event.mimeData().data(MIME_TYPE).data()))
                self._dropped(ids, whole_groups, self._view.indexAt(event.position().toPoint()).row())
            return True
        return False

    def _mouse(self, event: QMouseEvent) -> bool:
        point = event.position().toPoint()
        if event.type() == QEvent.Type.MouseButtonPress:
            # Pressing on a selection narrows it to one row, so note now what was meant.
            index = self._view.indexAt(point)
            self._pressed = point if index.isValid() else None
            self._load = self._picked() if self._view.selectionModel().isSelected(index) else []
        elif event.type() == QEvent.Type.MouseMove and self._pressed and event.buttons() & Qt.MouseButton.LeftButton:
            if (point - self._pressed).manhattanLength() >= QApplication.startDragDistance():
                self._pressed, drag = None, QDrag(self._view)
                drag.setMimeData(dragged(self._load or self._picked(), self._whole_groups))
                drag.exec(Qt.DropAction.MoveAction)
            return True
        return False
