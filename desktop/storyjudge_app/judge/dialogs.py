"""Revising a task, and merging packets."""

from collections.abc import Sequence
from pathlib import Path

from storyjudge import Merge
from storyjudge.kinds.ways.task import Task
from storyjudge_app.shell import PROJECT_FILES, Shell
from storyjudge_app.widgets.basics import label, line_edit, text_box
from storyjudge_app.widgets.dialogs import FormDialog
from storyjudge_app.widgets.tables import LazyTable

_MOST_LABELS = 12


def revise_task(shell: Shell, task: Task) -> None:
    guidelines = text_box("Guidelines", task.guidelines)
    names = [
        {option.label: line_edit(option.label, option.label) for option in q.options[:_MOST_LABELS]}
        for q in task.questions
    ]
    additions = [line_edit("More labels", hint="More labels, with commas between") for _ in task.questions]

    def save() -> None:
        tasks = shell.project.tasks
        tasks.revise(task.name, guidelines=guidelines.toPlainText())
        for number, (edits, more) in enumerate(zip(names, additions, strict=True), 1):
            renames = {old: edit.text() for old, edit in edits.items() if edit.text() != old}
            tasks.revise(
                task.name, rename=renames, add_labels=list(filter(str.strip, more.text().split(","))), question=number
            )
            # Saved: if a later question is refused, a second try must not do this again.
            names[number - 1] = {edit.text(): edit for edit in edits.values()}
            more.clear()
        shell.written.emit()

    dialog = FormDialog(shell.window, "Revise the task", "Save", save)
    dialog.form.addRow(
        label(
            "Answers already given stand, under the new names. Packets already sent do not change.", "muted", wrap=True
        )
    )
    for question, edits, more in zip(task.questions, names, additions, strict=True):
        dialog.form.addRow(label(question.text, "heading", wrap=True))
        for old, edit in edits.items():
            dialog.form.addRow(label(old), edit)
        dialog.form.addRow("Add", more)
    dialog.form.addRow("Guidelines", guidelines)
    dialog.resize(640, 480)
    dialog.open()


def merge_packets(shell: Shell, paths: Sequence[Path] = ()) -> None:
    def preview(merge: Merge) -> None:
        table = LazyTable("What the merge would change")
        dialog = FormDialog(
            shell.window,
            "Merge packets",
            "Merge",
            lambda: shell.write("Merging", lambda project, _: project.tasks.apply_merge(merge), in_worker=False),
        )
        advice = "These files hold nothing new." if merge.is_empty else "The project is backed up first."
        dialog.form.addRow(label(" ".join([*merge.remarks(), advice]), "muted", wrap=True))
        dialog.form.addRow(table)
        table.show_table(merge.table())
        dialog.confirm.setEnabled(not merge.is_empty)
        dialog.resize(720, 360)
        dialog.open()
        dialog.confirm.setFocus()

    if paths := paths or shell.ask_files("Merge returned packets", PROJECT_FILES):
        shell.write(
            "Reading the packets",
            lambda project, progress: project.tasks.preview_merge(*paths, progress=progress),
            preview,
            in_worker=False,
        )
