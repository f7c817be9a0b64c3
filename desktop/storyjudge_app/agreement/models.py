"""Saying which of a task's judges are models."""

from storyjudge import Project
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import Checklist, label
from storyjudge_app.widgets.dialogs import FormDialog


def mark_models(shell: Shell, name: str) -> None:
    task, judges = shell.project.tasks.get(name), shell.project.tasks.judges(name)
    models = Checklist("Models")
    models.offer(judges, filter(task.is_model, judges))

    def save() -> None:
        ticked = models.ticked()

        def mark(project: Project, _: object) -> None:
            project.tasks.mark_models(name, *ticked)
            project.tasks.unmark_models(name, *(judge for judge in judges if judge not in ticked))

        shell.write("Marking the models", mark, lambda _: shell.go("Agreement", task=name))

    dialog = FormDialog(shell.window, "Models among the judges", "Save", save)
    about = "Tick the judges that are models. Their answers stay out of agreement, disputes and gold unless you ask."
    dialog.form.addRow(label(about, wrap=True))
    dialog.form.addRow(models)
    dialog.open()
