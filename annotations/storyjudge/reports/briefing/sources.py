"""Citing articles."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from unicodedata import bidirectional

from storyjudge.judging.describing import Describer
from storyjudge.model.selection import oldest_first
from storyjudge_engine.records import Article

_ADDRESS = re.compile(r"https?://(?:[^/?#@\s]*@)?(?:www\.)?([^/?#:\s]+)[^\x00-\x1f]*", re.IGNORECASE)
_LONGEST_HEADLINE = 220
_HEADLINES_COMPARED = 40


class Source(NamedTuple):
    outlet: str
    url: str  # Empty unless it is a web address.
    headline: str
    day: str
    lang: str

    @property
    def direction(self) -> str:
        """By most of its letters. A browser would go by the first, which in Arabic may be that of "BBC"."""
        classes = list(map(bidirectional, self.headline))
        return "rtl" if classes.count("R") + classes.count("AL") > classes.count("L") else "ltr"


def source_of(article: Article) -> Source:
    address = _ADDRESS.fullmatch((article.url or "").strip())
    headline = " ".join((article.title or article.text[: 2 * _LONGEST_HEADLINE]).split()) or article.id
    if len(headline) > _LONGEST_HEADLINE:  # Between words, since a cut number is another number.
        headline = headline[:_LONGEST_HEADLINE].rsplit(" ", 1)[0] + "…"
    return Source(
        article.source or (address[1] if address else "unnamed source"),
        address[0] if address else "",
        headline,
        (article.published or "")[:10],
        article.lang or "",
    )


def latest_of_each_outlet(articles: Iterable[Article]) -> list[Source]:
    """The outlet with the most articles comes first."""
    by_outlet: dict[str, list[Source]] = {}
    for source in map(source_of, oldest_first(articles)):
        by_outlet.setdefault(source.outlet, []).append(source)
    return [own[-1] for own in sorted(by_outlet.values(), key=len, reverse=True)]


def most_typical(describer: Describer, articles: Sequence[Article]) -> Source:
    compared = articles[:: max(1, len(articles) // _HEADLINES_COMPARED)]
    headline = describer.story(compared).title
    return source_of(next(article for article in reversed(compared) if article.headline == headline))
