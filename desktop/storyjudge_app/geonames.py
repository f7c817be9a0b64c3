"""Adding villages to the gazetteer."""

from functools import partial
from pathlib import Path

from shiboken6 import isValid

from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import button, label
from storyjudge_app.widgets.dialogs import FormDialog, confirm
from storyjudge_app.widgets.tables import LazyTable
from storyjudge_engine.places import geonames
from storyjudge_engine.progress import Progress

_ADVICE = (
    "The gazetteer has towns of 500 people or more. For villages, download a country's file, such as NG.zip, from "
    "download.geonames.org/export/dump and add it here. Places and events then use it in all your projects."
)


class GeoNamesDialog(FormDialog):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window, "GeoNames files", "Add a file…", self._add)
        self._shell, self.table = shell, LazyTable("GeoNames files")
        self._files: list[geonames.AddedFile] = []
        self.remove = button("Remove", self._ask_to_remove)
        self.buttons.insertWidget(0, self.remove)
        self.dismiss.setText("Close")
        self.form.addRow(label(_ADVICE, wrap=True))
        self.form.addRow(self.table)
        self.resize(640, 380)
        self._fill()

    def accept(self) -> None:
        """It stays open, to show the new file or what was wrong with it."""
        self._add()

    def _fill(self) -> None:
        files = self._files = geonames.added()
        self.table.fill(
            {"Name": 0, "Places": 11, "Countries": 9, "Version": 10},
            len(files),
            lambda at: [files[at].name, files[at].places, files[at].countries, files[at].digest],
        )
        self.remove.setEnabled(bool(files))

    def _add(self) -> None:
        if path := self._shell.ask_file("A file from GeoNames", "GeoNames files (*.zip *.txt)"):
            self.problem.hide()
            self._shell.write(f"Adding {path.name}", partial(_add, path), self._added, self._failed)

    def _added(self, report: str) -> None:
        self._shell.tell(report)
        if isValid(self):
            self._fill()

    def _failed(self, error: Exception) -> None:
        (self.complain if isValid(self) else self._shell.fail)(error)

    def _ask_to_remove(self) -> None:
        name = self._files[self.table.row].name

        def remove() -> None:
            geonames.remove(name)
            self._fill()

        confirm(
            self, "Remove a GeoNames file", f"Remove {name}? Runs that used it keep their places.", "Remove", remove
        )


def _add(path: Path, _: object, progress: Progress) -> str:
    return geonames.add(path, progress).report
