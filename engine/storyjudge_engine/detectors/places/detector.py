"""The `places` detector: one candidate for each mention of a place."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import groupby

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.places.settings import PlaceSettings
from storyjudge_engine.places.gazetteer import open_gazetteer
from storyjudge_engine.places.resolving import Resolved, resolve_in_batches
from storyjudge_engine.records import Article, Candidate


def detect(articles: Sequence[Article], settings: PlaceSettings, context: Context) -> list[Candidate]:
    if not settings.outlets_vote:
        articles = [article._replace(source=None, url=None) for article in articles]
    gazetteer = open_gazetteer(context.progress)
    place_of = cache(gazetteer.place)
    resolved = resolve_in_batches(_grouped(articles, context.named.get("stories", ())), gazetteer, context.progress)
    sure = (
        found
        for found in resolved
        if found.confidence >= settings.min_confidence and (settings.demonyms or not found.mention.name.is_demonym)
    )
    candidates = []
    for id_, mentions in groupby(sure, lambda found: found.scanned.article.id):
        for found in _marked(list(mentions), settings):
            mention, place = found.mention, place_of(found.place)
            span = {"start": mention.start, "end": mention.end, "surface": found.surface}
            fields = span | ({"field": "title"} if mention.in_title else {}) | {"lat": place.lat, "lon": place.lon}
            details = {"place": list(place.names), "level": place.level}
            candidates.append(Candidate((id_,), fields, round(found.confidence, 3), details))
    return sorted(candidates, key=lambda one: (-(one.score or 0), one.article_ids, one.fields["start"]))


def _marked(mentions: Sequence[Resolved], settings: PlaceSettings) -> Sequence[Resolved]:
    """Of one article's mentions."""
    if settings.headlines == "all":
        return mentions
    in_text = [found for found in mentions if not found.mention.in_title]
    if settings.headlines == "none":
        return in_text
    named = {found.place for found in in_text}
    return [*in_text, *(found for found in mentions if found.place not in named)]


def _grouped(articles: Sequence[Article], stories: Sequence[Candidate]) -> list[list[Article]]:
    """An article that is in no story stands alone."""
    story_of = {id_: number for number, story in enumerate(stories) for id_ in story.article_ids}
    groups: dict[int | str, list[Article]] = defaultdict(list)
    for article in articles:
        groups[story_of.get(article.id, article.id)].append(article)
    return list(groups.values())
