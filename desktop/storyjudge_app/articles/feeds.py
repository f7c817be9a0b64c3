"""Following feeds: the dialog, and the timer."""

from collections.abc import Callable
from hashlib import blake2b

from PySide6.QtCore import QObject, QTimer

from storyjudge import Project, StoryjudgeError
from storyjudge_app import preferences
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import Choice, button, label, line_edit, row, spin_box
from storyjudge_app.widgets.dialogs import FormDialog
from storyjudge_app.widgets.tables import LazyTable
from storyjudge_engine.progress import Progress


class Poller(QObject):
    """Its timer is this user's preference, not the project's, so that a project from someone else never goes online."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell, self.timer = shell, QTimer(self)
        self.timer.timeout.connect(self.poll)
        self._polling = False

    def _key(self, name: str) -> str:
        return f"feeds/{blake2b(bytes(self._shell.project.path), digest_size=8).hexdigest()}-{name}"

    @property
    def minutes(self) -> int:
        return int(preferences.get(self._key("minutes"), "0"))

    @property
    def run(self) -> str:
        return preferences.get(self._key("run"))

    def set(self, minutes: int, run: str) -> None:
        preferences.put(self._key("minutes"), str(minutes))
        preferences.put(self._key("run"), run)
        self.restart()

    def restart(self) -> None:
        self.timer.stop()
        self._polling = False
        if self._shell.opened and self.minutes and self._shell.project.feeds.all():
            self.timer.start(self.minutes * 60_000)

    def poll(self) -> None:
        run = self.run

        def work(project: Project, progress: Progress) -> str:
            counts = project.feeds.poll(progress)
            updated = run and project.update_again(run, progress)
            registers = project.register.update_all(progress)
            said = counts.summary, updated, *registers, *counts.refusals[:2], *counts.notes[:2]
            return " ".join(map(str, filter(None, said)))

        def ended(outcome: str | Exception) -> None:
            self._polling = False
            self._shell.fail(outcome) if isinstance(outcome, Exception) else self._shell.tell(outcome)

        if not self._polling:
            self._polling = True
            self._shell.write("Checking the feeds", work, ended, ended)


class FeedsDialog(FormDialog):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window, "Feeds", "Check now", self._poll)
        poller = shell.findChild(Poller)
        assert poller
        self._shell, self._poller = shell, poller
        self.address, self.table = (
            line_edit("Address", hint="The address of an RSS or Atom feed: https://…"),
            LazyTable("Feeds"),
        )
        self.minutes = spin_box("How often to check", poller.minutes, 0, 1440)
        self.minutes.setSpecialValueText("only when asked")
        self.minutes.setPrefix("every ")
        self.minutes.setSuffix(" minutes")
        runs = (run.name for run in shell.project.runs.all() if "extends" in run.provenance.settings)
        self.run = Choice("Then update")
        self.run.offer({"No run": ""} | {name: name for name in runs}, poller.run)
        self.minutes.valueChanged.connect(lambda _: self._keep())
        self.run.on_change(self._keep)
        adding = (
            button("Add", lambda: self._change(self._add)),
            button("Add a list (OPML)", lambda: self._change(self._add_file)),
        )
        self.form.addRow(row((self.address, 1), *adding, button("Remove", lambda: self._change(self._remove))))
        self.form.addRow(self.table)
        self.form.addRow(
            row(label("Check for news"), self.minutes, label("and add it to the stories of"), self.run, None)
        )
        self.dismiss.setText("Close")
        self.resize(820, 420)
        self._change(lambda: None)

    def open(self) -> None:
        super().open()
        self.address.setFocus()

    def _keep(self) -> None:
        self._poller.set(self.minutes.value(), self.run.value)

    def _change(self, step: Callable[[], object]) -> None:
        try:
            step()
        except StoryjudgeError as error:
            self.complain(error)
        else:
            self.problem.hide()
            self.table.show_table(self._shell.project.feeds.table())
            self._poller.restart()

    def _add(self) -> None:
        if self.address.text().strip():
            self._shell.project.feeds.add(self.address.text())
            self.address.clear()

    def _add_file(self) -> None:
        if path := self._shell.ask_file("A list of feeds", "OPML (*.opml *.xml)"):
            skipped: list[str] = []
            self._shell.project.feeds.add(path, skipped=skipped.append)
            if skipped:
                self.table.show_table(self._shell.project.feeds.table())
                self._poller.restart()
                raise StoryjudgeError("\n".join(skipped[:10]))

    def _remove(self) -> None:
        feeds = self._shell.project.feeds
        if self.table.row >= 0:
            feeds.remove(feeds.all()[self.table.row].url)

    def _poll(self) -> None:
        self._add()
        self._poller.restart()
        self._poller.poll()
