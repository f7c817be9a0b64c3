"""A judge going through their items."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QFocusEvent
from PySide6.QtWidgets import QStackedWidget

from storyjudge import Feedback, Session
from storyjudge.model.answers import NO_ANSWER, Answer
from storyjudge.model.items import Item
from storyjudge.model.wording import counted
from storyjudge_app.judge.autosave import Autosave
from storyjudge_app.judge.desk import Desk
from storyjudge_app.judge.item_panel import ItemPanel
from storyjudge_app.judge.own_answers import OwnAnswers
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import column, label, line_edit, panel, row
from storyjudge_app.widgets.dialogs import FormDialog
from storyjudge_app.widgets.screen import empty_state


class SessionView(Desk):
    def __init__(self, shell: Shell, session: Session, packet_name: str | None = None) -> None:
        super().__init__(session.task, session.judge, can_leave=not packet_name)
        self.session, keys = session, self.keys
        self._is_away = False  # Whether the judge has gone to look at other items.
        self._home: Item | None = None  # Where they were then. None is the end.
        self.count.setWordWrap(False)
        self.heading.insertWidget(4, keys.button("answers", "My answers", self._list_answers))
        self.note, self.earlier = line_edit("Note", hint="A note on this item"), label(role="muted", wrap=True)
        keys.bind_in(self.note, "save", self.setFocus)
        keys.bind("undo", self._undo)
        keys.bind("back", lambda: self._look(-1))
        keys.bind("forward", lambda: self._look(1))
        tools = (
            keys.button("skip", "Skip", self._skip),
            keys.button("note", "Note", self._write_note),
            keys.button("undo", "Undo"),
        )
        self.panel = ItemPanel(shell, session.task, self, *tools)
        self._edits = edits = Autosave(
            self, lambda continuing: session.save_draft(self.panel.draft(), continuing=continuing)
        )
        self.panel.editor.edited.connect(edits.edited)
        self.panel.editor.typing_ended.connect(edits.flush)
        self._notes = notes = Autosave(self, lambda continuing: session.note(self.note.text(), continuing=continuing))
        self.note.textEdited.connect(lambda _: notes.edited(True))
        self.note.editingFinished.connect(notes.flush)
        self.panel.answered.connect(self._answer)
        self._revisit = keys.button("skip", "Look at the skipped items", self._revisit_skipped, "primary")
        advice = (
            f"Every answer is saved. Send the file {packet_name} back to whoever gave it to you."
            if packet_name
            else "Every answer is saved."
        )
        actions = [self._revisit, keys.button("undo", "Undo", role="")]
        if packet_name:
            folder = QUrl.fromLocalFile(shell.project.path.parent)
            actions.append(keys.button("folder", "Open its folder", lambda: QDesktopServices.openUrl(folder), ""))
        self._end = empty_state("check-circle-outline", "That was the last one", advice, *actions)
        self._end.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._pages = QStackedWidget()
        self.notice = label(wrap=True)
        self._notice_bar = panel(row(self.notice, margin=8), "notice")
        below = row((self.earlier, 1), (self.note, 1))
        self._pages.addWidget(panel(column(self._notice_bar, (self.panel, 1), below, spacing=4)))
        self._pages.addWidget(self._end)
        self.set_body(self._pages)
        self.guidelines.setVisible(bool(packet_name) and not session.answered + session.skipped)
        self._show()

    def _show(self) -> None:
        session = self.session
        self.bar.setRange(0, session.total)
        self.bar.setValue(session.answered)
        position = f"Item {session.position + 1:,} of {session.total:,}" if session.item else "At the end"
        skipped = f", {session.skipped:,} skipped" if session.skipped else ""
        self.count.setText(f"{position}\n{session.answered:,} answered{skipped}")
        self._pages.setCurrentIndex(session.item is None)
        if session.item:
            self.notice.setText(self._notice(session.item))
            self._notice_bar.setVisible(bool(self.notice.text()))
            self.note.setText(session.noted)
            self.note.setVisible(bool(session.noted))
            self.earlier.setText(self._reminder() + self._way_home())
            self.earlier.setVisible(bool(self.earlier.text()))
            start = session.earlier or next(iter(session.conflict), None)
            draft = session.draft.answer if session.draft else NO_ANSWER
            self.panel.load(session.item, session.articles(), start.answer if start else NO_ANSWER, draft)
        else:
            changed = len(session.unfinished())
            waiting = f"Look at {counted(changed, 'answer')} that you edited but did not confirm"
            self.keys.relabel(self._revisit, waiting if changed else "Look at the skipped items")
            self._revisit.setVisible(bool(session.skipped or changed))
            self._end.setFocus()
        self.shown_anew()

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Whoever gives the desk the focus gives it to the work in hand."""
        if self.session.item:
            self.panel.editor.begin()
        else:
            self._end.setFocus()

    def _notice(self, item: Item) -> str:
        if (message := self.session.message) is not None:
            return f"Please look at this one again. {message}"
        if item.is_training:
            return "This one is for practice. You will see the right answer once you have given yours."
        return self.session.advice()

    def _reminder(self) -> str:
        session = self.session
        if session.conflict:
            said = " or ".join(f"“{session.in_words(row)}”" for row in session.conflict)
            return f"In different copies you answered {said}. Answer again to settle it."
        if not (earlier := session.earlier):
            return ""
        if earlier.status == "skipped":
            return "You skipped this one."
        said = ", ".join(session.task.labels_in(earlier.answer).values())
        return f"You answered {said or 'this one'}. Edits count once you answer again."

    def _way_home(self) -> str:
        if not (self._is_away and self.session.earlier):
            return ""
        home = f"item {self.session.position_of(self._home) + 1:,}" if self._home else "the end"
        return f" An answer or a skip takes you back to {home}."

    def _finish_item(self, save: Callable[[], object]) -> None:
        """After a correction, the judge is back where they were."""
        is_correction = self._is_away and self.session.earlier is not None
        save()
        if is_correction:
            self.session.go(self.session.position_of(self._home))
        self._is_away = False

    def _step(self, save: Callable[[], object]) -> None:
        if self.ready and self.save_edits() and self.attempt(save):
            self._show()

    def _answer(self, answer: Answer) -> None:
        # The answer holds all the edits, so those that are waiting need no draft unless saving it fails.
        self._notes.flush()
        submit = partial(self.session.submit, answer, self.note.text(), self.seconds())
        if self.attempt(partial(self._finish_item, submit)):
            self._edits.drop()
            if self.session.feedback:
                self._give_feedback(self.session.feedback)
            else:
                self._show()

    def _give_feedback(self, feedback: Feedback) -> None:
        """The item stays in view behind it."""
        dialog = FormDialog(self, "Practice", "Next", lambda: None)
        dialog.dismiss.hide()
        dialog.form.addRow(label("That is right." if feedback.is_right else "Not quite.", "title"))
        dialog.form.addRow(label(f"The answer is: {feedback.known}", "lead", wrap=True))
        if feedback.explanation:
            dialog.form.addRow(label(feedback.explanation, wrap=True))
        dialog.finished.connect(lambda _: self._show())
        dialog.open()

    def _skip(self) -> None:
        skip = partial(self.session.skip, self.note.text(), self.seconds())
        self._step(partial(self._finish_item, skip))

    def _revisit_skipped(self) -> None:
        self._step(self.session.revisit_skipped)

    def _undo(self) -> None:
        if self.save_edits() and self.attempt(self.session.undo):
            self._is_away = self._is_away and self.session.item != self._home
            self._show()

    def _look(self, step: int) -> None:
        self._visit(self.session.position + step)

    def _visit(self, position: int) -> None:
        if 0 <= position < self.session.total and self.save_edits():
            if not self._is_away:
                self._home = self.session.item
            self.session.go(position)
            self._is_away = position != self.session.position_of(self._home)
            self._show()

    def _list_answers(self) -> None:
        if self.save_edits():
            OwnAnswers(self, self.session, self._visit).open()

    def _write_note(self) -> None:
        self.note.show()
        self.note.setFocus()
