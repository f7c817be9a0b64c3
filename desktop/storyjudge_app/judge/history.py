"""All that was said in a task, and choosing between answers that conflict."""

from storyjudge import StoryjudgeError, Table
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import label, line_edit
from storyjudge_app.widgets.dialogs import FormDialog
from storyjudge_app.widgets.tables import LazyTable


def show_history(shell: Shell, task: str) -> None:
    def show(table: Table) -> None:
        view, search, rows = LazyTable("History"), line_edit("Search", hint="Search"), table.records()

        def narrow(text: str) -> None:
            words = text.casefold().split()
            found = [row for row in rows if all(word in " ".join(row.values()).casefold() for word in words)]
            view.show_records({"Title": 0, "Judge": 10, "Answer": 0, "Note": 16, "State": 11, "Time (UTC)": 18}, found)

        dialog = FormDialog(shell.window, table.title, "Close", lambda: None)
        dialog.dismiss.hide()
        dialog.form.addRow(search)
        dialog.form.addRow(view)
        search.textChanged.connect(narrow)
        narrow("")
        dialog.resize(shell.window.size() * 0.9)
        dialog.open()

    shell.write("Reading the history", lambda project, _: project.tasks.history(task), show)


def settle_conflicts(shell: Shell, task: str) -> None:
    def show(table: Table) -> None:
        view, rows = LazyTable("Conflicts"), table.records()
        if not rows:
            shell.tell("No conflict is left.")
            return

        def keep() -> None:
            if view.row < 0:
                raise StoryjudgeError("Choose an answer.")
            item, judge, choice = (rows[view.row][name] for name in ("Item", "Judge", "Choice"))
            shell.write(
                "Keeping the answer",
                lambda project, _: project.tasks.resolve(task, item, judge, choice),
                lambda _: settle_conflicts(shell, task),
            )

        dialog = FormDialog(shell.window, table.title, "Keep this answer", keep)
        advice = (
            "These judges answered one item differently in two copies. Neither answer counts until you choose one, or "
            "the judge answers again in a new packet. The other stays in the history."
        )
        dialog.dismiss.setText("Later")
        dialog.form.addRow(label(advice, wrap=True))
        dialog.form.addRow(view)
        view.show_records({"Title": 0, "Judge": 10, "Answer": 0, "Note": 16}, rows)
        view.entered_row.connect(lambda _: dialog.accept())
        dialog.resize(int(shell.window.width() * 0.85), 420)
        dialog.open()

    shell.write("Finding the conflicts", lambda project, _: project.tasks.conflicts(task), show)
