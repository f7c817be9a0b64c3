"""Cuts a stream of articles into numbered intervals."""

from collections.abc import Sequence

import numpy as np

from storyjudge_engine.detectors.bursts.settings import BurstSettings, instants
from storyjudge_engine.detectors.stories.word_table import source_numbers
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article
from storyjudge_engine.text.dates import has_time_of_day, to_datetime, within_calendar, written_day
from storyjudge_engine.text.windows import in_time_order


class Timeline:
    """The articles whose time is known well enough, in order. Interval 0 begins at the start of 1970."""

    def __init__(self, articles: Sequence[Article], hours: int) -> None:
        self.hours, self.per_day = hours, 24 // hours
        self._seconds = 3600 * hours
        self.notes: list[str] = []
        dated = [article for article in articles if article.time is not None and written_day(article)]
        self._require(dated, articles, "a publication date", "Import articles with a published column.")
        timed = [article for article in dated if hours == 24 or has_time_of_day(article)]
        self._require(timed, dated, "a time of day", "Set interval=24h.")
        self.articles = in_time_order(timed)
        self.intervals = np.array([self._interval(article.time or 0) for article in self.articles])
        self.sources, self.source_names = source_numbers(self.articles)
        self.occupied: list[int] = np.unique(self.intervals).tolist()

    def rows(self, first: int, count: int = 1) -> slice:
        """The articles of `count` intervals."""
        return slice(*np.searchsorted(self.intervals, (first, first + count)).tolist())

    def size(self, first: int, count: int = 1) -> int:
        rows = self.rows(first, count)
        return int(rows.stop - rows.start)

    def window_starts(self, settings: BurstSettings) -> list[int]:
        chosen = sorted({self._interval(time) for time in instants(settings.starts)})
        if empty := [start for start in chosen if not self.size(start, settings.window)]:
            sentence = f"{len(empty):,} of the {len(chosen):,} windows in starts have no articles."
            if empty == chosen:
                first, last = self.dates(self.occupied[0], self.occupied[-1] - self.occupied[0] + 1)
                raise StoryjudgeError(f"{sentence} The articles run from {first} to {last}.")
            self.notes.append(sentence)
        return [start for start in chosen if start not in empty] or self.occupied

    def dates(self, first: int, count: int) -> tuple[str, str]:
        """The first and last day of some intervals or, if they are shorter than days, the first and last second."""
        start = to_datetime(first * self._seconds)
        end = to_datetime((first + count) * self._seconds - 1)
        if self.hours == 24:
            return start.date().isoformat(), end.date().isoformat()
        return start.isoformat(), end.isoformat()

    def _interval(self, time: float) -> int:
        return int(within_calendar(time) // self._seconds)

    def _require(self, having: Sequence[Article], given: Sequence[Article], need: str, remedy: str) -> None:
        sentence = f"{len(given) - len(having):,} of {len(given):,} articles lack {need}"
        if not having:
            raise StoryjudgeError(f"{sentence}, which bursts needs. {remedy}")
        if len(having) < len(given):
            self.notes.append(f"{sentence}, and were left out.")
