"""A table's first rows, under the role that each column is given."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QTableWidget, QTableWidgetItem, QWidget

from storyjudge import Project, StoryjudgeError
from storyjudge.model.imports import AmbiguousReading, TablePreview
from storyjudge.model.problems import WrongEncoding
from storyjudge.model.wording import tidy
from storyjudge_app.importing.steps import ask_what_it_cannot_tell, without_options
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import Choice, column, label

_MOST_COLUMNS = 300  # Any further ones keep the roles that were proposed.
_CELL_CHARACTERS = 60

Look = Callable[..., TablePreview | None]  # Takes the project and an import's options.


def look_first(
    shell: Shell, look: Look, seen: Callable[[TablePreview | None, dict[str, Any]], object], **options: Any
) -> None:
    """`seen` gets the preview, and whatever had to be asked before the file could be read at all."""

    def work(project: Project, _: object) -> TablePreview | None:
        try:
            return look(project, **options)
        except (WrongEncoding, AmbiguousReading):
            raise
        except StoryjudgeError:
            return None  # The import itself will say what is wrong, and where.

    def failed(error: Exception) -> None:
        ask_what_it_cannot_tell(shell, error, lambda more: look_first(shell, look, seen, **options | more))

    shell.write("Reading the file", work, lambda preview: seen(preview, options), failed, in_worker=False)


class RolePreview(QWidget):
    changed = Signal()  # By the user.

    def __init__(self) -> None:
        super().__init__()
        self.table, self.remark = QTableWidget(), label(wrap=True)
        self.table.setAccessibleName("The first rows")
        self.table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.setTabKeyNavigation(False)
        self.table.setShowGrid(False)
        self.table.setWordWrap(False)
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(column((self.table, 1), self.remark))
        self.choices: dict[str, Choice] = {}
        self.is_edited = False
        self._proposed: dict[str, str] = {}
        self._rows: list[dict[str, str]] = []

    @property
    def roles(self) -> dict[str, str]:
        return self._proposed | {name: choice.value for name, choice in self.choices.items()}

    def columns_for(self, role: str) -> list[str]:
        return [name for name, given in self.roles.items() if given == role]

    def shows(self, preview: TablePreview) -> bool:
        return (preview.roles, preview.rows) == (self.roles, self._rows)

    def fill(self, preview: TablePreview) -> None:
        names = list(preview.roles)[:_MOST_COLUMNS]
        self._proposed, self._rows, self.choices, self.is_edited = preview.roles, preview.rows, {}, False
        self.table.clear()
        self.table.setColumnCount(len(names))
        self.table.setRowCount(1 + len(preview.rows))
        self.table.setHorizontalHeaderLabels(names)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        for at, name in enumerate(names):
            self.choices[name] = choice = Choice(f"Role of {name}", {"Not used": "", **preview.offered})
            choice.setMinimumContentsLength(max(map(len, ["Not used", *preview.offered])) * 3 // 4)
            choice.choose(preview.roles[name])
            choice.on_change(self._edited)
            self.table.setCellWidget(0, at, choice)
            self.table.setColumnWidth(at, choice.sizeHint().width() + 4)
            self.table.setRowHeight(0, choice.sizeHint().height() + 4)
            for number, row in enumerate(preview.rows, 1):
                self.table.setItem(number, at, QTableWidgetItem(tidy(row[name][:_CELL_CHARACTERS])))
        self._dim_unused()
        self.say(preview)

    def say(self, preview: TablePreview) -> None:
        self.remark.setText(without_options(preview.remark))
        self.remark.setProperty("role", "trouble" if preview.is_doubtful else "")
        self.remark.style().polish(self.remark)

    def _edited(self) -> None:
        self.is_edited = True
        self._dim_unused()
        self.changed.emit()

    def _dim_unused(self) -> None:
        for at, choice in enumerate(self.choices.values()):
            for number in range(1, self.table.rowCount()):
                if cell := self.table.item(number, at):
                    cell.setFlags(Qt.ItemFlag.ItemIsEnabled if choice.value else Qt.ItemFlag.NoItemFlags)
