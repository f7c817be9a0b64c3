"""Any result: its sentence, its tables and charts, and the way to the items behind each row."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QWidget

from storyjudge import Report, StoryjudgeError, Table
from storyjudge.model.results import Case, Chart, Correction, cell_text
from storyjudge_app.analyses import Analysis
from storyjudge_app.jobs import Lane, Work
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import button, column, label, panel, row
from storyjudge_app.widgets.cases import CasesDialog
from storyjudge_app.widgets.chart_view import ChartView
from storyjudge_app.widgets.tables import LazyTable

_TABLE_FILES = "CSV (*.csv);;Excel (*.xlsx);;Markdown (*.md);;LaTeX (*.tex)"
_CHART_FILES = "PNG (*.png);;SVG (*.svg);;PDF (*.pdf)"
_CHART_TABS = {"pairs": "Pairs of judges", "confusion": "Label by label", "curve": "Curve", "rounds": "Rounds"}


def _tab_names(charts: Sequence[Chart]) -> list[str]:
    """Short ones, unless those would be the same, as for the charts of a scheme's fields."""
    short = [_CHART_TABS.get(chart.key, "Chart") for chart in charts]
    return [name if short.count(name) == 1 else chart.title for name, chart in zip(short, charts, strict=True)]


class ResultView(QWidget):
    _source: tuple[Analysis, Lane]

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self.result: Report | None = None
        self.correct: Callable[[list[Correction]], object] | None = None
        self.summary, self._notes = label(role="lead", wrap=True), label(role="muted", wrap=True)
        self.tables, self.charts = QTabWidget(), QTabWidget()
        self.tables.setCornerWidget(button("Export", self._export_table, "export-variant", "quiet"))
        self.charts.setCornerWidget(button("Export", self._export_chart, "export-variant", "quiet"))
        self._body = panel(row((self.tables, 8), (self.charts, 5), spacing=14))
        self.setLayout(column(self.summary, (self._body, 100), self._notes, None, spacing=10))
        self.say("")

    def load(
        self, title: str, work: Work, done: Callable[[Report], object] | None = None, lane: Lane = "figures"
    ) -> None:
        def loaded(result: Report) -> None:
            self.show_result(result)
            if done:
                done(result)

        self.say(f"{title}…")
        self._source = analysis, _ = Analysis(work), lane
        self._shell.read(self, analysis.figures, loaded, self._failed, title=title, lane=lane, in_worker=True)

    def _failed(self, error: Exception) -> None:
        self.say(str(error))
        if not isinstance(error, StoryjudgeError):
            raise error

    def say(self, message: str) -> None:
        """Show a sentence and nothing else."""
        self._shell.jobs.drop(self)
        self.result = None
        self.summary.setText(message)
        self._notes.clear()
        self._body.hide()

    def show_result(self, result: Report) -> None:
        self.result = result
        self.summary.setText(result.summary)
        self._notes.setText(" ".join(result.notes))
        self._refill(self.tables, [(table.title, self._table_page(table)) for table in result.tables])
        views = [ChartView(self._shell, chart) for chart in result.charts]
        self._refill(self.charts, list(zip(_tab_names(result.charts), views, strict=True)))
        self._body.show()

    @staticmethod
    def _refill(tabs: QTabWidget, pages: Sequence[tuple[str, QWidget]]) -> None:
        kept = tabs.tabText(tabs.currentIndex())
        while old := tabs.widget(0):
            tabs.removeTab(0)
            old.deleteLater()
        for title, page in pages:
            tabs.addTab(page, title)
            if title == kept:
                tabs.setCurrentWidget(page)
        tabs.setVisible(bool(pages))

    def _table_page(self, table: Table) -> QWidget:
        view, hint = LazyTable(table.title), ""
        view.ensurePolished()
        view.show_table(table)
        if table.has_items:
            hint = "Click a row for the items behind it."
            view.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
            view.clicked.connect(lambda index: self._open(table, index.row()))
            view.entered_row.connect(partial(self._open, table))
        page = panel(column((view, 1), label(f"{table.note} {hint}".strip(), "muted", wrap=True), spacing=4))
        page.setFocusProxy(view)
        return page

    def _open(self, table: Table, at: int) -> None:
        line = table.rows[at]

        def opened(cases: Sequence[Case]) -> None:
            title = " and ".join(cell_text(cell) for cell in line.cells[: 2 if table.key in ("pairs", "tests") else 1])
            if cases:
                CasesDialog(self, self._shell, title, cases, self.correct).open()
            else:
                self._shell.tell(f"There is nothing to look at behind “{title}”.")

        if line.behind:
            analysis, lane = self._source
            gather = partial(analysis.cases, table.key, at)
            self._shell.read(self.tables, gather, opened, title="Gathering the items", lane=lane, in_worker=True)

    def _export_table(self) -> None:
        if result := self.result:
            key = result.tables[self.tables.currentIndex()].key
            self._shell.export(
                "Export the table", key, _TABLE_FILES, lambda _, path: result.save(path, key), in_worker=False
            )

    def _export_chart(self) -> None:
        """On white in either theme, as a paper needs it."""
        if self.result:
            result, chart = self.result, self.result.charts[self.charts.currentIndex()]

            def save(_: object, path: Path) -> None:
                result.save(path, chart.key)

            self._shell.export("Export the chart", chart.key, _CHART_FILES, save, in_worker=False)
