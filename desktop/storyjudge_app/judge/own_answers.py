"""A judge's own answers, to search and go back to."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from storyjudge import Session, StoryjudgeError
from storyjudge.model.results import Cell
from storyjudge_app.widgets.basics import line_edit
from storyjudge_app.widgets.dialogs import SearchDialog
from storyjudge_app.widgets.tables import LazyTable


class OwnAnswers(SearchDialog):
    """`go` gets the position of the item that is chosen."""

    def __init__(self, parent: QWidget, session: Session, go: Callable[[int], object]) -> None:
        search = line_edit("Search", hint="Search the headlines, your answers and your notes")
        super().__init__(parent, "Your answers", "Go to it", search, LazyTable("Your answers"), self._choose)
        self._go, self._all = go, session.own_answers()[::-1]
        self._found = self._all
        search.textChanged.connect(self._narrow)
        self._narrow("")
        self.resize(parent.window().size() * 0.85)

    def _narrow(self, text: str) -> None:
        words = text.casefold().split()
        self._found = found = [
            one for one in self._all if all(word in f"{one.title} {one.answer} {one.note}".casefold() for word in words)
        ]

        def cells(at: int) -> list[Cell]:
            return [found[at].position + 1, found[at].title, found[at].answer, found[at].note]

        self.table.fill({"Item": 5, "Headline": 0, "Your answer": 0, "Note": 22}, len(found), cells)

    def _choose(self) -> None:
        if not self._found:
            raise StoryjudgeError("No answer has those words." if self._all else "You have not answered anything yet.")
        self._go(self._found[self.table.row].position)
