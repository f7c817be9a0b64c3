"""Every key of judging, declared once. Buttons, shortcuts and the list under ? all come from here."""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QDialog, QFormLayout, QKeySequenceEdit, QPushButton, QScrollArea, QWidget

from storyjudge import StoryjudgeError
from storyjudge_app import preferences
from storyjudge_app.widgets.basics import button, column, label, panel, row
from storyjudge_app.widgets.dialogs import FormDialog

# Keys typed while a save was slow arrive just after the next item shows, and must not answer it.
UNSEEN_MILLISECONDS = 50
_NO_FINGER_IS_QUICKER_MS = 15


class Key(NamedTuple):
    says: str
    default: str
    repeats: bool = False  # Only moving about may repeat: a held key must never judge what was not seen.


KEYS = {
    "yes": Key("Answer yes", "Y"),
    "no": Key("Answer no", "N"),
    **{f"answer-{number}": Key(f"Give answer {number}", str(number)) for number in range(10)},
    "save": Key("Go to the next field or, outside the form, save", "Return"),
    "submit": Key("Save the form, from any field", "Ctrl+Return"),
    "none": Key("Say that there is no event", "X"),
    "skip": Key("Skip", "S"),
    "undo": Key("Undo", "U"),
    "note": Key("Write a note", "C"),
    "untick": Key("Untick or tick the article", "Space"),
    "down": Key("Next article or dispute", "J", True),
    "up": Key("Previous article or dispute", "K", True),
    "next-line": Key("Next line of the dispute", "Shift+J", True),
    "previous-line": Key("Previous line of the dispute", "Shift+K", True),
    "page-down": Key("Scroll the article down", "PgDown", True),
    "page-up": Key("Scroll the article up", "PgUp", True),
    "back": Key("Look at the previous item", ",", True),
    "forward": Key("Look at the next item", ".", True),
    "answers": Key("List your answers, or the event's history", "H"),
    "mix": Key("Settle the dispute line by line", "F"),
    "edit": Key("Edit the fields", "E"),
    "read": Key("Go to the article's text, to select in it", "T"),
    "fill": Key("Fill the field with the selected text", "F"),
    "locate": Key("Find the place in the gazetteer", "L"),
    "add": Key("Add an event, or what the system missed", "A"),
    "next-record": Key("Show the next event or record", "V"),
    "mark": Key("Mark the selection, or the word at the cursor", "M"),
    "remove": Key("Remove the mark, label, added record or articles", "Del"),
    "board": Key("Switch between queue and board", "B"),
    "merge": Key("Merge what is selected, or the suggestion", "M"),
    "split": Key("Split the selected or unticked articles off", "P"),
    "cut": Key("Pick up the selected articles", "X"),
    "paste": Key("Move them into this group", "V"),
    "parent": Key("Make the event part of another", "L"),
    "rename": Key("Rename the group", "R"),
    "search": Key("Search the groups, or a long list of answers", "/"),
    "finish": Key("Finish grouping", "Ctrl+Return"),
    "folder": Key("Open the packet's folder, at the end", "O"),
    "guidelines": Key("Show or hide the guidelines", "G"),
    "help": Key("List and change the keys", "?"),
    "leave": Key("Leave", "Esc"),
}


# What the keys A to Z, and a few others, give under other layouts. A space stands for nothing usable.
_LATIN = "ABCDEFGHIJKLMNOPQRSTUVWXYZ,.0123456789?"
_OTHER_LAYOUTS = {
    "Russian": "ФИСВУАПРШОЛДЬТЩЗЙКЫЕГМЦЧНЯБЮ           ",
    "Greek": "ΑΒΨΔΕΦΓΗΙΞΚΛΜΝΟΠ ΡΣΤΘΩ ΧΥΖ             ",
    "Arabic": "شﻻؤيثبلاهتنمةىخحضقسفعرصءغئوز٠١٢٣٤٥٦٧٨٩؟",
}
# Keys that do what another does: the keypad's Enter, the only key for erasing that a Mac has, and Arabic's capitals.
_TWINS = {"Return": "Enter", "Ctrl+Return": "Ctrl+Enter", "Del": "Backspace", "Shift+J": "ـ", "Shift+K": "،"}


def same_keys(key: str) -> list[str]:
    """The key, and what it is called under the other layouts."""
    names = [key, _TWINS.get(key, key)]
    modifiers, plus, letter = key.rpartition("+")
    if len(letter) == 1 and letter in _LATIN:
        others = (layout[_LATIN.index(letter)] for layout in _OTHER_LAYOUTS.values())
        names += [modifiers + plus + other for other in others if other != " "]
    return list(dict.fromkeys(names))


def key_of(action: str) -> str:
    return preferences.get(f"keys/{action}", KEYS[action].default)


