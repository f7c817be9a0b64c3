"""Choosing a detector, its settings and its articles."""

from dataclasses import replace

from PySide6.QtWidgets import QFormLayout, QFrame, QScrollArea

from storyjudge import Collection, StoryjudgeError
from storyjudge.model.wording import counted
from storyjudge_app.articles.importing import import_articles
from storyjudge_app.cluster import scheduler
from storyjudge_app.detect.histogram import Histogram
from storyjudge_app.explore.fitting import TITLE as FIT_TITLE
from storyjudge_app.explore.fitting import FitDialog
from storyjudge_app.importing import import_run
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import Choice, button, column, label, line_edit, panel, row, unused_name
from storyjudge_app.widgets.dialogs import ask_text
from storyjudge_app.widgets.filters import Filters
from storyjudge_app.widgets.screen import Screen
from storyjudge_app.widgets.settings_form import SettingsForm
from storyjudge_app.widgets.tables import LazyTable
from storyjudge_engine.detectors.dominant.peaks import coverage_peaks
from storyjudge_engine.detectors.stories.settings import STORIES
from storyjudge_engine.registry import DETECTORS

_PEAKS = 5


class DetectScreen(Screen):
    form: SettingsForm

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.detector = Choice(
            "Detector",
            {name.replace("-", " ").capitalize(): found for name, found in DETECTORS.items()},
            lambda detector: detector.summary,
        )
        self.preset, self.name = Choice("Saved settings"), line_edit("Name of the run")
        self.filters, self.runs = Filters(shell, stacked=True), LazyTable("Runs")
        self._summary, self._count = label(role="lead", wrap=True), label(role="muted", wrap=True)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self.histogram, self.peaks = Histogram(), Choice("Suggested timeframe")
        self.histogram.picked.connect(self._pick_days)
        self.peaks.on_change(lambda: self._pick_days(*self.peaks.value))
        self._runs: list[Collection] = []
        self.start = button("Run", self._run, "play", "primary")
        self.fit = button(FIT_TITLE, self._fit, "tune")
        self.detector.on_change(self._show_detector)
        self.preset.on_change(lambda: self.form.set_values(self.preset.value or {}))
        self.filters.changed.connect(self._count_articles)
        self.name.returnPressed.connect(self._run)
        self.runs.doubleClicked.connect(lambda index: self._explore(index.row()))
        self.runs.entered_row.connect(self._explore)
        choices = QFormLayout()
        choices.addRow("Detector", row((self.detector, 1), self.fit))
        choices.addRow("Settings", row((self.preset, 1), button("Save these settings", self._save_preset)))
        left = column(choices, self._summary, (self._scroll, 1))
        starting = column(
            *(row(label("Articles", "heading"), (self._count, 1)), self.filters, self.histogram, self.peaks),
            *(label("Name of the run", "heading"), row((self.name, 1), self.start)),
            margin=14,
        )
        right = column(panel(starting, "card"), label("Runs so far", "heading"), (self.runs, 1))
        heading = row(
            label("Detect", "title"), None, button("Import another system's run", lambda: import_run(shell), "import")
        )
        self.set_content(column(heading, (row((left, 6), (right, 5), spacing=20), 1)))
        self.setFocusProxy(self.name)
        self._show_detector()

    def refresh(self) -> None:
        project = self.shell.project
        if not project.articles.count():
            self.advise(
                "radar",
                "No articles yet",
                "A detector finds stories, events and more in your articles.",
                ("Import articles", lambda: import_articles(self.shell)),
            )
            return
        self._runs = project.runs.all()[::-1]
        table = self.shell.project.runs.table()
        self.runs.show_table(replace(table, rows=table.rows[::-1]))
        self.filters.refresh()
        self._count_articles()
        self.shell.read(self.histogram, lambda project, _: project.articles.days(), self._show_days)
        try:
            values = self.form.values()
        except StoryjudgeError:
            return  # What is being typed matters more than a newer list of runs.
        self._show_detector()
        self.form.set_values(values)

    def _show_detector(self) -> None:
        project, detector = self.shell.project, self.detector.value
        self._summary.setText(detector.summary)
        self.fit.setVisible(detector is STORIES)
        self.form = SettingsForm(project, detector)
        self._scroll.setWidget(self.form)
        self.preset.offer({"Default settings": {}} | project.presets.all(detector.name))
        if not self.name.isModified():
            self.name.setText(unused_name(detector.name, (run.name for run in self._runs)))

    def _show_days(self, counts: dict[str, int]) -> None:
        self.histogram.show_days(counts)
        peaks = {
            f"Peak of coverage: {first} to {last}": (first, last) for first, last in coverage_peaks(counts, _PEAKS)
        }
        self.peaks.offer({"All days, or choose a peak of coverage": ("", "")} | peaks)
        self.peaks.setVisible(bool(peaks))

    def _pick_days(self, since: str, until: str) -> None:
        self.filters.since.setText(since)
        self.filters.until.setText(until)
        self.histogram.show_chosen(since, until)

    def _count_articles(self) -> None:
        try:
            selection = self.filters.selection()
        except StoryjudgeError as error:
            self._count.setText(str(error))
            return
        self.histogram.show_chosen(selection.since, selection.until)
        self.shell.read(
            self._count, lambda project, _: counted(project.articles.count(selection), "article"), self._count.setText
        )

    def _save_preset(self) -> None:
        def save(name: str) -> None:
            self.shell.project.presets.save(self.detector.value.name, name, self.form.values())
            self.enter()

        ask_text(self, "Save these settings", "Name", "Save", save)

    def _fit(self) -> None:
        try:
            FitDialog(self.shell, settings=self.form.values(), selection=self.filters.selection()).open()
        except StoryjudgeError as error:
            self.shell.fail(error)

    def _run(self) -> None:
        if not self.start.isEnabled():
            return
        try:
            detector, values, selection = self.detector.value.name, self.form.values(), self.filters.selection()
            name = self.shell.project.runs.check_new_name(self.name.text())
        except StoryjudgeError as error:
            self.shell.fail(error)
            return

        def done(run: Collection) -> None:
            self.start.setEnabled(True)
            if self.isVisible():
                self.shell.go("Explore", run=run.name)
            self.shell.tell(run)

        def failed(error: Exception) -> None:
            self.start.setEnabled(True)
            self.shell.fail(error)

        address = scheduler()
        self.start.setEnabled(False)
        self.name.setModified(False)
        self.shell.write(
            f"Running {detector}",
            lambda project, progress: project.detect(
                detector, name, values, selection=selection, scheduler=address, progress=progress
            ),
            done,
            failed,
        )

    def _explore(self, at: int) -> None:
        self.shell.go("Explore", run=self._runs[at].name)
