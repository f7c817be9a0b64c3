"""Charts of a candidate through time, each fitted to its period."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime

from storyjudge.kinds import Kind
from storyjudge.model.results import Heatmap, Lines
from storyjudge.model.selection import Selection
from storyjudge.store.articles import ArticleStore
from storyjudge_engine.detectors.stories.coverage import story_coverage
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Candidate
from storyjudge_engine.text.dates import DAY, main_period, to_datetime

_LEAST_MONTHS = 6  # Of news, for a chart by months.
_MOST_DAYS = 100  # Beyond it, a bar is a week.
_DAYS_BEFORE, _DAYS_AFTER = 10, 7


def times_of(articles: ArticleStore, ids: Sequence[str]) -> list[float]:
    return sorted(time for _, _, time in articles.origins(ids) if time is not None)


def trend_chart(articles: ArticleStore, kind: Kind, candidate: Candidate, progress: Progress) -> Lines | None:
    details = candidate.details
    if {"story", "curve", "turns"} <= details.keys():
        return _boundary_chart(articles, candidate)
    if search := kind.search_for(candidate):
        return _mentions_chart(articles, search, details.get("months"), progress)
    return _coverage_chart(times_of(articles, candidate.article_ids))


def _coverage_chart(times: Sequence[float]) -> Lines | None:
    if not times:
        return None
    first, last = main_period(times)
    shown = [time for time in times if first <= time <= last]
    found = story_coverage(shown if len(set(shown)) > 1 else times)
    if len(found.starts) < 2:
        return None
    moments, hours = list(map(to_datetime, found.starts)), round(found.window / 3600)
    window = f"Last {hours} hours" if hours < 24 else f"Last {hours // 24} days"
    breaking = [moments[at] for at in found.breaking], [found.windowed[at] for at in found.breaking]
    series = {"In all": (moments, found.cumulative), window: (moments, found.windowed)}
    strays = len(times) - found.cumulative[-1]
    return Lines(
        "coverage",
        "",
        (f"Without {strays:,} dated far from the rest" if strays else "", "Articles"),
        series,
        {"Breaking": breaking} if found.breaking else {},
        {"New": (moments, found.new)},
    )


def _boundary_chart(articles: ArticleStore, mark: Candidate) -> Lines | None:
    """The whole story's chart, with the curve of its topic and every mark on it."""
    if not (chart := _coverage_chart(times_of(articles, mark.details["story"]))):
        return None
    times, values = zip(*mark.details["curve"], strict=True)
    moments, top = list(map(to_datetime, times)), len(mark.details["story"])
    heights = [top * (value - min(values)) / ((max(values) - min(values)) or 1) for value in values]
    turns = mark.details["turns"]
    series = {"In all": chart.series["In all"], "Topic": (moments, heights)}
    marks = {"New event": ([moments[at] for at in turns], [heights[at] for at in turns])}
    return replace(chart, series=series, marks=marks)


def _days_of_news(articles: ArticleStore) -> range:
    """As ordinals, without stray dates."""
    times = [date.fromisoformat(day).toordinal() * DAY for day in articles.days()]
    if not times:
        return range(0)
    first, last = main_period(times)
    return range(int(first // DAY), int(last // DAY) + 1)


def _by_ordinal(counts: Mapping[str, int]) -> Counter[int]:
    return Counter({date.fromisoformat(day).toordinal(): count for day, count in counts.items()})


def _mentions_chart(articles: ArticleStore, search: str, months: object, progress: Progress) -> Lines | None:
    """Over all the period of the news, so that a peak is seen against the quiet days."""
    if not (days := _days_of_news(articles)):
        return None
    if len(days) > 30 * _LEAST_MONTHS and isinstance(months, dict) and len(months) >= _LEAST_MONTHS:
        bars = [datetime.fromisoformat(f"{month}-15") for month in months], list(months.values())
        return Lines("months", "", ("", "Headlines a month"), {}, bars={"Headlines": bars})
    counts = _by_ordinal(articles.count_by_day(Selection(search), progress))
    if len(days) > 30 * _LEAST_MONTHS and counts:  # In a long archive, only the weeks around its mentions.
        days = range(max(days.start, min(counts) - _DAYS_BEFORE), min(days.stop, max(counts) + _DAYS_AFTER + 1))
    step, unit = (1, "day") if len(days) <= _MOST_DAYS else (7, "week")
    heights = [sum(counts[day] for day in range(start, start + step)) for start in days[::step]]
    bars = list(map(datetime.fromordinal, days[::step])), heights
    return Lines("mentions", "", ("", f"Articles a {unit}"), {}, bars={"Articles": bars})


def terms_chart(articles: ArticleStore, kind: Kind, candidate: Candidate, progress: Progress) -> Heatmap | None:
    """How many articles had each of its terms, on the days before and after it."""
    period, news = kind.period(candidate), _days_of_news(articles)
    if not period or min(map(len, period)) < len("2024-03-31"):
        return None
    first, last = (date.fromisoformat(day[:10]).toordinal() for day in period)
    start = max(news.start, first - _DAYS_BEFORE)
    days = range(start, min(news.stop, last + _DAYS_AFTER + 1, start + 31))
    if not days:
        return None
    since, until = (date.fromordinal(day).isoformat() for day in (days[0], days[-1]))
    rows = {}
    for term, search in kind.term_searches(candidate).items():
        counts = _by_ordinal(articles.count_by_day(Selection(search, since, until), progress))
        rows[term] = [counts[day] for day in days]
    names = [f"{'▶ ' if first <= day <= last else ''}{date.fromordinal(day):%a %d %b}" for day in days]
    title = "Articles that have each term, by day. ▶ marks the days of this one"
    return Heatmap("terms", title, list(rows), names, list(rows.values()), by_row=True) if rows else None
