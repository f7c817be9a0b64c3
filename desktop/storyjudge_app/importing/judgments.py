"""The dialog that imports judgments."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QGridLayout

from storyjudge import Project, StoryjudgeError
from storyjudge.kinds.ways.importing import ImportedJudgments
from storyjudge.model.imports import TablePreview
from storyjudge.model.paths import stem_of
from storyjudge.model.wording import counted, tidy
from storyjudge_app.importing.preview import RolePreview, look_first
from storyjudge_app.importing.steps import ANSWER_FILES, file_or_folder, recall, remember, run_import, without_options
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import Choice, label, line_edit, row
from storyjudge_app.widgets.dialogs import FormDialog

_LEVELS = {
    "As the task has it, or categories": None,
    "Ranks (ordinal)": "ordinal",
    "Numbers (interval)": "interval",
    "Amounts (ratio)": "ratio",
}
_LAYOUTS = {
    "A column for each judge": {"layout": "judge-columns"},
    "A row for each judge": {"layout": "judge-rows"},
    "Columns like ida_tone": {"layout": "judge-first"},
    "Columns like tone_ida": {"layout": "judge-last"},
    "Two columns for each variable": {"layout": "pairs"},
}
_HEADERS = {"Work it out": None, "Names the columns": True, "Holds answers": False}
_JUDGE_COLUMN = "judge-column"
_MOST_SHEETS = 10  # More would not fit in a row.


def import_judgments(shell: Shell) -> None:
    if paths := list(dict.fromkeys(map(file_or_folder, shell.ask_files("Import judgments", ANSWER_FILES)))):
        look_first(
            shell,
            lambda project, **options: project.tasks.preview_judgments(paths, **options),
            lambda preview, options: JudgmentsDialog(shell, paths, preview, options).open(),
        )


def _import(paths: Sequence[Path], task: str, project: Project, _: object, **options: Any) -> ImportedJudgments:
    return project.tasks.import_judgments(paths, task, **options)


def _show_agreement(shell: Shell, task: str, counts: ImportedJudgments, _: object) -> None:
    shell.go("Agreement", task=shell.project.tasks.get(task).name)
    shell.tell(" ".join([counts.summary, *map(without_options, counts.notes[:3])]))


class JudgmentsDialog(FormDialog):
    def __init__(self, shell: Shell, paths: Sequence[Path], first: TablePreview | None, asked: dict[str, Any]) -> None:
        super().__init__(shell.window, "Import judgments", "Import", self._start)
        self._shell, self._paths, self._first, self._asked = shell, paths, first, asked
        self.task = line_edit("Task", stem_of(paths[0]) if len(paths) == 1 else paths[0].parent.name)
        self.level = Choice("The labels are", _LEVELS)
        self.order = line_edit("Order", hint="For a scale of words: poor, fair, good")
        self.missing = line_edit("No answer", hint="Besides NA and its like: 99, -1")
        self.judge = line_edit("Judge", hint="If it is all one person's work")
        self.shape = Choice("Layout", {**((first and first.readings) or {"As proposed": {}}), **_LAYOUTS})
        self.header = Choice("The first row", _HEADERS)
        self.header.choose(asked.get("header"))
        self.preview = RolePreview()
        self.sheets: dict[str, QCheckBox] = {}
        self.model = QCheckBox("The judges are models, not people")
        self.form.addRow("Task", row((self.task, 1), self.model))
        if first:
            self._add_preview(first)
        else:
            for editor in (self.level, self.order, self.missing, self.judge):
                self.form.addRow(editor.accessibleName(), editor)
            for unused in (self.shape, self.header, self.preview):
                unused.setParent(self)
                unused.hide()

    def open(self) -> None:
        super().open()
        self.task.setFocus()
        self.task.selectAll()

    def _add_preview(self, first: TablePreview) -> None:
        grid = QGridLayout()
        for at, editor in enumerate((self.level, self.order, self.missing, self.shape, self.header, self.judge)):
            grid.addWidget(label(editor.accessibleName()), at % 3, at // 3 * 2)
            grid.addWidget(editor, at % 3, at // 3 * 2 + 1)
            grid.setColumnStretch(at // 3 * 2 + 1, 1)
        remembered = recall("judgments", first.roles)
        about = f"The columns of {first.source}" + (", as you chose them last time." if remembered else ".")
        if len(self._paths) > 1:
            about += f" Any changes also go for the {counted(len(self._paths) - 1, 'other file')}."
        self.form.addRow(grid)
        if first.sheets and 1 < len(first.sheets) <= _MOST_SHEETS:
            self._add_sheets(first.sheets)
        self.about = label(about, wrap=True)
        self.form.addRow(self.about)
        self.form.addRow(self.preview)
        self.preview.fill(first._replace(roles=remembered.get("roles", first.roles)))
        self.preview.is_edited = "roles" in remembered
        self.level.choose(remembered.get("level"))
        self.order.setText(remembered.get("order", ""))
        self.missing.setText(remembered.get("missing", ""))
        self.shape.setCurrentText(remembered.get("layout", ""))
        for choice in (self.shape, self.header):
            choice.on_change(self._propose_again)
        self.preview.changed.connect(self._look_again)
        self.judge.editingFinished.connect(self._look_again)
        if remembered or first.readings:
            self._look_again(keep_remark=not remembered)
        self.resize(960, 580)

    def _add_sheets(self, taken: Mapping[str, bool]) -> None:
        for name, is_taken in taken.items():
            self.sheets[name] = box = QCheckBox(name.replace("&", "&&"))
            box.setChecked(is_taken)
            box.toggled.connect(lambda _: self._propose_again())
        self.form.addRow("Sheets", row(*self.sheets.values(), None))

    def _options(self) -> dict[str, Any]:
        options = self._asked | {
            "level": self.level.value,
            "labels": list(filter(str.strip, self.order.text().split(","))),
            "missing": list(filter(str.strip, self.missing.text().split(","))),
            "header": self.header.value,
            "model": self.model.isChecked(),
        }
        ticked = {name: box.isChecked() for name, box in self.sheets.items()}
        if self._first and ticked and ticked != self._first.sheets:
            options["sheets"] = [name for name in ticked if ticked[name]]
        if self._first and self.preview.is_edited:
            roles = [role for role in self._first.offered.values() if role != _JUDGE_COLUMN]
            options["columns"] = {role: self.preview.columns_for(role) for role in roles}
            options["judge_columns"] = self.preview.columns_for(_JUDGE_COLUMN)
            options["layout"] = self.shape.value.get("layout")
        else:
            options |= self.shape.value
        return options | ({"judge": self.judge.text()} if self.judge.text().strip() else {})

    def _propose_again(self) -> None:
        self.preview.is_edited = False
        self._look_again()

    def _look_again(self, *, keep_remark: bool = False) -> None:
        paths, task, options = self._paths, self.task.text(), self._options()

        def seen(preview: TablePreview | None) -> None:
            self.problem.hide()
            if preview and not self.preview.is_edited and not self.preview.shows(preview):
                self.preview.fill(preview)
                self.about.setText(f"The columns of {preview.source}.")
            if preview:
                self.preview.say(self._first if keep_remark and self._first else preview)

        self._shell.read(
            self, lambda project, _: project.tasks.preview_judgments(paths, task, **options), seen, self.complain
        )

    def _start(self) -> None:
        task, options = tidy(self.task.text()), self._options()
        if not task:
            raise StoryjudgeError("Give the task a name.")
        if options.get("sheets") == []:
            raise StoryjudgeError("Tick at least one sheet.")
        if self.preview.is_edited and not (options["judge_columns"] or options["columns"]["label"]):
            raise StoryjudgeError("Choose the columns that hold the answers.")
        if self._first:
            remember("judgments", self._first.roles, self._choices())
        work, done = partial(_import, self._paths, task), partial(_show_agreement, self._shell, task)
        run_import(self._shell, "Importing judgments", work, done, options)

    def _choices(self) -> dict[str, Any]:
        """Only what the user changed."""
        assert self._first
        has_same_columns = self.preview.roles.keys() == self._first.roles.keys()
        choices = {
            "roles": self.preview.is_edited and has_same_columns and self.preview.roles,
            "layout": self.shape.value and self.shape.currentText(),
            "level": self.level.value,
            "order": self.order.text(),
            "missing": self.missing.text(),
        }
        return {name: value for name, value in choices.items() if value}
