"""Saving edits as they are made, so that leaving, closing or a crash loses none."""

from collections.abc import Callable

from PySide6.QtCore import QTimer

from storyjudge_app.judge.desk import Desk

_TYPING_PAUSE_MILLISECONDS = 400


class Autosave(QTimer):
    """`save` is told whether the edit continues the last one. A stretch of typing is one step to undo."""

    def __init__(self, desk: Desk, save: Callable[[bool], object]) -> None:
        super().__init__(desk, singleShot=True, interval=_TYPING_PAUSE_MILLISECONDS)
        self._desk, self._save = desk, save
        self._unsaved = self._continuing = False
        self.timeout.connect(self._save_typing)
        desk.autosaves.append(self.flush)

    def edited(self, typing: bool) -> None:
        self._unsaved = True
        if typing:
            self.start()
        else:
            self.flush()

    def drop(self) -> None:
        """What was waiting has been saved in some other way."""
        self.stop()
        self._unsaved = self._continuing = False

    def _save_typing(self) -> None:
        self._continuing = self.flush()

    def flush(self) -> bool:
        """Save what is waiting, and end the step. False if that failed."""
        self.stop()
        continuing, self._continuing = self._continuing, False
        if self._unsaved:
            self._unsaved = not self._desk.attempt(lambda: self._save(continuing))
        return not self._unsaved
