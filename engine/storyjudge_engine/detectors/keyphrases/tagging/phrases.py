"""A phrase's uses, and the key by which its spellings are one phrase."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from storyjudge_engine.detectors.keyphrases.tagging.passages import Passage
from storyjudge_engine.detectors.keyphrases.tagging.vocabulary import vocabulary
from storyjudge_engine.text.tokens import hashtag_words
from storyjudge_engine.text.words import lower

Key = tuple[str, ...]

_PLURAL = re.compile(r"(?<=\w\w[^siu])s$|(?<=ss|ch|sh|do)es$")


class Use(NamedTuple):
    passage: Passage
    first: int
    stop: int

    @property
    def words(self) -> list[str]:
        words = self.passage.words[self.first : self.stop]
        return hashtag_words(words[0][1:]) if self.is_hashtag else words

    @property
    def is_hashtag(self) -> bool:
        return self.stop == self.first + 1 and self.passage.words[self.first][0] == "#"

    @property
    def text(self) -> str:
        return " ".join(self.words) if self.is_hashtag else self.passage.quote(self.first, self.stop)

    @property
    def key(self) -> Key:
        return tuple(map(singular, self.words))

    def span(self, article_id: str) -> dict[str, Any]:
        """As a candidate's evidence."""
        start, end = self.passage.offsets(self.first, self.stop)
        return {"article_id": article_id, "field": self.passage.field, "start": start, "end": end}


@lru_cache(maxsize=100_000)
def plain(word: str) -> str:
    return lower(word).replace(".", "").replace("’", "'")


@lru_cache(maxsize=100_000)
def singular(word: str) -> str:
    low = plain(word)
    return low[:-3] + "y" if low.endswith("ies") and len(low) > 4 else _PLURAL.sub("", low)


def by_key(uses: Iterable[Use]) -> dict[Key, list[Use]]:
    grouped: dict[Key, list[Use]] = {}
    for use in uses:
        grouped.setdefault(use.key, []).append(use)
    return grouped


def usual_spelling(uses: list[Use]) -> str:
    """The commonest. Titles and the starts of sentences count less, as their capitals may not be the phrase's own."""
    votes: dict[str, float] = {}
    for use in uses:
        doubtful = use.passage.field == "title" or use.passage.sentence(use.first)[0] == use.first
        votes[use.text] = votes.get(use.text, 0) + (0.3 if doubtful else 1)
    return max(votes, key=votes.__getitem__)


def is_news_talk(words: list[str]) -> bool:
    """Whether a phrase is about the report itself, as "live updates" and "Getty Images" are."""
    lists, plains = vocabulary(), [plain(word) for word in words]
    return all(word in lists.news_words for word in plains) or " ".join(plains) in lists.outlets
