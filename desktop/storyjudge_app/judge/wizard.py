"""Making a task, in four steps."""

import secrets
from typing import Any

from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QTabWidget, QWidget

from storyjudge import Scheme, StoryjudgeError
from storyjudge.kinds import CLUSTERING, Kind
from storyjudge.kinds.ways import task_class
from storyjudge.kinds.ways.task import Task
from storyjudge_app.lead.preview import TaskPreview
from storyjudge_app.schemes.editor import SchemeEditor
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import (
    Checklist,
    Choice,
    button,
    column,
    kind_caption,
    label,
    line_edit,
    panel,
    row,
    spin_box,
    text_box,
    unused_name,
)
from storyjudge_app.widgets.dialogs import FormDialog
from storyjudge_app.widgets.filters import Filters

_SAMPLES = {
    "All": "all",
    "The top of each run": "top",
    "At random": "random",
    "Favour those with more articles": "weighted",
    "Equally from each run": "stratified",
}
_ORDERS = {"Shuffled": "shuffled", "Likeliest first, learning from each answer": "likeliest"}
_LAST_STEP = 3
_PROPOSALS = "That is quicker, but draws their answers together.\nThe agreement and the data card will say so."


class TaskWizard(FormDialog):
    def __init__(self, shell: Shell, run: str | None = None, scheme: str | None = None) -> None:
        super().__init__(shell.window, "New task", "Create", lambda: None)
        self._shell, project = shell, shell.project
        self._runs = project.runs.all()
        start = project.runs.get(run) if run else self._runs[-1] if self._runs else None
        # Judges see the task's name, so the suggestion does not come from the run's.
        self.name = line_edit("Name", unused_name("Review", (task.name for task in project.tasks.all())))
        self.kind = Choice("What to judge", explain=lambda kind: kind.description)
        self._offer_kinds(project.schemes.kind(scheme) if scheme else start.kind if start else CLUSTERING)
        self._revise = button("Revise…", lambda: self._edit_scheme(self.kind.value.name))
        self._kind_row = panel(row((self.kind, 1), self._revise, button("New scheme…", self._edit_scheme)))
        self._kind_row.setAccessibleName("What to judge")
        self.proposals = QCheckBox("Judges start from the run's proposals")
        self._about_runs, self._about_proposals = label(role="muted"), label(_PROPOSALS, "muted")
        self.runs, self.way, self.filters = (
            Checklist("From these runs"),
            Choice("Way of judging"),
            Filters(shell, stacked=True),
        )
        self.sample, self.sample_size = Choice("Sample", _SAMPLES), spin_box("Sample size", 100, 1)
        self.lone, self.empty = (
            QCheckBox("Include stories of one article"),
            QCheckBox("Add blank forms where no run found anything"),
        )
        self.questions, self.guidelines = text_box("Questions"), text_box("Guidelines")
        self.judges, self.overlap = (
            line_edit("Judges", hint="Ana, Ben, Chi; or nobody, to let anyone judge"),
            spin_box("Judges for each item", 0, 0),
        )
        self.overlap.setSpecialValueText("All")
        self.checks, self.check_count = (
            Choice("Test judges with answers from"),
            spin_box("Number of check items", 10, 1),
        )
        self.training, self.training_count = (
            Choice("Train judges with answers from"),
            spin_box("Number of training items", 5, 1),
        )
        self.order, self.preview = Choice("Order", _ORDERS), TaskPreview(shell)
        self._seed = secrets.randbits(31)  # So that the task is the one that was previewed.
        self.carry_over = QCheckBox("Keep answers that these judges gave to the same items in other tasks")
        self.carry_over.setChecked(True)
        self.runs.setMaximumHeight(84)
        self.questions.setMaximumHeight(70)
        self.guidelines.setMinimumHeight(270)
        hint = label(
            "One a line. “Is it news?” is answered yes or no.\n"
            "“How big? = 1..5” is a scale, and “Desk? = Home, World” a choice.",
            "muted",
        )
        self.steps, self._forms = QTabWidget(), list[QFormLayout]()
        self._step(
            "1  What",
            self.name,
            self._kind_row,
            self.runs,
            self._about_runs,
            self.proposals,
            self._about_proposals,
            self.way,
            self.filters,
            self.sample,
            self.sample_size,
            self.lone,
            self.empty,
        )
        self._step("2  Questions", self.questions, hint, self.guidelines)
        known = self.training, self.training_count, self.checks, self.check_count
        self._step("3  Who", self.judges, self.overlap, self.order, *known, self.carry_over)
        self.steps.addTab(self.preview, "4  Preview")
        self._only_with_questions = self.questions, hint
        self.form.addRow(self.steps)
        self._back = button("Back", lambda: self.steps.setCurrentIndex(self.steps.currentIndex() - 1))
        self.buttons.insertWidget(2, self._back)
        self.steps.currentChanged.connect(self._show_step)
        self.kind.on_change(self._offer_runs)
        self.runs.itemChanged.connect(lambda _: self._offer_ways())
        self.way.on_change(self._adapt)
        self.sample.on_change(self._adapt)
        self.checks.on_change(self._adapt)
        self.training.on_change(self._adapt)
        self.filters.refresh()
        self._offer_runs(start.name if start and not scheme else "")
        self.resize(940, 600)

    def open(self) -> None:
        super().open()
        self._show_step(0)

    def _step(self, title: str, *editors: QWidget) -> None:
        form = QFormLayout()
        for editor in editors:
            form.addRow("Articles" if editor is self.filters else editor.accessibleName(), editor)
        self._forms.append(form)
        self.steps.addTab(panel(column(form, None)), title)

    def _show_step(self, at: int) -> None:
        self._back.setEnabled(at > 0)
        self.confirm.setText("Create" if at == _LAST_STEP else "Next")
        (self.name, self.confirm, self.judges, self.confirm)[at].setFocus()
        self.name.selectAll()
        self.problem.hide()
        if at == _LAST_STEP:
            try:
                self.preview.show_plan(self._plan())
            except StoryjudgeError as error:
                self.complain(error)

    def _offer_kinds(self, chosen: Kind) -> None:
        """The team's own come first."""
        kinds = sorted(self._shell.project.schemes.kinds().values(), key=lambda kind: not kind.scheme)
        self.kind.offer({kind_caption(kind): kind for kind in kinds}, chosen)

    def _edit_scheme(self, name: str = "") -> None:
        def saved(scheme: Scheme) -> None:
            self._offer_kinds(self._shell.project.schemes.kind(scheme.name))
            self._offer_runs(*(self.runs.ticked() if name else ()))
            self.confirm.setFocus()

        SchemeEditor(self._shell, name, saved, parent=self).open()

    def _offer_runs(self, *ticked: str) -> None:
        kind: Kind = self.kind.value
        self.runs.offer([run.name for run in self._runs if kind.can_pool(run.kind)], ticked)
        golds = {gold.name: gold.name for gold in self._shell.project.golds.all() if gold.kind == kind}
        self.checks.offer({"No check items": None} | golds)
        self.training.offer({"No training": None} | golds)
        self.questions.setPlainText("" if kind.is_label else kind.question)
        self._offer_ways()

    def _offer_ways(self) -> None:
        kind: Kind = self.kind.value
        ways = [task_class(kind, way) for way in (kind.ways if self.runs.ticked() else kind.ways_without_runs)]
        self.way.offer({way.explanation: way for way in ways})
        self._adapt()

    def _adapt(self) -> None:
        kind, way = self.kind.value, self.way.value or Task
        if not self.guidelines.document().isModified():
            self.guidelines.setPlainText(way.default_guidelines(kind))
        shown: dict[QWidget, bool] = dict.fromkeys(self._only_with_questions, way.takes_questions)
        shown |= dict.fromkeys((self.checks, self.training, self.overlap, self.carry_over), way.is_item_by_item)
        can_propose = bool(kind.scheme) and any(
            run.kind == kind and run.name in self.runs.ticked() for run in self._runs
        )
        self.proposals.setChecked(can_propose and self.proposals.isChecked())
        self._revise.setVisible(bool(kind.scheme))
        self._about_runs.setText(
            "Judges get the articles or stories of these runs."
            if self.runs.ticked()
            else "With no run ticked, judges get plain articles."
        )
        self.questions.setPlaceholderText("None is needed: the scheme's fields are asked." if kind.scheme else "")
        shown |= dict.fromkeys((self.proposals, self._about_proposals), can_propose)
        shown |= {
            self.runs: bool(self.runs.count()),
            self._about_runs: bool(kind.scheme and self.runs.count()) and not can_propose,
            self.sample_size: self.sample.value != "all",
            self.lone: kind.least_articles > 1 and way.is_item_by_item,
            self.check_count: way.is_item_by_item and bool(self.checks.value),
            self.training_count: way.is_item_by_item and bool(self.training.value),
            self.order: way.takes_questions and not self.runs.ticked(),
            self.empty: way.takes_blanks and bool(self.runs.ticked()),
        }
        for editor, visible in shown.items():
            next(form for form in self._forms if form.indexOf(editor) >= 0).setRowVisible(editor, visible)

    def _plan(self) -> dict[str, Any]:
        way = self.way.value or Task
        asks = way.takes_questions
        return {
            "runs": self.runs.ticked(),
            "kind": self.kind.value.name,
            "way": way.way,
            "proposals": self.proposals.isChecked(),
            "selection": self.filters.selection(),
            "sample": self.sample.value,
            "size": None if self.sample.value == "all" else self.sample_size.value(),
            "min_articles": 1 if self.lone.isChecked() and self.kind.value.least_articles else None,
            "with_empty": self.empty.isChecked() and way.takes_blanks,
            "questions": list(filter(str.strip, self.questions.toPlainText().splitlines())) if asks else [],
            "guidelines": self.guidelines.toPlainText(),
            "judges": self.judges.text().replace(";", ",").split(","),
            "overlap": (way.is_item_by_item and self.overlap.value()) or None,
            "checks": self.checks.value if way.is_item_by_item else None,
            "check_count": self.check_count.value(),
            "training": self.training.value if way.is_item_by_item else None,
            "training_count": self.training_count.value(),
            "order": self.order.value if asks and not self.runs.ticked() else "shuffled",
            "seed": self._seed,
            "carry_over": self.carry_over.isChecked(),
        }

    def accept(self) -> None:
        if self.steps.currentIndex() < _LAST_STEP:
            self.steps.setCurrentIndex(self.steps.currentIndex() + 1)
            return
        shell, name = self._shell, self.name.text()

        def created(task: Task) -> None:
            shell.jobs.drop(self.preview)
            QDialog.accept(self)
            shell.written.emit()
            shell.go("Judge", task=task.name)
            shell.tell(shell.project.tasks.describe(task.name))

        try:
            plan = self._plan()
        except Exception as error:
            self.complain(error)
            return
        shell.read(
            self,
            lambda project, progress: project.tasks.create(name, progress=progress, **plan),
            created,
            self.complain,
            title="Creating the task",
            lane="work",
            in_worker=True,
        )

    def reject(self) -> None:
        self._shell.jobs.drop(self)
        self._shell.jobs.drop(self.preview)
        super().reject()
