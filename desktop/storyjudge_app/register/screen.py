"""The register of events: keeping it up to date, and passing it on."""

from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMenu, QPushButton

from storyjudge import Project, Register, StoryjudgeError
from storyjudge.model.wording import counted
from storyjudge_app import preferences
from storyjudge_app.lead.packets import merge_packets
from storyjudge_app.register import exchange
from storyjudge_app.register.briefing import ask_for_briefing
from storyjudge_app.register.desk import RegisterDesk
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import Choice, button, column, kind_caption, label, line_edit, row
from storyjudge_app.widgets.screen import Screen

_RETRY_MILLISECONDS = 300


class RegisterScreen(Screen):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.desk, self.kind, self.count = RegisterDesk(shell), Choice("Register of"), label(role="muted")
        owner = shell.project.packet_judge
        self.name = line_edit("I am", owner or preferences.get("judge"), "Your name")
        self.name.setReadOnly(bool(owner))
        self.name.setFixedWidth(8 * self.fontMetrics().height())
        self.name.textChanged.connect(lambda _: self._rename())
        self.name.returnPressed.connect(self.desk.setFocus)
        self.count.setMinimumWidth(1)
        self.update_now = button("", self._update, "update")
        self.update_now.setVisible(not owner)
        self._is_refilling = self._is_refill_due = False
        self._later = QTimer(self, singleShot=True, interval=_RETRY_MILLISECONDS)
        self._later.timeout.connect(self._load)
        self.kind.on_change(self.refresh)
        self.desk.stepped.connect(self._stepped)
        self.desk.name_wanted.connect(self._ask_for_name)
        briefing = button("Briefing…", lambda: ask_for_briefing(shell, self.kind.value))
        heading = row(
            *(label("Register", "title"), self.kind, (self.count, 1)),
            *(label("I am"), self.name, self.update_now, briefing, self._more()),
        )
        self.set_content(column(heading, (self.desk, 1)))
        self.setFocusProxy(self.desk)

    def _more(self) -> QPushButton:
        shell, more = self.shell, button("More", lambda: None)
        menu = QMenu(more)
        menu.addAction("Export…", lambda: exchange.export(shell, self.kind.value, self.desk.shown_filter))
        menu.addAction("History of all the events…", lambda: self.desk.show_history(None))
        if not shell.project.packet_judge:
            menu.addSeparator()
            menu.addAction("Compare with reference data…", lambda: exchange.compare(shell, self.kind.value))
            menu.addAction("Freeze as a gold…", lambda: exchange.freeze(shell, self.kind.value))
            menu.addAction("Take in a run or a gold…", lambda: exchange.take(shell, self.kind.value, self.name.text()))
            menu.addAction("Write a packet for someone…", lambda: exchange.write_packet(shell, self.kind.value))
            menu.addAction("Merge packets or copies…", lambda: merge_packets(shell))
            menu.addSeparator()
            menu.addAction("Detector settings…", lambda: exchange.edit_settings(shell, self.kind.value))
        more.setMenu(menu)
        return more

    @property
    def register(self) -> Register:
        return self.shell.project.register.of(self.kind.value)

    def refresh(self, briefing: bool = False) -> None:
        first = self.shell.project.register
        kinds = [first.kind] if self.shell.project.packet_judge else first.kinds()
        self.kind.offer({kind_caption(kind): kind.name for kind in kinds}, self.kind.value or first.kind.name)
        self.kind.setVisible(len(kinds) > 1)
        unread = self.register.unread()
        self.update_now.setText(f"Read {counted(unread, 'new article')}" if unread else "Up to date")
        self.update_now.setEnabled(bool(unread))
        if first.exists or len(kinds) > 1:
            self._load()
            if briefing:
                ask_for_briefing(self.shell, self.kind.value)
        elif unread:
            advice = "The register is a lasting list of events. It follows the news, and keeps what you decide."
            self.advise("book-open-variant", "No register yet", advice, ("Find the events", self._update))
        else:
            advice = "The register lists the events in the project's articles."
            self.advise(
                "book-open-variant", "No articles yet", advice, ("Go to Articles", partial(self.shell.go, "Articles"))
            )

    def _load(self) -> None:
        kind, shown = self.kind.value, self.desk.editor
        earlier = shown.state if shown and shown.kind.name == kind else None
        if earlier and self.register.is_current(earlier):
            return
        steps = len(earlier.steps) if earlier else 0

        def loaded(state: Any) -> None:
            # It would lack a step that was taken meanwhile. And under an open form, the event must stay as it was seen.
            if (earlier and len(earlier.steps) != steps) or QApplication.activeModalWidget():
                self._later.start()
                return
            self.desk.show_register(self.register.editor(self.name.text(), state))
            self._show_count()

        self.shell.read(self, lambda project, _: project.register.of(kind).state(earlier), loaded, lane="figures")

    def _show_count(self) -> None:
        if editor := self.desk.editor:
            statuses = [event.status for event in editor.state.events()]
            listed = editor.kind.count(len(statuses) - statuses.count("rejected"))
            self.count.setText(f"{listed}, {statuses.count('accepted'):,} accepted")

    def _rename(self) -> None:
        preferences.put("judge", self.name.text().strip())
        if self.desk.editor:
            self.desk.editor = self.register.editor(self.name.text(), self.desk.editor.state)

    def _ask_for_name(self) -> None:
        self.shell.fail(StoryjudgeError("First give your name, which goes into each event's history."))
        self.name.setFocus()

    def _update(self) -> None:
        kind = self.kind.value

        def updated(outcome: object) -> None:
            self.shell.tell(outcome)
            if self.isVisible() and self.focusWidget() in (None, self):  # The button that had the focus has gone.
                self.desk.setFocus()

        self.desk.inbox.start_over()
        self.shell.write(
            "Updating the register",
            lambda project, progress: project.register.of(kind).update(progress=progress),
            updated,
        )
        self.desk.setFocus()

    def _stepped(self) -> None:
        self._show_count()
        if self.desk.editor and self.desk.editor.needs_reading and not self.shell.project.packet_judge:
            self._refill()

    def _refill(self) -> None:
        """One job at a time. Steps that are taken meanwhile get another."""
        self._is_refill_due = self._is_refilling
        if self._is_refilling:
            return
        kind = self.kind.value

        def refill(project: Project, progress: Any) -> None:
            project.register.of(kind).refill(progress)

        def ended(error: Exception | None) -> None:
            self._is_refilling = False
            if error:
                self.shell.fail(error)
            elif self._is_refill_due:
                self._refill()

        self._is_refilling = True
        self.shell.write("Reading the events again", refill, ended, ended)
