"""How events are aligned with reference data."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from storyjudge import StoryjudgeError, Tolerances
from storyjudge.model.tolerances import MOST_DAYS, MOST_KM
from storyjudge_app.widgets.basics import Choice, label, line_edit, row, spin_box

_TYPES = {"Related types": "related", "The same type": "same", "Any type": "any"}


class TolerancesBar(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        usual = Tolerances()
        self.km = spin_box("Kilometres", int(usual.km), 0, MOST_KM)
        self.days = spin_box("Days", usual.days, 0, MOST_DAYS)
        self.types = Choice("Types", _TYPES)
        self.type_map = line_edit("Their types in ours", hint="Their types in ours, like Raid=shooting, Crue=flood")
        self.km.setSingleStep(5)
        for box in (self.km, self.days):
            box.setKeyboardTracking(False)  # Typing 100 must not score for 1 and for 10 first.
            box.valueChanged.connect(self.changed)
        self.types.on_change(self.changed.emit)
        self.type_map.editingFinished.connect(self._map_edited)
        within = (label("One event if within"), self.km, label("km and"), self.days, label("days, with"), self.types)
        self.setLayout(row(*within, (self.type_map, 1)))

    def _map_edited(self) -> None:
        if self.type_map.isModified():
            self.type_map.setModified(False)
            self.changed.emit()

    def value(self) -> Tolerances | None:
        """None while it is hidden, as it is for a gold that cites articles."""
        if self.isHidden():
            return None
        type_map = {}
        for entry in filter(str.strip, self.type_map.text().split(",")):
            theirs, equals, ours = entry.partition("=")
            if not equals:
                raise StoryjudgeError(f"Write {entry.strip()!r} as THEIRS=OURS, like Raid=shooting.")
            type_map[theirs.strip()] = ours
        return Tolerances(self.km.value(), self.days.value(), self.types.value, type_map)
