"""The tasks, each judge's progress, and the way in to judging."""

from PySide6.QtWidgets import QMenu

from storyjudge import StoryjudgeError, Table
from storyjudge.kinds.ways.task import Task
from storyjudge.model.wording import counted
from storyjudge_app import preferences
from storyjudge_app.importing import import_judgments
from storyjudge_app.judge.desk import Desk, MarkdownView
from storyjudge_app.judge.dialogs import merge_packets, revise_task
from storyjudge_app.judge.grouping_view import GroupingView
from storyjudge_app.judge.history import settle_conflicts, show_history
from storyjudge_app.judge.session_view import SessionView
from storyjudge_app.judge.wizard import TaskWizard
from storyjudge_app.schemes.editor import SchemeEditor
from storyjudge_app.shell import ANSWER_FILES, Shell
from storyjudge_app.widgets.basics import Choice, button, column, label, panel, row
from storyjudge_app.widgets.screen import Screen
from storyjudge_app.widgets.tables import LazyTable


class JudgeScreen(Screen):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.task, self.judge, self.dashboard = Choice("Task"), Choice("Judge"), LazyTable("Progress")
        self._about, self._guidelines = label(role="muted", wrap=True), MarkdownView("Guidelines")
        self.task.on_change(self._show_task)
        self.start = button("Start judging", self._start, "gavel", "primary")
        more = button("More", lambda: None)
        menu = QMenu(more)
        menu.addAction("Revise labels and guidelines…", lambda: revise_task(shell, self._task()))
        menu.addAction("Schemes…", self._edit_scheme)
        menu.addAction("History of the answers…", lambda: show_history(shell, self.task.value))
        menu.addAction("Export judgments…", self._export)
        menu.addAction("Import judgments…", lambda: import_judgments(shell))
        more.setMenu(menu)
        heading = row(
            *(label("Judge", "title"), (self.task, 1), None),
            button("Write packets", self._write_packets, "package-up"),
            button("Merge packets", lambda: merge_packets(shell), "package-down"),
            more,
            button("New task", self._new_task, "plus"),
        )
        entry = panel(row((self._about, 1), label("I am"), self.judge, self.start, margin=14), "card")
        self.conflicts = button("", lambda: settle_conflicts(shell, self.task.value), "alert-outline")
        self.conflicts.hide()
        progress = column(row(label("Progress", "heading"), None, self.conflicts), (self.dashboard, 1))
        guidelines = column(label("Guidelines", "heading"), (self._guidelines, 1))
        self.set_content(column(heading, entry, (row((progress, 3), (guidelines, 2), spacing=14), 1), spacing=12))
        self.setFocusProxy(self.start)

    def _task(self) -> Task:
        return self.shell.project.tasks.get(self.task.value)

    def refresh(self, task: str | None = None) -> None:
        project = self.shell.project
        tasks = project.tasks.all()
        if project.packet_judge:
            self._open_desk(tasks[0], project.packet_judge)
        elif tasks:
            self.task.offer({found.name: found.name for found in reversed(tasks)}, task)
            self._show_task()
        else:
            advice = "A task puts a run's candidates, or plain articles, before judges."
            self.advise(
                "gavel",
                "No tasks yet",
                advice,
                ("New task", self._new_task),
                ("Write your own scheme", self._new_scheme),
                ("Import judgments", lambda: import_judgments(self.shell)),
            )

    def _show_task(self) -> None:
        task, tasks = self._task(), self.shell.project.tasks
        self._about.setText(f"{tasks.describe(task.name)} No judge sees another's answers.")
        self._guidelines.show_markdown(task.guidelines)
        judges, last = tasks.judges(task.name), preferences.get("judge")
        self.judge.setEditable(not task.judges)
        self.judge.offer({judge: judge for judge in judges}, last if last in judges else None)
        if not task.judges:
            self.judge.setEditText(last)

        def show(table: Table) -> None:
            self.dashboard.show_table(table)
            conflicts = sum(row.get("In conflict", 0) for row in table.records())
            self.conflicts.setText(f"Settle {counted(conflicts, 'conflict')}")
            self.conflicts.setVisible(bool(conflicts))

        self.shell.read(self.dashboard, lambda project, _: project.tasks.progress(task.name), show)

    def _new_task(self) -> None:
        TaskWizard(self.shell).open()

    def _new_scheme(self) -> None:
        SchemeEditor(self.shell, saved=lambda scheme: TaskWizard(self.shell, scheme=scheme.name).open()).open()

    def _edit_scheme(self) -> None:
        kind = self._task().kind
        SchemeEditor(self.shell, kind.name if kind.scheme else "").open()

    def _start(self) -> None:
        try:
            self._open_desk(self._task(), self.judge.currentText())
        except StoryjudgeError as error:
            self.shell.fail(error)
        else:
            preferences.put("judge", self.judge.currentText())

    def _open_desk(self, task: Task, judge: str) -> None:
        project = self.shell.project
        packet = project.path.name if project.packet_judge else None
        desk: Desk
        if not task.is_item_by_item:
            desk = GroupingView(self.shell, project.tasks.workbench(task.name, judge), packet)
        else:
            desk = SessionView(self.shell, project.tasks.session(task.name, judge), packet)
        desk.left.connect(self.hand_back)
        self.shell.tell("")
        self.take_over(desk)

    def _write_packets(self) -> None:
        name = self.task.value
        if folder := self.shell.ask_folder("A folder for the packets"):
            self.shell.write(
                "Writing packets",
                lambda project, progress: project.tasks.write_packets(name, folder, progress),
                lambda paths: self.shell.tell(
                    f"Wrote {counted(len(paths), 'packet')} to {folder}. Send each judge their own."
                ),
            )

    def _export(self) -> None:
        name = self.task.value
        self.shell.export(
            "Export judgments",
            "judgments",
            ANSWER_FILES,
            lambda project, path, **tool: project.tasks.export_judgments(name, path, **tool),
        )
