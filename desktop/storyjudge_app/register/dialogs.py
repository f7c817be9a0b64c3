"""The register's dialogs: an event's form, choosing an event or an article, and a history."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtWidgets import QCheckBox

from storyjudge import Article, Candidate, CandidateFilter, Explorer, Project, Selection, StoryjudgeError, Table
from storyjudge.kinds import Kind
from storyjudge.model.fields import Record
from storyjudge_app.form.form import Form
from storyjudge_app.keys import Keys
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import line_edit
from storyjudge_app.widgets.dialogs import FormDialog, SearchDialog
from storyjudge_app.widgets.tables import LazyTable

_MOST_FOUND = 200


class EventDialog(FormDialog):
    """`save` gets the values that were changed, whether to accept the event too, and the reason."""

    def __init__(
        self, shell: Shell, kind: Kind, event: Candidate | None, save: Callable[[Record, bool, str], object], why: str
    ) -> None:
        title = f"Edit {event.details['id']}" if event else "Enter an event"
        super().__init__(shell.window, title, "Save", self._save)
        self._saved, keys = save, Keys(self)
        self.fields, self.why = Form(shell, keys, kind, kind.editable_fields), line_edit("Why", why, "For the history")
        self.fields.show_record(event.fields if event else {})
        self._before = self.fields.record() if event else {}
        self.accepts = QCheckBox("Accept the event with these values")
        self.accepts.setChecked(bool(event and event.details["status"] == "proposed"))
        self.form.addRow(self.fields)
        self.form.addRow("Why", self.why)
        self.form.addRow(self.accepts)
        self.accepts.setVisible(self.accepts.isChecked())
        keys.bind("submit", self.accept)
        self.fields.finished.connect(self.confirm.setFocus)
        self.fields.left.connect(self.confirm.setFocus)
        self.fields.setMinimumHeight(min(21 * self.fontMetrics().height(), shell.window.height() // 2))
        self.resize(700, 0)

    def open(self) -> None:
        super().open()
        self.fields.enter()

    def _save(self) -> None:
        self.fields.current.commit()
        self.fields.check()
        values = {name: value for name, value in self.fields.record().items() if value != self._before.get(name)}
        if values or self.accepts.isChecked() or not self._before:
            self._saved(values, self.accepts.isChecked(), self.why.text())


class Chooser(SearchDialog):
    """`find` runs as a job, and gives the rows that match some words: each an id with its cells."""

    def __init__(
        self,
        shell: Shell,
        title: str,
        verb: str,
        columns: dict[str, int],
        find: Callable[[Project, str], Sequence[tuple[str, list[Any]]]],
        chosen: Callable[[str], object],
    ) -> None:
        search = line_edit("Search", hint="Words of its headlines")
        super().__init__(shell.window, title, verb, search, LazyTable(title), self._choose)
        self._shell, self._columns, self._find, self._chosen = shell, columns, find, chosen
        self._rows: Sequence[tuple[str, list[Any]]] = []
        search.textChanged.connect(lambda _: self._search())
        self.resize(900, 460)
        self._search()

    def _search(self) -> None:
        text, find = self.text.text(), self._find
        self._list([])  # Return must never take what was found for other letters.
        self._shell.read(self, lambda project, _: find(project, text), self._list, self.complain)

    def _list(self, rows: Sequence[tuple[str, list[Any]]]) -> None:
        self._rows = rows
        self.problem.hide()
        self.table.fill(self._columns, len(rows), lambda at: rows[at][1])

    def _choose(self) -> None:
        if not self._rows:
            raise StoryjudgeError("Nothing was found for those words.")
        self._chosen(self._rows[self.table.row][0])


def choose_event(
    shell: Shell,
    explorer: Explorer,
    events: Sequence[Candidate],
    title: str,
    verb: str,
    chosen: Callable[[str], object],
) -> None:
    def find(project: Project, text: str) -> list[tuple[str, list[Any]]]:
        own = explorer.on(project.articles)
        named = [event for event in events if event.details["id"] == text.strip().upper()]
        found = (named or own.matching(events, CandidateFilter(text)))[:_MOST_FOUND]
        overviews = zip(found, map(own.overview, found), strict=True)
        return [
            (one.details["id"], [one.details["id"], about.title, about.first, about.size]) for one, about in overviews
        ]

    Chooser(shell, title, verb, {"ID": 11, "Event": 0, "First day": 10, "Articles": 7}, find, chosen).open()


def choose_article(shell: Shell, title: str, chosen: Callable[[str], object]) -> None:
    def cells(article: Article) -> list[Any]:
        return [article.headline, article.source, (article.published or "")[:10]]

    def find(project: Project, text: str) -> list[tuple[str, list[Any]]]:
        keys, _ = project.articles.first_keys(Selection(text), "time", True, _MOST_FOUND)
        return [(article.id, cells(article)) for article in project.articles.at(keys)]

    Chooser(shell, title, "Add", {"Headline": 0, "Source": 16, "Day": 10}, find, chosen).open()


def show_history(shell: Shell, title: str, table: Table, undo: Callable[[str], object]) -> None:
    view, lines = LazyTable("History"), table.records()

    def undo_chosen() -> None:
        if view.row < 0 or not lines[view.row]["Step"]:
            raise StoryjudgeError("Choose a step that a person took.")
        undo(lines[view.row]["Step"])

    dialog = FormDialog(shell.window, title, "Undo this step", undo_chosen)
    dialog.dismiss.setText("Close")
    dialog.confirm.setDefault(False)
    dialog.dismiss.setDefault(True)
    dialog.form.addRow(view)
    view.show_records({"When": 15, "Event": 11, "Who": 12, "What": 0, "Why": 22}, lines)
    view.go(len(lines))
    dialog.resize(int(shell.window.width() * 0.9), 420)
    dialog.open()
