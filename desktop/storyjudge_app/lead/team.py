"""Judges join, leave and change their names."""

from collections.abc import Callable

from storyjudge import Project, StoryjudgeError
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import button, label, row
from storyjudge_app.widgets.dialogs import FormDialog, ask_text, confirm
from storyjudge_app.widgets.tables import LazyTable


class TeamDialog(FormDialog):
    def __init__(self, shell: Shell, task: str) -> None:
        super().__init__(shell.window, f"The judges of {task}", "Close", lambda: None)
        self._shell, self._task, self.table = shell, task, LazyTable("Judges")
        self._judges: list[str] = []
        self.dismiss.hide()
        self.form.addRow(self.table)
        self.form.addRow(
            row(button("Add…", self._add), button("Rename…", self._rename), button("Let leave…", self._remove), None)
        )
        self.form.addRow(label("After a change, write new packets. Those that are out still merge.", "muted"))
        self._list()
        self.resize(520, 340)

    def _list(self) -> None:
        tasks = self._shell.project.tasks
        self._judges = judges = tasks.judges(self._task)
        gone = tasks.get(self._task).course.former_judges
        self.table.fill({"Judge": 0, "": 12}, len(judges), lambda at: [judges[at], "has left" * (judges[at] in gone)])

    def _change(self, change: Callable[[Project], object]) -> None:
        def changed(_: object) -> None:
            self.problem.hide()
            self._list()
            self._shell.written.emit()

        self._shell.read(
            self, lambda project, _: change(project), changed, self.complain, title="Changing the team", lane="work"
        )

    def _chosen(self) -> str | None:
        if self.table.row < 0:
            self.complain(StoryjudgeError("Choose a judge."))
            return None
        return self._judges[self.table.row]

    def _add(self) -> None:
        def add(name: str) -> None:
            self._change(lambda project: project.tasks.add_judge(self._task, name))

        ask_text(self, "Add a judge", "Name", "Add", add)

    def _rename(self) -> None:
        if not (judge := self._chosen()):
            return

        def rename(name: str) -> None:
            self._change(lambda project: project.tasks.rename_judge(self._task, judge, name))

        ask_text(self, f"Rename {judge}", "New name", "Rename", rename, judge)

    def _remove(self) -> None:
        if not (judge := self._chosen()):
            return

        def remove() -> None:
            self._change(lambda project: project.tasks.remove_judge(self._task, judge))

        effect = f"The answers of {judge} stay, and a late packet still merges. Their open items go to the others."
        confirm(self, f"Let {judge} leave", effect, "Let leave", remove)
