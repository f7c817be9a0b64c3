"""Where each task stands, the next thing to do, and the way in to judging."""

from collections.abc import Callable

from PySide6.QtWidgets import QMenu, QPushButton

from storyjudge import ItemOrder, StoryjudgeError
from storyjudge.kinds.ways.task import Task
from storyjudge_app import preferences
from storyjudge_app.gold.building import build_gold
from storyjudge_app.importing import import_judgments
from storyjudge_app.judge.desk import Desk, MarkdownView
from storyjudge_app.judge.grouping_view import GroupingView
from storyjudge_app.judge.history import settle_conflicts, show_history
from storyjudge_app.judge.session_view import SessionView
from storyjudge_app.judge.wizard import TaskWizard
from storyjudge_app.lead import changes
from storyjudge_app.lead.items import ItemsView, show_missed_checks
from storyjudge_app.lead.overview import Overview
from storyjudge_app.lead.packets import merge_packets, write_packets
from storyjudge_app.lead.revising import revise_task
from storyjudge_app.lead.team import TeamDialog
from storyjudge_app.schemes.editor import SchemeEditor
from storyjudge_app.shell import ANSWER_FILES, Shell
from storyjudge_app.widgets.basics import Choice, button, column, label, panel, row
from storyjudge_app.widgets.screen import Screen
from storyjudge_app.widgets.tables import LazyTable


