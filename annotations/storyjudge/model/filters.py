"""Choosing among the candidates of a run, a gold or the register."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Final, Literal

from storyjudge.model.selection import Selection
from storyjudge_engine.errors import StoryjudgeError

UNKNOWN: Final = "unknown"
STATUSES = ("proposed", "accepted", "rejected")


@dataclass(frozen=True)
class CandidateFilter:
    """Which candidates to list, and in what order. `type`, `country` and `toll` can be "unknown"."""

    search: str = ""
    since: str = ""  # Days are inclusive.
    until: str = ""
    type: str = ""  # With the narrower types under it.
    country: str = ""
    toll: int | Literal["unknown"] | None = None  # At least so many.
    toll_of: str = ""  # The count that `toll` is about. By default the kind's first, such as killed.
    status: str = ""  # One of STATUSES, or "all". By default, all but the rejected.
    sort: str = ""  # A column, perhaps followed by :asc or :desc.

    def __post_init__(self) -> None:
        Selection(self.search, self.since, self.until).query()
        if self.since and self.until and self.since > self.until:
            raise StoryjudgeError(f"The first day, {self.since}, is after the last, {self.until}.")
        if self.toll not in (None, UNKNOWN) and not (isinstance(self.toll, int) and self.toll >= 0):
            raise StoryjudgeError(f"A toll must be a whole number, 0 or more, or {UNKNOWN}, not {self.toll!r}.")
        if self.toll_of and self.toll is None:
            raise StoryjudgeError(f"Give a toll as well, to say how many {self.toll_of} there must be.")
        if self.status not in ("", "all", *STATUSES):
            raise StoryjudgeError(f"{self.status!r} is not a status. Choose from: {', '.join(STATUSES)}, all.")


NO_FILTER = CandidateFilter()


@dataclass(frozen=True)
class FilterOptions:
    """What some candidates can be filtered by. A filter that means nothing for them is empty."""

    has_days: bool = False
    type_label: str = ""  # What the kind calls its types, such as Category.
    types: Mapping[tuple[str, ...], int] = field(default_factory=dict)  # Each after its wider types, with its count.
    countries: Mapping[str, int] = field(default_factory=dict)
    tolls: Mapping[str, str] = field(default_factory=dict)  # The labels of the counts, by name.
    statuses: Mapping[str, int] = field(default_factory=dict)
