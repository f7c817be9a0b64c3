"""The table of all tasks."""

from collections.abc import Sequence

from PySide6.QtCore import Signal

from storyjudge import Project, Table
from storyjudge.kinds.ways.status import TaskStatus
from storyjudge.kinds.ways.task import Task
from storyjudge.model.results import Cell
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.tables import LazyTable

_COLUMNS = {"Task": 20, "About": 14, "Answered": 13, "Packets": 11, "Agreement": 25, "Next": 0}
_MOST_ROWS = 6  # With more, it scrolls.


def _measure(project: Project, _: object) -> tuple[list[TaskStatus], Table]:
    statuses = project.tasks.statuses()
    return statuses, project.tasks.overview(statuses)


class Overview(LazyTable):
    """The names come at once, and the figures when they have been measured."""

    measured = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__("Tasks")
        self._shell = shell
        self._names: list[str] = []
        self._statuses: dict[str, TaskStatus] = {}
        self._figures: dict[str, Sequence[Cell]] = {}

    @property
    def task(self) -> str:
        return self._names[max(0, self.row)] if self._names else ""

    @property
    def status(self) -> TaskStatus | None:
        return self._statuses.get(self.task)

    def list_tasks(self, tasks: Sequence[Task], chosen: str | None) -> None:
        chosen = chosen or self.task
        newest_first = reversed(tasks)
        tasks = sorted(newest_first, key=lambda task: task.course.closed)
        self._names, self._statuses = [task.name for task in tasks], {}

        def cells(at: int) -> Sequence[Cell]:
            return self._figures.get(tasks[at].name, [tasks[at].name, tasks[at].kind.plural, "…", "", "", ""])

        self.fill(_COLUMNS, len(tasks), cells, self._names.index(chosen) if chosen in self._names else 0)
        rows = min(len(tasks), _MOST_ROWS) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(rows + self.horizontalHeader().sizeHint().height() + 2 * self.frameWidth() + 2)
        self._shell.read(self, _measure, self._show_figures, lane="figures", in_worker=True)

    def _show_figures(self, measured: tuple[list[TaskStatus], Table]) -> None:
        statuses, table = measured
        self._statuses = {status.task.name: status for status in statuses}
        self._figures = {str(row.cells[0]): row.cells for row in table.rows}
        self.redraw()
        self.measured.emit()
