"""The list of candidates. A click on a heading sorts it."""

from collections.abc import Iterable, Sequence
from functools import partial

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QMenu

from storyjudge import Candidate, Column, Explorer
from storyjudge.model.results import Cell
from storyjudge_app.widgets.tables import Unsure
from storyjudge_app.widgets.wrapping_table import WrappingTable


class CandidateTable(WrappingTable):
    sort_changed = Signal()

    def __init__(self) -> None:
        super().__init__("Candidates")
        self.candidates: Sequence[Candidate] = []
        self.columns: Sequence[Column] = []
        self.sort = ""  # As `CandidateFilter` takes it.
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.horizontalHeader().setSectionsClickable(True)
        self.horizontalHeader().sectionClicked.connect(self.sort_by)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._offer_sorts)

    def is_muted(self, row: int, column: int) -> bool:
        return self.candidates[row].details.get("status") == "rejected"

    def _offer_sorts(self, position: QPoint) -> None:
        """Headings take no keys, but this menu opens with the Menu key or Shift+F10."""
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for at, column in enumerate(self.columns):
            menu.addAction(f"Sort by {column.label}".replace("&", "&&"), partial(self.sort_by, at))
        menu.popup(self.viewport().mapToGlobal(position))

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
        headings = [column.label + (arrow if column.name == name else "") for column in columns]
        self.show_rows(headings, [one.width for one in columns], [one.is_numeric for one in columns], len(found), cells)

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
        selection = self.selectionModel().selection()
        runs = map(selection.at, range(selection.count()))
        return sorted({at for run in runs for at in range(run.top(), run.bottom() + 1)})
