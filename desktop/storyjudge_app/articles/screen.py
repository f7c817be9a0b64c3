"""Browsing and searching the articles."""

from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut

from storyjudge import Article, Selection, StoryjudgeError
from storyjudge.reports.tables import Cell
from storyjudge.store.articles import Order
from storyjudge.wording import counted
from storyjudge_app.articles.feeds import FeedsDialog
from storyjudge_app.articles.importing import import_articles
from storyjudge_app.shell import ROW_FILES, Shell
from storyjudge_app.widgets.basics import button, column, label, row, splitter
from storyjudge_app.widgets.filters import Filters
from storyjudge_app.widgets.reader import Reader
from storyjudge_app.widgets.screen import Screen
from storyjudge_app.widgets.tables import LazyTable

_COLUMNS = {"Headline": 0, "Published": 11, "Source": 16, "Lang": 6}
_ORDERS: tuple[Order, ...] = ("title", "time", "source", "lang")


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
        self._selection = Selection()
        self._article = lru_cache(200)(self._fetch)
        header = self.table.horizontalHeader()
        header.setSortIndicatorShown(True)
        self.table.fill(_COLUMNS, 0, self._cells)
        header.setSortIndicator(1, Qt.SortOrder.DescendingOrder)
        header.sortIndicatorChanged.connect(lambda *_: self._search())
        self.filters.changed.connect(self._search)
        self.table.moved.connect(
            lambda at: self.reader.show_article(self._article(self._keys[at]), self._selection.terms())
        )
        QShortcut(QKeySequence.StandardKey.Find, self, self.filters.search.setFocus)
        heading = row(
            *(label("Articles", "title"), self.count, None),
            button("Import", lambda: import_articles(shell), "import"),
            button("Feeds", self._follow_feeds, "rss"),
            button("Export", self._export, "export-variant"),
            button("Find stories", lambda: shell.go("Detect"), "radar", "primary"),
        )
        self.set_content(column(heading, self.filters, (splitter((self.table, 3), (self.reader, 2)), 1)))
        self.setFocusProxy(self.filters.search)

    def refresh(self) -> None:
        if not self.shell.project.articles.last_key():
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
        order, descending = (
            _ORDERS[header.sortIndicatorSection()],
            header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder,
        )

        def found(keys: list[int]) -> None:
            # New articles must not take the reader away from the one in hand.
            reading = self._keys[self.table.row] if self.table.row > 0 and selection == self._selection else None
            self._keys, self._selection = keys, selection
            total = self.shell.project.articles.last_key()
            self.count.setText(f"{len(keys):,} of {total:,}" if len(keys) < total else counted(total, "article"))
            self.reader.show_article(None)
            self.table.fill(_COLUMNS, len(keys), self._cells, keys.index(reading) if reading in keys else 0)

        self.shell.read(
            self.table, lambda project, _: project.articles.keys(selection, order, descending=descending), found
        )

    def _fetch(self, key: int) -> Article:
        return self.shell.project.articles.at([key])[0]

    def _cells(self, at: int) -> list[Cell]:
        article = self._article(self._keys[at])
        return [article.headline, (article.published or "")[:10], article.source, article.lang]

    def _export(self) -> None:
        selection = self._selection
        self.shell.export(
            "Export these articles",
            "articles",
            ROW_FILES,
            lambda project, path: project.articles.export(path, selection),
        )