class JudgeScreen(Screen):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.overview, self.judge, self.dashboard = Overview(shell), Choice("Judge"), LazyTable("Progress")
        self._about, self._guidelines = label(role="muted", wrap=True), MarkdownView("Guidelines")
        self._name = label(role="heading", wrap=True)
        self.start = button("Start judging", self._start, "gavel", "primary")
        self.next_step = button("", self._take_next_step, "arrow-right")
        self.overview.moved.connect(lambda _: self._show_task())
        self.overview.measured.connect(self._show_next_step)
        self.overview.entered_row.connect(lambda _: self._take_next_step())
        heading = row(
            *(label("Judge", "title"), None),
            button("Merge packets", lambda: merge_packets(shell), "package-down"),
            button("New task", self._new_task, "plus"),
        )
        tools = row(
            button("All items", self._show_items, "table"),
            button("Team", lambda: TeamDialog(shell, self.task).open(), "account-multiple-outline"),
            button("Write packets", lambda: write_packets(shell, self.task), "package-up"),
            *(self._more(), None, self.next_step),
        )
        entry = row((column(self._name, self._about, spacing=2), 1), label("I am"), self.judge, self.start)
        progress = column(label("Progress", "heading"), (self.dashboard, 1))
        guidelines = column(label("Guidelines", "heading"), (self._guidelines, 1))
        details = row((progress, 3), (guidelines, 2), spacing=14)
        card = panel(column(entry, tools, (details, 1), margin=14, spacing=12), "card")
        self.set_content(column(heading, self.overview, (card, 1), spacing=12))
        self.setFocusProxy(self.start)

    def _more(self) -> QPushButton:
        shell, more = self.shell, button("More", lambda: None)
        menu = QMenu(more)
        menu.addAction("Revise questions and guidelines…", lambda: revise_task(shell, self._task()))
        menu.addAction("Schemes…", self._edit_scheme)
        menu.addAction("Add items…", lambda: changes.extend_task(shell, self._task()))
        menu.addAction("Send the disputed items back…", lambda: changes.send_back(shell, self.task))
        menu.addSeparator()
        menu.addAction("Missed checks…", lambda: show_missed_checks(shell, self.task))
        menu.addAction("History of the answers…", lambda: show_history(shell, self.task))
        menu.addSeparator()
        menu.addAction("Write Excel workbooks…", lambda: write_packets(shell, self.task, workbooks=True))
        menu.addAction("Export judgments…", self._export)
        menu.addAction("Import judgments…", lambda: import_judgments(shell))
        menu.addSeparator()
        menu.addAction("Copy…", lambda: changes.copy_task(shell, self.task))
        menu.addAction("Rename…", lambda: changes.rename_task(shell, self.task))
        self._close = menu.addAction("", lambda: changes.close_or_open(shell, self._task()))
        menu.addAction("Delete…", lambda: changes.delete_task(shell, self.task))
        more.setMenu(menu)
        return more

    @property
    def task(self) -> str:
        return self.overview.task

    def _task(self) -> Task:
        return self.shell.project.tasks.get(self.task)

    def refresh(self, task: str | None = None, judge: str | None = None) -> None:
        """With a `judge`, go straight to their items."""
        project = self.shell.project
        tasks = project.tasks.all()
        if project.packet_judge:
            self._open_desk(tasks[0], project.packet_judge)
        elif tasks:
            self.overview.list_tasks(tasks, task)
            if task and judge:
                self._open_desk(project.tasks.get(task), judge)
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
        self._name.setText(task.name)
        self._close.setText("Open it again" if task.course.closed else "Close it")
        self._about.setText(f"{tasks.describe(task.name)} No judge sees another's answers.")
        self._guidelines.show_markdown(task.guidelines)
        judges, last = task.judges or tasks.judges(task.name), preferences.get("judge")
        self.judge.setEditable(not task.judges)
        self.judge.offer({judge: judge for judge in judges}, last if last in judges else None)
        if not task.judges:
            self.judge.setEditText(last)
        self.shell.read(self.dashboard, lambda project, _: project.tasks.progress(task.name), self.dashboard.show_table)
        self._show_next_step()

    def _show_next_step(self) -> None:
        status = self.overview.status
        self.next_step.setVisible(bool(status and status.action not in ("judge", "nothing")))
        self.next_step.setText(status.advice.replace("&", "&&") if status else "")

    def _take_next_step(self) -> None:
        shell, task, status = self.shell, self.task, self.overview.status
        steps: dict[str, Callable[[], object]] = {
            "write packets": lambda: write_packets(shell, task),
            "merge packets": lambda: merge_packets(shell),
            "settle conflicts": lambda: settle_conflicts(shell, task),
            "adjudicate": lambda: shell.go("Agreement", task=task, adjudicate=True),
            "build gold": lambda: build_gold(shell, task),
            "nothing": self._show_items,
        }
        steps.get(status.action if status else "", self._start)()

    def _show_items(self) -> None:
        view = ItemsView(self.shell, self.task)
        view.left.connect(self.hand_back)
        self.take_over(view)

    def _new_task(self) -> None:
        TaskWizard(self.shell).open()

    def _new_scheme(self) -> None:
        SchemeEditor(self.shell, saved=lambda scheme: TaskWizard(self.shell, scheme=scheme.name).open()).open()

    def _edit_scheme(self) -> None:
        kind = self._task().kind
        SchemeEditor(self.shell, kind.name if kind.scheme else "").open()

    def _start(self) -> None:
        self._open_desk(self._task(), self.judge.currentText())

    def _open_desk(self, task: Task, judge: str) -> None:
        if task.setup.order == ItemOrder.name:
            self._sit_down(task, judge, None)
        else:
            self.shell.read(
                self.start,
                lambda project, progress: project.tasks.prepare_order(task.name, judge, progress),
                lambda order: self._sit_down(task, judge, order),
                title="Reading the articles",
                in_worker=True,
            )

    def _sit_down(self, task: Task, judge: str, order: ItemOrder | None) -> None:
        project = self.shell.project
        packet = project.path.name if project.packet_judge else None
        desk: Desk
        try:
            if task.is_item_by_item:
                desk = SessionView(self.shell, project.tasks.session(task.name, judge, order), packet)
            else:
                desk = GroupingView(self.shell, project.tasks.workbench(task.name, judge), packet)
        except StoryjudgeError as error:
            self.shell.fail(error)
            return
        if not (packet or project.is_demo):  # The demo's “You” must not sign real work.
            preferences.put("judge", judge)
        desk.left.connect(self.hand_back)
        self.shell.tell("")
        self.take_over(desk)

    def _export(self) -> None:
        name = self.task
        self.shell.export(
            "Export judgments",
            "judgments",
            ANSWER_FILES,
            lambda project, path, **tool: project.tasks.export_judgments(name, path, **tool),
        )
