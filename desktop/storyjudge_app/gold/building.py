"""Asking how to turn a task's judgments into gold."""

from PySide6.QtWidgets import QCheckBox

from storyjudge import Collection, StoryjudgeError
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import Choice, label, line_edit, spin_box
from storyjudge_app.widgets.dialogs import FormDialog

_RULES = {
    "Automatic: majority, or Dawid-Skene for a crowd": "auto",
    "Majority": "majority",
    "At least so many judges": "at-least",
    "Unanimous": "unanimous",
    "Dawid-Skene: weigh each judge by reliability": "dawid-skene",
}


def build_gold(shell: Shell, chosen: str | None = None) -> None:
    tasks = {task.name: task for task in reversed(shell.project.tasks.all())}
    if not tasks:
        shell.fail(StoryjudgeError("There are no tasks to build gold from. Create one under Judge."))
        return
    name, task, rule = line_edit("Name", "gold"), Choice("Task", tasks), Choice("Rule", _RULES)
    least, question = spin_box("Judges needed", 2, 1), Choice("It will hold")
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
        labels = {f"Labels: {asked.text}": number for number, asked in enumerate(task.value.questions, 1)}
        question.offer({f"{task.value.kind.plural.capitalize()}, as judged": None} | labels)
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
    dialog.form.addRow(label("An adjudicator's answer wins. A name in use gets a new version.", "muted", wrap=True))
    least.valueChanged.connect(lambda _: preview())
    question.on_change(preview)
    models.toggled.connect(lambda _: preview())
    if chosen:
        task.choose(tasks[chosen])
    task.on_change(adapt)
    rule.on_change(adapt)
    adapt()
    dialog.open()
