"""Light and dark, the size of text, and icons."""

from dataclasses import asdict, dataclass

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from storyjudge_app import preferences

# These read well on both backgrounds, so nothing needs redrawing when the theme changes.
ICON = "#7a8698"
EVIDENCE = QColor(250, 190, 40, 85)
MARK = QColor(60, 140, 250, 100)
DISPUTED = QColor(240, 130, 40, 50)


@dataclass(frozen=True)
class Theme:
    window: str
    paper: str
    ink: str
    muted: str
    line: str
    hover: str
    selected: str
    accent: str
    on_accent: str
    trouble: str


LIGHT = Theme(
    "#f3f5f8", "#ffffff", "#1d2430", "#5b6675", "#d8dde5", "#e8ecf2", "#dbe7fb", "#2563c9", "#ffffff", "#fbe3e0"
)
DARK = Theme(
    "#16191e", "#1e2229", "#e4e8ee", "#a3adbc", "#353b46", "#2a303a", "#283c5c", "#6ea3f7", "#10141a", "#532a28"
)

_STYLE = """
QLabel[role=title] {{ font-size: {title}pt; font-weight: 600 }}
QLabel[role=lead] {{ font-size: {lead}pt }}
QLabel[role=heading] {{ font-weight: 600 }}
QLabel[role=muted] {{ color: {muted} }}
QLabel[role=trouble] {{ background: {trouble}; border-radius: 5px; padding: 6px 10px }}
QFrame[role=card] {{ background: {paper}; border: 1px solid {line}; border-radius: 6px }}
QFrame[role=notice] {{ background: {selected} }}
QFrame[role=trouble] {{ background: {trouble} }}
QFrame[role=rail] {{ background: {paper}; border-right: 1px solid {line} }}
QFrame[role=rail] QToolButton {{ border: none; border-radius: 6px; padding: 5px 4px; color: {muted} }}
QFrame[role=rail] QToolButton:hover, QFrame[role=rail] QToolButton:focus {{ background: {hover} }}
QFrame[role=rail] QToolButton:checked {{ background: {selected}; color: {ink} }}
QPushButton {{ background: {paper}; border: 1px solid {line}; border-radius: 5px; padding: 5px 12px }}
QPushButton:hover {{ background: {hover} }}
QPushButton:focus {{ border-color: {accent} }}
QPushButton:checked {{ background: {selected}; border-color: {accent} }}
QPushButton[role=primary] {{ background: {accent}; border-color: {accent}; color: {on_accent}; font-weight: 600 }}
QPushButton[role=primary]:focus {{ border-color: {ink} }}
QPushButton[role=answer] {{ padding: 8px 20px; font-weight: 600 }}
QPushButton[role=quiet] {{ background: transparent; border-color: transparent; padding: 5px 8px }}
QPushButton[role=quiet]:hover, QPushButton[role=quiet]:focus {{ background: {hover} }}
QPushButton[role=label] {{ padding: 3px 8px }}
QPushButton[role=label]:checked {{ background: {accent}; color: {on_accent} }}
QPushButton[role=chip] {{ background: {selected}; border-color: {line}; border-radius: 11px; padding: 4px 9px }}
QFrame[role=field], QFrame[role=field-in-hand] {{ border-left: 3px solid transparent }}
QFrame[role=field-in-hand] {{ background: {hover}; border-left-color: {accent} }}
QPushButton:disabled {{ background: transparent; border-color: {hover}; color: {muted} }}
QLineEdit {{ background: {paper}; border: 1px solid {line}; border-radius: 5px; padding: 4px 6px }}
QLineEdit:focus, QTableView:focus, QListView:focus, QTextEdit:focus, QPlainTextEdit:focus {{ border-color: {accent} }}
QTableView, QListView, QTextEdit, QPlainTextEdit {{ background: {paper}; border: 1px solid {line}; border-radius: 6px }}
QCheckBox::indicator:unchecked, QListView::indicator:unchecked {{ border: 1px solid {muted}; border-radius: 2px }}
QTableView {{ outline: none; gridline-color: {line} }}
QTableView::item {{ padding: 0 4px; border: none }}
QTableView::item:selected {{ background: {selected}; color: {ink} }}
QHeaderView {{ background: transparent }}
QHeaderView::section {{ background: transparent; color: {muted}; border: none; border-bottom: 1px solid {line};
    padding: 5px 7px; font-weight: 600 }}
QTabWidget::pane {{ border: none; padding-top: 6px }}
QTabBar::tab {{ padding: 6px 10px; color: {muted}; border-bottom: 2px solid transparent }}
QTabBar::tab:selected {{ color: {ink}; border-bottom-color: {accent} }}
QTabBar::tab:focus {{ background: {hover} }}
QProgressBar {{ background: {line}; border: none; border-radius: 3px; max-height: 6px }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px }}
QSplitter::handle {{ background: transparent }}
QScrollBar {{ background: transparent; border: none }}
QScrollBar:vertical {{ width: 11px }}
QScrollBar:horizontal {{ height: 11px }}
QScrollBar::handle {{ background: {line}; border-radius: 3px; margin: 2px; min-height: 28px; min-width: 7px }}
QScrollBar::handle:hover {{ background: {muted} }}
QScrollBar::add-line, QScrollBar::sub-line {{ height: 0; width: 0 }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent }}
"""


def is_dark() -> bool:
    choice = preferences.get("theme", "system")
    return QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark if choice == "system" else choice == "dark"


def text_scale() -> float:
    return float(preferences.get("text_scale", "1"))


def apply_theme() -> None:
    app, theme = QApplication.instance(), DARK if is_dark() else LIGHT
    assert isinstance(app, QApplication)
    role, palette = QPalette.ColorRole, QPalette(QColor(theme.window), QColor(theme.window))
    for colour, roles in (
        (theme.paper, (role.Base, role.Button, role.ToolTipBase)),
        (theme.ink, (role.Text, role.WindowText, role.ButtonText, role.HighlightedText, role.ToolTipText)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.selected, (role.Highlight,)),
        (theme.accent, (role.Accent, role.Link)),
        (theme.line, (role.Mid,)),
        (theme.hover, (role.AlternateBase,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.muted))
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    size = max(font.pointSizeF(), 10) * text_scale()
    font.setPointSizeF(size)
    app.setStyleSheet("")
    app.setStyle("Fusion")
    app.setPalette(palette)
    app.setFont(font)
    app.setStyleSheet(_STYLE.format(**asdict(theme), title=round(size * 1.45), lead=round(size * 1.15, 1)))


def icon(name: str, colour: str = ICON) -> QIcon:
    found: QIcon = qtawesome.icon(f"mdi6.{name}", color=colour)
    return found
