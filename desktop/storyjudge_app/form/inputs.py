"""What every field's input can do, and those that are typed into."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from storyjudge.model.fields import Field, Record, Value, is_blank
from storyjudge.model.labels import label_key
from storyjudge.model.wording import tidy
from storyjudge_app.form.completion import CompletingEdit, matching
from storyjudge_app.widgets.basics import button, column, row, tooltip
from storyjudge_app.widgets.flow import Flow

_LONGEST_CHIP = 60


class Input(QWidget):
    """Holds a field's value as it was given or typed, so that a draft keeps even what cannot yet be saved."""

    edited = Signal(bool)  # With whether the judge is still typing.

    def __init__(self, field: Field) -> None:
        super().__init__()
        self.field = field
        self.value: Value = None

    @property
    def advice(self) -> str:
        """How to fill it in."""
        return "" if self.field.type == "text" else f"Type {self.field.hint}."

    def show_record(self, record: Record) -> None:
        self.value = record.get(self.field.name, self.field.parse(None))
        self.show_value()

    def show_value(self) -> None:
        raise NotImplementedError

    def values(self) -> dict[str, Value]:
        return {self.field.name: self.value}

    def parsed(self) -> Value:
        """Raises ValueError with a sentence that names the field."""
        given = self.values()[self.field.name]
        try:
            return self.field.parse(given)
        except ValueError:
            shown = given if isinstance(given, str) else self.field.show(given)
            raise ValueError(f"“{self.field.label}” takes {self.field.hint}, not “{shown}”.") from None

    def allow(self, value: Value) -> None:
        """A run or a saved answer has this value, so it is no slip."""

    def enter(self) -> None:
        self.setFocus(Qt.FocusReason.TabFocusReason)  # Which selects its text.

    def commit(self) -> bool:
        """Return was pressed. True if the judge is done with the field."""
        return True

    def fill(self, text: str) -> None:
        """Take words selected in the article."""


class TextInput(Input):
    """With `usual` values, any other has to be picked as new, so that a slip of the finger is not saved."""

    def __init__(self, field: Field, usual: Sequence[str] = ()) -> None:
        super().__init__(field)
        self._known = list(field.options or usual)
        self._offered: list[str] = []
        self.edit = CompletingEdit(field.label)
        self.edit.textEdited.connect(self._typed)
        self.edit.taken.connect(self._take)
        self.setLayout(row(self.edit))
        self.setFocusProxy(self.edit)

    @property
    def advice(self) -> str:
        return "Type a few letters, and press Return to take the suggestion." if self._known else super().advice

    def show_value(self) -> None:
        self.edit.setText(self.value if isinstance(self.value, str) else self.field.show(self.value))
        self.edit.setCursorPosition(0)

    def _is_new(self, text: str) -> bool:
        return not self.field.options and label_key(text) not in map(label_key, self._known)

    def allow(self, value: Value) -> None:
        if self._known and isinstance(value, str) and self._is_new(value):
            self._known.append(value)

    def _typed(self, text: str) -> None:
        self.value = text
        self._offered = matching(text, self._known) if text.strip() else []
        captions = self._offered.copy()
        if self._known and text.strip() and self._is_new(text):
            self._offered.append(tidy(text))
            captions.append(f"Something else: “{tidy(text)}”")
        self.edit.suggest(captions)
        self.edited.emit(True)

    def _take(self, at: int) -> None:
        self.value = self._offered[at]
        self.allow(self.value)
        self.show_value()
        self.edited.emit(True)

    def parsed(self) -> Value:
        value = super().parsed()
        if self._known and not is_blank(value) and self._is_new(value):
            raise ValueError(f"“{self.field.label}” has no “{value}”. Type it again, and pick from the list.")
        return value

    def commit(self) -> bool:
        self.edit.take_suggestion()
        return True

    def fill(self, text: str) -> None:
        self.value = text
        self.show_value()
        self.edited.emit(False)


class ChipsInput(Input):
    """A list: a chip for each entry, and a line in which to type the next."""

    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self._offered: list[str] = []
        self._chips = Flow()
        self.edit = CompletingEdit(field.label)
        self.edit.setPlaceholderText("Add…")
        self.edit.setMinimumWidth(12 * self.fontMetrics().horizontalAdvance("0"))
        self.edit.textEdited.connect(self._typed)
        self.edit.taken.connect(lambda at: self._add_typed([self._offered[at]]))
        self.edit.erased.connect(self._edit_last)
        self._chips.add(self.edit)
        self.setLayout(column(self._chips))
        self.setFocusProxy(self.edit)

    @property
    def advice(self) -> str:
        spellings = " Put | between spellings of one name." if self.field.type == "names" else ""
        return f"Return adds an entry, and Backspace takes the last one back.{spellings}"

    def show_record(self, record: Record) -> None:
        self.edit.clear()
        super().show_record(record)

    def show_value(self) -> None:
        self.value = self._entries(self.value) if isinstance(self.value, str) else list(self.value or ())
        while (item := self._chips.takeAt(0)) and (chip := item.widget()) and chip is not self.edit:
            chip.hide()
            chip.deleteLater()
        for at, entry in enumerate(self.value):
            self._chips.add(self._chip(at, entry))
        self._chips.add(self.edit)

    def _chip(self, at: int, entry: Value) -> QWidget:
        name, *others = entry if isinstance(entry, list) else [entry]
        whole = f"{name} (also {', '.join(others)})" if others else name
        short = whole if len(whole) <= _LONGEST_CHIP else f"{whole[:_LONGEST_CHIP]}…"
        chip = button(f"{short}  ✕", lambda: self._remove(at), role="chip")
        chip.setAccessibleName(f"Remove {whole}")
        chip.setToolTip(tooltip(whole))
        chip.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return chip

    def _entries(self, text: str) -> list[Value]:
        """Text that the field cannot read is one entry, for `parsed` to complain of."""
        try:
            return list(self.field.parse(text))
        except ValueError:
            return [text]

    def values(self) -> dict[str, Value]:
        return {self.field.name: [*self.value, *self._entries(self.edit.text())]}

    def _typed(self, text: str) -> None:
        if text.endswith(";") and not text.endswith("\\;"):
            self.commit()
            return
        self._offered = matching(text, self.field.options) if text.strip() else []
        self.edit.suggest(self._offered)
        self.edited.emit(True)

    def _add_typed(self, entries: Sequence[Value]) -> None:
        self.edit.clear()
        self._change([*self.value, *(entry for entry in entries if entry not in self.value)])

    def _change(self, entries: list[Value]) -> None:
        self.value = entries
        self.show_value()
        self.edited.emit(False)

    def _remove(self, at: int) -> None:
        self._change(self.value[:at] + self.value[at + 1 :])

    def _edit_last(self) -> None:
        if self.value:
            self.edit.setText(self.field.show(self.value[-1:]))
            self.edit.selectAll()
            self._remove(len(self.value) - 1)

    def commit(self) -> bool:
        if not self.edit.text().strip():
            return True
        self.edit.take_suggestion()
        if self.edit.text():
            self._add_typed(self._entries(self.edit.text()))
        return False

    def fill(self, text: str) -> None:
        self._change([*self.value, *self._entries(text.replace(";", "\\;"))])
