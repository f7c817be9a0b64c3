"""The dates of an infobox's subject and, if it is an incident, its toll."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.events.settings import EVENTS
from storyjudge_engine.errors import Cancelled, StoryjudgeError
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.text.dates import main_period, written_day
from storyjudge_engine.text.tokens import sentence_around

# A shooting at a parade must not give the parade a toll. The incident needs this share of the subject's articles.
_LEAST_SHARE = 1 / 3
_TOLLS = ("killed", "injured", "kidnapped", "displaced")
_ANECDOTE_ARTICLES = 20  # For each that gives a figure.


def dates_and_toll(articles: Sequence[Article], sample: Sequence[Article], context: Context) -> dict[str, Any]:
    facts = _days_in_the_news(articles)
    if incident := _main_incident(sample, context):
        by_id = {article.id: article for article in sample}
        tolls = {
            count: _toll(incident, count, figures, by_id)
            for count, figures in incident.details["reported"].items()
            if _is_toll(incident, count, figures)
        }
        if tolls:  # Without any, it is likely the aftermath, whose date is not the subject's.
            facts |= {"date": incident.fields["date"], "tolls": tolls}
    return facts


def _days_in_the_news(articles: Sequence[Article]) -> dict[str, Any]:
    dated = [(article.time, day) for article in articles if article.time is not None and (day := written_day(article))]
    if not dated:
        return {}
    first, last = main_period(time for time, _ in dated)
    days = Counter(sorted(day for time, day in dated if first <= time <= last))
    return {"first": min(days), "last": max(days), "busiest": days.most_common(1)[0][0]}


def _main_incident(articles: Sequence[Article], context: Context) -> Candidate | None:
    try:
        events = EVENTS.detect(articles, context=context.inner())
    except Cancelled:
        raise
    except StoryjudgeError:  # No language pack reads these articles. The rest of the infobox needs none.
        return None
    largest = max(events, key=lambda event: len(event.article_ids), default=None)
    return largest if largest and len(largest.article_ids) >= _LEAST_SHARE * len(articles) else None


def _is_toll(incident: Candidate, count: str, figures: Sequence[Any]) -> bool:
    """In a big story, one report of one person hurt is about that person, and is no total."""
    value = incident.fields.get(count)
    if value is None or count not in _TOLLS:
        return False
    is_anecdote = value <= 1 and len(figures) * _ANECDOTE_ARTICLES < len(incident.article_ids)
    return not is_anecdote


def _toll(incident: Candidate, count: str, figures: Sequence[Any], articles: dict[str, Article]) -> dict[str, Any]:
    """With the latest sentence that gives it, and the highest figure that any gives."""
    value = incident.fields[count]
    toll = {
        "value": value,
        "confidence": incident.details["confidence"][count],
        "highest": max(figure["value"] for figure in figures),
    }
    if latest := next((figure for figure in reversed(figures) if figure["value"] == value), None):
        text = getattr(articles[latest["article_id"]], latest["field"])
        start, end = sentence_around(text, latest["start"], latest["end"])
        toll |= {name: latest[name] for name in ("article_id", "source", "published")} | {"sentence": text[start:end]}
    return toll
