"""Choosing articles by words, days, source and language."""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QMenu, QSizePolicy, QWidget

from storyjudge import Project, Selection
from storyjudge_app.shell import Shell
from storyjudge_app.theme import icon
from storyjudge_app.widgets.basics import Choice, button, column, line_edit, row
from storyjudge_app.widgets.dialogs import FormDialog, ask_text


class Filters(QWidget):
    changed = Signal()

    def __init__(self, shell: Shell, *, stacked: bool = False) -> None:
        super().__init__()
        self._shell = shell
        self.search = line_edit("Search", hint='Search: flood, "storm surge", evacu*, OR, NOT')
        self.search.addAction(icon("magnify"), QLineEdit.ActionPosition.LeadingPosition)
        self.since, self.until = (
            line_edit("First day", hint="From YYYY-MM-DD"),
            line_edit("Last day", hint="To YYYY-MM-DD"),
        )
        self.source, self.lang = Choice("Source", {"All sources": ""}), Choice("Language", {"All languages": ""})
        self.saved, self._menu = button("Saved", lambda: None), QMenu(self)
        self.saved.setAccessibleName("Saved searches")
        self.saved.setMenu(self._menu)
        self._menu.aboutToShow.connect(self._list_saved)
        pause = QTimer(self, singleShot=True, interval=50)
        pause.timeout.connect(self.changed)
        for edit in (self.search, self.since, self.until):
            edit.textChanged.connect(lambda _: pause.start())
        for choice in (self.source, self.lang):
            choice.on_change(self.changed.emit)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        if stacked:
            words = row((self.search, 1), self.saved)
            self.setLayout(column(words, row(self.since, self.until), row(self.source, self.lang)))
        else:
            self.setLayout(row((self.search, 3), self.saved, (self.since, 1), (self.until, 1), self.source, self.lang))

    def refresh(self) -> None:
        def values(project: Project, _: object) -> tuple[list[str], list[str]]:
            return project.articles.values("source"), project.articles.values("lang")

        def offer(found: tuple[list[str], list[str]]) -> None:
            for choice, everything, names in zip(
                (self.source, self.lang), ("All sources", "All languages"), found, strict=True
            ):
                choice.offer({everything: ""} | {name: name for name in names})

        self._shell.read(self, values, offer)

    def selection(self) -> Selection:
        """Raises if the search or a day is not valid."""
        selection = Selection(
            self.search.text(), self.since.text().strip(), self.until.text().strip(), self.source.value, self.lang.value
        )
        selection.query()
        return selection

    def show_selection(self, selection: Selection) -> None:
        self.search.setText(selection.search)
        self.since.setText(selection.since)
        self.until.setText(selection.until)
        self.source.choose(selection.source)
        self.lang.choose(selection.lang)

    def _list_saved(self) -> None:
        searches = self._shell.project.articles.searches
        saved = searches.all()
        self._menu.clear()
        for name, selection in saved.items():
            self._menu.addAction(name.replace("&", "&&"), partial(self.show_selection, selection))
        self._menu.addSeparator()
        self._menu.addAction("Save this search…", self._save)
        self._menu.addAction("Remove a saved search…", self._remove).setEnabled(bool(saved))

    def _save(self) -> None:
        def save(name: str) -> None:
            self._shell.project.articles.searches.save(name, self.selection())

        ask_text(self.window(), "Save this search", "Name", "Save", save, self.search.text())

    def _remove(self) -> None:
        searches = self._shell.project.articles.searches
        name = Choice("Search", {name: name for name in searches.all()})
        dialog = FormDialog(self.window(), "Remove a saved search", "Remove", lambda: searches.remove(name.value))
        dialog.form.addRow("Search", name)
        dialog.open()
