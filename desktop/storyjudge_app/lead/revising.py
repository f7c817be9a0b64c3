"""Revising a task's questions and guidelines."""

from storyjudge.kinds.ways.task import Task
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import label, line_edit, text_box
from storyjudge_app.widgets.dialogs import FormDialog

_MOST_LABELS = 12


def revise_task(shell: Shell, task: Task) -> None:
    guidelines = text_box("Guidelines", task.guidelines)
    names = [
        {option.label: line_edit(option.label, option.label) for option in q.options[:_MOST_LABELS]}
        for q in task.questions
    ]
    wordings = [line_edit("Question", question.text) for question in task.questions]
    another = line_edit("New question", hint="Is it news?   or   Desk? = Home, World")
    additions = [line_edit("More labels", hint="More labels, with commas between") for _ in task.questions]

    def save() -> None:
        tasks = shell.project.tasks
        for number, (wording, edits, more) in enumerate(zip(wordings, names, additions, strict=True), 1):
            renames = {old: edit.text() for old, edit in edits.items() if edit.text() != old}
            added = list(filter(str.strip, more.text().split(",")))
            tasks.revise(task.name, question=number, reword=wording.text(), rename=renames, add_labels=added)
            # Saved: if a later question is refused, a second try must not do this again.
            names[number - 1] = {edit.text(): edit for edit in edits.values()}
            more.clear()
        tasks.revise(task.name, guidelines=guidelines.toPlainText(), add_question=another.text().strip())
        shell.written.emit()

    dialog = FormDialog(shell.window, "Revise the task", "Save", save)
    dialog.form.addRow(
        label(
            "Answers already given stand, under the new names. Packets already sent do not change.", "muted", wrap=True
        )
    )
    for wording, edits, more in zip(wordings, names, additions, strict=True):
        dialog.form.addRow(label("Question", "heading"), wording)
        for old, edit in edits.items():
            dialog.form.addRow(label(old), edit)
        dialog.form.addRow("Add", more)
    if task.takes_questions:
        dialog.form.addRow(label("New question", "heading"), another)
    dialog.form.addRow("Guidelines", guidelines)
    dialog.resize(640, 480)
    dialog.open()
