"""Sending packets out, and merging those that come back."""

from collections.abc import Sequence
from pathlib import Path

from storyjudge import Merge
from storyjudge.model.wording import counted
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import label
from storyjudge_app.widgets.dialogs import FormDialog
from storyjudge_app.widgets.tables import LazyTable

_RETURNED_FILES = "Packets and workbooks (*.storyjudge *.xlsx)"


def write_packets(shell: Shell, task: str, *, workbooks: bool = False) -> None:
    noun = "workbook" if workbooks else "packet"
    if folder := shell.ask_folder(f"A folder for the {noun}s"):
        shell.write(
            f"Writing {noun}s",
            lambda project, progress: project.tasks.write_packets(task, folder, progress, workbooks=workbooks),
            lambda paths: shell.tell(f"Wrote {counted(len(paths), noun)} to {folder}. Send each judge their own."),
        )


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

    if paths := paths or shell.ask_files("Merge returned packets", _RETURNED_FILES):
        shell.write(
            "Reading the packets",
            lambda project, progress: project.tasks.preview_merge(*paths, progress=progress),
            preview,
            in_worker=False,
        )
