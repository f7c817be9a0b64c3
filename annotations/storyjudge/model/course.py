"""What has become of a task since it was made."""

from collections.abc import Container
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import NamedTuple, Self

from storyjudge.model.fields import Record, Value


class Round(NamedTuple):
    """Items that were sent back to their judges. Answers from this revision on belong to it."""

    revision: int
    items: tuple[str, ...]
    message: str


@dataclass(frozen=True)
class Course:
    former_judges: tuple[str, ...] = ()  # They have left. Their answers stay, and their packets still merge.
    former_names: tuple[tuple[str, str], ...] = ()  # Each with its judge's name today.
    reshared: bool = False  # Whether items have moved between judges, so that a packet may have another's.
    closed: bool = False
    rounds: tuple[Round, ...] = ()  # From the second on.

    @classmethod
    def from_json(cls, data: Record) -> Self:
        names = tuple((old, new) for old, new in data["former_names"])
        rounds = tuple(Round(revision, tuple(items), message) for revision, items, message in data["rounds"])
        return cls(tuple(data["former_judges"]), names, data["reshared"], data["closed"], rounds)

    def to_json(self) -> dict[str, Value]:
        return {**asdict(self), "rounds": list(map(list, self.rounds))}

    @cached_property
    def _latest_rounds(self) -> dict[str, Round]:
        return {item: one for one in self.rounds for item in one.items}

    def sent_back(self, item: str, revision: int) -> Round | None:
        """The round that asks for this item again, since it was answered under that revision."""
        latest = self._latest_rounds.get(item)
        return latest if latest and revision < latest.revision else None

    def for_packet(self, items: Container[str]) -> Self:
        rounds = (one._replace(items=tuple(item for item in one.items if item in items)) for one in self.rounds)
        return type(self)(rounds=tuple(rounds))
