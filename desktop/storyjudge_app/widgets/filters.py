"""Choosing articles by words, days, source and language."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from storyjudge import Project, Selection
from storyjudge_app.shell import Shell
from storyjudge_app.theme import icon
from storyjudge_app.widgets.basics import Choice, column, line_edit, row


class Filters(QWidget):
    changed = Signal()

    def __init__(self, shell: Shell, *, stacked: bool = False) -> None:
        super().__init__()
        self._shell = shell
        self.search = line_edit("Search", hint='Search: words, "a phrase" or a prefix*')
        self.search.addAction(icon("magnify"), QLineEdit.ActionPosition.LeadingPosition)
        self.since, self.until = (
            line_edit("From day", hint="From YYYY-MM-DD"),
            line_edit("To day", hint="To YYYY-MM-DD"),
        )
        self.source, self.lang = Choice("Source", {"All sources": ""}), Choice("Language", {"All languages": ""})
        pause = QTimer(self, singleShot=True, interval=50)
        pause.timeout.connect(self.changed)
        for edit in (self.search, self.since, self.until):
            edit.textChanged.connect(lambda _: pause.start())
        for choice in (self.source, self.lang):
            choice.on_change(self.changed.emit)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        if stacked:
            self.setLayout(column(self.search, row(self.since, self.until), row(self.source, self.lang)))
        else:
            self.setLayout(row((self.search, 3), (self.since, 1), (self.until, 1), self.source, self.lang))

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
        """Raises if a day is not valid."""
        return Selection(
            self.search.text(), self.since.text().strip(), self.until.text().strip(), self.source.value, self.lang.value
        )
