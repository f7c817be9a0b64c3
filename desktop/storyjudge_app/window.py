"""The main window: a rail of screens that follows the flow, over one open project."""

from collections.abc import Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QSizePolicy, QStackedWidget, QToolButton, QWidget

from storyjudge import Project, StoryjudgeError
from storyjudge.model.paths import SUFFIX
from storyjudge_app import preferences
from storyjudge_app.articles.feeds import Poller
from storyjudge_app.articles.importing import import_articles
from storyjudge_app.backups import back_up_if_due
from storyjudge_app.menus import build_menus
from storyjudge_app.models import manage_models
from storyjudge_app.shell import PROJECT_FILES, Shell
from storyjudge_app.status import JobBar, MessageBar
from storyjudge_app.theme import icon
from storyjudge_app.welcome.screen import Welcome
from storyjudge_app.widgets.basics import column, panel, row
from storyjudge_app.widgets.screen import Screen

SCREENS = {
    "Articles": "newspaper-variant-outline",
    "Detect": "radar",
    "Explore": "compass-outline",
    "Judge": "gavel",
    "Agreement": "handshake-outline",
    "Gold": "star-outline",
    "Evaluate": "chart-bar",
    "Register": "book-open-variant",
    "Guide": "sign-direction",
}
_BACKUP_CHECK_MILLISECONDS = 120_000


class Window(QMainWindow):
    packets_only = False  # True in the judge's app.

    def __init__(self) -> None:
        super().__init__()
        self.shell = shell = Shell(self)
        self.screens: dict[str, Screen] = {}
        self.pages, self.messages, self.job_bar = QStackedWidget(), MessageBar(), JobBar(shell.jobs)
        self._buttons = {name: self._rail_button(number, name) for number, name in enumerate(SCREENS, 1)}
        self.rail = panel(column(*self._buttons.values(), None, margin=6, spacing=2), "rail")
        self.setCentralWidget(
            panel(row(self.rail, (column((self.pages, 1), self.messages, self.job_bar, spacing=0), 1), spacing=0))
        )
        self._project_actions = build_menus(self)
        self.poller, self.backing_up = Poller(shell), QTimer(self)
        self.backing_up.timeout.connect(partial(back_up_if_due, shell))
        self.backing_up.start(_BACKUP_CHECK_MILLISECONDS)
        shell.said.connect(self.messages.say)
        shell.model_missing.connect(partial(manage_models, shell))
        shell.written.connect(self._refresh)
        shell.wanted.connect(self.show_screen)
        self.setAcceptDrops(True)
        self.resize(QSize(1280, 720).boundedTo(self.screen().availableSize()))
        self.close_project()

    def _rail_button(self, number: int, name: str) -> QToolButton:
        made = QToolButton()
        made.setAutoExclusive(True)
        made.setText(name)
        made.setIcon(icon(SCREENS[name]))
        made.setIconSize(QSize(24, 24))
        made.setCheckable(True)
        # The button's own shortcut would wait for a click's animation.
        QShortcut(QKeySequence(f"Ctrl+{number}"), made, made.click)
        made.setToolTip(f"Ctrl+{number}")
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        made.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        made.clicked.connect(partial(self._go, name))
        return made

    def _go(self, name: str) -> None:
        self.shell.tell("")
        self.shell.go(name)

    def show_screen(self, name: str, subject: dict[str, Any]) -> None:
        if name not in self.screens:
            # Each screen is imported and built when it is first wanted.
            screen_class = getattr(import_module(f"storyjudge_app.{name.lower()}.screen"), f"{name}Screen")
            self.screens[name] = screen_class(self.shell)
            self.pages.addWidget(self.screens[name])
        screen = self.screens[name]
        self._buttons[name].setChecked(True)
        self.pages.setCurrentWidget(screen)
        screen.enter(**subject)
        (screen.cover or screen).setFocus()

    def _refresh(self) -> None:
        self._show_name()
        if isinstance(screen := self.pages.currentWidget(), Screen):
            screen.enter()

    def changeEvent(self, event: QEvent) -> None:
        # The command line may have written to the project meanwhile.
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self._refresh()
        super().changeEvent(event)

    def open_project(self, path: Path, *, create: bool = False) -> bool:
        try:
            project = Project(path, create=create)
        except StoryjudgeError as error:
            self.shell.fail(error)
            return False
        self._clear()
        self.shell.opened = project
        self.poller.restart()
        self.rail.setVisible(not project.packet_judge)
        self._project_actions.setEnabled(not project.packet_judge)
        self._show_name()
        self._buttons["Guide"].setVisible(project.is_demo)
        if project.packet_judge:
            self.shell.go("Register" if project.register.exists else "Judge")
        else:
            self.shell.go("Guide" if project.is_demo else "Articles")
        return True

    def show_guide(self) -> None:
        """The guide leads into a whole project. Without one, it leads into the demo."""
        if self.shell.opened and not self.shell.opened.packet_judge:
            self._go("Guide")
        else:
            self.open_demo()

    def _show_name(self) -> None:
        """The file may have been renamed since it was opened."""
        if (project := self.shell.opened) and str(project.path) != self.windowFilePath():
            self.setWindowFilePath(str(project.path))
            preferences.remember(project.path)
            note = " (fictional news, model-labelled)" if project.is_demo else ""
            self.setWindowTitle(f"{project.path.stem}{note} – Storyjudge")

    def _clear(self) -> None:
        self.shell.jobs.stop()
        self.screens = {}
        while page := self.pages.widget(0):
            self.pages.removeWidget(page)
            page.hide()
            page.deleteLater()
        if self.shell.opened:
            self.shell.opened.close()
        self.shell.opened = None
        self.setWindowFilePath("")
        self.poller.restart()
        self.shell.tell("")

    def close_project(self) -> None:
        self._clear()
        welcome: QWidget = Welcome(self.new_project, self.browse, self.open_demo, self.open_project)
        self.pages.addWidget(welcome)
        welcome.setFocus()
        self.rail.hide()
        self._project_actions.setEnabled(False)
        self.setWindowTitle("Storyjudge")

    def new_project(self) -> bool:
        path = self.shell.ask_to_save("New project", f"News{SUFFIX}", PROJECT_FILES)
        if path and path.exists():
            self.shell.fail(
                StoryjudgeError(f"{path.name} exists, and a project is never replaced. Open it, or pick another name.")
            )
            return False
        return bool(path and self.open_project(path, create=True))

    def browse(self) -> None:
        if path := self.shell.ask_file("Open a project or packet", PROJECT_FILES):
            self.open_project(path)

    def open_demo(self) -> None:
        from storyjudge.demo import make_demo

        self.shell.write("Making the demo", lambda _, progress: make_demo(progress=progress), self.open_project)

    def merge(self, paths: Sequence[Path]) -> None:
        from storyjudge_app.lead.packets import merge_packets

        merge_packets(self.shell, paths)

    def take_files(self, paths: Sequence[Path]) -> None:
        """A project opens, packets of the open project merge, and anything else is articles."""
        project = self.shell.opened
        whole = project if project and not project.packet_judge else None
        if all(path.suffix == SUFFIX for path in paths):
            if whole and (len(paths) > 1 or whole.owns_packet(paths[0])):
                self.merge(paths)
            else:
                self.open_project(paths[0])
        elif whole or self.new_project():
            import_articles(self.shell, paths)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.take_files([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        self._clear()
        super().closeEvent(event)
