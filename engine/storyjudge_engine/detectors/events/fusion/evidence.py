"""A slot's value, with the words that support it."""

from collections.abc import Iterable
from typing import Any, Generic, NamedTuple, TypeVar

from storyjudge_engine.detectors.events.extraction import TITLE, Day, Mention, Signal

T = TypeVar("T")
_MOST_SPANS = 40  # For one slot. A story of thousands of articles needs no more to be judged.


class Quote(NamedTuple):
    article_id: str
    span: Mention | Signal | Day


class Finding(NamedTuple, Generic[T]):
    value: T
    confidence: float
    quotes: list[Quote]


def evidence(slot: str, quotes: Iterable[Quote]) -> list[dict[str, Any]]:
    spans = dict.fromkeys(
        (article_id, "title" if span.sentence == TITLE else "text", span.start, span.end) for article_id, span in quotes
    )
    return [
        {"article_id": article_id, "field": field, "start": start, "end": end, "slot": slot}
        for article_id, field, start, end in list(spans)[:_MOST_SPANS]
    ]


def prominence(sentence: int) -> float:
    """News puts what matters first."""
    return 1 / max(sentence, 1)
