"""The largest stories of a period, and those that are rising at its end."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Any

from storyjudge.judging.describing import Describer
from storyjudge.model.selection import Selection
from storyjudge.reports.briefing.period import Period, days_between, shifted
from storyjudge.reports.briefing.sources import Source, latest_of_each_outlet, most_typical
from storyjudge.runs.detecting import Detection
from storyjudge.runs.workspace import Workspace
from storyjudge.store.articles import ArticleStore
from storyjudge.store.cache import StoredCache
from storyjudge.store.collections import CollectionStore
from storyjudge.store.database import Store
from storyjudge_engine.errors import Cancelled, StoryjudgeError
from storyjudge_engine.parallel.workers import Workers
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Article, Candidate

_MOST_STORIES, _MOST_RISING = 10, 6
_BREADTH = 0.7  # At the usual breadth, the days of one big affair would fill the list.
_RISING_DAYS = 2
_HISTORY_DAYS = 14
_LEAST_RISING = 3  # Articles. Two may share some words by chance.
_MOST_BARS = 21


@dataclass
class Story:
    ids: Collection[str]
    lead: Source
    outlets: list[Source]
    first: str
    last: str
    bars: list[int]  # Its articles through the period.
    is_rising: bool = False
    event: str = ""  # The number of the main event that it tells.


@dataclass
class Stories:
    largest: list[Story] = field(default_factory=list)
    rising: list[Story] = field(default_factory=list)
    rising_in: Period | None = None
    no_stories: str = "No two articles tell the same story."
    no_rising: str = "Nothing else rose sharply."
    rejected: int = 0  # Large stories left out.
    runs: list[str] = field(default_factory=list)  # Those reused.


class _ReadOnlyCache(StoredCache):
    def put(self, values: Mapping[str, bytes]) -> None:
        """A briefing leaves the project as it is."""


def story_of(describer: Describer, articles: Sequence[Article], period: Period | None = None) -> Story:
    days = [article.published[:10] for article in articles if article.published]
    bars = []
    if period and len(period) > 1:
        width = ceil(len(period) / _MOST_BARS)
        back = Counter(days_between(day, period.until) // width for day in days if len(day) == len(period.until))
        bars = [back[at] for at in reversed(range(ceil(len(period) / width)))]
    lead, outlets = most_typical(describer, articles), latest_of_each_outlet(articles)
    return Story({one.id for one in articles}, lead, outlets, min(days, default=""), max(days, default=""), bars)


class StoryFinder:
    """It reuses a run that has read the period, or else runs the detector and saves nothing."""

    def __init__(self, store: Store, period: Period | None, rejected: Collection[str], progress: Progress) -> None:
        """`rejected` are the articles that belong only to rejected events."""
        self._store, self._period, self._rejected, self._progress = store, period, rejected, progress
        self._articles = ArticleStore(store)
        self._describer = Describer(self._articles)
        self._selection = period.selection if period else Selection()
        self._found = Stories()

    def find(self) -> Stories:
        found, ids = self._found, set(self._articles.ids(self._selection))
        if not ids:
            return Stories(
                no_stories="No article is dated in this period.", no_rising="No article is dated in this period."
            )
        groups: list[list[str]] = []
        try:
            stories = self._reused("stories", self._selection)
            stories = stories or self._detected("stories", self._selection, {"breadth": _BREADTH})
            groups = sorted(([id_ for id_ in one.article_ids if id_ in ids] for one in stories), key=len, reverse=True)
        except Cancelled:
            raise
        except StoryjudgeError as error:
            found.no_stories = str(error)
        for group in groups:
            if len(group) < 2 or len(found.largest) == _MOST_STORIES:
                break
            if story := self._story(group):
                found.largest.append(story)
            else:
                found.rejected += 1
        self._find_rising({id_: group for group in groups for id_ in group})
        return found

    def _story(self, ids: Sequence[str]) -> Story | None:
        """None if it is mostly a rejected event."""
        kept = [id_ for id_ in ids if id_ not in self._rejected]
        return story_of(self._describer, self._articles.get(kept), self._period) if 2 * len(kept) > len(ids) else None

    def _find_rising(self, group_of: Mapping[str, list[str]]) -> None:
        """A story is rising if its words burst in the last days, which have more of it than all the days before."""
        found, period, days = self._found, self._period, self._articles.days()
        last_days = [day for day in sorted(days) if period and period.has(day)][-_RISING_DAYS:]
        if not last_days:
            found.no_rising = "Without dates, nothing can be seen to rise."
            return
        if min(days) == last_days[0]:
            del last_days[0]
        if not last_days:
            found.no_rising = "There is no earlier news to compare with."
            return
        found.rising_in = end = Period(last_days[0], last_days[-1])
        recent, seen = set(self._articles.ids(end.selection)), set[str]()
        # What has gone quiet again is not rising. But a last day that has only begun is no sign of that.
        has_only_begun = 4 * days[end.until] < days[end.since]
        latest = recent if has_only_begun else set(self._articles.ids(Period(end.until, end.until).selection))
        for burst in self._bursts(end, last_days):
            ids = [id_ for id_ in burst.article_ids if id_ in recent]
            if len(ids) < _LEAST_RISING:
                continue
            homes = Counter(group_of[id_][0] for id_ in ids if id_ in group_of).most_common(1)
            group = group_of[homes[0][0]] if homes else ids
            new = len(recent.intersection(group))
            if group[0] in seen or new < _LEAST_RISING or 2 * new <= len(group) or latest.isdisjoint(group):
                continue
            seen.add(group[0])
            if large := next((one for one in found.largest if not set(group).isdisjoint(one.ids)), None):
                large.is_rising = True
            elif len(found.rising) < _MOST_RISING and (story := self._story(group)):
                found.rising.append(story)

    def _bursts(self, end: Period, days: Sequence[str]) -> list[Candidate]:
        if reused := self._reused("bursts", end.selection):
            return reused
        history = Selection(since=shifted(end.since, -_HISTORY_DAYS), until=end.until)
        try:
            return self._detected("bursts", history, {"starts": ",".join(days)})
        except Cancelled:
            raise
        except StoryjudgeError:
            self._found.no_rising = "There is too little earlier news to compare with."
            return []

    def _reused(self, detector: str, wanted: Selection) -> list[Candidate]:
        """The latest run that has read every one of the wanted articles."""
        runs, last_key = CollectionStore(self._store, "run"), max(self._articles.keys(wanted), default=0)
        for run in reversed(runs.all()):
            made, read = run.provenance, run.provenance.selection
            has_days = read.since <= wanted.since and (not read.until or "" < wanted.until <= read.until)
            is_whole = not (read.search or read.source or read.lang or made.settings.get("starts"))
            if made.detector == detector and has_days and is_whole and made.last_article_key >= last_key and run.size:
                self._found.runs.append(run.name)
                return runs.candidates(run.name)
        return []

    def _detected(self, detector: str, selection: Selection, settings: Mapping[str, Any]) -> list[Candidate]:
        detection = Detection(self._store, detector, selection, Workspace(), Workers())
        detection.cache = _ReadOnlyCache(self._store)
        return detection.find(detection.detector.configure(settings), self._progress)
