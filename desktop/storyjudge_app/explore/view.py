"""What a picture of a run has to offer, to be a tab in Explore."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from storyjudge import Candidate, Explorer
from storyjudge.kinds import Kind
from storyjudge_app.shell import Shell


class View(QWidget):
    """It does no work until its tab is shown."""

    title = ""
    is_preferred = False  # Whether it opens in place of the list.
    picked = Signal(int)  # A position among the candidates.

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.shell, self.current = shell, -1
        self.unfiltered: Sequence[Candidate] = []
        self._waiting: tuple[Explorer, Sequence[Candidate]] | None = None
        self.setAccessibleName(self.title)

    @staticmethod
    def fits(kind: Kind, candidates: Sequence[Candidate]) -> bool:
        raise NotImplementedError

    def load(self, explorer: Explorer, candidates: Sequence[Candidate]) -> None:
        raise NotImplementedError

    @property
    def is_behind(self) -> bool:
        """Whether it has yet to load what it was offered."""
        return self._waiting is not None

    def withdraw(self) -> None:
        """What it was offered is gone."""
        self._waiting = None
        self.shell.jobs.drop(self)
        self.setEnabled(False)

    def offer(self, explorer: Explorer, candidates: Sequence[Candidate], unfiltered: Sequence[Candidate]) -> None:
        self._waiting, self.unfiltered = (explorer, candidates), unfiltered
        self.setEnabled(True)
        if self.isVisible():
            self._catch_up()

    def select(self, at: int) -> None:
        self.current = at
        self.update()

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        if waiting := self._waiting:
            self._waiting = None
            self.load(*waiting)
