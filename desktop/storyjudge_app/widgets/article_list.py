"""Articles as in a mail client: a list with a few lines each, and the one in hand beside or below it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QAbstractListModel, QObject, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QMouseEvent, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from storyjudge import Article, Project
from storyjudge.model.answers import Span
from storyjudge.model.wording import tidy
from storyjudge_app.theme import icon
from storyjudge_app.widgets.basics import column, splitter, tooltip
from storyjudge_app.widgets.reader import Reader, byline
from storyjudge_app.widgets.tables import NO_PARENT, Index

_PADDING, _BOX = 7, 20
_DISPLAY, _TOOLTIP, _SPOKEN = (
    getattr(Qt.ItemDataRole, f"{name}Role").value for name in ("Display", "ToolTip", "AccessibleText")
)


class _Model(QAbstractListModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.articles: Sequence[Article] = []
        self.tags: Sequence[str] = []
        self.unticked: set[str] | None = None  # None if there are no boxes.

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.articles)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _TOOLTIP, _SPOKEN) or not index.isValid():
            return None
        article = self.articles[index.row()]
        state = "Unticked: " if role == _SPOKEN and article.id in (self.unticked or ()) else ""
        return tooltip(article.headline) if role == _TOOLTIP else state + article.headline


class _Painter(QStyledItemDelegate):
    def __init__(self, model: _Model, lines: int) -> None:
        super().__init__(model)
        self._model, self._lines = model, lines
        # As pixmaps, since a font's icon is drawn afresh each time.
        boxes = {False: icon("checkbox-marked", "#3f7fe0"), True: icon("checkbox-blank-outline")}
        self._boxes = {out: box.pixmap(_BOX) for out, box in boxes.items()}

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(120, self._lines * option.fontMetrics.height() + 2 * _PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, palette, whole = self._model, option.palette, option.rect
        article, out = model.articles[index.row()], False
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(whole, palette.highlight())
        painter.setPen(palette.alternateBase().color())
        painter.drawLine(whole.bottomLeft(), whole.bottomRight())
        line = whole.adjusted(10, _PADDING, -10, 0)
        line.setHeight(option.fontMetrics.height())
        if model.unticked is not None:
            out = article.id in model.unticked
            painter.drawPixmap(QRect(line.left(), line.top(), _BOX, _BOX), self._boxes[out])
            line.setLeft(line.left() + _BOX + 8)
        bold = QFont(option.font)
        bold.setWeight(QFont.Weight.DemiBold)
        bold.setStrikeOut(out)
        tag = model.tags[index.row()] if model.tags else ""
        lead = tidy(article.text[:240]) if article.title else ""
        muted = palette.placeholderText()
        for text, font, ink in (
            (article.headline, bold, muted if out else palette.text()),
            ("  ·  ".join(filter(None, (tag, byline(article)))), option.font, palette.link() if tag else muted),
            (lead, option.font, muted),
        )[: self._lines]:
            painter.setFont(font)
            painter.setPen(ink.color())
            painter.drawText(
                line,
                QFontMetrics(font).elidedText(text[: line.width() // 4], Qt.TextElideMode.ElideRight, line.width()),
            )
            line.translate(0, line.height())
        painter.restore()


class ArticleList(QListView):
    moved = Signal(object)  # To this article, or None.
    ticks_changed = Signal()

    def __init__(self, name: str = "Articles", lines: int = 2) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Painter(self._model, lines))
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.selectionModel().currentChanged.connect(lambda *_: self.moved.emit(self.article))

    @property
    def articles(self) -> Sequence[Article]:
        return self._model.articles

    @property
    def article(self) -> Article | None:
        return self.articles[self.currentIndex().row()] if self.currentIndex().isValid() else None

    @property
    def unticked(self) -> set[str]:
        return self._model.unticked or set()

    @property
    def has_ticks(self) -> bool:
        return self._model.unticked is not None

    def selected(self) -> list[str]:
        return [self.articles[index.row()].id for index in self.selectedIndexes()]

    def show_articles(self, articles: Sequence[Article], tags: Sequence[str] = ()) -> None:
        self._model.beginResetModel()
        self._model.articles, self._model.tags, self._model.unticked = articles, tags, None
        self._model.endResetModel()
        if articles:
            self.setCurrentIndex(self._model.index(0))
        else:
            self.moved.emit(None)

    def step(self, rows: int) -> None:
        if 0 <= (row := self.currentIndex().row() + rows) < len(self.articles):
            self.setCurrentIndex(self._model.index(row))

    def go_to(self, article_id: str) -> None:
        for row, article in enumerate(self.articles):
            if article.id == article_id:
                self.setCurrentIndex(self._model.index(row))

    def show_evidence(self, reader: Reader, evidence: Sequence[Span], slot: str) -> None:
        """Pick out the words behind one field, in this article if it has any, or else in the first that has."""
        spans = [span for span in evidence if span.slot == slot]
        if spans and self.article and all(span.article_id != self.article.id for span in spans):
            self.go_to(spans[0].article_id)
        here = [span for span in spans if self.article and span.article_id == self.article.id]
        reader.show_marks(here)
        if here:
            reader.go_to(here[0])

    def toggle(self) -> None:
        if self._model.unticked is not None and self.article:
            self.untick(self._model.unticked ^ {self.article.id})
            self.ticks_changed.emit()

    def untick(self, ids: set[str]) -> None:
        self._model.unticked = ids
        if self.articles:
            self._model.dataChanged.emit(self._model.index(0), self._model.index(len(self.articles) - 1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.position().x() < _BOX + 16 and self.indexAt(event.position().toPoint()).isValid():
            self.toggle()

    def keyboardSearch(self, search: str) -> None:
        """Off: letters are commands."""


class ArticlePane(QWidget):
    """A list of articles over a reader."""

    def __init__(self, name: str = "Articles") -> None:
        super().__init__()
        self.list, self.reader = ArticleList(name), Reader()
        self._terms: Sequence[str] = ()
        self._evidence: Sequence[Span] = ()
        self.list.moved.connect(lambda article: self.reader.show_article(article, self._terms, self._evidence))
        self._halves, self._has_texts = splitter((self.list, 2), (self.reader, 3), vertical=True), True
        self.setLayout(column(self._halves))

    def show_articles(
        self,
        articles: Sequence[Article],
        tags: Sequence[str] = (),
        terms: Sequence[str] = (),
        evidence: Sequence[Span] = (),
    ) -> None:
        self._terms, self._evidence = terms, evidence
        self.list.setVisible(len(articles) > 1)
        if articles and self._has_texts != any(article.text for article in articles):
            self._has_texts = not self._has_texts
            self._halves.setSizes([2000, 3000] if self._has_texts else [3000, 1500])  # Headlines need little room.
        self.list.show_articles(articles, tags)

    def show_groups(self, project: Project, groups: Mapping[str, Iterable[str]], evidence: Sequence[Span] = ()) -> None:
        tagged = [(article, caption) for caption, ids in groups.items() for article in project.articles.get(list(ids))]
        self.show_articles([article for article, _ in tagged], [caption for _, caption in tagged], evidence=evidence)
