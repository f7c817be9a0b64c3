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
    from PySide6.QtWebEngineCore import QWebEnginePage
    from PySide6.QtWebEngineWidgets import QWebEngineView


class GeoMap(View):
    title = "Map"

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.web: QWebEngineView | None = None
        self._folder, self._about, self._dark = QTemporaryDir(), label(role="muted", wrap=True), is_dark()
        self._last: tuple[Explorer, Sequence[Candidate]] | None = None
        self._marked: Sequence[Candidate] | None = None  # The unfiltered candidates whose markers are worked out.
        self._positions: dict[int, int] = {}  # Among those, of each that has a point, by its id().
        self._unsent = ""  # Their markers, until the page has them.
        self._is_loaded, self._refit = False, True
        self._column = column(self._about, spacing=2)
        self.setLayout(self._column)

    @staticmethod
    def fits(kind: Kind, candidates: Sequence[Candidate]) -> bool:
        return any(map(kind.location, candidates))

    def withdraw(self) -> None:
        super().withdraw()
        self._last, self._marked, self._refit = None, None, True

    def load(self, explorer: Explorer, candidates: Sequence[Candidate]) -> None:
        """The page gets all the markers once. A filter then only names some, and moves the view to them."""
        self._last, unfiltered = (explorer, candidates), self.unfiltered

        def take(found: tuple[str, set[int]]) -> None:
            self._marked, (self._unsent, placed) = unfiltered, found
            self._positions = {id(unfiltered[at]): at for at in placed}
            self._fill()

        if not self.web:
            self._make_web_view()
        if self._marked is unfiltered:
            self._refit = True
            self._fill()
        elif self.web:  # After an edit, the view stays where it is.
            self.shell.read(self, lambda *_: explorer.map_markers(unfiltered), take)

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

    def _current_page(self) -> tuple["QWebEnginePage", Explorer, Sequence[Candidate]] | None:
        """None while the page or its markers are behind the list."""
        if self.web and self._last and self._is_loaded and self._marked is self.unfiltered and not self.is_behind:
            return self.web.page(), *self._last
        return None

    def _fill(self) -> None:
        if not (ready := self._current_page()):
            return
        page, explorer, candidates = ready
        kept = [at for at in map(self._positions.get, map(id, candidates)) if at is not None]
        missing = explorer.kind.count(len(candidates) - len(kept))
        self._about.setText(
            f"Not on the map, because no place is known: {missing}." if len(kept) < len(candidates) else ""
        )
        markers = f"setMarkers({self._unsent});" if self._unsent else ""
        page.runJavaScript(f"{markers} keep({kept}, {json.dumps(self._refit)})")
        self._unsent, self._refit = "", False
        self._focus(describe=False)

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
        if position.isdigit() and int(position) < len(self.unfiltered) and (ready := self._current_page()):
            clicked = self.unfiltered[int(position)]
            if (at := next((at for at, found in enumerate(ready[2]) if found is clicked), None)) is not None:
                self.picked.emit(at)
                self._focus(describe=True)

    def select(self, at: int) -> None:
        super().select(at)
        self._focus(describe=False)

    def _focus(self, *, describe: bool) -> None:
        if (ready := self._current_page()) and self.current >= 0:
            page, explorer, candidates = ready
            found = candidates[self.current]
            text = {"title": explorer.overview(found).title, "summary": explorer.kind.summary(found.fields)}
            page.runJavaScript(
                f"focusOn({self._positions.get(id(found), -1)}, {json.dumps(text if describe else None)})"
            )

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.web and self._dark != is_dark():
            self._load_page()
            self._marked, self._refit = None, True
            if self._last and not self.is_behind:
                self.offer(*self._last, self.unfiltered)