class Keys(QObject):
    """The shortcuts of one view."""

    def __init__(self, view: QWidget, is_seen: Callable[[], bool] = lambda: True) -> None:
        super().__init__(view)
        self._view, self.is_seen = view, is_seen
        self._focused_handlers: dict[str, list[tuple[QWidget, Callable[[], object]]]] = {}
        self._handlers: dict[str, list[tuple[QWidget, Callable[[], object]]]] = {}
        self._shortcuts: dict[str, QShortcut] = {}
        self._buttons: dict[QPushButton, str] = {}
        self._released, self._held = (0, 0), False
        view.installEventFilter(self)
        self.bind("help", self.show_list)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """X11 and remote desktops send a held key as releases and presses, which Qt does not always mark as repeats."""
        if isinstance(event, QKeyEvent):
            code, when = event.key(), event.timestamp()
            if event.type() == QEvent.Type.KeyRelease:
                self._released = code if event.nativeScanCode() else 0, when
            else:
                self._held = code == self._released[0] and when - self._released[1] < _NO_FINGER_IS_QUICKER_MS
        return False

    def bind(self, action: str, handler: Callable[[], object], while_shown: QWidget | None = None) -> None:
        self._listen(action)
        self._handlers.setdefault(action, []).append((while_shown or self._view, handler))

    def bind_in(self, widget: QWidget, action: str, handler: Callable[[], object]) -> None:
        """While the focus is in this widget, the key does this and nothing else."""
        self._listen(action)
        self._focused_handlers.setdefault(action, []).append((widget, handler))

    def once_seen(self, handler: Callable[[], object]) -> Callable[[], object]:
        """For keys that answer: they do nothing until the item has been on screen."""
        return lambda: handler() if self.is_seen() else None

    def _listen(self, action: str) -> None:
        if action not in self._shortcuts:
            shortcut = self._shortcuts[action] = QShortcut(self._view)
            shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            shortcut.setAutoRepeat(KEYS[action].repeats)
            shortcut.activated.connect(lambda: self._key_pressed(action))
            # Some systems report a key under both its Latin name and its own, which Qt takes for two shortcuts.
            shortcut.activatedAmbiguously.connect(lambda: self._key_pressed(action))
            self._assign(action)

    def _key_pressed(self, action: str) -> None:
        if self._held and not KEYS[action].repeats:
            return
        focused = QApplication.focusWidget()
        for widget, handler in self._focused_handlers.get(action, ()):
            if focused and widget.isAncestorOf(focused):
                handler()
                return
        self.press(action)

    def press(self, action: str) -> None:
        for widget, handler in self._handlers.get(action, ()):
            if widget.isVisible():
                handler()
                return

    def button(
        self, action: str, text: str, handler: Callable[[], object] | None = None, role: str = "quiet"
    ) -> QPushButton:
        """A button that shows its key, which works while the button is shown."""
        made = button("", handler or (lambda: self.press(action)), role=role)
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        if handler:
            self.bind(action, handler, made)
        self._buttons[made] = action
        self.relabel(made, text)
        return made

    def _assign(self, action: str) -> None:
        self._shortcuts[action].setKeys([QKeySequence(name) for name in same_keys(key_of(action))])

    def relabel(self, made: QPushButton, text: str) -> None:
        made.setAccessibleName(text)
        key = QKeySequence(key_of(self._buttons[made])).toString(QKeySequence.SequenceFormat.NativeText)
        made.setText(f"{text}  [{key}]".replace("&", "&&"))

    def show_list(self) -> QDialog:
        dialog, fields, edits = FormDialog(self._view, "Keys", "Save", lambda: self._save(edits)), QFormLayout(), {}
        for action in filter(self._shortcuts.__contains__, KEYS):
            edits[action] = edit = QKeySequenceEdit(QKeySequence(key_of(action)))
            edit.setMaximumSequenceLength(1)
            edit.setAccessibleName(KEYS[action].says)
            fields.addRow(label(KEYS[action].says), edit)

        def reset() -> None:
            for action, edit in edits.items():
                edit.setKeySequence(QKeySequence(KEYS[action].default))

        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(panel(column(fields, margin=8)))
        scroll.setMinimumSize(480, 420)
        dialog.form.addRow(scroll)
        dialog.form.addRow(
            row(label("Go to a key, and press another to change it.", "muted"), None, button("Reset", reset))
        )
        dialog.open()
        scroll.setFocus()
        return dialog

    def _save(self, edits: dict[str, QKeySequenceEdit]) -> None:
        chosen = {action: edit.keySequence().toString() for action, edit in edits.items()}
        for one, other in combinations(chosen, 2):
            if not set(same_keys(chosen[one])).isdisjoint(same_keys(chosen[other])):
                raise StoryjudgeError(
                    f"{chosen[one]} would do two things: “{KEYS[one].says}” and “{KEYS[other].says}”."
                )
        for action, key in chosen.items():
            preferences.put(f"keys/{action}", key)
            self._assign(action)
        for made in self._buttons:
            self.relabel(made, made.accessibleName())
