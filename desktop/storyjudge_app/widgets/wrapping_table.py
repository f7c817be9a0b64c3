"""A table whose cells wrap, so that none is cut short."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from storyjudge.model.results import Cell, cell_text
from storyjudge_app.theme import DISPUTED
from storyjudge_app.widgets.tables import Index, LazyTable, Unsure

_PADDING = 6  # Beside a cell's text.
_WRAPPED = Qt.TextFlag.TextWordWrap.value | Qt.AlignmentFlag.AlignTop.value
_LEFT, _RIGHT = _WRAPPED | Qt.AlignmentFlag.AlignLeft.value, _WRAPPED | Qt.AlignmentFlag.AlignRight.value


class _CellPainter(QStyledItemDelegate):
    """Qt's own would measure text in one way and draw it in another, and then cut the last line."""

    def __init__(self, table: "WrappingTable") -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table, palette, box, at = self._table, option.palette, option.rect, index.column()
        cell = table.rows.cells(index.row())[at]
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, palette.highlight())
        if isinstance(cell, Unsure):
            painter.fillRect(box.adjusted(2, 1, -2, -2), DISPUTED)
        painter.setPen(palette.alternateBase().color())
        painter.drawLine(box.bottomLeft(), box.bottomRight())
        painter.setPen((palette.placeholderText() if table.is_muted(index.row(), at) else palette.text()).color())
        side = _RIGHT if table.rows.numeric[at] else _LEFT
        painter.drawText(box.adjusted(_PADDING, table.gap, -_PADDING, 0), side, cell_text(cell))


class WrappingTable(LazyTable):
    gap = 4  # Above and below a cell's text.
    least_flexible = 20  # Characters, in the column that takes the spare room.

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._headings: Sequence[str] = ()
        self._wraps_at: Sequence[int] = ()
        self._widths: dict[int, int] = {}
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerItem)
        self.setItemDelegate(_CellPainter(self))
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalScrollBar().valueChanged.connect(lambda _: self._fit())

    def is_muted(self, row: int, column: int) -> bool:
        return False

    def show_rows(
        self,
        headings: Sequence[str],
        wraps_at: Sequence[int],
        numeric: Sequence[bool],
        count: int,
        cells: Callable[[int], Sequence[Cell]],
    ) -> None:
        """Each column wraps after so many characters. The one with 0 takes the spare room."""
        self._headings, self._wraps_at, self._widths, self.rows.numeric = headings, wraps_at, {}, numeric
        self._fill(headings, count, cells)
        self._fit()

    def scrollTo(
        self, index: Index, hint: QAbstractItemView.ScrollHint = QAbstractItemView.ScrollHint.EnsureVisible
    ) -> None:
        """Twice, since the rows that the first brings into sight may grow and push this one out again."""
        super().scrollTo(index, hint)
        self.updateGeometries()
        super().scrollTo(index, hint)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()
        # A column that widens can bring up a scroll bar, which would cover the end of the chosen row.
        height_before = event.oldSize().height()
        if event.size().height() < height_before and 0 <= self.rowViewportPosition(self.row) < height_before:
            self.scrollTo(self.rows.index(self.row, self.columnAt(0)))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and getattr(self, "_widths", None):
            self._widths = {}
            self._fit()

    def _fit(self) -> None:
        """Only the rows about those in sight are measured. Scrolling may widen a column, and never narrows it."""
        if not self._headings:
            return
        metrics, top, count = self.fontMetrics(), self.verticalScrollBar().value(), self.rows.rowCount()
        page = max(12, self.viewport().height() // (metrics.height() + 2 * self.gap) + 1)
        rows = range(max(0, top - page // 2), min(count, top + page))
        texts = [[cell_text(cell) for cell in self.rows.cells(at)] for at in rows]
        widths = [self._width(at, {cells[at] for cells in texts}) for at in range(len(self._headings))]
        spare = max(0, self.viewport().width() - sum(widths))
        widths = [width if limit else width + spare for limit, width in zip(self._wraps_at, widths, strict=True)]
        for at, width in enumerate(widths):
            self.setColumnWidth(at, width)
        for at, cells in zip(rows, texts, strict=True):
            heights = (
                metrics.boundingRect(0, 0, width - 2 * _PADDING, 0, _LEFT, text).height()
                for width, text in zip(widths, cells, strict=True)
            )
            self.setRowHeight(at, max(metrics.height(), *heights) + 2 * self.gap + 1)

    def _width(self, at: int, texts: set[str]) -> int:
        measure = self.fontMetrics().horizontalAdvance
        if not self._wraps_at[at]:
            return self.least_flexible * measure("0")
        limit = self._wraps_at[at] * measure("0")
        whole = min(limit, max(map(measure, texts), default=0))
        longest_word = max((measure(word) for text in texts for word in text.split()), default=0)
        needed = max(whole, min(longest_word, 3 * limit)) + 2 * _PADDING + 3
        bold = QFont(self.font())
        bold.setBold(True)
        heading = (
            0 if self.horizontalHeader().isHidden() else QFontMetrics(bold).horizontalAdvance(self._headings[at]) + 15
        )
        self._widths[at] = max(needed, heading, self._widths.get(at, 0))
        return self._widths[at]
