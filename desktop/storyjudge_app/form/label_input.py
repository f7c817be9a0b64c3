"""A few labels, all in sight, each with its key."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QPushButton

from storyjudge.model.choice_fields import NESTING, top_label
from storyjudge.model.fields import Field
from storyjudge_app.form.inputs import Input
from storyjudge_app.form.label_keys import LabelKeys
from storyjudge_app.keys import key_of
from storyjudge_app.widgets.basics import button, tooltip
from storyjudge_app.widgets.flow import Flow

_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class LabelInput(Input):
    """It takes no letters, so the keys for skipping and undoing work while it has the focus."""

    picked = Signal()  # By a key, and the field takes only one.

    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(field.label)
        self._keys = LabelKeys(field.options)
        self.buttons: list[QPushButton] = []
        families = {top_label(option) for option in field.options if NESTING in option}
        flow, previous = Flow(), ""
        for at, option in enumerate(field.options):
            # A label shares a line with those under it, which go by their own part of the name.
            family = top_label(option) if top_label(option) in families else ""
            name = (
                "› " + option.partition(NESTING)[2] if family and family == previous and NESTING in option else option
            )
            key = key_of(name.lower()) if field.type == "yes-no" else self._keys.caption(at)
            made = button(name if key == name else f"{name}  [{key}]", partial(self._click, at), role="label")
            made.setCheckable(True)
            made.setAccessibleName(f"{field.label}: {option}")
            made.setToolTip(tooltip(option))
            made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            flow.add(made, on_new_line=family != previous)
            self.buttons.append(made)
            previous = family
        self.setLayout(flow)

    @property
    def advice(self) -> str:
        if self.field.is_list:
            return "Press the key of each label that fits, and then Return."
        return "Press a label's key." + (
            "" if self.field.required else " Return goes on without one, and Del clears it."
        )

    def _chosen(self) -> list[str]:
        """A label that the scheme no longer has is not among them, and goes at the next edit."""
        try:
            given = self.value if self.field.is_list else [self.field.show(self.field.parse(self.value))]
        except ValueError:
            return []
        return [option for option in self.field.options if option in (given or ())]

    def show_value(self) -> None:
        self._keys.forget()
        chosen = self._chosen()
        for option, made in zip(self.field.options, self.buttons, strict=True):
            made.setChecked(option in chosen)
        self.setAccessibleDescription(", ".join(chosen))

    def _set(self, chosen: list[str], *, typing: bool = False) -> None:
        self.value = self.field.parse(chosen if self.field.is_list else next(iter(chosen), None))
        self.show_value()
        self.edited.emit(typing)

    def _toggle(self, at: int) -> None:
        option, chosen = self.field.options[at], self._chosen()
        if option in chosen:
            self._set([other for other in chosen if other != option])
        else:
            self._set([*chosen, option] if self.field.is_list else [option])

    def _click(self, at: int) -> None:
        self.setFocus()
        self._toggle(at)

    def pick(self, at: int, *, go_on: bool = True) -> None:
        if self.field.is_list:
            self._toggle(at)
        elif not go_on:
            self._set([self.field.options[at]])
        else:
            self._set([self.field.options[at]], typing=True)  # No draft is needed if this key also saves the answer.
            self.picked.emit()

    def type_digit(self, digit: int, *, go_on: bool = True) -> None:
        if (at := self._keys.type_digit(digit)) is not None:
            self.pick(at, go_on=go_on)

    def clear(self) -> None:
        self._set([])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step, options = _STEPS.get(Qt.Key(event.key())), self.field.options
        if step and not self.field.is_list:
            chosen = self._chosen()
            at = options.index(chosen[0]) + step if chosen else min(step, 0)
            self._set([options[at % len(options)]], typing=True)
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._keys.forget()
        super().focusOutEvent(event)
