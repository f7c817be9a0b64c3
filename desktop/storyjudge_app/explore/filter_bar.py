"""The filters over a list of candidates. Each shows only if it means something for them."""

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from storyjudge import CandidateFilter
from storyjudge.model.choice_fields import NESTING
from storyjudge.model.filters import UNKNOWN, FilterOptions
from storyjudge_app.theme import icon
from storyjudge_app.widgets.basics import Choice, button, line_edit, row, spin_box

_TYPING_MILLISECONDS = 50
_WIDEST = 28  # Characters.
_INDENT = "    "


class FilterBar(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.search = line_edit("Search", hint="Search")
        self.search.addAction(icon("magnify"), QLineEdit.ActionPosition.LeadingPosition)
        self.since, self.until = (
            line_edit("First day", hint="From YYYY-MM-DD"),
            line_edit("Last day", hint="To YYYY-MM-DD"),
        )
        self.type, self.country, self.toll, self.status = map(Choice, ("Type", "Country", "Toll", "Status"))
        self.least = spin_box("At least", 1, 0)
        self.reset = button("Clear", self._reset, role="quiet")
        self.reset.setAccessibleName("Clear the filters")
        self._edits = self.search, self.since, self.until
        self._choices = self.type, self.country, self.toll, self.status
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS)
        self._pause.timeout.connect(self._change)
        for edit in self._edits:
            edit.textChanged.connect(lambda _: self._pause.start())
        for choice in self._choices:
            choice.setMinimumContentsLength(6)
            choice.setMaxVisibleItems(24)
            choice.on_change(self._change)
        for part in (self.since, self.until, *self._choices):
            part.setMaximumWidth(_WIDEST * self.fontMetrics().horizontalAdvance("0"))
        self.least.valueChanged.connect(lambda _: self._change())
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        days, choices = ((self.since, 4), (self.until, 4)), ((self.type, 5), (self.country, 5), (self.toll, 4))
        self.setLayout(row((self.search, 5), *days, *choices, self.least, (self.status, 4), self.reset, spacing=6))
        self.clear()
        self.offer(FilterOptions())

    def value(self, sort: str = "") -> CandidateFilter:
        """Raises if the search or a day is not valid."""
        toll_of, is_known = self.toll.value or ("", False)
        return CandidateFilter(
            self.search.text(),
            self.since.text().strip(),
            self.until.text().strip(),
            self.type.value,
            self.country.value,
            (self.least.value() if is_known else UNKNOWN) if toll_of else None,
            toll_of,
            self.status.value,
            sort,
        )

    def offer(self, options: FilterOptions) -> None:
        types: dict[str, str] = {}
        for path, count in options.types.items():
            caption = f"{_INDENT * (len(path) - 1)}{path[-1]} ({count:,})"
            types[f"{NESTING.join(path)} ({count:,})" if caption in types else caption] = NESTING.join(path)
        tolls = {f"{label}: at least": (name, True) for name, label in options.tolls.items()}
        tolls |= {f"{label}: {UNKNOWN}": (name, False) for name, label in options.tolls.items()}
        statuses = {f"{name.capitalize()} ({count:,})": name for name, count in options.statuses.items()}
        self._offer(self.type, f"Any {options.type_label.lower()}", types if set(options.types) != {(UNKNOWN,)} else {})
        self._offer(self.country, "Any country", {f"{name} ({n:,})": name for name, n in options.countries.items()})
        self._offer(self.toll, "Any toll", tolls)
        self._offer(self.status, "Not rejected", statuses and statuses | {"Any status": "all"})
        self.since.setVisible(options.has_days)
        self.until.setVisible(options.has_days)
        self._show_state()

    @staticmethod
    def _offer(choice: Choice, everything: str, options: Mapping[str, object]) -> None:
        """What is chosen stays on offer, even if an edit has left nothing of it."""
        chosen, captions = choice.value, {everything: "", **options}
        if chosen and chosen not in captions.values():
            captions[f"{choice.currentText().rpartition(' (')[0].strip()} (0)"] = chosen
        choice.offer(captions)
        choice.view().setMinimumWidth(choice.view().sizeHintForColumn(0) + 24)
        choice.setVisible(len(captions) > 1)

    def clear(self, *, with_rejected: bool = False) -> None:
        """Without a signal."""
        for edit in self._edits:
            edit.clear()
        for choice in self._choices:
            with QSignalBlocker(choice):
                choice.setCurrentIndex(choice.count() - 1 if with_rejected and choice is self.status else 0)
        self._pause.stop()
        self._show_state()

    def _reset(self) -> None:
        self.clear()
        self.search.setFocus()
        self.changed.emit()

    def _change(self) -> None:
        self._show_state()
        self.changed.emit()

    def _show_state(self) -> None:
        self.least.setVisible(bool(self.toll.value and self.toll.value[1]))
        self.reset.setEnabled(any(edit.text() for edit in self._edits) or any(one.value for one in self._choices))
