"""The `places` detector: one candidate for each mention of a place."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.places.settings import PlaceSettings
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.places.gazetteer import open_gazetteer
from storyjudge_engine.places.resolving import resolve_in_batches
from storyjudge_engine.records import Article, Candidate


def detect(articles: Sequence[Article], settings: PlaceSettings, context: Context) -> list[Candidate]:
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
    candidates = []
    for found in resolve_in_batches(_grouped(articles, context.named.get("stories", ())), gazetteer, context.progress):
        mention = found.mention
        unwanted = mention.in_title or (mention.name.is_demonym and not settings.demonyms)
        if unwanted or found.confidence < settings.min_confidence:
            continue
        place = place_of(found.place)
        span = {"start": mention.start, "end": mention.end, "surface": found.surface}
        fields = span | {"lat": place.lat, "lon": place.lon}
        details = {"place": list(place.names), "level": place.level}
        candidates.append(Candidate((found.scanned.article.id,), fields, round(found.confidence, 3), details))
    return sorted(candidates, key=lambda one: (-(one.score or 0), one.article_ids, one.fields["start"]))


def _grouped(articles: Sequence[Article], stories: Sequence[Candidate]) -> list[list[Article]]:
    """An article that is in no story stands alone."""
    story_of = {id_: number for number, story in enumerate(stories) for id_ in story.article_ids}
    groups: dict[int | str, list[Article]] = defaultdict(list)
    for article in articles:
        groups[story_of.get(article.id, article.id)].append(article)
    return list(groups.values())
