"""Dialogs that ask for a few things."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from storyjudge import StoryjudgeError
from storyjudge_app.widgets.basics import button, column, label, line_edit, row
from storyjudge_app.widgets.tables import LazyTable


class FormDialog(QDialog):
    """If `act` raises an error, the dialog shows it and stays open with all that was typed."""

    def __init__(self, parent: QWidget, title: str, verb: str, act: Callable[[], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(460)
        self._act, self.form, self.problem = act, QFormLayout(), label(role="trouble", wrap=True)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.problem.hide()
        self.confirm = button(verb, self.accept, role="primary")
        self.dismiss = button("Cancel", self.reject)
        self.buttons = row(None, self.dismiss, self.confirm)
        self.setLayout(column((self.form, 1), self.problem, self.buttons, margin=16, spacing=12))
        self.confirm.setDefault(True)

    def open(self) -> None:
        super().open()
        fields = (self.form.itemAt(at) for at in range(self.form.count()))
        widgets = (field.widget() for field in fields if field)
        if first := next((w for w in widgets if w and w.focusPolicy() != Qt.FocusPolicy.NoFocus), None):
            first.setFocus()
            if isinstance(first, QLineEdit):
                first.selectAll()

    def accept(self) -> None:
        try:
            self._act()
        except StoryjudgeError as error:
            self.complain(error)
        else:
            super().accept()

    def reject(self) -> None:
        """Esc must not throw a page of writing away without a word."""
        if any(box.document().isModified() for box in self.findChildren(QPlainTextEdit)):
            confirm(self, self.windowTitle(), "What you have written here is not saved.", "Discard it", super().reject)
        else:
            super().reject()

    def complain(self, error: Exception) -> None:
        if not isinstance(error, StoryjudgeError):
            raise error
        self.problem.setText(str(error))
        self.problem.show()


class SearchDialog(FormDialog):
    """A line to type in, over a table of what it finds. The arrows choose a row while the typing goes on."""

    def __init__(
        self, parent: QWidget, title: str, verb: str, text: QLineEdit, table: LazyTable, act: Callable[[], object]
    ) -> None:
        super().__init__(parent, title, verb, act)
        self.text, self.table = text, table
        table.doubleClicked.connect(lambda _: self.accept())
        table.entered_row.connect(lambda _: self.accept())
        self.form.addRow(text)
        self.form.addRow(table)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self.text.hasFocus():
            self.table.go(self.table.row + (1 if event.key() == Qt.Key.Key_Down else -1))
        else:
            super().keyPressEvent(event)


def ask_text(parent: QWidget, title: str, field: str, verb: str, act: Callable[[str], object], text: str = "") -> None:
    edit = line_edit(field, text)
    dialog = FormDialog(parent, title, verb, lambda: act(edit.text()))
    dialog.form.addRow(field, edit)
    dialog.open()


def confirm(parent: QWidget, title: str, question: str, verb: str, act: Callable[[], object]) -> None:
    dialog = FormDialog(parent, title, verb, act)
    dialog.form.addRow(label(question, wrap=True))
    dialog.open()
