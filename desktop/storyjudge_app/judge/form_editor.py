"""Confirming or correcting each field, and adding what the system missed."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker
from PySide6.QtWidgets import QGridLayout, QLineEdit, QTabBar

from storyjudge import Article
from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import Answer
from storyjudge.model.fields import Field, is_blank
from storyjudge.model.wording import tidy
from storyjudge_app.judge.editors import Editor
from storyjudge_app.keys import Keys
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import label, line_edit, row, tooltip
from storyjudge_app.widgets.place_search import PlaceSearch
from storyjudge_app.widgets.reader import Reader

_ABREAST = 3  # Short fields in a row of a long form. Lists get a row each.


class FormEditor(Editor):
    def __init__(self, shell: Shell, task: Task, keys: Keys, reader: Reader) -> None:
        super().__init__(shell, task, keys, reader)
        self._fields = list(task.fields)
        self._records: list[dict[str, Any]] = []
        self._shown, self._target = 0, self._fields[0]
        self.tabs, grid = QTabBar(drawBase=False, expanding=False), QGridLayout()
        self.tabs.currentChanged.connect(self._show_record)
        self.edits: dict[str, QLineEdit] = {}
        grid.setVerticalSpacing(3)
        short = [field for field in self._fields if not field.is_list] if len(self._fields) > 6 else []
        self._fields = [
            *sorted(short, key=lambda field: field.type == "degrees"),
            *(f for f in self._fields if f not in short),
        ]
        for at, field in enumerate(self._fields):
            edit = self.edits[field.name] = line_edit(field.label)
            edit.returnPressed.connect(self.setFocus)
            edit.textEdited.connect(lambda _: self.edited.emit(True))
            edit.editingFinished.connect(self.typing_ended)
            edit.installEventFilter(self)
            line, place = divmod(at, _ABREAST) if field in short else (at, 0)
            grid.addWidget(label(field.label, "muted"), line, 2 * place)
            grid.addWidget(edit, line, 2 * place + 1, 1, 1 if field in short else 2 * _ABREAST - 1)
        for place, share in enumerate((6, 7, 5)):  # Dates are in the middle.
            grid.setColumnStretch(2 * place + 1, share)
        self.body.insertWidget(2, self.tabs)
        self.body.insertLayout(3, grid)
        tools = [
            keys.button("edit", "Edit", lambda: self.edits[self._target.name].setFocus()),
            keys.button("read", "Text", reader.setFocus),
            keys.button("fill", "Fill", self._fill),
        ]
        if "lat" in self.edits:
            tools.append(keys.button("locate", "Place", self._locate))
        if task.kind.can_be_missed:
            tools.append(keys.button("add", "Add missed", self._add))
            keys.bind("remove", self._remove)
        self.body.insertLayout(4, row(*tools, None, spacing=0))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            self._aim(next(field for field in self._fields if self.edits[field.name] is watched))
        elif event.type() == QEvent.Type.FocusOut and isinstance(watched, QLineEdit) and self.isActiveWindow():
            watched.setCursorPosition(0)
        return False

    def _aim(self, target: Field) -> None:
        self._target = target
        self.about.setText(self.describe(()))
        if not self._shown:
            self.articles.show_evidence(self.reader, self.item.evidence, target.name)

    def describe(self, articles: Sequence[Article]) -> str:
        field, edit = self._target, self.edits[self._target.name]
        advice = f"Fill copies the article's selected text into “{field.label}”"
        advice += "." if field.type == "text" else f", which takes {field.hint}."
        cut_off = edit.hasFocus() and edit.fontMetrics().horizontalAdvance(edit.text()) > edit.width()
        return "\n".join([*self.disagreements(), edit.text()[:400] if cut_off else advice])

    def show_values(self, answer: Answer) -> None:
        self._records = [
            {field.name: answer.values.get(field.name) for field in self._fields},
            *map(dict, answer.missed or ()),
        ]
        self._rebuild_tabs(0)

    def _rebuild_tabs(self, current: int) -> None:
        with QSignalBlocker(self.tabs):
            while self.tabs.count():
                self.tabs.removeTab(0)
            for number in range(len(self._records)):
                self.tabs.addTab(f"Missed {number}" if number else "Claim")
            self.tabs.setCurrentIndex(current)
        self.tabs.setVisible(len(self._records) > 1)
        self._display(current)

    def _display(self, at: int) -> None:
        self._shown = at
        for field in self._fields:
            value = self._records[at].get(field.name)
            self.edits[field.name].setText(value if isinstance(value, str) else field.show(value))
            self.edits[field.name].setCursorPosition(0)
            self.edits[field.name].setToolTip(tooltip(self.edits[field.name].text()))

    def _keep_edits(self) -> None:
        """An untouched field keeps its value, so that a name with a ; in it is not cut in two."""
        record = self._records[self._shown]
        record |= {name: edit.text() for name, edit in self.edits.items() if edit.isModified()}

    def _show_record(self, at: int) -> None:
        self._keep_edits()
        self._display(at)

    def _fill(self) -> None:
        if span := self.reader.selection():
            edit = self.edits[self._target.name]
            before = f"{edit.text()}; " if self._target.is_list and edit.text().strip() else ""
            edit.setText(before + tidy(span.surface))
            edit.setModified(True)
            self.edited.emit(False)

    def _locate(self) -> None:
        def chosen(place: dict[str, Any]) -> None:
            self._keep_edits()
            self._records[self._shown] |= {name: value for name, value in place.items() if name in self.edits}
            self._display(self._shown)
            self.edited.emit(False)

        known = self.edits["place"].text().partition(";")[0] if "place" in self.edits else self.item.fields["surface"]
        selected = self.reader.textCursor().hasSelection() and self.reader.selection()
        PlaceSearch(self, self.shell, selected.surface if selected else known, chosen).open()

    def _add(self) -> None:
        self._keep_edits()
        self._records.append(self.task.kind.new_record(self.item))
        self._rebuild_tabs(len(self._records) - 1)
        self.edits[self._fields[0].name].setFocus()

    def _remove(self) -> None:
        if self._shown:
            del self._records[self._shown]
            self._rebuild_tabs(0)
            self.edited.emit(False)

    def values(self) -> Answer:
        self._keep_edits()
        claim, *added = deepcopy(self._records)
        given = self.task.kind.new_record(self.item)
        filled = (one for one in added if any(not is_blank(value) for name, value in one.items() if name not in given))
        return Answer(values=claim, missed=tuple(filled))
