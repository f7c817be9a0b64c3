"""Driving the real window, started as `storyjudge open` starts it."""

import sys
import time
import traceback
from itertools import pairwise
from pathlib import Path

import psutil
from measuring import cpu_so_far
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QPushButton

from storyjudge_app.window import Window
from storyjudge_cli.main import main


def idle(milliseconds):
    """Unlike QTest.qWait, this lets other threads run."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


class User:
    def __init__(self, window):
        self.window, self.jobs, self.troubles = window, window.shell.jobs, []
        window.shell.said.connect(lambda text, is_trouble: is_trouble and self.troubles.append(text))

    @property
    def screen(self):
        return self.window.pages.currentWidget()

    @property
    def dialog(self):
        return next(found for found in self.window.findChildren(QDialog) if found.isVisible())

    def settle(self):
        """Until every job has ended, and what it brought is painted."""
        QApplication.processEvents()
        while self.jobs.running:
            idle(2)
        QApplication.processEvents()

    def go(self, screen, **subject):
        self.window.shell.go(screen, **subject)
        self.settle()
        return self.screen

    def button(self, text):
        return next(b for b in self.window.findChildren(QPushButton) if b.isVisible() and b.text() == text)

    def click(self, text):
        self.button(text).click()
        self.settle()

    def action(self, text):
        return next(a for a in self.window.findChildren(QAction) if a.text().replace("&", "") == text)

    def menu(self, text):
        self.action(text).trigger()
        self.settle()

    def search(self, filters, words):
        """With the pause that follows the last letter."""
        loop = QEventLoop()
        filters.changed.connect(loop.quit)
        filters.search.setText(words)
        loop.exec()

    def choose(self, *paths):
        """What the system's file dialogs will answer."""
        names = [str(Path(path or "").absolute()) for path in paths] or [""]
        QFileDialog.getOpenFileNames = lambda *_: (names, "")
        QFileDialog.getOpenFileName = QFileDialog.getSaveFileName = lambda *_: (names[0], "")
        QFileDialog.getExistingDirectory = lambda *_: names[0]

    def timed(self, step):
        """The seconds until the step's result is painted, and the longest that the window went without a beat."""
        self.settle()
        idle(100)
        self.settle()
        cpu = cpu_so_far(psutil.Process())
        beats, heart = [time.perf_counter()], QTimer(interval=4)
        heart.timeout.connect(lambda: beats.append(time.perf_counter()))
        heart.start()
        step()
        self.settle()
        beats.append(time.perf_counter())
        heart.stop()
        freeze = max(after - before for before, after in pairwise(beats))
        return {"seconds": beats[-1] - beats[0], "cpu": cpu_so_far(psutil.Process()) - cpu, "freeze": freeze}

    def cancelled(self, step, after):
        """The seconds from a click on Cancel to the end of the job."""
        figures = {}

        def cancel():
            if job := next((job for job in self.jobs.running if job.title), None):
                began = time.perf_counter()
                self.window.job_bar.cancel.click()
                self.jobs.changed.connect(
                    lambda: job in self.jobs.running or figures.setdefault("cancel", time.perf_counter() - began)
                )

        QTimer.singleShot(round(after * 1000), cancel)
        step()
        self.settle()
        self.troubles.clear()
        return figures


def in_window(path, script):
    """What `script(user)` returns, with the time at which the window was first ready."""
    figures, show = {}, Window.show

    def play(window):
        sys.excepthook = sys.__excepthook__  # The app would show an error in a box.
        try:
            user = User(window)
            user.settle()
            figures["ready"] = time.time()
            figures.update(script(user), troubles=user.troubles)
        except Exception:
            figures["troubles"] = [traceback.format_exc()]
        finally:
            window.close()
            QApplication.exit()

    def show_and_play(window):
        show(window)
        QTimer.singleShot(0, lambda: play(window))

    Window.show = show_and_play
    try:
        main(["open", path])
    except SystemExit:
        assert not figures["troubles"], figures["troubles"]
    return figures
