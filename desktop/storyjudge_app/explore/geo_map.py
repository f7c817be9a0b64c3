"""Events or places on the offline map."""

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
        self._column = column(self._about, spacing=2)
        self.setLayout(self._column)

    @staticmethod
    def fits(kind: Kind, candidates: Sequence[Candidate]) -> bool:
        return any(map(kind.location, candidates))

    def load(self, explorer: Explorer, candidates: Sequence[Candidate]) -> None:
        self._last, self._dark = (explorer, candidates), is_dark()
        path, dark = Path(self._folder.filePath("map.html")), self._dark

        def write(project: Project, progress: Progress) -> None:
            # From a file, because setHtml stops at 2 MB.
            path.write_text(explorer.on(project.articles).map_page(candidates, progress, dark=dark), encoding="utf-8")

        def show(_: None) -> None:
            missing = sum(not explorer.kind.location(candidate) for candidate in candidates)
            self._about.setText(
                f"Not on the map, because no place is known: {explorer.kind.count(missing)}." * bool(missing)
            )
            self._about.setVisible(bool(missing))
            if self.web:
                self.web.load(QUrl.fromLocalFile(path))

        self.shell.read(self, write, show, title="Drawing the map", lane="figures")
        self._make_web_view()

    def _make_web_view(self) -> None:
        """Only when a map is first shown, since it starts a whole browser."""
        if self.web:
            return
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            os.environ["QTWEBENGINE_DISABLE_SANDBOX"] = "1"  # Chromium will not start as root with it on.
        try:
            from PySide6.QtWebEngineWidgets import QWebEngineView
        except ImportError as error:
            self.shell.jobs.drop(self)
            self._about.setText(f"The map needs a system library that is missing ({error}). It can still be exported.")
            return
        self.web = QWebEngineView(self)
        self.web.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.web.setAcceptDrops(False)
        self.web.urlChanged.connect(self._clicked)
        self._column.insertWidget(0, self.web, 1)

    def _clicked(self, url: QUrl) -> None:
        if url.fragment().isdigit():
            self.current = int(url.fragment())
            self.picked.emit(self.current)

    def select(self, at: int) -> None:
        if self.web and at != self.current:
            self.web.page().runJavaScript(f"window.focusOn?.({at})")
        super().select(at)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._last and self._dark != is_dark():
            self.offer(*self._last, self.unfiltered)
