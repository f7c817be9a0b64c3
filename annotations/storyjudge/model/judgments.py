"""One row of what judges have said. Rows are only ever added, and each names those that it supersedes."""

import os
import time
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Literal, NamedTuple, Protocol

from storyjudge.model.answers import Answer

Status = Literal["answered", "skipped", "withdrawn"]

# The origins of rows that are not a judge's answer to an item that was offered.
UNDO, NOTE, CHOSEN, CARRIED_OVER, IMPORTED, RESTORED = "undo", "note", "chosen", "carried over", "imported", "restored"
NOT_OFFERED = (UNDO, NOTE, CHOSEN, CARRIED_OVER, IMPORTED, RESTORED)


class Judgment(NamedTuple):
    id: str
    task: str
    item: str
    judge: str
    adjudicated: bool
    status: Status
    answer: Answer
    note: str
    seconds: float | None
    origin: str  # What offered the item, or one of the origins above.
    revision: int
    supersedes: tuple[str, ...]  # The ids of the rows that stood for this item and judge when it was made.
    created: int


class Conflict(NamedTuple):
    """Where one judge said different things in different copies of a file. Neither counts until someone chooses."""

    item: str
    judge: str
    adjudicated: bool
    choices: list[Judgment]

    @classmethod
    def of(cls, rivals: list[Judgment]) -> "Conflict":
        return cls(rivals[0].item, rivals[0].judge, bool(rivals[0].adjudicated), rivals)


class Revised(Protocol):
    """A task at one of its revisions."""

    @property
    def id(self) -> str: ...

    @property
    def revision(self) -> int: ...


def later_than(created: int) -> int:
    """The time in microseconds, unless the clock was put back."""
    return max(time.time_ns() // 1000, created + 1)


def stamps(after: int = 0) -> Iterator[tuple[str, int]]:
    """Ids and times for new rows, each later than the last, and than `after`."""
    random = os.urandom(10).hex()
    # An id starts with the time, so that the many of an import go into their index in order.
    return ((f"{created:x}-{random}", created) for created in count(later_than(after)))


def new_judgment(
    task: Revised,
    item: str,
    judge: str,
    status: Status,
    answer: Answer,
    *,
    origin: str,
    supersedes: Sequence[Judgment] = (),
    after: int = 0,
    note: str = "",
    seconds: float | None = None,
    adjudicated: bool = False,
) -> Judgment:
    """A row later than those that it supersedes, and than `after`."""
    id_, created = next(stamps(max([after, *(row.created for row in supersedes)])))
    what = (task.id, item, judge, adjudicated, status, answer, note, seconds, origin, task.revision)
    return Judgment(id_, *what, tuple(row.id for row in supersedes), created)
