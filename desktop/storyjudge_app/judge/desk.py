"""The frame around any judging: who and how far, guidelines, keys, and safe saving."""

import time
from collections.abc import Callable

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QTextDocument
from PySide6.QtWidgets import QApplication, QLineEdit, QProgressBar, QTextBrowser, QWidget

from storyjudge import StoryjudgeError
from storyjudge.kinds.ways.task import Task
from storyjudge_app.keys import UNSEEN_MILLISECONDS, Keys
from storyjudge_app.widgets.basics import column, label, row


class MarkdownView(QTextBrowser):
    """Guidelines may come in a stranger's packet: no HTML, no images, no links."""

    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(name)
        self.document().setDocumentMargin(12)
        self.document().setIndentWidth(18)

    def show_markdown(self, text: str) -> None:
        features = QTextDocument.MarkdownFeature
        self.document().setMarkdown(text, features.MarkdownDialectGitHub | features.MarkdownNoHTML)

    def loadResource(self, type: int, name: object) -> object:
        return b""


class Desk(QWidget):
    left = Signal()

    def __init__(self, task: Task, who: str, *, can_leave: bool = True) -> None:
        super().__init__()
        self.keys = Keys(self, lambda: self.ready)
        self.autosaves: list[Callable[[], bool]] = []  # Each saves what is waiting, and says whether it could.
        self.count, self.problem, self.bar = (
            label(role="muted", wrap=True),
            label(role="trouble", wrap=True),
            QProgressBar(textVisible=False),
        )
        self.count.setMinimumWidth(9 * self.fontMetrics().horizontalAdvance("0"))
        self.bar.setAccessibleName("Progress")
        self.guidelines = MarkdownView("Guidelines")
        self.guidelines.show_markdown(task.guidelines or "This task has no guidelines.")
        self._unseen = QTimer(self, singleShot=True, interval=UNSEEN_MILLISECONDS)
        self._shown_at = time.monotonic()
        guide = self.keys.button(
            "guidelines", "Guidelines", lambda: self.guidelines.setVisible(self.guidelines.isHidden())
        )
        names = label(task.name, "heading"), label(who, "muted")
        for part in (*names, self.bar):
            part.setMinimumWidth(1)  # A long name or a wide font must not push the window off a small screen.
        self.heading = row(
            *names,
            (self.bar, 1),
            self.count,
            guide,
            self.keys.button("help", "Keys"),
        )
        self.keys.bind("leave", lambda: self._escape(can_leave))
        if can_leave:
            self.heading.addWidget(self.keys.button("leave", "Leave"))
        self.body = row((self.guidelines, 1))
        self.setLayout(column(self.heading, self.problem, (self.body, 1), margin=12))
        self.guidelines.hide()
        self.problem.hide()

    def set_body(self, widget: QWidget) -> None:
        self.body.insertWidget(0, widget, 3)

    def hide_heading(self) -> None:
        for at in range(self.heading.count()):
            if (part := self.heading.itemAt(at)) and (widget := part.widget()):
                widget.hide()

    def _escape(self, can_leave: bool) -> None:
        if isinstance(QApplication.focusWidget(), QLineEdit):
            self.setFocus()
        elif self.guidelines.isVisible():
            self.guidelines.hide()
        elif can_leave and self.save_edits():
            self.left.emit()

    def save_edits(self) -> bool:
        return all(flush() for flush in self.autosaves)

    def hideEvent(self, event: QHideEvent) -> None:
        self.save_edits()

    @property
    def ready(self) -> bool:
        """Whether the item has been on screen."""
        return not self._unseen.isActive()

    def shown_anew(self) -> None:
        self._shown_at = time.monotonic()
        self._unseen.start()

    def seconds(self) -> float:
        return round(time.monotonic() - self._shown_at, 2)

    def attempt(self, save: Callable[[], object]) -> bool:
        """If saving fails, say so. The caller then stays on the item."""
        try:
            save()
        except StoryjudgeError as error:
            self.problem.setText(f"Not saved. {error}")
            self.problem.show()
            return False
        self.problem.hide()
        return True
