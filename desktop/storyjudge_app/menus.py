"""The menu bar."""

from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING

from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QMessageBox

from storyjudge_app import importing, preferences
from storyjudge_app.articles.feeds import FeedsDialog
from storyjudge_app.articles.importing import import_articles, import_folder
from storyjudge_app.backups import back_up, restore_backup
from storyjudge_app.cluster import choose_cluster
from storyjudge_app.geonames import GeoNamesDialog
from storyjudge_app.models import manage_models
from storyjudge_app.theme import apply_theme, text_scale
from storyjudge_resources import BUNDLED

if TYPE_CHECKING:
    from storyjudge_app.window import Window

_Standard = QKeySequence.StandardKey


def _prefer(name: str, value: str) -> None:
    preferences.put(name, value)
    apply_theme()


def _zoom(step: float) -> None:
    _prefer("text_scale", f"{min(1.6, max(0.8, text_scale() + step)) if step else 1:.1f}")


def _edit_schemes(window: "Window") -> None:
    from storyjudge_app.schemes.editor import SchemeEditor  # Start-up does not need the judge's form.

    SchemeEditor(window.shell).open()


def _open_manual(window: "Window") -> None:
    from storyjudge_app.manual.window import open_manual

    open_manual(window)


def build_menus(window: "Window") -> QActionGroup:
    """Returns the actions that need a whole project to be open."""
    shell, bar = window.shell, window.menuBar()
    file = bar.addMenu("&File")
    file.addAction("&New project…", _Standard.New, window.new_project)
    file.addAction("&Open…", _Standard.Open, window.browse)
    file.addAction("Try the &demo", window.open_demo)
    imports = file.addMenu("&Import")
    imports.addAction("&Articles…", "Ctrl+I", lambda: import_articles(shell))
    imports.addAction("A &folder of articles…", lambda: import_folder(shell))
    imports.addAction("A &run…", lambda: importing.import_run(shell))
    imports.addAction("&Gold…", lambda: importing.import_gold(shell))
    imports.addAction("&Judgments…", lambda: importing.import_judgments(shell))
    imports.addAction("Returned &packets…", lambda: window.merge([]))
    with_project = QActionGroup(file)
    with_project.addAction(imports.menuAction())
    with_project.addAction(file.addAction("&Schemes…", lambda: _edit_schemes(window)))
    with_project.addAction(file.addAction("&Feeds…", lambda: FeedsDialog(shell).open()))
    with_project.addAction(file.addAction("&Back up now", lambda: back_up(shell)))
    with_project.addAction(file.addAction("&Restore a backup…", lambda: restore_backup(shell, window.open_project)))
    file.addAction("&Language models…", lambda: manage_models(shell))
    file.addAction("&GeoNames files…", lambda: GeoNamesDialog(shell).open())
    if not BUNDLED.exists():  # The bundled app has no Dask.
        file.addAction("Cl&uster…", lambda: choose_cluster(shell))
    file.addSeparator()
    file.addAction("&Close", _Standard.Close, window.close_project)
    file.addAction("&Quit", "Ctrl+Q", window.close)

    view = bar.addMenu("&View")
    themes = QActionGroup(view)
    for theme, text in (("system", "Follow the &system"), ("light", "&Light"), ("dark", "&Dark")):
        action = themes.addAction(view.addAction(text, partial(_prefer, "theme", theme)))
        action.setCheckable(True)
        action.setChecked(preferences.get("theme", "system") == theme)
    view.addSeparator()
    view.addAction("La&rger text", partial(_zoom, 0.1)).setShortcuts([QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")])
    view.addAction("S&maller text", "Ctrl+-", partial(_zoom, -0.1))
    view.addAction("&Normal text", "Ctrl+0", partial(_zoom, 0))

    credits = "Its licences folder" if BUNDLED.exists() else "The manual"
    about = (
        f"Storyjudge {{}}\n\nFree software under the MIT licence. {credits} credits the data and models that it uses."
    )
    help_menu = bar.addMenu("&Help")
    help_menu.addAction("&Manual", "F1", partial(_open_manual, window))
    if not window.packets_only:
        help_menu.addAction("&Guide", window.show_guide)
    help_menu.addAction("&About", lambda: QMessageBox.about(window, "About", about.format(version("storyjudge"))))
    return with_project
