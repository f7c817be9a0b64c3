"""The register's inbox and list, with a key for each step."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtWidgets import QComboBox, QMenu, QTabWidget, QWidget

from storyjudge import Candidate, CandidateFilter, InboxEntry, RegisterEditor, StoryjudgeError
from storyjudge.model.fields import Record
from storyjudge_app.explore.browser import Browser
from storyjudge_app.keys import UNSEEN_MILLISECONDS, Keys, key_of
from storyjudge_app.register import dialogs
from storyjudge_app.register.inbox import Inbox
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import button, column, label, line_edit, row

# What Yes and No do, by the reason why the event is in hand.
_ANSWERS = {"changed": ("Take it", "Keep ours"), "duplicate": ("The same", "Keep apart"), "new": ("Accept", "Reject")}

Step = Callable[[RegisterEditor, str], object]  # It takes the editor and the reason.


def _id(event: Candidate) -> str:
    return str(event.details["id"])


class RegisterDesk(QWidget):
    stepped = Signal()
    name_wanted = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self.editor: RegisterEditor | None = None
        self.inbox, self.browser, self.tabs = Inbox(shell), Browser(shell), QTabWidget()
        self.tabs.addTab(self.inbox, "Inbox")
        self.tabs.addTab(self.browser, "All events")
        self.why, self.suggested = line_edit("Why", hint=f"Why? [{key_of('note')}]"), label(role="muted", wrap=True)
        self._unseen = QTimer(self, singleShot=True, interval=UNSEEN_MILLISECONDS)
        self._is_list_behind = False
        self.keys = keys = Keys(self, lambda: self.ready)
        self._yes = keys.button("yes", "Accept", keys.once_seen(partial(self._answer, True)), "primary")
        self._no = keys.button("no", "Reject", keys.once_seen(partial(self._answer, False)))
        steps = (
            keys.button("edit", "Edit", self._edit),
            keys.button("merge", "Merge", keys.once_seen(self._merge)),
            keys.button("split", "Split", keys.once_seen(self._split)),
            keys.button("answers", "History", self._show_history),
            keys.button("undo", "Undo", self._undo),
        )
        more = button("More steps", lambda: None)
        more.setMenu(self._more_steps(more))
        keys.bind("note", self.why.setFocus)
        keys.bind("leave", self.setFocus)
        keys.bind("down", lambda: self._view.table.go(self._view.table.row + 1))
        keys.bind("up", lambda: self._view.table.go(self._view.table.row - 1))
        self.why.returnPressed.connect(self.setFocus)
        self.why.setMinimumWidth(6 * self.fontMetrics().height())
        bar = row(self._yes, self._no, *steps, more, (self.why, 1), spacing=4)
        self.setLayout(column((self.tabs, 1), self.suggested, bar, spacing=6))
        for box in self.browser.findChildren(QComboBox):
            box.installEventFilter(self)
        self.inbox.changed.connect(self._shown_anew)
        self.browser.current_changed.connect(lambda _: self._shown_anew())
        self.tabs.currentChanged.connect(lambda _: self._switch())
        self.setFocusProxy(self.inbox)

    def _more_steps(self, parent: QWidget) -> QMenu:
        menu = QMenu(parent)
        for action, text, handler in (
            ("add", "Enter an event by hand…", self._add),
            ("parent", "Make it part of another…", self._link),
            (
                "",
                "Take its parent away",
                lambda: self._on_current(lambda e, id_, why: e.set(id_, {}, parent="", why=why)),
            ),
            ("", "Confirm its names", lambda: self._on_current(lambda e, id_, why: e.confirm_names(id_, why=why))),
            ("", "Add an article to it…", self._attach),
            ("remove", "Take the selected articles out", self._detach),
            ("", "Take all that is suggested for it", lambda: self._on_current(_take_all)),
            ("help", "Keys…", self.keys.show_list),
        ):
            menu.addAction(f"{text}\t{key_of(action)}" if action else text, handler)
            if action not in ("", "help"):
                self.keys.bind(action, handler)
        return menu

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A letter typed in a filter's list looks for a country or a type, and must not reject an event."""
        if event.type() == QEvent.Type.ShortcutOverride and event.text().isalnum():  # type: ignore[attr-defined]
            event.accept()
        return False

    @property
    def _view(self) -> Inbox | Browser:
        return self.inbox if self.tabs.currentWidget() is self.inbox else self.browser

    @property
    def _entry(self) -> InboxEntry | None:
        return self.inbox.entry if self._view is self.inbox else None

    @property
    def ready(self) -> bool:
        """Whether the event in hand has been on screen as it now is."""
        return not self._unseen.isActive() and (self._view is self.inbox or self.browser.is_ready)

    @property
    def shown_filter(self) -> CandidateFilter:
        return self.browser.filter if self._view is self.browser else CandidateFilter()

    def show_register(self, editor: RegisterEditor, wanted: str = "") -> None:
        """`wanted` is an event to go to."""
        if not self.editor or self.editor.kind.scheme != editor.kind.scheme:
            self._explorer = self._shell.project.explorer(editor.kind)
        self.editor, entries = editor, editor.inbox()
        self.tabs.setTabText(0, f"Inbox ({len(entries):,})")
        self.inbox.show_entries(self._explorer, entries, wanted)
        self._is_list_behind = True
        if wanted and all(entry.id != wanted for entry in entries):
            self.tabs.setCurrentWidget(self.browser)
        self._catch_up()
        if wanted and self._view is self.browser:
            self.browser.go_to(wanted)

    def _switch(self) -> None:
        self.setFocusProxy(self._view)
        self._catch_up()
        self._shown_anew()
        self.setFocus()

    def _catch_up(self) -> None:
        if self.editor and self._is_list_behind and self._view is self.browser:
            self._is_list_behind = False
            self.browser.show_candidates(self._explorer, self.editor.events(rejected=True))

    def _shown_anew(self) -> None:
        self._unseen.start()
        yes, no = _ANSWERS[self._entry.reason if self._entry else "new"]
        self.keys.relabel(self._yes, yes)
        self.keys.relabel(self._no, no)
        event, said = self._view.current, []
        if self.editor and event and self._view is self.browser and self.editor.state.find(_id(event)):
            said = [one.says for one in self.editor.suggestions(_id(event))]
        self.suggested.setText(" ".join(said))
        self.suggested.setVisible(bool(said))

    # Steps

    def _take(self, step: Step, *, follow: bool = False) -> None:
        """Raises if it cannot be saved. With `follow`, go to the event that the step is about."""
        assert self.editor
        done = step(self.editor, self.why.text())
        self.why.clear()
        self._shell.tell(f"Made {_id(done)}." if isinstance(done, Candidate) else done)
        self.show_register(self.editor, self.editor.last_event if follow else "")
        self._unseen.start()
        self.stepped.emit()

    def _attempt(self, step: Step, *, follow: bool = False) -> None:
        try:
            if self._has_name():
                self._take(step, follow=follow)
        except StoryjudgeError as error:
            self._shell.fail(error)

    def _has_name(self) -> bool:
        if self.editor and not self.editor.by:
            self.name_wanted.emit()
        return bool(self.editor and self.editor.by)

    def _on_current(self, step: Callable[[RegisterEditor, str, str], object]) -> None:
        if event := self._view.current:
            self._attempt(lambda editor, why: step(editor, _id(event), why))

    def _answer(self, is_yes: bool) -> None:
        entry, ids = self._entry, list(map(_id, self._view.selected()))
        if entry and entry.reason == "changed":
            self._attempt(lambda editor, why: editor.settle(entry.id, take=is_yes, why=why))
        elif entry and entry.other:
            pair = entry.id, entry.other_id
            self._attempt(lambda editor, why: (editor.merge if is_yes else editor.keep_apart)(*pair, why=why))
        elif ids:
            self._attempt(lambda editor, why: (editor.accept if is_yes else editor.reject)(*ids, why=why))

    def _merge(self) -> None:
        chosen = sorted(self._view.selected(), key=lambda e: (e.details["status"] != "accepted", -len(e.article_ids)))
        if self._entry and self._entry.other:
            self._answer(True)
        elif len(chosen) > 1:
            self._attempt(lambda editor, why: editor.merge(*map(_id, chosen), why=why))
        else:
            self._choose_other(
                "Merge {} into", "Merge", lambda editor, id_, other, why: editor.merge(other, id_, why=why)
            )

    def _link(self) -> None:
        self._choose_other(
            "Make {} part of", "Link", lambda editor, id_, other, why: editor.set(id_, {}, parent=other, why=why)
        )

    def _choose_other(self, title: str, verb: str, step: Callable[[RegisterEditor, str, str, str], object]) -> None:
        if not (event := self._view.current) or not self.editor or not self._has_name():
            return

        def chosen(other: str) -> None:
            self._take(lambda editor, why: step(editor, _id(event), other, why))

        others = self.editor.others_like(_id(event))
        dialogs.choose_event(self._shell, self._explorer, others, title.format(_id(event)), verb, chosen)

    def _split(self) -> None:
        self._on_current(lambda editor, id_, why: editor.split(id_, self._view.selected_articles(), why=why))

    def _detach(self) -> None:
        self._on_current(lambda editor, id_, why: editor.detach(id_, self._view.selected_articles(), why=why))

    def _attach(self) -> None:
        if (event := self._view.current) and self._has_name():
            dialogs.choose_article(
                self._shell,
                f"Add an article to {_id(event)}",
                lambda article: self._take(lambda editor, why: editor.attach(_id(event), [article], why=why)),
            )

    def _undo(self) -> None:
        self._attempt(lambda editor, why: editor.undo(why=why), follow=True)

    def _edit(self) -> None:
        if not (event := self._view.current) or not (seen := self.editor) or not self._has_name():
            return

        def save(values: Record, accepts: bool, why: str) -> None:
            self._take(
                lambda editor, _: editor.set(_id(event), values, status="accepted" if accepts else None, why=why)
            )

        dialog = dialogs.EventDialog(self._shell, seen.kind, event, save, self.why.text())
        dialog.form.insertRow(0, label(self._explorer.overview(event).title, "lead", wrap=True))
        dialog.open()

    def _add(self) -> None:
        def save(values: Record, _: bool, why: str) -> None:
            self._take(lambda editor, _: editor.add(values, why=why), follow=True)

        if self.editor and self._has_name():
            dialogs.EventDialog(self._shell, self.editor.kind, None, save, self.why.text()).open()

    def _show_history(self) -> None:
        if event := self._view.current:
            self.show_history(_id(event))

    def show_history(self, id_: str | None) -> None:
        def undo(step: str) -> None:
            self._take(lambda editor, why: editor.undo(step, why=why), follow=True)

        if self.editor:
            table = self._shell.project.register.history(id_, self.editor.state)
            dialogs.show_history(self._shell, f"History of {id_ or 'the register'}", table, undo)


def _take_all(editor: RegisterEditor, id_: str, why: str) -> str:
    return editor.settle(id_, take=True, minor=True, why=why)
