"""What a detector says about an event of the register at one time. It is stored as an item of the register's task."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from storyjudge.model.fields import Record
from storyjudge.model.items import Item
from storyjudge.model.judgments import later_than
from storyjudge_engine.records import Candidate


class Change(NamedTuple):
    """An update that found the event, or changed what it says."""

    created: int
    articles: int  # How many it had then.
    values: Record


@dataclass(frozen=True)
class Proposal:
    """An update replaces an event's proposal, but one that a person has judged is kept, as what they saw."""

    event: str
    created: int
    found: Candidate  # Made from all the articles that the event had at the time.
    attached: Sequence[str] = ()  # The articles that the detector gave it. People may have moved others in or out.
    by_hand: bool = False  # A person began the event.
    is_stale: bool = False  # Its articles have not all been read for it yet.
    alike: Sequence[str] = ()  # The events that it may be a duplicate of.
    days: Sequence[int] = ()  # Of its first and last articles, since 1970. Empty if none has a date.
    changes: Sequence[Change] = field(default_factory=tuple)

    @property
    def id(self) -> str:
        return f"{self.event}.{self.created:x}"

    def to_item(self) -> Item:
        found = self.found
        is_all = list(self.attached) == list(found.article_ids)
        stored = {
            "values": found.fields,
            "score": found.score,
            "details": found.details,
            "attached": None if is_all else self.attached,
            "by_hand": self.by_hand,
            "is_stale": self.is_stale,
            "alike": self.alike,
            "days": self.days,
            "changes": list(map(list, self.changes)),
        }
        return Item(self.id, found.article_ids, stored)

    @classmethod
    def from_item(cls, item: Item) -> Self:
        event, _, created = item.id.partition(".")
        stored = item.fields
        return cls(
            event,
            int(created, 16),
            Candidate(item.article_ids, stored["values"], stored["score"], stored["details"]),
            item.article_ids if stored["attached"] is None else stored["attached"],
            stored["by_hand"],
            stored["is_stale"],
            stored["alike"],
            stored["days"],
            [Change(*change) for change in stored["changes"]],
        )

    def without(self, gone: Set[str]) -> Self:
        """For articles that are taken out of the project. The next update reads the rest again."""
        left = tuple(article for article in self.found.article_ids if article not in gone)
        return replace(
            self,
            created=later_than(self.created),
            found=replace(self.found, article_ids=left),
            attached=[article for article in self.attached if article not in gone],
            is_stale=True,
        )
