"""The days that a briefing covers."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from statistics import median_low

from storyjudge.model.selection import Selection
from storyjudge_engine.errors import StoryjudgeError

WEEK = 7
# Not strftime's, which follow the locale that the window sets.
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)


@dataclass(frozen=True)
class Period:
    """Both days are included."""

    since: str
    until: str

    @property
    def selection(self) -> Selection:
        return Selection(since=self.since, until=self.until)

    def __len__(self) -> int:
        return days_between(self.since, self.until) + 1

    def __str__(self) -> str:
        if self.since == self.until:
            return day_in_words(self.until)
        return f"{day_in_words(self.since, self.until)} to {day_in_words(self.until)}"

    def has(self, day: str) -> bool:
        """A month or a year counts if any of it is in the period."""
        return bool(day) and self.since[: len(day)] <= day[:10] <= self.until[: len(day)]


def days_between(first: str, last: str) -> int:
    return (date.fromisoformat(last) - date.fromisoformat(first)).days


def shifted(day: str, days: int) -> str:
    return date.fromordinal(min(max(1, date.fromisoformat(day).toordinal() + days), date.max.toordinal())).isoformat()


def day_in_words(day: str, known: str = "", *, short: bool = False) -> str:
    """A day, a month or a year. A day's year is left out if it is that of `known`."""
    year, month, number = [*day[:10].split("-"), "", ""][:3]
    name = _MONTHS[int(month) - 1][: 3 if short else None] if month else ""
    return " ".join(filter(None, [number.lstrip("0"), name, "" if number and year == known[:4] else year]))


def last_day_of_news(days: Mapping[str, int]) -> str:
    """`days` has the articles of each day. A few that lie far beyond the rest are misdated, and passed over."""
    tomorrow = shifted(date.today().isoformat(), 1)
    ordered = sorted(day for day in days if day <= tomorrow)
    if sum(days[day] for day in ordered) < 0.9 * sum(days.values()):  # Then it is the clock that is wrong.
        ordered = sorted(days)
    gaps = [days_between(*pair) for pair in pairwise(ordered)]
    longest_pause = min(3 * median_low(gaps or [1]), 31)  # In daily news, a weekend.
    stretches = [[ordered[0]]]
    for day, gap in zip(ordered[1:], gaps, strict=True):
        if gap > longest_pause:
            stretches.append([])
        stretches[-1].append(day)
    enough = min(max(2, sum(days.values()) / 50), 10)
    return next((one[-1] for one in reversed(stretches) if sum(days[day] for day in one) >= enough), ordered[-1])


def choose_period(days: Mapping[str, int], since: str = "", until: str = "") -> Period | None:
    """By default the last week of the news, and None if the news has no dates."""
    Selection(since=since, until=until)  # It refuses what is not a day.
    if since and until and since > until:
        raise StoryjudgeError(f"The period would end on {until}, before it begins on {since}.")
    if not until:
        until = last_day_of_news(days) if days else ""
        if until < since:
            until = shifted(since, WEEK - 1)
    return Period(since or shifted(until, 1 - WEEK), until) if until else None
