"""Reads headlines as words, one at a time, keeping nothing of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from storyjudge_engine.detectors.named_events.lexicon import Lexicon, lexicon_for
from storyjudge_engine.language.identify import language_code, language_of
from storyjudge_engine.places.spelling import word_key
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article
from storyjudge_engine.text.tokens import compound_pattern

_OPENING_MARKS = frozenset(":|-–—.?!;'\"‘“«([")  # The next word may have a capital only for being first.

_ATTACHED = re.compile(r"['’.&-]")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-/](?:20)?\d\d)?")
LONGEST_TITLE = 400  # Characters. A longer title is a text in the wrong column.
_SAMPLED = 9


class _Keys(dict[str, str]):
    """Each word's key, remembered. This is quicker than `lru_cache`, and is asked for every word."""

    def __missing__(self, word: str) -> str:
        if len(self) > 300_000:
            self.clear()
        if len(word) == 1 or word.isalnum():
            key = word.lower() if word.isascii() else word_key(word)
        else:
            key = _ATTACHED.sub("", word_key(word))
        key = self[word] = key if key and (key[0].isalnum() == word[0].isalnum()) else "."
        return key


class Headline(NamedTuple):
    words: list[str]  # With the marks between them.
    keys: list[str]  # Without case, accents, hyphens or apostrophes.
    lexicon: Lexicon

    def is_sentence_case(self) -> bool:
        """Whether its capitals mean something. In Title Case they are on nearly every longer word."""
        for word in filter(str.islower, self.words):
            if len(word) > 3 and word.isalpha() and word not in self.lexicon.breaks:
                return True
        return False

    def opens_clause(self, at: int) -> bool:
        return at == 0 or self.words[at - 1] in _OPENING_MARKS

    def is_break(self, at: int) -> bool:
        """Whether no name runs through this position."""
        if not 0 <= at < len(self.keys):
            return True
        key = self.keys[at]
        return key in self.lexicon.breaks or not key[0].isalnum()

    def year(self, at: int) -> int:
        """The year at this position, or 0."""
        word = self.words[at] if 0 <= at < len(self.words) else ""
        return int(word[:4]) if word[:1].isdigit() and _YEAR.fullmatch(word) else 0


def read_headlines(articles: Sequence[Article], stage: str, progress: Progress) -> Iterator[tuple[Article, Headline]]:
    key_of, languages = _Keys().__getitem__, _Languages()
    for article in paced(articles, stage, progress, every=1000):
        words = compound_pattern(article.title).findall(article.title, 0, LONGEST_TITLE)
        lexicon = _declared(article.lang) or languages.guess(article)
        yield article, Headline(words, list(map(key_of, words)), lexicon)


@lru_cache(maxsize=1000)
def _declared(lang: str | None) -> Lexicon | None:
    code = language_code(lang)
    return lexicon_for(code) if code else None


class _Languages:
    """Identifying every headline would cost more than all the rest, so a source's first few speak for it."""

    def __init__(self) -> None:
        self._votes: dict[str | None, Counter[str]] = defaultdict(Counter)
        self._settled: dict[str | None, Lexicon] = {}

    def guess(self, article: Article) -> Lexicon:
        if settled := self._settled.get(article.source):
            return settled
        if not article.title.strip():
            return lexicon_for("en")
        votes = self._votes[article.source]
        votes[language_of(article)] += 1
        lexicon = lexicon_for(votes.most_common(1)[0][0])
        if votes.total() >= _SAMPLED:
            self._settled[article.source] = lexicon
        return lexicon
