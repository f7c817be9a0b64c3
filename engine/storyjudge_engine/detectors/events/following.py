"""Following known incidents through new articles, for a register."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from storyjudge_engine.contract import Context, Followed
from storyjudge_engine.detectors.events.detector import Run
from storyjudge_engine.detectors.events.incident_mention import IncidentMention
from storyjudge_engine.detectors.events.incidents.grouping import Pairs, group_mentions
from storyjudge_engine.detectors.events.incidents.linking import (
    Incident,
    is_worth_linking,
    link_chances,
    with_story_mates,
)
from storyjudge_engine.detectors.events.models import shipped_models
from storyjudge_engine.detectors.events.settings import EventSettings
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.learning.arrays import Floats, Ints, dense_labels, members, rank_within
from storyjudge_engine.records import Article, Candidate

_WORTH_NOTING = 0.01  # The least chance of a link that is passed on.
_NEW = -1


def follow(
    articles: Sequence[Article], known: Sequence[Candidate], settings: EventSettings, context: Context
) -> Followed:
    """Known events are never joined or split. One that gains articles keeps its fields until `refill`."""
    if settings.learn_from:
        raise StoryjudgeError("The register cannot use the setting learn_from. The types that you correct teach it.")
    run = Run(articles, settings, context, shipped_models())
    old = {article for event in known for article in event.article_ids}
    mentions, homes = [], []
    for mention, own in _with_their_events(run.mentions(), known):
        if is_worth_linking(mention, settings.only_current) and (own or mention.article.id not in old):
            mentions += [mention] * max(1, len(own))
            homes += own or [_NEW]
    if not mentions:
        return Followed(list(known))
    linking = _Linking(run, np.array(homes))
    start = dense_labels(np.where(linking.homes == _NEW, len(known) + np.arange(len(homes)), linking.homes))
    labels, doubts = group_mentions(run.profiles(mentions), start, linking.chances, context.progress)
    groups = [
        Incident([mentions[row] for row in rows], doubt) for rows, doubt in zip(members(labels), doubts, strict=True)
    ]
    incidents = [
        one._replace(quiet=[article for article in one.quiet if article.id not in old])
        for one in with_story_mates(groups, run.stories.articles)
    ]
    events, places = list(known), linking.home_of(labels)
    for incident, home in zip(incidents, places.tolist(), strict=True):
        if home != _NEW:
            events[home] = _extended(known[home], incident, old)
    fresh = np.flatnonzero(places == _NEW)
    places[fresh] = len(known) + np.arange(len(fresh))
    events += _filled(run, [incidents[at] for at in fresh.tolist()])
    alike = [(int(places[one]), int(places[other]), chance) for one, other, chance in linking.alike(labels)]
    return Followed(events, alike)


def refill(
    articles: Sequence[Article], known: Sequence[Candidate], settings: EventSettings, context: Context
) -> list[Candidate | None]:
    """Each event from its own articles, or None if they tell of no incident."""
    stories = [Candidate(event.article_ids, score=1.0) for event in known]
    context = replace(context, named={**context.named, "stories": stories})
    run = Run(articles, settings.model_copy(update={"stories": "known"}), context, shipped_models())
    found: list[list[IncidentMention]] = [[] for _ in known]
    for mention, own in _with_their_events(run.mentions(), known):
        for home in own:
            found[home].append(mention)
    by_id, incidents = {article.id: article for article in articles}, []
    for event, mentions in zip(known, found, strict=True):
        mentions = [one for one in mentions if is_worth_linking(one, settings.only_current)] or mentions
        quiet = set(event.article_ids).difference(mention.article.id for mention in mentions)
        incidents.append(Incident(mentions, quiet=[by_id[key] for key in sorted(quiet) if key in by_id]))
    filled = _filled(run, [incident for incident in incidents if incident.mentions])
    return [next(filled) if incident.mentions else None for incident in incidents]


class _Linking:
    """The chances of links, without those that would put two known events into one group."""

    def __init__(self, run: Run, homes: Ints) -> None:
        self._model, self.homes = run.models.incidents.link, homes
        self._last: tuple[Pairs, Floats] | None = None

    def alike(self, labels: Ints) -> list[tuple[int, int, float]]:
        """Pairs of the final groups, with their chances. Groups with no neighbours were never scored."""
        if not self._last or not np.array_equal(self._last[0].labels, labels):
            return []
        pairs, chances = self._last
        noted = chances >= _WORTH_NOTING
        return list(zip(pairs.small[noted].tolist(), pairs.large[noted].tolist(), chances[noted].tolist(), strict=True))

    def home_of(self, labels: Ints) -> Ints:
        homes = np.full(labels.max() + 1, _NEW)
        np.maximum.at(homes, labels, self.homes)
        return homes

    def chances(self, pairs: Pairs) -> Floats:
        chances, homes = link_chances(pairs, self._model), self.home_of(pairs.labels)
        self._last = pairs, chances.copy()
        is_known = homes[pairs.small] != _NEW
        chances[is_known & (homes[pairs.large] != _NEW)] = 0
        # Several known events could join one large new group in the same round, so only the likeliest may.
        suitors = np.flatnonzero(is_known)
        order, ranks = rank_within(pairs.large[suitors], chances[suitors])
        chances[suitors[order[ranks > 0]]] = 0
        return chances


def _with_their_events(
    mentions: Sequence[IncidentMention], known: Sequence[Candidate]
) -> Iterator[tuple[IncidentMention, list[int]]]:
    homes: dict[tuple[str, str], list[int]] = {}
    for home, event in enumerate(known):
        asides = event.details.get("asides", {})
        for article in event.article_ids:
            homes.setdefault((article, asides.get(article, "")), []).append(home)
    return ((mention, homes.get((mention.article.id, _clause(mention)), [])) for mention in mentions)


def _clause(mention: IncidentMention) -> str:
    """Enough to tell an article's mentions apart. It is empty for the main one."""
    return mention.aside[:40]


def _asides(incident: Incident) -> Mapping[str, str]:
    """The articles that tell of it only in passing, each with its clause."""
    main = {mention.article.id for mention in incident.mentions if mention.is_main}
    return {one.article.id: _clause(one) for one in incident.mentions if one.article.id not in main}


def _extended(event: Candidate, incident: Incident, old: set[str]) -> Candidate:
    articles = (*(mention.article for mention in incident.mentions), *incident.quiet)
    if not (gained := dict.fromkeys(article.id for article in articles if article.id not in old)):
        return event
    details = {**event.details, "asides": {**_asides(incident), **event.details.get("asides", {})}}
    return replace(event, article_ids=(*event.article_ids, *gained), details=details)


def _filled(run: Run, incidents: Sequence[Incident]) -> Iterator[Candidate]:
    for incident, event in zip(incidents, run.events(incidents), strict=True):
        asides = _asides(incident)
        yield replace(event, details={**event.details, "asides": asides}) if asides else event
