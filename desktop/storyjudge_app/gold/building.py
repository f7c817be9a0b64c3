"""Asking how to turn a task's judgments into gold."""

from PySide6.QtWidgets import QCheckBox

from storyjudge import Collection, StoryjudgeError
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import Choice, label, line_edit, spin_box
from storyjudge_app.widgets.dialogs import FormDialog

_RULES = {
    "Automatic": "auto",
    "The majority decides": "majority",
    "A set number must agree": "at-least",
    "All must agree": "unanimous",
    "Reliable judges count for more": "dawid-skene",
}
_ABOUT_RULES = {
    "auto": "The majority decides, but in a crowd, reliable judges count for more.",
    "majority": "The answer with the most votes is taken. A tie stays open.",
    "at-least": "An answer is taken if it has as many votes as you ask for.",
    "unanimous": "An item on which any judge differs stays open.",
    "dawid-skene": "The Dawid-Skene method. It needs several judges for each item.",
}


def build_gold(shell: Shell, chosen: str | None = None) -> None:
    tasks = {task.name: task for task in reversed(shell.project.tasks.all())}
    if not tasks:
        shell.fail(StoryjudgeError("There are no tasks to build gold from. Create one under Judge."))
        return
    name, task = line_edit("Name", "gold"), Choice("From the task", tasks)
    rule = Choice("When judges differ", _RULES, _ABOUT_RULES.__getitem__)
    least, question = spin_box("Votes needed", 2, 1), Choice("What to keep")
    models = QCheckBox("Count the answers of models too")
    basis = label(wrap=True)
    basis.setMinimumHeight(5 * basis.fontMetrics().lineSpacing())

    def rule_name() -> str:
        return f"at-least-{least.value()}" if rule.value == "at-least" else str(rule.value)

    def preview() -> None:
        arguments, number, with_models = (task.value.name, rule_name()), question.value, models.isChecked()
        basis.setText("Counting the votes…")
        shell.read(
            basis,
            lambda project, _: project.golds.preview(*arguments, question=number, with_models=with_models),
            lambda said: basis.setText("\n".join(said)),
            lambda error: basis.setText(str(error)),
            lane="figures",
            in_worker=True,
        )

    def adapt() -> None:
        labels = {f"Only the answers to “{asked.text}”": number for number, asked in enumerate(task.value.questions, 1)}
        question.offer({f"The {task.value.kind.plural}, as judged": None} | labels)
        dialog.form.setRowVisible(question, len(labels) > 1)
        dialog.form.setRowVisible(models, bool(task.value.models))
        dialog.form.setRowVisible(least, rule.value == "at-least")
        preview()

    def built(gold: Collection) -> None:
        shell.go("Gold", gold=gold.reference)
        shell.tell(gold)

    def start() -> None:
        arguments = task.value.name, shell.project.golds.check_new_name(name.text()), rule_name()
        number, with_models = question.value, models.isChecked()
        shell.write(
            "Building gold",
            lambda project, progress: project.golds.build(
                *arguments, question=number, with_models=with_models, progress=progress
            ),
            built,
        )

    dialog = FormDialog(shell.window, "Build gold", "Build", start)
    for editor in (name, task, rule, least, question):
        dialog.form.addRow(editor.accessibleName(), editor)
    dialog.form.addRow("", models)
    dialog.form.addRow(basis)
    about = "A dispute that was settled keeps its ruling. If the name is in use, this becomes its next version."
    dialog.form.addRow(label(about, "muted", wrap=True))
    least.valueChanged.connect(lambda _: preview())
    question.on_change(preview)
    models.toggled.connect(lambda _: preview())
    if chosen:
        task.choose(tasks[chosen])
    task.on_change(adapt)
    rule.on_change(adapt)
    adapt()
    dialog.open()
