"""When a found value counts as the gold's."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from storyjudge.model.fields import Field, Record, Value, is_blank, value_key
from storyjudge_engine.records import Candidate
from storyjudge_engine.text.words import words

_EARTH_DIAMETER_KM = 12742


@lru_cache(maxsize=65536)
def phrase_key(phrase: str) -> tuple[str, ...]:
    """Letter case, punctuation, English articles and a plural s make no difference."""
    return tuple(word.removesuffix("s") for word in words(phrase) if word not in ("a", "an", "the")) or (phrase,)


def spellings(names: Iterable[str]) -> frozenset[tuple[str, ...]]:
    return frozenset(map(phrase_key, names))


def kilometres(one: Mapping[str, Any], other: Mapping[str, Any]) -> float | None:
    """The great-circle distance, if both have a point."""
    degrees = [point.get(name) for point in (one, other) for name in ("lat", "lon")]
    if None in degrees:
        return None
    lat1, lon1, lat2, lon2 = (math.radians(value or 0) for value in degrees)
    haversine = math.sin((lat2 - lat1) / 2) ** 2 + math.cos(lat1) * math.cos(lat2) * math.sin((lon2 - lon1) / 2) ** 2
    return _EARTH_DIAMETER_KM * math.asin(min(1.0, math.sqrt(haversine)))


def shared_articles(one: Candidate, other: Candidate) -> float:
    """The Jaccard index of their articles."""
    ours, theirs = set(one.article_ids), set(other.article_ids)
    return len(ours & theirs) / len(ours | theirs)


def field_similarity(field: Field, one: Value, other: Value) -> float:
    """From 0 to 1. For lists, it is the Jaccard index of their entries."""
    if field.is_list and one and other:
        ours, theirs = set(map(value_key, one)), set(map(value_key, other))
        return len(ours & theirs) / len(ours | theirs)
    return float(field.matches(one, other))


def record_similarity(fields: Sequence[Field], one: Record, other: Record) -> float:
    """The mean over the fields that either record fills."""
    filled = [field for field in fields if not (is_blank(one.get(field.name)) and is_blank(other.get(field.name)))]
    alike = [field_similarity(field, one.get(field.name), other.get(field.name)) for field in filled]
    return sum(alike) / len(alike) if alike else 1.0
