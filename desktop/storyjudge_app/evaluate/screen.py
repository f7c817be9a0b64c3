"""Scoring, comparing and tuning."""

from functools import partial
from typing import Any, NamedTuple

from PySide6.QtWidgets import QDoubleSpinBox, QListView, QTabWidget

from storyjudge import Collection, StoryjudgeError
from storyjudge.kinds import Kind
from storyjudge.kinds.clustering import CLUSTERING
from storyjudge.model.results import Correction
from storyjudge_app.evaluate.audit import AuditPage
from storyjudge_app.evaluate.tolerances import TolerancesBar
from storyjudge_app.evaluate.tuning import TuningPage
from storyjudge_app.importing import import_run
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import Checklist, Choice, button, column, label, panel, row, show_tab, spin_box
from storyjudge_app.widgets.result_view import ResultView
from storyjudge_app.widgets.screen import Screen

_POOL_RULES = {
    "Automatic": "auto",
    "The majority decides": "majority",
    "Two must say yes": "at-least-2",
    "All must agree": "unanimous",
}


class _Register(NamedTuple):
    """In the place of a run's name."""

    kind: str
    accepted_only: bool = False


class EvaluateScreen(Screen):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.gold, self.run, self.rivals = Choice("Gold"), Choice("Run"), Checklist("Runs to compare")
        self.task, self.rule = Choice("Task"), Choice("When judges differ", _POOL_RULES)
        self.beta, self.cutoff = (
            QDoubleSpinBox(minimum=0.1, maximum=10, singleStep=0.5, decimals=1),
            spin_box("How many of the top to score", 10, 1, 1000),
        )
        self.beta.setValue(1)
        self.beta.setAccessibleName("Weight of recall")
        self.beta.setToolTip("The beta of an added F-beta column. Above 1, misses cost more. Below 1, false finds do.")
        self._ranked = panel(row(label("Score the top"), self.cutoff))
        self.rule.setMinimumContentsLength(18)
        self.rivals.setFlow(QListView.Flow.LeftToRight)
        self.rivals.setWrapping(True)
        self.rivals.setSpacing(3)
        self.rivals.setFixedHeight(self.fontMetrics().height() * 2 + 24)
        self.tolerances = TolerancesBar()
        self.scores, self.comparison, self.pool, self.tuning = (
            ResultView(shell),
            ResultView(shell),
            ResultView(shell),
            TuningPage(shell, self.tolerances),
        )
        self.scores.correct = self._correct
        self.tabs = QTabWidget()
        self.tabs.addTab(
            panel(
                column(
                    row(label("Run"), (self.run, 1), label("Weight of recall"), self.beta, self._ranked, None, None),
                    (self.scores, 1),
                )
            ),
            "Score",
        )
        self.tabs.addTab(panel(column(self.rivals, (self.comparison, 1))), "Compare")
        self.tabs.addTab(self.tuning, "Tune")
        self.tabs.addTab(
            panel(
                column(
                    row(label("Task"), (self.task, 1), label("When judges differ"), self.rule, None, None),
                    (self.pool, 1),
                )
            ),
            "Judges' verdicts",
        )
        self.audits = AuditPage(shell)
        self.tabs.addTab(self.audits, "Audit")
        self.tolerances.changed.connect(self._measure)
        self.gold.on_change(self._offer_runs)
        for choice in (self.run, self.task, self.rule):
            choice.on_change(self._measure)
        for signal in (
            self.tabs.currentChanged,
            self.rivals.itemChanged,
            self.beta.valueChanged,
            self.cutoff.valueChanged,
        ):
            signal.connect(lambda _: self._measure())
        heading = row(
            *(label("Evaluate", "title"), label("against"), (self.gold, 1), None),
            button("Import a run", partial(import_run, shell, "Evaluate"), "import"),
            button("Write a report", self._report, "file-document-outline"),
        )
        self.set_content(column(heading, self.tolerances, (self.tabs, 1), spacing=4))
        self.setFocusProxy(self.gold)

    def refresh(
        self, gold: str | None = None, run: str | None = None, register: str | None = None, tab: str = ""
    ) -> None:
        project = self.shell.project
        if not project.runs.all() and not project.golds.all():
            self.advise(
                *("chart-bar", "Nothing to evaluate yet", "Run a detector, or import another system's output."),
                ("Go to Detect", partial(self.shell.go, "Detect")),
                ("Import a run", partial(import_run, self.shell, "Evaluate")),
            )
            return
        golds = {found.reference: found for found in reversed(project.golds.all())}
        self.gold.offer(
            {**golds, "No gold": False}, golds.get(gold or "") or (self.gold.value or next(iter(golds.values()), False))
        )
        pooled = (task for task in reversed(project.tasks.all()) if task.accepting)
        self.task.offer({task.name: task.name for task in pooled})
        self.audits.refresh()
        if register:
            self.tabs.setCurrentIndex(0)
        self._offer_runs(_Register(register) if register else run)
        show_tab(self.tabs, tab)

    def _offer_runs(self, new: str | _Register | None = None) -> None:
        project = self.shell.project
        gold: Collection | None = self.gold.value or None
        kind = gold.kind if gold else CLUSTERING  # Only stories can be measured without one.
        is_reference = bool(gold and project.golds.is_reference(gold.reference))

        def fits(other: Kind) -> bool:
            return other == kind or (is_reference and bool(other.event_form))

        kinds = {run.name: run.kind for run in reversed(project.runs.all()) if fits(run.kind)}
        names = list(kinds)
        self.tolerances.setVisible(is_reference)
        offered: dict[str, str | _Register] = {}
        for kept in (register.kind for register in project.register.all() if fits(register.kind)):
            caption = f"The register of {kept.name}"
            offered |= {caption: _Register(kept.name), f"{caption}, accepted only": _Register(kept.name, True)}
        runs = {name: name for name in names}
        offered = {**offered, **runs} if is_reference else {**runs, **offered}
        self.run.offer(offered, new if new in offered.values() else None)
        ticked = [name for name in names if name in (new, *self.rivals.ticked())]
        self.rivals.offer(
            names, ticked if len(ticked) > 1 else [name for name in names if kinds[name] == kinds[names[0]]][:2]
        )
        self._ranked.setVisible(kind.has_cutoff)
        self.tuning.show_gold(gold)
        self._measure()

    def _measure(self) -> None:
        gold = self.gold.value.reference if self.gold.value else None
        run, rivals, task, rule = self.run.value, self.rivals.ticked(), self.task.value, self.rule.value
        try:
            tolerances = self.tolerances.value()
        except StoryjudgeError as error:
            for view in (self.scores, self.comparison):
                view.say(str(error))
            return
        options: dict[str, Any] = {"beta": self.beta.value(), "cutoff": self.cutoff.value(), "tolerances": tolerances}
        match self.tabs.currentIndex():
            case 0 if isinstance(run, _Register):
                options = {"beta": self.beta.value(), "tolerances": tolerances, "accepted_only": run.accepted_only}
                self.scores.load(
                    "Scoring",
                    lambda project, progress: project.register.of(run.kind).compare(
                        gold or "", progress=progress, **options
                    ),
                )
            case 0 if run:
                self.scores.load(
                    "Scoring", lambda project, progress: project.evaluate(run, gold, progress=progress, **options)
                )
            case 0:
                self.scores.say("No run has found what this gold holds. Make one under Detect, or import one.")
            case 1 if gold and len(rivals) > 1:
                self.comparison.load(
                    "Comparing",
                    lambda project, progress: project.compare(rivals, gold, tolerances=tolerances, progress=progress),
                )
            case 1:
                self.comparison.say("Choose a gold, and tick at least two runs.")
            case 3 if task:
                self.pool.load(
                    "Counting the votes", lambda project, progress: project.pool(task, rule, progress=progress)
                )
            case 3:
                self.pool.say("This needs a task in which judges said yes or no to what some runs found.")
            case 4:
                self.audits.measure()

    def _correct(self, corrections: list[Correction]) -> None:
        name = self.gold.value.reference

        def saved(gold: Collection) -> None:
            self.enter(gold=gold.reference)
            self.shell.tell(f"Saved {gold.reference}. {name} stays as it was.")

        self.shell.write("Correcting the gold", lambda project, _: project.golds.correct(name, corrections), saved)

    def _report(self) -> None:
        if path := self.shell.ask_to_save("Write a report", "report.html", "HTML (*.html)"):
            self.shell.write(
                "Writing the report",
                lambda project, progress: project.report(path, progress=progress),
                lambda _: self.shell.tell(f"Wrote {path}."),
            )
