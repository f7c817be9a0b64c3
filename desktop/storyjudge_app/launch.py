"""Starting the app."""

import gc
import sys
from itertools import count
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox

from storyjudge import StoryjudgeError
from storyjudge_app.diagnostics import log_unexpected
from storyjudge_app.registration.current import can_register, set_registered
from storyjudge_app.theme import apply_theme
from storyjudge_app.window import Window
from storyjudge_resources import ICON_FILE

_COLLECT_MILLISECONDS = 3000
_COLLECTIONS_TO_A_FULL_ONE = 100


class Application(QApplication):
    file_opened = Signal(object)

    def event(self, event: QEvent) -> bool:
        # macOS sends a double-clicked file this way, and not as an argument.
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)


def add_setup_menu(window: Window) -> None:
    def change(wanted: bool) -> None:
        try:
            window.shell.tell(set_registered(wanted))
        except StoryjudgeError as error:
            window.shell.fail(error)

    menu = QMenu("&Setup", window)
    menu.addAction("&Add to my applications", lambda: change(True))
    menu.addAction("&Remove from my applications", lambda: change(False))
    window.menuBar().insertMenu(window.menuBar().actions()[-1], menu)


def report_unexpected(window: Window, error: BaseException) -> None:
    """Log it and say so. The app stays up."""
    text = log_unexpected(error)
    if not any(box.isVisible() for box in window.findChildren(QMessageBox)):
        box = QMessageBox(QMessageBox.Icon.Warning, "Unexpected error", text, parent=window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()


def _collect_garbage_here(window: Window) -> None:
    """Collecting on a worker's thread could destroy a Qt object there, and crash."""
    gc.disable()
    rounds, timer = count(1), QTimer(window)
    timer.timeout.connect(
        lambda: window.shell.jobs.running or gc.collect(1 if next(rounds) % _COLLECTIONS_TO_A_FULL_ONE else 2)
    )
    timer.start(_COLLECT_MILLISECONDS)


def run_app(project: Path | None, window_class: type[Window] = Window) -> int:
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)  # For the map, which is imported later.
    app = Application(sys.argv[:1])
    app.setApplicationName("Storyjudge")
    app.setDesktopFileName("storyjudge")
    app.setWindowIcon(QIcon(str(ICON_FILE)))
    apply_theme()
    app.styleHints().colorSchemeChanged.connect(lambda _: apply_theme())
    sys.setswitchinterval(0.001)  # Painting asks for the interpreter many times, and a worker must not keep it long.
    window = window_class()
    if can_register():
        add_setup_menu(window)
    app.file_opened.connect(window.open_project)
    sys.excepthook = lambda _, error, __: report_unexpected(window, error)
    _collect_garbage_here(window)
    if project:
        window.open_project(project)
    window.show()
    return app.exec()
