"""More articles than memory could hold."""

from array import array
from collections.abc import Iterator, Sequence
from typing import Any

from storyjudge.store.articles import ArticleStore
from storyjudge_engine.records import Article

_AT_ONCE = 1000


class StreamedArticles(Sequence[Article]):
    """Holds only row numbers, and reads the articles afresh on each pass."""

    def __init__(self, articles: ArticleStore, keys: Sequence[int]) -> None:
        self._articles, self._keys = articles, array("q", keys)

    def __len__(self) -> int:
        return len(self._keys)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return self._articles.at(self._keys[index].tolist())
        return self._articles.at([self._keys[index]])[0]

    def __iter__(self) -> Iterator[Article]:
        for start in range(0, len(self), _AT_ONCE):
            yield from self[start : start + _AT_ONCE]
