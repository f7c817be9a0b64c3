"""The days on which an event may have happened, and those that a body of news or a reference covers."""

from calendar import monthrange
from collections.abc import Mapping
from datetime import date
from functools import lru_cache
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from storyjudge.model.dates import iso_time, no_order
from storyjudge.model.fields import Record

NO_DAY = 0  # Other days are numbered as `date.toordinal` does.

_STRAY_SHARE = 1 / 20  # A day with less than this share of a usual day's items may be a wrong date.


@lru_cache(maxsize=65536)
def days_of(written: str) -> tuple[int, int]:
    """The first and last day of a day, a month or a year."""
    try:
        iso = iso_time(written, no_order)
    except ValueError:
        return NO_DAY, NO_DAY
    first = date.fromisoformat(f"{iso}-01-01"[:10] if len(iso) < 10 else iso[:10])
    if len(iso) >= len("2024-03-31"):
        return first.toordinal(), first.toordinal()
    month = first.month if len(iso) > len("2024") else 12
    return first.toordinal(), date(first.year, month, monthrange(first.year, month)[1]).toordinal()


def possible_days(written: str | None, details: Record) -> tuple[int, int]:
    """With the row's last day, or ACLED's code for a date that stands for its week or its month."""
    if not written:
        return NO_DAY, NO_DAY
    code = str(details.get("time_precision"))
    first, last = days_of(written[: len("2024-03")] if code == "3" else written)
    if code == "2":
        return first - 3, last + 3
    return first, max(last, days_of(str(details.get("date_end") or ""))[1])


def day_text(day: int) -> str:
    return date.fromordinal(min(max(day, 1), date.max.toordinal())).isoformat()


class Days(NamedTuple):
    """Periods in order, each with its first and last day."""

    periods: list[tuple[int, int]]

    @classmethod
    def covered_by(cls, counts: Mapping[int, int], least_gap: int, most_gap: int) -> "Days":
        """`counts` has the items of each day. A gap is a break if it is far longer than is usual among them."""
        days = sorted(day for day in counts if day != NO_DAY)
        if not days:
            return cls([])
        sizes = np.sort([counts[day] for day in days])
        usual = sizes[np.searchsorted(np.cumsum(sizes), sizes.sum() / 2)]  # The day of the median item.
        usual_gap = median([later - day for day, later in pairwise(days)] or [0])
        longest = min(most_gap, max(least_gap, 10 * usual_gap))
        starts = [at for at, day in enumerate(days) if not at or day - days[at - 1] > longest]
        periods = []
        for start, end in pairwise([*starts, len(days)]):
            if full := [day for day in days[start:end] if counts[day] >= _STRAY_SHARE * min(usual, 4 * sizes.mean())]:
                periods.append((full[0], full[-1]))
        return cls(periods)

    @classmethod
    def of_news(cls, counts: Mapping[str, int]) -> "Days":
        """From the articles of each day. The first day's news also tells of the day before."""
        by_day = {days_of(day)[0]: count for day, count in counts.items()}
        return cls([(first - 1, last) for first, last in cls.covered_by(by_day, 7, 31).periods])

    def hold(self, first: Any, last: Any) -> Any:
        """For each range of days, whether it lies wholly within a period."""
        if not self.periods:
            return np.zeros(len(first), bool)
        starts, ends = np.array(self.periods).T
        at = np.searchsorted(starts, first, side="right") - 1
        return (at >= 0) & (last <= ends[at])

    def __str__(self) -> str:
        if not self.periods:
            return "no days"
        whole = f"{day_text(self.periods[0][0])} to {day_text(self.periods[-1][1])}"
        return whole + (", with gaps" if len(self.periods) > 1 else "")
