"""The `places` detector: one candidate for each mention of a place."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from storyjudge_engine.contract import Context
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.places.gazetteer import open_gazetteer
from storyjudge_engine.places.resolving import batches, resolve_stories
from storyjudge_engine.places.settings import PlaceSettings
from storyjudge_engine.places.weights import Weights, shipped_weights
from storyjudge_engine.records import Article, Candidate


def detect(
    articles: Sequence[Article], settings: PlaceSettings, context: Context, weights: Weights | None = None
) -> list[Candidate]:
    if not any(article.text.strip() for article in articles):
        if any(article.title for article in articles):
            raise StoryjudgeError(
                "places marks names in the text of articles, and these have only headlines. "
                "To put headlines on the map, use the events detector."
            )
        return []
    if not settings.outlets_vote:
        articles = [article._replace(source=None) for article in articles]
    gazetteer = open_gazetteer(context.progress)
    place_of = cache(gazetteer.place)
    stories = _grouped(articles, context.named.get("stories", ()))
    candidates = []
    for batch in batches(stories, context.progress):
        some = [stories[position] for position in batch]
        for reading, mention, row, confidence, _ in resolve_stories(
            some, gazetteer, weights or shipped_weights(), context.progress
        ):
            context.progress("Listing places")
            unwanted = mention.in_title or (mention.name.is_demonym and not settings.demonyms)
            if unwanted or confidence < settings.min_confidence:
                continue
            place, surface = place_of(row), reading.article.text[mention.start : mention.end]
            fields = {
                "start": mention.start,
                "end": mention.end,
                "surface": surface,
                "lat": place.lat,
                "lon": place.lon,
            }
            details = {"place": list(place.names), "level": place.level}
            candidates.append(Candidate((reading.article.id,), fields, round(confidence, 3), details))
    return sorted(candidates, key=lambda one: (-(one.score or 0), one.article_ids, one.fields["start"]))


def _grouped(articles: Sequence[Article], stories: Sequence[Candidate]) -> list[list[Article]]:
    """An article that is in no story stands alone."""
    story_of = {id_: number for number, story in enumerate(stories) for id_ in story.article_ids}
    groups: dict[int | str, list[Article]] = defaultdict(list)
    for article in articles:
        groups[story_of.get(article.id, article.id)].append(article)
    return list(groups.values())
