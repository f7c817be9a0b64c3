"""Browsing and searching the articles."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut

from storyjudge import Article, Project, Selection, StoryjudgeError
from storyjudge.model.results import Cell
from storyjudge.model.selection import Order
from storyjudge.model.wording import counted
from storyjudge_app.articles.feeds import FeedsDialog
from storyjudge_app.articles.importing import import_articles
from storyjudge_app.articles.removing import remove_articles
from storyjudge_app.shell import ROW_FILES, Shell
from storyjudge_app.widgets.basics import button, column, label, row, splitter
from storyjudge_app.widgets.filters import Filters
from storyjudge_app.widgets.reader import Reader
from storyjudge_app.widgets.screen import Screen
from storyjudge_app.widgets.tables import LazyTable
from storyjudge_engine.progress import Progress

_COLUMNS = {"Headline": 0, "Published": 11, "Source": 16, "Language": 6}
_ORDERS: tuple[Order, ...] = ("title", "time", "source", "lang")
_FIRST_ROWS = 500
_QUICKLY_INDEXED = 1000  # Articles. With more, a search shows its progress.


class _Query(NamedTuple):
    selection: Selection
    order: Order
    descending: bool

    def keys(self, project: Project, progress: Progress) -> list[int]:
        return list(project.articles.keys(self.selection, self.order, descending=self.descending, progress=progress))


class ArticlesScreen(Screen):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.filters, self.table, self.reader, self.count = (
            Filters(shell),
            LazyTable("Articles"),
            Reader(),
            label(role="muted"),
        )
        self._keys: list[int] = []
        self._query, self._wants_all = _Query(Selection(), "time", True), False
        self._article = lru_cache(200)(self._fetch)
        header = self.table.horizontalHeader()
        header.setSortIndicatorShown(True)
        self.table.fill(_COLUMNS, 0, self._cells)
        header.setSortIndicator(1, Qt.SortOrder.DescendingOrder)
        header.sortIndicatorChanged.connect(lambda *_: self._search())
        self.filters.changed.connect(self._search)
        self.table.moved.connect(self._read)
        QShortcut(QKeySequence.StandardKey.Find, self, self.filters.search.setFocus)
        heading = row(
            *(label("Articles", "title"), self.count, None),
            button("Import", lambda: import_articles(shell), "import"),
            button("Feeds", self._follow_feeds, "rss"),
            button("Export", self._export, "export-variant"),
            button("Remove", lambda: remove_articles(shell, self._query.selection), "delete-outline"),
            button("Find stories", lambda: shell.go("Detect"), "radar", "primary"),
        )
        self.set_content(column(heading, self.filters, (splitter((self.table, 3), (self.reader, 2)), 1)))
        self.setFocusProxy(self.filters.search)

    def refresh(self) -> None:
        if not self.shell.project.articles.count():
            advice = "Drop files or folders here: tables, feeds, saved pages, or the exports of news archives."
            self.advise(
                "newspaper-variant-outline",
                "No articles yet",
                advice,
                ("Import articles", lambda: import_articles(self.shell)),
                ("Follow feeds", self._follow_feeds),
            )
            return
        self._search()
        self.filters.refresh()

    def _follow_feeds(self) -> None:
        FeedsDialog(self.shell).open()

    def _search(self) -> None:
        try:
            selection = self.filters.selection()
        except StoryjudgeError as error:
            self.count.setText(str(error))
            return
        header = self.table.horizontalHeader()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        query = _Query(selection, _ORDERS[header.sortIndicatorSection()], descending)
        # New articles must not take the reader away from the one in hand.
        reading = self._key(self.table.row) if self.table.row > 0 and query == self._query else None

        def find(project: Project, progress: Progress) -> tuple[list[int], int, int]:
            if reading:
                keys = query.keys(project, progress)
                return keys, len(keys), keys.index(reading) if reading in keys else 0
            return *project.articles.first_keys(*query, _FIRST_ROWS, progress), 0

        def found(result: tuple[list[int], int, int]) -> None:
            self._keys, count, current = result
            self._query, self._wants_all, total = query, False, self.shell.project.articles.count()
            self.count.setText(f"{count:,} of {total:,}" if count < total else counted(total, "article"))
            self.reader.show_article(None)
            self.table.fill(_COLUMNS, count, self._cells, current)

        self._wants_all = True  # The rest of the list that is being replaced is not worth fetching.
        self.shell.jobs.drop(self.reader)
        is_slow = selection.search and self.shell.project.articles.unindexed() > _QUICKLY_INDEXED
        self.shell.read(self.table, find, found, title="Indexing for search" if is_slow else "")

    def _key(self, at: int) -> int | None:
        """The first rows come at once, and the rest are sorted only if someone scrolls to them."""
        if at < len(self._keys):
            return self._keys[at]
        if not self._wants_all:
            self._wants_all = True
            self.shell.read(self.reader, self._query.keys, self._take_all, title="Sorting")
        return None

    def _take_all(self, keys: list[int]) -> None:
        self._keys = keys
        self.table.redraw()
        self._read(self.table.row)

    def _fetch(self, key: int) -> Article:
        return next(iter(self.shell.project.articles.at([key])), Article("(removed)"))

    def _read(self, at: int) -> None:
        key = self._key(at)
        self.reader.show_article(self._article(key) if key else None, self._query.selection.terms())

    def _cells(self, at: int) -> list[Cell]:
        if not (key := self._key(at)):
            return ["…", None, None, None]
        article = self._article(key)
        return [article.headline, (article.published or "")[:10], article.source, article.lang]

    def _export(self) -> None:
        selection = self._query.selection
        self.shell.export(
            "Export these articles",
            "articles",
            ROW_FILES,
            lambda project, path: project.articles.export(path, selection),
        )
