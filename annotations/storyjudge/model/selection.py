"""Choosing articles."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Literal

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

    def terms(self) -> list[str]:
        """The words and quoted phrases of the search."""
        found = (phrase or word for phrase, word in re.findall(r'"([^"]*)"|([^\s"]+)', self.search.replace("\0", " ")))
        return [term for term in found if re.search(r"\w", term)]


EVERYTHING = Selection()


def oldest_first(articles: Iterable[Article]) -> list[Article]:
    return sorted(articles, key=lambda article: (article.time is None, article.time, article.id))
