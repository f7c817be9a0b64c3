import os
import shutil
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QSettings, Qt
from PySide6.QtGui import QAction, QFont, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QFileDialog, QPushButton

from storyjudge_app.judge.desk import Desk
from storyjudge_app.theme import apply_theme
from storyjudge_app.window import Window


@pytest.fixture(scope="session", autouse=True)
def fonts(tmp_path_factory):
    """On Windows, Qt finds no fonts without a screen. It gets DejaVu Sans, which is a wide one."""
    if sys.platform == "win32":
        from matplotlib import get_data_path

        os.environ["QT_QPA_FONTDIR"] = str(folder := tmp_path_factory.mktemp("fonts"))
        for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"):
            shutil.copy(Path(get_data_path(), "fonts", "ttf", name), folder)
        for family in ("Sans Serif", "Helvetica"):  # Or the first icon font that loads becomes the default.
            QFont.insertSubstitution(family, "DejaVu Sans")


class User:
    """Drives the window as a person would: every key goes to whatever has the focus."""

    def __init__(self, qtbot, monkeypatch):
        self.qtbot, self._monkeypatch, self.window = qtbot, monkeypatch, None
        self.restart()

    def restart(self, path=None):
        self.quit()
        self.window = Window()
        self.window.resize(1280, 720)
        self.window.show()
        if path:
            self.open(path)
        self.settle()

    def quit(self):
        if self.window:
            self.window.close()
            self.window.deleteLater()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def open(self, path):
        self.window.open_project(path)
        self.settle()

    @property
    def screen(self):
        return self.window.pages.currentWidget()

    @property
    def desk(self):
        return self.screen.cover

    @property
    def dialog(self):
        return next((found for found in self.window.findChildren(QDialog)[::-1] if found.isVisible()), None)

    @property
    def message(self):
        return self.window.messages.text.text()

    def settle(self):
        """Wait for jobs, and give the front window the focus, as a window manager would."""
        for _ in range(2):
            QTest.qWait(1)
            self.qtbot.waitUntil(lambda: not self.window.shell.jobs.running, timeout=60_000)
            front = self.dialog or self.window
            if not front.isActiveWindow():
                front.activateWindow()
                self.qtbot.waitUntil(front.isActiveWindow)
        self.qtbot.waitUntil(lambda: all(desk.ready for desk in self.window.findChildren(Desk)))

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(
                (self.dialog or self.window).windowHandle(), combination.key(), combination.keyboardModifiers()
            )
            self.settle()

    def type(self, text):
        for character in text:
            QTest.keyClick((self.dialog or self.window).windowHandle(), character)

    def click(self, text):
        buttons = (self.dialog or self.window).findChildren(QPushButton)
        (found,) = (button for button in buttons if button.isVisible() and button.text().startswith(text))
        QTest.mouseClick(found, Qt.MouseButton.LeftButton)
        self.settle()

    def choose(self, text):
        """An entry of any menu."""
        next(action for action in self.window.findChildren(QAction) if action.text() == text).trigger()
        self.settle()

    def will_choose(self, *paths):
        """What the system's file dialogs will answer."""
        names = list(map(str, paths))
        answers = {
            "getOpenFileNames": (names, ""),
            "getOpenFileName": (names[0], ""),
            "getSaveFileName": (names[0], ""),
            "getExistingDirectory": names[0],
        }
        for function, answer in answers.items():
            self._monkeypatch.setattr(QFileDialog, function, lambda *_, answer=answer: answer)

    @staticmethod
    def column(table, number=0):
        return [table.rows.index(row, number).data() for row in range(table.rows.rowCount())]


@pytest.fixture
def user(qtbot, monkeypatch, tmp_path):
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    apply_theme()
    driver = User(qtbot, monkeypatch)
    yield driver
    driver.quit()


@pytest.fixture
def at_desk(user, project):
    """Makes a task in the small project, and starts on it as Ana."""

    def start(**plan):
        project.tasks.create("t", judges=["Ana"], seed=1, **plan)
        user.open(project.path)
        user.press("Ctrl+4", "Return")
        return user.desk

    return start
