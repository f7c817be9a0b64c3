"""Removing a wrong import, or a selection of articles."""

from storyjudge import Removal, Selection
from storyjudge.model.selection import EVERYTHING
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import Choice, label
from storyjudge_app.widgets.dialogs import FormDialog


def remove_articles(shell: Shell, listed: Selection) -> None:
    options: dict[str, tuple[Selection, int | None]] = {}
    if listed != EVERYTHING:
        options["Those that the search and filters show"] = listed, None
    for number, made, files, left in (row.cells for row in reversed(shell.project.articles.imports().rows)):
        if left:
            options[f"Import {number}: {files}, of {made} UTC"] = EVERYTHING, int(str(number))
    which, effects = Choice("Remove", options or {"Those that are listed": (listed, None)}), label(wrap=True)
    effects.setMinimumHeight(6 * effects.fontMetrics().lineSpacing())

    def show(removal: Removal) -> None:
        effects.setText(str(removal))
        dialog.confirm.setEnabled(bool(removal.keys))

    def preview() -> None:
        selection, number = which.value
        dialog.confirm.setEnabled(False)
        effects.setText("Looking for what depends on them…")
        shell.read(
            effects,
            lambda project, _: project.articles.preview_removal(selection, of_import=number),
            show,
            lambda error: effects.setText(str(error)),
            lane="figures",
        )

    def remove() -> None:
        selection, number = which.value
        shell.write(
            "Removing articles",
            lambda project, progress: project.articles.remove(selection, of_import=number, progress=progress),
            lambda removal: shell.tell(" ".join(str(removal).splitlines())),
        )

    dialog = FormDialog(shell.window, "Remove articles", "Back up and remove", remove)
    dialog.form.addRow("Remove", which)
    dialog.form.addRow(effects)
    dialog.setMinimumWidth(620)
    which.on_change(preview)
    preview()
    dialog.open()
