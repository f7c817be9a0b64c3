"""The dialog that imports a run or a gold."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox

from storyjudge import Collection, Project, StoryjudgeError
from storyjudge.model.imports import TablePreview
from storyjudge.model.paths import stem_of
from storyjudge.model.provenance import Role
from storyjudge_app.importing.preview import RolePreview, look_first
from storyjudge_app.importing.steps import ANSWER_FILES, file_or_folder, recall, remember, run_import
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import Choice, kind_caption, label, line_edit, unused_name
from storyjudge_app.widgets.dialogs import FormDialog


def import_run(shell: Shell, screen: str = "Explore") -> None:
    _choose_file(shell, "Import another system's output", "run", screen)


def import_gold(shell: Shell) -> None:
    _choose_file(shell, "Import gold", "gold", "Gold")


def import_reference(shell: Shell) -> None:
    _choose_file(shell, "Import reference data, such as ACLED's or UCDP's", "gold", "Evaluate")


def _choose_file(shell: Shell, title: str, role: Role, screen: str) -> None:
    if chosen := shell.ask_file(title, ANSWER_FILES):
        path = file_or_folder(chosen)
        look_first(
            shell,
            lambda project, **options: project.collections(role).preview_file(path, **options),
            lambda preview, options: CandidatesDialog(shell, role, screen, path, preview, options).open(),
        )


def _import(role: Role, path: Path, name: str, project: Project, _: object, **options: Any) -> Collection:
    return project.collections(role).import_file(path, name, **options)


def _show(shell: Shell, screen: str, made: Collection, _: object) -> None:
    shell.go(screen, **{str(made.role): made.reference})
    shell.tell(made)


class CandidatesDialog(FormDialog):
    def __init__(
        self, shell: Shell, role: Role, screen: str, path: Path, first: TablePreview | None, asked: dict[str, Any]
    ) -> None:
        super().__init__(shell.window, "Import a run" if role == "run" else "Import gold", "Import", self._start)
        self._shell, self._role, self._screen, self._path = shell, role, screen, path
        self._shown, self._asked = first, asked
        taken = [run.name for run in shell.project.runs.all()] if role == "run" else []
        self.name = line_edit("Name", unused_name(stem_of(path), taken))
        self.complete = QCheckBox("It is complete: there is nothing to find in the articles that it leaves out", self)
        self.form.addRow("Name", self.name)
        if role == "gold":
            self.form.addRow("", self.complete)
        else:
            self.complete.hide()
        if first:
            self._add_preview(first)

    def _add_preview(self, first: TablePreview) -> None:
        kinds = self._shell.project.schemes.kinds()
        self.kind = Choice(
            "The file contains",
            {kind_caption(kind): name for name, kind in kinds.items()},
            explain=lambda name: kinds[name].description,
        )
        self.preview = RolePreview()
        remembered = recall("candidates", first.roles)
        if remembered.get("kind") not in kinds:
            remembered = {}
        about = f"The columns of {first.source}" + (", as you chose them last time." if remembered else ".")
        self.form.addRow("The file contains", self.kind)
        self.form.addRow(label(about, wrap=True))
        self.form.addRow(self.preview)
        self.kind.choose(remembered.get("kind", first.kind))
        self.preview.fill(first)
        if remembered:
            self._propose_again(remembered["roles"])
        self.kind.on_change(self._propose_again)
        self.preview.changed.connect(self.preview.remark.clear)
        self.resize(960, 520)

    def _propose_again(self, roles: dict[str, str] | None = None) -> None:
        """Each kind has other roles to give."""
        role, path, options = self._role, self._path, self._asked | {"kind": self.kind.value}

        def seen(preview: TablePreview | None) -> None:
            if preview:
                self._shown = preview._replace(roles=roles, remark="", is_doubtful=False) if roles else preview
                self.preview.fill(self._shown)
                self.preview.is_edited = True

        self._shell.read(
            self, lambda project, _: project.collections(role).preview_file(path, **options), seen, self.complain
        )

    def _mapping(self, shown: TablePreview) -> dict[str, Any]:
        columns = {}
        for role in shown.offered.values():
            if len(names := self.preview.columns_for(role)) > 1:
                raise StoryjudgeError(f"Only one column can be {role}.")
            columns[role] = names[0] if names else ""
        kind = self._shell.project.schemes.kind(shown.kind)
        can_do_without = columns.get("text") or (
            kind.event_form and columns[kind.event_form.date.name] + columns.get("year", "")
        )
        if (lacking := [role for role in kind.signature if not columns[role]]) and not can_do_without:
            raise StoryjudgeError(f"Give one column the role {lacking[0]}.")
        remember("candidates", shown.roles, {"kind": shown.kind, "roles": self.preview.roles})
        return {"kind": shown.kind, "columns": columns}

    def _start(self) -> None:
        name = self._shell.project.collections(self._role).check_new_name(self.name.text())
        options = self._asked | {"covers_all": self.complete.isChecked()}
        if self._shown and (self.preview.is_edited or self._shown.is_doubtful):
            options |= self._mapping(self._shown)
        work, done = partial(_import, self._role, self._path, name), partial(_show, self._shell, self._screen)
        run_import(self._shell, f"Importing the {self._role}", work, done, options)
