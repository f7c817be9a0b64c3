"""All that can be said about one field of a scheme."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QWidget

from storyjudge.model.schemes import FIELD_TYPES
from storyjudge_app.schemes.draft import FieldDraft, column_name
from storyjudge_app.widgets.basics import Checklist, Choice, column, label, line_edit, text_box

TYPE_NAMES = {
    "choice": "One label",
    "choices": "Several labels",
    "yes-no": "Yes or no",
    "scale": "A scale",
    "count": "A count",
    "number": "A number",
    "date": "A date",
    "place": "A place",
    "names": "Names",
    "text": "Free text",
}
_ABOUT_LABELS = "One a line. To nest: Labour > Pay"
_ABOUT_SCALES = "Lowest first. With none, it is 1 to 5."


class FieldSettings(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._field: FieldDraft | None = None
        self.label = line_edit("Field", hint="What judges see, like Crowd size")
        self.type = Choice("Answer", {text: name for name, text in TYPE_NAMES.items()})
        self.labels, self._about_labels = text_box("Labels"), label(role="muted")
        self.precision = Choice("Exact to the")
        self.help = line_edit("Help", hint="A sentence, shown with the field")
        self.required = QCheckBox("It must be answered")
        self.depends, self.when = Choice("Ask it"), Checklist("If that is")
        self.name = line_edit("Column in files")
        self.when.setMaximumHeight(84)
        self._about_when = label("With none ticked, any answer but No.", "muted")
        self._form = QFormLayout()
        self.setLayout(column(self._form, None))
        self.labels.setMinimumHeight(200)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for editor in (
            *(self.label, self.type, self.labels, self._about_labels, self.precision),
            *(self.help, self.required, self.depends, self.when, self._about_when, self.name),
        ):
            self._form.addRow(editor.accessibleName(), editor)
        self.label.textEdited.connect(self._follow_label)
        for edit in (self.help, self.name):
            edit.textEdited.connect(self._keep)
        self.labels.textChanged.connect(self._keep)
        self.required.clicked.connect(self._keep)
        self.when.itemChanged.connect(self._keep)
        self.precision.on_change(self._keep)
        self.type.on_change(self._change_type)
        self.depends.on_change(self._change_parent)

    def show_field(self, field: FieldDraft, above: Sequence[FieldDraft]) -> None:
        self._field = None  # So that filling the widgets is not taken for an edit.
        for edit, text in ((self.label, field.label), (self.help, field.help), (self.name, field.name)):
            edit.setText(text)
            edit.setCursorPosition(0)
        self.labels.setPlainText("\n".join(field.labels))
        self.required.setChecked(field.required)
        self.type.choose(field.type)
        self.type.setEnabled(not field.saved)
        self.type.setToolTip("Answers may have been given. For another type, add a new field." if field.saved else "")
        parents = {f"After an answer to {at}. {other.label}": other for at, other in enumerate(above, 1)}
        self.depends.offer({"Always": None} | parents)
        self.depends.choose(field.parent)
        self._field = field
        self._adapt(field)

    def _adapt(self, field: FieldDraft) -> None:
        usual = getattr(FIELD_TYPES[field.type], "precision", None)
        self.precision.offer({name.capitalize(): name for name in field.precisions}, field.precision or usual)
        options = field.parent.options() if field.parent else ()
        # A ticked label that has gone stays in the list, to be unticked.
        self.when.offer(dict.fromkeys([*options, *field.when]), field.when)
        self._about_labels.setText(_ABOUT_SCALES if field.type == "scale" else _ABOUT_LABELS)
        self._form.setRowVisible(self.labels, field.has_labels)
        self._form.setRowVisible(self._about_labels, field.has_labels)
        self._form.setRowVisible(self.precision, bool(field.precisions))
        for shown in (self.when, self._about_when):
            self._form.setRowVisible(shown, bool(self.when.count()))

    def _follow_label(self, text: str) -> None:
        """A new field's column is named after it, until the lead names that otherwise."""
        if (field := self._field) and not field.saved and field.name == column_name(field.label):
            self.name.setText(column_name(text))
        self._keep()

    def _change_type(self) -> None:
        if field := self._field:
            field.type, field.precision = self.type.value, ""
            self._adapt(field)
            self.changed.emit()

    def _change_parent(self) -> None:
        if field := self._field:
            field.parent, field.when = self.depends.value, []
            self._adapt(field)
            self.changed.emit()

    def _keep(self) -> None:
        if field := self._field:
            field.label, field.name, field.help = self.label.text(), self.name.text().strip(), self.help.text()
            field.required, field.precision = self.required.isChecked(), self.precision.value or ""
            field.when = self.when.ticked()
            field.set_labels(self.labels.toPlainText())
            self.changed.emit()
