"""How far a task's judges agree, and the way to their disputes."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from storyjudge import Project
from storyjudge.kinds.ways.disputes import Docket
from storyjudge.model.fields import POINT
from storyjudge.model.model_marks import DEFAULT_EPSILON, EPSILONS
from storyjudge_app import preferences
from storyjudge_app.agreement.adjudication import AdjudicationView
from storyjudge_app.agreement.models import mark_models
from storyjudge_app.gold.building import build_gold
from storyjudge_app.importing import import_judgments
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import Choice, button, column, label, line_edit, panel, row
from storyjudge_app.widgets.result_view import ResultView
from storyjudge_app.widgets.screen import Screen


class AgreementScreen(Screen):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.task, self.question, self.view = Choice("Task"), Choice("Question"), ResultView(shell)
        self.adjudicator = line_edit("Adjudicator", preferences.get("adjudicator", "Adjudicator"), "Your name")
        self.adjudicator.setMaximumWidth(130)
        self.adjudicator.setToolTip("Your rulings on disputes are recorded under this name.")
        for choice in (self.task, self.question):
            choice.setMinimumContentsLength(6)  # With large text, they give way to the buttons.
        self.disputes = button("Disputes", self._adjudicate, "scale-balance", "primary")
        self.task.on_change(self._show_task)
        self.question.on_change(self._measure)
        self.with_models, self.people = (
            QCheckBox("Count the models as judges"),
            Choice("Who the human judges are", EPSILONS),
        )
        self.people.choose(DEFAULT_EPSILON)
        self.with_models.clicked.connect(lambda: self._show_task())
        self.people.on_change(self._measure)
        self._model_options = panel(
            row(label("Could a model replace a person? The people are"), self.people, self.with_models, None)
        )
        heading = row(
            *(label("Agreement", "title"), (self.task, 1), (self.question, 1), None),
            button("Mark models", lambda: mark_models(shell, self.task.value), "robot-outline"),
            *(label("Settle as", "muted"), self.adjudicator, self.disputes),
            button("Build gold", lambda: build_gold(shell, self.task.value), "star-outline"),
        )
        self.set_content(column(heading, self._model_options, (self.view, 1), spacing=12))
        self.setFocusProxy(self.disputes)

    def refresh(self, task: str | None = None, adjudicate: bool = False) -> None:
        if tasks := self.shell.project.tasks.all():
            self.task.offer({found.name: found.name for found in reversed(tasks)}, task)
            self._show_task()
            if adjudicate:
                self._adjudicate()
        else:
            self.advise(
                *(
                    "handshake-outline",
                    "No judgments yet",
                    "Agreement needs a task in which two judges answer the same items.",
                ),
                ("Go to Judge", partial(self.shell.go, "Judge")),
                ("Import judgments", partial(import_judgments, self.shell)),
            )

    def _show_task(self) -> None:
        task = self.shell.project.tasks.get(self.task.value)
        asked = {question.text: question.id for question in task.questions} | {
            f.label: f.name for f in task.fields if f not in POINT
        }
        self.question.offer(({"The whole answer": ""} if task.fields else {}) | asked)
        self._model_options.setVisible(bool(task.models))
        with_models = self.with_models.isChecked()
        self.question.setVisible(len(asked) > 1)
        self._measure()
        self.disputes.setText("Disputes")

        def count(project: Project, _: object) -> tuple[int, int]:
            work = project.tasks.adjudication(
                task.name, "anyone", project.tasks.disputes(task.name, with_models=with_models)
            )
            return len(work.open_disputes()), len(work.disputes)

        self.shell.read(self.disputes, count, self._count, lane="figures", in_worker=True)

    def _measure(self) -> None:
        name, asked = self.task.value, self.question.value or None
        with_models, epsilon = self.with_models.isChecked(), self.people.value
        self.view.load(
            "Measuring agreement",
            lambda project, progress: project.agreement(
                name, question=asked, with_models=with_models, epsilon=epsilon, progress=progress
            ),
        )

    def _count(self, counts: tuple[int, int]) -> None:
        left, total = counts
        self.disputes.setText(f"Disputes: {left:,} of {total:,} open" if total else "No disputes")
        self.disputes.setEnabled(bool(total))

    def _adjudicate(self) -> None:
        name, who = self.task.value, self.adjudicator.text().strip() or "Adjudicator"
        preferences.put("adjudicator", who)
        with_models = self.with_models.isChecked()

        def show(disputes: Docket) -> None:
            if disputes:
                view = AdjudicationView(self.shell, self.shell.project.tasks.adjudication(name, who, disputes), who)
                view.left.connect(self.hand_back)
                self.shell.tell("")
                self.take_over(view)

        self.shell.read(
            self.adjudicator,
            lambda project, _: project.tasks.disputes(name, with_models=with_models),
            show,
            title="Finding the disputes",
        )
