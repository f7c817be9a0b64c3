"""The days of articles. Light enough to import anywhere."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from storyjudge_engine.records import Article

DAY = 86_400  # Seconds.

_DATE_LENGTH = len("2026-01-03")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EARLIEST = datetime(1, 1, 1, tzinfo=UTC).timestamp()
_LATEST = datetime(9999, 12, 31, 23, 59, 59, tzinfo=UTC).timestamp()


def within_calendar(time: float) -> float:
    """The nearest time in the years 1 to 9999. An offset, or rounding to a step, can carry a valid date beyond them."""
    return min(max(time, _EARLIEST), _LATEST)


def to_datetime(time: float) -> datetime:
    """Unlike `datetime.fromtimestamp`, this takes any time on any system."""
    return _EPOCH + timedelta(seconds=within_calendar(time))


def written_day(article: Article) -> str:
    """The day that the source wrote, whatever its time zone. Empty if it gave none, or only a month."""
    day = (article.published or "")[:_DATE_LENGTH]
    return day if len(day) == _DATE_LENGTH else ""


def has_time_of_day(article: Article) -> bool:
    return len(article.published or "") > _DATE_LENGTH


def main_period(times: Iterable[float]) -> tuple[float, float]:
    """The first and the last of some times, leaving out a few strays that lie far from all the rest."""
    ordered = sorted(times)
    strays = max(1, len(ordered) // 20) if len(ordered) > 2 else 0  # At most, on each side.
    first, last = strays, len(ordered) - 1 - strays
    # Among few times, a wide gap is nothing unusual.
    widest_gap = max(2 * (ordered[last] - ordered[first]), 31 * DAY * max(1, 100 / len(ordered)))
    while first > 0 and ordered[first] - ordered[first - 1] <= widest_gap:
        first -= 1
    while last < len(ordered) - 1 and ordered[last + 1] - ordered[last] <= widest_gap:
        last += 1
    return ordered[first], ordered[last]
