"""One article, with highlights. Offsets outside this file always count code points of the stored text."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QFont, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from storyjudge import Article
from storyjudge.model.answers import Span
from storyjudge_app.theme import EVIDENCE, MARK

_MOST_HIGHLIGHTS = 300
# Korean has spaces, but joins particles to names.
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")


def byline(article: Article) -> str:
    return "  ·  ".join(filter(None, (article.source, (article.published or "")[:16].replace("T", " "))))


def _units(text: str) -> int:
    """Qt counts in UTF-16 units."""
    return len(text.encode("utf-16-le")) // 2


def _joins(character: str) -> bool:
    """Whether it is part of a word, in a script that has spaces between words."""
    is_unspaced = unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS)
    return unicodedata.category(character)[0] in "LNM" and not is_unspaced


def _snapped(text: str, start: int, end: int) -> tuple[int, int]:
    """Widened to whole words, without the commas that a drag may catch at either end."""
    while end - start > 1 and text[end - 1] in ",;: ":
        end -= 1
    while end - start > 1 and text[start] in ",;: ":
        start += 1
    while start > 0 and _joins(text[start]) and _joins(text[start - 1]):
        start -= 1
    while end < len(text) and _joins(text[end - 1]) and _joins(text[end]):
        end += 1
    return start, end


class Reader(QTextEdit):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Article")
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.setTabChangesFocus(True)
        self.document().setDocumentMargin(16)
        self.article: Article | None = None
        self._starts: dict[str, int] = {}
        self._evidence: list[QTextEdit.ExtraSelection] = []
        self._marks: Sequence[Span] = ()

    def show_article(self, article: Article | None, terms: Sequence[str] = (), evidence: Sequence[Span] = ()) -> None:
        self._shown_with, self._marks = (terms, evidence), ()
        self.article, self._starts, self._evidence = article, {}, []
        self.setExtraSelections([])
        self.clear()
        if article is None:
            return
        cursor, size = QTextCursor(self.document()), self.font().pointSizeF()
        muted = self.palette().placeholderText().color()
        # Turned on again, Qt lays out only what is in sight, and the rest later.
        self.document().setLayoutEnabled(False)
        cursor.beginEditBlock()
        self._write(cursor, "title", article.title, size * 1.3, weight=QFont.Weight.DemiBold)
        self._write(cursor, "byline", byline(article), size * 0.95, muted)
        self._write(cursor, "text", article.text, size * 1.08)
        self._write(cursor, "url", article.url or "", size * 0.85, muted)
        cursor.endEditBlock()
        spans = [span for span in evidence if span.article_id in ("", article.id)]
        sentences = [Span(*span.sentence, span.field) for span in spans if span.sentence]
        self._evidence = [
            self._highlight(span, EVIDENCE)
            for span in [*sentences, *spans, *self._mentions(article, terms)][:_MOST_HIGHLIGHTS]
        ]
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.setExtraSelections(self._evidence)
        self.document().setLayoutEnabled(True)
        if spans:
            self.go_to(spans[0])

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange) and getattr(self, "article", None):
            marks = self._marks
            self.show_article(self.article, *self._shown_with)
            self.show_marks(marks)
        super().changeEvent(event)

    def _write(
        self,
        cursor: QTextCursor,
        part: str,
        text: str,
        size: float,
        colour: QColor | None = None,
        weight: QFont.Weight = QFont.Weight.Normal,
    ) -> None:
        if not text:
            return
        style, block = QTextCharFormat(), QTextBlockFormat()
        style.setFontPointSize(size)
        style.setFontWeight(weight)
        if colour:
            style.setForeground(colour)
        block.setTopMargin(2 if part == "byline" else 12)
        if self._starts:
            cursor.insertBlock(block)
        self._starts[part] = cursor.position()
        # Qt would fold CRLF into one position, so an invisible character holds the place of the CR.
        first, newline, rest = text.replace("\r\n", "\u2060\n").partition("\n")
        cursor.insertText(first, style)
        if newline:
            cursor.insertBlock(QTextBlockFormat())
            cursor.insertText(rest, style)

    @staticmethod
    def _mentions(article: Article, terms: Sequence[str]) -> list[Span]:
        if not terms:
            return []
        patterns = (
            re.escape(term.rstrip("*")) + r"\w*" * term.endswith("*") for term in sorted(terms, key=len, reverse=True)
        )
        pattern = re.compile(rf"(?<![a-zà-ž0-9а-я])(?:{'|'.join(patterns)})(?![a-zà-ž0-9а-я])", re.IGNORECASE)
        return [
            Span(found.start(), found.end(), part)
            for part in ("title", "text")
            for found in pattern.finditer(getattr(article, part))
        ]

    def _cursor(self, span: Span) -> QTextCursor:
        part, cursor = span.field, QTextCursor(self.document())
        if part in self._starts:
            text = getattr(self.article, part)
            cursor.setPosition(self._starts[part] + _units(text[: span.start]))
            cursor.setPosition(self._starts[part] + _units(text[: span.end]), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _highlight(self, span: Span, colour: QColor) -> QTextEdit.ExtraSelection:
        highlight, style = QTextEdit.ExtraSelection(), QTextCharFormat()
        style.setBackground(colour)
        style.setFontUnderline(colour is MARK)
        highlight.cursor, highlight.format = self._cursor(span), style
        return highlight

    def show_marks(self, spans: Sequence[Span]) -> None:
        self._marks = spans
        marks = [self._highlight(span, MARK) for span in spans]
        extents = [(mark.cursor.selectionStart(), mark.cursor.selectionEnd()) for mark in marks]
        # The two tints would mix into grey.
        clear = [
            shown
            for shown in self._evidence
            if not any(
                start < shown.cursor.selectionEnd() and shown.cursor.selectionStart() < end for start, end in extents
            )
        ]
        self.setExtraSelections([*clear, *marks])

    def go_to(self, span: Span) -> None:
        bar, before = self.verticalScrollBar(), self.verticalScrollBar().value()
        self.setTextCursor(self._cursor(replace(span, end=span.start)))
        if bar.value() != before:  # Qt leaves it at the very edge, without the lines around it.
            bar.setValue(bar.value() + self.cursorRect().top() - self.viewport().height() // 3)

    def select(self, span: Span) -> None:
        self.go_to(span)
        self.setTextCursor(self._cursor(span))

    def selection(self, *, whole_words: bool = False) -> Span | None:
        """The selection, or the word at the cursor, without the space around it. It is quoted from the article."""
        cursor = self.textCursor()
        if not cursor.hasSelection():
            cursor.select(QTextCursor.SelectionType.WordUnderCursor)
        for part in ("text", "title"):
            if part in self._starts and cursor.selectionEnd() > self._starts[part]:
                text = getattr(self.article, part)
                start, end = (
                    len(
                        text.encode("utf-16-le")[: 2 * max(0, position - self._starts[part])].decode(
                            "utf-16-le", "ignore"
                        )
                    )
                    for position in (cursor.selectionStart(), cursor.selectionEnd())
                )
                if surface := text[start:end].strip():
                    start = text.index(surface, start)
                    end = start + len(surface)
                    if whole_words:
                        start, end = _snapped(text, start, end)
                    return Span(start, end, part, text[start:end])
        return None

    def turn_page(self, pages: float) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + int(pages * 0.85 * bar.pageStep()))
