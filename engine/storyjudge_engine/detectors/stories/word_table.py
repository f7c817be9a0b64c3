"""Turns articles into numbered words, once, for every later step."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from storyjudge_engine.learning.arrays import Ints
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article
from storyjudge_engine.text.terms import factorize, number_terms
from storyjudge_engine.text.titles import bare_titles
from storyjudge_engine.text.words import cased_words, lower

_TITLE_WORDS = 40
_STAND_IN_TITLE_WORDS = 15
_MOST_BODY_WORDS = 500
_FEWEST_BODY_WORDS = 50
_BODY_WORDS_IN_ALL = 8_000_000  # Bounds memory: in a huge corpus, less of each article is read.
_CHARACTERS_PER_WORD = 8


class Part(IntEnum):
    TITLE = 0
    BODY = 1
    ADDRESS = 2  # What the URL of a bare headline adds to it.


class WordTable(NamedTuple):
    """The first five arrays have an entry for each use of a word, in reading order."""

    rows: Ints
    parts: Ints
    positions: Ints  # Within the part.
    spelling_numbers: Ints
    word_numbers: Ints
    spellings: list[str]  # With their capitals.
    words: list[str]
    size: int  # The number of articles.


def read_words(articles: Sequence[Article], progress: Progress) -> WordTable:
    spelling_numbers, ends, spellings = number_terms(_parts(articles, progress))
    word_of, words = factorize(map(lower, spellings))
    pieces = np.repeat(np.arange(len(ends) - 1, dtype=np.int32), np.diff(ends))
    positions = (np.arange(len(pieces)) - ends[pieces]).astype(np.int16)
    rows, parts = pieces // len(Part), (pieces % len(Part)).astype(np.int8)
    return WordTable(
        rows, parts, positions, spelling_numbers, word_of[spelling_numbers], spellings, words, len(articles)
    )


def language_numbers(articles: Sequence[Article]) -> tuple[Ints, list[str]]:
    """Each article's language as a number, and the codes. `en-GB` counts as `en`, and none as an empty code."""
    return factorize((article.lang or "").lower().replace("_", "-").partition("-")[0] for article in articles)


def source_numbers(articles: Sequence[Article]) -> tuple[Ints, list[str]]:
    return factorize((article.source or "").lower() for article in articles)


def _parts(articles: Sequence[Article], progress: Progress) -> Iterator[list[str]]:
    with_text = sum(len(article.text) > _FEWEST_BODY_WORDS * _CHARACTERS_PER_WORD for article in articles)
    limit = min(_MOST_BODY_WORDS, max(_FEWEST_BODY_WORDS, _BODY_WORDS_IN_ALL // max(with_text, 1)))
    for article, bare_title in zip(paced(articles, "Reading articles", progress), bare_titles(articles), strict=True):
        title, body = _first_words(bare_title, _TITLE_WORDS), _first_words(article.text, limit)
        if not title:
            title, body = body[:_STAND_IN_TITLE_WORDS], body[_STAND_IN_TITLE_WORDS:]
        yield title
        yield body
        yield _address_words(article.url, title) if article.url and not body else []


def _first_words(text: str, limit: int) -> list[str]:
    return cased_words(text[: limit * _CHARACTERS_PER_WORD])[:limit]


def _address_words(url: str, title: list[str]) -> list[str]:
    """Many sites spell out an earlier or longer headline in one step of the path."""
    steps = url.partition("?")[0].replace("_", "-").split("/")[3:]
    slug = max(steps, key=lambda step: step.count("-"), default="")
    if slug.count("-") < 2:
        return []
    known = set(map(lower, title))
    found = _first_words(slug.rsplit(".", 1)[0], _TITLE_WORDS)
    return [word for word in found if word.isalpha() and lower(word) not in known]
