"""What the screens have in common."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QLayout, QStackedLayout, QWidget

from storyjudge_app.shell import Shell
from storyjudge_app.theme import icon
from storyjudge_app.widgets.basics import button, column, label, panel, row


def empty_state(icon_name: str, title: str, advice: str, *actions: QWidget) -> QWidget:
    picture, heading, text = QLabel(), label(title, "title"), label(advice, "muted", wrap=True)
    picture.setPixmap(icon(icon_name).pixmap(56, 56))
    for part in (picture, heading, text):
        part.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return panel(
        column(None, picture, heading, row(None, (text, 2), None), row(None, *actions, None), None, spacing=12)
    )


class Screen(QWidget):
    """Shows its content, or one page over it: advice for an empty screen, or a view that takes the screen."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.shell, self._pages = shell, QStackedLayout(self)
        self._content = QWidget()
        self._pages.addWidget(self._content)
        self.cover: QWidget | None = None
        self._busy = False
        self._revision: object = None

    def set_content(self, layout: QLayout) -> None:
        layout.setContentsMargins(16, 12, 16, 12)
        self._content.setLayout(layout)

    def enter(self, **subject: Any) -> None:
        """Bring the screen up to date, unless someone is working in a view over it."""
        revision = self.shell.project.revision()
        if subject or not (self._busy or revision == self._revision):
            self._revision = revision
            self._lay_over(None)
            self.refresh(**subject)

    def refresh(self) -> None:
        raise NotImplementedError

    def advise(self, icon_name: str, title: str, advice: str, *actions: tuple[str, Callable[[], object]]) -> None:
        buttons = [button(text, act, role="" if at else "primary") for at, (text, act) in enumerate(actions)]
        self._lay_over(empty_state(icon_name, title, advice, *buttons))
        buttons[0].setFocus()

    def take_over(self, view: QWidget) -> None:
        self._lay_over(view)
        self._busy = True
        view.setFocus()

    def hand_back(self) -> None:
        self._busy, self._revision = False, None
        self.enter()
        self.setFocus()

    def _lay_over(self, page: QWidget | None) -> None:
        if self.cover:
            self.shell.jobs.drop(self.cover)
            self._pages.removeWidget(self.cover)
            self.cover.hide()
            self.cover.deleteLater()
        self.cover, self._busy = page, False
        if page:
            self._pages.addWidget(page)
        self._pages.setCurrentWidget(page or self._content)
