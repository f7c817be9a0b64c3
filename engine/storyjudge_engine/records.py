"""What goes into a detector and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Article(NamedTuple):
    """A news item or a post. Anything but the id may be empty."""

    id: str
    title: str = ""
    text: str = ""
    published: str | None = None  # ISO 8601, with the precision and offset that the source gave.
    source: str | None = None
    url: str | None = None
    lang: str | None = None
    time: float | None = None  # `published` in seconds since 1970. A time without an offset counts as UTC.

    @property
    def headline(self) -> str:
        """One line to show for the article: its title or, for a post, the start of its text."""
        return " ".join((self.title or self.text[:200]).split()) or self.id


@dataclass(frozen=True, slots=True)
class Candidate:
    """A thing to judge.

    `article_ids` and `fields` are the claim, and decide the candidate's id. `score` and `details` belong
    to the run that made it. Both mappings hold only what JSON can.
    """

    article_ids: tuple[str, ...]
    fields: Mapping[str, Any] = field(default_factory=dict)
    score: float | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
