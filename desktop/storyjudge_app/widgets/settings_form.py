"""A form made from a detector's settings class."""

from collections.abc import Mapping
from typing import Any, Literal, get_args, get_origin

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from storyjudge import Project
from storyjudge_app.widgets.basics import Choice, button, column, label, line_edit, panel, row
from storyjudge_engine.contract import Advanced, Detector


class SettingsForm(QWidget):
    def __init__(self, project: Project, detector: Detector) -> None:
        super().__init__()
        self._detector = detector
        self.editors: dict[str, QCheckBox | Choice | QLineEdit] = {}
        plain, advanced = column(spacing=10), column(spacing=10)
        for name, info in detector.settings.model_fields.items():
            title = info.title or name
            editor: QCheckBox | Choice | QLineEdit
            if named := detector.references().get(name):
                editor = Choice(title, {"Not set": ""} | {value: value for value in project.choices_for(named)})
            elif get_origin(info.annotation) is Literal:
                editor = Choice(title, {str(value): value for value in get_args(info.annotation)})
            elif info.annotation is bool:
                editor = QCheckBox()
                editor.setAccessibleName(title)
            else:
                editor = line_edit(title)
            editor.setFixedWidth(220)
            self.editors[name] = editor
            form = advanced if any(isinstance(mark, Advanced) for mark in info.metadata) else plain
            form.addLayout(
                column(
                    row(label(title, "heading"), None, editor),
                    label(info.description or "", "muted", wrap=True),
                    spacing=0,
                )
            )
        self._advanced = panel(advanced)
        self._more = button(
            "Advanced settings", lambda: self._advanced.setVisible(self._more.isChecked()), "tune-variant"
        )
        self._more.setCheckable(True)
        self.setLayout(column(plain, row(self._more, None), self._advanced, None, margin=8))
        self._more.setVisible(advanced.count() > 0)
        self.set_values({})

    def set_values(self, values: Mapping[str, Any]) -> None:
        for name, editor in self.editors.items():
            value = values.get(name, self._detector.settings.model_fields[name].default)
            if isinstance(editor, QCheckBox):
                editor.setChecked(value)
            elif isinstance(editor, Choice):
                editor.choose(value)
            else:
                editor.setText(str(value))
        # A setting that is in force must not be out of sight.
        self._more.setChecked(
            any(self._advanced.isAncestorOf(self.editors[name]) for name in values if name in self.editors)
        )
        self._advanced.setVisible(self._more.isChecked())

    def values(self) -> dict[str, Any]:
        """What differs from the defaults, checked."""
        typed = {
            name: editor.isChecked()
            if isinstance(editor, QCheckBox)
            else editor.value
            if isinstance(editor, Choice)
            else editor.text()
            for name, editor in self.editors.items()
        }
        defaults = self._detector.settings.model_fields
        changed = {name: value for name, value in typed.items() if str(value) != str(defaults[name].default)}
        return self._detector.configure(changed).model_dump(exclude_defaults=True)
