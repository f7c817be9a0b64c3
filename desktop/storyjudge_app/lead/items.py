"""All of a task's items with every judge's answer, to search, open and send back."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractItemView, QStackedWidget

from storyjudge import StoryjudgeError, Table, save_table
from storyjudge.kinds.ways.disputes import Docket
from storyjudge.model.results import Cell, cell_text
from storyjudge_app import preferences
from storyjudge_app.agreement.adjudication import AdjudicationView
from storyjudge_app.lead.changes import send_back
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import Choice, button, column, label, line_edit, panel, row
from storyjudge_app.widgets.dialogs import FormDialog
from storyjudge_app.widgets.tables import LazyTable

_ITEM, _STATE = 0, 2  # Columns of the table of items.


def _widths(table: Table) -> dict[str, int]:
    """Short answers get narrow columns. The title and long answers share what is left."""
    widths = {}
    for at, name in enumerate(table.columns[1:], 1):
        longest = max((len(cell_text(one.cells[at])) for one in table.rows[:500]), default=0)
        widths[name] = 0 if name == "Title" or longest > 20 else longest + 1
    return widths


class ItemsView(QStackedWidget):
    """An item that is opened lies over the list, which keeps its search and its place."""

    left = Signal()

    def __init__(self, shell: Shell, task: str) -> None:
        super().__init__()
        self._shell, self._task = shell, task
        self._all = Table("items", "", [], [])
        self._widths: dict[str, int] = {}
        self._texts: list[str] = []
        self._found: list[list[Cell]] = []
        self.search = line_edit("Search", hint="Search the titles, answers and notes")
        self.state, self.table, self.tally = Choice("Show"), LazyTable("Items"), label(role="muted")
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.table.tint(lambda at: self._found[at][_STATE] == "disputed")
        self.table.entered_row.connect(lambda _: self._open())
        self.table.doubleClicked.connect(lambda _: self._open())
        self.search.textChanged.connect(lambda _: self._narrow())
        self.search.returnPressed.connect(self.table.setFocus)
        self.state.on_change(self._narrow)
        heading = row(
            *(label(task, "title"), self.tally, None),
            button("Open or overrule", self._open),
            button("Send back…", self._send_back),
            button("Export", self._export, "export-variant"),
            button("Back to the tasks", self.left.emit),
        )
        listing = panel(column(heading, row((self.search, 1), self.state), (self.table, 1), margin=14))
        QShortcut(QKeySequence("Esc"), listing, self.left.emit, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self.addWidget(listing)
        self.setFocusProxy(self.search)
        self._load()

    def _load(self) -> None:
        task = self._task

        def loaded(table: Table) -> None:
            self._all, self._widths = table, _widths(table)
            self._texts = [" ".join(map(cell_text, one.cells)).casefold() for one in table.rows]
            states = sorted({str(one.cells[_STATE]) for one in table.rows})
            self.state.offer({"All items": ""} | {state.capitalize(): state for state in states})
            self._narrow(self.table.row)

        self._shell.read(
            self, lambda project, _: project.tasks.items(task), loaded, title="Reading the items", in_worker=True
        )

    def _narrow(self, current: int = 0) -> None:
        words, state = self.search.text().casefold().split(), self.state.value
        self._found = found = [
            list(one.cells)
            for one, text in zip(self._all.rows, self._texts, strict=True)
            if state in ("", one.cells[_STATE]) and all(word in text for word in words)
        ]
        self.table.fill(self._widths, len(found), lambda at: found[at][1:], current)
        self.tally.setText(f"{len(found):,} of {len(self._texts):,} items")

    def _chosen(self) -> list[str]:
        return [str(self._found[index.row()][_ITEM]) for index in self.table.selectionModel().selectedRows()]

    def _send_back(self) -> None:
        if items := self._chosen():
            send_back(self._shell, self._task, items)

    def _open(self) -> None:
        task, items = self._task, self._chosen()

        def show(disputes: Docket) -> None:
            who = preferences.get("adjudicator", "Adjudicator")
            work = self._shell.project.tasks.adjudication(task, who, disputes)
            try:
                dispute = work.about(items[0])
            except StoryjudgeError as error:
                self._shell.fail(error)
                return
            view = AdjudicationView(self._shell, work, who, dispute)
            view.left.connect(lambda: self._close(view))
            self.setCurrentIndex(self.addWidget(view))
            view.setFocus()

        if items:
            self._shell.read(self, lambda project, _: project.tasks.disputes(task), show, title="Opening the item")

    def _close(self, view: AdjudicationView) -> None:
        self.removeWidget(view)
        view.deleteLater()
        self.table.setFocus()
        self._load()

    def _export(self) -> None:
        table = self._all
        self._shell.export(
            "Export the items", "items", "Excel (*.xlsx);;CSV (*.csv)", lambda _, path: save_table(table, path)
        )


def show_missed_checks(shell: Shell, task: str) -> None:
    def show(table: Table) -> None:
        if not table.rows:
            shell.tell(f"Nobody has missed a check item or a training item in {task}.")
            return
        view = LazyTable("Missed")
        view.show_records({"Judge": 10, "Title": 0, "Sort": 8, "Known": 18, "Given": 18, "Note": 16}, table.records())
        dialog = FormDialog(shell.window, table.title, "Close", lambda: None)
        dialog.dismiss.hide()
        dialog.form.addRow(view)
        dialog.resize(shell.window.size() * 0.85)
        dialog.open()

    shell.read(shell, lambda project, _: project.tasks.missed_checks(task), show, title="Reading the checks")
