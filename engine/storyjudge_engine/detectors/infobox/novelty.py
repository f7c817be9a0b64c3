"""Compares a phrase's use in the event with its use at other times."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Literal

from storyjudge_engine.detectors.infobox.entry import Entry
from storyjudge_engine.records import Article
from storyjudge_engine.text.dates import DAY

_LONGEST_LULL = 3 * DAY  # Without a report, after which the event is over.
_LONG_RUNNING = 30 * DAY
_MOST_ARTICLES = 1000  # On each side of the event.
_OPENING = 4000  # Characters searched of each.
_RARE = 0.002  # The share of other articles that may have a novel phrase.


class Background:
    """The articles from before the event or, if there are none or `around` is asked for, from after it too."""

    def __init__(self, event: Sequence[Article], by_time: Sequence[Article], around: bool) -> None:
        self._texts: list[str] = []
        if times := sorted(article.time for article in event if article.time is not None):
            start, end = _busiest_period(times, _LONGEST_LULL)
            if end - start > _LONG_RUNNING and (start, end) == (by_time[0].time, by_time[-1].time):
                start, end = _busiest_period(times, 0)  # It never leaves the news, so only its peak is the event.
            first, stop = bisect_left(by_time, start, key=_time), bisect_right(by_time, end, key=_time)
            before, after = by_time[max(0, first - _MOST_ARTICLES) : first], by_time[stop : stop + _MOST_ARTICLES]
            others = [*before, *after] if around or not before else before
            self._texts = [f"{article.title}\n{article.text[:_OPENING]}" for article in others]

    def __bool__(self) -> bool:
        return bool(self._texts)

    def share(self, entry: Entry) -> float:
        """Of these articles, those that have the phrase."""
        # Someone else of that surname is not this person.
        forms = [form for form in (entry.phrase, *entry.aliases) if entry.type != "person" or " " in form]
        found: set[int] = set()
        for form in forms or [entry.phrase]:
            whole = re.compile(rf"{re.escape(form)}(?!\w)(?<!\w{re.escape(form)})")
            found.update(at for at, text in enumerate(self._texts) if form in text and whole.search(text))
        return len(found) / max(1, len(self._texts))

    def status(self, share: float) -> Literal["novel", "active"] | None:
        return None if not self else "novel" if share <= _RARE else "active"


def _busiest_period(times: Sequence[float], lull: float) -> tuple[float, float]:
    """The shortest stretch with half of the sorted times, widened until reports pause."""
    half = len(times) // 2
    first = min(range(len(times) - half), key=lambda at: times[at + half] - times[at])
    last = first + half
    while first and times[first] - times[first - 1] <= lull:
        first -= 1
    while last + 1 < len(times) and times[last + 1] - times[last] <= lull:
        last += 1
    return times[first], times[last]


def _time(article: Article) -> float:
    return article.time or 0
