"""An item's articles, laid out to suit their number: one alone, two side by side, more as a list and a reader."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from storyjudge import Article
from storyjudge.model.answers import Span
from storyjudge_app.widgets.article_list import ArticleList
from storyjudge_app.widgets.basics import column, panel, row, splitter
from storyjudge_app.widgets.reader import Reader

_LONGEST_LINE = 105  # In characters. Longer lines are hard to read.


class ArticleSpread(QWidget):
    """The list always knows the article in hand and the ticks, also while it is out of sight.

    Where it is `narrow`, as beside a form, the list goes above the reader, and two articles count as several.
    """

    def __init__(self, *, narrow: bool) -> None:
        super().__init__()
        self.is_narrow, self._are_two = narrow, False
        self._terms: Sequence[str] = ()
        self._evidence: Sequence[Span] = ()
        self.list, self.readers = ArticleList(lines=2 if narrow else 3), (Reader(), Reader())
        self.boxes = QCheckBox(), QCheckBox()
        for at, box in enumerate(self.boxes):
            box.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            box.clicked.connect(partial(self._tick, at))
        first, self._second = (
            panel(column(box, (reader, 1), spacing=4)) for box, reader in zip(self.boxes, self.readers, strict=True)
        )
        texts = panel(row((first, 1), (self._second, 1), spacing=10))
        first.setMaximumWidth(_LONGEST_LINE * self.fontMetrics().horizontalAdvance("0"))
        self._halves = splitter((self.list, 1), (texts, 3 if narrow else 1), vertical=narrow)
        self.body = column((self._halves, 1))
        self.setLayout(self.body)
        self.list.moved.connect(self._read)
        self.list.model().dataChanged.connect(self._show_boxes)
        self.setFocusProxy(self.readers[0])

    @property
    def reader(self) -> Reader:
        """That of the article in hand."""
        return self.readers[self.list.currentIndex().row() if self._are_two else 0]

    def show_articles(
        self, articles: Sequence[Article], tags: Sequence[str], terms: Sequence[str], evidence: Sequence[Span]
    ) -> None:
        self._terms, self._evidence = terms, evidence
        self._halves.setOrientation(Qt.Orientation.Vertical if self.is_narrow else Qt.Orientation.Horizontal)
        self._are_two = len(articles) == 2 and not self.is_narrow and not any(tags)
        self.list.setVisible(len(articles) > 1 and not self._are_two)
        self._second.setVisible(self._are_two)
        self.setFocusProxy(self.readers[0] if self.is_narrow or self.list.isHidden() else self.list)
        if self._are_two:
            for reader, article in zip(self.readers, articles, strict=True):
                reader.show_article(article, terms, evidence)
        self.list.show_articles(articles, tags)

    def _read(self, article: Article | None) -> None:
        if not self._are_two:
            self.readers[0].show_article(article, self._terms, self._evidence)
        self._show_boxes()

    def _show_boxes(self) -> None:
        for box, reader in zip(self.boxes, self.readers, strict=True):
            box.setVisible(self._are_two and self.list.has_ticks)
            if reader.article and not box.isHidden():
                box.setChecked(reader.article.id not in self.list.unticked)
                box.setText("Belongs  ◂ in hand" if reader is self.reader else "Belongs")

    def _tick(self, at: int, _checked: bool = False) -> None:
        self.list.go_to(self.list.articles[at].id)
        self.list.toggle()

    def turn_page(self, pages: int) -> None:
        for reader in self.readers:
            reader.turn_page(pages)
