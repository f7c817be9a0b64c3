"""Finds events: pick the stories whose leads report a crisis, read them further, and fuse what they say."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.events.crises import LEAST, crisis_strength
from storyjudge_engine.detectors.events.extractor import Extractor
from storyjudge_engine.detectors.events.fusion.conflicts import settle_roles
from storyjudge_engine.detectors.events.fusion.evidence import Finding
from storyjudge_engine.detectors.events.fusion.scorer import Scorers, shipped_scorers
from storyjudge_engine.detectors.events.fusion.template import fill_template
from storyjudge_engine.detectors.events.settings import PER_ARTICLE, EventSettings
from storyjudge_engine.detectors.stories.settings import STORIES
from storyjudge_engine.places.locate import locate_stories
from storyjudge_engine.progress import paced
from storyjudge_engine.records import Article, Candidate


class _Chosen(NamedTuple):
    story: list[Article]
    score: float
    own_type: Finding[str] | None = None


def detect(
    articles: Sequence[Article], settings: EventSettings, context: Context, scorers: Scorers | None = None
) -> list[Candidate]:
    """At most one event a story, the surest and most covered first. `scorers` stand in for the shipped ones."""
    extractor = Extractor(articles, context)
    if not settings.learn_from:
        extractor.require_a_pack()
    stories = stories_of(articles, settings, context)
    chosen = (
        _typed(stories, articles, extractor, context) if settings.learn_from else _crises(stories, extractor, context)
    )
    if extractor.unread:
        context.findings["notes"] = [f"Not read, for want of a language pack: {extractor.unread_text()}."]
    if not chosen:
        return []
    reports = extractor.reports([article for one in chosen for article in one.story], settings.sentences)
    locations = locate_stories([one.story for one in chosen], context)
    scorers = (scorers or shipped_scorers()) if settings.fusion == "learned" else None
    events = []
    for done, ((story, score, own_type), location) in enumerate(zip(chosen, locations, strict=True)):
        context.progress("Filling templates", done, len(chosen))
        read = settle_roles([reports[article.id] for article in story if article.id in reports])
        events.append(fill_template(tuple(article.id for article in story), read, score, location, own_type, scorers))
    return sorted(events, key=_importance, reverse=True)


def _crises(stories: Sequence[list[Article]], extractor: Extractor, context: Context) -> list[_Chosen]:
    leads = extractor.leads([article for story in stories for article in story])
    chosen = []
    for story in paced(stories, "Choosing crises", context.progress):
        readable = [article for article in story if extractor.pack_of(article)]
        strength = crisis_strength([leads[article.id] for article in readable if article.id in leads], len(readable))
        if strength >= LEAST:
            chosen.append(_Chosen(story, strength))
    return chosen


def _typed(
    stories: Sequence[list[Article]], articles: Sequence[Article], extractor: Extractor, context: Context
) -> list[_Chosen]:
    # Imported here because scikit-learn is slow to load.
    from storyjudge_engine.detectors.events.own_types import own_types

    types = own_types(stories, context.named["learn_from"], articles, extractor, context.progress)
    return [_Chosen(story, found.confidence, found) for story, found in zip(stories, types, strict=True) if found]


def _importance(event: Candidate) -> float:
    """Coverage counts most. Among stories that are covered alike, casualties decide."""
    casualties = sum(event.fields[slot] or 0 for slot in ("killed", "injured", "kidnapped"))
    return (event.score or 0) * (math.log1p(len(event.article_ids)) + 0.1 * math.log1p(min(casualties, 1000)))


def stories_of(articles: Sequence[Article], settings: EventSettings, context: Context) -> list[list[Article]]:
    """Each story's articles in order of time. A run or a gold that leaves an article out gives no event for it."""
    if settings.stories == PER_ARTICLE:
        return [[article] for article in articles]
    if settings.stories:
        found = context.named["stories"]
    else:
        found = context.memoize("stories", None, lambda: STORIES.detect(articles, context=context.inner()))
    by_id = {article.id: article for article in articles}
    stories = ([by_id[key] for key in story.article_ids if key in by_id] for story in found)
    return [sorted(story, key=lambda article: (article.time or 0, article.id)) for story in stories if story]
