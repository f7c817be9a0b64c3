"""Finding the article that a row is about, where the row has a title or a text and no id."""

import unicodedata
from collections.abc import Iterable

from storyjudge.model.wording import tidy
from storyjudge.store.articles import ArticleStore
from storyjudge.store.intake import digest
from storyjudge_engine.records import Article

HEADING_GAP = "\n\n"

_BATCH = 2000


def text_key(text: str) -> str:
    """Equal for texts that differ only in spacing, or in how their accents are encoded."""
    return unicodedata.normalize("NFC", tidy(text))


class TextIndex:
    """Unless it must be `exact`, as for spans, spacing does not matter."""

    def __init__(self, articles: ArticleStore, texts: Iterable[str], *, exact: bool = False) -> None:
        self._key = str if exact else text_key
        self._found: dict[str, list[Article]] = {self._key(text): [] for text in texts if text.strip()}
        self.new: dict[str, Article] = {}  # For the texts that the project lacks.
        keys = sorted(articles.keys()) if self._found else []
        for start in range(0, len(keys), _BATCH):
            for article in articles.at(keys[start : start + _BATCH]):
                forms = (article.text, article.title, article.title + HEADING_GAP + article.text, article.url or "")
                for key in set(map(self._key, forms)) & self._found.keys():
                    self._found[key].append(article)

    def matches(self, text: str) -> list[Article]:
        return self._found.get(self._key(text), [])

    def article(self, text: str, occurrence: int = 0, id_: str = "") -> Article:
        """The second row with a text is about the second article that has it, which is made if need be."""
        if occurrence < len(known := self.matches(text)):
            return known[occurrence]
        id_ = id_ or digest(Article("", text=self._key(text))) + (f"~{occurrence + 1}" if occurrence else "")
        return self.new.setdefault(id_, Article(id_, text=text))
