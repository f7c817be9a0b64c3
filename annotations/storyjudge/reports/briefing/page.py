"""The briefing as one HTML file that needs nothing else."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path

from storyjudge.formats.files import write_text
from storyjudge.kinds import Kind
from storyjudge.model.fields import Date
from storyjudge.model.wording import counted
from storyjudge.reports.briefing.events import EventList, EventLister
from storyjudge.reports.briefing.period import Period, choose_period, day_in_words, last_day_of_news
from storyjudge.reports.briefing.static_map import static_maps
from storyjudge.reports.briefing.stories import Stories, StoryFinder
from storyjudge.reports.templates import check_html_name, fill
from storyjudge.store.articles import ArticleStore
from storyjudge.store.database import Store
from storyjudge_engine.places.gazetteer import shipped_gazetteer
from storyjudge_engine.progress import Progress, silent
from storyjudge_engine.records import Candidate

_MAIN_EVENTS, _OTHER_EVENTS = 20, 30


@dataclass(frozen=True)
class Briefing:
    """What was written. The days are empty if the news has no dates."""

    path: Path
    since: str
    until: str
    events: int
    checked: int
    summary: str

    def __str__(self) -> str:
        return f"Wrote {self.path}. {self.summary}"


def days_of_news(articles: ArticleStore, kind: Kind, events: Sequence[Candidate]) -> Counter[str]:
    """Empty if most articles have no day. An event that was entered by hand is news of its own day."""
    known = Counter(articles.days())
    if 2 * known.total() < articles.count():
        return Counter()
    by_hand = (one for one in events if not one.article_ids and one.details.get("status") != "rejected")
    days = (own[0][:10] for event in by_hand if (own := kind.period(event)))
    return known + Counter(day for day in days if len(day) == Date.PRECISIONS["day"])


def write_briefing(
    path: Path,
    store: Store,
    kind: Kind,
    events: Sequence[Candidate],
    since: str = "",
    until: str = "",
    progress: Progress = silent,
    last_read: int = 0,
) -> Briefing:
    """`events` include the rejected ones, whose articles are then kept out of the stories too.

    `last_read` is the key of the last article that the register has read, if it is kept by reading them.
    """
    check_html_name(path, "briefing")
    articles = ArticleStore(store)
    days = days_of_news(articles, kind, events)
    period = choose_period(days, since, until)
    shipped_gazetteer(progress)  # Its first use on a machine takes a while.
    progress("Choosing the main events")
    listed = EventLister(articles, kind, period).listed(events, _MAIN_EVENTS, _OTHER_EVENTS)
    stories = StoryFinder(store, period, _only_in_rejected(events), progress).find()
    _link(stories, listed)
    progress("Writing the briefing")
    keys = articles.keys(period.selection) if period else articles.keys()
    read, unread = len(keys), sum(key > last_read for key in keys) if last_read else 0
    notes = [f"The register has not yet read {unread:,} of these articles, so events may be missing."] if unread else []
    nothing = "" if read or listed.count else _nothing(period, days, articles.count())
    page = fill(
        "briefing.html",
        name=store.path.stem,
        period=period,
        written=day_in_words(date.today().isoformat()),
        articles=read,
        undated_articles=articles.count() - sum(articles.days().values()) if period else 0,
        has_later_news=bool(period and days and last_day_of_news(days) > period.until),
        nothing=nothing,
        notes=notes,
        events=listed,
        maps=static_maps(listed.markers),
        stories=stories,
        day=partial(day_in_words, known=period.until if period else "", short=True),
    )
    write_text(path, page)
    found = f"{counted(listed.count, 'event')}, of which a person has checked {listed.checked or 'none'}"
    summary = nothing or f"{period or 'Most articles have no date, so it covers them all'}: {found}."
    if listed.undated:
        summary += f" Left out for want of a date: {counted(listed.undated, 'event')}."
    first, last = (period.since, period.until) if period else ("", "")
    return Briefing(path, first, last, listed.count, listed.checked, " ".join([summary, *notes]))


def _only_in_rejected(events: Sequence[Candidate]) -> set[str]:
    rejected, kept = set[str](), set[str]()
    for event in events:
        (rejected if event.details.get("status") == "rejected" else kept).update(event.article_ids)
    return rejected - kept


def _link(stories: Stories, events: EventList) -> None:
    """Point from a story to the main event that has most of its articles."""
    main = [one for root in events.main for one in (root, *root.children) if one.number]
    numbers = {id_: one.number for one in reversed(main) for id_ in one.event.article_ids}
    for story in (*stories.largest, *stories.rising):
        ((number, shared),) = Counter(numbers.get(id_, "") for id_ in sorted(story.ids)).most_common(1)
        story.event = number if 2 * shared > len(story.ids) else ""


def _nothing(period: Period | None, days: Counter[str], articles: int) -> str:
    if not (articles or days):
        return "There is nothing to tell: the project has no articles, and no event of this period."
    known = f"The latest news is of {day_in_words(last_day_of_news(days))}." if days else "Most articles have no date."
    return f"There is nothing to tell of {period}: no article or event is dated in it. {known}"
