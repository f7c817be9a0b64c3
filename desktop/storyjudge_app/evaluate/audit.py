"""Auditing runs of stories: their scores from a sample, with no gold."""

from PySide6.QtWidgets import QDoubleSpinBox, QListView, QWidget

from storyjudge.model.audit_chains import DEFAULT_MARGIN, MARGINS, forecast
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import Checklist, Choice, button, column, label, line_edit, row, unused_name
from storyjudge_app.widgets.dialogs import FormDialog
from storyjudge_app.widgets.result_view import ResultView


def _margin_box() -> QDoubleSpinBox:
    box = QDoubleSpinBox(minimum=MARGINS[0], maximum=MARGINS[1], singleStep=0.01, decimals=2, prefix="± ")
    box.setValue(DEFAULT_MARGIN)
    box.setAccessibleName("F1 to within")
    return box


class AuditPage(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._names = shell, list[str]()
        self.task, self.runs, self.view = Choice("Audit"), Checklist("Runs to score"), ResultView(shell)
        self.runs.setFlow(QListView.Flow.LeftToRight)
        self.runs.setWrapping(True)
        self.runs.setSpacing(3)
        self.runs.setFixedHeight(self.fontMetrics().height() * 2 + 24)
        self._judge = button("Judge", lambda: shell.go("Judge", task=self.task.value), "gavel")
        self._top_up = button("Top up", self._ask_top_up, "plus-box-multiple-outline")
        self._new = button("New audit", self._ask_new, "plus")
        self.task.on_change(self._show_task)
        self.runs.itemChanged.connect(lambda _: self.measure())
        heading = row(label("Audit"), (self.task, 1), self._judge, self._top_up, None, self._new)
        self.setLayout(column(heading, self.runs, (self.view, 1)))

    def refresh(self) -> None:
        project = self._shell.project
        self._names = [run.name for run in reversed(project.runs.all()) if run.kind.has_members]
        self.task.offer({task.name: task.name for task in reversed(project.tasks.all()) if task.setup.audited})
        self._new.setEnabled(bool(self._names))
        for widget in (self._judge, self._top_up, self.runs):
            widget.setEnabled(bool(self.task.value))
        self._offer_runs(self.runs.ticked())

    def _offer_runs(self, ticked: list[str]) -> None:
        own = self._shell.project.tasks.get(self.task.value).setup.runs if self.task.value else ()
        self.runs.offer(self._names, [*own, *ticked])

    def _show_task(self) -> None:
        self._offer_runs([])
        self.measure()

    def measure(self) -> None:
        task, runs = self.task.value, self.runs.ticked()
        if not task:
            self.view.say("An audit scores a run of stories without a gold, from questions about a sample of articles.")
        elif not runs:
            self.view.say("Tick the runs to score.")
        else:
            self.view.load("Scoring", lambda project, _: project.audit(task, runs))

    def _ask_new(self) -> None:
        shell = self._shell
        name = line_edit("Name", unused_name("Audit", (task.name for task in shell.project.tasks.all())))
        run, margin = Choice("Run", {name: name for name in self._names}), _margin_box()
        judges = line_edit("Judges", hint="Ana, Ben; or nobody, to let anyone judge")
        effort = label(forecast(margin.value()), "muted", wrap=True)
        margin.valueChanged.connect(lambda value: effort.setText(forecast(value)))

        def create() -> None:
            task, names = name.text(), list(filter(str.strip, judges.text().replace(";", ",").split(",")))
            plan = {"runs": [run.value], "margin": margin.value(), "judges": names, "overlap": 1 if names else None}
            shell.write(
                "Creating the audit",
                lambda project, progress: project.tasks.create(task, way="audit", progress=progress, **plan),
                lambda made: shell.go("Judge", task=made.name),
            )

        dialog = FormDialog(shell.window, "New audit", "Create", create)
        for editor in (name, run, judges, margin):
            dialog.form.addRow(editor.accessibleName(), editor)
        dialog.form.addRow(effort)
        dialog.open()

    def _ask_top_up(self) -> None:
        shell, task, runs, margin = self._shell, self.task.value, self.runs.ticked(), _margin_box()
        margin.setMinimum(0)
        margin.setSpecialValueText("As it is")
        margin.setValue(0)

        def done(message: str) -> None:
            shell.tell(message)
            self.measure()

        def top_up() -> None:
            wanted = margin.value() or None
            shell.write(
                "Topping up the audit",
                lambda project, progress: project.tasks.top_up(task, runs, margin=wanted, progress=progress),
                done,
            )

        dialog = FormDialog(shell.window, "Top up the audit", "Top up", top_up)
        dialog.form.addRow(label("Add the questions that the ticked runs need. Answers so far stand.", wrap=True))
        dialog.form.addRow(margin.accessibleName(), margin)
        dialog.open()
