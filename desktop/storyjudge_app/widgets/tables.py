"""A table that asks for each row as it scrolls into view."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from storyjudge import Figure, Table
from storyjudge.model.results import Cell, cell_text
from storyjudge_app.theme import DISPUTED
from storyjudge_app.widgets.basics import tooltip

Index = QModelIndex | QPersistentModelIndex
NO_PARENT = QModelIndex()
_LEFT, _RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)
# Looking up a Qt enum costs more than all the rest of data().
_DISPLAY, _TOOLTIP, _ALIGNMENT = (
    getattr(Qt.ItemDataRole, f"{name}Role").value for name in ("Display", "ToolTip", "TextAlignment")
)


class Unsure(str):
    """A cell's text with a question mark, and the reason for the doubt."""

    __slots__ = ("reason",)
    reason: str

    def __new__(cls, cell: Cell, reason: str, more: str = "") -> "Unsure":
        made = super().__new__(cls, f"{cell_text(cell)}?{more}")
        made.reason = reason
        return made


def _no_cells(row: int) -> Sequence[Cell]:
    return ()


class LazyModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._columns: Sequence[str] = ()
        self._count = 0
        self.numeric: Sequence[bool] = ()  # For each column. If it is empty, the first row tells.
        self.cells = lru_cache(0)(_no_cells)

    def fill(self, columns: Sequence[str], count: int, cells: Callable[[int], Sequence[Cell]]) -> None:
        self.beginResetModel()
        self._columns, self._count, self.cells = columns, count, lru_cache(2000)(cells)
        self.endResetModel()

    def forget(self) -> None:
        self.cells.cache_clear()

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else self._count

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self._columns)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _TOOLTIP, _ALIGNMENT) or not index.isValid():
            return None
        cell = self.cells(index.row())[index.column()]
        if role == _ALIGNMENT:
            return _alignment(cell)
        if role == _TOOLTIP:
            return tooltip(cell.reason if isinstance(cell, Unsure) else cell_text(cell))
        return cell_text(cell)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal or not 0 <= section < len(self._columns):
            return None
        if role == _ALIGNMENT and section < len(self.numeric):
            return _RIGHT if self.numeric[section] else _LEFT
        if role == _ALIGNMENT:
            return _alignment(self.cells(0)[section] if self._count else None)
        return self._columns[section] if role == _DISPLAY else None


def _alignment(cell: Cell) -> Qt.AlignmentFlag:
    return _RIGHT if isinstance(cell, int | float | Figure) else _LEFT


class _Tinting(QStyledItemDelegate):
    def __init__(self, parent: QObject, tinted: Callable[[int], bool]) -> None:
        super().__init__(parent)
        self._tinted = tinted

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if self._tinted(index.row()):
            painter.fillRect(option.rect, DISPUTED)
        super().paint(painter, option, index)


class LazyTable(QTableView):
    moved = Signal(int)  # To this row.
    entered_row = Signal(int)  # By Enter.

    def __init__(self, name: str) -> None:
        super().__init__()
        self.rows = LazyModel(self)
        self.setModel(self.rows)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setResizeContentsPrecision(40)
        self.selectionModel().currentRowChanged.connect(
            lambda now, _: self.moved.emit(now.row()) if now.isValid() else None
        )

    def tint(self, tinted: Callable[[int], bool]) -> None:
        self.setItemDelegate(_Tinting(self, tinted))

    @property
    def row(self) -> int:
        return self.currentIndex().row()

    def fill(
        self, columns: dict[str, int], count: int, cells: Callable[[int], Sequence[Cell]], row: int | None = 0
    ) -> None:
        """Each column has a width in characters, or 0 to share what is left."""
        self._fill(list(columns), count, cells)
        header = self.horizontalHeader()
        for at, (name, width) in enumerate(columns.items()):
            header.setSectionResizeMode(
                at, QHeaderView.ResizeMode.Interactive if width else QHeaderView.ResizeMode.Stretch
            )
            if width:
                header.resizeSection(at, max(width, len(name) + 1) * self.fontMetrics().horizontalAdvance("0") + 16)
        if row is not None:
            self.go(row)

    def show_records(self, columns: dict[str, int], records: Sequence[Mapping[str, Cell]]) -> None:
        """Some of each record's cells, with widths as `fill` takes them."""
        self.fill(columns, len(records), lambda at: [records[at][name] for name in columns])

    def show_table(self, table: Table) -> None:
        """A small table, with columns as wide as their contents."""
        self._fill(table.columns, len(table.rows), lambda row: table.rows[row].cells)
        self.resizeColumnsToContents()
        for at in range(len(table.columns)):
            self.setColumnWidth(at, min(self.columnWidth(at) + 8, 44 * self.fontMetrics().horizontalAdvance("0")))

    def _fill(self, columns: Sequence[str], count: int, cells: Callable[[int], Sequence[Cell]]) -> None:
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        self.rows.fill(columns, count, cells)

    def redraw(self) -> None:
        """The rows have other cells now. Unlike `fill`, this keeps the place."""
        self.rows.forget()
        self.viewport().update()

    def go(self, row: int) -> None:
        if self.rows.rowCount():
            self.setCurrentIndex(self.rows.index(max(0, min(row, self.rows.rowCount() - 1)), 0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.row >= 0:
            self.entered_row.emit(self.row)
        elif event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.go(0 if event.key() == Qt.Key.Key_Home else self.rows.rowCount())
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Off: it would fetch every row."""
