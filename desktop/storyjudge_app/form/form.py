"""The fields of one record, each with its input and its help."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from storyjudge import StoryjudgeError
from storyjudge.kinds import Kind
from storyjudge.model.fields import POINT, Field, Place, Record, Value, is_blank
from storyjudge_app.form.inputs import ChipsInput, Input, TextInput
from storyjudge_app.form.label_input import LabelInput
from storyjudge_app.form.label_keys import MOST_KEYED
from storyjudge_app.form.place_input import PlaceInput, PointInput
from storyjudge_app.keys import Keys
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import application, column, label, panel, row
from storyjudge_app.widgets.flow import Flow

_SHORT_TYPES = ("count", "number", "date", "yes-no")  # Their help fits beside them.
_WIDEST_CAPTION, _SHORT_INPUT, _BARE_COUNT = 20, 20, 9  # In characters.


def _inputs(shell: Shell, kind: Kind, fields: Sequence[Field]) -> Iterator[Input]:
    has_point = POINT[0] in fields
    is_named = any(field.name == "place" for field in fields)
    for field in fields:
        if field == POINT[0]:
            yield PointInput(shell, is_named=is_named)
        elif has_point and field.name in ("place", "lon"):
            continue
        elif isinstance(field, Place):
            yield PlaceInput(field, shell)
        elif 0 < len(field.options) <= MOST_KEYED:
            yield LabelInput(field)
        elif field.is_list:
            yield ChipsInput(field)
        else:
            yield TextInput(field, kind.usual_values(field))


def _is_bare_count(made: Input) -> bool:
    return made.field.type == "count" and not made.field.help and not made.field.depends_on


class Form(QWidget):
    edited = Signal(bool)  # With whether the judge is still typing.
    typing_ended = Signal()
    entered = Signal()  # The judge went to another field.
    finished = Signal()  # The judge went on from the last field.
    left = Signal()  # By Esc or, where only what is wrong needs a visit, by Return.

    def __init__(self, shell: Shell, keys: Keys, kind: Kind, fields: Sequence[Field]) -> None:
        super().__init__()
        self._keys, self._scheme = keys, kind.scheme
        self.inputs = {made.field.name: made for made in _inputs(shell, kind, fields)}
        self.current = next(iter(self.inputs.values()))
        metrics = self.fontMetrics()
        widest = max(metrics.horizontalAdvance(f"{made.field.label} *") for made in self.inputs.values())
        self._caption_width = min(widest, _WIDEST_CAPTION * metrics.averageCharWidth()) + 8
        self._rows = {name: self._row(made) for name, made in self.inputs.items()}
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setWidget(panel(column(*self._lines(), None, spacing=0)))
        # Of a fixed height, and under the fields, so that nothing moves when it changes.
        self.advice = label(role="muted", wrap=True)
        self.advice.setFixedHeight(2 * metrics.lineSpacing() + 2)
        self.advice.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(column((self._scroll, 1), self.advice, spacing=4))
        keys.bind_in(self, "save", self._move_on)
        keys.bind_in(self, "leave", self.left.emit)
        for made in self.inputs.values():
            made.edited.connect(self._edited)
            if isinstance(made, LabelInput):
                self._bind_labels(made)
        application().focusChanged.connect(self._follow_focus)
        self.show_record({})

    def _lines(self) -> Iterator[QWidget | Flow]:
        """A field has a line of its own, except that bare counts go abreast."""
        for are_bare, inputs in groupby(self.inputs.values(), _is_bare_count):
            rows = [self._rows[made.field.name] for made in inputs]
            if are_bare:
                flow = Flow()
                for one in rows:
                    flow.add(one)
                yield flow
            else:
                yield from rows

    def _row(self, made: Input) -> QFrame:
        field = made.field
        caption = label(f"{field.label} *" if field.required else field.label, wrap=True)
        caption.setFixedWidth(self._caption_width)
        caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        caption.setContentsMargins(0, 4, 0, 0)
        helps = [label(field.help, "muted", wrap=True)] if field.help else []
        digit = self.fontMetrics().horizontalAdvance("0")
        if _is_bare_count(made):
            made.setFixedWidth(_BARE_COUNT * digit)
            line = row(caption, made)
        elif field.type in _SHORT_TYPES:
            made.setFixedWidth(_SHORT_INPUT * digit)
            line = row(caption, made, (helps[0], 1) if helps else None)
        else:
            line = row(caption, (column(made, *helps, spacing=1), 1))
        line.setContentsMargins(6, 3, 6, 3)
        return panel(line, "field")

    def _bind_labels(self, made: LabelInput) -> None:
        made.picked.connect(self._move_on)
        self._keys.bind_in(made, "remove", made.clear)
        for digit in range(10):
            self._keys.bind_in(made, f"answer-{digit}", self._keys.once_seen(partial(made.type_digit, digit)))
        if made.field.type == "yes-no":
            for at, action in enumerate(("yes", "no")):
                self._keys.bind_in(made, action, self._keys.once_seen(partial(made.pick, at)))

    def show_record(self, record: Record) -> None:
        for made in self.inputs.values():
            made.show_record(record)
        self._show_asked()

    def allow(self, record: Record) -> None:
        for name, made in self.inputs.items():
            made.allow(record.get(name))

    def record(self) -> dict[str, Value]:
        """As typed. Fields that no longer apply keep their values, in case they come to apply again."""
        return {name: value for made in self.inputs.values() for name, value in made.values().items()}

    def asked(self) -> list[Input]:
        return [made for name, made in self.inputs.items() if not self._rows[name].isHidden()]

    def _show_asked(self) -> None:
        if not self._scheme:
            return
        known: dict[str, Value] = {}
        for name, made in self.inputs.items():
            with suppress(ValueError):
                known[name] = made.parsed()
        applying = {field.name for field in self._scheme.asked(known)}
        for name, line in self._rows.items():
            line.setVisible(name in applying)

    def _edited(self, typing: bool) -> None:
        self._show_asked()
        self.edited.emit(typing)

    def check(self, whose: str = "") -> None:
        """Raises about the first field that cannot be saved, and goes to it."""
        for made in self.asked():
            try:
                if is_blank(made.parsed()) and made.field.required:
                    raise ValueError(f"“{made.field.label}” needs an answer.")
            except ValueError as error:
                made.enter()
                raise StoryjudgeError(f"{whose}{error}") from None

    def begin(self) -> bool:
        """Go to the labels that are next to be picked, if any. A line of text would swallow the keys of judging."""
        asked = self.asked()
        next_blank = next((made for made in asked if is_blank(made.value)), asked[0])
        self.current = next_blank if isinstance(next_blank, LabelInput) else asked[0]
        self._scroll.verticalScrollBar().setValue(0)
        if isinstance(self.current, LabelInput):
            self.current.enter()
        return isinstance(self.current, LabelInput)

    def enter(self) -> None:
        (self.current if self.current in self.asked() else self.asked()[0]).enter()

    def point_out(self, name: str) -> None:
        """Tint a field and scroll to it, without taking the focus."""
        self._tint(self._rows.get(name))
        if name in self._rows:
            QTimer.singleShot(0, self, lambda: self._scroll.ensureWidgetVisible(self._rows[name]))  # Once laid out.

    def _move_on(self) -> None:
        made = self.current
        if not self._keys.is_seen() or not made.commit():
            return
        if not isinstance(made, LabelInput):
            self.typing_ended.emit()
        asked = self.asked()
        if not self._scheme:
            self.left.emit()
        elif made is asked[-1]:
            self.finished.emit()
        else:
            asked[asked.index(made) + 1].enter()

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        before, now = self._input_at(old), self._input_at(new)
        if before is now:
            return
        self._tint(self._rows[now.field.name] if now else None)
        if before:
            self.advice.clear()
            self.typing_ended.emit()
        if now:
            self.current = now
            self.advice.setText(now.advice)
            self._scroll.ensureWidgetVisible(self._rows[now.field.name], 0, 40)
            self.entered.emit()

    def _input_at(self, widget: QWidget | None) -> Input | None:
        return next((made for made in self.inputs.values() if widget and made.isAncestorOf(widget)), None)

    def _tint(self, wanted: QFrame | None) -> None:
        for line in self._rows.values():
            role = "field-in-hand" if line is wanted else "field"
            if line.property("role") != role:
                line.setProperty("role", role)
                line.style().polish(line)
                line.update()
