"""Finds the articles that have the words of a query or a name."""

import re
from collections.abc import Iterable, Iterator, Sequence

from storyjudge_engine.contract import Context
from storyjudge_engine.language.identify import language_of
from storyjudge_engine.progress import paced
from storyjudge_engine.records import Article
from storyjudge_engine.text.tokens import sentence_spans
from storyjudge_engine.text.words import lower, words

_TERM = re.compile(r'["“”]([^"“”]+)["“”]|(\S+)')
_APOSTROPHES = re.compile("['’](?=[sS]\\b)")
_LONG_PARAGRAPH = 300  # Characters, after which it is cut at the end of a sentence.
_LEAD = 70  # Words.
_IN_PASSING = 0.4  # The weight of an article that has the words only further down.


def query_terms(query: str) -> list[str]:
    """Its words, and its phrases in quotes."""
    return as_terms(quoted or bare for quoted, bare in _TERM.findall(query))


def as_terms(phrases: Iterable[str]) -> list[str]:
    """Without those that have no word."""
    return [term for term in map(_term, phrases) if term.strip()]


def _term(typed: str) -> str:
    """As it would stand in a `_searchable` text. A final * lets the word go on."""
    return _searchable(typed).rstrip() if typed.endswith("*") else _searchable(typed)


def _searchable(text: str) -> str:
    """Without the s of plurals and possessives, so that "Mothers Day" finds "Mother's Day"."""
    return f" {' '.join(words(_APOSTROPHES.sub('', text)))} ".replace("s ", " ")


def matching(
    choices: list[list[str]], articles: Sequence[Article], context: Context
) -> tuple[list[Article], dict[str, float]]:
    """The articles that have every term of any one choice, and the weight of each by its id."""

    def matches(text: str) -> bool:
        searchable = _searchable(text)
        return any(all(term in searchable for term in terms) for terms in choices)

    def lowered() -> list[str]:
        return [lower(f"{article.title}\n{article.text}") for article in _searched(articles, context)]

    # Splitting a text into words is slow, and one that lacks these letters cannot match.
    clues = [[word for term in terms for word in term.split() if word.isascii()] for terms in choices]
    found, weights = [], {}
    for article, text in zip(_searched(articles, context), context.memoize("lowered", None, lowered), strict=True):
        if not any(all(word in text for word in clue) for clue in clues):
            continue
        if matches(" ".join([article.title, *article.text.split(maxsplit=_LEAD)[:_LEAD]])):
            found.append(article)
            weights[article.id] = 1.0
        elif matches(text):
            found.append(_excerpt(article, choices))
            weights[article.id] = _IN_PASSING
    return found, weights


def _excerpt(article: Article, choices: list[list[str]]) -> Article:
    """Blanks all but the paragraphs that have the most terms. The rest of the article is about something else."""
    paragraphs = list(_paragraphs(article.text))
    counts = [
        max(sum(term in searchable for term in terms) for terms in choices)
        for searchable in map(_searchable, paragraphs)
    ]
    most = max(counts, default=0)
    kept = (text if count == most else "\n" * len(text) for text, count in zip(paragraphs, counts, strict=True))
    return article._replace(title="", text="".join(kept), lang=language_of(article))


def _paragraphs(text: str) -> Iterator[str]:
    start = 0
    for _, end in sentence_spans(text):
        if "\n" in text[start:end] or end - start > _LONG_PARAGRAPH or end == len(text):
            yield text[start:end]
            start = end


def _searched(articles: Sequence[Article], context: Context) -> Iterator[Article]:
    return paced(articles, "Searching articles", context.progress, every=200)
