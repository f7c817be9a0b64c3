"""The first thing that the window shows."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from storyjudge_app import preferences
from storyjudge_app.widgets.basics import button, column, label, panel, row, tooltip


class Welcome(QWidget):
    def __init__(
        self,
        new: Callable[[], object],
        browse: Callable[[], object],
        demo: Callable[[], object],
        open_path: Callable[[Path], object],
    ) -> None:
        super().__init__()
        self.new = button("New project", new, "plus", "primary")
        self.demo = button("Try the demo", demo, "play-outline")
        recent = []
        for path in preferences.recent():
            link = button(path.stem, partial(open_path, path), "file-outline", "quiet")
            link.setToolTip(tooltip(str(path)))
            recent.append(
                row(
                    link,
                    label(self.fontMetrics().elidedText(str(path.parent), Qt.TextElideMode.ElideMiddle, 300), "muted"),
                    None,
                )
            )
        card = panel(
            column(
                label("Storyjudge", "title"),
                label(
                    "Find events in news, put them before judges, and measure agreement and accuracy.",
                    "lead",
                    wrap=True,
                ),
                row(self.new, button("Open a project or packet", browse, "folder-open-outline"), self.demo, None),
                label(
                    "Or drop a file here. New to Storyjudge? The demo shows the main jobs, on fictional news.",
                    "muted",
                    wrap=True,
                ),
                column(*[label("Recent", "heading")] * bool(recent), *recent, spacing=2),
                margin=32,
                spacing=14,
            ),
            "card",
        )
        self.setLayout(column(None, row(None, (card, 2), None), None))
        self.setFocusProxy(self.new)
