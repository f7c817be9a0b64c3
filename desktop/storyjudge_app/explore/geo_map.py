"""Events or places on the offline map."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, QTemporaryDir, QUrl

from storyjudge import Candidate, Explorer, Project
from storyjudge.kinds import Kind
from storyjudge_app.explore.view import View
from storyjudge_app.shell import Shell
from storyjudge_app.theme import is_dark
from storyjudge_app.widgets.basics import column, label
from storyjudge_engine.progress import Progress

if TYPE_CHECKING:
    from PySide6.QtWebEngineWidgets import QWebEngineView


class GeoMap(View):
    title = "Map"

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.web: QWebEngineView | None = None
        self._folder, self._about, self._dark = QTemporaryDir(), label(role="muted", wrap=True), is_dark()
        self._last: tuple[Explorer, Sequence[Candidate]] | None = None
        self._framed: Sequence[Candidate] | None = None  # The unfiltered candidates, when the markers last changed.
        self._script, self._is_loaded, self._is_filled = "", False, False
        self._column = column(self._about, spacing=2)
        self.setLayout(self._column)

    @staticmethod
    def fits(kind: Kind, candidates: Sequence[Candidate]) -> bool:
        return any(map(kind.location, candidates))

    def withdraw(self) -> None:
        super().withdraw()
        self._last = self._framed = None

    def load(self, explorer: Explorer, candidates: Sequence[Candidate]) -> None:
        """The page is loaded once. A new filter moves the view to its markers, and an edit leaves the view alone."""
        refit = self._framed is None or self._framed is self.unfiltered
        self._last, self._framed, self._is_filled = (explorer, candidates), self.unfiltered, False

        def show(found: tuple[str, int]) -> None:
            markers, missing = found
            self._about.setText(f"Not on the map, because no place is known: {explorer.kind.count(missing)}.")
            self._about.setVisible(bool(missing))
            self._script = f"showMarkers({markers}, {json.dumps(refit)})"
            self._fill()

        if not self.web:
            self._make_web_view()
        if self.web:
            self.shell.read(self, lambda *_: explorer.map_markers(candidates), show)

    def _load_page(self) -> None:
        path, dark = Path(self._folder.filePath("map.html")), is_dark()
        self._dark, self._is_loaded = dark, False

        def write(project: Project, progress: Progress) -> None:
            # From a file, because setHtml stops at 2 MB.
            path.write_text(Explorer.empty_map(progress, dark=dark), encoding="utf-8")

        if web := self.web:
            self.shell.read(
                web, write, lambda _: web.load(QUrl.fromLocalFile(path)), title="Drawing the map", lane="figures"
            )

    def _page_loaded(self, is_whole: bool) -> None:
        if is_whole and not self._is_loaded:
            self._is_loaded = True
            self._fill()

    def _fill(self) -> None:
        if self.web and self._is_loaded and self._script:
            self.web.page().runJavaScript(f"{self._script}; focusOn({self.current})")
            self._script, self._is_filled = "", True

    def _make_web_view(self) -> None:
        """Only when a map is first shown, since it starts a whole browser."""
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            os.environ["QTWEBENGINE_DISABLE_SANDBOX"] = "1"  # Chromium will not start as root with it on.
        try:
            from PySide6.QtWebEngineWidgets import QWebEngineView
        except ImportError as error:
            self._about.setText(f"The map needs a system library that is missing ({error}). It can still be exported.")
            return
        self.web = QWebEngineView(self)
        self.web.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.web.setAcceptDrops(False)
        self.web.urlChanged.connect(self._clicked)
        self.web.loadFinished.connect(self._page_loaded)
        self._column.insertWidget(0, self.web, 1)
        self._load_page()

    def _clicked(self, url: QUrl) -> None:
        position = url.fragment().partition("-")[0]
        if position.isdigit() and self._is_filled:
            self.picked.emit(int(position))
            self.select(int(position))  # It may have been the current one already.

    def select(self, at: int) -> None:
        super().select(at)
        if self.web and self._last and self._is_filled and not self.is_behind:
            explorer, candidates = self._last
            text = None
            if at >= 0 and self.isVisible():
                text = {
                    "title": explorer.overview(candidates[at]).title,
                    "summary": explorer.kind.summary(candidates[at].fields),
                }
            self.web.page().runJavaScript(f"focusOn({at}, {json.dumps(text)})")

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.web and self._dark != is_dark():
            self._load_page()
            self._framed = None
            if self._last and not self.is_behind:
                self.offer(*self._last, self.unfiltered)
