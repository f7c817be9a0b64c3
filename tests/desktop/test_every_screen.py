"""What must hold wherever the user goes."""

import pytest
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QKeySequenceEdit,
    QLineEdit,
    QPlainTextEdit,
    QProgressBar,
    QScrollBar,
    QTabBar,
    QTabWidget,
    QTextEdit,
    QWidget,
)

from storyjudge_app import preferences
from storyjudge_app.theme import DARK, LIGHT, apply_theme

CONTROLS = (
    *(QAbstractButton, QAbstractItemView, QAbstractSlider, QAbstractSpinBox, QComboBox),
    *(QLineEdit, QPlainTextEdit, QTextEdit, QProgressBar, QKeySequenceEdit),
)
MADE_OF_PARTS = QAbstractSpinBox, QComboBox, QKeySequenceEdit, QLineEdit, QTabBar, QAbstractItemView


def tour(user, project):
    """Stops at every screen, tab, way of judging and dialog."""
    project.tasks.create("Form", kind="events", sample="top", size=2, judges=["Ana"])
    project.tasks.create("Marks", kind="places", way="marking", judges=["Ana"])
    project.tasks.create("Groups", runs=["stories"], way="grouping", judges=["Ana"])
    for name in project.schemes.starting_points():
        project.tasks.create(name, kind=project.schemes.add(name).name, judges=["Ana"])
    project.register.update()
    yield "Welcome"
    user.open(project.path)
    for number in range(1, 9):
        user.press(f"Ctrl+{number}")
        yield f"screen {number}"
        for tabs in filter(QWidget.isVisible, user.screen.findChildren(QTabWidget)[:1]):
            for at in filter(tabs.isTabVisible, range(tabs.count())):
                tabs.setCurrentIndex(at)
                user.settle()
                yield tabs.tabText(at)
                if tabs.tabText(at) == "Judging effort":
                    user.click("Estimate the effort")
                    assert user.screen.workload.result
                    yield "Simulated"
    for task, keys in {
        "Demo stories": ["C", "Esc", "?", "Esc", "H", "Esc"],
        "Form": ["G"],
        "Marks": ["G"],
        "Groups": ["B"],
        "crises": ["G", "A"],
        "entities": [],
        "topics": [],
    }.items():
        user.window.shell.go("Judge", task=task)
        user.click("Start judging")
        yield task
        for key in keys:
            user.press(key)
            yield f"{task} after {key}"
    user.window.shell.go("Agreement", task="Demo stories")
    user.settle()
    user.click("Disputes")
    yield "Disputes"
    user.press("E")
    yield "An own answer"
    user.press("Esc")
    user.window.shell.go("Judge", task="Form")
    user.click("New task")
    for step in range(4):
        user.dialog.steps.setCurrentIndex(step)
        user.settle()
        yield f"step {step}"
    user.press("Esc")
    for text in ("Team", "All items"):
        user.click(text)
        yield text
        user.press("Esc")
    of_a_task = "Revise questions and guidelines…", "Add items…", "Send the disputed items back…", "Delete…"
    for text in ("&Schemes…", "&Feeds…", "&Language models…", "&GeoNames files…", "Cl&uster…", *of_a_task):
        user.choose(text)
        yield text
        user.press("Esc")


def test_every_control_has_a_name_that_a_screen_reader_can_say(user, demo):
    nameless = set()
    for stop in tour(user, demo):
        for widget in user.window.findChildren(QWidget):
            is_part = isinstance(widget, QScrollBar | QHeaderView) or isinstance(widget.parent(), MADE_OF_PARTS)
            if widget.isVisible() and isinstance(widget, CONTROLS) and not is_part:
                spoken = QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
                nameless |= set() if spoken or widget.accessibleName() else {(stop, type(widget).__name__)}
    assert not nameless


@pytest.mark.parametrize("scale", ["1", "1.3"])
def test_everything_fits_a_small_screen(user, demo, scale):
    preferences.put("text_scale", scale)
    apply_theme()
    sizes = {stop: (user.dialog or user.window).minimumSizeHint() for stop in tour(user, demo)}
    assert {stop: size.toTuple() for stop, size in sizes.items() if size.width() > 1280 or size.height() > 720} == {}


def luminance(colour):
    parts = [int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]
    linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_text_has_the_contrast_that_wcag_asks_for(theme):
    grounds = theme.window, theme.paper, theme.hover, theme.selected
    pairs = [(ink, ground) for ink in (theme.ink, theme.muted) for ground in grounds]
    for pair in [*pairs, (theme.on_accent, theme.accent), (theme.accent, theme.paper), (theme.ink, theme.trouble)]:
        dark, light = sorted(map(luminance, pair))
        assert (light + 0.05) / (dark + 0.05) >= 4.5, pair
