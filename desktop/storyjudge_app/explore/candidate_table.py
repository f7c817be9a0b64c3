"""The list of candidates. Its cells wrap, so that none is cut short, and a click on a heading sorts it."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from storyjudge import Candidate, Column, Explorer
from storyjudge.model.results import Cell, cell_text
from storyjudge_app.theme import DISPUTED
from storyjudge_app.widgets.tables import Index, LazyTable, Unsure

_PADDING, _GAP = 6, 4  # Beside a cell's text, and above and below it.
_LEAST_HEADLINE = 24  # Characters.
_WRAPPED = Qt.TextFlag.TextWordWrap.value | Qt.AlignmentFlag.AlignTop.value
_LEFT, _RIGHT = _WRAPPED | Qt.AlignmentFlag.AlignLeft.value, _WRAPPED | Qt.AlignmentFlag.AlignRight.value


class _CellPainter(QStyledItemDelegate):
    """Qt's own would measure text in one way and draw it in another, and then cut the last line."""

    def __init__(self, table: "CandidateTable") -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table, palette, box = self._table, option.palette, option.rect
        cell = table.rows.cells(index.row())[index.column()]
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, palette.highlight())
        if isinstance(cell, Unsure):
            painter.fillRect(box.adjusted(2, 2, -2, -2), DISPUTED)
        painter.setPen(palette.alternateBase().color())
        painter.drawLine(box.bottomLeft(), box.bottomRight())
        is_rejected = table.candidates[index.row()].details.get("status") == "rejected"
        painter.setPen((palette.placeholderText() if is_rejected else palette.text()).color())
        side = _RIGHT if table.columns[index.column()].is_numeric else _LEFT
        painter.drawText(box.adjusted(_PADDING, _GAP, -_PADDING, 0), side, cell_text(cell))


class CandidateTable(LazyTable):
    sort_changed = Signal()

    def __init__(self) -> None:
        super().__init__("Candidates")
        self.candidates: Sequence[Candidate] = []
        self.columns: Sequence[Column] = []
        self.sort = ""  # As `CandidateFilter` takes it.
        self._widths: dict[str, int] = {}
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerItem)
        self.setItemDelegate(_CellPainter(self))
        header = self.horizontalHeader()
        header.setSectionsClickable(True)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.sectionClicked.connect(self.sort_by)
        self.verticalScrollBar().valueChanged.connect(lambda _: self._fit())

    def forget(self) -> None:
        """Its sort and its widths, ahead of another kind of list."""
        self.sort, self._widths = "", {}

    def sort_by(self, at: int) -> None:
        """Once for the usual direction, again for the other, and a third time for the list's own order."""
        column = self.columns[at]
        turns = [f"{column.name}:{way}" for way in (("desc", "asc") if column.is_numeric else ("asc", "desc"))]
        self.sort = [*turns, ""][turns.index(self.sort) + 1] if self.sort in turns else turns[0]
        self.sort_changed.emit()

    def show_candidates(self, explorer: Explorer | None, columns: Sequence[Column], found: Sequence[Candidate]) -> None:
        def cells(at: int) -> list[Cell]:
            doubts = explorer.doubts(found[at]) if explorer else {}
            plain = ((column.cell(found[at]), doubts.get(column.name)) for column in columns)
            return [Unsure(cell, doubt) if doubt else cell for cell, doubt in plain]

        self.candidates, self.columns = found, columns
        name, _, direction = self.sort.rpartition(":")
        arrow = " ▾" if direction == "desc" else " ▴"
        self._fill([column.label + arrow * (column.name == name) for column in columns], len(found), cells)
        self.rows.numeric = [column.is_numeric for column in columns]
        self._fit()

    def select(self, current: int, others: Iterable[int] = (), top: int | None = None) -> None:
        """Without a signal. `top` is the first row in sight."""
        rows = QItemSelection()
        for at in {current, *others}:
            rows.select(self.rows.index(at, 0), self.rows.index(at, len(self.columns) - 1))
        with QSignalBlocker(self):
            self.setAutoScroll(False)
            self.selectionModel().setCurrentIndex(
                self.rows.index(current, 0), QItemSelectionModel.SelectionFlag.NoUpdate
            )
            self.selectionModel().select(rows, QItemSelectionModel.SelectionFlag.ClearAndSelect)
            self.setAutoScroll(True)
        self.updateGeometries()
        if top is None:
            self.scrollTo(self.currentIndex())
        else:
            self.verticalScrollBar().setValue(top)

    def selected_rows(self) -> list[int]:
        return sorted({at for run in self.selectionModel().selection() for at in range(run.top(), run.bottom() + 1)})

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        """Only the rows about those in sight are measured. A column widens for them, and never narrows again."""
        if not self.columns:
            return
        metrics, top = self.fontMetrics(), self.verticalScrollBar().value()
        page = self.viewport().height() // (metrics.height() + 2 * _GAP) + 1
        rows = range(max(0, top - page // 2), min(len(self.candidates), top + page))
        texts = [[cell_text(cell) for cell in self.rows.cells(at)] for at in rows]
        widths = [self._width(column, {cells[at] for cells in texts}) for at, column in enumerate(self.columns)]
        spare = max(0, self.viewport().width() - sum(widths))
        widths = [width if column.width else width + spare for column, width in zip(self.columns, widths, strict=True)]
        for at, width in enumerate(widths):
            self.setColumnWidth(at, width)
        for at, cells in zip(rows, texts, strict=True):
            heights = (
                metrics.boundingRect(0, 0, width - 2 * _PADDING, 0, _LEFT, text).height()
                for width, text in zip(widths, cells, strict=True)
                if " " in text or len(text) > 10
            )
            self.setRowHeight(at, max(heights, default=metrics.height()) + 2 * _GAP + 1)

    def _width(self, column: Column, texts: set[str]) -> int:
        measure = self.fontMetrics().horizontalAdvance
        if not column.width:
            return _LEAST_HEADLINE * measure("0")
        wraps_at = column.width * measure("0")
        whole = min(wraps_at, max(map(measure, texts), default=0))
        longest_word = max((measure(word) for text in texts for word in text.split()), default=0)
        heading = (
            round(1.12 * measure(column.label)) + (measure(" ▾") if self.sort.startswith(f"{column.name}:") else 0) + 4
        )
        needed = max(whole, min(longest_word, 3 * wraps_at), heading) + 2 * _PADDING + 1
        self._widths[column.name] = max(needed, self._widths.get(column.name, 0))
        return self._widths[column.name]
