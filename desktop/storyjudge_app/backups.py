"""Backing up as the work goes on, and going back to a backup."""

from collections.abc import Callable
from pathlib import Path

from storyjudge import StoryjudgeError
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import label
from storyjudge_app.widgets.dialogs import FormDialog
from storyjudge_app.widgets.tables import LazyTable


def back_up_if_due(shell: Shell) -> None:
    def failed(error: Exception) -> None:
        shell.fail(StoryjudgeError(f"No backup was made. {error}") if isinstance(error, StoryjudgeError) else error)

    if shell.opened:
        shell.read(
            shell,
            lambda project, progress: project.backups.make_if_due(progress),
            lambda _: None,
            failed,
            lane="work",
            in_worker=True,
        )


def back_up(shell: Shell) -> None:
    shell.write("Backing up", lambda project, progress: f"Backed up to {project.backups.make(progress=progress)}.")


def restore_backup(shell: Shell, reopen: Callable[[Path], object]) -> None:
    backups, table = shell.project.backups.all(), LazyTable("Backups")
    if not backups:
        shell.tell("There are no backups yet. One is made every half hour in which judgments or gold change.")
        return

    def restored(kept: Path) -> None:
        reopen(shell.project.path)  # Every screen must forget what it knew.
        shell.tell(f"Restored. The project as it was is now the backup {kept.name}.")

    def restore() -> None:
        path = backups[table.row].path
        shell.write("Restoring", lambda project, progress: project.backups.restore(path, progress), restored)

    dialog = FormDialog(shell.window, "Restore a backup", "Restore", restore)
    advice = (
        "Articles, runs, gold and imported judgments go back to how they were. All that judges have answered stays. "
        "The project as it is now is backed up first, so this can be undone."
    )
    dialog.form.addRow(label(advice, "muted", wrap=True))
    dialog.form.addRow(table)
    table.fill(
        {"Made": 20, "Reason": 0},
        len(backups),
        lambda at: [f"{backups[at].made.astimezone():%Y-%m-%d %H:%M:%S}", backups[at].occasion],
    )
    table.entered_row.connect(lambda _: dialog.accept())
    dialog.open()
