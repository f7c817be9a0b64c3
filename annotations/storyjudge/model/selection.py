"""Choosing articles."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Literal

from storyjudge.model.query import Query, parse, wanted_terms
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article

Order = Literal["key", "time", "title", "source", "lang"]


@dataclass(frozen=True)
class Selection:
    """Which articles to take. Days are inclusive, and are the days that the sources wrote."""

    search: str = ""
    since: str = ""
    until: str = ""
    source: str = ""
    lang: str = ""

    def __post_init__(self) -> None:
        for day in filter(None, (self.since, self.until)):
            try:
                valid = date.fromisoformat(day).isoformat() == day
            except ValueError:
                valid = False
            if not valid:
                raise StoryjudgeError(f"{day!r} is not a day. Write it like 2024-03-31.")

    def query(self) -> Query | None:
        """Raises if the search cannot be understood."""
        return parse(self.search)

    def terms(self) -> list[str]:
        """The words and phrases that the search looks for."""
        query = self.query()
        return wanted_terms(query) if query else []


EVERYTHING = Selection()


def oldest_first(articles: Iterable[Article]) -> list[Article]:
    return sorted(articles, key=lambda article: (article.time is None, article.time, article.id))
