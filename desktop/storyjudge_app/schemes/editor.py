"""The scheme editor: the fields, the one in hand, and the form as judges will get it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QFormLayout, QListWidget, QMenu, QPushButton, QTabWidget, QWidget

from storyjudge import Scheme, StoryjudgeError
from storyjudge.kinds.scheme import scheme_kind
from storyjudge.model.schemes import FIELD_TYPES
from storyjudge_app.form.form import Form
from storyjudge_app.keys import Keys
from storyjudge_app.schemes.draft import FieldDraft, Renames, SchemeDraft, column_name
from storyjudge_app.schemes.field_settings import TYPE_NAMES, FieldSettings
from storyjudge_app.schemes.renames import ask_for_renames
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import Choice, button, column, label, line_edit, row, text_box, unused_name
from storyjudge_app.widgets.dialogs import FormDialog, confirm

_FILES = "Schemes (*.toml)"
_UNITS = {"Each article": "article", "Each event in the articles": "event", "Each marked stretch of text": "span"}
_PREVIEW_PAUSE_MILLISECONDS = 150


class SchemeEditor(FormDialog):
    """`saved` is told of the scheme once it is in the project. With a `name`, it opens that scheme to revise it."""

    def __init__(
        self,
        shell: Shell,
        name: str = "",
        saved: Callable[[Scheme], object] | None = None,
        parent: QWidget | None = None,
    ) -> None:
        super().__init__(parent or shell.window, "Scheme", "Save", lambda: None)
        self._shell, self._saved, self._schemes = shell, saved, shell.project.schemes
        self.name, self.unit = line_edit("Name", hint="Like protests"), Choice("A form for", _UNITS)
        self.fields, self.settings, self.guidelines = QListWidget(), FieldSettings(), text_box("Guidelines")
        self.fields.setAccessibleName("Fields")
        self.guidelines.setPlaceholderText("What counts, what does not, and hard cases. Markdown works.")
        self.preview: Form | None = None
        self._preview_place, self._status = column(), label(role="muted", wrap=True)
        self._preview_page: QWidget | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PREVIEW_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._show_preview)
        self._lay_out()
        self.name.textEdited.connect(self._keep)
        self.unit.activated.connect(self._keep)
        self.guidelines.textChanged.connect(self._keep)
        self.fields.currentRowChanged.connect(self._show_field)
        self.settings.changed.connect(self._field_changed)
        if name:
            self._revise(self._schemes.get(name))
        else:
            self._start_empty()

    def _lay_out(self) -> None:
        start = button("Start from", lambda: None, "file-document-outline")
        start.setMenu(self._starts(start))
        about = QFormLayout()
        for editor in (self.name, self.unit):
            about.addRow(editor.accessibleName(), editor)
        self._remove_button = button("Remove", self._remove)
        moves = [button("", partial(self._move, step), icon) for step, icon in ((-1, "arrow-up"), (1, "arrow-down"))]
        for move, name in zip(moves, ("Move the field up", "Move the field down"), strict=True):
            move.setAccessibleName(name)
            move.setToolTip(name)
        add = button("Add field", self._add, "plus")
        QShortcut(QKeySequence("Ctrl+N"), self, self._add)
        add.setToolTip("Ctrl+N")
        left = column(start, about, (self.fields, 1), row((add, 1), self._remove_button, *moves, spacing=4))
        self._tabs = QTabWidget()
        self._tabs.addTab(self.settings, "This field")
        self._tabs.addTab(self.guidelines, "Guidelines")
        heading = row(
            label("What judges will see", "heading"), label("Try it: nothing is kept.", "muted"), None, margin=5
        )
        self.layout().removeWidget(self.problem)  # type: ignore[union-attr]  # Under the preview, it moves nothing else.
        right = column(heading, (self._preview_place, 1), self.problem)
        self.form.addRow(row((left, 5), (self._tabs, 7), (right, 10), spacing=18))
        self.buttons.insertWidget(0, self._status, 8)
        self.buttons.insertWidget(2, button("Export TOML…", self._export))
        QShortcut(QKeySequence("Ctrl+S"), self, self.accept)
        self.confirm.setToolTip("Ctrl+S")
        self.confirm.setDefault(False)
        for made in self.findChildren(QPushButton):
            made.setAutoDefault(False)  # Return in a line of text must not save a version.
        self.resize(self._shell.window.size() * 0.96)

    def _starts(self, parent: QWidget) -> QMenu:
        menu = QMenu(parent)

        def offer(text: str, start: Callable[[], object]) -> None:
            menu.addAction(text.replace("&", "&&"), partial(self._unless_unsaved, start))

        offer("Nothing", self._start_empty)
        offer("A TOML file…", self._start_from_file)
        menu.addSeparator()
        for name, scheme in self._schemes.starting_points().items():
            offer(f"Example: {name}", partial(self._start_copy, scheme))
        menu.addSeparator()
        for scheme in self._schemes.all():
            offer(f"Revise {scheme.name}", partial(self._revise, scheme))
        return menu

    def open(self) -> None:
        super().open()
        (self.fields if self.draft.saved else self.name).setFocus()

    # Starting

    def _start_empty(self) -> None:
        self._start(SchemeDraft(fields=[FieldDraft("Topic", "topic", labels=["Politics", "Business", "Other"])]))

    def _start_copy(self, scheme: Scheme) -> None:
        draft = SchemeDraft.of(scheme)
        draft.name = unused_name(scheme.name, self._schemes.kinds())
        self._start(draft)

    def _revise(self, scheme: Scheme) -> None:
        self._start(SchemeDraft.of(scheme, scheme))

    def _start_from_file(self) -> None:
        if path := self._shell.ask_file("Open a scheme", _FILES):
            try:
                scheme = self._schemes.read(path)
            except StoryjudgeError as error:
                self.complain(error)
            else:
                self._start(SchemeDraft.of(scheme, next(reversed(self._schemes.versions(scheme.name)), None)))

    def _start(self, draft: SchemeDraft) -> None:
        self.draft, self._at_start = draft, draft.to_data()
        self.name.setText(draft.name)
        self.unit.choose(draft.unit)
        with QSignalBlocker(self.guidelines):
            self.guidelines.setPlainText(draft.guidelines)
        for fixed in (self.name, self.unit):
            fixed.setEnabled(not draft.saved)
        self.setWindowTitle(f"Revise the scheme {draft.name}" if draft.saved else "New scheme")
        self._status.setText(
            f"This will be version {draft.saved.version + 1}. Its tasks follow, and answers already given stand."
            if draft.saved
            else "You can revise a scheme later, also while judges are at work."
        )
        self._list_fields(0)
        self._show_preview()

    def _unless_unsaved(self, act: Callable[[], object]) -> None:
        if self.draft.to_data() == self._at_start:
            act()
        else:
            confirm(self, self.windowTitle(), "Your changes to this scheme are not saved.", "Discard them", act)

    def reject(self) -> None:
        self._unless_unsaved(partial(QDialog.reject, self))

    # Editing

    def _keep(self) -> None:
        draft = self.draft
        draft.name, draft.unit, draft.guidelines = self.name.text(), self.unit.value, self.guidelines.toPlainText()
        self._pause.start()

    @staticmethod
    def _caption(field: FieldDraft) -> str:
        return f"{'↳ ' if field.parent else ''}{field.label or field.name}  ·  {TYPE_NAMES[field.type].lower()}"

    def _list_fields(self, current: int) -> None:
        with QSignalBlocker(self.fields):
            self.fields.clear()
            self.fields.addItems(list(map(self._caption, self.draft.fields)))
        self.fields.setCurrentRow(current)
        self._remove_button.setEnabled(len(self.draft.fields) > 1)
        self._pause.start()

    def _show_field(self, at: int) -> None:
        if at >= 0:
            self.settings.show_field(self.draft.fields[at], self.draft.fields[:at])
            self._tabs.setCurrentWidget(self.settings)
            self._point_out()

    def _field_changed(self) -> None:
        self.fields.currentItem().setText(self._caption(self.draft.fields[self.fields.currentRow()]))
        self._pause.start()

    def _add(self) -> None:
        fields, at = self.draft.fields, self.fields.currentRow() + 1
        name = unused_name("New field", (field.label for field in fields))
        fields.insert(at, FieldDraft(name, column_name(name)))
        self._list_fields(at)
        self.settings.label.setFocus()
        self.settings.label.selectAll()

    def _remove(self) -> None:
        fields, at = self.draft.fields, self.fields.currentRow()
        if child := next((field for field in fields if field.parent is fields[at]), None):
            self.complain(StoryjudgeError(f"“{child.label}” depends on “{fields[at].label}”. Change that first."))
            return
        del fields[at]
        self._list_fields(min(at, len(fields) - 1))

    def _move(self, step: int) -> None:
        fields, at = self.draft.fields, self.fields.currentRow()
        if not 0 <= at + step < len(fields):
            return
        upper, lower = fields[min(at, at + step)], fields[max(at, at + step)]
        if lower.parent is upper:
            self.complain(StoryjudgeError(f"“{lower.label}” depends on “{upper.label}”, so it must come after it."))
            return
        fields.insert(at + step, fields.pop(at))
        self._list_fields(at + step)

    # The preview

    def _show_preview(self) -> None:
        """While the scheme has a fault, the last good form stays, with the fault below it."""
        self._pause.stop()
        try:
            scheme = Scheme.from_data(self.draft.to_data(self.draft.stand_ins()) | {"name": "preview"})
        except StoryjudgeError as error:
            self.complain(error)
            return
        self.problem.hide()
        if self._preview_page:
            self._preview_page.hide()
            self._preview_page.deleteLater()
        self._preview_page = page = QWidget()
        self.preview = Form(self._shell, Keys(page), scheme_kind(scheme), scheme.fields)
        self.preview.left.connect(self.fields.setFocus)
        page.setLayout(column(self.preview))
        self._preview_place.addWidget(page)
        page.show()
        self._point_out()

    def _point_out(self) -> None:
        """The preview is given the answers that bring the field in hand into sight, where they are labels."""
        if not self.preview:
            return
        field = asked = self.draft.fields[self.fields.currentRow()]
        record = {}
        while (parent := asked.parent) and (options := asked.when or parent.options()):
            record[parent.name] = [options[0]] if FIELD_TYPES[parent.type].is_list else options[0]
            asked = parent
        self.preview.show_record(record)
        self.preview.point_out(field.name)

    # Saving

    def _with_scheme(self, act: Callable[[Scheme], object]) -> None:
        def go_on(renames: Renames) -> None:
            act(Scheme.from_data(self.draft.to_data(renames)))

        self._pause.stop()
        try:
            Scheme.from_data(self.draft.to_data(self.draft.stand_ins()))
            ask_for_renames(self, self.draft, go_on)
        except StoryjudgeError as error:
            self.complain(error)

    def _export(self) -> None:
        def export(scheme: Scheme) -> None:
            if path := self._shell.ask_to_save("Export the scheme", f"{column_name(scheme.name)}.toml", _FILES):
                self._schemes.export(scheme, path)
                self._status.setText(f"Wrote {path}.")

        self._with_scheme(export)

    def accept(self) -> None:
        self._with_scheme(self._save)

    def _save(self, scheme: Scheme) -> None:
        if not self.draft.saved and self._schemes.versions(scheme.name):
            raise StoryjudgeError(f"There is already a scheme called {scheme.name}. Revise it, or pick another name.")
        scheme = self._schemes.add(scheme)
        QDialog.accept(self)
        self._shell.written.emit()
        self._shell.tell(f"Saved the scheme {scheme.name}, version {scheme.version}.")
        if self._saved:
            self._saved(scheme)
