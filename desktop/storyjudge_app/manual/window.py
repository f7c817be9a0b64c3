"""The manual's window: the pages or what a search finds on the left, and one page on the right."""

from collections.abc import Iterator
from html import escape
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QKeyEvent, QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QTextEdit, QWidget

from storyjudge.model.wording import counted
from storyjudge_app.manual.pages import read_manual, search
from storyjudge_app.theme import EVIDENCE
from storyjudge_app.widgets.basics import button, column, label, line_edit, panel, row, splitter
from storyjudge_app.widgets.page_view import PageView
from storyjudge_resources import MANUAL

_Standard = QKeySequence.StandardKey


class ManualWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Storyjudge manual")
        self._pages = {page.path: page for page in read_manual()}
        self._path = next(iter(self._pages))
        self._listed: list[tuple[Path, str]] = []  # Each row's page and anchor.
        self._history: list[tuple[Path, int]] = []  # The pages that links were followed from, and how far down.
        self.search, self.found = line_edit("Search the manual", hint="Search the manual"), label(role="muted")
        self.contents, self.page = QListWidget(), PageView("Page")
        self.contents.setAccessibleName("Pages")
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.setSpacing(2)
        self.back = button("Back", self._go_back, "arrow-left")
        self.back.setAutoDefault(False)  # Return belongs to the search.
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(lambda _: self._search())
        self.search.returnPressed.connect(self._next_match)
        self.contents.currentRowChanged.connect(self._open_row)
        self.page.anchorClicked.connect(self._follow)
        self.page.textChanged.connect(self._mark_page)
        QShortcut(_Standard.Find, self, self._start_search)
        QShortcut(_Standard.FindNext, self, self._next_match)
        QShortcut(_Standard.Back, self, self._go_back)
        left = panel(column(row(self.back, (self.search, 1)), self.found, (self.contents, 1)))
        self.setLayout(column(splitter((left, 2), (self.page, 5)), margin=12))
        self.resize(QSize(1120, 680).boundedTo(self.screen().availableSize()))
        self._search()
        self.show()  # Pictures are fitted to the page's width, which is known only now.
        self._show(self._path)
        self.search.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows choose a row while the typing goes on."""
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self.search.hasFocus():
            self.contents.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def turn_to(self, path: Path) -> None:
        self.search.clear()
        self._show(path)

    def _start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _search(self) -> None:
        words, rows = self.search.text().split(), {}
        if words:
            for page, section in search(self._pages.values(), words):
                is_top = section is page.sections[0]
                rows[page.path, section.anchor] = page.title if is_top else f"{page.title} › {section.heading}"
        else:
            for page in self._pages.values():
                rows[page.path, ""] = f"     {page.title}" if page.is_subpage else page.title
        self._listed = list(rows)
        with QSignalBlocker(self.contents):
            self.contents.clear()
            for caption in rows.values():
                QListWidgetItem(caption, self.contents).setToolTip(caption.strip())
        self.found.setVisible(bool(words))
        self.found.setText(f"Found in {counted(len(rows), 'section')}" if rows else "Not found. Try fewer words.")
        if words and rows:
            self.contents.setCurrentRow(0)
        else:
            self._mark_page()

    def _open_row(self, at: int) -> None:
        if at >= 0:
            self._show(*self._listed[at])
            self._next_match()

    def _follow(self, link: QUrl) -> None:
        if link.scheme():
            QDesktopServices.openUrl(link)
            return
        self._history.append((self._path, self.page.verticalScrollBar().value()))
        self._show((self._path.parent / link.path()).resolve() if link.path() else self._path, link.fragment())

    def _go_back(self) -> None:
        if self._history:
            path, position = self._history.pop()
            self._show(path)
            self.page.verticalScrollBar().setValue(position)

    def _show(self, path: Path, anchor: str = "") -> None:
        self._path = path
        self.page.setSearchPaths([str(path.parent)])  # For its images.
        if path in self._pages:
            self.page.show_html(self._pages[path].html)
        else:
            self.page.show_html(f"<pre>{escape(path.read_text(encoding='utf-8'))}</pre>")  # The licence.
        self.back.setEnabled(bool(self._history))
        if anchor:
            self.page.setTextCursor(self._heading(anchor))  # The search goes on from there.
            self.page.scrollToAnchor(anchor)

    def _heading(self, anchor: str) -> QTextCursor:
        cursor = QTextCursor(self.page.document())
        while anchor not in cursor.charFormat().anchorNames() and cursor.movePosition(cursor.MoveOperation.NextBlock):
            pass
        return cursor

    def _mark_page(self) -> None:
        """Select the page in the list, and highlight the words of the search in it."""
        if (self._path, "") in self._listed:
            with QSignalBlocker(self.contents):
                self.contents.setCurrentRow(self._listed.index((self._path, "")))
        highlights = []
        for match in self._matches():
            highlight = QTextEdit.ExtraSelection()
            highlight.cursor = match
            highlight.format.setBackground(EVIDENCE)
            highlights.append(highlight)
        self.page.setExtraSelections(highlights)

    def _matches(self) -> Iterator[QTextCursor]:
        for word in self.search.text().split():
            match = self.page.document().find(word)
            while not match.isNull():
                yield match
                match = self.page.document().find(word, match)

    def _next_match(self) -> None:
        """After the page's last match comes its first."""
        matches, here = sorted(self._matches(), key=QTextCursor.position), self.page.textCursor().position()
        if matches:
            self.page.setTextCursor(next((match for match in matches if match.position() > here), matches[0]))


def open_manual(parent: QWidget, page: str = "") -> None:
    """There is only ever one. Unless a page of docs/ is named, it stays where its reader left it."""
    manual = parent.findChild(ManualWindow) or ManualWindow(parent)
    if page:
        manual.turn_to(MANUAL / "docs" / page)
    manual.setWindowState(manual.windowState() & ~Qt.WindowState.WindowMinimized)
    manual.show()
    manual.raise_()
    manual.activateWindow()
