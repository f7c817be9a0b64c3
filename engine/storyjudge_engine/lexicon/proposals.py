"""What a proposal looks like."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from storyjudge_engine.records import Article, Candidate

EXAMPLES = 5


class Span(NamedTuple):
    article_id: str
    field: str
    start: int
    end: int


def proposal(lang: str, category: str, entry: str, score: float, uses: Iterable[Span], **details: Any) -> Candidate:
    """The first uses in different articles become its examples."""
    examples: dict[str, Span] = {}
    for use in uses:
        if len(examples) < EXAMPLES:
            examples.setdefault(use.article_id, use)
    details["evidence"] = [span._asdict() for span in examples.values()]
    return Candidate(tuple(examples), {"lang": lang, "category": category, "entry": entry}, round(score, 3), details)


def spread(articles: Sequence[Article], most: int) -> Sequence[Article]:
    """At most so many, evenly spaced."""
    return articles if len(articles) <= most else [articles[place * len(articles) // most] for place in range(most)]
