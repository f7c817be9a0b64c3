"""From articles to classified mentions. Only articles whose wording suggests an incident are read in full."""

from collections.abc import Mapping, Sequence
from contextlib import closing

from storyjudge_engine.detectors.events.extraction import Extraction
from storyjudge_engine.detectors.events.extractor import Extractor, Report
from storyjudge_engine.detectors.events.fusion.areas import with_parts
from storyjudge_engine.detectors.events.fusion.conflicts import settle_roles
from storyjudge_engine.detectors.events.grammar.pack import Pack
from storyjudge_engine.detectors.events.incident_mention import IncidentMention
from storyjudge_engine.detectors.events.incidents.mentions import split_mentions
from storyjudge_engine.detectors.events.incidents.status import Impression, classified, impressions
from storyjudge_engine.detectors.events.incidents.toponyms import corrected
from storyjudge_engine.detectors.events.models import MentionModels
from storyjudge_engine.detectors.events.wording import Wording, WordingModels, opening_passages, read_wording
from storyjudge_engine.learning.linear import LinearModel
from storyjudge_engine.places.gazetteer import Gazetteer
from storyjudge_engine.places.scenes import Toponym
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article

WORTH_READING = 0.15  # The least chance, by its wording, that an article is about a current incident.
_BATCH = 1000
_SECONDS_A_WORDING = 0.0005


def first_impressions(
    articles: Sequence[Article], extractor: Extractor, models: WordingModels
) -> dict[str, Impression]:
    """By article id, for those that have a language pack."""
    readable, found = list(filter(extractor.pack_of, articles)), dict[str, Impression]()
    with closing(extractor.each(article_wordings, readable, "Weighing headlines", _SECONDS_A_WORDING)) as wordings:
        for start in range(0, len(readable), _BATCH):
            batch = {article.id: next(wordings) for article in readable[start : start + _BATCH]}
            found |= zip(batch, impressions(list(batch.values()), models), strict=True)
    return found


def article_wordings(article: Article, pack: Pack) -> list[Wording]:
    return [read_wording(passage, pack) for passage in opening_passages(article) or [""]]


def find_mentions(
    articles: Sequence[Article],
    reports: Mapping[str, Report],
    toponyms: Mapping[str, Sequence[Toponym]],
    extractor: Extractor,
    gazetteer: Gazetteer,
    model: LinearModel,
    progress: Progress,
) -> list[IncidentMention]:
    """At least one for each article. One in a language without a pack has only its places."""
    mentions = []
    for article in paced(articles, "Finding mentions", progress):
        named = toponyms.get(article.id, [])
        if pack := extractor.pack_of(article):
            (report,) = settle_roles([reports[article.id]])
            named = with_parts(list(corrected(named, article, pack, gazetteer)), article, pack)
            mentions += split_mentions(report, named, pack, gazetteer, model)
        else:
            mentions.append(IncidentMention(Report(article, Extraction([], [], [])), named))
    return mentions


def impressions_of(
    mentions: Sequence[IncidentMention], first: Mapping[str, Impression], extractor: Extractor, models: WordingModels
) -> list[Impression]:
    """A main mention has its article's, and an aside that of its own words."""
    asides = [
        [read_wording(one.aside, pack)] for one in mentions if one.aside and (pack := extractor.pack_of(one.article))
    ]
    own = iter(impressions(asides, models))
    return [first[mention.article.id] if mention.is_main else next(own) for mention in mentions]


def classify_mentions(
    mentions: Sequence[IncidentMention],
    first: Mapping[str, Impression],
    extractor: Extractor,
    models: MentionModels,
    progress: Progress,
) -> list[IncidentMention]:
    """Those whose articles have a first impression, with their statuses and types."""
    mentions, found = [mention for mention in mentions if mention.article.id in first], []
    for start in paced(range(0, len(mentions), _BATCH), "Classifying mentions", progress, every=1):
        batch = mentions[start : start + _BATCH]
        seen = impressions_of(batch, first, extractor, models.wording)
        found += classified(batch, seen, models.status, models.type)
    return found
