"""What needs a person, one entry at a time. Likely duplicates stand side by side."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QAbstractItemView, QWidget

from storyjudge import Candidate, Explorer, InboxEntry
from storyjudge.model.results import Cell
from storyjudge_app.explore.detail import Detail
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import column, label, panel, row, splitter
from storyjudge_app.widgets.wrapping_table import WrappingTable

_REASONS = {"changed": "Changed", "duplicate": "Duplicate?", "new": "New"}
_NEW = "Is this a real event, and are its values right?"


def _key(entry: InboxEntry) -> tuple[str, str, str]:
    return entry.reason, entry.id, entry.other_id


class Inbox(QWidget):
    changed = Signal()  # Another entry is in hand, or its event has changed.

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.entries: Sequence[InboxEntry] = []
        self.entry: InboxEntry | None = None
        self._explorer: Explorer | None = None
        self._is_restarting = False
        self.table, self.question = WrappingTable("Inbox"), label(role="heading", wrap=True)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.table.moved.connect(self._show)
        self.detail, self.other = Detail(shell), Detail(shell)
        sides = panel(column(self.question, (row((self.detail, 1), (self.other, 1), spacing=14), 1), spacing=6))
        self._halves = splitter((self.table, 1), (sides, 2))
        self.setLayout(column(self._halves, margin=4))
        self.setFocusProxy(self.table)
        self.other.hide()

    @property
    def current(self) -> Candidate | None:
        return self.entry.event if self.entry else None

    def selected(self) -> list[Candidate]:
        """The one in hand or, if it is new, all the new ones that are selected."""
        rows = sorted(index.row() for index in self.table.selectionModel().selectedRows())
        new = [self.entries[at] for at in rows if self.entries[at].reason == "new"]
        return [entry.event for entry in (new if self.entry in new else filter(None, [self.entry]))]

    def selected_articles(self) -> list[str]:
        return self.detail.pane.list.selected()

    def start_over(self) -> None:
        """The next entries are shown from the first."""
        self._is_restarting = True

    def show_entries(self, explorer: Explorer, entries: Sequence[InboxEntry], wanted: str = "") -> None:
        """It stays on the entry in hand or, if that has gone, takes the next. `wanted` is an event to go to instead."""
        keys, top = list(map(_key, entries)), self.table.verticalScrollBar().value()
        row_of = {key: at for at, key in enumerate(keys)}
        later = (row_of[key] for key in map(_key, self.entries[max(0, self.table.row) :]) if key in row_of)
        at = next((at for at, key in enumerate(keys) if key[1] == wanted), None) if wanted else None
        if at is None:
            at = 0 if self._is_restarting else next(later, 0)
        self._is_restarting = False
        self.entries, self._explorer = entries, explorer

        def cells(at: int) -> list[Cell]:
            events = list(filter(None, (entries[at].event, entries[at].other)))
            titles = "\n= ".join(explorer.overview(event).title for event in events)
            return [_REASONS[entries[at].reason], titles, sum(len(event.article_ids) for event in events)]

        self.table.show_rows(["What", "Event", "Articles"], [11, 0, 7], [False, False, True], len(entries), cells)
        self.table.updateGeometries()
        self.table.verticalScrollBar().setValue(top)
        if entries:
            self.table.go(at)
        else:
            self._show(-1)

    def _show(self, at: int) -> None:
        entry = self.entries[at] if at >= 0 else None
        if entry and entry == self.entry:
            return
        self.entry = entry
        self.other.setVisible(bool(entry and entry.other))
        if entry and self._explorer:
            says = f"{_NEW} {entry.says}" if entry.reason == "new" else entry.says
            self.question.setText(f"{entry.id}: {says}")
            self.detail.show_candidate(self._explorer, entry.event)
            if entry.other:
                self.other.show_candidate(self._explorer, entry.other)
        else:
            self.question.setText("Nothing needs you. New events and moved tolls come here after each update.")
            self.detail.clear()
        self.changed.emit()
