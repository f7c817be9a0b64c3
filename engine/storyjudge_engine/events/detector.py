"""Finds events: pick the stories whose leads report a crisis, read them further, and fuse what they say."""

import math
from collections.abc import Sequence

from storyjudge_engine.contract import Context
from storyjudge_engine.events.crises import LEAST, crisis_strength
from storyjudge_engine.events.fusion.conflicts import settle_roles
from storyjudge_engine.events.fusion.template import fill_template
from storyjudge_engine.events.library import Library
from storyjudge_engine.events.settings import PER_ARTICLE, EventSettings
from storyjudge_engine.places.locate import locate_stories
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.stories.settings import STORIES


def detect(articles: Sequence[Article], settings: EventSettings, context: Context) -> list[Candidate]:
    """At most one event for each story, the surest and most covered first."""
    library = Library(articles, context)
    library.require_a_pack()
    stories = stories_of(articles, settings, context)
    leads = library.leads([article for story in stories for article in story])
    strengths = [crisis_strength([leads[a.id] for a in story if a.id in leads], len(story)) for story in stories]
    chosen = [(story, strength) for story, strength in zip(stories, strengths, strict=True) if strength >= LEAST]
    reports = library.reports([article for story, _ in chosen for article in story], settings.sentences)
    locations = locate_stories([story for story, _ in chosen], context) if chosen else []
    events = []
    for done, ((story, strength), location) in enumerate(zip(chosen, locations, strict=True)):
        context.progress("Filling templates", done, len(chosen))
        read = settle_roles([reports[article.id] for article in story if article.id in reports])
        events.append(fill_template(tuple(article.id for article in story), read, strength, location, None))
    return sorted(events, key=lambda event: -(event.score or 0) * math.log1p(len(event.article_ids)))


def stories_of(articles: Sequence[Article], settings: EventSettings, context: Context) -> list[list[Article]]:
    """Each story's articles in order of time. A run or a gold that leaves an article out gives no event for it."""
    if settings.stories == PER_ARTICLE:
        return [[article] for article in articles]
    if settings.stories:
        found = context.named["stories"]
    else:
        own = Context(context.progress, shelf=context.shelf)
        found = context.cached("stories", None, lambda: STORIES.detect(articles, context=own))
    by_id = {article.id: article for article in articles}
    stories = ([by_id[key] for key in story.article_ids if key in by_id] for story in found)
    return [sorted(story, key=lambda article: (article.time or 0, article.id)) for story in stories if story]
