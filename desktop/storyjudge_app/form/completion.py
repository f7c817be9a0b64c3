"""A line of text with a list of suggestions under it."""

from collections.abc import Sequence
from difflib import get_close_matches

from PySide6.QtCore import QEvent, QModelIndex, QStringListModel, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from storyjudge.model.choice_fields import NESTING
from storyjudge.model.labels import label_key
from storyjudge_app.widgets.basics import application

_MOST_SUGGESTED = 50


def matching(typed: str, labels: Sequence[str]) -> list[str]:
    """The labels that have all the typed words, the best first. Failing that, those that it may be a slip for."""
    wanted = label_key(typed)
    words = typed.casefold().split()

    def rank(label: str) -> tuple[bool, bool]:
        own_name = label.rpartition(NESTING)[2].casefold()
        return label_key(label) != wanted, not own_name.startswith(typed.strip().casefold())

    found = sorted((label for label in labels if all(word in label.casefold() for word in words)), key=rank)
    by_key = {} if found else {label.casefold(): label for label in labels}
    return found[:_MOST_SUGGESTED] or [by_key[key] for key in get_close_matches(typed.casefold(), by_key)]


class CompletingEdit(QLineEdit):
    taken = Signal(int)  # The suggestion at this position.
    erased = Signal()  # Backspace, with nothing left to erase.

    def __init__(self, name: str) -> None:
        super().__init__(maxLength=2**30)  # Qt would cut longer text off in silence.
        self.setAccessibleName(name)
        self._suggestions = QStringListModel(self)
        self._completer: QCompleter | None = None  # Most lines never suggest anything.

    def suggest(self, texts: Sequence[str], *, first_is_chosen: bool = True) -> None:
        if not texts or not self.hasFocus():
            self.hide_suggestions()
            return
        if not self._completer:
            self._completer = QCompleter(self._suggestions, self)
            self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
            self._completer.setWidget(self)
            self.textChanged.connect(self._hide_unless_typed)
            application().focusChanged.connect(self._hide_unless_typed)  # The list swallows the line's focus events.
            self._completer.activated[QModelIndex].connect(lambda index: self.taken.emit(index.row()))  # type: ignore[index]
        self._suggestions.setStringList(list(texts))
        self._completer.complete()
        popup = self._completer.popup()
        assert popup
        popup.setAccessibleName("Suggestions")
        popup.setCurrentIndex(popup.model().index(0, 0) if first_is_chosen else QModelIndex())

    def hide_suggestions(self) -> int:
        """Returns the position of the one that was chosen, or -1."""
        popup = self._completer.popup() if self._completer else None
        if not popup or not popup.isVisible():
            return -1
        popup.hide()
        return popup.currentIndex().row()

    def _hide_unless_typed(self) -> None:
        if not self.isModified() or application().focusWidget() is not self:
            self.hide_suggestions()

    def take_suggestion(self) -> None:
        if (chosen := self.hide_suggestions()) >= 0:
            self.taken.emit(chosen)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            if event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
                self.take_suggestion()
            elif event.key() == Qt.Key.Key_Backspace and not self.text():
                self.erased.emit()
                return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self.setCursorPosition(0)  # A long value shows its beginning.
        super().focusOutEvent(event)
