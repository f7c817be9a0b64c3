"""The items behind a figure, each with its articles."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from storyjudge.model.results import Case, Cell, Correction
from storyjudge.model.wording import counted
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.article_list import ArticlePane
from storyjudge_app.widgets.basics import button, column, label, panel, row, splitter
from storyjudge_app.widgets.dialogs import confirm
from storyjudge_app.widgets.tables import LazyTable

_DETAIL_LINES = 6


class CasesDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        shell: Shell,
        title: str,
        cases: Sequence[Case],
        correct: Callable[[list[Correction]], object] | None = None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(parent.window().size() * 0.92)
        self._shell, self._cases, self._correct = shell, cases, correct
        self._corrections: dict[int, Correction] = {}
        self.table, self.pane, self._detail = LazyTable("Items"), ArticlePane(), label(wrap=True)
        self.fix, self.save = button("", self._toggle), button("", self._save, role="primary")
        self.table.moved.connect(self._show)
        self.table.entered_row.connect(lambda _: self._toggle())
        right = panel(column(row((self._detail, 1), self.fix), (self.pane, 1)))
        heading = row(
            label(title, "title"),
            label(counted(len(cases), "item"), "muted"),
            None,
            self.save,
            button("Close", self.reject),
        )
        self.setLayout(column(heading, (splitter((self.table, 5), (right, 6)), 1), margin=14))
        self.fix.hide()
        self._fill(0)
        self.table.setFocus()

    def _fill(self, current: int) -> None:
        def cells(at: int) -> list[Cell]:
            case = self._cases[at]
            mark = "✓ " * (at in self._corrections)
            return [mark + case.heading(self._shell.project.articles.get), case.detail.partition("\n")[0]]

        self.table.fill({"Item": 0, "Details": 0}, len(self._cases), cells, current)
        self.save.setText(f"Save {counted(len(self._corrections), 'correction')} as a new version")
        self.save.setVisible(bool(self._corrections))

    def _show(self, at: int) -> None:
        case = self._cases[at]
        lines = case.detail.split("\n")
        self._detail.setText("\n".join(lines[:_DETAIL_LINES] + ["…"] * (len(lines) > _DETAIL_LINES)))
        self.pane.show_groups(self._shell.project, case.articles, case.marks)
        self.fix.setVisible(bool(case.fix and self._correct))
        if case.fix:
            self.fix.setText(
                "Keep the gold as it is" if at in self._corrections else f"The gold is wrong: {case.fix.says.lower()}"
            )

    def _toggle(self) -> None:
        at = self.table.row
        if self._correct and (fix := self._cases[at].fix) and not self._corrections.pop(at, None):
            self._corrections[at] = fix
        self._fill(at)

    def _save(self) -> None:
        if self._correct:
            self._correct(list(self._corrections.values()))
        self.accept()

    def reject(self) -> None:
        if self._corrections:
            unsaved = f"You have not saved {counted(len(self._corrections), 'correction')}."
            confirm(self, self.windowTitle(), unsaved, "Discard", super().reject)
        else:
            super().reject()
