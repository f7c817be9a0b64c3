"""Extending a task, sending items back, and copying, renaming or deleting it."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox

from storyjudge import Selection
from storyjudge.kinds.ways.task import Task
from storyjudge.model.wording import counted
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import Choice, label, spin_box, text_box, unused_name
from storyjudge_app.widgets.dialogs import FormDialog, ask_text
from storyjudge_app.widgets.filters import Filters


def extend_task(shell: Shell, task: Task) -> None:
    others = [run.name for run in shell.project.runs.all() if task.kind.can_pool(run.kind)]
    others = [name for name in reversed(others) if name not in task.setup.runs]
    source = Choice("From", {f"The run {name}": [name] for name in others if task.setup.runs} | {"As before": []})
    filters, size = Filters(shell, stacked=True), spin_box("How many", 0, 0)
    size.setSpecialValueText("All that are new")
    filters.refresh()
    filters.show_selection(Selection(**task.setup.plan.get("selection", {})))

    def extend() -> None:
        runs, selection, wanted = source.value, filters.selection(), size.value() or None
        shell.write(
            "Adding items",
            lambda project, progress: project.tasks.extend(
                task.name, runs, selection=selection, size=wanted, progress=progress
            ),
            lambda added: shell.tell(
                f"Added {counted(added, 'item')} to {task.name}." if added else f"Nothing is new for {task.name}."
            ),
        )

    dialog = FormDialog(shell.window, f"Add items to {task.name}", "Add", extend)
    dialog.form.addRow(label("The task gets the items that it lacks. All answers stay.", "muted", wrap=True))
    for caption, editor in (("From", source), ("Articles", filters), ("How many", size)):
        dialog.form.addRow(caption, editor)
    dialog.form.setRowVisible(source, source.count() > 1)
    dialog.open()


def send_back(shell: Shell, task: str, items: Sequence[str] = ()) -> None:
    """These items, or else all that are in dispute."""
    message = text_box("Message")

    def sent(changed: Task) -> None:
        rounds = changed.course.rounds
        shell.tell(f"Round {len(rounds) + 1} has {counted(len(rounds[-1].items), 'item')}. Write new packets for it.")

    def send() -> None:
        said = message.toPlainText()
        shell.write(
            "Sending items back",
            lambda project, _: project.tasks.reopen(task, items, disputed=not items, message=said),
            sent,
        )

    what = counted(len(items), "item") if items else "the disputed items"
    effect = "Each judge sees your message and their own earlier answer, never another's. Agreement is kept by round."
    dialog = FormDialog(shell.window, f"Send {what} back", "Send back", send)
    dialog.form.addRow(label(effect, "muted", wrap=True))
    dialog.form.addRow("Message", message)
    dialog.open()


def copy_task(shell: Shell, task: str) -> None:
    def copy(name: str) -> None:
        shell.write(
            "Copying the task",
            lambda project, _: project.tasks.copy(task, name),
            lambda made: shell.go("Judge", task=made.name),
        )

    name = unused_name(task, (one.name for one in shell.project.tasks.all()))
    ask_text(shell.window, f"Copy {task}, without its answers", "Name", "Copy", copy, name)


def rename_task(shell: Shell, task: str) -> None:
    def rename(name: str) -> None:
        shell.go("Judge", task=shell.project.tasks.rename(task, name).name)

    ask_text(shell.window, f"Rename {task}", "New name", "Rename", rename, task)


def close_or_open(shell: Shell, task: Task) -> None:
    closed = not task.course.closed
    said = "is closed to judges. Late packets still merge." if closed else "is open again."
    shell.write(
        "Changing the task",
        lambda project, _: project.tasks.close(task.name, closed),
        lambda _: shell.tell(f"{task.name} {said}"),
        in_worker=False,
    )


def delete_task(shell: Shell, task: str) -> None:
    answers_too = QCheckBox("Delete it even if it has answers")

    def delete() -> None:
        with_answers = answers_too.isChecked()
        shell.write(
            "Deleting the task",
            lambda project, _: project.tasks.delete(task, with_answers=with_answers),
            lambda backup: shell.tell(f"Deleted {task}. The backup {backup.name} still has it."),
        )

    dialog = FormDialog(shell.window, f"Delete {task}", "Delete", delete)
    dialog.form.addRow(label("The project is backed up first. Gold that was built from the task stays.", wrap=True))
    dialog.form.addRow(answers_too)
    dialog.open()
