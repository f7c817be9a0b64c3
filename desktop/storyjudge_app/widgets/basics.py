"""Small builders for labels, buttons and layouts."""

from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QPushButton,
    QSpinBox,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from storyjudge.kinds import Kind
from storyjudge_app.theme import ICON, icon
from storyjudge_app.widgets.explained_option import EXPLANATION, ExplainedOption

# None is a stretch, and a pair gives a part's share of the spare room.
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
Box = TypeVar("Box", bound=QBoxLayout)


def application() -> QApplication:
    running = QApplication.instance()
    assert isinstance(running, QApplication)
    return running


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Always plain text, since headlines may look like markup."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    made.setProperty("role", role)
    if wrap:
        made.setMinimumWidth(1)  # One long word must not widen the window.
    return made


def tooltip(text: str) -> str:
    return f"<qt>{escape(text)}</qt>" if text else ""


def button(text: str, clicked: Callable[[], object], icon_name: str = "", role: str = "") -> QPushButton:
    made = QPushButton(text.replace("&", "&&"))
    made.setProperty("role", role)
    made.setAutoDefault(True)  # So that Return presses it when it has the focus.
    if icon_name:
        made.setIcon(icon(icon_name, made.palette().base().color().name() if role == "primary" else ICON))
    made.clicked.connect(lambda: clicked())
    return made


def line_edit(name: str, text: str = "", hint: str = "") -> QLineEdit:
    made = QLineEdit()
    made.setMaxLength(2**30)  # Qt would cut longer text off in silence.
    made.setText(text)
    made.setPlaceholderText(hint)
    made.setAccessibleName(name)
    return made


def text_box(name: str, text: str = "") -> QPlainTextEdit:
    box = QPlainTextEdit(text, tabChangesFocus=True)
    box.setAccessibleName(name)
    return box


def spin_box(name: str, value: int, least: int, most: int = 10**7) -> QSpinBox:
    made = QSpinBox()
    made.setRange(least, most)
    made.setValue(value)
    made.setAccessibleName(name)
    return made


class Choice(QComboBox):
    """Captions to choose from, each standing for a value."""

    def __init__(
        self, name: str, options: Mapping[str, Any] | None = None, explain: Callable[[Any], str] | None = None
    ) -> None:
        """`explain` gives a line about a value, which the open list shows under its caption."""
        super().__init__()
        self._explain = explain
        if explain:
            self.setItemDelegate(ExplainedOption(self))
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(14)
        self._values: list[Any] = []
        self.offer(options or {})

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, options: Mapping[str, Any], choose: Any = None) -> None:
        """Replace the options quietly. The choice stays, if it can."""
        wanted = self.value if choose is None else choose
        with QSignalBlocker(self):
            self.clear()
            self._values = list(options.values())
            self.addItems(list(options))
            if self._explain:
                for at, value in enumerate(self._values):
                    self.setItemData(at, self._explain(value), EXPLANATION)
            self.setCurrentIndex(self._values.index(wanted) if wanted in self._values else min(0, len(options) - 1))

    def choose(self, value: Any) -> None:
        """A value that is not on offer joins the options, so that it is never swapped for another in silence."""
        if value not in self._values:
            self._values.append(value)
            self.addItem(str(value))
        self.setCurrentIndex(self._values.index(value))

    def showPopup(self) -> None:
        if self._explain:  # Qt would make the list only as wide as the captions.
            self.view().setMinimumWidth(self.view().sizeHintForColumn(0))
        super().showPopup()

    def on_change(self, handler: Callable[[], object]) -> None:
        self.currentIndexChanged.connect(lambda _: handler())


class Checklist(QListWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)

    def offer(self, names: Iterable[str], ticked: Iterable[str]) -> None:
        ticked = set(ticked)
        with QSignalBlocker(self):
            self.clear()
            for name in names:
                QListWidgetItem(name, self).setCheckState(
                    Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked
                )

    def ticked(self) -> list[str]:
        return [
            item.text() for item in map(self.item, range(self.count())) if item.checkState() == Qt.CheckState.Checked
        ]


def _fill(layout: Box, parts: Iterable[Part], margin: int, spacing: int) -> Box:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        thing, share = part if isinstance(part, tuple) else (part, 0)
        if thing is None:
            layout.addStretch(1)
        elif isinstance(thing, QLayout):
            layout.addLayout(thing, share)
        else:
            layout.addWidget(thing, share)
    return layout


def row(*parts: Part, margin: int = 0, spacing: int = 8) -> QHBoxLayout:
    return _fill(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 8) -> QVBoxLayout:
    return _fill(QVBoxLayout(), parts, margin, spacing)


def panel(layout: QLayout, role: str = "") -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


def splitter(*parts: tuple[QWidget, int], vertical: bool = False) -> QSplitter:
    """Widgets with their shares of the room."""
    made = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    made.setChildrenCollapsible(False)
    made.setHandleWidth(10)
    for widget, _ in parts:
        made.addWidget(widget)
    made.setSizes([share * 1000 for _, share in parts])
    return made


def show_tab(tabs: QTabWidget, title: str) -> None:
    """Nothing happens if no visible tab has this title."""
    for at in range(tabs.count()):
        if tabs.tabText(at) == title and tabs.isTabVisible(at):
            tabs.setCurrentIndex(at)


def unused_name(stem: str, taken: Iterable[str]) -> str:
    used = set(taken)
    return next(name for name in (stem, *(f"{stem} {n}" for n in range(2, len(used) + 3))) if name not in used)


def kind_caption(kind: Kind) -> str:
    return f"Your scheme: {kind.name}" if kind.scheme else kind.plural.capitalize()
