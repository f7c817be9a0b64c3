"""Which known events new articles may be about. An update reads a few reports of those alone."""

from collections.abc import Sequence

import numpy as np

from storyjudge.register.event import Event
from storyjudge.store.articles import ArticleStore
from storyjudge_engine.learning.neighbours import nearest_within
from storyjudge_engine.records import Article
from storyjudge_engine.text.terms import count_terms, tfidf
from storyjudge_engine.text.words import words

DAY = 86_400
_REACH_DAYS = 14  # As far as the detector links reports.
_FIRST, _LATEST = 6, 10  # So many of an event's articles stand for it.
_LEAST_BUDGET = 1500  # Articles. An update of more new ones than that reads as many again.
_NEIGHBOURS = 3


def sample_of(event: Event) -> tuple[str, ...]:
    articles = tuple(event.articles)
    return articles if len(articles) <= _FIRST + _LATEST else articles[:_FIRST] + articles[-_LATEST:]


def recent_events(events: Sequence[Event], new: Sequence[Article], articles: ArticleStore) -> list[Event]:
    """All that were in the news within reach of a new article or, of too many, those with the likest headlines."""
    days = np.unique([article.time // DAY for article in new if article.time is not None])
    has_undated = any(article.time is None for article in new)
    near = [event for event in events if event.articles and (has_undated or _is_within_reach(event, days))]
    budget = max(_LEAST_BUDGET, len(new))
    if sum(len(sample_of(event)) for event in near) <= budget:
        return near
    chosen = []
    for event in _by_likeness(near, new, articles):
        if (budget := budget - len(sample_of(event))) < 0:
            break
        chosen.append(event)
    return chosen


def _is_within_reach(event: Event, days: np.ndarray) -> bool:
    if not (own := event.proposal.days):
        return True
    at = days.searchsorted(own[0] - _REACH_DAYS)
    return bool(at < len(days) and days[at] <= own[-1] + _REACH_DAYS)


def _by_likeness(events: Sequence[Event], new: Sequence[Article], articles: ArticleStore) -> list[Event]:
    """Those that are among the nearest to some new headline, the nearest first."""
    ends = [list(dict.fromkeys((sample[0], sample[-1]))) for sample in map(sample_of, events)]
    headlines = articles.headlines([id_ for ids in ends for id_ in ids])
    texts = [*(article.headline for article in new), *(" ".join(headlines.get(id_, "") for id_ in ids) for ids in ends)]
    vectors = tfidf(count_terms(map(words, texts)).matrix)
    near = nearest_within(vectors, [(np.arange(len(new)), np.arange(len(new), len(texts)))], _NEIGHBOURS)
    best_first = near.columns[np.argsort(-near.similarities, kind="stable")] - len(new)
    return [events[at] for at in dict.fromkeys(best_first.tolist())]
